"""A board as the kernels read it, and how track is followed across it.

A *hop* is a way of the tile on some hex, coded as `hex * CODES_PER_HEX + way`. A stop is coded likewise.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hexgrid.board import Board
from hexgrid.placed import CODES_PER_HEX, Hop
from hexgrid.support.jit import Ints, Records, helper, inner_builder, record
from hexgrid.table import NONE, WIDTH, NameRow, ShapeRow, StopRow, WayRow

SHAPE, STOP, NAME, WAY = (record(*row._fields, width=WIDTH) for row in (ShapeRow, StopRow, NameRow, WayRow))

# A mark says something of one stop or hop, as `code * MARKS + kind`.
HOME, BLOCKED, CLOSED, SHUT, MARKS = range(5)


class Ground(NamedTuple):
    """Four views of the map's table, the table itself, and the board."""

    shapes: Records
    stops: Records
    names: Records
    ways: Records
    cells: Ints
    rows: Ints  # by hex: the row of its shape


def arrays_of(
    board: Board,
    company: str,
    closed: Sequence[Hop] = (),
    shut: Sequence[Hop] = (),
    with_trackless: bool = False,
) -> tuple[Ints, Ints, Ints]:
    """The map's table, the board's rows, and the company's marks.

    No route may use the `closed` hops' track, and so none that shares a side with them; nor the `shut`
    hops' own paths. A token in a city with no track is on no route, so it is left out unless asked for.
    """
    marks = [place.code * MARKS + HOME for place in board.homes(company) if place.exits or with_trackless]
    marks += [place.code * MARKS + BLOCKED for place in board.blocked(company)]
    if closed:
        marks += [hop.code * MARKS + CLOSED for hop in closed]
    if shut:
        marks += [code * MARKS + SHUT for hop in shut for code in (hop.code, hop.code ^ 1)]
    return (
        np.frombuffer(board.map.table.cells, np.int64),
        np.frombuffer(board.rows, np.int64),
        np.array(marks, np.int64),
    )


@inner_builder
def ground_of(cells: Ints, rows: Ints) -> Ground:
    return Ground(cells.view(SHAPE), cells.view(STOP), cells.view(NAME), cells.view(WAY), cells, rows)


@helper
def way_of(ground: Ground, hop: int) -> Any:
    shape = ground.shapes[ground.rows[hop // CODES_PER_HEX]]
    return ground.ways[shape.first_way + hop % CODES_PER_HEX]


@helper
def first_hop_beyond(ground: Ground, hop: int) -> int:
    """For a hop that ends at a side: the first hop that leads on from there, of any gauge, or NONE."""
    way = way_of(ground, hop)
    hex = ground.cells[hop // CODES_PER_HEX * WIDTH + way.edge]
    if hex == NONE:
        return NONE
    shape, edge = ground.shapes[ground.rows[hex]], (way.edge + 3) % 6
    for number in range(shape.ways):
        back = ground.ways[shape.first_way + number]
        if back.edge == edge and _lanes_meet(way.lanes, way.lane, back.lanes, back.lane):
            return int(hex * CODES_PER_HEX + (number ^ 1))
    return NONE


@helper
def next_hop(ground: Ground, hop: int) -> int:
    """The next hop of the same link, or NONE if it ends here. The link must be known to reach a node."""
    if way_of(ground, hop).end != NONE:
        return NONE
    onward = first_hop_beyond(ground, hop)
    return onward if way_of(ground, onward).alone else NONE


@helper
def _lanes_meet(width: int, lane: int, other_width: int, other_lane: int) -> bool:
    """Lanes are counted clockwise on both sides, so they meet in reverse order, centred on the wider."""
    return lane + other_lane + abs(width - other_width) // 2 == max(width, other_width) - 1
