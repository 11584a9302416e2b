"""The kernel that finds one train's best routes.

It is a depth-first walk from each token in turn. A route is one arm out of the token's city, perhaps
followed by a second arm out of a later exit. Cities of earlier tokens are barred, so each route comes up
once. A branch is cut when its outlook, an upper bound, falls short of the shortlist.

Track has prices (see `prices`), and routes are ranked by their *net* score: what they earn, less the
price of their track.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from routes.search.jit import Ints, Records, helper, kernel, record

FIRST_ONLY, LAST_ONLY = 1, 2  # as in hexgrid.graph
BARRED, FREE, VISITED, PAID = -1, 0, 1, 2
TURN = -1  # in place of a link: back to the token, for the second arm
NOTHING = -(1 << 62)


class Track(NamedTuple):
    nodes: Records  # of NODE
    links: Records  # of LINK
    crossings: Ints  # the hexes that pay for being crossed, numbered


class Rules(NamedTuple):
    """One train. A *side* is a set of stops: two for each prize, and then one for each requirement."""

    train: Records  # one TRAIN
    fares: Records  # of FARE, by node
    clubs: Ints  # (layers, nodes): what a visit claims. Layer 0 is the node; the others, sets it is in
    extras: Ints  # (prize sides, nodes)
    prizes: Ints
    bounties: Ints  # by crossed hex
    by_optional: Ints  # the stops, highest `optional` first


class Outlook(NamedTuple):
    """In each of several *views*, a route nets at most the gains of its token and its links.

    `outlook` works them out, and `ahead.Tours` explains the tables.
    """

    counts: Ints  # by node
    gain: Ints  # (views, links)
    home_gain: Ints  # (views, tokens)
    ahead: Ints  # (views, links, places + 1)
    second: Ints  # (views, links, places + 1)


class Walk(NamedTuple):
    """A walk in progress."""

    state: Records  # one STATE
    stack: Records  # of FRAME; its length caps the number of links in a route
    gains: Ints  # (stack length, views): so far
    price: Ints  # by piece
    used: Ints  # by piece
    taken: Ints  # by club: BARRED, FREE, VISITED or PAID
    last_leg: Ints  # by node: the leg that last crossed this junction
    crossed: Ints  # by crossed hex: how often
    line: Ints  # scratch: the route's stops
    picks: Ints  # scratch, by side


class Shortlist(NamedTuple):
    """The best routes so far. `ranking` is a heap with the worst on top, until the walk is done."""

    ranking: Records  # of ENTRY; an empty place has score NOTHING, and a net just too low to be listed
    pieces: Ints  # (slots, words): bitsets
    links: NDArray[np.int32]  # (slots, stack length): how many links, and then the links


NODE = record(
    *("first", "last"),  # its links
    *("is_stop", "blocked"),
    "cost",  # places that a visit takes on a train
)
LINK = record("end", "piece", "gauges", "terminal", "first_crossing", "last_crossing")
TRAIN = record(
    *("stops", "length", "pays", "all_pays", "skips", "barred_gauges", "homes"),
    *("required", "side_count", "all_prizes"),
)
FARE = record(
    "sure",  # earned by any visit
    "optional",  # earned only in one of the train's paid places
    *("large", "must_pay"),
    "sides",  # a bit for each side that holds the stop
)
STATE = record("depth", "home", "priced", "grain", "work", "done")  # net scores differ by at least `grain`
ENTRY = record("net", "score", "slot")
FRAME = record(
    *("node", "link", "next", "last"),  # the link that led here, and those left to try
    *("turn", "may_turn"),  # the first link that a second arm may take, and whether it is yet to be tried
    *("leg", "earlier_leg"),
    *("score", "toll"),  # earned for sure, and paid for track
    *("room", "large_room", "sides"),
    "places",  # left, as the outlook counts them
    "best",  # the best score of a route that this one extends
)


@kernel
def walk(track: Track, rules: Rules, outlook: Outlook, it: Walk, out: Shortlist, work: int) -> int:
    """Go on for about `work` steps, and return how many were made. At the end, set `done` and sort."""
    state = it.state[0]
    state.work = 0
    while state.work < work and not state.done:
        state.work += 1
        if state.depth >= 0:
            frame = it.stack[state.depth]
            link = _next_link(track, rules, outlook, it, frame, out.ranking[0].net)
            if link != TURN:
                if _advance(track, rules, outlook, it, link, out.ranking[0].net):
                    _consider(track, rules, it, out)
            elif frame.may_turn and state.depth + 1 < len(it.stack):
                _turn(outlook, it, frame)
            else:
                _retreat(track, rules, it, frame)
        elif state.home < rules.train[0].homes:
            _start(track, rules, outlook, it)
        else:
            _sort(out.ranking)
            state.done = 1
    return int(state.work)


# Moving


@helper
def _start(track: Track, rules: Rules, outlook: Outlook, it: Walk) -> None:
    state, train, frame = it.state[0], rules.train[0], it.stack[0]
    home = state.home
    frame.node, frame.link, frame.leg, frame.may_turn = home, TURN, 1, 0
    frame.next, frame.last = track.nodes[home].first, track.nodes[home].last
    frame.score, frame.toll, frame.best = 0, 0, NOTHING
    frame.room, frame.large_room, frame.sides = train.length, train.stops, 0
    frame.places = outlook.ahead.shape[2] - 1 - outlook.counts[home]
    for view in range(len(outlook.gain)):
        it.gains[0, view] = outlook.home_gain[view, home]
    if _may_visit(rules, it.taken, frame, home, track.nodes[home].cost):
        state.depth = 0
        _visit(rules, it.taken, frame, track.nodes[home].cost)
    else:
        it.taken[home] = BARRED
        state.home += 1


@helper
def _next_link(track: Track, rules: Rules, outlook: Outlook, it: Walk, frame: Any, worst: int) -> int:
    """The next link that is open, and could lead to a route that nets more than `worst`; else TURN."""
    state = it.state[0]
    # With no prices, a net score is a score, and going on must also beat the route so far.
    needed = state.grain + (worst if state.priced or worst > frame.best else frame.best)
    while frame.next < frame.last and state.depth + 1 < len(it.stack):
        link = frame.next
        frame.next += 1
        way = track.links[link]
        end = track.nodes[way.end]
        if it.used[way.piece] or way.gauges & rules.train[0].barred_gauges:
            continue
        if way.terminal & FIRST_ONLY and state.depth > 0:
            continue
        if end.is_stop:
            if not _may_visit(rules, it.taken, frame, way.end, end.cost):
                continue
        elif it.last_leg[way.end] == frame.leg:
            continue
        if _promises(outlook, it.stack, it.gains, state.depth, link, needed):
            return int(link)
    return TURN


@helper
def _may_visit(rules: Rules, taken: Ints, frame: Any, node: int, cost: int) -> bool:
    claimed = FREE
    for layer in range(len(rules.clubs)):
        claimed |= taken[rules.clubs[layer, node]]
    return bool(claimed == FREE and cost <= frame.room and cost * rules.fares[node].large <= frame.large_room)


@helper
def _promises(outlook: Outlook, stack: Records, gains: Ints, depth: int, link: int, needed: int) -> bool:
    """Whether, in every view, this arm and any second one to come could net what is needed."""
    places = stack[depth].places
    last_arm = depth > 0 and stack[depth].turn == stack[0].last
    opening = stack[1].link if depth > 0 else link
    for view in range(len(outlook.gain)):
        short, share = needed - gains[depth, view], places
        best = outlook.ahead[view, link, places]
        while best < short and share >= 0 and not last_arm:
            best = outlook.ahead[view, link, share] + outlook.second[view, opening, places - share]
            share -= 1
        if best < short:
            return False
    return True


@helper
def _push(it: Walk, node: int, link: int) -> Any:
    state = it.state[0]
    state.depth += 1
    it.stack[state.depth] = it.stack[state.depth - 1]
    frame = it.stack[state.depth]
    frame.node, frame.link, frame.may_turn = node, link, 0
    return frame


@helper
def _advance(track: Track, rules: Rules, outlook: Outlook, it: Walk, link: int, worst: int) -> bool:
    """Take the link. Returns whether a route ends there that might net more than `worst`."""
    way, home = track.links[link], it.stack[0]
    end, frame = track.nodes[way.end], _push(it, way.end, link)
    depth, promising = it.state[0].depth, True
    for view in range(len(outlook.gain)):
        it.gains[depth, view] = gain = it.gains[depth - 1, view] + outlook.gain[view, link]
        promising &= gain > worst
    frame.next, frame.last = end.first, end.last
    if depth == 1:
        one_armed = track.nodes[home.node].blocked or way.terminal & FIRST_ONLY
        frame.turn = home.last if one_armed else link + 1
    _use_track(track.crossings, rules.bounties, it, frame, way)
    frame.places -= outlook.counts[way.end]
    if not end.is_stop:
        frame.earlier_leg, it.last_leg[way.end] = it.last_leg[way.end], frame.leg
        return False
    _visit(rules, it.taken, frame, end.cost)
    frame.leg += 1
    frame.may_turn = frame.turn < home.last
    if end.blocked or way.terminal & LAST_ONLY:
        frame.last = frame.next
    return promising


@helper
def _use_track(crossings: Ints, bounties: Ints, it: Walk, frame: Any, way: Any) -> None:
    it.used[way.piece] = 1
    frame.toll += it.price[way.piece]
    for index in range(way.first_crossing, way.last_crossing):
        hex = crossings[index]
        frame.score += 0 if it.crossed[hex] else bounties[hex]
        it.crossed[hex] += 1


@helper
def _visit(rules: Rules, taken: Ints, frame: Any, cost: int) -> None:
    fare = rules.fares[frame.node]
    for layer in range(len(rules.clubs)):
        taken[rules.clubs[layer, frame.node]] = VISITED
    frame.score += fare.sure
    frame.sides |= fare.sides
    frame.room -= cost
    frame.large_room -= cost * fare.large


@helper
def _turn(outlook: Outlook, it: Walk, end: Any) -> None:
    home, depth = it.stack[0], it.state[0].depth
    end.may_turn = 0
    frame = _push(it, home.node, TURN)
    frame.next, frame.last, frame.turn = frame.turn, home.last, home.last
    for view in range(len(outlook.gain)):
        it.gains[depth + 1, view] = it.gains[depth, view]


@helper
def _retreat(track: Track, rules: Rules, it: Walk, frame: Any) -> None:
    state, node = it.state[0], frame.node
    if frame.link != TURN:
        way = track.links[frame.link]
        it.used[way.piece] = 0
        for index in range(way.first_crossing, way.last_crossing):
            it.crossed[track.crossings[index]] -= 1
    if not track.nodes[node].is_stop:
        it.last_leg[node] = frame.earlier_leg
    elif frame.link != TURN or state.depth == 0:
        for layer in range(len(rules.clubs)):
            it.taken[rules.clubs[layer, node]] = FREE
    if state.depth == 0:
        it.taken[node] = BARRED
        state.home += 1
    state.depth -= 1


# Scoring


@helper
def _consider(track: Track, rules: Rules, it: Walk, out: Shortlist) -> None:
    """List the route that ends here, unless it is illegal, too poor, or no better than a part of itself."""
    train, frame = rules.train[0], it.stack[it.state[0].depth]
    needed = max(out.ranking[0].net + frame.toll, frame.best) - frame.score
    if frame.sides & train.required != train.required or (not train.skips and train.all_prizes <= needed):
        return
    more = _prizes(rules, it, frame.sides, VISITED)
    if train.skips:
        more = _best_payment(rules, it, more, needed)
    if more > needed:
        frame.best = frame.score + more
        _enlist(track, it, out, frame.best, frame.toll)


@helper
def _prizes(rules: Rules, it: Walk, sides: int, paid: int) -> int:
    """The prizes for stops on these sides. A stop counts if it is marked `paid`, or higher."""
    total = 0
    for prize in range(len(rules.prizes)):
        if sides >> 2 * prize & 3 == 3:
            first = second = 0
            for node in rules.by_optional:
                if it.taken[node] >= paid:
                    first = max(first, rules.extras[2 * prize, node])
                    second = max(second, rules.extras[2 * prize + 1, node])
            total += rules.prizes[prize] + first + second
    return total


@helper
def _best_payment(rules: Rules, it: Walk, prizes: int, needed: int) -> int:
    """The most that the paid places and prizes earn, if that is over `needed`.

    Tries each way to pick one stop (or none) for each side, and gives the other places to the best stops.
    """
    train, count, dream = rules.train[0], 0, prizes
    for node in rules.by_optional:
        if it.taken[node] == VISITED:
            it.line[count] = node
            dream += rules.fares[node].optional if count < train.all_pays else 0
            count += 1
    it.state[0].work += len(rules.by_optional) >> 3
    for side in range(train.side_count):
        it.picks[side] = -1
    best = needed
    while best < dream:
        best = max(best, _payment(rules, it, count))
        it.state[0].work += count
        if not _next_picks(rules, it, count):
            break
    return best


@helper
def _next_picks(rules: Rules, it: Walk, count: int) -> bool:
    """Count on, like an odometer. A pick is an index into `line`, or -1."""
    for side in range(rules.train[0].side_count):
        for pick in range(it.picks[side] + 1, count):
            if rules.fares[it.line[pick]].sides >> side & 1:
                it.picks[side] = pick
                return True
        it.picks[side] = -1
    return False


@helper
def _payment(rules: Rules, it: Walk, count: int) -> int:
    """What the route earns with the picked stops among those paid; NOTHING if that is illegal."""
    train = rules.train[0]
    for side in range(train.side_count):
        if it.picks[side] >= 0:
            it.taken[it.line[it.picks[side]]] = PAID
    places, large_places, total, sides = train.all_pays, train.pays, 0, 0
    for filling in range(2):  # first the stops that must be paid, then the best of the rest
        for index in range(count):
            node = it.line[index]
            forced = it.taken[node] == PAID or rules.fares[node].must_pay > 0
            if (not forced and places > 0 and large_places >= rules.fares[node].large) if filling else forced:
                it.taken[node] = PAID
                places, large_places = places - 1, large_places - rules.fares[node].large
                total, sides = total + rules.fares[node].optional, sides | rules.fares[node].sides
    total += _prizes(rules, it, sides, PAID)
    for index in range(count):
        it.taken[it.line[index]] = VISITED
    legal = places >= 0 and large_places >= 0 and sides & train.required == train.required
    return total if legal else NOTHING


# The shortlist


@helper
def _enlist(track: Track, it: Walk, out: Shortlist, score: int, toll: int) -> None:
    """Put the route on the stack in the place of the worst one listed."""
    worst, depth = out.ranking[0], it.state[0].depth
    worst.net, worst.score = score - toll, score
    for word in range(out.pieces.shape[1]):
        out.pieces[worst.slot, word] = 0
    out.links[worst.slot, 0] = depth
    for index in range(1, depth + 1):
        link = it.stack[index].link
        out.links[worst.slot, index] = link
        if link != TURN:
            piece = track.links[link].piece
            out.pieces[worst.slot, piece >> 6] |= np.int64(1) << (piece & 63)
    it.state[0].work += depth
    _sink(out.ranking, len(out.ranking))


@helper
def _sink(heap: Records, size: int) -> None:
    parent = 0
    while 2 * parent + 1 < size:
        child = 2 * parent + 1
        if child + 1 < size and heap[child + 1].net < heap[child].net:
            child += 1
        if heap[parent].net <= heap[child].net:
            break
        _swap(heap[parent], heap[child])
        parent = child


@helper
def _swap(one: Any, other: Any) -> None:
    one.net, other.net = other.net, one.net
    one.score, other.score = other.score, one.score
    one.slot, other.slot = other.slot, one.slot


@helper
def _sort(heap: Records) -> None:
    """Sort the heap, best first."""
    for size in range(len(heap) - 1, 0, -1):
        _swap(heap[0], heap[size])
        _sink(heap, size)
