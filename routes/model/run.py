"""These are routes and runs, as they are stated and as the referee prices them."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from hexgrid.tile import Path

StopKey = tuple[str, int]

IMPROVED_KEY = "tender"  # JSON's word for a route whose train an improvement has lengthened
_STOP_KEY = attrgetter("hex", "stop")
_REVENUE = attrgetter("revenue")
_SUBSIDY = attrgetter("subsidy")


class IllegalRun(ValueError):
    """The run is well formed but breaks a rule. The message names the rule and the place."""


class Route(NamedTuple):
    """This is one train's route, not yet checked. Its figures are reported on, and never trusted."""

    train: int
    stops: tuple[StopKey, ...]
    legs: tuple[tuple[str, ...], ...]  # the hexes from each stop to the next, both ends included
    improved: bool = False
    revenue: int | None = None
    subsidy: int | None = None
    paths: frozenset[int] | None = None  # those that are meant, where the hexes alone could fit several


class Call(NamedTuple):
    """This is a train's call at one stop, with what the stop itself pays."""

    hex: str
    stop: int
    kind: str
    paid: bool
    revenue: int
    subsidy: int


class Extra(NamedTuple):
    """This is a bonus earned, with the hexes that earned it."""

    name: str
    hexes: tuple[str, ...]
    revenue: int
    subsidy: int = 0


class PricedRoute(NamedTuple):
    train: int
    revenue: int
    subsidy: int
    calls: tuple[Call, ...]
    bonuses: tuple[Extra, ...]
    legs: tuple[tuple[str, ...], ...]
    track: tuple[tuple[str, Path], ...]  # each path run over, in order, with its hex
    improvements: tuple[str, ...] = ()  # the names of those that it makes use of
    lengthened: bool = False  # whether one of them lengthens the train
    forfeit: int = 0  # what its record shows beyond its revenue, for what the whole run costs or brings it
    runs_as: str = ""  # the name of the train's alternative, if it runs as that
    order: int = 0  # routes that bind each other earn these figures if they are listed by this
    head: int | None = None  # the train that is paid the bonus of its chain or group, if it is in one

    @property
    def improved(self) -> bool:
        return bool(self.improvements)

    @property
    def tender(self) -> bool:
        return self.lengthened

    @property
    def stops(self) -> tuple[StopKey, ...]:
        return tuple(map(_STOP_KEY, self.calls))

    def to_dict(self) -> dict[str, Any]:
        route: dict[str, Any] = {"train": self.train, "revenue": self.revenue}
        if self.subsidy:
            route["subsidy"] = self.subsidy
        if self.lengthened:
            route[IMPROVED_KEY] = True
        route["stops"] = [list(stop) for stop in self.stops]
        route["legs"] = [list(leg) for leg in self.legs]
        return route


@dataclass(frozen=True)
class Run:
    """A run is a legal set of routes, in the order of their trains."""

    routes: tuple[PricedRoute, ...]

    @property
    def revenue(self) -> int:
        return sum(map(_REVENUE, self.routes))

    @property
    def subsidy(self) -> int:
        return sum(map(_SUBSIDY, self.routes))

    @property
    def total(self) -> int:
        return self.revenue + self.subsidy
