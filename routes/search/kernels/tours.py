"""The kernel that bounds what lies beyond each arc.

It solves an easier problem (see `sequels`): the best *tour*, which is a route that may repeat stops and
track, so long as it takes only sequels and never returns to its token. Every route is a tour, so no route
gains more.

A tour knows the track and the train's length. The other rules come in as fines and rewards, by Lagrangian
relaxation: a tour is fined for each visit to a stop, and refunded the fine for one; it is rewarded for each
visit to a side, and charged for one; and so on. Any fines give a true bound, since a legal route never loses
by them. Subgradient descent on the fines tightens it.
"""

from typing import NamedTuple

import numpy as np

from hexgrid.graph.arcs import Graph
from hexgrid.support.jit import Ints, Records, builder, empty, helper, kernel, record
from routes.compile.fares.records import Fares
from routes.search.kernels.outlook import DEAD, VIEWS, Outlook, forget_second_arms
from routes.search.kernels.sequels import Sequels, best_arms, fill_column, new_sequels, open_arcs

# Each view keeps this share of the fines on repeats. Full fines suit a route with far to go; near its end
# they refund many stops that it can never reach, and lower ones give the tighter bound.
SHARES = (1.0, 0.6, 0.3, 0.0)
MOMENTUM, SHORTENING = 0.6, 0.88

STOP = record(
    *("gain", "paid", "granted"),  # under the fines
    "visits",  # of the best tour
)
FINE = np.dtype(
    (
        np.record,
        [
            (name, np.float64)
            for name in (
                *("best", "trial", "most"),
                "allowed",  # how often a legal route incurs it at most; -1 for a reward
                "overuse",  # how much more often the best tour does
                "heading",
            )
        ],
    )
)
PROGRESS = record(
    "descents_left",
    "home",  # the token whose routes are bounded. No tour enters its city, or that of an earlier token
    "in_view",  # in hand; past the last once the outlook is ready
    "places",  # the next column to fill in
    "goal",  # a bound that would rule out all routes, or DEAD
    *("best_bound", "setbacks"),
    "refund",  # what every tour gains in advance
)


class Tours(NamedTuple):
    """The fines are, in order, for each node, each exclusion set, a large stop, a paid place, each side."""

    progress: Records  # one PROGRESS
    fines: Records  # of FINE
    stops: Records  # of STOP, by node
    arc_gains: Ints  # by arc: its crossings less its price; over 0 only if the arc takes a place
    sequels: Sequels


@builder
def new_tours(graph: Graph, fares: Fares, outlook: Outlook) -> Tours:
    train, nodes, columns = fares.train[0], len(graph.nodes), outlook.ahead.shape[1]
    tours = Tours(
        empty(1, PROGRESS),
        empty(nodes + train.sets + 2 + train.sides, FINE),
        empty(nodes, STOP),
        empty(len(graph.arcs), np.int64),
        new_sequels(graph, columns),
    )
    _first_fines(graph, fares, tours, columns - 1)
    return tours


@helper
def _first_fines(graph: Graph, fares: Fares, tours: Tours, places: int) -> None:
    """Fines under which the bound is simply the best stops on the board, wherever they lie."""
    train, nodes, fines = fares.train[0], len(graph.nodes), tours.fines
    richest, large_cost, stops = 0, 0, 0
    for number in range(nodes):
        fare = fares.stops[number]
        richest = max(richest, fare.sure + fare.optional)
        large_cost += graph.nodes[number].cost * fare.large
        stops += 1 if graph.nodes[number].kind >= 0 else 0
    last_taken = _nth_richest(fares, train.paid_places if train.skips else places, richest)
    for number in range(len(fines)):
        fine = fines[number]
        fine.allowed, fine.most = 1, 4 * richest + train.all_bonuses
        fine.best = (
            max(fares.stops[number].sure + fares.stops[number].optional - last_taken, 0)
            if number < nodes
            else 0
        )
    large, paid = fines[nodes + train.sets], fines[nodes + train.sets + 1]
    large.allowed = min(train.large_places, large_cost)
    paid.allowed, paid.best = min(train.paid_places, stops), last_taken if train.skips else 0
    paid.most = paid.most if train.skips else 0
    for side in range(train.sides):
        fines[len(fines) - train.sides + side].allowed = -1
    for bonus in fares.bonuses:  # a reward above the side's share of its bonus would make the bound false
        for side in range(bonus.side, bonus.side + 2):
            best_extra = 0
            for number in range(nodes):
                best_extra = max(best_extra, fares.extras[side, number])
            fines[len(fines) - train.sides + side].most = (bonus.amount + 1) // 2 + best_extra


