"""The kernel that finds one train's best routes.

It is a depth-first walk from each token in turn. A route is one arm out of the token's city, perhaps followed
by a second arm out of a later arc. Cities of earlier tokens are barred, so each route comes up once. A branch
is cut when its outlook, an upper bound, falls short of the shortlist.

Track has prices (see `prices`), and routes are ranked by their *net* score: what they earn, less the *tolls*
of their arcs. An arc with a toll below 0 is closed.
"""

from typing import Any, NamedTuple

import numpy as np

from hexgrid.graph.arcs import ALONE, TURN, Graph, uses_any
from hexgrid.graph.links import FIRST_ONLY, LAST_ONLY
from hexgrid.placed import CODES_PER_HEX
from hexgrid.support.jit import Ints, Records, builder, empty, helper, kernel, record
from hexgrid.table import NONE
from routes.compile.fares.passages import leg_cost
from routes.compile.fares.records import Fares
from routes.search.kernels.outlook import VIEWS, Outlook, add_second_arm, find_second_arms
from routes.search.kernels.payment import PAYMENT_STATE, Payment, begin_payment, bonuses_of, try_next_payment
from routes.search.kernels.riches import (
    MOST_RANKED,
    RANKED,
    RICHES_STATE,
    Riches,
    most_ahead,
    most_by_way_of,
    over_par,
    rank_stops,
)
from routes.search.kernels.shortlist import NO_FLOOR, NOTHING, Shortlist, enlist, sort_one

STATE = record(
    *("depth", "home"),
    "stops",  # on the route so far
    "first_end",  # the stop at which the route begins: its token, or after the turn, the end of its first arm
    "looks_back",  # whether a rule asks how the route came to an arc
    "blind",  # whether it has no outlook, and so must go by the ranking of stops
    "priced",  # whether any toll is over 0
    "unsorted",  # how much of the shortlist is still a heap, once the walk is over; else -1
    "done",
)
FRAME = record(
    *("node", "arc"),  # the arc that led here, or TURN
    *("next", "last"),  # the arcs left to try
    "first_arm",  # whether a second arm may yet follow
    "may_turn",  # whether that is still to be tried from here
    "earlier_leg",  # what `barred` held for this junction before
    *("score", "toll"),  # earned for sure, and paid for track
    "optional",  # the most that paying its stops could add
    "ahead",  # the most that further stops could add
    *("room", "large_room", "sides"),
    "places",  # left, as the outlook counts them
    "best",  # the best score of a route that this one extends
)


class Walk(NamedTuple):
    """A walk in progress."""

    state: Records  # one STATE
    stack: Records  # of FRAME; its length caps the number of arcs in a route
    gains: Ints  # (stack length, views): so far
    tolls: Ints  # by arc
    used: Ints  # a bitset of pieces
    barred: Ints  # by node: whether a stop is taken; for a junction or switch, the leg that last crossed it
    sets_taken: Ints  # by exclusion set
    crossed: Ints  # by paying hex: how often
    line: Ints  # the route's stops
    travelled: Ints  # by depth of a stop: what the route so far counts for a hex train
    payment: Payment
    riches: Riches


@builder
def new_walk(graph: Graph, fares: Fares, tolls: Ints, shortlist: Shortlist, floor: int) -> Walk:
    """To fill the list with the routes that net most, and at least `floor`.

    Standing idle counts as a route.
    """
    train, depth = fares.train[0], shortlist.arcs.shape[1]
    walk = Walk(
        empty(1, STATE),
        empty(depth, FRAME),
        empty((depth, VIEWS), np.int64),
        tolls,
        empty(shortlist.track.shape[1], np.int64),
        empty(len(graph.nodes), np.int64),
        empty(train.sets, np.int64),
        empty(train.crossed_hexes, np.int64),
        empty(depth, np.int64),
        empty(depth + 1, np.int64),
        Payment(
            empty(1, PAYMENT_STATE),
            empty(depth, np.int64),
            empty(depth, np.int64),
            empty(depth, np.int64),
        ),
        Riches(empty(1, RICHES_STATE), empty(MOST_RANKED + 1, RANKED)),
    )
    _set_out(graph, fares, walk, shortlist, floor)
    return walk


