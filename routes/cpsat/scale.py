"""Scores in smaller numbers, in the same order. CP-SAT's linear relaxation works badly with large ones."""

from collections.abc import Iterable

from ortools.sat.python.cp_model import IntVar

from routes.compile.scores import UNIT, objective_of


class Scale:
    def __init__(self, terms: Iterable[tuple[IntVar, int]]) -> None:
        """For any sum of these variables, each with its score."""
        ties = ((abs(score - objective_of(score) * UNIT), variable) for variable, score in terms)
        self.most_tie = sum(tie * max(variable.proto.domain) for tie, variable in ties if tie)
        self.unit = 2 * self.most_tie + 1

    def down(self, score: int) -> int:
        """The highest that a sum can be here if it scores no more than this."""
        objective = objective_of(score)
        return objective * self.unit + max(min(score - objective * UNIT, self.most_tie), -self.most_tie - 1)

    def up(self, scaled: int) -> int:
        objective = (scaled + self.most_tie) // self.unit
        return objective * UNIT + scaled - objective * self.unit
