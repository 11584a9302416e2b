"""This module draws a title's tiles in their six rotations, for telling which one lies on the table."""

from xml.etree.ElementTree import Element

from bestrun.render import svg
from bestrun.render.geometry import RADIUS
from bestrun.render.hexes import Face, HexPainter, Layers
from bestrun.render.symbols import Piece
from hexgrid.coordinates import EDGES
from hexgrid.tile import TILE_COLORS, Tile
from titles.model.title import Title

CELL = 2 * RADIUS + 10
ROW = CELL + 22
HEADING = 40


def draw_tiles(title: Title, tiles: list[Tile]) -> str:
    """Each picture is captioned with the tile and rotation as a position names them."""
    content = Element("g")
    layers = Layers(content)
    words = f"{title.full_name}: tile, and rotation"
    svg.text(content, complex(10, HEADING / 2), words, 18, font_weight="bold", text_anchor="start")
    for row, tile in enumerate(tiles):
        for rotation in EDGES:
            at = complex((rotation + 0.5) * CELL, HEADING + row * ROW + CELL / 2)
            face = Face(tile, rotation, [stop.value(TILE_COLORS) for stop in tile.stops])
            if len(tile.cities) > 1:
                for city, stop in enumerate(tile.cities):
                    face.slots[stop] = [Piece(f".{city}", "white")] * tile.stops[stop].slots
            HexPainter(layers, face, at, title.map.layout).paint()
            svg.text(content, at + 1j * (RADIUS + 12), f"{tile.name} {rotation}", 14)
    return svg.document(content, 0j, complex(6 * CELL, HEADING + len(tiles) * ROW), words)
