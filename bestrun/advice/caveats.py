"""This module says what had to be assumed, where it could change the advice."""

from collections.abc import Iterator, Sequence

from bestrun.advice.options import reach_of
from titles.model.move import Move
from titles.model.position import Position
from titles.rules import fitting, tokens


def caveats(position: Position, advised: Sequence[Move]) -> tuple[str, ...]:
    """`advised` are the moves that gain, alone or in a plan."""
    found = [*_on_track(position, advised), *_on_tokens(position, advised)]
    source = position.source
    if source.depot is None and not source.on_sale and any(move.train for move in advised):
        found.append(
            "The position does not give `on_sale`, so this phase's trains and the next type are assumed."
        )
    if position.owner.books.cash is None and any(move.cost > 0 and not move.train for move in advised):
        found.append(f"{position.company}'s `cash` is not known, so every move is taken to be affordable.")
    return tuple(found)


def _on_track(position: Position, advised: Sequence[Move]) -> Iterator[str]:
    title = position.title
    source = position.source
    if position.turn.has_run:
        return
    if not title.tiles:
        yield f"Tile advice is missing: {title.name or 'this board'} lists no tiles."
    elif not title.track:
        yield "The title has no [track] section, so the usual rules for tiles are assumed."
    mines = [] if source.mines else fitting.possible_mines(title, position.options)
    if any(hex in reach_of(position).edges and not position.board.tiles[hex].paths for hex in mines):
        yield "The position does not give `mines`, so no empty city is taken to have one."
    hexes = {
        move.hex for move in advised if move.tile and move.hex and not position.board.tiles[move.hex].paths
    }
    kept = [*title.lines.values(), *[each.blocks for each in title.privates.values()]]
    if source.unbought is None and any(map(hexes.intersection, kept)):
        yield "The position does not give `unbought`, so no private is taken to block a hex."


def _on_tokens(position: Position, advised: Sequence[Move]) -> Iterator[str]:
    title = position.title
    board = position.board
    if any(move.kind == "token" for move in advised):
        if tokens.spare_tokens(title, board, position.owner) is None:
            yield f"{position.company}'s `spare_tokens` are not known, so one is assumed."
        if not tokens.keeps_slots(title):
            yield "Reserved slots are taken to be free."
    if position.source.depot is None and tokens.has_token(position):
        open_cities = tokens.cities_for(position.state, position.company)
        if any(city not in open_cities for city in tokens.reachable_cities(board, position.company)):
            yield "A home slot is kept for each company that has no token and is not under `removed`."
