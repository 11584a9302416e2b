"""The best whole turn: the lays and the token that raise the run most together.

Turns that make the same changes to the routes are one *outcome*, of which only the cheapest is kept. A token
never opens a lay that was closed, so it always comes last.
"""

from collections.abc import Callable, Hashable, Iterator
from itertools import combinations
from typing import NamedTuple

from bestrun.advice import prospects
from bestrun.advice.moves import Move, Plan, tile_move
from bestrun.advice.what_if import WhatIf, made
from hexgrid.change import loose_ends
from titles.model.position import Position, TileLay
from titles.play.rulebooks import track_rules
from titles.track.rules import TrackRules


class _Outcome(NamedTuple):
    moves: tuple[Move, ...]
    position: Position

    @property
    def cost(self) -> int:
        return sum(move.cost for move in self.moves)


class _Begun(NamedTuple):
    """The first lays of a turn."""

    moves: tuple[Move, ...]
    rules: TrackRules
    follow_up: tuple[str, ...] | None
    """Where the next lay must go, if the last is pointless without one."""


_UNKNOWN = frozenset({""})


class Planner:
    """`plans` are the best so far, whenever time runs out."""

    def __init__(self, what_if: WhatIf, count: int, progress: Callable[[int, int | None], None]) -> None:
        self.what_if, self.position, self.count, self.progress = what_if, what_if.position, count, progress
        self.plans: list[Plan] = []
        self._loose_ends: dict[Hashable, frozenset[str] | None] = {}
        """By first lay. They hold for it as a later one too, unless a lay before it touches them."""
        self._gains: dict[frozenset[Hashable], int] = {}
        """By its moves, the gain of each turn that has beaten all its own parts."""

    def search(self) -> None:
        done = 0
        for outcomes in self._lays_by_length():
            for noticed, outcome in outcomes.items():
                self._weigh(outcome, noticed)
                self._try_tokens(outcome)
                self.progress(done := done + 1, None)

    def _lays_by_length(self) -> Iterator[dict[Hashable, _Outcome]]:
        """Each outcome, once for each number of lays that makes it cheaper than fewer do."""
        cheapest: dict[Hashable, int] = {frozenset(): 0}
        turns = [_Begun((), track_rules(self.position), None)]
        yield {frozenset(): _Outcome((), self.position)}
        while turns := self._longer(turns):
            outcomes: dict[Hashable, _Outcome] = {}
            for moves, rules, _ in [turn for turn in turns if turn.follow_up is None]:
                self.what_if.clock.check()
                outcome, noticed = (
                    _Outcome(moves, rules.position),
                    self.what_if.noticed(rules.position, moves),
                )
                if outcome.cost < cheapest.get(noticed, outcome.cost + 1):
                    cheapest[noticed], outcomes[noticed] = outcome.cost, outcome
            yield outcomes

    def _longer(self, turns: list[_Begun]) -> list[_Begun]:
        """With one more lay. Of the orders in which the same tiles can be laid, the cheapest is kept."""
        longer: dict[Hashable, _Begun] = {}
        for before, rules, within in turns:
            self.what_if.clock.check()
            for lay in distinct_lays(rules, within):
                moves = (*before, tile_move(lay))
                follow_up = self._follow_up(rules, before, lay)
                rival = longer.get(key := (frozenset(map(_identity, moves)), follow_up))
                if (
                    follow_up != ()
                    and self._can_pay(moves)
                    and (rival is None or _cost(moves) < _cost(rival.moves))
                ):
                    longer[key] = _Begun(moves, rules.after(*lay[:3]), follow_up)
        return list(longer.values())

    def _follow_up(self, rules: TrackRules, before: tuple[Move, ...], lay: TileLay) -> tuple[str, ...] | None:
        """For a lay that changes no route, the hexes on which the next could give it a point.

        Otherwise None.
        """
        board, replaced = rules.board, rules.board.tiles[lay.hex].tile
        if replaced.name in rules.title.tiles and rules.lacking(replaced):
            return None  # it gives back the last copy of a tile, which the next lay might use anywhere
        ends = self._loose_ends.get(lay[:3], _UNKNOWN)
        if ends is _UNKNOWN or not {move.hex for move in before}.isdisjoint(ends or [lay.hex]):
            ends = loose_ends(
                board, board.lay(lay.hex, rules.title.tiles[lay.tile].tile, lay.rotation), lay.hex
            )
            if not before:
                self._loose_ends[lay[:3]] = ends
        if ends is None:
            return None
        then = type(rules)(rules.position, (*rules.earlier, rules.laid(lay.hex)))
        return tuple(hex for hex in sorted(ends) if then.is_open(hex))

    def _try_tokens(self, outcome: _Outcome) -> None:
        for token in prospects.token_moves(outcome.position):
            moves = (*outcome.moves, token)
            if self._can_pay(moves):
                after = made(outcome.position, [token])
                self._weigh(_Outcome(moves, after), self.what_if.noticed(after, moves))

    def _can_pay(self, moves: tuple[Move, ...]) -> bool:
        return self.position.cash is None or _cost(moves) <= self.position.cash

    def _weigh(self, outcome: _Outcome, noticed: Hashable) -> None:
        """A turn is a plan only if it gains more than each of its parts, and enough to be among the best."""
        moves = [_identity(move) for move in outcome.moves]
        parts = (frozenset(part) for size in range(len(moves)) for part in combinations(moves, size))
        floor = max([0, *(self._gains.get(part, 0) for part in parts)])
        if len(self.plans) == self.count:
            last = self.plans[-1]
            floor = max(floor, last.gain - 1 if outcome.cost < last.cost else last.gain)
        total = self.what_if.total_if_over(outcome.position, noticed, self.what_if.total + floor)
        if total is not None:
            plan = Plan(outcome.moves, total - self.what_if.total)
            self._gains[frozenset(moves)] = plan.gain
            self.plans = sorted(
                [*self.plans, plan], key=lambda each: (-each.gain, each.cost, len(each.moves))
            )[: self.count]


def _identity(move: Move) -> Hashable:
    return move[3:]


def _cost(moves: tuple[Move, ...]) -> int:
    return sum([move.cost for move in moves])


def distinct_lays(rules: TrackRules, within: tuple[str, ...] | None = None) -> list[TileLay]:
    """The legal lays, less the rotations of a plain or one-stop tile that look like an earlier one."""
    looks: dict[Hashable, TileLay] = {}
    for lay in rules.lays(within):
        paths = rules.board.map.place(lay.hex, rules.title.tiles[lay.tile].tile, lay.rotation).paths
        looks.setdefault(
            (lay.hex, lay.tile, frozenset([(frozenset(path[:2]), path.gauge) for path in paths])), lay
        )
    return list(looks.values())