@helper
def _set_out(graph: Graph, fares: Fares, walk: Walk, shortlist: Shortlist, floor: int) -> None:
    state = walk.state[0]
    state.depth = state.unsorted = -1
    state.home = state.stops = state.priced = state.done = 0
    walk.payment.state[0].depth = -1
    state.looks_back = fares.train[0].distance != NONE or fares.train[0].consecutive > 0
    rank_stops(graph, fares, walk.riches)
    for toll in walk.tolls:
        state.priced = state.priced > 0 or toll > 0
    for array in (walk.used, walk.barred, walk.sets_taken, walk.crossed):
        for index in range(len(array)):
            array[index] = 0
    shortlist.state[0].count, shortlist.state[0].least_net = 0, floor
    shortlist.state[0].step = 1 if state.priced else max(fares.train[0].step, 1)
    if floor <= 0 and not fares.train[0].compulsory:
        _list_route(walk, shortlist, 0, 0)


@kernel
def walk_on(
    graph: Graph, fares: Fares, outlook: Outlook, walk: Walk, shortlist: Shortlist, allowance: int
) -> int:
    """Go on for about `allowance` steps, and return how many were made. At the end the list is sorted.

    The outlook may be another from one call to the next.
    """
    state, payment, spent = walk.state[0], walk.payment.state[0], 0
    _take_outlook(graph, outlook, walk)
    while spent < allowance and not state.done:
        spent, paid = spent + 1, NOTHING
        if payment.depth >= 0:
            try_next_payment(fares, walk.payment)
            spent += payment.stops >> 2
            paid = payment.best if payment.depth < 0 and payment.found else NOTHING
        elif state.depth < 0 and state.home == graph.homes:
            _go_on_sorting(state, shortlist)
        elif _move(graph, fares, outlook, walk, shortlist.state[0].least_net):
            paid = _price_route(fares, walk, shortlist)
        if paid != NOTHING:
            _consider(fares, walk, shortlist, paid)
    return spent


@helper
def _take_outlook(graph: Graph, outlook: Outlook, walk: Walk) -> None:
    """Work out what the route so far gains in each view."""
    state, views = walk.state[0], outlook.gains.shape[1]
    state.blind = views == 0
    for view in range(views if state.depth >= 0 else 0):
        walk.gains[0, view] = outlook.home_gains[state.home, view]
        for depth in range(1, state.depth + 1):
            arc = walk.stack[depth].arc
            walk.gains[depth, view] = walk.gains[depth - 1, view] + (
                0 if arc == TURN else outlook.gains[arc, view]
            )
    if views and state.depth > 0:
        find_second_arms(graph, outlook, walk.stack[1].arc)


@helper
def _go_on_sorting(state: Any, shortlist: Shortlist) -> None:
    state.unsorted = shortlist.state[0].count if state.unsorted < 0 else state.unsorted - 1
    state.done = state.unsorted <= 1
    if not state.done:
        sort_one(shortlist.ranking, state.unsorted)


# Moving


@helper
def _move(graph: Graph, fares: Fares, outlook: Outlook, walk: Walk, least_net: int) -> bool:
    """One step on or back. Returns whether a route ends there that might net `least_net`."""
    if walk.state[0].depth < 0:
        return _start(graph, fares, outlook, walk)
    frame = walk.stack[walk.state[0].depth]
    arc = _next_arc(graph, fares, outlook, walk, frame, least_net)
    if arc != TURN:
        return _advance(graph, fares, outlook, walk, arc, least_net)
    if frame.may_turn:
        _turn(graph, outlook, walk, frame)
    else:
        _retreat(graph, fares, walk, frame)
    return False


