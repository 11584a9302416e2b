"""Routes and runs: as they are stated, and as the referee prices them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from hexgrid.tile import Path

StopKey = tuple[str, int]

IMPROVED_KEY = "tender"
"""Release 1's word, in JSON and as an attribute, for a route whose train an improvement has lengthened."""


class IllegalRun(ValueError):
    """A run that is well formed but breaks a rule. The message names the rule and the place."""


class Route(NamedTuple):
    """One train's route, not yet checked."""

    train: int
    stops: tuple[StopKey, ...]
    legs: tuple[tuple[str, ...], ...]
    """The hexes from each stop to the next, both ends included."""
    improved: bool = False
    revenue: int | None = None
    """What the route is claimed to earn. It is reported on, never trusted."""
    subsidy: int | None = None
    paths: frozenset[int] | None = None
    """Which paths are meant, where the hexes alone could fit several."""


class Call(NamedTuple):
    """A train's call at one stop, and what the stop itself pays."""

    hex: str
    stop: int
    kind: str
    paid: bool
    revenue: int
    subsidy: int


class Extra(NamedTuple):
    """A bonus earned, and the hexes that earned it."""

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
    track: tuple[tuple[str, Path], ...]
    """Each path run over, in order, with its hex."""
    improvements: tuple[str, ...] = ()
    """The names of those that it makes use of."""
    lengthened: bool = False
    """Whether one of them lengthens the train."""
    forfeit: int = 0
    """The revenue that the whole run costs this route, which a record of the route still shows."""

    @property
    def improved(self) -> bool:
        return bool(self.improvements)

    @property
    def tender(self) -> bool:
        return self.lengthened

    @property
    def stops(self) -> tuple[StopKey, ...]:
        return tuple([call[:2] for call in self.calls])

    def to_dict(self) -> dict[str, Any]:
        route: dict[str, Any] = {"train": self.train, "revenue": self.revenue}
        if self.subsidy:
            route["subsidy"] = self.subsidy
        if self.lengthened:
            route[IMPROVED_KEY] = True
        return route | {
            "stops": [list(stop) for stop in self.stops],
            "legs": [list(leg) for leg in self.legs],
        }


@dataclass(frozen=True)
class Run:
    """A legal set of routes, in the order of their trains."""

    routes: tuple[PricedRoute, ...]

    @property
    def revenue(self) -> int:
        return sum([route.revenue for route in self.routes])

    @property
    def subsidy(self) -> int:
        return sum([route.subsidy for route in self.routes])

    @property
    def total(self) -> int:
        return self.revenue + self.subsidy
