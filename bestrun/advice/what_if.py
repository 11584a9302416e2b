"""This module finds the best total after each of many changes to one position."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

from bestrun.advice.purchases import after_buying
from bestrun.advice.relaying import Relayer
from hexgrid.change import route_changes
from routes import solver
from routes.clock import Clock
from titles.model.move import Move, TileLay
from titles.model.position import Position
from titles.model.title import DESTINATION
from titles.rules import moves
from titles.rules.tokens import token_rules

Change = TileLay | Move


class WhatIf:
    """Options that are proven to make the same changes to the routes share one search."""

    def __init__(self, position: Position, total: int | None = None, clock: Clock = solver.NO_LIMIT) -> None:
        """`total` is the position's best, if known. A search raises `OutOfTime` if the clock runs out."""
        self.position = position
        self.clock = clock
        self.total = solver.best_total(position.problem(), clock=clock) if total is None else total
        self._by_changes: dict[Hashable, int] = {frozenset(): self.total}

    @cached_property
    def _relayer(self) -> Relayer | None:
        if _may_arrive(self.position):
            return None
        return Relayer(self.position, self.total)

    def total_after(self, changes: Sequence[Change]) -> int:
        self.clock.check()
        if relayer := self._relayer:
            total = relayer.total_after([change.as_move() for change in changes])
            if total is not None:
                return total
        after = made(self.position, changes, self.clock)
        noticed = self.noticed(after, changes)
        if noticed not in self._by_changes:
            self._by_changes[noticed] = self._search(after)
        return self._by_changes[noticed]

    def total_if_over(self, after: Position, noticed: Hashable, floor: int) -> int | None:
        """Return the best total if it is over `floor`, which is quicker. The trains must be unchanged."""
        if noticed not in self._by_changes:
            self.clock.check()
            if (total := solver.best_total(after.problem(), at_least=floor, clock=self.clock)) == floor:
                return None
            self._by_changes[noticed] = total
        if self._by_changes[noticed] > floor:
            return self._by_changes[noticed]
        return None

    def noticed(self, after: Position, changes: Sequence[Change]) -> Hashable:
        """Return all that routes could notice of the changes."""
        before = self.position
        hexes = {after.title.hex(change.hex) for change in changes if change.hex}
        if after.source is before.source:
            return route_changes(before.board, after.board, hexes)
        hexes.update(lay.hex for lay in set(after.board.lays) ^ set(before.board.lays))  # events lay some
        noticed = route_changes(before.board, after.board, hexes)
        is_board_alone = _apart_from_the_board(after) == _apart_from_the_board(before)
        if is_board_alone:
            return noticed
        return (noticed, _apart_from_the_board(after))

    def _search(self, after: Position) -> int:
        """Most changes lose nothing, so poorer runs are looked at only if none is that good."""
        self.clock.check()
        problem = after.problem()
        floor = self.total - 1
        total = solver.best_total(problem, at_least=floor, clock=self.clock)
        if total > floor:
            return total
        return solver.best_total(problem, clock=self.clock)


def made(position: Position, changes: Iterable[Change], clock: Clock = solver.NO_LIMIT) -> Position:
    for change in changes:
        position = _made(position, change, clock)
    return position


def _apart_from_the_board(position: Position) -> Hashable:
    return (
        position.trains,
        position.phase,
        position.markers,
        position.flags,
        position.privates,
        position.board.closed,
    )


def _made(position: Position, change: Change, clock: Clock) -> Position:
    """Make one change. Where it sets nothing off, only the board changes, which is several times quicker."""
    move = change.as_move()
    if move.kind == "train":
        return after_buying(position, move, clock)
    if move.hex and not (moves.may_set_off_more(position.title, move) or _may_arrive(position)):
        if move.kind == "tile" and move.tile is not None:
            return position.lay(move.hex, move.tile, move.rotation or 0)
        if move.kind == "token":
            return position.place_token(move.hex, city=move.city)
    return Position.of(moves.after(position.state, move._replace(cost=0)))


def _may_arrive(position: Position) -> bool:
    """Say whether the company might yet place a destination token, which changes its run."""
    return (
        token_rules(position.title).destination == "token"
        and bool(position.company_facts.destination)
        and DESTINATION not in position.flags
    )