@helper
def _start(graph: Graph, fares: Fares, outlook: Outlook, walk: Walk) -> bool:
    """Returns whether the token's city is a route by itself."""
    state, train, frame = walk.state[0], fares.train[0], walk.stack[0]
    home = graph.nodes[state.home]
    frame.node, frame.arc, frame.next, frame.last = state.home, TURN, home.first_arc, home.last_arc
    frame.first_arm, frame.may_turn, frame.score, frame.toll, frame.best = False, False, 0, 0, NOTHING
    frame.room, frame.large_room, frame.sides = train.places, train.large_places, 0
    frame.optional = walk.riches.state[0].par * train.paid_places
    frame.ahead = -NO_FLOOR
    frame.places = outlook.ahead.shape[1] - 1 - outlook.counts[state.home]
    for view in range(outlook.gains.shape[1]):
        walk.gains[0, view] = outlook.home_gains[state.home, view]
    if not fares.stops[state.home].forbidden and _may_visit(fares, walk, frame, state.home, home.cost):
        state.depth, state.first_end, walk.travelled[0] = 0, state.home, 0
        _visit(fares, walk, frame, home.cost)
        return bool(train.least_stops == 1)
    walk.barred[state.home] = True
    state.home += 1
    return False


@helper
def _next_arc(graph: Graph, fares: Fares, outlook: Outlook, walk: Walk, frame: Any, least_net: int) -> int:
    """The next arc that is open, and could lead to a route that nets `least_net`; else TURN."""
    state = walk.state[0]
    # With no prices, a net score is a score, and going on must also beat the route so far.
    needed = least_net if state.priced else max(least_net, frame.best + fares.train[0].step)
    lacking = needed - frame.score - frame.optional
    for number in range(frame.next, frame.last if frame.ahead >= lacking else 0):
        arc = graph.arcs[number]
        end = graph.nodes[arc.end]
        if walk.barred[arc.end] > 0 if end.kind >= 0 else walk.barred[arc.end] == state.stops:
            continue
        if not state.blind and not _promises(graph, outlook, walk, frame, number, needed):
            continue
        fare = fares.stops[arc.end]
        if most_by_way_of(walk.riches.state[0], fare, end.cost, frame.room, frame.large_room) < lacking:
            continue
        if uses_any(graph, arc, walk.used) or not fares.passages[number].open or walk.tolls[number] < 0:
            continue
        if state.depth and arc.terminal & FIRST_ONLY:
            continue
        if _may_visit(fares, walk, frame, arc.end, end.cost) and (
            not state.looks_back or _may_follow(graph, fares, walk, number)
        ):
            frame.next = number + 1
            return number
    frame.next = frame.last
    return TURN


@helper
def _may_follow(graph: Graph, fares: Fares, walk: Walk, number: int) -> bool:
    """The rules that look back along the leg: a hex train's distance, and stops that must be consecutive."""
    state, train, arc = walk.state[0], fares.train[0], graph.arcs[number]
    depth, edges, gauges = state.depth, fares.passages[number].edges, arc.gauges
    while graph.nodes[walk.stack[depth].node].kind < 0:
        edges += fares.passages[walk.stack[depth].arc].edges
        gauges |= graph.arcs[walk.stack[depth].arc].gauges
        depth -= 1
    if train.distance != NONE:
        walk.travelled[state.depth + 1] = walk.travelled[depth] + leg_cost(train, edges, gauges)
        if walk.travelled[state.depth + 1] > train.distance:
            return False
    hex = graph.nodes[arc.end].code // CODES_PER_HEX
    leaves_its_hex = graph.nodes[walk.stack[depth].node].code // CODES_PER_HEX != hex
    for index in range(
        state.stops if train.consecutive and leaves_its_hex and graph.nodes[arc.end].kind >= 0 else 0
    ):
        if graph.nodes[walk.line[index]].code // CODES_PER_HEX == hex:
            return False
    return True


@helper
def _may_visit(fares: Fares, walk: Walk, frame: Any, node: int, cost: int) -> bool:
    fare, taken = fares.stops[node], 0
    for index in range(fare.first_set, fare.last_set):
        taken |= walk.sets_taken[fares.sets[index]]
    return bool(not taken and cost <= frame.room and cost * fare.large <= frame.large_room)


