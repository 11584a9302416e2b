"""These rules say which tiles could be on a hex by now, for a board that is entered as it stands."""

from collections.abc import Iterator

from hexgrid.board import Board
from hexgrid.coordinates import EDGES, opposite
from hexgrid.placed import Lay, PlacedTile
from hexgrid.shape import shape_of
from hexgrid.tile import TILE_COLORS, Tile
from hexgrid.upgrade import keeps_track
from titles.formats.track_rules import Upgrade
from titles.model.position import Position
from titles.model.title import Title
from titles.rules.succession import USUAL_TRACK, succession_of, tiles_named
from titles.rules.supply import tiles_left

_AGES = {color: age for age, color in enumerate(("white", *TILE_COLORS))}


def belongs(position: Position, hex: str, tile: Tile) -> bool:
    """Say whether the tile may be on the hex. A title's special lays are given the benefit of the doubt."""
    title = position.title
    track = title.track or USUAL_TRACK
    printed = title.map.hexes[hex].printed
    special = [name for upgrade in track.upgrades if _may_apply(upgrade, hex, printed) for name in upgrade.to]
    if track.resources.keys() & tile.labels:
        return all(hex in track.resources.get(label, ()) for label in tile.labels)
    special += [
        name for upgrade in track.upgrades if upgrade.private and printed.cities for name in upgrade.to
    ]
    special += track.drawn.get(hex, ())
    if tile.name in special or (tile.name in title.founding_tiles and tile.labels == printed.labels):
        return True
    if tile.name in track.special_tiles:
        return not any(tile.name in upgrade.to for upgrade in track.upgrades)
    if _AGES.get(tile.color, 0) <= _AGES.get(printed.color, len(_AGES)):
        return False
    for private in title.privates.values():
        if private.lays and hex in private.lays.hexes:
            special += private.lays.tiles
    older = [
        old for old in tiles_named(title, special) if _AGES.get(old.color, len(_AGES)) < _AGES[tile.color]
    ]
    earlier = [printed, *older]
    adders = [each.lays for each in title.privates.values() if each.lays and each.lays.adds]
    if not printed.stops and any(tile.stops and set(tile.kinds).issubset(lays.adds) for lays in adders):
        return True
    is_plain = not tile.stops and not tile.labels
    if is_plain and any(old.stops and set(old.kinds).issubset(track.removable) for old in earlier):
        return True
    successions = [succession_of(title, position.phase)]
    if hex in (position.source.mines or possible_mines(title, position.options)):
        successions.append(succession_of(title, position.phase, is_mine=True))
    return any(not succession.mismatch(hex, old, tile) for succession in successions for old in earlier)


def age(tile: Tile) -> int:
    """Return how late the tile's colour comes in a game."""
    return _AGES.get(tile.color, len(_AGES))


def upgrades(position: Position, hex: str) -> list[Lay]:
    """Return the lays that could come next on the hex in this phase, whichever company makes them."""
    title = position.title
    succession = succession_of(title, position.phase, hex in position.source.mines)
    left = tiles_left(title, position.board)
    lays = succession.successors(position.board.tiles[hex], None).lays
    return [new for new in lays if left[new.tile.name] != 0 and not is_too_early(position, new.tile)]


def is_too_early(position: Position, tile: Tile) -> bool:
    """Say whether no lay, special or early, could have put a tile of this colour down by this phase."""
    track = position.title.track
    colors = position.title.phases[position.phase].colors
    if tile.color not in TILE_COLORS or tile.color in colors or (track and tile.name in track.special_tiles):
        return False
    early = [private.places.tiles for private in position.title.privates.values() if private.places]
    early += [facts.home_tiles for facts in position.title.companies.values()]
    if any(tile.name in tiles for tiles in early):
        return False
    is_next = tile.color in TILE_COLORS[len(colors) :][:1]
    return not (track and track.early_upgrades and is_next and not tile.cities)


def _may_apply(upgrade: Upgrade, hex: str, printed: Tile) -> bool:
    if upgrade.hexes is None:
        return "town" in printed.kinds
    return hex in upgrade.hexes


def possible_mines(title: Title, options: frozenset[str]) -> tuple[str, ...]:
    """Return the hexes from which set-up draws the mines."""
    mines = (title.track or USUAL_TRACK).mines
    if mines and options.isdisjoint(mines.unless):
        return mines.hexes
    return ()


def rotations(board: Board, hex: str, tile: Tile) -> list[Lay]:
    """Return the rotations that stay on the map, of which any that look alike count once."""
    if board.map.hexes[hex].fixed:
        return []
    looks: dict[object, Lay] = {}
    for rotation in EDGES:
        if tile.name in board.map.overhanging or tile.exits(rotation) <= board.map.links(hex).keys():
            looks.setdefault(shape_of(tile, rotation).look, Lay(hex, tile, rotation))
    return list(looks.values())


def fitting(position: Position, hex: str) -> Iterator[Lay]:
    """Yield each tile that belongs on the hex, in each rotation that keeps what is printed there."""
    for tile, _, _ in position.title.tiles.values():
        if belongs(position, hex, tile):
            for new in rotations(position.board, hex, tile):
                if keeps_printed_track(position, new):
                    yield new


def keeps_printed_track(position: Position, new: PlacedTile | Lay) -> bool:
    printed = position.board.map.printed[new.hex]
    track = position.title.track or USUAL_TRACK
    if new.tile.name in track.special_tiles and not printed.places:  # it may cover the stubs printed there
        return True
    if any(new.hex in (upgrade.hexes or ()) for upgrade in track.upgrades):
        return printed.exits <= new.exits
    return keeps_track(printed, new, frozenset(track.temporary_stops))


def waiting(board: Board, hex: str) -> frozenset[int]:
    """Return the edges that a neighbour's track comes up to."""
    links = board.map.links(hex).items()
    return frozenset([edge for edge, beyond in links if opposite(edge) in board.tiles[beyond].exits])


def joins(board: Board, new: PlacedTile | Lay) -> tuple[int, int]:
    """Score how well a tile joins its neighbours: how many it meets, and how few ends it leaves loose."""
    met = new.exits & waiting(board, new.hex)
    return len(met), len(met) - len(new.exits)
