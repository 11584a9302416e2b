"""Completion bounds tell a walk the most that a route can still gain. `relaxation` fills them in.

They come in several *variants*, each a true bound: a route nets at most the gains of its token and its arcs.
They are tabled by the *room* that the train has left, and no arc gains anything without taking room.
"""

from typing import NamedTuple

import numpy as np

from hexgrid.graph.arcs import Graph, share_track
from hexgrid.graph.links import FIRST_ONLY
from hexgrid.support.jit.language import Ints, Ints2D, Ints3D, builder, empty, helper
from routes.compile.fares.records import Fares

DEAD = -(1 << 61)
VARIANTS = 4
MAX_FREE = 7  # stops that are given room though they take none on the train; each lengthens the tables


class Bounds(NamedTuple):
    counts: Ints  # by node: the room that a visit takes
    gains: Ints2D  # (arcs, variants): with that of the stop at its end
    home_gains: Ints2D  # (tokens, variants)
    ahead: Ints3D  # (arcs, room + 1, variants): the most gained by this arc and those after it
    # The rest are for one *opening*, the first arc of the first arm.
    second: Ints2D  # (room + 1, variants): the most gained by a second arm
    both: Ints3D  # (arcs, room + 1, variants): as `ahead`, with a second arm; worked out on demand
    both_for: Ints2D  # (arcs, room + 1): the opening for which that was done


@builder
def new_bounds(graph: Graph, fares: Fares, variants: int, max_cells: int) -> Bounds:
    """Allocate the tables. With no variants, or more than `max_cells` arcs times room, they bound nothing."""
    counts = empty(len(graph.nodes), np.int64)
    arcs = len(graph.arcs)
    room = _count_room(graph, fares, counts)
    columns = _add_free_stops(graph, fares, counts, room, max_cells // max(arcs, 1)) + 1
    if not variants or arcs * columns > max_cells:
        arcs = variants = 0
    return Bounds(
        counts,
        empty((arcs, variants), np.int64),
        empty((graph.homes, variants), np.int64),
        empty((arcs, columns, variants), np.int64),
        empty((columns, variants), np.int64),
        empty((arcs, columns, variants), np.int64),
        empty((arcs, columns), np.int64),
    )


@helper
def _count_room(graph: Graph, fares: Fares, counts: Ints) -> int:
    """Mark the stops that take room, and return how much the train has.

    All that have a visit cost count if that limits the train; failing that, large ones; failing that, all.
    """
    stops = costly = large = 0
    for number in range(len(counts)):
        counts[number] = graph.nodes[number].cost > 0
        stops += graph.nodes[number].kind >= 0
        costly += counts[number]
        large += counts[number] * fares.stops[number].large
    if fares.train[0].max_stops < costly:
        return int(fares.train[0].max_stops)
    if fares.train[0].max_large < large:
        for number in range(len(counts)):
            counts[number] *= fares.stops[number].large
        return int(fares.train[0].max_large)
    for number in range(len(counts)):
        counts[number] = graph.nodes[number].kind >= 0
    return stops


@helper
def _add_free_stops(graph: Graph, fares: Fares, counts: Ints, room: int, max_columns: int) -> int:
    """Give room to the free stops that earn, if they are few, and return how much the train then has.

    Each takes one unit, and any other stop more than all of them. Otherwise each route is granted them all.
    """
    free = 0
    for number in range(len(counts)):
        free += _earns_without_room(graph, fares, counts, number)
    if free > MAX_FREE or (room + 1) * (free + 1) > max_columns:
        return room
    for number in range(len(counts)):
        counts[number] = counts[number] * (free + 1) + _earns_without_room(graph, fares, counts, number)
    return room * (free + 1) + free


@helper
def _earns_without_room(graph: Graph, fares: Fares, counts: Ints, node: int) -> bool:
    fare = fares.stops[node]
    return bool(graph.nodes[node].kind >= 0 and not counts[node] and fare.sure + fare.optional > 0)


@helper
def may_pair(graph: Graph, opening: int, later: int) -> bool:
    """Return whether these arcs out of a token's city can begin the two arms of a route."""
    first = graph.arcs[opening]
    if graph.nodes[first.start].blocked or first.terminal & FIRST_ONLY:
        return False
    meet_at_a_stop = first.end == graph.arcs[later].end and graph.nodes[first.end].kind >= 0
    return not meet_at_a_stop and not share_track(graph, first, graph.arcs[later])


@helper
def find_second_arms(graph: Graph, bounds: Bounds, opening: int) -> None:
    """Fill in `second`. A second arm leaves the token by a later arc, so that each route comes up once."""
    second = bounds.second
    second[:] = 0
    for number in range(opening + 1, graph.nodes[graph.arcs[opening].start].last_arc):
        if may_pair(graph, opening, number):
            for room in range(len(second)):
                for variant in range(VARIANTS):
                    second[room, variant] = max(second[room, variant], bounds.ahead[number, room, variant])


@helper
def add_second_arm(bounds: Bounds, arc: int, room: int, opening: int) -> None:
    """Fill in `both` for this arc, by sharing the room between the arms in every way."""
    bounds.both_for[arc, room] = opening
    for variant in range(VARIANTS):
        best = DEAD
        for share in range(room + 1):
            best = max(best, bounds.ahead[arc, share, variant] + bounds.second[room - share, variant])
        bounds.both[arc, room, variant] = best
