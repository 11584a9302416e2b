"""These are the tiles that most titles share, by their usual numbers."""

import tomllib
from functools import cache
from pathlib import Path

from hexgrid.language import parse_tile
from hexgrid.support.errors import unknown
from hexgrid.tile import Tile


@cache
def standard_tiles() -> dict[str, tuple[str, str]]:
    """Return each standard tile's colour and tile string."""
    by_color = tomllib.loads(Path(__file__).with_name("standard_tiles.toml").read_text(encoding="utf-8"))
    return {name: (color, code) for color, tiles in by_color.items() for name, code in tiles.items()}


def standard_tile(name: str) -> Tile:
    if name not in standard_tiles():
        raise unknown("standard tile", name, standard_tiles())
    color, code = standard_tiles()[name]
    return parse_tile(code, name, color)


def read_tile(tile: Tile | str | int) -> Tile:
    """Return the tile that is meant by a standard tile's number, such as 57 or "#57", or by a tile string."""
    if isinstance(tile, Tile):
        return tile
    if type(tile) is int:
        return standard_tile(str(tile))
    if isinstance(tile, str) and "=" not in tile and any(map(str.isdigit, tile)):
        return standard_tile(tile.strip().removeprefix("#"))
    return parse_tile(tile)  # type: ignore[arg-type]  # it refuses what is not text
