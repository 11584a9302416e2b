"""This module draws one hex."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import product
from textwrap import wrap
from xml.etree.ElementTree import Element

from bestrun.render import geometry, svg, symbols
from bestrun.render.room import Room
from bestrun.render.symbols import BADGE, TRACK_WIDTH, Piece
from hexgrid.coordinates import Layout
from hexgrid.tile import Border, End, Path, Tile

BORDER_COLORS = {
    "impassable": "#b00020",
    "water": "#2f7fc1",
    "mountain": "#7a5230",
    "gauge_change": "#7b3fa0",
}
WATER = ("≈", "#1d64a0")
HILLS = ("▲", "#7a5230")
NAME_WIDTH = 72
# Ways to set a place name, as letters to a line, font size, and a penalty for being harder to read.
NAME_SHAPES = ((13, 8.5, 0), (13, 7, 100), (8, 7, 120), (18, 6.5, 200), (12, 6, 250))
HALO = {"stroke": "white", "stroke_width": 3, "stroke_linejoin": "round", "paint_order": "stroke"}


@dataclass
class Face:
    """A face is all that a hex shows. Stops are by their index on the tile."""

    tile: Tile
    rotation: int
    values: list[int]
    caption: str = ""
    name: str = ""
    borders: tuple[Border, ...] = ()
    slots: dict[int, list[Piece | None]] = field(default_factory=dict)
    closed: bool = False
    markers: list[str] = field(default_factory=list)
    routes: dict[Path, list[int]] = field(default_factory=dict)
    badges: list[tuple[int, int, str, bool]] = field(default_factory=list)
    """Each is a stop, a route, its label, and whether the stop is paid."""

    def key(self) -> tuple[Hashable, ...]:
        """Return a key that is the same for faces that look the same, routes apart."""
        slots = tuple((stop, *pieces) for stop, pieces in self.slots.items())
        words = (self.caption, self.name, *self.markers)
        return self.tile, self.rotation, tuple(self.values), slots, self.closed, words


class Layers:
    """Every hex's ground lies under any hex's track, and so on up."""

    def __init__(self, parent: Element) -> None:
        self.ground, self.track, self.routes, self.marks = (svg.add(parent, "g") for _ in range(4))


class HexPainter:
    def __init__(self, layers: Layers, face: Face, at: complex, layout: Layout) -> None:
        self.layers = layers
        self.face = face
        self.at = at
        self.layout = layout
        self.plan = geometry.plan(face.tile, face.rotation, layout)
        self.room = Room(layout)

    def paint(self) -> None:
        self._ground()
        self._track()
        for node, spot in self.plan.nodes.items():
            self._node(node, spot)
        self._values()
        for stop, route, label, paid in self.face.badges:
            at = self._reserve(2 * BADGE, 2 * BADGE, self._spot(stop), 2)
            symbols.badge(self.layers.marks, at, route, label, paid)
        self._name()
        self._small_print()

    def _spot(self, stop: int) -> complex:
        return self.plan.nodes[End("stop", stop)]

    def _reserve(self, width: float, height: float, near: complex, pull: float = 1) -> complex:
        return self.at + self.room.take(self.room.find(width, height, near, pull))

    def _ground(self) -> None:
        corners = [self.at + corner for corner in geometry.corners(self.layout)]
        fill = symbols.TILE_COLORS[self.face.tile.color]
        svg.polygon(self.layers.ground, corners[:6], fill=fill, stroke="#555", stroke_width=0.8)
        for border in self.face.borders:
            if border.kind:
                start, end = corners[border.edge : border.edge + 2]
                color = BORDER_COLORS.get(border.kind, "#555")
                symbols.line(self.layers.track, (start, start, end, end), color, 4, stroke_linecap="round")

    def _track(self) -> None:
        """Tracks that meet share one casing, and so run into each other; those that only cross do not."""
        for paths in geometry.joined(list(self.plan.curves)):
            for casing, path in product((True, False), paths):
                self._path(path, casing)

    def _path(self, path: Path, casing: bool) -> None:
        curve = geometry.shifted(self.plan.curves[path], self.at)
        routes = self.face.routes.get(path)
        layer = self.layers.routes if routes else self.layers.track
        if casing:
            width = symbols.strands_width(len(routes)) if routes else TRACK_WIDTH
            symbols.line(layer, curve, "white", width + 3)
            for point in geometry.samples(self.plan.curves[path], 16):
                self.room.mark_track(point, width / 2 + 2, bool(routes))
        elif routes:
            symbols.strands(layer, curve, path.gauge, list(map(symbols.route_color, routes)))
        else:
            symbols.track(layer, curve, path.gauge)

    def _node(self, node: End, spot: complex) -> None:
        stop = self.face.tile.stops[node.number] if node.kind == "stop" else None
        if stop is None and all(path.terminal for path in self.plan.curves if node in path[:2]):
            return  # its tracks are stubs, which do not meet
        if stop is None or not stop.slots:
            symbols.small_stop(self.layers.marks, self.at + spot, stop.kind if stop else "junction")
            self.room.mark(spot, 0 if stop and stop.kind == "offboard" else 9)
            return
        pieces = self.face.slots.get(node.number) or [None] * stop.slots
        radius = geometry.slot_radius(self.face.tile) * min(1, (stop.slots / len(pieces)) ** 0.5)
        across = 1j * spot / abs(spot) if spot else 1  # off centre, slots lie along the rim
        centres = [spot + across * offset for offset in geometry.slot_centres(len(pieces), radius)]
        if stop.kind == "pass":
            symbols.mountain(self.layers.marks, self.at + spot, 25)
        if len(centres) > 1:
            outline = [self.at + centre for centre in centres]
            rim = {"stroke": "white", "stroke_width": 2 * radius + 2, "stroke_linejoin": "round"}
            svg.polygon(self.layers.marks, outline, fill="white", **rim)
        for centre, piece in zip(centres, pieces, strict=True):
            symbols.slot(self.layers.marks, self.at + centre, radius, piece, self.face.closed)
            self.room.mark(centre, radius + 1)

    def _values(self) -> None:
        """Cities of one tile that pay the same share one figure."""
        stops = self.face.tile.stops
        shown = set()
        for index, value in enumerate(self.face.values):
            kind = stops[index].kind
            if (value or (kind == "offboard" and stops[index].revenue)) and (kind, value) not in shown:
                shown.add((kind, value))
                size = 14 if kind == "offboard" else 9.5
                fill = "#d6ecff" if kind in ("mine", "harbour") else "white"
                at = self._reserve(symbols.tag_width(str(value), size), size + 4, self._spot(index), 2)
                symbols.tag(self.layers.marks, at, str(value), size, fill)

    def _name(self) -> None:
        """In a crowded hex, the name gets smaller or takes another shape."""
        if not self.face.name:
            return
        settings = []
        for letters, size, penalty in NAME_SHAPES:
            rows = wrap(self.face.name, letters, break_long_words=False, max_lines=6, placeholder="…")
            widest = max((svg.text_width(row, 1) for row in rows), default=1)
            size = min(size, NAME_WIDTH / widest)
            spot = self.room.find(widest * size, size * 1.1 * len(rows), 30j, 0.3)
            settings.append((spot.cost + penalty, size, rows, spot))
            if spot.cost < NAME_SHAPES[1][-1]:
                break
        _, size, rows, spot = min(settings, key=lambda setting: setting[0])
        at = self.at + self.room.take(spot)
        for number, row in enumerate(rows):
            svg.text(self.layers.marks, at + 1.1j * size * (number - (len(rows) - 1) / 2), row, size, **HALO)

    def _small_print(self) -> None:
        marks = self.layers.marks
        for marker in self.face.markers:
            at = self._reserve(symbols.tag_width(marker, 8), 12, 0j, 0.5)
            symbols.tag(marks, at, marker, 8, "#333", "white")
        if caption := self.face.caption:
            at = self._reserve(svg.text_width(caption, 10), 8, -44j)
            svg.text(marks, at, caption, 9, fill="#333", **HALO)
        if label := " ".join(self.face.tile.labels):
            at = self._reserve(svg.text_width(label, 12), 10, -40 + 0j, 0.3)
            svg.text(marks, at, label, 11, font_weight="bold")
        for terrain in self.face.tile.terrain:
            sign, color = WATER if {"water", "river", "lake"} & set(terrain.kinds) else HILLS
            cost = f"{sign}{terrain.cost}"
            svg.text(marks, self._reserve(svg.text_width(cost, 10), 9, 22j), cost, 9, fill=color)
