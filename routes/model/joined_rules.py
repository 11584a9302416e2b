"""These rules bind a run's routes to each other, so that the run is no longer the sum of its routes."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from hexgrid.map import Map
from hexgrid.placed import Place
from hexgrid.support import limits
from hexgrid.support.errors import expect, quote
from routes.model.arguments import check_field, name_set
from routes.model.stops import Stops


@dataclass(frozen=True)
class Home:
    """If any train runs, some route visits one of these stops."""

    name: str
    stops: Stops


@dataclass(frozen=True)
class Meeting:
    """The routes form one whole through the stops that they have in common, paid or not."""

    name: str = "the routes must meet"


@dataclass(frozen=True)
class GroupBonus:
    """Each group of routes that visits a stop in `first` and one in `second` earns this once.

    The run is split into the groups that earn most. A group is joined at common stops other than off-boards.
    """

    name: str
    first: Stops
    second: Stops
    amount: int

    def __post_init__(self) -> None:
        check_field(self, "amount", limits.REVENUE)


@dataclass(frozen=True)
class Rider:
    """A train of these names uses no track, and earns again one of these stops that another visits."""

    name: str
    trains: Collection[str]
    stops: Stops

    def __post_init__(self) -> None:
        object.__setattr__(self, "trains", name_set(self.trains, "train"))


@dataclass(frozen=True)
class PaidOnce:
    """Each stop, and each group of stops, pays once in a run. A route need only visit its token's city."""

    name: str = "paid once"


@dataclass(frozen=True)
class CoveredHexes:
    """A run earns this once for each hex that the trains of these names, or any trains, touch."""

    name: str
    amount: int
    trains: Collection[str] | None = None
    subsidy: bool = False

    def __post_init__(self) -> None:
        check_field(self, "amount", limits.REVENUE)
        if self.trains is not None:
            object.__setattr__(self, "trains", name_set(self.trains, "train"))

    def counts(self, train: str) -> bool:
        return self.trains is None or train in self.trains


class Terminus(NamedTuple):
    """A terminus is an end of a route, with the hex from which a distance to it is measured."""

    place: Place
    hex: str

    @classmethod
    def at(cls, place: Place, entered_from: str | None) -> "Terminus":
        """An off-board is measured from the hex before it, since one area may span several hexes."""
        if place.kind == "offboard" and entered_from:
            return cls(place, entered_from)
        return cls(place, place.hex)


@dataclass(frozen=True)
class Chains:
    """Routes of these trains that end at the same stop fuse into a chain.

    A chain is paid for its two outer ends, and `per_hex` for each hex between them as the crow flies, or
    `port_per_hex` if an end is among the `ports`. The `short` trains that run must all be in one chain, and
    that must have another train if any other runs.
    """

    name: str
    trains: Collection[str]
    per_hex: int = 0
    short: Collection[str] = frozenset()
    ports: Stops = Stops(hexes=())  # noqa: RUF009 (it is frozen)
    port_per_hex: int = 0

    def __post_init__(self) -> None:
        for key in ("trains", "short"):
            object.__setattr__(self, key, name_set(getattr(self, key), "train"))
        for key in ("per_hex", "port_per_hex"):
            check_field(self, key, limits.REVENUE)

    def rate(self, has_port: bool) -> int:
        return self.port_per_hex if has_port else self.per_hex


def hexes_between(board_map: Map, one: Terminus, other: Terminus) -> int:
    """Return how many hexes lie between a chain's ends, of which an off-board's neighbour is one."""
    neighbours = (one.hex != one.place.hex) + (other.hex != other.place.hex)
    return max(board_map.distance(one.hex, other.hex) - 1 + neighbours, 0)


JoinedRule = Home | Meeting | GroupBonus | Rider | PaidOnce | CoveredHexes | Chains


def hexes_joined_by(rule: JoinedRule) -> list[str]:
    """Return the hexes that the rule names, or raise `TypeError` if what should be a `Stops` is not."""
    hexes: list[str] = []
    for key in ("stops", "first", "second", "ports"):
        stops = getattr(rule, key, Stops())
        expect(stops, Stops, f"in rule {quote(rule.name)}, write Stops(hexes=[...])")
        hexes += stops.hexes or ()
    return hexes
