"""What cannot be so in a game of the title."""

from collections import Counter
from collections.abc import Iterator

from bestrun.slips.slip import Slip
from hexgrid.tile import TILE_COLORS
from titles.formats.title_rules import HexSet
from titles.model.position import Position
from titles.rules.fitting import belongs, keeps_printed_track, rotations

MOST_NAMED = 8


def impossibilities(position: Position) -> Iterator[Slip]:
    yield from _printed_track(position)
    if position.title.name:
        yield from _tiles(position)
        yield from _supply(position)
        yield from _trains(position)
        yield from _home(position)
    yield from _markers(position)


def _printed_track(position: Position) -> Iterator[Slip]:
    """It is the usual sign of a map whose letters count the other way."""
    board_map = position.board.map
    leaving = [
        hex
        for hex, placed in board_map.printed.items()
        if not placed.exits <= board_map.neighbors[hex].keys()
    ]
    if leaving and position.title.source:
        other = "rows" if board_map.letters == "columns" else "columns"
        yield Slip(
            f"printed track leaves the map at {', '.join(leaving[:MOST_NAMED])}. If the letters of this map "
            f'name {other}, the title needs letters = "{other}"',
            leaving[0],
        )


def _tiles(position: Position) -> Iterator[Slip]:
    title, board = position.title, position.board
    colors = title.phases[position.phase].colors
    ahead = TILE_COLORS[len(colors) :][:1] if title.track and title.track.early_upgrades else ()
    for hex, tile, rotation in board.lays:
        where = f"tile {tile.name} on {board.describe(hex)}"
        is_special = title.track is not None and tile.name in title.track.special_tiles
        if tile.name in title.tiles and not belongs(position, hex, tile):
            yield Slip(
                f"{where} does not belong there: its colour, "
                "label or stops do not follow from what is printed",
                hex,
            )
        elif not keeps_printed_track(position, board.tiles[hex]):
            better = [
                str(new.rotation) for new in rotations(board, hex, tile) if keeps_printed_track(position, new)
            ]
            hint = f"; did you mean {' or '.join(better)}?" if better else ""
            yield Slip(f"{where} breaks the track printed there at rotation {rotation}{hint}", hex)
        if (
            tile.color in TILE_COLORS
            and tile.color not in colors
            and not is_special
            and (tile.cities or tile.color not in ahead)
        ):
            yield Slip(f"{where} is {tile.color}, and phase {position.phase} has no {tile.color} tiles", hex)


def _supply(position: Position) -> Iterator[Slip]:
    title, lays = position.title, position.board.lays
    for name, count in Counter(lay.tile.name for lay in lays).items():
        copies = title.tiles[name].copies if name in title.tiles else None
        if copies is not None and count > copies:
            hexes = [lay.hex for lay in lays if lay.tile.name == name]
            yield Slip(f"tile {name} is on {', '.join(hexes)}, and the game has only {copies}", hexes[-1])


def _trains(position: Position) -> Iterator[Slip]:
    title, phases = position.title, list(position.title.phases)
    later = phases[phases.index(position.phase) + 1 :]
    sold = {title.phases[phase].on for phase in phases if phase not in later} - {None}
    for name in dict.fromkeys(position.train_names):
        if name in title.trains and title.trains[name].rusts_on in sold:
            yield Slip(f"a {name}-train has rusted by phase {position.phase}")
        if (kind := title.trains.get(name)) and kind.price is not None:
            starts = [phase for phase in phases if title.phases[phase].on == (kind.version_of or name)]
            first = kind.available_on if not starts else starts[0]
            if first in later:
                yield Slip(
                    f"a {name}-train comes only with phase {first}, and this is phase {position.phase}"
                )


def _home(position: Position) -> Iterator[Slip]:
    home, board = position.company_facts.home, position.board
    has_moved = board.map.neutral and any(
        token.hex == home and token.company is None for token in board.tokens
    )
    if (
        home
        and position.trains
        and not has_moved
        and all(city.hex != home for city in board.homes(position.company))
    ):
        yield Slip(f"{position.company} has no token on its home, {board.describe(home)}", home)


def _markers(position: Position) -> Iterator[Slip]:
    owned = position.title.owned_markers - {hexes.marker for hexes in position.title.stated(HexSet)}
    for hex, marker, company in position.markers:
        if marker in owned and not company:
            yield Slip(f"the {marker} marker on {hex} names no company, so it pays none", hex)
