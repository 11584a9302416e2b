"""The vocabulary in which a title states its route rules.

Rules are data, never callbacks, so the referee, the search and the CP-SAT model all read the same
statement. Each has a `name`, by which a report or an error refers to it.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import assert_never

from hexgrid import limits
from hexgrid.errors import BadInput, expect, quote, unknown
from hexgrid.placed import Place
from hexgrid.tile import STOP_KINDS


def name_set(names: Iterable[str], what: str, valid: Collection[str] | None = None) -> frozenset[str]:
    """A caller's collection of names, frozen and checked."""
    if isinstance(names, str):
        raise BadInput(f"give each {what} in a list, such as [{quote(names)}]")
    frozen = frozenset(names)
    if valid is not None:
        for name in frozen.difference(valid):
            raise unknown(what, name, valid)
    return frozen


def check_count(count: int, what: str, limit: limits.Limit, least: int = 0) -> int:
    """Returns a plain int, though the caller's may be NumPy's."""
    if not isinstance(count, (int, Integral)) or count < least:
        raise BadInput(f"{what} must be a whole number, {least} or more, not {quote(count)}")
    limit.check(int(count))
    return int(count)


def settle_count(owner: object, key: str, limit: limits.Limit, least: int = 0) -> None:
    """Check a field of a frozen dataclass as it is made."""
    object.__setattr__(owner, key, check_count(getattr(owner, key), key, limit, least))


@dataclass(frozen=True)
class Stops:
    """A set of stops: those that meet every condition given."""

    hexes: Collection[str] | None = None
    kinds: Collection[str] | None = None
    tokened: bool = False
    """If true, only cities that hold the running company's token."""

    def __post_init__(self) -> None:
        if self.hexes is not None:
            object.__setattr__(self, "hexes", name_set(self.hexes, "hex"))
        if self.kinds is not None:
            object.__setattr__(self, "kinds", name_set(self.kinds, "kind of stop", STOP_KINDS))

    def among(self, places: Iterable[Place], homes: Collection[Place]) -> list[Place]:
        hexes, kinds, tokened = self.hexes, self.kinds, self.tokened
        return [
            place
            for place in places
            if (hexes is None or place.hex in hexes)
            and (kinds is None or place.kind in kinds)
            and (not tokened or place in homes)
        ]


@dataclass(frozen=True)
class StopBonus:
    """Revenue (or `subsidy`) for each paid stop of a set; with `visited`, for unpaid ones too."""

    name: str
    stops: Stops
    amount: int
    visited: bool = False
    subsidy: bool = False

    def __post_init__(self) -> None:
        settle_count(self, "amount", limits.REVENUE)


@dataclass(frozen=True)
class CrossingBonus:
    """Revenue for each of these hexes whose track a route uses, however often."""

    name: str
    hexes: Collection[str]
    amount: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "hexes", name_set(self.hexes, "hex"))
        settle_count(self, "amount", limits.REVENUE)


@dataclass(frozen=True)
class RouteBonus:
    """Revenue, once, for a route with a paid stop in `first` and (if given) one in `second`.

    `extras` adds an amount by hex for the stop that counts on each side: the highest, if several could.
    """

    name: str
    first: Stops
    second: Stops | None = None
    amount: int = 0
    extras: Mapping[str, int] | tuple[tuple[str, int], ...] = ()

    def __post_init__(self) -> None:
        extras = {
            hex: check_count(extra, "an extra", limits.REVENUE) for hex, extra in dict(self.extras).items()
        }
        object.__setattr__(self, "extras", tuple(sorted(extras.items())))
        settle_count(self, "amount", limits.REVENUE)

    @property
    def sides(self) -> tuple[Stops, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)


@dataclass(frozen=True)
class Subsidy:
    """What these stops show goes to the treasury, unmultiplied, and is no revenue."""

    name: str
    stops: Stops


@dataclass(frozen=True)
class Forbid:
    """A route visits none of these stops."""

    name: str
    stops: Stops


@dataclass(frozen=True)
class AtMostOne:
    """A route visits at most one of these stops."""

    name: str
    stops: Stops


@dataclass(frozen=True)
class OnePerHex:
    """A route visits at most one stop in any hex, but for the `exempt` hexes."""

    name: str = "one stop per hex"
    exempt: Collection[str] = frozenset()

    def __post_init__(self) -> None:
        object.__setattr__(self, "exempt", name_set(self.exempt, "hex"))


@dataclass(frozen=True)
class Require:
    """A route is paid for at least one of these stops."""

    name: str
    stops: Stops


@dataclass(frozen=True)
class NeedsToken:
    """The train stays idle unless the company has a token at one of these stops."""

    name: str
    stops: Stops


Bonus = StopBonus | CrossingBonus | RouteBonus
Rule = Bonus | Subsidy | Forbid | AtMostOne | OnePerHex | Require | NeedsToken


def hexes_named(rule: Rule) -> list[str]:
    """Raises `TypeError` if the rule has something else in the place of a `Stops`."""
    match rule:
        case OnePerHex():
            return [*rule.exempt]
        case CrossingBonus():
            return [*rule.hexes]
        case RouteBonus():
            return [*dict(rule.extras), *(hex for side in rule.sides for hex in _hexes_of(side, rule.name))]
        case StopBonus() | Subsidy() | Forbid() | AtMostOne() | Require() | NeedsToken():
            return [*_hexes_of(rule.stops, rule.name)]
        case _:
            assert_never(rule)


def pays_subsidy(rule: Rule) -> bool:
    match rule:
        case Subsidy():
            return True
        case StopBonus():
            return rule.subsidy
        case CrossingBonus() | RouteBonus() | Forbid() | AtMostOne() | OnePerHex() | Require() | NeedsToken():
            return False
        case _:
            assert_never(rule)


def _hexes_of(stops: Stops, rule: str) -> Collection[str]:
    expect(stops, Stops, f"in rule {quote(rule)}, write Stops(hexes=[...])")
    return stops.hexes or ()
