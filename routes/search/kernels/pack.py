"""This kernel picks one listed route for each train, no two sharing track.

It is a branch and bound with one level for each train. A run scores at most the net scores of its routes plus
the price of the track that they use, where a route's net score is its score less the price of its track. Each
list has the highest net score first, so it is left as soon as one route fails.

Each level keeps its *candidates*: the routes, as a bitset, that are clear of those picked above
it. Equal trains share a list and pick from it in order, so that each run comes up once.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from hexgrid.support.jit.language import Ints, Ints2D, Records, builder, empty, helper, kernel, record
from routes.compile.scores import UNIT
from routes.search.kernels.shortlist import ENTRY

GROUP = record("first", "last", "count")  # its routes, `last` not included, and how many trains pick
LEVEL = record(
    "group",
    "twins",  # how many of the following trains are of the same group
    *("pick", "best_pick"),  # the route being tried, and the one in the best run
    "score",  # of the routes picked above
    "ceiling",  # with the price of the track still in play, and the best net scores of the later groups
    "spare",  # the price of that track alone
    "later_ties",  # the most that the later trains can add to the tie-break
)
STATE = record(
    "depth",  # the level in hand
    *("target", "step", "min_tie"),  # as `new_packing` takes them
    "indexed",  # how many routes are entered in `users`
    *("found", "done"),
)


class Packing(NamedTuple):
    """The routes of all lists lie end to end. Standing idle is listed like any other route."""

    routes: Annotated[Records, ENTRY]
    track: Ints2D  # (routes, words), a route's pieces, in the row that its entry's `slot` names
    prices: Ints  # by piece
    groups: Annotated[Records, GROUP]
    levels: Annotated[Records, LEVEL]  # one for each train
    users: Ints2D  # (blocks, pieces): a bit for each of a block's 64 routes that uses the piece
    candidates: Ints2D  # (levels, blocks)
    ends: Ints2D  # (levels, groups): no later route of the group is a candidate
    pieces: Ints  # scratch
    wanted: Ints  # scratch: a bitset of pieces
    state: Annotated[Records, STATE]  # one


@builder
def new_packing(
    routes: Annotated[Records, ENTRY],
    track: Ints2D,
    prices: Ints,
    groups: Annotated[Records, GROUP],
    target: int,
    step: int,
    min_tie: int,
) -> Packing:
    """Begin a search for runs that score `target` or more, where scores go up by `step`. No list may be
    empty.

    If `min_tie` is over 0, a run's tie-break, `score % UNIT`, must reach it, and no route's may be negative.
    """
    trains = 0
    blocks = len(routes) // 64 + 1
    for group in groups:
        trains += group.count
    packing = Packing(
        routes,
        track,
        prices,
        groups,
        empty(trains, LEVEL),
        empty((blocks, len(prices)), np.int64),
        empty((trains, blocks), np.int64),
        empty((trains, len(groups)), np.int64),
        empty(len(prices), np.int64),
        empty(track.shape[1], np.int64),
        empty(1, STATE),
    )
    _initialise(packing, target, step, min_tie)
    return packing


@helper
def _initialise(packing: Packing, target: int, step: int, min_tie: int) -> None:
    state = packing.state[0]
    state.target = target
    state.step = step
    state.min_tie = min_tie
    state.depth = state.indexed = state.found = state.done = 0
    top = packing.levels[0]
    top.score = top.spare = 0
    top.pick = packing.groups[0].first - 1
    for price in packing.prices:
        top.spare += price
    top.ceiling = top.spare
    packing.candidates[0, :] = -1
    depth = len(packing.levels)
    later_ties = 0
    for number in range(len(packing.groups) - 1, -1, -1):
        group = packing.groups[number]
        packing.ends[0, number] = group.last
        if number:
            top.ceiling += group.count * packing.routes[group.first].net
        max_tie = 0
        if min_tie:
            for route in range(group.first, group.last):
                max_tie = max(max_tie, packing.routes[route].score % UNIT)
        for twins in range(group.count):
            depth -= 1
            level = packing.levels[depth]
            level.group = number
            level.twins = twins
            level.later_ties = later_ties
            later_ties += max_tie


@kernel
def pack_on(packing: Packing, budget: int) -> int:
    """Go on for about `budget` units of work, and return how many were done.

    Each better run raises `target`. If `found`, each level's `best_pick` is its route in the best run so far.
    If `done`, no run reaches `target`; otherwise call it again.
    """
    state = packing.state[0]
    spent = 0
    while spent < budget and state.indexed < len(packing.routes) and len(packing.levels) > 1:
        spent += _index(packing, state.indexed)
        state.indexed += 1
    while spent < budget and state.depth >= 0:
        level = packing.levels[state.depth]
        # Twins pick later routes, so they net no more than this one.
        least = -((level.score + level.ceiling - state.target) // (level.twins + 1))
        level.pick = _first_candidate(packing, state.depth, level.group, level.pick + 1)
        spent += 1
        if level.pick < 0 or packing.routes[level.pick].net < least:
            state.depth -= 1
        elif (level.score + packing.routes[level.pick].score) % UNIT + level.later_ties < state.min_tie:
            continue
        elif state.depth + 1 < len(packing.levels):
            spent += _descend(packing, level)
        elif level.score + packing.routes[level.pick].score >= state.target:
            state.target = level.score + packing.routes[level.pick].score + state.step
            state.found = True
            for each in packing.levels:
                each.best_pick = each.pick
    state.done = state.depth < 0
    return spent


@helper
def lowest_bit(word: int) -> int:
    """Return the number of the lowest bit that is set, by de Bruijn's multiplication."""
    return int(_BIT_NUMBERS[np.uint64(word & -word) * np.uint64(_DE_BRUIJN) >> np.uint64(58)])


