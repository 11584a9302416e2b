"""One table of integers holds all that never changes about a map and its tiles, for the graph builder.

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
    value: int  # what it pays, if it lists no values by name
    first_value: int
    values: int
    first_group: int
    groups: int


class NameRow(NamedTuple):
    """This is a stop's value under a colour or column, or one of its groups."""

    name: int
    amount: int


class WayRow(NamedTuple):
    start: int  # a node, or NONE for a side
    end: int
    edge: int  # of the side at its end, if it ends at one; likewise `lane` and `lanes`
    lane: int
    lanes: int
    gauge: int
    terminal: int
    alone: int
    side: int  # the first way that ends at the same side, which stands for that side
    switch: int  # the first way that ends there in the same gauge


class Table:
    def __init__(self, neighbors: Iterable[Mapping[int, int]]) -> None:
        self.cells = array("q")  # replaced and never resized, since a kernel may hold it
        self._length = 0
        self._names: dict[str, int] = {}
        self._shapes: dict[object, int] = {}
        self._lock = threading.RLock()
        self._append(_cells([[links.get(edge, NONE) for edge in EDGES] for links in neighbors]))

    def name(self, name: str) -> int:
        """Return the number of a colour, column or group."""
        with self._lock:
            return self._names.setdefault(name, len(self._names))

    def shape(self, tile: Tile, rotation: int, city_groups: tuple[str, ...]) -> int:
        """Return the row of the tile at that rotation, with its cities in those groups if any are given."""
        key = (tile.stops, tile.paths, rotation, city_groups)  # tiles and hexes of many names are alike
        with self._lock:
            if (row := self._shapes.get(key)) is None:
                row = self._shapes[key] = self._add_shape(tile, rotation, city_groups)
            return row

    def _add_shape(self, tile: Tile, rotation: int, city_groups: tuple[str, ...]) -> int:
        shape = shape_of(tile, rotation)
        stops = len(tile.stops)
        first_stop = self._append(_cells([self._stop_row(stop, city_groups) for stop in tile.stops]))
        row = ShapeRow(first_stop, stops, stops + shape.junctions, self._length + 1, len(shape.ways))
        return self._append(_cells([row]) + _way_cells(shape.ways, stops))

    def _stop_row(self, stop: Stop, city_groups: tuple[str, ...]) -> StopRow:
        listed = () if isinstance(stop.revenue, int) else stop.revenue
        groups = city_groups if city_groups and stop.kind in TOKEN_KINDS else stop.groups
        return StopRow(
            kind=STOP_KINDS.index(stop.kind),
            cost=stop.visit_cost,
            value=stop.value(colors=()),
            first_value=self._add_names(listed),
            values=len(listed),
            first_group=self._add_names([(group, 0) for group in groups]),
            groups=len(groups),
        )

    def _add_names(self, amounts: Sequence[tuple[str, int]]) -> int:
        if not amounts:
            return self._length
        return self._append(_cells([NameRow(self.name(name), amount) for name, amount in amounts]))

    def _append(self, cells: "array[int]") -> int:
        """Add rows, and return the number of the first."""
        first = self._length
        self._length += len(cells) // WIDTH
        if self._length * WIDTH > len(self.cells):
            self.cells = self.cells + array("q", bytes(8 * WIDTH * self._length))
        memoryview(self.cells)[first * WIDTH : self._length * WIDTH] = cells
        return first


def _cells(rows: Iterable[Sequence[int]]) -> "array[int]":
    cells: list[int] = []
    for row in rows:
        cells += row
        cells += _PADDING[len(row) :]
    return array("q", cells)


@lru_cache(maxsize=4096)
def _way_cells(ways: tuple[Way, ...], stops: int) -> "array[int]":
    """Return the rows of these ways. Many tiles have the same track, on every map."""

    def node(end: End) -> int:
        return {"edge": NONE, "stop": end.number, "junction": stops + end.number}[end.kind]

    sides: dict[End, int] = {}
    switches: dict[tuple[End, int], int] = {}
    return _cells(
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
    )
