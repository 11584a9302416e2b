"""The kernel that bounds what lies beyond each link.

It solves an easier problem by dynamic programming: the best *tour*, which is a route that may repeat
stops and track so long as it never turns straight back. Every route is a tour, so no route gains more.
"""

from typing import NamedTuple

from routes.search.jit import Ints, helper, kernel

DEAD = -(1 << 61)


class Tours(NamedTuple):
    """A train has a number of *places*, and each visit to a stop that `counts` takes one.

    The gain of a link that ends anywhere else is never positive, so every tour is finite.
    """

    first: Ints  # by node: its links are first..last
    last: Ints
    is_stop: Ints
    blocked: Ints
    counts: Ints
    end: Ints  # by link
    piece: Ints
    open: Ints
    gain: Ints  # by link: with that of the stop it ends at
    home_gain: Ints  # by token
    ahead: Ints  # (links, places + 1): the most gained by this link and those after it
    then: Ints  # (links, places + 1): the next link of that tour, or -1
    second: Ints  # (links, places + 1): the most gained by a second arm, if this link begins the first
    visits: Ints  # by node: how often the best tour stops there


@kernel
def survey(it: Tours, start: int, stop: int) -> int:
    """Fill in the tables for `start` to `stop` places. After the last, return the best tour's gain."""
    for places in range(start, stop):
        for link in range(len(it.end)):
            it.ahead[link, places] = it.ahead[link, places - 1] if places else DEAD
            it.then[link, places] = it.then[link, places - 1] if places else -1
        again = _sweep(it, places, True)
        while again:
            again = _sweep(it, places, False)
        _second_arms(it, places)
    return _best_tour(it) if stop == it.ahead.shape[1] else DEAD


@helper
def _sweep(it: Tours, places: int, first_sweep: bool) -> bool:
    """Improve each link from those after it. Returns whether any improved."""
    improved = False
    for link in range(len(it.end) - 1, -1, -1):
        node = it.end[link]
        left = places - it.counts[node]
        if not it.open[link] or left < 0 or (left < places and not first_sweep):
            continue
        best, then = 0 if it.is_stop[node] else DEAD, -1
        for onward in range(it.first[node], it.first[node] if it.blocked[node] else it.last[node]):
            if it.ahead[onward, left] > best and it.piece[onward] != it.piece[link]:
                best, then = it.ahead[onward, left], onward
        if best > DEAD and best + it.gain[link] > it.ahead[link, places]:
            it.ahead[link, places], it.then[link, places] = best + it.gain[link], then
            improved = True
    return improved


@helper
def _second_arms(it: Tours, places: int) -> None:
    for home in range(len(it.home_gain)):
        best = 0
        for link in range(it.last[home] - 1, it.first[home] - 1, -1):
            it.second[link, places] = best
            best = 0 if it.blocked[home] else max(best, it.ahead[link, places])


@helper
def _best_tour(it: Tours) -> int:
    best, best_home, best_link, best_share = DEAD, -1, 0, 0
    for home in range(len(it.home_gain)):
        places = it.ahead.shape[1] - 1 - it.counts[home]
        for link in range(it.first[home], it.last[home]):
            for share in range(places + 1):
                gain = it.home_gain[home] + it.ahead[link, share] + it.second[link, places - share]
                if it.ahead[link, share] > DEAD and gain > best:
                    best, best_home, best_link, best_share = gain, home, link, share
    for node in range(len(it.visits)):
        it.visits[node] = node == best_home
    if best_home >= 0:
        rest = it.ahead.shape[1] - 1 - it.counts[best_home] - best_share
        _follow(it, best_link, best_share)
        for link in range(best_link + 1, it.last[best_home]):
            if it.ahead[link, rest] == it.second[best_link, rest] > 0:
                _follow(it, link, rest)
                break
    return best


@helper
def _follow(it: Tours, link: int, places: int) -> None:
    while link >= 0:
        node = it.end[link]
        it.visits[node] += it.is_stop[node]
        link = it.then[link, places]
        places -= it.counts[node]
