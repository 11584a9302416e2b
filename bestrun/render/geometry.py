"""This module lays out a hex. Points are complex numbers, from the hex's centre, with y downwards."""

import cmath
import math
from functools import lru_cache, partial
from typing import NamedTuple

from hexgrid.coordinates import Layout, Point
from hexgrid.map import Map
from hexgrid.tile import End, Path, Tile

RADIUS = 60.0
APOTHEM = RADIUS * math.sqrt(3) / 2
LANE_GAP = 17.0
CENTRAL_KINDS = ("city", "pass", "offboard")  # alone on a tile, these lie at its centre
SPIKE = 0.42  # how far an off-board's track runs in, as a share of the way to the centre

Curve = tuple[complex, complex, complex, complex]
"""This is a cubic Bézier curve."""


def centre(point: Point, layout: Layout) -> complex:
    x, y = point
    if layout == "flat":
        return complex(1.5 * RADIUS * x, APOTHEM * y)
    return complex(APOTHEM * x, 1.5 * RADIUS * y)


def centres(board_map: Map) -> dict[str, complex]:
    return {hex: centre(point, board_map.layout) for hex, point in board_map.points.items()}


def shifted(curve: Curve, by: complex) -> Curve:
    return curve[0] + by, curve[1] + by, curve[2] + by, curve[3] + by


def beside(curve: Curve, gap: float) -> Curve:
    """Return a curve that runs about that far to the right of this one."""
    start, leaving, arriving, end = curve
    headings = (leaving - start or end - start, end - arriving or end - start)
    first, last = (1j * heading / (abs(heading) or 1) for heading in headings)
    bend = cmath.phase(last / first) if first else 0
    stretch = 1 - gap * 2 * math.sin(bend / 2) / (abs(end - start) or 1)  # the outer curve is the longer
    new_start = start + gap * first
    new_end = end + gap * last
    return new_start, new_start + stretch * (leaving - start), new_end + stretch * (arriving - end), new_end


def towards(edge: float, layout: Layout) -> complex:
    """Return the unit vector to the middle of an edge; a half gives the corner between two."""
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
    """Return the paths in groups that are linked by shared ends."""
    groups: list[list[Path]] = []
    for path in paths:
        touching = [group for group in groups if any({*path[:2]} & {*other[:2]} for other in group)]
        groups = [group for group in groups if group not in touching]
        groups.append([*(other for group in touching for other in group), path])
    return groups


def slot_radius(tile: Tile) -> float:
    if len(tile.stops) == 1 and tile.stops[0].slots < 3:
        return 15.0
    return 13.0 if len(tile.stops) < 3 else 12.0


def slot_centres(slots: int, radius: float) -> list[complex]:
    """Put two slots side by side, and more in a ring."""
    if slots < 2:
        return [0j] * slots
    turn = {2: math.pi, 4: math.pi * 5 / 4}.get(slots, -math.pi / 2)
    ring = radius / math.sin(math.pi / slots)
    return [cmath.rect(ring, turn + 2 * math.pi * n / slots) for n in range(slots)]


class Plan(NamedTuple):
    """A plan is a rotated tile, laid out."""

    nodes: dict[End, complex]
    curves: dict[Path, Curve]


@lru_cache(maxsize=4096)
def plan(tile: Tile, rotation: int, layout: Layout) -> Plan:
    return _Planner(tile, rotation, layout).plan()


class _Planner:
    """It puts each stop where its track would have it, then moves stops off each other and others' track."""

    def __init__(self, tile: Tile, rotation: int, layout: Layout) -> None:
        self.tile = tile
        self.layout = layout
        self.paths = [path.rotated(rotation) for path in tile.paths]
        ends = [End("stop", index) for index in range(len(tile.stops))]
        ends += [end for path in self.paths for end in path[:2] if end.kind == "junction"]
        self.exits = {end: self._exits(end) for end in ends}
        self.nodes = {end: self._natural(end) for end in self.exits}

    def plan(self) -> Plan:
        crowded = len(self.nodes) > 1 or any(path.a.kind == path.b.kind == "edge" for path in self.paths)
        if crowded and len(self.nodes) < 7:
            spots = [reach * towards(turn / 2, self.layout) for reach in (12, 22, 31) for turn in range(12)]
            for end in [*reversed(self.nodes)] * 3:
                self.nodes[end] = min(self._natural(end), 0j, *spots, key=partial(self._badness, end))
        return Plan(self.nodes, {path: self._curve(path) for path in self.paths})

    def _exits(self, node: End) -> list[End]:
        pairs = (pair for path in self.paths for pair in ((path.a, path.b), (path.b, path.a)))
        return [other for end, other in pairs if end == node and other.kind == "edge"]

    def _size(self, node: End) -> float:
        slots = self.tile.stops[node.number].slots if node.kind == "stop" else 0
        if not slots:
            return 8
        return slot_radius(self.tile) * min(slots, 1.5)

    def _natural(self, node: End) -> complex:
        exits = self.exits[node]
        on_the_line = node.kind == "stop" and self.tile.stops[node.number].kind not in CENTRAL_KINDS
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
                    gap = min(abs(point - there) for point in samples(self._curve(path), 8))
                    badness += 4 * max(size + 6 - gap, 0)
        return badness

    def _at_edge(self, end: End) -> complex:
        outwards = towards(end.number, self.layout)
        gap = min(LANE_GAP, 48 / end.lanes)
        return outwards * complex(APOTHEM, gap * ((end.lanes - 1) / 2 - end.lane))

    def _between_edges(self, a: End, b: End) -> Curve:
        start = self._at_edge(a)
        end = self._at_edge(b)
        pull = max(abs(end - start) * (0.44 if (a.number - b.number) % 6 in (1, 5) else 0.36), 18)
        leaving = start - pull * towards(a.number, self.layout)
        return start, leaving, end - pull * towards(b.number, self.layout), end

    def _curve(self, path: Path) -> Curve:
        a, b = (path.a, path.b) if path.a.kind == "edge" else (path.b, path.a)
        if b.kind == "edge":
            return self._between_edges(a, b)
        end = self.nodes[b]
        if a.kind != "edge":
            return self.nodes[a], self.nodes[a], end, end
        start = self._at_edge(a)
        arrival = end - start
        is_stub = b.kind == "junction" and path.terminal
        if is_stub or (b.kind == "stop" and self.tile.stops[b.number].kind == "offboard"):
            arrival = -SPIKE * APOTHEM * towards(a.number, self.layout)
            end = start + arrival
        elif end and len(self.exits[b]) == 2:  # run on through, towards the other exit
            arrival = self._at_edge(next((edge for edge in self.exits[b] if edge != a), a)) - start
        pull = abs(end - start) * 0.38
        arrival /= abs(arrival) or 1
        return start, start - pull * towards(a.number, self.layout), end - pull * arrival, end
