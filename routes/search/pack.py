"""The kernel that picks one listed route for each train, no two sharing track.

It is a branch and bound over the trains in turn. A run scores at most the price of all track plus the
net scores of its routes, and each list is sorted by net score, so a list is left as soon as one fails.
"""

from typing import NamedTuple

from routes.search.jit import Ints, Records, helper, kernel, record

LEVEL = record(
    *("first", "last"),  # this train's routes
    "twins",  # how many of the following trains share the list
    "rest",  # the best net scores of the trains after those
    *("pick", "best_pick"),  # the route being tried, and the one in the best run
    *("score", "net", "used"),  # of the routes picked for earlier trains; `used` counts their pieces
)
STATE = record("depth", "target", "step", "indexed", "found", "done")


class Packing(NamedTuple):
    """The routes of all lists, end to end. Standing idle is listed like any other route."""

    net: Ints
    score: Ints
    pieces: Ints  # (routes, words)
    levels: Records  # of LEVEL, one for each train
    users: Ints  # (blocks, pieces): a bit for each of a block's 64 routes that uses the piece
    used: Ints  # the pieces of the routes picked so far
    state: Records  # one STATE


@kernel
def pack(it: Packing, work: int) -> int:
    """Go on for about `work` steps, and return how many were made. Raise `target` with each better run."""
    state, spent = it.state[0], 0
    while spent < work and state.indexed < len(it.net):
        _index(it, state.indexed)
        state.indexed += 1
        spent += 1 + (len(it.used) >> 4)
    while spent < work and state.depth >= 0:
        level = it.levels[state.depth]
        start = level.pick
        found = _next_fit(it, state.depth)
        spent += 1 + ((level.pick - start) * level.used >> 11)
        if not found:
            state.depth -= 1
        elif state.depth + 1 < len(it.levels):
            _descend(it)
            spent += len(it.used) >> 4
        elif level.score + it.score[level.pick] >= state.target:
            state.target, state.found = level.score + it.score[level.pick] + state.step, 1
            for each in it.levels:
                each.best_pick = each.pick
    state.done = state.depth < 0
    return spent


@helper
def _uses(it: Packing, route: int, piece: int) -> int:
    return int(it.pieces[route, piece >> 6] >> (piece & 63) & 1)


@helper
def _index(it: Packing, route: int) -> None:
    for piece in range(len(it.used)):
        it.users[route >> 6, piece] |= _uses(it, route, piece) << (route & 63)


@helper
def _next_fit(it: Packing, depth: int) -> bool:
    """Move to this train's next route that is clear of the earlier ones and could reach the target."""
    level = it.levels[depth]
    needed = it.state[0].target - level.net - level.rest
    least = -(-needed // (level.twins + 1))  # twins pick later routes, so they net no more than this one
    pick = level.pick + 1
    while pick < level.last and it.net[pick] >= least:
        clear = -1 << (pick & 63)  # of the routes left in this block
        for index in range(level.used):
            clear &= ~it.users[pick >> 6, it.used[index]]
            if not clear:
                break
        if not clear:
            pick = (pick | 63) + 1
        elif clear >> (pick & 63) & 1:
            level.pick = pick
            return True
        else:
            while not clear >> (pick & 63) & 1:
                pick += 1
    level.pick = pick
    return False


@helper
def _descend(it: Packing) -> None:
    depth = it.state[0].depth
    level, below = it.levels[depth], it.levels[depth + 1]
    below.score, below.net = level.score + it.score[level.pick], level.net + it.net[level.pick]
    below.pick = (level.pick if level.twins else below.first) - 1
    below.used = level.used
    for piece in range(len(it.used)):
        if _uses(it, level.pick, piece):
            it.used[below.used] = piece
            below.used += 1
    it.state[0].depth += 1
