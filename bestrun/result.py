"""What `solve` and `check` return. Both are immutable, pickle, and print as a report."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from bestrun.idle import idle_trains
from routes.problem import Objective
from routes.run import Run
from titles.position import Position
from titles.site_routes import run_routes_action

RUN_GOALS = ("offboard", "harbour")


@dataclass(frozen=True, repr=False)
class PlacedRun(Run):
    """A legal run, and the position that it is run in."""

    position: Position

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.position.company} runs for {self.total}>"

    def _repr_svg_(self) -> str:
        from bestrun.drawing.board import draw

        return draw(self, crop=True)

    @property
    def goals(self) -> tuple[str, ...]:
        """The goals that this run meets, of "offboard" and "harbour", for a company that has such goals."""
        kinds = {call.kind for route in self.routes for call in route.calls}
        return tuple(goal for goal in RUN_GOALS if goal in kinds and self.position.charter.destination)

    def to_dict(self) -> dict[str, Any]:
        routes = [route.to_dict() for route in self.routes]
        return {"total": self.total, "revenue": self.revenue, "subsidy": self.subsidy, "routes": routes}

    def to_action(self, train_ids: list[str] | None = None) -> dict[str, Any]:
        """The run as an 18xx.games `run_routes` action.

        `train_ids` are the site's ids, such as "4-2", for the position's trains in order. A position does
        not know them, so without them each type's trains are numbered from 0.
        """
        return run_routes_action(self.position, self, train_ids)


@dataclass(frozen=True, repr=False)
class Result(PlacedRun):
    optimal: bool
    """Whether it is proven that no run is better."""
    bound: int
    """No run does better than this by the objective."""
    objective: Objective = "total"
    fixed: tuple[int, ...] = ()
    """The trains whose routes were given. `optimal` and `bound` speak of runs that keep those routes."""
    reaching: str | None = None
    """The kind of stop that the run had to reach, to which `optimal` and `bound` are also subject."""
    engine: str = "search"

    def __str__(self) -> str:
        from bestrun.report import describe_result

        return describe_result(self)

    @property
    def gap(self) -> int:
        """How much more a better run could earn at most."""
        return self.bound - (self.total if self.objective == "total" else self.revenue)

    @property
    def idle(self) -> dict[int, str]:
        """Why each train without a route has none, by its index."""
        return idle_trains(self.position, self, self.optimal)

    def to_dict(self) -> dict[str, Any]:
        data = super().to_dict()
        routes = data.pop("routes")
        data |= {"optimal": self.optimal, "bound": self.bound}
        if self.fixed:
            data["fixed"] = list(self.fixed)
        if self.reaching:
            data["reaching"] = self.reaching
        return data | {"routes": routes}


class Mispricing(NamedTuple):
    """A figure that came with a route and is not what the route earns."""

    train: int
    figure: str
    stated: int
    actual: int


@dataclass(frozen=True, repr=False)
class CheckedRun(PlacedRun):
    mispriced: tuple[Mispricing, ...] = ()

    def __str__(self) -> str:
        from bestrun.report import describe_check

        return describe_check(self)
