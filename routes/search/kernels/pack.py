"""The kernel that picks one listed route for each train, no two sharing track.

It is a branch and bound over the trains in turn. A run scores at most the net scores of its routes plus the
price of the track that they use, and each list is sorted by net score, so a list is left as soon as one
fails. Each level keeps the *candidates*: the routes, as a bitset, that are clear of those picked above it.
"""

from typing import Any, NamedTuple

import numpy as np

from hexgrid.support.jit import Ints, Records, builder, empty, helper, kernel, record
from routes.compile.scores import UNIT

SQUAD = record("first", "last", "count")  # its routes, and how many trains pick from them
LEVEL = record(
    "squad",
    "twins",  # how many of the following trains are of the same squad
    *("pick", "best_pick"),  # the route being tried, and the one in the best run
    "score",  # of the routes picked above
    "ceiling",  # with the price of the track still in play, and the best net scores of the later squads
    "spare",  # the price of that track alone
    "later_ties",  # the most that the later trains can add to the tie-break
)
STATE = record("depth", "target", "step", "least_tie", "indexed", "found", "done")


class Packing(NamedTuple):
    """The routes of all lists, end to end. Standing idle is listed like any other route."""

    routes: Records  # of ENTRY
    track: Ints  # (routes, words), by an entry's slot
    prices: Ints  # by piece
    squads: Records  # of SQUAD
    levels: Records  # of LEVEL, one for each train
    users: Ints  # (blocks, pieces): a bit for each of a block's 64 routes that uses the piece
    candidates: Ints  # (levels, blocks)
    ends: Ints  # (levels, squads): no later route of the squad is a candidate
    pieces: Ints  # scratch
    wanted: Ints  # scratch: a bitset of pieces
    state: Records  # one STATE


@builder
def new_packing(
    routes: Records, track: Ints, prices: Ints, squads: Records, target: int, step: int, least_tie: int
) -> Packing:
    """To look for runs that score `target` or more. No list may be empty.

    If `least_tie` is over 0, the low bits of the score must come to that much, and none may be negative.
    """
    trains, blocks = 0, len(routes) // 64 + 1
    for squad in squads:
        trains += squad.count
    packing = Packing(
        routes,
        track,
        prices,
        squads,
        empty(trains, LEVEL),
        empty((blocks, len(prices)), np.int64),
        empty((trains, blocks), np.int64),
        empty((trains, len(squads)), np.int64),
        empty(len(prices), np.int64),
        empty(track.shape[1], np.int64),
        empty(1, STATE),
    )
    _set_out(packing, target, step)
    _count_ties(packing, least_tie)
    return packing


@helper
def _set_out(packing: Packing, target: int, step: int) -> None:
    state, top, depth = packing.state[0], packing.levels[0], 0
    state.target, state.step = target, step
    state.depth = state.indexed = state.found = state.done = 0
    top.score, top.spare, top.pick = 0, 0, packing.squads[0].first - 1
    for price in packing.prices:
        top.spare += price
    top.ceiling = top.spare
    for number in range(len(packing.squads)):
        squad = packing.squads[number]
        packing.ends[0, number] = squad.last
        top.ceiling += squad.count * packing.routes[squad.first].net if number else 0
        for twins in range(squad.count - 1, -1, -1):
            packing.levels[depth].squad, packing.levels[depth].twins = number, twins
            depth += 1
    for block in range(packing.candidates.shape[1]):
        packing.candidates[0, block] = -1


@helper
def _count_ties(packing: Packing, least_tie: int) -> None:
    packing.state[0].least_tie, later = least_tie, 0
    for depth in range(len(packing.levels) - 1, -1, -1):
        level, most = packing.levels[depth], 0
        squad = packing.squads[level.squad]
        for route in range(squad.first, squad.last if least_tie else 0):
            most = max(most, packing.routes[route].score % UNIT)
        level.later_ties, later = later, later + most


