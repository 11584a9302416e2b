"""This module says what had to be assumed, where it could change the advice."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bestrun.advice.options import reach_of
from titles.model.move import Move
from titles.model.position import Position
from titles.rules import destinations, fitting, tokens
from titles.rules.offers import private_moves, private_price
from titles.rules.track import TrackRules
from titles.rules.treasury import treasury_rules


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


def untried(position: Position, is_short_of_cash: bool, may_arrive: bool) -> Iterator[str]:
    """Yield each way to raise the run that is open to the company, and that no plan tries."""
    title = position.title
    state = position.source
    owner = position.owner
    id = position.company
    for_sale = [
        name for name in sorted(state.unbought or ()) if owner.at_hand is None or name in owner.at_hand
    ]
    bought = [name for name in for_sale if private_price(state, id, name) is not None]
    privates = {name: title.privates[name] for name in (*owner.privates, *bought)}
    unused = {name: each for name, each in privates.items() if state.uses.count(name) < each.uses}
    yield from [f"the power of {name}" for name, each in unused.items() if each.unplanned]
    yield from _deals(position)
    for name in sorted(state.unbought or ()):
        if title.marker_of(name) and title.privates[name].uses > 1 and set(state.had_turn) <= {id}:
            yield f"the marker of {name}, which its holder may move as the round opens"
    if tokens.token_rules(title).destination == "run" and destinations.is_due(state, id):
        yield "the destination token that a connection run brings"
    yield from _unplanned(position)
    money = treasury_rules(state)
    layers = [each for each in unused.values() if each.lays and each.lays.cubes != "only"]
    if money.acquires_privates and len(layers) > 1 and any(each.uses_lay for each in layers):
        yield "two privates on one lay"
    if stop := TrackRules(position).allowance.more_for:
        yield f"the further lay that a {stop} brings"
    if tokens.token_rules(title).several_in_hex and any(each.places for each in unused.values()):
        yield "two tokens on one hex"
    facts = position.company_facts
    if (
        may_arrive
        and facts.destination_city is None
        and len(position.board.tiles[facts.destination or ""].cities) > 1
    ):
        yield "another city for the destination token"
    has_none = tokens.spare_tokens(title, position.board, owner) == 0
    if facts.neutral_tokens and not has_none:
        yield "a neutral token"
    may_convert = position.phase in money.converts_in and not position.turn.first
    if may_convert and owner.books.shares != max(title.shares) and (has_none or is_short_of_cash):
        yield f"converting to {max(title.shares)} shares"


def _unplanned(position: Position) -> tuple[str, ...]:
    if position.title.track and not position.turn.has_run:
        return position.title.track.unplanned
    return ()


def _deals(position: Position) -> Iterator[str]:
    owner = position.owner
    means = math.inf if owner.books.cash is None else owner.books.cash
    offers = set(private_moves(position.source, replace(owner, at_hand=None)))
    if any(deal.cost <= means for deal in offers.difference(private_moves(position.source, owner))):
        yield "a private that only another player can sell"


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
    if source.unbought is None and any(hexes.intersection(each.blocks) for each in title.privates.values()):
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