_DE_BRUIJN = 0x03F79D71B4CB0A89
_BIT_NUMBERS = np.argsort([(_DE_BRUIJN << bit) % 2**64 >> 58 for bit in range(64)])


@helper
def price_of(bits: int, word: int, prices: Ints) -> int:
    """Return the price of the pieces in that word of a bitset."""
    price = 0
    while bits:
        price += prices[64 * word + lowest_bit(bits)]
        bits &= bits - 1
    return price


@helper
def list_pieces(track: Ints2D, slot: int, pieces: Ints) -> int:
    """Write out the pieces of a route, and return how many there are."""
    count = 0
    for word in range(track.shape[1]):
        bits = track[slot, word]
        while bits:
            pieces[count] = 64 * word + lowest_bit(bits)
            count += 1
            bits = bits & bits - 1
    return count


@helper
def _index(packing: Packing, route: int) -> int:
    """Add the route to the `users` of its pieces, and return the steps made."""
    if route % 64 == 0:
        packing.users[route >> 6, :] = 0
    count = list_pieces(packing.track, packing.routes[route].slot, packing.pieces)
    for index in range(count):
        packing.users[route >> 6, packing.pieces[index]] |= np.int64(1) << (route & 63)
    return 1 + (count >> 4)


@helper
def _first_candidate(packing: Packing, depth: int, group: int, start: int) -> int:
    """Return the group's first candidate at that depth from route `start` on, or -1 if it has none."""
    end = packing.ends[depth, group]
    while start < end:
        bits = packing.candidates[depth, start >> 6] & np.int64(-1) << (start & 63)
        if bits:
            route = (start & ~63) + lowest_bit(bits)
            return route if route < end else -1
        start = (start | 63) + 1
    return -1


@helper
def _descend(packing: Packing, level: Any) -> int:
    """Go down a level with the route picked, if the target is then still in sight. Return the steps made."""
    state = packing.state[0]
    routes = packing.routes
    depth = state.depth + 1
    picked = routes[level.pick]
    count = list_pieces(packing.track, picked.slot, packing.pieces)
    below = packing.levels[depth]
    below.score = level.score + picked.score
    below.ceiling = below.spare = level.spare - (picked.score - picked.net)
    slack = level.score + level.ceiling + picked.net * (level.twins + 1) - state.target
    own_best = unfilled = 0
    spent = 1
    for number in range(below.group, len(packing.groups)):
        start = top = level.pick
        if number != level.group:
            start = packing.groups[number].first
            top = _first_candidate(packing, depth - 1, number, start)
        end = _end_of(routes, top, packing.ends[depth - 1, number], routes[top].net - slack)
        for block in range(max(start >> 6, unfilled), (end + 63) >> 6):
            clear = packing.candidates[depth - 1, block]
            index = 0
            while clear and index < count:
                clear &= ~packing.users[block, packing.pieces[index]]
                index += 1
            packing.candidates[depth, block] = clear
            unfilled = block + 1
            spent += index + 1
        packing.ends[depth, number] = end
        best = _first_candidate(packing, depth, number, start)
        if best < 0:
            return 1 + (spent >> 4)
        if number == below.group:
            below.pick = best - 1
            own_best = routes[best].net * (below.twins + 1)
        else:
            below.ceiling += packing.groups[number].count * routes[best].net
    needed = state.target - below.score - own_best
    if below.ceiling >= needed and below.spare and depth + 1 < len(packing.levels):
        spent += _drop_unwanted_track(packing, depth)
    if below.ceiling >= needed:
        state.depth = depth
    return 1 + (spent >> 4)


@helper
def _end_of(routes: Records, start: int, end: int, least: int) -> int:
    """Find by bisection where the routes from `start` on fall below that net score."""
    while start < end:
        middle = (start + end) >> 1
        if routes[middle].net >= least:
            start = middle + 1
        else:
            end = middle
    return start


@helper
def _drop_unwanted_track(packing: Packing, depth: int) -> int:
    """Take the price of track that no candidate uses off the level's ceiling. Return the work done."""
    level = packing.levels[depth]
    packing.wanted[:] = 0
    spent = 0
    for number in range(level.group, len(packing.groups)):
        start = level.pick + 1 if number == level.group else packing.groups[number].first
        route = _first_candidate(packing, depth, number, start)
        while route >= 0:
            for word in range(len(packing.wanted)):
                packing.wanted[word] |= packing.track[packing.routes[route].slot, word]
            route = _first_candidate(packing, depth, number, route + 1)
            spent += 4
    level.ceiling -= level.spare
    level.spare = 0
    for word in range(len(packing.wanted)):
        level.spare += price_of(packing.wanted[word], word, packing.prices)
    level.ceiling += level.spare
    return spent
