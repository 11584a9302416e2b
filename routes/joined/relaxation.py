"""A relaxation is a problem without the rules that link its routes, which is solved under various terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from hexgrid.placed import Place
from routes.clock import Clock
from routes.compile.scores import Weights
from routes.model.joining import Joining
from routes.model.problem import Problem
from routes.model.run import Route, Run
from routes.model.stops import Stops
from routes.options import Options


@dataclass(frozen=True)
class Question:
    """Find the best run that keeps the `fixed` routes and earns at least `min_subsidy`."""

    problem: Problem
    joining: Joining
    options: Options
    weights: Weights
    clock: Clock
    fixed: Sequence[Route] = ()
    min_subsidy: int = 0

    @property
    def fixed_routes(self) -> list[Route]:
        """These are the fixed routes that are no rider's."""
        return [route for route in self.fixed if route.train not in self.joining.riders]


class Visit(NamedTuple):
    """This train runs, and visits one of these stops."""

    train: int
    stops: Stops


class Terms(NamedTuple):
    visits: tuple[Visit, ...] = ()
    idle: frozenset[int] = frozenset()

    def stops_for(self, train: int) -> frozenset[Stops]:
        return frozenset([visit.stops for visit in self.visits if visit.train == train])


class Answer(NamedTuple):
    run: Run | None  # the best that was found, if any beats the floor
    bound: int | None = None  # None if that is proven, and else a score that no run over the floor exceeds


class Relaxation(Protocol):
    engine: str  # the one that worked last

    def solve(self, terms: Terms, floor: int) -> Answer:
        """Find the best run that meets the terms and scores more than `floor`."""

    def within_reach(self, train: int) -> Sequence[Place]:
        """Return stops among which are all that the train could visit."""


def only(place: Place) -> Stops:
    return Stops([place.hex], numbers=[place.index])
