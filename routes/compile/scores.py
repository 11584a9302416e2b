"""The engines maximise one integer, the *score*: the objective, and in its low bits what breaks a tie."""

from typing import NamedTuple

from hexgrid.support.limits import Limit
from routes.model.problem import Aim, Objective
from routes.model.run import Run

UNIT = 1 << 24
NO_SCORE = -(1 << 48)  # below that of any run
# Within this, a tie-break stays under half a unit, and a score is exact in an int64 and in a double.
MONEY = Limit("for all the money within reach, times the number of trains", 5_000_000)


class Weights(NamedTuple):
    """These are what one unit of each kind of money scores."""

    revenue: int
    subsidy: int

    def of(self, is_subsidy: bool) -> int:
        return self.subsidy if is_subsidy else self.revenue

    def score(self, run: Run) -> int:
        return run.revenue * self.revenue + run.subsidy * self.subsidy


WEIGHTS: dict[Aim, Weights] = {
    "total": Weights(UNIT, UNIT - 1),
    "revenue": Weights(UNIT, 1),
    "subsidy": Weights(1, UNIT),
}
# A caller who wants only the best figure need not have ties looked into.
UNTIED: dict[Objective, Weights] = {"total": Weights(UNIT, UNIT), "revenue": Weights(UNIT, 0)}


def objective_of(score: int) -> int:
    """Return the objective of a run with this score, which no run that scores less can beat."""
    return (score + UNIT // 2) // UNIT
