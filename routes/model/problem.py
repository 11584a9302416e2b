"""A problem is the question put to the solver: these trains, this company, this board."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from hexgrid.board import Board
from hexgrid.placed import Place
from hexgrid.support import limits
from routes.model.rules import Require
from routes.model.run import Run
from routes.model.run_rules import OneRoute, RunRule
from routes.model.stops import Stops
from routes.model.train import Train

Objective = Literal["total", "revenue"]
Aim = Objective | Literal["subsidy"]  # no player's objective, but one end of a company's choices
OBJECTIVES: tuple[Objective, ...] = ("total", "revenue")
TRAINS = limits.Limit("trains for a company", 24)


class Problem(NamedTuple):
    board: Board
    company: str
    trains: tuple[Train, ...]
    colors: tuple[str, ...]  # the tile colours in play, oldest first, which set what stops pay
    run_rules: tuple[RunRule, ...] = ()

    @property
    def homes(self) -> Sequence[Place]:
        return self.board.homes(self.company)

    def idling_rule(self, train: Train) -> str | None:
        """Return the rule, if any, that keeps the train from running at all."""
        for rule in train.by_kind.token_needs:
            if not rule.stops.among(self.homes, self.homes):
                return rule.name
        return None

    def versions(self) -> list["Problem"]:
        """Return the problem as it is, and then with each train in turn as its alternative, if it has one."""
        found = [self]
        for number, train in enumerate(self.trains):
            if train.alternative:
                trains = (*self.trains[:number], train.alternative, *self.trains[number + 1 :])
                found.append(self._replace(trains=trains))
        return found

    def reaching(self, name: str, goal: Stops) -> "Problem":
        """Add the demand that some train visits one of these stops."""
        return self._replace(run_rules=(*self.run_rules, OneRoute(name, [Require(name, goal, visited=True)])))

    def is_reached(self, goal: Stops, run: Run) -> bool:
        """Return whether the run visits one of these stops, paid or not."""
        visited = [self.board.tiles[hex].places[stop] for route in run.routes for hex, stop in route.stops]
        return bool(goal.among(visited, self.homes))


def rank(revenue: int, subsidy: int, objective: Aim) -> tuple[int, int]:
    """Return what is maximised, and then what breaks a tie."""
    if objective == "subsidy":
        return subsidy, revenue
    return (revenue + subsidy, revenue) if objective == "total" else (revenue, subsidy)
