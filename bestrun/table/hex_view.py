"""This module lists what can be done on one hex."""

from typing import Any

from hexgrid.placed import Lay
from hexgrid.upgrade import keeps_track
from titles.model.position import Position
from titles.rules import editing, fitting
from titles.rules.supply import tiles_left


def hex_view(position: Position, name: str) -> dict[str, Any]:
    title = position.title
    board = position.board
    hex = title.hex(name)
    placed = board.tiles[hex]
    owners = {marker.marker: marker.company for marker in position.markers if marker.hex == hex}
    has_beside = editing.has_tokens_beside(title)
    return {
        "hex": hex,
        "heading": board.describe(hex),
        "isLaid": placed is not board.map.printed[hex],
        "tiles": _tiles(position, hex),
        "others": [] if board.map.hexes[hex].fixed else list(title.tiles),
        "cities": [
            {
                "towards": [hop.next_hex for hop in city.exits if hop.next_hex],
                "holders": [holder or "neutral" for holder in board.holders(city)],
                "beside": board.beside(city) if board.beside(city) or has_beside else None,
            }
            for city in placed.cities
        ],
        "markers": [
            {"name": name, "on": name in owners, "owner": owners.get(name)}
            for name in title.markers
            if name in owners or hex in editing.marker_hexes(title, name)
        ],
        "closed": hex in board.closed if hex in title.passes else None,
    }


def _tiles(position: Position, hex: str) -> list[dict[str, Any]]:
    """List the tiles that fit. First come those that keep the track there, and that join the neighbours."""
    board = position.board
    left = tiles_left(position.title, board)
    upgrades = set(fitting.upgrades(position, hex))

    def fault(new: Lay) -> tuple[object, ...]:
        met, loose = fitting.joins(board, new)
        breaks_track = not keeps_track(board.tiles[hex], new)
        return breaks_track, -met, left[new.tile.name] == 0, -loose, fitting.age(new.tile)

    lays = sorted(fitting.fitting(position, hex), key=fault)
    return [_tile_view(new) | {"isNext": new in upgrades} for new in lays]


def rotations_view(position: Position, hex: str, tile: str) -> list[dict[str, Any]]:
    lays = fitting.rotations(position.board, position.title.hex(hex), position.title.tile(tile))
    return [_tile_view(new) for new in lays]


def _tile_view(new: Lay) -> dict[str, Any]:
    return {"tile": new.tile.name, "rotation": new.rotation, "color": new.tile.color}
