"""To the engines, each gauge change is a hex of its own, with a small stop that no rule selects.

Those hexes are numbered after the map's, and their hops are left out of the routes that are found.
"""

from array import array
from collections.abc import Iterable
from typing import Any

from hexgrid.graph.inputs import kernel_inputs
from hexgrid.language import parse_tile
from hexgrid.map import Map
from hexgrid.placed import CODES_PER_HEX
from hexgrid.table import WIDTH
from routes.compile.task import Task

_STRAIGHT = parse_tile("town=revenue:0;path=a:0,b:_0;path=a:_0,b:3", "gauge change", "gray")


def inputs_of(task: Task) -> tuple[Any, Any, Any]:
    """Return the arrays of `kernel_inputs`, with a hex put into each border that changes the gauge."""
    cells, rows, marks = kernel_inputs(task.board, task.company, task.closed, task.shut)
    board_map = task.board.map
    if not board_map.gauge_changes:
        return cells, rows, marks
    known = board_map.cache
    neighbors, added_rows = known.get(_detours) or known.keep(_detours, _detours(board_map))
    cells = board_map.table.cells[:]  # a copy, which has any shapes just added
    for side, hex in neighbors.items():
        cells[side] = hex
    return cells, rows + added_rows, marks


def on_the_map(board_map: Map, codes: Iterable[int]) -> list[int]:
    """Return the codes of hops, less those in the hexes that were put in."""
    end = len(board_map.names) * CODES_PER_HEX
    return [code for code in codes if code < end]


def _detours(board_map: Map) -> tuple[dict[int, int], "array[int]"]:
    """Return the hex put in at each side that faces a gauge change, by its cell, and those hexes' shapes."""
    neighbors = {}
    rows = array("q")
    for number, sides in enumerate(board_map.gauge_changes, len(board_map.names)):
        for hex, edge in sides:
            neighbors[board_map.numbers[hex] * WIDTH + edge] = number
        rows.append(board_map.table.shape(_STRAIGHT, sides[0][1] % 3, ()))
    return neighbors, rows
