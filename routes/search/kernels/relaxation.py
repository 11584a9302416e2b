"""This kernel fills in the completion bounds, by Lagrangian relaxation.

It solves an easier problem (see `successors`): the best *relaxed walk*, a route that may repeat stops and
track, so long as each arc is a successor of the last and it never returns to its token. Every route is a
relaxed walk, so no route gains more.

A relaxed walk knows the track and the train's length. Each other rule has a *multiplier*: the walk is charged
it for each visit to a stop, and refunded it for one; it is paid it for each visit to a tag, and charged it
for one; and so on. Any multipliers give a true bound, since a legal route never loses by them. Subgradient
descent on them tightens it, and then each variant is filled in under the best that were found.
"""

from typing import Annotated, NamedTuple

import numpy as np

from hexgrid.graph.arcs import Graph
from hexgrid.support.jit.language import Ints, Records, builder, empty, helper, kernel, record
from routes.compile.fares.records import Fares
from routes.search.kernels.completion import DEAD, VARIANTS, Bounds
from routes.search.kernels.successors import Successors, best_arms, fill_column, new_successors, open_arcs

# Each variant keeps this share of the multipliers on repeats. Full ones suit a route with far to go; near its
# end they refund many stops that it can never reach, and lower ones give the tighter bound.
SHARES = (1.0, 0.6, 0.3, 0.0)
MOMENTUM = 0.6
SHORTENING = 0.88  # of the stride, after each step that gives no better bound

STOP = record(
    *("gain", "paid", "granted"),  # under the multipliers
    "visits",  # of the best relaxed walk
)
_MULTIPLIER_FIELDS = (
    *("best", "trial", "cap", "heading"),
    "allowed",  # how often a legal route is charged it at most; -1 for one that is paid
    "overuse",  # how much more often the best relaxed walk is
)
MULTIPLIER = np.dtype((np.record, [(name, np.float64) for name in _MULTIPLIER_FIELDS]))
PROGRESS = record(
    "descents_left",  # tries at bringing the bound down to the goal
    "home",  # the token whose routes are bounded. No walk enters its city, or that of an earlier token
    "variant",  # in hand; past the last once the bounds are ready
    "room",  # the next column to fill in
    "goal",  # a bound that would rule out all routes, or DEAD
    *("best_bound", "setbacks"),
    "refund",  # what every relaxed walk gains in advance
)


class Relaxation(NamedTuple):
    """The multipliers are, in order, for each node, each exclusion set, large stops, paid stops, each tag."""

    progress: Annotated[Records, PROGRESS]  # one
    multipliers: Annotated[Records, MULTIPLIER]
    stops: Annotated[Records, STOP]  # by node
    arc_gains: Ints  # by arc: its crossings less its price; over 0 only if the arc takes room
    successors: Successors


@builder
def new_relaxation(graph: Graph, fares: Fares, bounds: Bounds) -> Relaxation:
    multipliers = empty(len(graph.nodes) + fares.train[0].sets + 2 + fares.train[0].tags, MULTIPLIER)
    _first_multipliers(graph, fares, multipliers, bounds)
    stops = empty(len(graph.nodes), STOP)
    successors = new_successors(graph, bounds.ahead.shape[1])
    return Relaxation(empty(1, PROGRESS), multipliers, stops, empty(len(graph.arcs), np.int64), successors)


@helper
def _first_multipliers(graph: Graph, fares: Fares, multipliers: Records, bounds: Bounds) -> None:
    """Set multipliers under which the bound is simply the best stops on the board, wherever they lie."""
    train = fares.train[0]
    first_tag = len(multipliers) - train.tags
    richest = large_cost = stops = 0
    full_room = 1  # that a stop takes unless it is free
    for number in range(len(graph.nodes)):
        full_room = max(full_room, bounds.counts[number])
        richest = max(richest, fares.stops[number].sure + fares.stops[number].optional)
        large_cost += graph.nodes[number].cost * fares.stops[number].large
        stops += graph.nodes[number].kind >= 0
    room = (bounds.ahead.shape[1] - 1) // full_room
    last_taken = _nth_richest(fares, train.max_paid if train.skips else room, richest)
    for number in range(len(multipliers)):
        multiplier = multipliers[number]
        multiplier.allowed = 1 if number < first_tag else -1
        multiplier.cap = 4 * richest + train.all_bonuses
        multiplier.best = 0
        if number < len(graph.nodes):
            is_free = 0 < bounds.counts[number] < full_room and not train.skips
            score = fares.stops[number].sure + fares.stops[number].optional
            multiplier.best = score if is_free else max(score - last_taken, 0)
    multipliers[first_tag - 2].allowed = min(train.max_large, large_cost)
    paid = multipliers[first_tag - 1]
    paid.allowed = min(train.max_paid, stops)
    paid.best = last_taken * train.skips
    paid.cap *= train.skips
    for bonus in fares.bonuses:  # paying more than a tag's share of its bonus would make the bound false
        for tag in range(bonus.tag, bonus.tag + 2):
            best_extra = 0
            for extra in fares.extras[tag]:
                best_extra = max(best_extra, extra)
            multipliers[first_tag + tag].cap = (bonus.amount + 1) // 2 + best_extra


