"""These kernels put dual prices on contested track, by Lagrangian relaxation.

Charge any price, 0 or more, for each piece of track, and let each train take its best route as if alone. No
legal run can score more than those routes' net scores plus the price of all track, since it uses each piece
at most once. Prices therefore never decide whether an answer is right, only how soon it is proven. Good ones
make that bound tight. They are found by subgradient descent on a sample of routes.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexgrid.graph.arcs import Graph, uses_any
from hexgrid.support.jit.language import Floats, Ints, Ints2D, helper, kernel, wide_kernel
from routes.search.kernels.pack import price_of

PATIENCE = 12  # steps without a better bound, before the stride is shortened
MOMENTUM = 0.6


class Sample(NamedTuple):
    uses: Annotated[NDArray[np.uint8], np.uint8, 2]  # (pieces, routes)
    net: Floats  # by route, at the current prices
    lists_from: Ints  # list n holds routes lists_from[n]..lists_from[n + 1]
    trains: Ints  # by list: how many trains pick from it
    prices: Floats  # by piece
    best_prices: Floats
    demand: Floats  # scratch, by piece
    heading: Floats  # scratch, by piece


@wide_kernel
def subgradient_descent(sample: Sample, goal: float, steps: int) -> float:
    """Lower the sample's bound towards `goal`. Return the lowest bound, whose prices are `best_prices`."""
    best = np.inf
    stride = 1.0
    stalled = 0
    for _ in range(steps):
        bound = _bound(sample)
        stalled += 1
        if bound < best:
            best = bound
            stalled = 0
            for piece in range(len(sample.prices)):
                sample.best_prices[piece] = sample.prices[piece]
        elif stalled == PATIENCE:
            stride *= 0.6
            stalled = 0
        slope = _steer(sample)
        if bound <= goal or slope == 0:
            break
        _move(sample, stride * (bound - goal) / slope)
    return best


@helper
def _bound(sample: Sample) -> float:
    """Return the bound at the current prices, and count in `demand` the trains that want each piece."""
    bound = 0.0
    for piece in range(len(sample.prices)):
        bound += sample.prices[piece]
        sample.demand[piece] = 0
    for listing in range(len(sample.trains)):
        best = sample.lists_from[listing]
        for route in range(best, sample.lists_from[listing + 1]):
            if sample.net[route] > sample.net[best]:
                best = route
        bound += sample.net[best] * sample.trains[listing]
        for piece in range(len(sample.prices)):
            sample.demand[piece] += sample.uses[piece, best] * sample.trains[listing]
    return bound


@helper
def _steer(sample: Sample) -> float:
    """Head for higher prices where demand is over one, lower where it is none. Return the squared length."""
    slope = 0.0
    for piece in range(len(sample.prices)):
        sample.heading[piece] = MOMENTUM * sample.heading[piece] + sample.demand[piece] - 1
        if sample.heading[piece] < 0 and sample.prices[piece] <= 0:
            sample.heading[piece] = 0
        slope += sample.heading[piece] ** 2
    return slope


@helper
def _move(sample: Sample, length: float) -> None:
    for piece in range(len(sample.prices)):
        change = max(length * sample.heading[piece], -sample.prices[piece])
        if change != 0:
            sample.prices[piece] += change
            for route in range(len(sample.net)):
                sample.net[route] -= change * sample.uses[piece, route]


@kernel
def net_scores(track: Ints2D, prices: Ints, scores: Ints) -> None:
    """Take from each route's score the price of its track, which is (routes, words)."""
    for route in range(len(scores)):
        for word in range(track.shape[1]):
            scores[route] -= price_of(track[route, word], word, prices)


@kernel
def set_arc_prices(graph: Graph, prices: Ints, closed: Ints, arc_prices: Ints) -> None:
    """Give each arc the price of its track, or -1 if it uses any piece of the `closed` bitset."""
    for number in range(len(arc_prices)):
        arc = graph.arcs[number]
        arc_prices[number] = 0
        for word in graph.track[arc.first_word : arc.last_word]:
            arc_prices[number] += price_of(word.bits, word.number, prices)
        if uses_any(graph, arc, closed):
            arc_prices[number] = -1
