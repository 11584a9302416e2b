"""This module draws the pieces of the page's map: hexes, tiles and routes."""

import hashlib
from collections.abc import Hashable, Iterable
from xml.etree.ElementTree import Element

from bestrun.render import geometry, svg, symbols
from bestrun.render.atlas import draw_strokes, paint_apart
from bestrun.render.board import face_of
from bestrun.render.hexes import Face
from bestrun.render.strands import strands_of
from bestrun.result import Result
from hexgrid.coordinates import Layout
from hexgrid.placed import Place
from hexgrid.tile import End
from titles.model.position import Position

MAX_DRAWINGS = 2_000

_drawings: dict[Hashable, tuple[str, str]] = {}


def face_id(position: Position, hex: str) -> str:
    """Return a name that changes whenever the hex would look different."""
    face = face_of(position, hex, labelled=True)
    looks = (position.title.name, face.tile.code, face.key()[1:])
    return hashlib.blake2s(repr(looks).encode(), digest_size=6).hexdigest()


def faces_view(position: Position, hexes: Iterable[str]) -> dict[str, list[str]]:
    """Return each hex's name for its face, and its drawings: under any route, and over it."""
    faces = {hex: face_of(position, hex, labelled=True) for hex in hexes if hex in position.board.tiles}
    layout = position.board.map.layout
    return {hex: [face_id(position, hex), *_drawing(face, layout)] for hex, face in faces.items()}


def _drawing(face: Face, layout: Layout) -> tuple[str, str]:
    key = (layout, face.key(), face.borders)
    if (drawing := _drawings.get(key)) is None:
        if len(_drawings) >= MAX_DRAWINGS:
            _drawings.clear()
        under, over = paint_apart(face, layout)
        drawing = _drawings[key] = svg.markup(under), svg.markup(over)
    return drawing


def tile_picture(position: Position, name: str, rotation: int) -> str:
    tile = position.title.tile(name)
    corner = geometry.RADIUS * (1 + 1j)
    values = [stop.value(position.title.phases[position.phase].columns) for stop in tile.stops]
    under, over = paint_apart(Face(tile, rotation % 6, values), position.board.map.layout)
    under.append(over)
    return svg.document(under, -corner, 2 * corner, f"tile {tile.name} at rotation {rotation}")


def spot_of(position: Position, place: Place) -> complex:
    """Return where a stop is drawn, from the centre of its hex."""
    placed = position.board.tiles[place.hex]
    return geometry.plan(placed.tile, placed.rotation, position.board.map.layout).nodes[
        End("stop", place.index)
    ]


def overlay(result: Result) -> str:
    position = result.position
    group = Element("g")
    centres = geometry.centres(position.board.map)
    colored = [(route, symbols.route_color(number)) for number, route in enumerate(result.routes)]
    strokes = [(*piece, list(map(symbols.route_color, each))) for piece, each in strands_of(result).items()]
    draw_strokes(group, position, centres, strokes)
    for route, color in colored:
        if not route.track:
            for hex, stop in route.stops:
                spot = spot_of(position, position.board.tiles[hex].places[stop])
                svg.circle(group, centres[hex] + spot, 24, fill=color)
    return svg.markup(group)
