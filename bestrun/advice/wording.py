"""This module puts moves in words that a player can act on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bestrun.advice.moves import Plan
from bestrun.advice.purchases import after_buying, for_next_run
from bestrun.advice.turns import is_cube, next_turn
from bestrun.single_rules import interest_rate
from hexgrid.placed import PlacedTile
from titles.model.move import Move
from titles.model.position import Position
from titles.model.state import GameState
from titles.model.title import DESTINATION
from titles.rules import moves, tokens, treasury


def describe_plan(position: Position, plan: Plan) -> str:
    words, position = _in_turn(position, plan.moves)
    if not plan.later:
        return words
    return f"{words or 'nothing now'}; next turn, {_in_turn(next_turn(position), plan.later)[0]}"


def _in_turn(position: Position, made: Sequence[Move]) -> tuple[str, Position]:
    words = []
    for move in made:
        words.append(describe_move(position, move))
        position = _after(position, move)
    return ", then ".join(words), position


def describe_move(position: Position, move: Move) -> str:
    if move.kind == "train":
        return _purchase(position, move)
    after = _after(position, move)
    words = _deed(position, after, move)
    if move.private and move.kind != "private":
        words = f"use {move.private} to {words}"
    return _with_effects(words, _effects(position, after, move))


def _after(position: Position, move: Move) -> Position:
    return Position.of(moves.after(position.state, move))


def _deed(position: Position, after: Position, move: Move) -> str:
    if move.kind == "loan":
        return f"take a loan of {position.title.money(-move.cost)}"
    if move.kind == "private":
        deed = f"buy {move.private} for {position.title.money(move.cost)}"
        return f"close {move.private}" if position.title.privates[move.private or ""].serves_closed else deed
    if not move.hex:
        return f"buy the {move.flag}"
    board = position.board
    place = board.describe(move.hex)
    match move.kind:
        case "tile" if is_cube(position.title, move):
            return f"put a builder cube on {place}"
        case "tile":
            joining = _joining(board.tiles[move.hex], after.board.tiles[move.hex])
            return f"lay tile {move.tile} on {place}{joining}"
        case "destination":
            return f"place the destination token on {place}"
        case "pass":
            return f"open the pass at {place}"
        case "marker":
            return f"put the {move.marker} marker on {place}"
    cities = board.tiles[move.hex].cities
    if len(cities) > 1:
        neighbors = [hop.next_hex for hop in cities[move.city or 0].exits if hop.next_hex]
        place += f", in the city towards {_listed(neighbors)}" if neighbors else f", in city {move.city}"
    return f"place a token on {place}"


def _joining(old: PlacedTile, new: PlacedTile) -> str:
    """Name the neighbours that the new track joins, which says how the tile lies."""
    joins = [edges for edges in _joins(new) if edges not in _joins(old)] or _joins(new)
    neighbors = new.site.neighbors
    groups = [_listed(sorted([neighbors[edge] for edge in edges])) for edges in joins]
    if not groups:
        return ""
    verb = "towards" if all(len(edges) == 1 for edges in joins) else "joining"
    return f", {verb} {', and '.join(groups)}"


def _joins(placed: PlacedTile) -> list[frozenset[int]]:
    """Return the edges that each stop or junction joins, and those of each plain path."""
    joined: dict[object, set[int]] = defaultdict(set)
    for path in placed.paths:
        node = next((end for end in path[:2] if end.kind != "edge"), path)
        joined[node].update(end.number for end in path[:2] if end.kind == "edge")
    return list(dict.fromkeys(frozenset(edges) for edges in joined.values() if edges))


def _effects(before: Position, after: Position, move: Move) -> Iterator[str]:
    title = before.title
    was = before.owner.books
    now = after.owner.books
    if (borrowed := (now.loans or 0) - (was.loans or 0)) > 0:
        if move.kind != "loan":
            yield "takes a loan" if borrowed == 1 else f"takes {borrowed} loans"
        yield f"costs {title.money(borrowed * _interest(after.source))} a round in interest"
        if now.price and now.price != was.price:
            yield f"lowers the share price to {title.money(now.price)}"
    if move.kind != "destination" and DESTINATION in after.owner.goals_met - before.owner.goals_met:
        yield f"meets {before.company}'s destination goal, {_reward(before, after, move)}"


def _interest(state: GameState) -> int:
    """Return the interest on one loan, at the rate that the loans now held would set."""
    if state.title.game:
        return interest_rate(state.title, sum([each.books.loans or 0 for each in state.companies.values()]))
    return treasury.treasury_rules(state).interest


def _reward(before: Position, after: Position, move: Move) -> str:
    place = before.board.describe(before.company_facts.destination or "")
    match tokens.token_rules(before.title).destination:
        case "token":
            return f"for a token on {place}"
        case "run":
            return f"for a connection run to {place}"
    was = before.owner.books.cash
    now = after.owner.books.cash
    if was is None or now is None:
        return "for capital and a token"
    return f"for {before.title.money(now - was + move.cost)} and a token"


def _purchase(position: Position, move: Move) -> str:
    after = after_buying(position, move)
    had = [*for_next_run(position).train_names, move.train]
    gone = Counter(had) - Counter([*after.train_names, move.trade_in])
    effects = []
    if after.phase != position.phase:
        effects.append(f"starts phase {after.phase}")
    if gone:
        effects.append(f"runs without the {', '.join(map(str, gone.elements()))}")
    words = f"buy a {move.train}-train"
    if move.trade_in:
        words = f"trade the {move.trade_in} for a {move.train}-train"
    if move.private:
        words = f"use {move.private} to {words}"
    return _with_effects(words, effects)


def _with_effects(words: str, effects: Iterable[str]) -> str:
    if listed := list(effects):
        return f"{words}, which {_listed(listed)}"
    return words


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