@kernel
def pack_on(packing: Packing, allowance: int) -> int:
    """Go on for about `allowance` steps, and return how many were made.

    Raise `target` with each better run.
    """
    state, spent = packing.state[0], 0
    while spent < allowance and state.indexed < len(packing.routes) and len(packing.levels) > 1:
        spent += _index(packing, state.indexed)
        state.indexed += 1
    while spent < allowance and state.depth >= 0:
        level = packing.levels[state.depth]
        # Twins pick later routes, so they net no more than this one.
        least = -((level.score + level.ceiling - state.target) // (level.twins + 1))
        level.pick = _first_candidate(
            packing, state.depth, level.pick + 1, packing.ends[state.depth, level.squad]
        )
        spent += 1
        if level.pick < 0 or packing.routes[level.pick].net < least:
            state.depth -= 1
        elif (level.score + packing.routes[level.pick].score) % UNIT + level.later_ties < state.least_tie:
            continue
        elif state.depth + 1 < len(packing.levels):
            spent += _descend(packing, level)
        elif level.score + packing.routes[level.pick].score >= state.target:
            state.target, state.found = level.score + packing.routes[level.pick].score + state.step, True
            for each in packing.levels:
                each.best_pick = each.pick
    state.done = state.depth < 0
    return spent


@helper
def lowest_bit(word: int) -> int:
    """The number of the lowest bit that is set, by de Bruijn's multiplication."""
    return int(_BIT_NUMBERS[np.uint64(word & -word) * np.uint64(_DE_BRUIJN) >> np.uint64(58)])


_DE_BRUIJN = 0x03F79D71B4CB0A89
_BIT_NUMBERS = np.argsort([(_DE_BRUIJN << bit) % 2**64 >> 58 for bit in range(64)])


@helper
def list_pieces(track: Ints, slot: int, pieces: Ints) -> int:
    """Write out the pieces of a route, and return how many there are."""
    count = 0
    for word in range(track.shape[1]):
        bits = track[slot, word]
        while bits:
            pieces[count] = 64 * word + lowest_bit(bits)
            count, bits = count + 1, bits & bits - 1
    return count


@helper
def _index(packing: Packing, route: int) -> int:
    for piece in range(len(packing.prices) if route % 64 == 0 else 0):
        packing.users[route >> 6, piece] = 0
    count = list_pieces(packing.track, packing.routes[route].slot, packing.pieces)
    for index in range(count):
        packing.users[route >> 6, packing.pieces[index]] |= np.int64(1) << (route & 63)
    return 1 + (count >> 4)


@helper
def _first_candidate(packing: Packing, depth: int, start: int, end: int) -> int:
    """Or -1 if there is none from `start` to `end`."""
    while start < end:
        bits = packing.candidates[depth, start >> 6] & np.int64(-1) << (start & 63)
        if bits:
            route = (start & ~63) + lowest_bit(bits)
            return route if route < end else -1
        start = (start | 63) + 1
    return -1


@helper
def _descend(packing: Packing, level: Any) -> int:
    """Go down a level with the route picked, if the target is then still in sight. Returns the steps made."""
    state, routes = packing.state[0], packing.routes
    depth, picked = state.depth + 1, routes[level.pick]
    below, count = packing.levels[depth], list_pieces(packing.track, picked.slot, packing.pieces)
    below.score, below.spare = level.score + picked.score, level.spare - (picked.score - picked.net)
    slack = level.score + level.ceiling + picked.net * (level.twins + 1) - state.target
    below.ceiling, own_best, spent, filled = below.spare, 0, 1, -1
    for number in range(below.squad, len(packing.squads)):
        squad = packing.squads[number]
        start = level.pick if number == level.squad else squad.first
        top = (
            start
            if number == level.squad
            else _first_candidate(packing, depth - 1, start, packing.ends[depth - 1, number])
        )
        end = _end_of(routes, top, packing.ends[depth - 1, number], routes[top].net - slack)
        for block in range(max(start >> 6, filled + 1), (end + 63) >> 6):
            clear, index = packing.candidates[depth - 1, block], 0
            while clear and index < count:
                clear, index = clear & ~packing.users[block, packing.pieces[index]], index + 1
            packing.candidates[depth, block], filled, spent = clear, block, spent + index + 1
        packing.ends[depth, number] = end
        best = _first_candidate(packing, depth, start, end)
        if best < 0:
            return 1 + (spent >> 4)
        if number == below.squad:
            below.pick, own_best = best - 1, routes[best].net * (below.twins + 1)
        else:
            below.ceiling += squad.count * routes[best].net
    if (
        below.score + below.ceiling + own_best >= state.target
        and below.spare
        and depth + 1 < len(packing.levels)
    ):
        spent += _drop_idle_track(packing, depth)
    if below.score + below.ceiling + own_best >= state.target:
        state.depth = depth
    return 1 + (spent >> 4)


@helper
def _end_of(routes: Records, start: int, end: int, least: int) -> int:
    """By bisection, where the routes from `start` on fall below that net score."""
    while start < end:
        middle = (start + end) >> 1
        start, end = (middle + 1, end) if routes[middle].net >= least else (start, middle)
    return start


@helper
def _drop_idle_track(packing: Packing, depth: int) -> int:
    """The price of track that no candidate uses is out of play. Returns the work done."""
    level, wanted, spent = packing.levels[depth], packing.wanted, 0
    for word in range(len(wanted)):
        wanted[word] = 0
    for number in range(level.squad, len(packing.squads)):
        start = level.pick + 1 if number == level.squad else packing.squads[number].first
        route = _first_candidate(packing, depth, start, packing.ends[depth, number])
        while route >= 0:
            for word in range(len(wanted)):
                wanted[word] |= packing.track[packing.routes[route].slot, word]
            route, spent = _first_candidate(packing, depth, route + 1, packing.ends[depth, number]), spent + 4
    spare = 0
    for word in range(len(wanted)):
        bits = wanted[word]
        while bits:
            spare, bits = spare + packing.prices[64 * word + lowest_bit(bits)], bits & bits - 1
    level.ceiling, level.spare = level.ceiling - level.spare + spare, spare
    return spent
