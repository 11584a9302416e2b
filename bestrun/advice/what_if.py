"""The best total after each of many changes to one position."""

from collections.abc import Hashable, Iterable, Sequence
from typing import cast

from bestrun.advice.moves import Move
from hexgrid.change import route_changes
from hexgrid.errors import BadInput, at, expect, quote, unknown
from routes import solver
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
    return totals


class WhatIf:
    """Options that are proven to make the same changes to the routes share one search."""

    def __init__(self, position: Position, total: int | None = None) -> None:
        """`total` is the position's best, if that is known."""
        self.position = position
        self.total = solver.best_total(position.problem()) if total is None else total
        self._by_changes: dict[Hashable, int] = {frozenset(): self.total}

    def total_after(self, changes: Sequence[Change]) -> int:
        before = after = self.position
        for change in changes:
            after = _made(after, change)
        if after.trains != before.trains:
            return self._search(after)
        hexes = {before.title.hex(change.hex) for change in changes}
        noticed = route_changes(before.board, after.board, hexes)
        if noticed not in self._by_changes:
            self._by_changes[noticed] = self._search(after)
        return self._by_changes[noticed]

    def _search(self, after: Position) -> int:
        """Most changes lose nothing, so poorer runs are looked at only if none is that good."""
        problem, floor = after.problem(), max(self.total - 1, 0)
        total = solver.best_total(problem, at_least=floor)
        return total if total > floor or not floor else solver.best_total(problem)


def _changes(option: object) -> Sequence[Change]:
    changes = option if isinstance(option, Sequence) and not isinstance(option, TileLay | Move) else [option]
    if isinstance(option, str) or not all(isinstance(change, TileLay | Move) for change in changes):
        raise BadInput(f"expected a TileLay, a Move or a sequence of them, but got {quote(option)}")
    return cast(Sequence[Change], changes)


def _made(position: Position, change: Change) -> Position:
    if isinstance(change, TileLay):
        return position.lay(change)
    kind, _, _, hex, tile, rotation, city, train = change
    if kind == "tile" and hex is not None and tile is not None:
        return position.lay(hex, tile, rotation or 0)
    if kind == "token" and hex is not None:
        return position.place_token(hex, city=city)
    if kind == "train" and train is not None:
        return position.with_trains([*position.trains, train])
    if kind in (needs := {"tile": "a hex and a tile", "token": "a hex", "train": "a train"}):
        raise BadInput(f"a {kind} move needs {needs[kind]}")
    raise unknown("kind of move", kind, needs)
