"""Upper bounds with which a walk cuts its branches. `tours` works them out.

In each of several *views*, a route nets at most the gains of its token and its arcs. A train has a number of
*places*, and no arc gains anything without taking one.
"""

from typing import NamedTuple

import numpy as np

from hexgrid.graph.arcs import Graph, share_track
from hexgrid.graph.links import FIRST_ONLY
from hexgrid.support.jit import Ints, builder, empty, helper
from routes.compile.fares.records import Fares

DEAD = -(1 << 61)
VIEWS = 4


class Outlook(NamedTuple):
    counts: Ints  # by node: whether a visit takes a place
    gains: Ints  # (arcs, views): with that of the stop at its end
    home_gains: Ints  # (tokens, views)
    ahead: Ints  # (arcs, places + 1, views): the most gained by this arc and those after it
    # The rest are for one *opening*, the first arc of the first arm.
    second: Ints  # (places + 1, views): the most gained by a second arm
    both: Ints  # (arcs, places + 1, views): as `ahead`, with a second arm; worked out on demand
    both_for: Ints  # (arcs, places + 1): the opening for which that was done


@builder
def new_outlook(graph: Graph, fares: Fares, views: int, most_cells: int) -> Outlook:
    """With no views, or if it would be too large, it bounds nothing."""
    counts = empty(len(graph.nodes), np.int64)
    arcs, columns = len(graph.arcs), _count_places(graph, fares, counts) + 1
    if not views or arcs * columns > most_cells:
        arcs, views = 0, 0
    return Outlook(
        counts,
        empty((arcs, views), np.int64),
        empty((graph.homes, views), np.int64),
        empty((arcs, columns, views), np.int64),
        empty((columns, views), np.int64),
        empty((arcs, columns, views), np.int64),
        empty((arcs, columns), np.int64),
    )


@helper
def _count_places(graph: Graph, fares: Fares, counts: Ints) -> int:
    """Count all stops if that limits the train; failing that, large ones; failing that, each stop once."""
    train, stops, costly, large = fares.train[0], 0, 0, 0
    for number in range(len(counts)):
        node = graph.nodes[number]
        stops += 1 if node.kind >= 0 else 0
        costly += 1 if node.cost else 0
        large += 1 if node.cost and fares.stops[number].large else 0
    for number in range(len(counts)):
        node = graph.nodes[number]
        if train.places < costly:
            counts[number] = node.cost > 0
        elif train.large_places < large:
            counts[number] = node.cost > 0 and fares.stops[number].large > 0
        else:
            counts[number] = node.kind >= 0
    return int(
        train.places if train.places < costly else train.large_places if train.large_places < large else stops
    )


@helper
def may_pair(graph: Graph, opening: int, later: int) -> bool:
    """Whether these arcs out of a token's city can begin the two arms of a route."""
    first, second = graph.arcs[opening], graph.arcs[later]
    if graph.nodes[first.start].blocked or first.terminal & FIRST_ONLY:
        return False
    return not (first.end == second.end and graph.nodes[first.end].kind >= 0) and not share_track(
        graph, first, second
    )


@helper
def find_second_arms(graph: Graph, outlook: Outlook, opening: int) -> None:
    """A second arm leaves the same token by a later arc, so that each route comes up once."""
    for places in range(len(outlook.second)):
        for view in range(VIEWS):
            outlook.second[places, view] = 0
    for number in range(opening + 1, graph.nodes[graph.arcs[opening].start].last_arc):
        if not may_pair(graph, opening, number):
            continue
        for places in range(len(outlook.second)):
            for view in range(VIEWS):
                outlook.second[places, view] = max(
                    outlook.second[places, view], outlook.ahead[number, places, view]
                )


@helper
def add_second_arm(outlook: Outlook, arc: int, places: int, opening: int) -> None:
    """Fill in `both` for this arc, by sharing the places between the arms in every way."""
    outlook.both_for[arc, places] = opening
    for view in range(VIEWS):
        best = DEAD
        for share in range(places + 1):
            best = max(best, outlook.ahead[arc, share, view] + outlook.second[places - share, view])
        outlook.both[arc, places, view] = best


@helper
def forget_second_arms(outlook: Outlook) -> None:
    for arc in range(len(outlook.both_for)):
        for places in range(outlook.both_for.shape[1]):
            outlook.both_for[arc, places] = -1