@helper
def _nth_richest(fares: Fares, rank: int, richest: int) -> int:
    """By bisection; 0 if there are not that many."""
    low, high = 0, richest
    while low < high:
        middle, count = (low + high + 1) // 2, 0
        for fare in fares.stops:
            count += 1 if fare.sure + fare.optional >= middle else 0
        low, high = (middle, high) if count >= rank else (low, middle - 1)
    return low


@kernel
def begin_outlook(
    graph: Graph,
    fares: Fares,
    tours: Tours,
    outlook: Outlook,
    tolls: Ints,
    home: int,
    descents: int,
    goal: int,
) -> None:
    """Start on an outlook for these prices, by arc, that holds for this token and for the later ones.

    It has that many tries at bringing this token's bound down to `goal`.
    """
    progress, train = tours.progress[0], fares.train[0]
    progress.home = home
    open_arcs(graph, fares, tours.sequels, outlook.counts, tolls, home)
    progress.descents_left, progress.in_view, progress.places, progress.goal = descents, 0, 0, goal
    progress.best_bound, progress.setbacks, progress.refund = -DEAD, 0, train.end_bonuses + train.rounding
    for number in range(home + 1):
        tours.fines[number].best = 0
    for fine in tours.fines:
        fine.trial, fine.heading = fine.best, 0
    forget_second_arms(outlook)
    for bonus in fares.bonuses:
        for side in range(bonus.side, bonus.side + 2):
            progress.refund += int(tours.fines[len(tours.fines) - train.sides + side].most)
    progress.refund += _price_arcs(graph, fares, tours, outlook, tolls)


@helper
def _price_arcs(graph: Graph, fares: Fares, tours: Tours, outlook: Outlook, tolls: Ints) -> int:
    """Returns what is granted in advance.

    An arc that takes no place could be toured for ever, so if it has a crossing, all are granted once.
    """
    in_advance, granted = False, 0
    for number in range(len(graph.arcs)):
        passage = fares.passages[number]
        if passage.last_crossing > passage.first_crossing and not outlook.counts[graph.arcs[number].end]:
            in_advance = True
    for index in range(fares.train[0].crossed_hexes if in_advance else 0):
        granted += fares.crossing_scores[index]
    for number in range(len(graph.arcs)):
        passage = fares.passages[number]
        tours.arc_gains[number] = -tolls[number]
        for index in range(passage.first_crossing, 0 if in_advance else passage.last_crossing):
            tours.arc_gains[number] += fares.crossing_scores[fares.crossings[index]]
    return granted


@kernel
def look_ahead(graph: Graph, fares: Fares, tours: Tours, outlook: Outlook, allowance: int) -> int:
    """Go on for about `allowance` steps, and return how many were made. It is done past the last view."""
    progress, spent = tours.progress[0], 0
    while spent < allowance and progress.in_view < VIEWS:
        if progress.places == 0:
            _levy(graph, fares, tours, outlook)
        spent += fill_column(graph, tours.sequels, progress.places)
        for arc in range(0 if progress.descents_left else len(graph.arcs)):
            outlook.ahead[arc, progress.places, progress.in_view] = tours.sequels.most[progress.places, arc]
        progress.places += 1
        if progress.places == outlook.ahead.shape[1]:
            progress.places = 0
            if progress.descents_left:
                _descend(tours, _best_tour(graph, fares, tours, outlook))
            else:
                progress.in_view += 1
    return spent


