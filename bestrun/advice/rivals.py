"""This module finds what one company's moves do to the runs of others."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property

from bestrun.advice.moves import Threat
from bestrun.advice.turns import next_turn
from bestrun.advice.unions import takes_nothing_away
from bestrun.advice.what_if import made
from hexgrid.change import route_changes
from hexgrid.placed import Lay
from routes import solver
from routes.clock import Clock
from titles.model.move import Move
from titles.model.position import Position
from titles.rules.offers import legal_moves


class Rivals:
    """These are the other companies that have a train and a token."""

    def __init__(self, position: Position, clock: Clock) -> None:
        self.position = position
        self.clock = clock
        self._gains: dict[Hashable, dict[str, int]] = {}

    @cached_property
    def totals(self) -> dict[str, int]:
        return self._totals(self.position)

    def gains(self, after: Position) -> dict[str, int]:
        """Return what each rival's best run gains in the later position, if it changes."""
        before = self.position.board
        hexes = {lay.hex for lay in set(after.board.lays) ^ set(before.lays)}
        key = (route_changes(before, after.board, hexes), after.board.closed, after.markers)
        if key not in self._gains:
            totals = self._totals(after)
            changes = {id: totals.get(id, total) - total for id, total in self.totals.items()}
            self._gains[key] = {id: change for id, change in changes.items() if change}
        return self._gains[key]

    def _totals(self, position: Position) -> dict[str, int]:
        state = position.state
        totals = {}
        for id, company in state.companies.items():
            if id != position.company and company.trains and state.board.homes(id):
                self.clock.check()
                totals[id] = solver.best_total(Position.of(state, id).problem(), clock=self.clock)
        return totals


def worst_threat(position: Position, total: int, rival: str, clock: Clock) -> Threat | None:
    """Return the one lay or token of the rival's next turn that lowers the company's best run most."""
    state = position.state
    theirs = replace(next_turn(Position.of(state, rival)), doubts=())
    worst = None
    for move in sorted(legal_moves(theirs), key=lambda move: move.cost):
        clock.check()
        if _might_hurt(theirs, move):
            ours = Position.of(made(theirs, [move]).state, position.company)
            loss = total - solver.best_total(ours.problem(), clock=clock)
            if loss > (worst.loss if worst else 0):
                worst = Threat(rival, move, loss)
    return worst


def _might_hurt(position: Position, move: Move) -> bool:
    if move.kind != "tile" or not move.hex:
        return move.kind == "token"
    asked = position.title.board_questions
    lay = Lay(move.hex, position.title.tile(move.tile), move.rotation or 0)
    return bool(asked and asked.feeders) or not takes_nothing_away(position.board.tiles[move.hex], lay)
