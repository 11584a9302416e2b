"""This kernel fills one train's shortlist with its best routes.

It is a depth-first walk from each token in turn, on an explicit stack. A route is one arm out of the token's
city, perhaps followed by a second arm out of a later arc. Cities of earlier tokens are barred, so each route
comes up once. A branch is cut when its completion bound or its top-stops bound falls short of the shortlist.

Track has dual prices (see `prices`), and routes are ranked by their *net* score: what they earn, less the
prices of their arcs. An arc with a price below 0 is closed. When the walk is done, every route that nets the
list's `min_net` is on it, unless a part of that route scores as much.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from hexgrid.graph.arcs import ALONE, TURN, Graph, uses_any
from hexgrid.graph.links import FIRST_ONLY, LAST_ONLY
from hexgrid.placed import CODES_PER_HEX
from hexgrid.support.jit.language import Ints, Ints2D, Records, builder, empty, helper, kernel, record
from hexgrid.table import NONE
from routes.compile.fares.passages import enters, leg_cost
from routes.compile.fares.records import Fares
from routes.compile.fares.stops import hexes_between, outbids
from routes.search.kernels.completion import VARIANTS, Bounds, add_second_arm, find_second_arms
from routes.search.kernels.outcomes import NOTHING
from routes.search.kernels.payment import PAYMENT_STATE, Payment, begin_payment, bonuses_of, try_next_payment
from routes.search.kernels.shortlist import NO_FLOOR, Shortlist, enlist, sort_one
from routes.search.kernels.top_stops import TopStops, max_ahead, max_by_way_of, new_top_stops, over_threshold

STATE = record(
    *("depth", "home"),
    "stops",  # on the route so far
    "first_end",  # the stop at which the route begins: its token, or after the turn, the end of its first arm
    "looks_back",  # whether a rule asks how the route came to an arc
    "unbounded",  # whether it has no completion bounds, and so must go by the top stops
    "priced",  # whether any price is over 0
    "unsorted",  # how much of the shortlist is still a heap, once the walk is over; else -1
    "done",
)
FRAME = record(
    *("node", "arc"),  # the arc that led here, or TURN
    *("next", "last"),  # the arcs left to try
    "first_arm",  # whether a second arm may yet follow
    "may_turn",  # whether that is still to be tried from here
    "earlier_leg",  # what `barred` held for this junction before
    *("score", "price"),  # earned for sure, and paid for track
    "optional",  # the most that paying its stops could add
    "ahead",  # the most that further stops could add
    *("room", "large_room", "tags"),
    "counted_room",  # the room left, as the completion bounds count it
    "best",  # the best score of a route that this one extends
)


class Walk(NamedTuple):
    state: Annotated[Records, STATE]  # one
    stack: Annotated[Records, FRAME]  # its length caps the number of arcs in a route
    gains: Ints2D  # (stack length, variants): so far
    arc_prices: Ints  # by arc
    used: Ints  # a bitset of pieces
    barred: Ints  # by node: whether a stop is taken; for a junction or switch, the leg that last crossed it
    sets_taken: Ints  # by exclusion set
    crossed: Ints  # by paying hex: how often
    line: Ints  # the route's stops
    travelled: Ints  # by depth of a stop: what the route so far counts for a hex train
    payment: Payment
    top_stops: TopStops


@builder
def new_walk(graph: Graph, fares: Fares, arc_prices: Ints, shortlist: Shortlist, floor: int) -> Walk:
    """Begin a walk for the routes that net most, and at least `floor`. Standing idle counts as a route."""
    train = fares.train[0]
    depth = shortlist.arcs.shape[1]
    by_stop = empty((3, depth), np.int64)
    walk = Walk(
        empty(1, STATE),
        empty(depth, FRAME),
        empty((depth, VARIANTS), np.int64),
        arc_prices,
        np.zeros(shortlist.track.shape[1], np.int64),
        np.zeros(len(graph.nodes), np.int64),
        np.zeros(train.sets, np.int64),
        np.zeros(train.crossed_hexes, np.int64),
        empty(depth, np.int64),
        empty(depth + 1, np.int64),
        Payment(empty(1, PAYMENT_STATE), by_stop[0], by_stop[1], by_stop[2]),
        new_top_stops(graph, fares),
    )
    state = walk.state[0]
    state.depth = state.unsorted = walk.payment.state[0].depth = -1
    state.home = state.stops = state.priced = state.done = shortlist.state[0].count = 0
    state.looks_back = train.distance != NONE or train.consecutive > 0
    for price in arc_prices:
        state.priced |= price > 0
    shortlist.state[0].min_net = floor
    shortlist.state[0].step = 1 if state.priced else max(train.step, 1)
    if floor <= 0 and not train.compulsory:
        _list_route(walk, shortlist, 0, 0)
    return walk


@kernel
def walk_on(graph: Graph, fares: Fares, bounds: Bounds, walk: Walk, shortlist: Shortlist, budget: int) -> int:
    """Go on for about `budget` steps, and return how many were made. At the end the list is sorted.

    The completion bounds may change from one call to the next.
    """
    state = walk.state[0]
    payment = walk.payment.state[0]
    _take_bounds(graph, bounds, walk)
    spent = 0
    while spent < budget and not state.done:
        spent += 1
        paid = NOTHING
        if payment.depth >= 0:
            try_next_payment(fares, walk.payment)
            spent += payment.stops >> 2
            if payment.depth < 0 and payment.found:
                paid = payment.best
        elif state.depth < 0 and state.home == graph.homes:
            state.unsorted = shortlist.state[0].count if state.unsorted < 0 else state.unsorted - 1
            state.done = state.unsorted <= 1
            if not state.done:
                sort_one(shortlist.ranking, state.unsorted)
        elif _move(graph, fares, bounds, walk, shortlist.state[0].min_net):
            paid = _score_route(fares, walk, shortlist)
        if paid != NOTHING:
            _consider(fares, walk, shortlist, paid)
    return spent


@helper
def _take_bounds(graph: Graph, bounds: Bounds, walk: Walk) -> None:
    """Work out what the route so far gains in each variant of the bounds."""
    state = walk.state[0]
    state.unbounded = bounds.gains.shape[1] == 0
    if state.unbounded or state.depth < 0:
        return
    for variant in range(VARIANTS):
        walk.gains[0, variant] = gain = bounds.home_gains[state.home, variant]
        for depth in range(1, state.depth + 1):
            if walk.stack[depth].arc != TURN:
                gain += bounds.gains[walk.stack[depth].arc, variant]
            walk.gains[depth, variant] = gain
    if state.depth > 0:
        find_second_arms(graph, bounds, walk.stack[1].arc)


@helper
def _move(graph: Graph, fares: Fares, bounds: Bounds, walk: Walk, min_net: int) -> bool:
    """Make one step on or back, and return whether a route ends there that might net `min_net`."""
    if walk.state[0].depth < 0:
        return _start(graph, fares, bounds, walk)
    frame = walk.stack[walk.state[0].depth]
    arc = _next_arc(graph, fares, bounds, walk, frame, min_net)
    if arc != TURN:
        return _advance(graph, fares, bounds, walk, arc, min_net)
    if frame.may_turn:
        _turn(graph, bounds, walk, frame)
    else:
        _retreat(graph, fares, walk, frame)
    return False


@helper
def _start(graph: Graph, fares: Fares, bounds: Bounds, walk: Walk) -> bool:
    """Start from the next token, and return whether its city is a route by itself."""
    state = walk.state[0]
    train = fares.train[0]
    home = graph.nodes[state.home]
    frame = walk.stack[0]
    frame.node = state.home
    frame.arc = TURN
    frame.next = home.first_arc
    frame.last = home.last_arc
    frame.first_arm = frame.may_turn = frame.score = frame.price = frame.tags = 0
    frame.room = train.max_stops
    frame.large_room = train.max_large
    frame.best = NOTHING
    frame.optional = walk.top_stops.state[0].threshold * train.max_paid
    frame.ahead = -NO_FLOOR
    frame.counted_room = bounds.ahead.shape[1] - 1 - bounds.counts[state.home]
    for variant in range(bounds.gains.shape[1]):
        walk.gains[0, variant] = bounds.home_gains[state.home, variant]
    if not fares.stops[state.home].forbidden and _may_visit(fares, walk, frame, state.home, home.cost):
        state.depth = walk.travelled[0] = 0
        state.first_end = state.home
        _visit(fares, walk, frame, home.cost)
        return bool(train.min_stops == 1)
    walk.barred[state.home] = True
    state.home += 1
    return False


@helper
def _next_arc(graph: Graph, fares: Fares, bounds: Bounds, walk: Walk, frame: Any, min_net: int) -> int:
    """Return the next arc that is open and could lead to a route that nets `min_net`, or else TURN."""
    state = walk.state[0]
    # With no prices, a net score is a score, and going on must also beat the route so far.
    needed = min_net if state.priced else max(min_net, frame.best + fares.train[0].step)
    lacking = needed - frame.score - frame.optional
    if frame.ahead < lacking:
        frame.next = frame.last
    for number in range(frame.next, frame.last):
        arc = graph.arcs[number]
        end = graph.nodes[arc.end]
        if walk.barred[arc.end] == (1 if end.kind >= 0 else state.stops):
            continue
        if not state.unbounded and not _promises(graph, bounds, walk, frame, number, needed):
            continue
        fare = fares.stops[arc.end]
        if max_by_way_of(walk.top_stops.state[0], fare, end.cost, frame.room, frame.large_room) < lacking:
            continue
        if uses_any(graph, arc, walk.used) or not fares.passages[number].open or walk.arc_prices[number] < 0:
            continue
        if state.depth and arc.terminal & FIRST_ONLY:
            continue
        may_visit = _may_visit(fares, walk, frame, arc.end, end.cost)
        if may_visit and fares.entered.shape[1] and _returns(graph, fares, walk, number):
            continue
        if may_visit and (not state.looks_back or _may_follow(graph, fares, walk, number)):
            frame.next = number + 1
            return number
    frame.next = frame.last
    return TURN


@helper
def _may_follow(graph: Graph, fares: Fares, walk: Walk, number: int) -> bool:
    """Check the rules that look back along the leg: a hex train's distance, and consecutive stops."""
    state = walk.state[0]
    train = fares.train[0]
    depth = state.depth
    edges = fares.passages[number].edges
    gauges = graph.arcs[number].gauges
    while graph.nodes[walk.stack[depth].node].kind < 0:
        edges += fares.passages[walk.stack[depth].arc].edges
        gauges |= graph.arcs[walk.stack[depth].arc].gauges
        depth -= 1
    if train.distance != NONE:
        walk.travelled[state.depth + 1] = walk.travelled[depth] + leg_cost(train, edges, gauges)
        if walk.travelled[state.depth + 1] > train.distance:
            return False
    end = graph.nodes[graph.arcs[number].end]
    hex = end.code // CODES_PER_HEX
    leaves_its_hex = graph.nodes[walk.stack[depth].node].code // CODES_PER_HEX != hex
    if train.consecutive and end.kind >= 0 and leaves_its_hex:
        for index in range(state.stops):
            if graph.nodes[walk.line[index]].code // CODES_PER_HEX == hex:
                return False
    return True


