"""This module finds what cannot be so in a game of the title."""

from collections import Counter
from collections.abc import Iterator

from bestrun.slips.slip import Slip, suggestion
from titles.formats.title_rules import HexSet
from titles.model.position import Position
from titles.rules.fitting import belongs, is_too_early, keeps_printed_track, rotations
from titles.rules.succession import has_begun
from titles.rules.trains import first_phase, rusted_types

MAX_NAMED = 8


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
    leaving = [hex for hex, tile in board_map.printed.items() if tile.exits - board_map.neighbors[hex].keys()]
    if leaving and position.title.source:
        other = "rows" if board_map.letters == "columns" else "columns"
        yield Slip(
            f"printed track leaves the map at {', '.join(leaving[:MAX_NAMED])}. If the letters of this map "
            f'name {other}, the title needs letters = "{other}"',
            leaving[0],
        )


def _tiles(position: Position) -> Iterator[Slip]:
    board = position.board
    for hex, tile, rotation in board.lays:
        where = f"tile {tile.name} on {board.describe(hex)}"
        if tile.name in position.title.tiles and not belongs(position, hex, tile):
            reason = "its colour, label or stops do not follow from what is printed"
            yield Slip(f"{where} does not belong there: {reason}", hex)
        elif not keeps_printed_track(position, board.tiles[hex]):
            fitting = [new for new in rotations(board, hex, tile) if keeps_printed_track(position, new)]
            hint = suggestion(fitting)
            yield Slip(f"{where} breaks the track printed there at rotation {rotation}{hint}", hex)
        if is_too_early(position, tile):
            yield Slip(f"{where} is {tile.color}, and phase {position.phase} has no {tile.color} tiles", hex)


def _supply(position: Position) -> Iterator[Slip]:
    title = position.title
    lays = position.board.lays
    for name, count in Counter(lay.tile.name for lay in lays).items():
        copies = title.tiles[name].copies if name in title.tiles else None
        if copies is not None and count > copies:
            hexes = [lay.hex for lay in lays if lay.tile.name == name]
            yield Slip(f"tile {name} is on {', '.join(hexes)}, and the game has only {copies}", hexes[-1])


def _trains(position: Position) -> Iterator[Slip]:
    cards = position.owner.trains
    warranted = {card.name for card in cards} - {card.name for card in cards if not card.warranties}
    rusted = set(rusted_types(position.state)) - warranted
    for name in dict.fromkeys(position.train_names):
        if name in rusted:
            yield Slip(f"a {name}-train has rusted by phase {position.phase}")
        first = first_phase(position.title, name)
        if not has_begun(position.title, first, position.phase):
            yield Slip(f"a {name}-train comes only with phase {first}, and this is phase {position.phase}")


def _home(position: Position) -> Iterator[Slip]:
    home = position.company_facts.home
    board = position.board
    is_neutral = any(token.hex == home and token.company is None for token in board.tokens)
    is_held = any(city.hex == home for city in board.homes(position.company))
    if home and position.trains and not is_held and not (board.map.neutral and is_neutral):
        yield Slip(f"{position.company} has no token on its home, {board.describe(home)}", home)


def _markers(position: Position) -> Iterator[Slip]:
    owned = position.title.owned_markers - {hexes.marker for hexes in position.title.stated(HexSet)}
    for hex, marker, company in position.markers:
        if marker in owned and not company:
            yield Slip(f"the {marker} marker on {hex} names no company, so it pays none", hex)