@helper
def _nth_richest(fares: Fares, rank: int, high: int) -> int:
    """Find by bisection what the stop of that rank scores, or 0 if there are not that many."""
    low = 0
    while low < high:
        middle = (low + high + 1) // 2
        count = 0
        for fare in fares.stops:
            count += fare.sure + fare.optional >= middle
        if count >= rank:
            low = middle
        else:
            high = middle - 1
    return low


@kernel
def begin_bounds(
    graph: Graph,
    fares: Fares,
    relaxed: Relaxation,
    bounds: Bounds,
    prices: Ints,
    home: int,
    goal: int,
    descents: int,
) -> None:
    """Start on bounds for these `prices`, by arc, that hold for this token and for the later ones."""
    train = fares.train[0]
    progress = relaxed.progress[0]
    progress.home = home
    progress.goal = goal
    progress.descents_left = descents
    open_arcs(graph, fares, relaxed.successors, bounds.counts, prices, home)
    progress.variant = progress.room = progress.setbacks = 0
    progress.best_bound = -DEAD
    granted = _set_arc_gains(graph, fares, relaxed, bounds, prices)
    progress.refund = train.end_bonuses + train.rounding + granted
    for number in range(home + 1):
        relaxed.multipliers[number].best = 0
    for multiplier in relaxed.multipliers:
        multiplier.trial = multiplier.best
        multiplier.heading = 0
    bounds.both_for[:] = -1
    for bonus in fares.bonuses:
        for tag in range(bonus.tag, bonus.tag + 2):
            progress.refund += int(relaxed.multipliers[len(relaxed.multipliers) - train.tags + tag].cap)


@helper
def _set_arc_gains(graph: Graph, fares: Fares, relaxed: Relaxation, bounds: Bounds, prices: Ints) -> int:
    """Fill in `arc_gains`, and return what is granted in advance.

    An arc that takes no room could be walked for ever, so if it has a crossing, all are granted once.
    A loss is left out, since a route that crosses its hex twice bears it only once.
    """
    in_advance = False
    for number in range(len(graph.arcs)):
        passage = fares.passages[number]
        relaxed.arc_gains[number] = -prices[number]
        if passage.last_crossing > passage.first_crossing and not bounds.counts[graph.arcs[number].end]:
            in_advance = True
    granted = 0
    if in_advance:
        for index in range(fares.train[0].crossed_hexes):
            granted += max(fares.crossing_scores[index], 0)
    else:
        for number in range(len(graph.arcs)):
            for index in range(fares.passages[number].first_crossing, fares.passages[number].last_crossing):
                relaxed.arc_gains[number] += max(fares.crossing_scores[fares.crossings[index]], 0)
    return granted


@kernel
def fill_bounds(graph: Graph, fares: Fares, relaxed: Relaxation, bounds: Bounds, budget: int) -> int:
    """Go on for about `budget` steps, and return how many were made. It is done past the last variant."""
    progress = relaxed.progress[0]
    spent = 0
    while spent < budget and progress.variant < VARIANTS:
        if progress.room == 0:
            _apply_multipliers(graph, fares, relaxed, bounds)
        spent += fill_column(graph, relaxed.successors, progress.room)
        if not progress.descents_left:
            for arc, most in enumerate(relaxed.successors.most[progress.room]):
                bounds.ahead[arc, progress.room, progress.variant] = most
        progress.room += 1
        if progress.room == bounds.ahead.shape[1]:
            progress.room = 0
            if progress.descents_left:
                bound = _follow_best_walk(graph, relaxed, bounds)
                _count_overuse(graph, fares, relaxed)
                _descend(relaxed, bound)
            else:
                progress.variant += 1
    return spent


