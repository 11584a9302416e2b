"""These are the inputs from which the kernels build a company's graph. Making them needs no numpy."""

from array import array
from collections.abc import Sequence
from typing import Any

from hexgrid.board import Board
from hexgrid.placed import Hop

# A mark says something of one stop or hop, as `code * MARKS + kind`.
HOME, BLOCKED, CLOSED, SHUT, MARKS = range(5)


def kernel_inputs(
    board: Board, company: str, closed: Sequence[Hop] = (), shut: Sequence[Hop] = (), trackless: bool = False
) -> tuple[Any, Any, Any]:
    """Return the map's table, the row of each hex's shape, and the company's marks, as buffers of int64.

    No route may use the `closed` hops' track, and so none that shares a side with them; nor the `shut`
    hops' own paths. A token in a `trackless` city is on no route, so it is left out unless asked for.
    """
    marks = [place.code * MARKS + HOME for place in board.homes(company) if place.exits or trackless]
    marks += [place.code * MARKS + BLOCKED for place in board.blocked(company)]
    if closed or shut:
        marks += [hop.code * MARKS + CLOSED for hop in closed]
        marks += [code * MARKS + SHUT for hop in shut for code in (hop.code, hop.code ^ 1)]
    return board.map.table.cells, board.rows, array("q", marks)
