"""All that never changes about a map and its tiles, as one table of integers for the graph builder.

The table begins with a row for each hex, which has its six neighbours. Each shape is added as it is first
laid, and a board is then just the row of each hex's shape. Rows are only ever appended, so a kernel may read
the table while another thread adds to it.
"""

import threading
from array import array
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from hexgrid.coordinates import EDGES
from hexgrid.shape import Way, shape_of
from hexgrid.tile import STOP_KINDS, TOKEN_KINDS, End, Stop, Tile

WIDTH = 12
NONE = -1
_PADDING = (0,) * WIDTH


class ShapeRow(NamedTuple):
    """A tile's *nodes* are its stops and then its junctions."""

    first_stop: int
    stops: int
    nodes: int
    first_way: int
    ways: int


class StopRow(NamedTuple):
    kind: int
    cost: int
    value: int
    """What it pays, if it lists no values by name."""
    first_value: int
    values: int
    first_group: int
    groups: int


class NameRow(NamedTuple):
    """A stop's value under a colour or column, or one of its groups."""

    name: int
    amount: int


class WayRow(NamedTuple):
    start: int
    """A node, or NONE for a side."""
    end: int
    edge: int
    """The side at its end, if it ends at one; likewise `lane` and `lanes`."""
    lane: int
    lanes: int
    gauge: int
    terminal: int
    alone: int
    side: int
    """The first way that ends at the same side, which stands for that side."""
    switch: int
    """The first way that ends there in the same gauge."""


class Table:
    def __init__(self, neighbors: Iterable[Mapping[int, int]]) -> None:
        self.cells = array("q")
        """It is replaced, never resized, since a kernel may hold it."""
        self._length = 0
        self._names: dict[str, int] = {}
        self._shapes: dict[tuple[Tile, int, tuple[str, ...]], int] = {}
        self._first_stops: dict[tuple[Tile, tuple[str, ...]], int] = {}
        self._lock = threading.RLock()
        self._append(_cells([[links.get(edge, NONE) for edge in EDGES] for links in neighbors]))

    def name(self, name: str) -> int:
        """The number of a colour, column or group."""
        with self._lock:
            return self._names.setdefault(name, len(self._names))

    def shape(self, tile: Tile, rotation: int, city_groups: tuple[str, ...]) -> int:
        """The row of the tile at that rotation, with its cities in those groups if any are given."""
        key = (tile, rotation, city_groups)
        with self._lock:
            if (row := self._shapes.get(key)) is None:
                row = self._shapes[key] = self._add_shape(*key)
            return row

    def _add_shape(self, tile: Tile, rotation: int, city_groups: tuple[str, ...]) -> int:
        shape, stops = shape_of(tile, rotation), len(tile.stops)
        first_stop = self._first_stop(tile, city_groups) if stops else 0
        row = ShapeRow(first_stop, stops, stops + shape.junctions, self._length + 1, len(shape.ways))
        return self._append(_cells([row]) + _way_cells(shape.ways, stops))

    def _first_stop(self, tile: Tile, city_groups: tuple[str, ...]) -> int:
        """All rotations share these rows."""
        if (first := self._first_stops.get((tile, city_groups))) is None:
            rows = [self._stop_row(stop, city_groups) for stop in tile.stops]
            first = self._first_stops[tile, city_groups] = self._append(_cells(rows))
        return first

    def _stop_row(self, stop: Stop, city_groups: tuple[str, ...]) -> StopRow:
        flat, listed = (stop.revenue, ()) if isinstance(stop.revenue, int) else (0, stop.revenue)
        groups = city_groups if city_groups and stop.kind in TOKEN_KINDS else stop.groups
        return StopRow(
            kind=STOP_KINDS.index(stop.kind),
            cost=stop.visit_cost,
            value=flat,
            first_value=self._add_names(listed),
            values=len(listed),
            first_group=self._add_names([(group, 0) for group in groups]),
            groups=len(groups),
        )

    def _add_names(self, amounts: Sequence[tuple[str, int]]) -> int:
        rows = [NameRow(self.name(name), amount) for name, amount in amounts]
        return self._append(_cells(rows)) if rows else 0

    def _append(self, cells: "array[int]") -> int:
        """Returns the number of the first row."""
        first = self._length
        self._length += len(cells) // WIDTH
        if self._length * WIDTH > len(self.cells):
            self.cells = self.cells + array("q", bytes(8 * WIDTH * self._length))
        self.cells[first * WIDTH : self._length * WIDTH] = cells
        return first


def _cells(rows: Iterable[Sequence[int]]) -> "array[int]":
    cells: list[int] = []
    for row in rows:
        cells += row
        cells += _PADDING[len(row) :]
    return array("q", cells)


@lru_cache(maxsize=4096)
def _way_cells(ways: tuple[Way, ...], stops: int) -> "array[int]":
    """Many tiles have the same track, on every map."""
    return _cells(_way_rows(ways, stops))


def _way_rows(ways: Sequence[Way], stops: int) -> list[WayRow]:
    def node(end: End) -> int:
        return NONE if end.kind == "edge" else end.number if end.kind == "stop" else stops + end.number

    sides: dict[End, int] = {}
    switches: dict[tuple[End, int], int] = {}
    return [
        WayRow(
            start=node(start),
            end=node(end),
            edge=end.number if end.kind == "edge" else NONE,
            lane=end.lane,
            lanes=end.lanes,
            gauge=path.gauge,
            terminal=path.terminal,
            alone=alone,
            side=sides.setdefault(end, number),
            switch=switches.setdefault((end, path.gauge), number),
        )
        for number, (_, path, start, end, alone) in enumerate(ways)
    ]
