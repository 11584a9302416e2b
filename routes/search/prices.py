"""The kernel that puts prices on contested track.

Charge any price, 0 or more, for each piece of track, and let each train take its best route as if alone.
No legal run can score more than those routes' net scores plus the price of all track, since it uses each
piece at most once. Prices therefore never decide whether an answer is right, only how soon it is proven.
Good ones make that bound tight. They are found by subgradient descent on a sample of routes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from routes.search.jit import Floats, Ints, helper, kernel

PATIENCE = 12  # steps without a better bound, before the stride is shortened
MOMENTUM = 0.6


class Market(NamedTuple):
    uses: NDArray[np.uint8]  # (pieces, routes)
    net: Floats  # by route, at the current prices
    lists_from: Ints  # list n holds routes lists_from[n]..lists_from[n + 1]
    trains: Ints  # by list: how many trains pick from it
    price: Floats  # by piece
    best_price: Floats
    demand: Floats  # scratch, by piece
    heading: Floats  # scratch, by piece


@kernel
def haggle(it: Market, goal: float, steps: int) -> float:
    """Lower the sample's bound towards `goal`. Return the lowest bound, whose prices are `best_price`."""
    best, stride, stalled = np.inf, 1.0, 0
    for _ in range(steps):
        bound = _survey(it)
        stalled += 1
        if bound < best:
            best, stalled = bound, 0
            for piece in range(len(it.price)):
                it.best_price[piece] = it.price[piece]
        elif stalled == PATIENCE:
            stride, stalled = stride * 0.6, 0
        slope = _steer(it)
        if bound <= goal or slope == 0:
            break
        _move(it, stride * (bound - goal) / slope)
    return best


@helper
def _survey(it: Market) -> float:
    """The bound at the current prices. Counts in `demand` the trains that want each piece."""
    bound = 0.0
    for piece in range(len(it.price)):
        bound += it.price[piece]
        it.demand[piece] = 0
    for listing in range(len(it.trains)):
        best = it.lists_from[listing]
        for route in range(best, it.lists_from[listing + 1]):
            if it.net[route] > it.net[best]:
                best = route
        bound += it.net[best] * it.trains[listing]
        for piece in range(len(it.price)):
            it.demand[piece] += it.uses[piece, best] * it.trains[listing]
    return bound


@helper
def _steer(it: Market) -> float:
    """Head for higher prices where demand is over one, lower where it is none. Return the squared length."""
    slope = 0.0
    for piece in range(len(it.price)):
        heading = MOMENTUM * it.heading[piece] + it.demand[piece] - 1
        it.heading[piece] = heading if heading > 0 or it.price[piece] > 0 else 0
        slope += it.heading[piece] ** 2
    return slope


@helper
def _move(it: Market, length: float) -> None:
    for piece in range(len(it.price)):
        change = max(length * it.heading[piece], -it.price[piece])
        if change != 0:
            it.price[piece] += change
            for route in range(len(it.net)):
                it.net[route] -= change * it.uses[piece, route]


@kernel
def net_scores(bitsets: Ints, price: Ints, scores: Ints) -> None:
    """Take from each route's score the price of its track. `bitsets` is (routes, words)."""
    for piece in range(len(price)):
        if price[piece]:
            for route in range(len(scores)):
                scores[route] -= price[piece] * (bitsets[route, piece >> 6] >> (piece & 63) & 1)
