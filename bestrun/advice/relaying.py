"""This module answers the commonest what-if, a few lays on hexes with no token, without making a position."""

from collections.abc import Hashable, Sequence

from hexgrid.change import joined_track
from hexgrid.placed import PlacedTile
from routes import engines
from routes.compile.lowering import Lineup, lower
from routes.compile.scenarios import scenarios
from routes.compile.scores import UNIT, UNTIED
from routes.compile.task import Task
from routes.model.joining import joining_of
from titles.model.move import Move
from titles.model.position import Position
from titles.rules.moves import may_set_off_more


class Relayer:
    """Such lays leave the trains' rules, the tokens and the full cities as they are, so those are kept."""

    def __init__(self, position: Position, total: int) -> None:
        self._title = position.title
        self._board = position.board
        self._company = position.company
        self._total = total
        self._lineups = _plain_lineups(position)
        self._ruled_out = position.board.hexes_with_pieces()
        if asked := position.title.board_questions:
            self._ruled_out.update([*asked.values, position.company_facts.home or ""])
        self._first_pass = engines.quick()
        self._totals: dict[Hashable, int | None] = {frozenset(): total}

    def total_after(self, moves: Sequence[Move]) -> int | None:
        """Return the proven best total, or None for other moves, or if it takes more to prove."""
        laid = {}
        for move in moves:
            if self._lineups is None or (placed := self._placed(move)) is None:
                return None
            laid[placed.hex] = placed
        changes = joined_track(self._board, laid)
        if changes not in self._totals:
            self._totals[changes] = self._search(list(laid.values()))
        return self._totals[changes]

    def _placed(self, move: Move) -> PlacedTile | None:
        hex = move.hex or ""
        supply = self._title.tiles.get(move.tile or "")
        if move.kind != "tile" or supply is None or hex not in self._board.tiles or hex in self._ruled_out:
            return None
        if may_set_off_more(self._title, move):
            return None
        return self._board.map.placed_tile(hex, supply.tile, move.rotation or 0)

    def _search(self, laid: list[PlacedTile]) -> int | None:
        """Look only for runs as good as today's, since few lays lose anything."""
        board = self._board.for_kernels(laid)
        floor = (self._total - 1) * UNIT
        score = floor
        for lineup in self._lineups or ():
            task = Task(board, self._company, lineup, score=score)
            self._first_pass(task, False)
            if not task.proven:
                return None
            score = task.score
        return score // UNIT if score > floor else None


def _plain_lineups(position: Position) -> list[Lineup] | None:
    """Return the lineup of each scenario, if the best of them is the best run, wherever track may lie."""
    asked = position.title.board_questions
    if asked and asked.feeders:
        return None
    problem = position.problem()
    if joining_of(problem):
        return None
    lineups = []
    for scenario in scenarios(problem):
        part, *others = scenario.parts
        if scenario.relaxed or others or part.compulsory or not part.runners:
            return None
        lineups.append(lower(part.runners, problem.board.map, problem.colors, UNTIED["total"]))
    return lineups
