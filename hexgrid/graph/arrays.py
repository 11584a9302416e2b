"""These arrays are a board as the kernels read it, and these helpers follow track across them.

A *hop* is a way of the tile on some hex, coded as `hex * CODES_PER_HEX + way`. A stop is coded likewise.
"""

from typing import Any, NamedTuple

from hexgrid.placed import CODES_PER_HEX, lanes_meet
from hexgrid.support.jit.language import Ints, Records, helper, inner_builder, record
from hexgrid.table import NONE, WIDTH, NameRow, ShapeRow, StopRow, WayRow

SHAPE, STOP, NAME, WAY = (record(*row._fields, width=WIDTH) for row in (ShapeRow, StopRow, NameRow, WayRow))

_lanes_meet = helper(lanes_meet)


class BoardArrays(NamedTuple):
    """The first four fields are views of `cells`, the map's table, each for one kind of row."""

    shapes: Records
    stops: Records
    names: Records
    ways: Records
    cells: Ints
    rows: Ints  # by hex: the row of its shape


@inner_builder
def board_arrays(cells: Ints, rows: Ints) -> BoardArrays:
    return BoardArrays(cells.view(SHAPE), cells.view(STOP), cells.view(NAME), cells.view(WAY), cells, rows)


@helper
def way_of(board: BoardArrays, hop: int) -> Any:
    shape = board.shapes[board.rows[hop // CODES_PER_HEX]]
    return board.ways[shape.first_way + hop % CODES_PER_HEX]


@helper
def first_hop_beyond(board: BoardArrays, hop: int) -> int:
    """Return the first hop, of any gauge, that leads on from the side at which this one ends, or NONE."""
    way = way_of(board, hop)
    hex = board.cells[hop // CODES_PER_HEX * WIDTH + way.edge]
    if hex == NONE:
        return NONE
    shape = board.shapes[board.rows[hex]]
    for number in range(shape.ways):
        back = board.ways[shape.first_way + number]
        if back.edge == (way.edge + 3) % 6 and _lanes_meet(way.lanes, way.lane, back.lanes, back.lane):
            return int(hex * CODES_PER_HEX + (number ^ 1))
    return NONE


@helper
def next_hop(board: BoardArrays, hop: int) -> int:
    """Return the next hop of the same link, or NONE if it ends here. The link must reach a node."""
    if way_of(board, hop).end != NONE:
        return NONE
    onward = first_hop_beyond(board, hop)
    return onward if way_of(board, onward).alone else NONE
