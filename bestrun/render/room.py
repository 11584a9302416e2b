"""This module finds room in a hex for each label, clear of track, stops and the labels before it.

The hex is a coarse grid, and a set of its cells is one big integer, so trying a spot is one AND.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from bestrun.render.geometry import APOTHEM, RADIUS, towards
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
    points = (_point(cell % SIDE, cell // SIDE) for cell in range(SIDE * SIDE))
    distances = (max((point * normal).real for normal in normals) for point in points)
    return sum(1 << cell for cell, distance in enumerate(distances) if distance > APOTHEM - 2)


class Spot(NamedTuple):
    """A spot is where a box could go, and how bad that would be."""

    cost: float
    middle: complex
    cells: int


class Room:
    def __init__(self, layout: Layout) -> None:
        self.outside = _outside(layout)
        self.taken = 0
        """These are the cells of stops and labels, which no label may cover."""
        self.track = self.route = 0
        """These are what a label covers only if it must: other track sooner than a route."""

    def mark(self, at: complex, radius: float) -> None:
        self.taken |= self._disc(at, radius)

    def mark_track(self, at: complex, radius: float, route: bool) -> None:
        cells = self._disc(at, radius)
        self.track |= cells
        if route:
            self.route |= cells

    def find(self, width: float, height: float, near: complex, pull: float = 1.0) -> Spot:
        """Return the best spot for a box. `pull` is how much it matters to be `near` that point."""
        columns = min(round(width / CELL) + 1, SIDE)
        rows = min(round(height / CELL) + 1, SIDE)
        block = _block(columns, rows)
        best = Spot(float("inf"), 0j, 0)
        for distance, column, row in _spots(columns, rows, round(near.real), round(near.imag)):
            if pull * distance >= best.cost:
                break
            cells = block << (row * SIDE + column)
            if (cost := pull * distance + self._cost(cells)) < best.cost:
                best = Spot(cost, _point(column + (columns - 1) / 2, row + (rows - 1) / 2), cells)
        return best

    def take(self, spot: Spot) -> complex:
        self.taken |= spot.cells
        return spot.middle

    def _cost(self, cells: int) -> int:
        cost = 400 * (cells & self.taken).bit_count() + 40 * (cells & self.outside).bit_count()
        return cost + 9 * (cells & self.track).bit_count() + 15 * (cells & self.route).bit_count()

    def _disc(self, at: complex, radius: float) -> int:
        """Three boxes are near enough."""
        cells = self._cells(at, 2 * radius, 1.2 * radius) | self._cells(at, 1.2 * radius, 2 * radius)
        return cells | self._cells(at, 1.65 * radius, 1.65 * radius)

    @staticmethod
    def _cells(at: complex, width: float, height: float) -> int:
        columns = min(round(width / CELL), SIDE)
        rows = min(round(height / CELL), SIDE)
        column = min(max(round(at.real / CELL + (SIDE - columns) / 2), 0), SIDE - columns)
        row = min(max(round(at.imag / CELL + (SIDE - rows) / 2), 0), SIDE - rows)
        return _block(columns, rows) << (row * SIDE + column)


@lru_cache(maxsize=256)
def _spots(columns: int, rows: int, x: int, y: int) -> list[tuple[float, int, int]]:
    """Return each corner at which a box of that size could go, nearest first."""
    near = complex(x, y)
    corners = ((column, row) for column in range(SIDE - columns + 1) for row in range(SIDE - rows + 1))
    return sorted((abs(_point(c + (columns - 1) / 2, r + (rows - 1) / 2) - near), c, r) for c, r in corners)
