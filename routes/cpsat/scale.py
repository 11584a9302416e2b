"""A scale gives smaller scores in the same order. CP-SAT's linear relaxation works badly with large ones."""

from collections.abc import Iterable

from ortools.sat.python.cp_model import IntVar

from routes.compile.scores import UNIT, objective_of


class Scale:
    def __init__(self, terms: Iterable[tuple[IntVar, int]]) -> None:
        """Make a scale for any sum of these variables, each with its score."""
        ties = ((abs(score - objective_of(score) * UNIT), variable) for variable, score in terms)
        self.max_tie = sum(tie * max(variable.proto.domain) for tie, variable in ties if tie)
        self.unit = 2 * self.max_tie + 1

    def down(self, score: int) -> int:
        """Return the highest that a sum can be here if it scores no more than this."""
        objective = objective_of(score)
        return objective * self.unit + max(min(score - objective * UNIT, self.max_tie), -self.max_tie - 1)

    def up(self, scaled: int) -> int:
        objective = (scaled + self.max_tie) // self.unit
        return objective * UNIT + scaled - objective * self.unit
