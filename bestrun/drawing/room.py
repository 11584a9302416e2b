"""Finds room in a hex for each label, clear of track, stops and the labels before it.

The hex is a coarse grid, and a set of its cells is one big integer, so trying a spot is one AND.
"""

from functools import cache, lru_cache

from bestrun.drawing.geometry import APOTHEM, RADIUS, towards
from hexgrid.coordinates import EDGES, Layout

CELL = 2.5
SIDE = 2 * round(RADIUS / CELL) + 1


def _point(column: float, row: float) -> complex:
    return complex(column - SIDE // 2, row - SIDE // 2) * CELL


@cache
def _block(columns: int, rows: int) -> int:
    return sum(((1 << columns) - 1) << (row * SIDE) for row in range(rows))


@cache
def _outside(layout: Layout) -> int:
    normals = [towards(edge, layout).conjugate() for edge in EDGES]
    cells = (divmod(index, SIDE) for index in range(SIDE * SIDE))
    beyond = (
        (row, column)
        for row, column in cells
        if any((_point(column, row) * it).real > APOTHEM - 2 for it in normals)
    )
    return sum(1 << (row * SIDE + column) for row, column in beyond)


class Room:
    def __init__(self, layout: Layout) -> None:
        self.taken = _outside(layout)
        """What no label may cover."""
        self.track = 0
        """What a label covers only if it must."""

    def mark(self, at: complex, radius: float, track: bool = False) -> None:
        """Take up a disc, near enough."""
        cells = self._cells(at, 2 * radius, 1.2 * radius) | self._cells(at, 1.2 * radius, 2 * radius)
        cells |= self._cells(at, 1.65 * radius, 1.65 * radius)
        if track:
            self.track |= cells
        else:
            self.taken |= cells

    def place(self, width: float, height: float, near: complex, pull: float = 1.0) -> complex:
        """Take up a box, and return its middle. `pull` is how much it matters to be `near` that point."""
        columns, rows = min(round(width / CELL) + 1, SIDE), min(round(height / CELL) + 1, SIDE)
        block, best, chosen = _block(columns, rows), float("inf"), (0, 0)
        for distance, column, row in _spots(columns, rows, round(near.real), round(near.imag)):
            if pull * distance >= best:
                break
            cells = block << (row * SIDE + column)
            cost = (
                pull * distance + 60 * (cells & self.taken).bit_count() + 9 * (cells & self.track).bit_count()
            )
            if cost < best:
                best, chosen = cost, (column, row)
        self.taken |= block << (chosen[1] * SIDE + chosen[0])
        return _point(chosen[0] + (columns - 1) / 2, chosen[1] + (rows - 1) / 2)

    @staticmethod
    def _cells(at: complex, width: float, height: float) -> int:
        columns, rows = min(round(width / CELL), SIDE), min(round(height / CELL), SIDE)
        column = min(max(round(at.real / CELL + (SIDE - columns) / 2), 0), SIDE - columns)
        row = min(max(round(at.imag / CELL + (SIDE - rows) / 2), 0), SIDE - rows)
        return _block(columns, rows) << (row * SIDE + column)


@lru_cache(maxsize=256)
def _spots(columns: int, rows: int, x: int, y: int) -> list[tuple[float, int, int]]:
    """Each corner at which a box of that size could go, nearest first."""
    near = complex(x, y)
    corners = ((column, row) for column in range(SIDE - columns + 1) for row in range(SIDE - rows + 1))
    return sorted((abs(_point(c + (columns - 1) / 2, r + (rows - 1) / 2) - near), c, r) for c, r in corners)
