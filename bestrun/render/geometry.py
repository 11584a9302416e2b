"""Where things lie within a hex. Points are complex numbers, from the hex's centre, with y downwards."""

import cmath
import math
from functools import lru_cache
from typing import NamedTuple

from hexgrid.coordinates import Layout, Point
from hexgrid.tile import End, Path, Tile

RADIUS = 60.0
APOTHEM = RADIUS * math.sqrt(3) / 2
LANE_GAP = 17.0
SPIKE = 0.42  # how far an off-board's track runs in, as a share of the way to the centre

Curve = tuple[complex, complex, complex, complex]
"""A cubic Bézier curve."""


def centre(point: Point, layout: Layout) -> complex:
    x, y = point
    if layout == "flat":
        return complex(1.5 * RADIUS * x, APOTHEM * y)
    return complex(APOTHEM * x, 1.5 * RADIUS * y)


def towards(edge: float, layout: Layout) -> complex:
    """The unit vector to the middle of an edge; a half gives the corner between two."""
    return cmath.rect(1, math.radians((90 if layout == "flat" else 120) + 60 * edge))


def corners(layout: Layout) -> list[complex]:
    """Edge e runs from corner e to corner e + 1."""
    return [RADIUS * towards(edge - 0.5, layout) for edge in range(7)]


def along(curve: Curve, share: float) -> complex:
    a, b, c, d = curve
    rest = 1 - share
    return rest**3 * a + 3 * rest**2 * share * b + 3 * rest * share**2 * c + share**3 * d


def samples(curve: Curve, count: int = 12) -> list[complex]:
    return [along(curve, step / count) for step in range(count + 1)]


def joined(paths: list[Path]) -> list[list[Path]]:
    """The paths in groups that are linked by shared ends."""
    groups: list[list[Path]] = []
    for path in paths:
        touching = [group for group in groups if any({*path[:2]} & {*other[:2]} for other in group)]
        groups = [group for group in groups if group not in touching]
        groups.append([*(other for group in touching for other in group), path])
    return groups


def slot_radius(tile: Tile) -> float:
    return 15.0 if len(tile.stops) == 1 and tile.stops[0].slots < 3 else 13.0 if len(tile.stops) < 3 else 12.0


def slot_centres(slots: int, radius: float) -> list[complex]:
    """Side by side for two, and in a ring for more."""
    if slots < 2:
        return [0j] * slots
    turn = {2: math.pi, 4: math.pi * 5 / 4}.get(slots, -math.pi / 2)
    return [
        cmath.rect(radius / math.sin(math.pi / slots), turn + 2 * math.pi * n / slots) for n in range(slots)
    ]


class Plan(NamedTuple):
    """A rotated tile, laid out."""

    nodes: dict[End, complex]
    curves: dict[Path, Curve]


@lru_cache(maxsize=4096)
def plan(tile: Tile, rotation: int, layout: Layout) -> Plan:
    return _Planner(tile, rotation, layout).plan()


class _Planner:
    """Puts each stop where its track would have it, and then moves stops off each other and others' track."""

    def __init__(self, tile: Tile, rotation: int, layout: Layout) -> None:
        self.tile, self.layout = tile, layout
        self.paths = [path.rotated(rotation) for path in tile.paths]
        ends = [End("stop", index) for index in range(len(tile.stops))]
        ends += [end for path in self.paths for end in path[:2] if end.kind == "junction"]
        self.exits = {end: self._exits(end) for end in ends}
        self.nodes = {end: self._natural(end) for end in self.exits}

    def plan(self) -> Plan:
        crowded = len(self.nodes) > 1 or any(path.a.kind == path.b.kind == "edge" for path in self.paths)
        spots = [
            0j,
            *(reach * towards(turn / 2, self.layout) for reach in (12, 22, 31) for turn in range(12)),
        ]
        for _ in range(3 if crowded and len(self.nodes) < 7 else 0):
            for end in reversed(self.nodes):
                self.nodes[end] = min([self._natural(end), *spots], key=lambda spot: self._badness(end, spot))
        return Plan(self.nodes, {path: self._curve(path) for path in self.paths})

    def _exits(self, node: End) -> list[End]:
        pairs = (pair for path in self.paths for pair in ((path.a, path.b), (path.b, path.a)))
        return [other for end, other in pairs if end == node and other.kind == "edge"]

    def _size(self, node: End) -> float:
        slots = self.tile.stops[node.number].slots if node.kind == "stop" else 0
        return slot_radius(self.tile) * (1 if slots == 1 else 1.5) if slots else 8

    def _natural(self, node: End) -> complex:
        exits = self.exits[node]
        on_the_line = node.kind == "stop" and self.tile.stops[node.number].kind not in (
            "city",
            "pass",
            "offboard",
        )
        if len(self.exits) == 1 and not (on_the_line and len(exits) == 2):
            return 0j
        if len(exits) == 2:
            middle = along(self._between_edges(*exits), 0.5)
            return middle * min(1, 29 / (abs(middle) or 1))
        if not exits:
            return 22 * towards(1.5 + 6 * list(self.exits).index(node) / len(self.exits), self.layout)
        return 30 * sum(towards(end.number, self.layout) for end in exits) / len(exits)

    def _badness(self, node: End, spot: complex) -> float:
        self.nodes[node] = spot
        badness = abs(spot - self._natural(node)) + 6 * max(abs(spot) + self._size(node) - APOTHEM + 5, 0)
        for other, there in self.nodes.items():
            size = self._size(other)
            if other != node:
                badness += 12 * max(size + self._size(node) + 5 - abs(there - spot), 0)
            for path in self.paths:
                if other not in path[:2] and node in (other, *path[:2]):
                    badness += 4 * max(
                        size + 6 - min(abs(point - there) for point in samples(self._curve(path), 8)), 0
                    )
        return badness

    def _at_edge(self, end: End) -> complex:
        outwards = towards(end.number, self.layout)
        gap = min(LANE_GAP, 48 / end.lanes)
        return outwards * complex(APOTHEM, gap * ((end.lanes - 1) / 2 - end.lane))

    def _between_edges(self, a: End, b: End) -> Curve:
        start, end = self._at_edge(a), self._at_edge(b)
        pull = max(abs(end - start) * (0.44 if (a.number - b.number) % 6 in (1, 5) else 0.36), 18)
        return (
            start,
            start - pull * towards(a.number, self.layout),
            end - pull * towards(b.number, self.layout),
            end,
        )

    def _curve(self, path: Path) -> Curve:
        a, b = (path.a, path.b) if path.a.kind == "edge" else (path.b, path.a)
        if b.kind == "edge":
            return self._between_edges(a, b)
        start, end = self._at_edge(a) if a.kind == "edge" else self.nodes[a], self.nodes[b]
        if a.kind != "edge":
            return start, start, end, end
        arrival = end - start
        if b.kind == "stop" and self.tile.stops[b.number].kind == "offboard":
            arrival = -SPIKE * APOTHEM * towards(a.number, self.layout)
            end = start + arrival
        elif end and len(self.exits[b]) == 2:  # run on through, towards the other exit
            arrival = self._at_edge(next((edge for edge in self.exits[b] if edge != a), a)) - start
        pull = abs(end - start) * 0.38
        arrival /= abs(arrival) or 1
        return start, start - pull * towards(a.number, self.layout), end - pull * arrival, end