@helper
def _returns(graph: Graph, fares: Fares, walk: Walk, number: int) -> bool:
    """Return whether the arc goes into a hex that the route has been in."""
    shared = 0
    for depth in range(1, walk.state[0].depth + 1):
        if walk.stack[depth].arc != TURN:
            for word in range(fares.entered.shape[1]):
                shared |= fares.entered[walk.stack[depth].arc, word] & fares.entered[number, word]
    return bool(shared or enters(fares, number, graph.nodes[walk.state[0].home].code // CODES_PER_HEX))


@helper
def _may_visit(fares: Fares, walk: Walk, frame: Any, node: int, cost: int) -> bool:
    fare = fares.stops[node]
    taken = 0
    for index in range(fare.first_set, fare.last_set):
        taken |= walk.sets_taken[fares.sets[index]]
    return bool(not taken and cost <= frame.room and cost * fare.large <= frame.large_room)


@helper
def _promises(graph: Graph, bounds: Bounds, walk: Walk, frame: Any, arc: int, needed: int) -> bool:
    """Return whether, in every variant, this arm and any second one to come could net what is needed."""
    depth = walk.state[0].depth
    room = frame.counted_room
    promises = True
    if depth == 0:
        find_second_arms(graph, bounds, arc)
    most = bounds.ahead
    if depth == 0 or frame.first_arm:
        most = bounds.both
        opening = walk.stack[1].arc if depth else arc
        if bounds.both_for[arc, room] != opening:
            add_second_arm(bounds, arc, room, opening)
    for variant in range(VARIANTS):
        promises &= walk.gains[depth, variant] + most[arc, room, variant] >= needed
    return promises


@helper
def _push(walk: Walk, node: int, arc: int) -> Any:
    walk.state[0].depth += 1
    before = walk.stack[walk.state[0].depth - 1]
    frame = walk.stack[walk.state[0].depth]
    frame.node = node
    frame.arc = arc
    frame.may_turn = False
    # Field by field, since a processor stalls on copying whole a record that it has just written to.
    frame.first_arm = before.first_arm
    frame.score = before.score
    frame.price = before.price
    frame.optional = before.optional
    frame.ahead = before.ahead
    frame.best = before.best
    frame.room = before.room
    frame.large_room = before.large_room
    frame.tags = before.tags
    frame.counted_room = before.counted_room
    return frame


@helper
def _advance(graph: Graph, fares: Fares, bounds: Bounds, walk: Walk, number: int, min_net: int) -> bool:
    """Take the arc, and return whether a route ends there that might net `min_net`."""
    state = walk.state[0]
    arc = graph.arcs[number]
    end = graph.nodes[arc.end]
    frame = _push(walk, arc.end, number)
    frame.counted_room -= bounds.counts[arc.end]
    depth = state.depth
    promising = worth_turning = True
    if not state.unbounded:
        for variant in range(VARIANTS):
            walk.gains[depth, variant] = gain = walk.gains[depth - 1, variant] + bounds.gains[number, variant]
            promising &= gain >= min_net
            worth_turning &= gain + bounds.second[frame.counted_room, variant] >= min_net
    if state.depth == 1:
        home = graph.nodes[arc.start]
        frame.first_arm = number + 1 < home.last_arc and not home.blocked and not arc.terminal & FIRST_ONLY
    frame.price += walk.arc_prices[number]
    frame.score += _toggle_track(graph, fares, walk, number, 1)
    has_room = state.depth + 1 < len(walk.stack)
    frame.next = end.first_arc
    frame.last = end.last_arc if has_room else 0
    if end.kind < 0:
        frame.earlier_leg = walk.barred[arc.end]
        walk.barred[arc.end] = state.stops
        return False
    _visit(fares, walk, frame, end.cost)
    has_room = has_room and frame.room >= walk.top_stops.state[0].cheapest
    worth_turning = worth_turning and not fares.stops[arc.end].no_end
    frame.may_turn = frame.first_arm > 0 and has_room and worth_turning and state.depth + 2 < len(walk.stack)
    if end.blocked or arc.terminal & LAST_ONLY or not has_room:
        frame.last = 0
    return promising


@helper
def _toggle_track(graph: Graph, fares: Fares, walk: Walk, number: int, change: int) -> int:
    """Take an arc's track, or give it back. On taking it, return what the hexes newly crossed score."""
    arc = graph.arcs[number]
    passage = fares.passages[number]
    score = 0
    for index in range(arc.first_word, arc.last_word):
        walk.used[graph.track[index].number] ^= graph.track[index].bits
    for index in range(passage.first_crossing, passage.last_crossing):
        hex = fares.crossings[index]
        if not walk.crossed[hex]:
            score += fares.crossing_scores[hex]
        walk.crossed[hex] += change
    return score


@helper
def _visit(fares: Fares, walk: Walk, frame: Any, cost: int) -> None:
    fare = fares.stops[frame.node]
    walk.barred[frame.node] = True
    for index in range(fare.first_set, fare.last_set):
        walk.sets_taken[fares.sets[index]] = True
    walk.line[walk.state[0].stops] = frame.node
    walk.state[0].stops += 1
    frame.score += fare.sure
    frame.optional += over_threshold(walk.top_stops.state[0], fare)
    frame.tags |= fare.tags
    frame.room -= cost
    frame.large_room -= cost * fare.large
    if walk.state[0].unbounded and walk.top_stops.state[0].ranked:
        frame.ahead = max_ahead(walk.top_stops, walk.barred, frame.room, frame.large_room)


@helper
def _turn(graph: Graph, bounds: Bounds, walk: Walk, end: Any) -> None:
    """End the first arm here, and go back to the token for a second."""
    state = walk.state[0]
    end.may_turn = False
    state.first_end = end.node
    frame = _push(walk, state.home, TURN)
    walk.travelled[state.depth] = walk.travelled[state.depth - 1]
    frame.next = walk.stack[1].arc + 1
    frame.last = graph.nodes[state.home].last_arc
    frame.first_arm = False
    for variant in range(bounds.gains.shape[1]):
        walk.gains[state.depth, variant] = walk.gains[state.depth - 1, variant]


@helper
def _retreat(graph: Graph, fares: Fares, walk: Walk, frame: Any) -> None:
    state = walk.state[0]
    fare = fares.stops[frame.node]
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


@helper
def _score_route(fares: Fares, walk: Walk, shortlist: Shortlist) -> int:
    """Return what the route that ends here earns in bonuses, or NOTHING if it is not to be listed yet.

    Where the train skips stops, this only begins the choice of them.
    """
    state = walk.state[0]
    train = fares.train[0]
    frame = walk.stack[state.depth]
    to_beat = max(shortlist.state[0].min_net - 1 + frame.price, frame.best) - frame.score - train.rounding
    if frame.optional + train.all_bonuses + train.end_bonuses <= to_beat:
        return NOTHING
    if frame.tags & train.required != train.required or state.stops < train.min_stops:
        return NOTHING
    if fares.stops[frame.node].no_end or fares.stops[state.first_end].no_end:
        return NOTHING
    if len(fares.quotas) and not _meets_quotas(fares, walk):
        return NOTHING
    if train.large_ends and _small_ends(fares, walk) > frame.large_room:
        return NOTHING
    if not train.skips:
        lost = _lost_in_hexes(fares, walk) if train.hex_pays_once else 0
        return bonuses_of(fares, walk.line, state.stops, frame.tags) - lost
    to_beat -= _end_bonuses(fares, walk)
    begin_payment(fares, walk.payment, walk.line, state.stops, frame.tags, to_beat)
    return NOTHING


@helper
def _lost_in_hexes(fares: Fares, walk: Walk) -> int:
    """Return what the route's stops would score if a hex paid more than once."""
    lost = 0
    for index in range(walk.state[0].stops):
        fare = fares.stops[walk.line[index]]
        is_outbid = False
        for other in range(walk.state[0].stops):
            is_outbid |= outbids(fares.stops[walk.line[other]], fare)
        lost += is_outbid * fare.shown * fare.weight
    return lost


@helper
def _span(fares: Fares, walk: Walk) -> int:
    """Return the distance between the outermost stops that measure it, one on each arm. A token's does."""
    state = walk.state[0]
    first = last = state.home
    is_first_arm = state.first_end != state.home
    for index in range(1, state.stops):
        node = walk.line[index]
        if fares.stops[node].spans and is_first_arm:
            first = node
        elif fares.stops[node].spans:
            last = node
        is_first_arm &= node != state.first_end
    return hexes_between(fares.stops[first], fares.stops[last])


@helper
def _meets_quotas(fares: Fares, walk: Walk) -> bool:
    for tag in range(fares.train[0].tags):
        count = 0
        for index in range(walk.state[0].stops):
            count += fares.stops[walk.line[index]].tags >> tag & 1
        if count < fares.quotas[tag]:
            return False
    return True


@helper
def _small_ends(fares: Fares, walk: Walk) -> int:
    first = walk.state[0].first_end
    last = walk.stack[walk.state[0].depth].node
    return int(2 - fares.stops[first].large - fares.stops[last].large)


@helper
def _end_bonuses(fares: Fares, walk: Walk) -> int:
    first = walk.state[0].first_end
    last = walk.stack[walk.state[0].depth].node
    score = fares.stops[first].at_end + (fares.stops[last].at_end if last != first else 0)
    if fares.train[0].span_score:
        score += fares.train[0].span_score * _span(fares, walk)
    return int(score)


@helper
def _scaled(train: Any, score: int) -> int:
    if not train.percent:
        return score
    revenue = score // (train.money_score * ((train.percent + 99) // 100))
    unit = 100 * train.multiple
    multiples = (revenue * train.percent + train.round_up * (unit - 1)) // unit
    return int(multiples * train.multiple * train.money_score)


@helper
def _consider(fares: Fares, walk: Walk, shortlist: Shortlist, more: int) -> None:
    """List the route that ends here, unless it is too poor, or no better than a part of itself."""
    frame = walk.stack[walk.state[0].depth]
    score = _scaled(fares.train[0], frame.score + more) + _end_bonuses(fares, walk)
    if score > frame.best and score - frame.price >= shortlist.state[0].min_net:
        if not fares.train[0].keeps_all:
            frame.best = score
        _list_route(walk, shortlist, score - frame.price, score)


@helper
def _list_route(walk: Walk, shortlist: Shortlist, net: int, score: int) -> None:
    slot = enlist(shortlist, net, score)
    depth = max(walk.state[0].depth, 0)
    for word in range(len(walk.used)):
        shortlist.track[slot, word] = walk.used[word]
    shortlist.arcs[slot, 0] = depth
    for index in range(1, depth + 1):
        shortlist.arcs[slot, index] = walk.stack[index].arc
    if walk.state[0].depth == 0:
        shortlist.arcs[slot, 0] = 1
        shortlist.arcs[slot, 1] = ALONE - walk.state[0].home
