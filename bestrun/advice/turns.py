"""This module grows the turns that are worth a search, one lay at a time.

Of the lays on a hex that change the routes alike, one stands for the rest. Another is followed up only on the
hexes where a later lay could tell them apart. For those that change nothing, laying nothing stands.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bestrun.advice.moves import cost_of
from bestrun.advice.what_if import made
from hexgrid.change import Effect, effect_of
from hexgrid.shape import shape_of
from hexgrid.tracing.network import Network, network, network_with_tokens
from routes.clock import Clock
from titles.model.move import Move, TileLay
from titles.model.position import Position
from titles.rules.moves import after
from titles.rules.offers import token_moves
from titles.rules.tokens import has_token, reachable_cities
from titles.rules.track import TrackRules

Hexes = tuple[str, ...] | None
"""None stands for anywhere."""
_NOTHING: tuple[frozenset[Hashable], str | None] = (frozenset(), None)


class Draft(NamedTuple):
    """A draft is a turn's lays, and its token if that has to come before one of them."""

    moves: tuple[Move, ...]
    rules: TrackRules
    follow_up: Hexes = None
    """This is where the next lay must go, if the turn is pointless without one."""


class DraftFinder:
    def __init__(self, position: Position, clock: Clock) -> None:
        self.position = position
        self.clock = clock
        self._effects: dict[Hashable, Effect] = {}

    def by_length(self) -> Iterator[list[Draft]]:
        """Yield the turns of no lay, then those of one, and so on."""
        turns = [Draft((), TrackRules(self.position))]
        while turns:
            yield [turn for turn in turns if turn.follow_up is None]
            turns = self._longer(turns)

    def can_pay(self, moves: Sequence[Move]) -> bool:
        cash = self.position.owner.books.cash
        return cash is None or cost_of(moves) <= max(cash, 0)

    def _longer(self, turns: list[Draft]) -> list[Draft]:
        """Of the orders in which the same moves can be made, the cheapest is kept."""
        longer: dict[Hashable, Draft] = {}
        for turn in turns:
            self.clock.check()
            lays = distinct_lays(turn.rules, turn.follow_up)
            for before, next_lays in ((turn, lays), *self._lays_behind_a_token(turn, lays)):
                for lay, follow_up in self._with_follow_ups(before, next_lays):
                    moves = (*before.moves, Move.of(lay))
                    rival = longer.get(key := (frozenset([move.deed for move in moves]), follow_up))
                    if self.can_pay(moves) and (rival is None or cost_of(moves) < cost_of(rival.moves)):
                        longer[key] = Draft(moves, before.rules.after(*lay[:3]), follow_up)
        return list(longer.values())

    def _lays_behind_a_token(
        self, turn: Draft, open_now: list[TileLay]
    ) -> Iterator[tuple[Draft, list[TileLay]]]:
        """From a new token, track can be traced back the way it came, and into a fork's other branch."""
        rules = turn.rules
        position = turn.rules.position
        if not (rules.track.token_between_lays and rules.has_lays_left() and has_token(position)):
            return
        cities = reachable_cities(rules.board, position.company)
        hexes = _opened(rules, network_with_tokens(rules.board, position.company, cities), turn.follow_up)
        if not hexes:
            return
        for token in token_moves(position):
            then = rules.with_position(Position.of(after(position.state, token._replace(cost=0))))
            within = _opened(rules, network(then.board, position.company), hexes)
            lays = [lay for lay in distinct_lays(then, within) if lay not in open_now]
            yield Draft((*turn.moves, token), then), lays

    def _with_follow_ups(self, turn: Draft, lays: list[TileLay]) -> Iterator[tuple[TileLay, Hexes]]:
        rules = turn.rules
        for hex, options in groupby(lays, key=lambda lay: lay.hex):
            then = rules.with_position(rules.position, rules.laid(hex))
            # A lay that gives back the last copy of a tile matters, since the next might use it anywhere.
            standing = {} if rules.is_scarce(rules.board.tiles[hex].tile, 1) else {_NOTHING: frozenset[str]()}
            for lay in sorted(options, key=lambda lay: lay.cost):
                changes, loose_ends = self._effect(turn, lay)
                alike = [key for key in ((changes, None), (changes, lay.tile)) if key in standing]
                if not alike:
                    is_scarce = rules.is_scarce(rules.title.tiles[lay.tile].tile, rules.allowance.tiles + 1)
                    standing[changes, lay.tile if is_scarce else None] = loose_ends
                    yield lay, None
                elif hexes := tuple(then.open_hexes(sorted(loose_ends | standing[alike[0]]))):
                    yield lay, hexes

    def _effect(self, turn: Draft, lay: TileLay) -> Effect:
        """Only the turn's lays on its loose ends have a bearing on it, so many turns share each effect."""
        hexes = {lay.hex}
        while True:
            earlier = tuple([move.deed for move in turn.moves if move.tile and move.hex in hexes])
            if (effect := self._effects.get(key := (lay[:3], earlier))) is None:
                board = made(self.position, [move for move in turn.moves if move.deed in earlier]).board
                tile = self.position.title.tiles[lay.tile].tile
                effect = self._effects[key] = effect_of(board, lay.hex, tile, lay.rotation)
            met = {move.hex for move in turn.moves if move.hex and move.hex in effect.loose_ends}
            if met <= hexes:
                return effect
            hexes |= met


def _opened(rules: TrackRules, wider: Network, within: Hexes) -> tuple[str, ...]:
    """Return the hexes on which the wider network might allow a lay that is not allowed now."""
    before = network(rules.board, rules.position.company).edges
    after = wider.edges
    if within is None:
        within = tuple(after)
    changed = [
        hex
        for hex in within
        if after.get(hex) != before.get(hex)
        and (rules.minds_direction or rules.board.tiles[hex].exits.isdisjoint(before.get(hex, ())))
    ]
    return tuple(rules.open_hexes(changed))


def distinct_lays(rules: TrackRules, within: Iterable[str] | None = None) -> list[TileLay]:
    """Return the legal lays, less the rotations of a plain or one-stop tile that look like an earlier one."""
    looks: dict[Hashable, TileLay] = {}
    for lay in rules.lays(within):
        look = shape_of(rules.title.tiles[lay.tile].tile, lay.rotation).look
        looks.setdefault((lay.hex, lay.tile, look), lay)
    return list(looks.values())
