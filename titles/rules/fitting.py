"""The tiles that could be on a hex by now, however they came there, for a board entered as it stands."""

from collections.abc import Iterator

from hexgrid.board import Board
from hexgrid.coordinates import EDGES, opposite
from hexgrid.placed import Lay, PlacedTile
from hexgrid.shape import shape_of
from hexgrid.tile import TILE_COLORS, Tile
from hexgrid.upgrade import keeps_track
from titles.formats.track_rules import TrackSection
from titles.model.position import Position

MINE_LABEL = "Mine"
_AGES = {color: age for age, color in enumerate(("white", *TILE_COLORS))}


def belongs(position: Position, hex: str, tile: Tile) -> bool:
    """By its colour, label and stops.

    Where a title has special lays, they are given the benefit of the doubt.
    """
    title, printed = position.title, position.board.map.hexes[hex].printed
    stated = title.track or TrackSection()
    changes = [
        each
        for each in stated.upgrades
        if hex in (each.hexes or ()) or (each.hexes is None and printed.count("town"))
    ]
    if any(tile.name in each.to for each in changes):
        return True
    if tile.name in stated.special_tiles or (title.game and tile.name == title.game.mill_tile):
        return not any(tile.name in each.to for each in stated.upgrades)
    if _AGES.get(tile.color, 0) <= _AGES.get(printed.color, len(_AGES)):
        return False
    forerunners = [title.tiles[name].tile for each in changes for name in each.to]
    if title.game and any(
        private.power == "mill" and hex in private.hexes for private in title.privates.values()
    ):
        forerunners.append(title.tiles[title.game.mill_tile].tile)
    earlier = [each for each in forerunners if _AGES[each.color] < _AGES[tile.color]]
    return any(_follows(position, hex, old, tile, stated) for old in (printed, *earlier))


def _follows(position: Position, hex: str, old: Tile, tile: Tile, stated: TrackSection) -> bool:
    if (
        not tile.stops
        and not tile.labels
        and old.stops
        and all(stop.kind in stated.removable for stop in old.stops)
    ):
        return True
    future = position.board.map.hexes[hex].printed.future_labels
    since = [
        label
        for color, label in sorted(future, key=lambda each: _AGES.get(each[0], 0))
        if _AGES.get(color, 0) <= _AGES[tile.color]
    ]
    labels = tuple(filter(None, since[-1:])) if since else old.labels
    if tile.labels != labels and not (tile.labels and _may_have_a_mine(position, hex, tile)):
        return False
    if tile.labels:
        return bool(tile.cities) == bool(old.cities)
    return len(tile.cities) == len(old.cities) and tile.count("town") == old.count("town")


def _may_have_a_mine(position: Position, hex: str, tile: Tile) -> bool:
    game = position.title.game
    return bool(game and hex in (position.mines or game.mine_cities) and tile.labels == (MINE_LABEL,))


def rotations(board: Board, hex: str, tile: Tile) -> list[Lay]:
    """Those that stay on the map, of which any that look alike count once."""
    links, looks = board.map.links(hex).keys(), dict[object, Lay]()
    for rotation in EDGES if not board.map.hexes[hex].fixed else ():
        if tile.exits(rotation) <= links:
            looks.setdefault(shape_of(tile, rotation).look, Lay(hex, tile, rotation))
    return list(looks.values())


def fitting(position: Position, hex: str) -> Iterator[Lay]:
    """Each tile that belongs on the hex, in each rotation that keeps what is printed there."""
    for tile, _, _ in position.title.tiles.values():
        if belongs(position, hex, tile):
            yield from (
                new for new in rotations(position.board, hex, tile) if keeps_printed_track(position, new)
            )


def keeps_printed_track(position: Position, new: PlacedTile | Lay) -> bool:
    printed, upgrades = (
        position.board.map.printed[new.hex],
        position.title.track.upgrades if position.title.track else (),
    )
    if any(new.hex in (each.hexes or ()) for each in upgrades):
        return printed.exits <= new.exits
    return keeps_track(printed, new, frozenset({"mine"}))


def waiting(board: Board, hex: str) -> frozenset[int]:
    """The edges that a neighbour's track comes up to."""
    links = board.map.links(hex).items()
    return frozenset([edge for edge, beyond in links if opposite(edge) in board.tiles[beyond].exits])


def joins(board: Board, new: PlacedTile | Lay) -> tuple[int, int]:
    """The higher, the better it joins its neighbours: how many it meets, and how few ends it leaves loose."""
    met = new.exits & waiting(board, new.hex)
    return len(met), len(met) - len(new.exits)
