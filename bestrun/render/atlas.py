"""This module draws each face of a hex once, for a page that shows many boards or one many times."""

from collections.abc import Hashable, Iterable, Sequence
from xml.etree.ElementTree import Element

from bestrun.render import geometry, svg, symbols
from bestrun.render.board import face_of, window
from bestrun.render.geometry import RADIUS
from bestrun.render.hexes import Face, HexPainter, Layers
from hexgrid.coordinates import Layout
from hexgrid.tile import Path
from titles.model.position import Position

Stroke = tuple[str, Path, Sequence[str]]
"""A stroke is a path on a hex, and the colour that it is picked out in."""


class Atlas:
    """An atlas's pictures refer to its `definitions`, which must be on the same page."""

    def __init__(self) -> None:
        self.faces = Element("defs")
        self._ids: dict[Hashable, str] = {}

    def definitions(self) -> str:
        root = Element("svg", width="0", height="0", style="position:absolute")
        root.append(self.faces)
        return svg.markup(root)

    def picture(
        self, position: Position, wanted: set[str], strokes: Iterable[Stroke], description: str
    ) -> str:
        """Draw the smallest rectangle of the map that holds the `wanted` hexes."""
        layout = position.board.map.layout
        content = Element("g")
        centres, low, high = window(position.board.map, wanted)
        ids = {hex: self._id(face_of(position, hex), layout) for hex in centres}
        for hex, id in ids.items():
            svg.add(content, "use", href=f"#{id}", x=centres[hex].real, y=centres[hex].imag)
        draw_strokes(content, position, centres, strokes)
        for hex, id in ids.items():
            svg.add(content, "use", href=f"#{id}m", x=centres[hex].real, y=centres[hex].imag)
        return svg.document(content, low - RADIUS * (1 + 1j), high - low + 2 * RADIUS * (1 + 1j), description)

    def _id(self, face: Face, layout: Layout) -> str:
        if (key := face.key()) not in self._ids:
            id = self._ids[key] = f"h{len(self._ids)}"
            under, over = paint_apart(face, layout)
            under.set("id", id)
            over.set("id", f"{id}m")
            self.faces.extend([under, over])
        return self._ids[key]


def paint_apart(face: Face, layout: Layout) -> tuple[Element, Element]:
    """Draw a hex about the origin: what lies under any route, and what lies over it."""
    under = Element("g")
    layers = Layers(under)
    HexPainter(layers, face, 0j, layout).paint()
    under.remove(layers.marks)
    return under, layers.marks


def draw_strokes(
    parent: Element, position: Position, centres: dict[str, complex], strokes: Iterable[Stroke]
) -> None:
    board = position.board
    for hex, path, colors in strokes:
        placed = board.tiles[hex]
        plan = geometry.plan(placed.tile, placed.rotation, board.map.layout)
        curve = geometry.shifted(plan.curves[path], centres[hex])
        symbols.strands(parent, curve, path.gauge, colors)