@helper
def _levy(graph: Graph, fares: Fares, tours: Tours, outlook: Outlook) -> None:
    """Work out what each stop, arc and token gains under the fines. Their fractions are dropped first."""
    progress, train, nodes, fines = tours.progress[0], fares.train[0], len(graph.nodes), tours.fines
    refund, first_side = progress.refund, len(fines) - train.sides
    for number in range(len(fines)):
        fine = fines[number]
        if not progress.descents_left:
            fine.trial = fine.best * SHARES[progress.in_view] if number < nodes + train.sets else fine.best
        refund += int(fine.trial) * int(fine.allowed)
    for number in range(nodes):
        fare, stop = fares.stops[number], tours.stops[number]
        gain = (
            fare.sure
            - int(fines[number].trial)
            - int(fines[first_side - 2].trial) * graph.nodes[number].cost * fare.large
        )
        for index in range(fare.first_set, fare.last_set):
            gain -= int(fines[nodes + fares.sets[index]].trial)
        payment = fare.optional - int(fines[first_side - 1].trial)
        for side in range(train.sides):
            reward = int(fines[first_side + side].trial) if fare.sides >> side & 1 else 0
            gain, payment = (
                (gain + reward, payment) if train.by_visit >> side & 1 else (gain, payment + reward)
            )
        stop.paid = payment > 0 or fare.must_pay > 0 or not train.skips
        gain = gain + payment if stop.paid else gain
        # Likewise a stop that takes no place is granted its gain once, in advance.
        is_free = not outlook.counts[number] and graph.nodes[number].kind >= 0
        stop.granted = gain > 0 and is_free and number >= progress.home
        refund += gain if stop.granted else 0
        stop.gain, stop.visits = 0 if stop.granted or graph.nodes[number].kind < 0 else gain, 0
    for number in range(len(graph.arcs)):
        gain = tours.arc_gains[number] + tours.stops[graph.arcs[number].end].gain
        outlook.gains[number, progress.in_view] = tours.sequels.gains[number] = gain
    for home in range(graph.homes):
        outlook.home_gains[home, progress.in_view] = refund + tours.stops[home].gain


@helper
def _best_tour(graph: Graph, fares: Fares, tours: Tours, outlook: Outlook) -> int:
    """Returns its gain, and notes by how much it overuses each thing that is fined."""
    home = tours.progress[0].home
    places = outlook.ahead.shape[1] - 1 - outlook.counts[home]
    gain, first, share, second = best_arms(graph, tours.sequels, home, places)
    tours.stops[home].visits = 1
    for arc, left in ((first, share), (second, places - share)):
        while arc >= 0:
            end = graph.arcs[arc].end
            tours.stops[end].visits += 1
            arc, left = tours.sequels.then[left, arc], left - outlook.counts[end]
    _tally(graph, fares, tours)
    return int(gain + outlook.home_gains[home, 0] if first >= 0 else DEAD)


@helper
def _tally(graph: Graph, fares: Fares, tours: Tours) -> None:
    train, nodes, fines = fares.train[0], len(graph.nodes), tours.fines
    first_side = len(fines) - train.sides
    for fine in fines:
        fine.overuse = -fine.allowed
    for number in range(nodes):
        fare, stop = fares.stops[number], tours.stops[number]
        visits = 0 if graph.nodes[number].kind < 0 else 1 if stop.granted else stop.visits
        fines[number].overuse += visits
        for index in range(fare.first_set, fare.last_set):
            fines[nodes + fares.sets[index]].overuse += visits
        fines[first_side - 2].overuse += visits * graph.nodes[number].cost * fare.large
        fines[first_side - 1].overuse += visits if stop.paid and train.skips else 0
        for side in range(train.sides):
            if fare.sides >> side & 1 and (stop.paid or train.by_visit >> side & 1):
                fines[first_side + side].overuse -= visits


@helper
def _descend(tours: Tours, bound: int) -> None:
    """One step of subgradient descent from the trial fines, which gave this bound."""
    progress, slope = tours.progress[0], 0.0
    improved = bound < progress.best_bound
    if improved:
        progress.best_bound = bound
    else:
        progress.setbacks += 1
    for fine in tours.fines:
        fine.best = fine.trial if improved else fine.best
        fine.heading = MOMENTUM * fine.heading + fine.overuse
        if fine.trial <= 0 if fine.heading < 0 else fine.trial >= fine.most:
            fine.heading = 0
        slope += fine.heading * fine.heading
    goal = progress.goal if progress.goal > DEAD else progress.best_bound - abs(progress.best_bound) // 10
    progress.descents_left = progress.descents_left - 1 if bound > max(goal, DEAD) and slope > 0 else 0
    if progress.descents_left:
        length = SHORTENING**progress.setbacks * (bound - goal) / slope
        for fine in tours.fines:
            fine.trial = min(max(fine.trial + fine.heading * length, 0.0), fine.most)