@helper
def _promises(graph: Graph, outlook: Outlook, walk: Walk, frame: Any, arc: int, needed: int) -> bool:
    """Whether, in every view, this arm and any second one to come could net what is needed."""
    depth, places, promises = walk.state[0].depth, frame.places, True
    if depth == 0:
        find_second_arms(graph, outlook, arc)
    two_arms = depth == 0 or frame.first_arm > 0
    if two_arms:
        opening = walk.stack[1].arc if depth else arc
        if outlook.both_for[arc, places] != opening:
            add_second_arm(outlook, arc, places, opening)
    most = outlook.both if two_arms else outlook.ahead
    for view in range(VIEWS):
        promises &= walk.gains[depth, view] + most[arc, places, view] >= needed
    return promises


@helper
def _push(walk: Walk, node: int, arc: int) -> Any:
    state = walk.state[0]
    state.depth += 1
    before, frame = walk.stack[state.depth - 1], walk.stack[state.depth]
    frame.node, frame.arc, frame.may_turn = node, arc, False
    # Field by field, since a processor stalls on copying whole a record that it has just written to.
    frame.first_arm, frame.score, frame.toll = before.first_arm, before.score, before.toll
    frame.optional, frame.ahead, frame.best = before.optional, before.ahead, before.best
    frame.room, frame.large_room = before.room, before.large_room
    frame.sides, frame.places = before.sides, before.places
    return frame


@helper
def _advance(graph: Graph, fares: Fares, outlook: Outlook, walk: Walk, number: int, least_net: int) -> bool:
    """Take the arc. Returns whether a route ends there that might net `least_net`."""
    state, arc = walk.state[0], graph.arcs[number]
    end, frame = graph.nodes[arc.end], _push(walk, arc.end, number)
    frame.places -= outlook.counts[arc.end]
    depth, promising, worth_turning = state.depth, True, True
    if not state.blind:
        for view in range(VIEWS):
            walk.gains[depth, view] = gain = walk.gains[depth - 1, view] + outlook.gains[number, view]
            promising &= gain >= least_net
            worth_turning &= gain + outlook.second[frame.places, view] >= least_net
    if state.depth == 1:
        home = graph.nodes[arc.start]
        frame.first_arm = number + 1 < home.last_arc and not home.blocked and not arc.terminal & FIRST_ONLY
    frame.toll += walk.tolls[number]
    frame.score += _toggle_track(graph, fares, walk, number, 1)
    has_room = state.depth + 1 < len(walk.stack)
    frame.next, frame.last = end.first_arc, end.last_arc if has_room else 0
    if end.kind < 0:
        frame.earlier_leg, walk.barred[arc.end] = walk.barred[arc.end], state.stops
        return False
    _visit(fares, walk, frame, end.cost)
    has_room = has_room and frame.room >= walk.riches.state[0].cheapest
    worth_turning = worth_turning and not fares.stops[arc.end].no_end
    frame.may_turn = frame.first_arm > 0 and has_room and worth_turning and state.depth + 2 < len(walk.stack)
    if end.blocked or arc.terminal & LAST_ONLY or not has_room:
        frame.last = 0
    return promising


@helper
def _toggle_track(graph: Graph, fares: Fares, walk: Walk, number: int, change: int) -> int:
    """Take an arc's track, or give it back. On taking it, returns what the hexes newly crossed score."""
    arc, passage, score = graph.arcs[number], fares.passages[number], 0
    for index in range(arc.first_word, arc.last_word):
        walk.used[graph.track[index].number] ^= graph.track[index].bits
    for index in range(passage.first_crossing, passage.last_crossing):
        hex = fares.crossings[index]
        score += 0 if walk.crossed[hex] else fares.crossing_scores[hex]
        walk.crossed[hex] += change
    return score


@helper
def _visit(fares: Fares, walk: Walk, frame: Any, cost: int) -> None:
    state, fare = walk.state[0], fares.stops[frame.node]
    walk.barred[frame.node] = True
    for index in range(fare.first_set, fare.last_set):
        walk.sets_taken[fares.sets[index]] = True
    walk.line[state.stops] = frame.node
    state.stops += 1
    frame.score += fare.sure
    frame.optional += over_par(walk.riches.state[0], fare)
    frame.sides |= fare.sides
    frame.room -= cost
    frame.large_room -= cost * fare.large
    if state.blind and walk.riches.state[0].ranked:
        frame.ahead = most_ahead(walk.riches, walk.barred, frame.room, frame.large_room)


