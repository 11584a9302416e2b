"""The best total after each of many changes to one position."""

from collections.abc import Hashable, Iterable, Sequence
from typing import cast

from bestrun.advice.moves import Move
from bestrun.advice.purchases import after_buying
from bestrun.doubts import sure_total
from hexgrid.change import route_changes
from hexgrid.support.errors import BadInput, at, expect, quote, unknown
from routes import solver
from routes.clock import Clock
from titles.model.position import Position, TileLay

Change = TileLay | Move
Option = Change | Sequence[Change]


def totals_after(position: Position, options: Iterable[Option]) -> list[int]:
    """The proven best total after each option: a `TileLay`, a `Move`, or a sequence of them made in order.

    Whether the rules allow an option is not asked. Raises `BadInput` for one that does not fit the board.
    """
    expect(position, Position, "see Position.from_dict")
    what_if, totals = WhatIf(position), []
    for number, option in enumerate(options):
        with at(f"options[{number}]"):
            totals.append(what_if.total_after(_changes(option)))
            if position.doubts:
                sure_total(made(position, _changes(option)), totals[-1])
    return totals


class WhatIf:
    """Options that are proven to make the same changes to the routes share one search."""

    def __init__(self, position: Position, total: int | None = None, clock: Clock = solver.NO_LIMIT) -> None:
        """`total` is the position's best, if that is known.

        A search raises `OutOfTime` if the clock runs out.
        """
        self.position, self.clock = position, clock
        self.total = solver.best_total(position.problem(), clock=clock) if total is None else total
        self._by_changes: dict[Hashable, int] = {frozenset(): self.total}

    def total_after(self, changes: Sequence[Change]) -> int:
        after = made(self.position, changes, self.clock)
        if after.trains != self.position.trains or after.phase != self.position.phase:
            return self._search(after)
        noticed = self.noticed(after, changes)
        if noticed not in self._by_changes:
            self._by_changes[noticed] = self._search(after)
        return self._by_changes[noticed]

    def total_if_over(self, after: Position, noticed: Hashable, floor: int) -> int | None:
        """For a position with the same trains. It is quicker to prove that no run is that good."""
        if noticed not in self._by_changes:
            self.clock.check()
            if (total := solver.best_total(after.problem(), at_least=floor, clock=self.clock)) == floor:
                return None
            self._by_changes[noticed] = total
        return self._by_changes[noticed] if self._by_changes[noticed] > floor else None

    def is_over(self, after: Position, floor: int) -> bool:
        self.clock.check()
        return solver.best_total(after.problem(), at_least=floor, clock=self.clock) > floor

    def noticed(self, after: Position, changes: Sequence[Change]) -> Hashable:
        hexes = {after.title.hex(change.hex) for change in changes if change.hex}
        return route_changes(self.position.board, after.board, hexes)

    def _search(self, after: Position) -> int:
        """Most changes lose nothing, so poorer runs are looked at only if none is that good."""
        self.clock.check()
        problem, floor = after.problem(), self.total - 1
        total = solver.best_total(problem, at_least=floor, clock=self.clock)
        return total if total > floor else solver.best_total(problem, clock=self.clock)


def made(position: Position, changes: Iterable[Change], clock: Clock = solver.NO_LIMIT) -> Position:
    for change in changes:
        position = _made(position, change, clock)
    return position


def _changes(option: object) -> Sequence[Change]:
    changes = option if isinstance(option, Sequence) and not isinstance(option, TileLay | Move) else [option]
    if isinstance(option, str) or not all(isinstance(change, TileLay | Move) for change in changes):
        raise BadInput(f"expected a TileLay, a Move or a sequence of them, but got {quote(option)}")
    return cast(Sequence[Change], changes)


def _made(position: Position, change: Change, clock: Clock) -> Position:
    if isinstance(change, TileLay):
        return position.lay(change)
    kind, _, _, hex, tile, rotation, city, train = change
    if kind == "tile" and hex is not None and tile is not None:
        return position.lay(hex, tile, rotation or 0)
    if kind == "token" and hex is not None:
        return position.place_token(hex, city=city)
    if kind == "train" and train is not None:
        return after_buying(position, train, clock)
    if kind in (needs := {"tile": "a hex and a tile", "token": "a hex", "train": "a train"}):
        raise BadInput(f"a {kind} move needs {needs[kind]}")
    raise unknown("kind of move", kind, needs)