@helper
def _apply_multipliers(graph: Graph, fares: Fares, relaxed: Relaxation, bounds: Bounds) -> None:
    """Work out what each stop, arc and token gains under the multipliers, less their fractions."""
    progress = relaxed.progress[0]
    train = fares.train[0]
    multipliers = relaxed.multipliers
    first_tag = len(multipliers) - train.tags
    refund = progress.refund
    for number in range(len(multipliers)):
        multiplier = multipliers[number]
        if not progress.descents_left:
            share = SHARES[progress.variant] if number < first_tag - 2 else 1.0
            multiplier.trial = multiplier.best * share
        refund += int(multiplier.trial) * int(multiplier.allowed)
    for number in range(len(graph.nodes)):
        node = graph.nodes[number]
        fare = fares.stops[number]
        gain = fare.sure - int(multipliers[number].trial)
        gain -= int(multipliers[first_tag - 2].trial) * node.cost * fare.large
        for index in range(fare.first_set, fare.last_set):
            gain -= int(multipliers[len(graph.nodes) + fares.sets[index]].trial)
        payment = fare.optional - int(multipliers[first_tag - 1].trial)
        for tag in range(train.tags):
            if (fare.tags & train.by_visit) >> tag & 1:
                gain += int(multipliers[first_tag + tag].trial)
            elif fare.tags >> tag & 1:
                payment += int(multipliers[first_tag + tag].trial)
        stop = relaxed.stops[number]
        stop.paid = payment > 0 or fare.must_pay > 0 or not train.skips
        gain += payment * stop.paid
        # A stop that takes no room could be visited for ever, so it is granted its gain once, in advance.
        stop.granted = gain > 0 and not bounds.counts[number] and node.kind >= 0 and number >= progress.home
        refund += gain * stop.granted
        stop.gain = 0 if stop.granted or node.kind < 0 else gain
        stop.visits = 0
    for number in range(len(graph.arcs)):
        gain = relaxed.arc_gains[number] + relaxed.stops[graph.arcs[number].end].gain
        bounds.gains[number, progress.variant] = relaxed.successors.gains[number] = gain
    for home in range(graph.homes):
        bounds.home_gains[home, progress.variant] = refund + relaxed.stops[home].gain


@helper
def _follow_best_walk(graph: Graph, relaxed: Relaxation, bounds: Bounds) -> int:
    """Count the best relaxed walk's visits to each stop, and return its gain, or DEAD if there is none."""
    home = relaxed.progress[0].home
    room = bounds.ahead.shape[1] - 1 - bounds.counts[home]
    gain, first, share, second = best_arms(graph, relaxed.successors.most, home, room)
    relaxed.stops[home].visits = 1
    for arc, left in ((first, share), (second, room - share)):
        while arc >= 0:
            end = graph.arcs[arc].end
            relaxed.stops[end].visits += 1
            arc = relaxed.successors.then[left, arc]
            left -= bounds.counts[end]
    if first < 0:
        return DEAD
    return int(gain + bounds.home_gains[home, 0])


@helper
def _count_overuse(graph: Graph, fares: Fares, relaxed: Relaxation) -> None:
    """Turn the visits into each multiplier's `overuse`, which is the subgradient."""
    train = fares.train[0]
    multipliers = relaxed.multipliers
    first_tag = len(multipliers) - train.tags
    for multiplier in multipliers:
        multiplier.overuse = -multiplier.allowed
    for number in range(len(graph.nodes)):
        if graph.nodes[number].kind < 0:
            continue
        fare = fares.stops[number]
        stop = relaxed.stops[number]
        visits = stop.granted or stop.visits
        multipliers[number].overuse += visits
        for index in range(fare.first_set, fare.last_set):
            multipliers[len(graph.nodes) + fares.sets[index]].overuse += visits
        multipliers[first_tag - 2].overuse += visits * graph.nodes[number].cost * fare.large
        multipliers[first_tag - 1].overuse += visits * stop.paid * train.skips
        for tag in range(train.tags):
            if fare.tags >> tag & 1 and (stop.paid or train.by_visit >> tag & 1):
                multipliers[first_tag + tag].overuse -= visits


@helper
def _descend(relaxed: Relaxation, bound: int) -> None:
    """Make one step of subgradient descent from the trial multipliers, which gave this bound."""
    progress = relaxed.progress[0]
    improved = bound < progress.best_bound
    progress.best_bound = min(progress.best_bound, bound)
    progress.setbacks += not improved
    slope = 0.0
    for each in relaxed.multipliers:
        if improved:
            each.best = each.trial
        each.heading = MOMENTUM * each.heading + each.overuse
        if (each.heading < 0 and each.trial <= 0) or (each.heading > 0 and each.trial >= each.cap):
            each.heading = 0
        slope += each.heading * each.heading
    goal = progress.goal if progress.goal > DEAD else progress.best_bound - abs(progress.best_bound) // 10
    progress.descents_left -= 1
    if bound <= max(goal, DEAD) or slope == 0:
        progress.descents_left = 0
    if progress.descents_left:
        length = SHORTENING**progress.setbacks * (bound - goal) / slope
        for each in relaxed.multipliers:
            each.trial = min(max(each.trial + each.heading * length, 0.0), each.cap)