@helper
def _turn(graph: Graph, outlook: Outlook, walk: Walk, end: Any) -> None:
    state = walk.state[0]
    end.may_turn, state.first_end = False, end.node
    frame = _push(walk, state.home, TURN)
    walk.travelled[state.depth] = walk.travelled[state.depth - 1]
    frame.next, frame.last, frame.first_arm = walk.stack[1].arc + 1, graph.nodes[state.home].last_arc, False
    for view in range(outlook.gains.shape[1]):
        walk.gains[state.depth, view] = walk.gains[state.depth - 1, view]


@helper
def _retreat(graph: Graph, fares: Fares, walk: Walk, frame: Any) -> None:
    state, fare = walk.state[0], fares.stops[frame.node]
    if frame.arc != TURN:
        _toggle_track(graph, fares, walk, frame.arc, -1)
    else:
        state.first_end = state.home
    if graph.nodes[frame.node].kind < 0:
        walk.barred[frame.node] = frame.earlier_leg
    elif frame.arc != TURN or state.depth == 0:
        walk.barred[frame.node] = state.depth == 0  # a token that is done with stays barred
        for index in range(fare.first_set, fare.last_set):
            walk.sets_taken[fares.sets[index]] = False
        state.stops -= 1
    if state.depth == 0:
        state.home += 1
    state.depth -= 1


# Scoring


@helper
def _price_route(fares: Fares, walk: Walk, shortlist: Shortlist) -> int:
    """What the route that ends here earns in bonuses, or NOTHING if it is not to be listed yet.

    Where the train skips stops, this only begins the choice of them.
    """
    state, train = walk.state[0], fares.train[0]
    frame = walk.stack[state.depth]
    to_beat = max(shortlist.state[0].least_net - 1 + frame.toll, frame.best) - frame.score - train.rounding
    if frame.optional + train.all_bonuses + train.end_bonuses <= to_beat:
        return NOTHING
    if frame.sides & train.required != train.required or state.stops < train.least_stops:
        return NOTHING
    if fares.stops[frame.node].no_end or fares.stops[state.first_end].no_end:
        return NOTHING
    if not train.skips:
        return bonuses_of(fares, walk.line, state.stops, frame.sides)
    to_beat -= _end_bonuses(fares, walk)
    begin_payment(fares, walk.payment, walk.line, state.stops, frame.sides, to_beat)
    return NOTHING


@helper
def _end_bonuses(fares: Fares, walk: Walk) -> int:
    first, last = walk.state[0].first_end, walk.stack[walk.state[0].depth].node
    return int(fares.stops[first].at_end + (fares.stops[last].at_end if last != first else 0))


@helper
def _scaled(train: Any, score: int) -> int:
    revenue = score // (train.money_score * ((train.percent + 99) // 100))
    multiples = (revenue * train.percent + train.round_up * (100 * train.multiple - 1)) // (
        100 * train.multiple
    )
    return int(multiples * train.multiple * train.money_score)


@helper
def _consider(fares: Fares, walk: Walk, shortlist: Shortlist, more: int) -> None:
    """List the route that ends here, unless it is too poor, or no better than a part of itself."""
    train, frame = fares.train[0], walk.stack[walk.state[0].depth]
    score = _scaled(train, frame.score + more) if train.percent else frame.score + more
    score += _end_bonuses(fares, walk)
    if score > frame.best and score - frame.toll >= shortlist.state[0].least_net:
        frame.best = NOTHING if train.keeps_all else score
        _list_route(walk, shortlist, score - frame.toll, score)


@helper
def _list_route(walk: Walk, shortlist: Shortlist, net: int, score: int) -> None:
    slot, depth = enlist(shortlist, net, score), max(walk.state[0].depth, 0)
    for word in range(len(walk.used)):
        shortlist.track[slot, word] = walk.used[word]
    shortlist.arcs[slot, 0] = depth
    for index in range(1, depth + 1):
        shortlist.arcs[slot, index] = walk.stack[index].arc
    if walk.state[0].depth == 0:
        shortlist.arcs[slot, 0], shortlist.arcs[slot, 1] = 1, ALONE - walk.state[0].home
