"""The vocabulary in which a title states its route rules.

Rules are data, never callbacks, so the referee, the search and the CP-SAT model all read the same
statement. Each has a `name`, by which a report or an error refers to it.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import assert_never, cast

from hexgrid.support import limits
from hexgrid.support.errors import BadInput, expect, quote
from routes.model.arguments import check_count, name_set, settle_count
from routes.model.stops import Stops

MULTIPLIER = limits.Limit("for a multiplier", 100)
PERCENT = limits.Limit("for a percentage", 1_000)
LENGTH = limits.Limit("stops for a train", limits.UNLIMITED)


@dataclass(frozen=True)
class StopBonus:
    """Revenue (or `subsidy`) for each paid stop of a set; with `visited`, for unpaid ones too.

    Revenue may be negative. A train cannot leave a paid place empty to escape it.
    """

    name: str
    stops: Stops
    amount: int
    visited: bool = False
    subsidy: bool = False

    def __post_init__(self) -> None:
        settle_count(self, "amount", limits.REVENUE, least=0 if self.subsidy else -limits.REVENUE.maximum)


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
    With `again`, the stop that counts on the last side also pays once more, times the train's multiplier.
    """

    name: str
    first: Stops
    second: Stops | None = None
    amount: int = 0
    extras: Mapping[str, int] | tuple[tuple[str, int], ...] = ()
    again: bool = False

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
class BestStopBonus:
    """A route with a paid stop in `first` and one in `second` is paid twice for its best paid stop."""

    name: str
    first: Stops
    second: Stops


@dataclass(frozen=True)
class EndBonus:
    """That share of what each of these stops shows, rounded down, if the route begins or ends there."""

    name: str
    stops: Stops
    percent: int = 100
    subsidy: bool = False

    def __post_init__(self) -> None:
        settle_count(self, "percent", PERCENT)


@dataclass(frozen=True)
class MultiplyStops:
    """These stops pay that many times what they otherwise would. Bonuses and subsidy do not."""

    name: str
    stops: Stops
    amount: int

    def __post_init__(self) -> None:
        settle_count(self, "amount", MULTIPLIER)


@dataclass(frozen=True)
class ScaleRevenue:
    """A route earns that share of its revenue, bonuses included, rounded to a `multiple`."""

    name: str
    percent: int
    multiple: int = 10
    round_up: bool = False

    def __post_init__(self) -> None:
        settle_count(self, "percent", PERCENT, least=1)
        settle_count(self, "multiple", limits.REVENUE, least=1)


@dataclass(frozen=True)
class _OfAnySet:
    name: str
    stops: Stops | Sequence[Stops]
    """A stop in any of several sets will do."""

    def __post_init__(self) -> None:
        if isinstance(self.stops, list):
            object.__setattr__(self, "stops", tuple(self.stops))

    @property
    def sets(self) -> tuple[Stops, ...]:
        return self.stops if isinstance(self.stops, tuple) else (cast(Stops, self.stops),)


@dataclass(frozen=True)
class PaysOnly(_OfAnySet):
    """No other stop is ever paid."""


@dataclass(frozen=True)
class EndsAt(_OfAnySet):
    """A route begins and ends at these stops."""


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
    """A route is paid for at least one of these stops; with `visited`, an unpaid one will do."""

    name: str
    stops: Stops
    visited: bool = False


@dataclass(frozen=True)
class LeastStops:
    """A route has at least this many stops, whatever their visit costs."""

    name: str
    count: int

    def __post_init__(self) -> None:
        settle_count(self, "count", LENGTH)


@dataclass(frozen=True)
class Consecutive:
    """A route's stops in one hex follow each other, with no other stop between."""

    name: str = "stops in one hex must follow each other"


@dataclass(frozen=True)
class Unshared:
    """No two trains that have a rule of this name visit the same one of these stops."""

    name: str
    stops: Stops


@dataclass(frozen=True)
class IfVisits:
    """The rules of `then` hold for a route that visits any of these stops, and `otherwise` for any other."""

    name: str
    stops: Stops
    then: "Sequence[Rule]" = ()
    otherwise: "Sequence[Rule]" = ()

    def __post_init__(self) -> None:
        vars(self).update(then=tuple(self.then), otherwise=tuple(self.otherwise))
        for rule in (*self.then, *self.otherwise):
            if not isinstance(rule, Rule) or isinstance(rule, NeedsToken | Unshared):
                raise BadInput(f"rule {quote(self.name)} may hold only rules that speak of one route")


@dataclass(frozen=True)
class NeedsToken:
    """The train stays idle unless the company has a token at one of these stops."""

    name: str
    stops: Stops


Bonus = StopBonus | CrossingBonus | RouteBonus | BestStopBonus | EndBonus
Payment = Bonus | Subsidy | MultiplyStops | ScaleRevenue | PaysOnly
"""Rules that say what a route earns."""
Restriction = Forbid | AtMostOne | OnePerHex | Require | LeastStops | EndsAt | Consecutive
"""Rules that say which routes there are."""
Rule = Payment | Restriction | IfVisits | Unshared | NeedsToken


def flattened(rules: Iterable[Rule]) -> Iterator[Rule]:
    """The rules, and all that they hold."""
    for rule in rules:
        yield rule
        if isinstance(rule, IfVisits):
            yield from flattened((*rule.then, *rule.otherwise))


def only_restricts(rule: Rule) -> bool:
    """Whether it has no bearing on what a route earns. A requirement to be paid can change the paid stops."""
    if isinstance(rule, IfVisits):
        return all(map(only_restricts, (*rule.then, *rule.otherwise)))
    return rule.visited if isinstance(rule, Require) else isinstance(rule, Restriction)


def pays_subsidy(rule: Rule) -> bool:
    return any(
        isinstance(each, Subsidy) or (isinstance(each, StopBonus | EndBonus) and each.subsidy)
        for each in flattened([rule])
    )


def is_never_hurt_by_a_token(rule: Rule) -> bool:
    """Whether it is plain that under this rule, one more token leaves each route legal and no poorer."""
    if isinstance(rule, NeedsToken) or (isinstance(rule, StopBonus) and rule.amount >= 0):
        return True
    return not any(stops.tokened for each in flattened([rule]) for stops in _sets_in(each))


def hexes_named(rule: Rule) -> list[str]:
    """Raises `TypeError` if the rule has something else in the place of a `Stops`."""
    return [hex for each in flattened([rule]) for hex in _own_hexes(each)]


def _own_hexes(rule: Rule) -> Iterable[str]:
    match rule:
        case OnePerHex():
            return rule.exempt
        case CrossingBonus():
            return rule.hexes
        case RouteBonus():
            return [*dict(rule.extras), *_hexes_of(rule.name, *rule.sides)]
        case _:
            return _hexes_of(rule.name, *_sets_in(rule))


def _sets_in(rule: Rule) -> Sequence[Stops]:
    match rule:
        case RouteBonus():
            return rule.sides
        case BestStopBonus():
            return rule.first, rule.second
        case PaysOnly() | EndsAt():
            return rule.sets
        case StopBonus() | EndBonus() | MultiplyStops() | Subsidy() | Forbid() | AtMostOne() | Require():
            return (rule.stops,)
        case IfVisits() | Unshared() | NeedsToken():
            return (rule.stops,)
        case OnePerHex() | CrossingBonus() | ScaleRevenue() | LeastStops() | Consecutive():
            return ()
        case _:
            assert_never(rule)


def _hexes_of(rule: str, *sets: Stops) -> list[str]:
    for stops in sets:
        expect(stops, Stops, f"in rule {quote(rule)}, write Stops(hexes=[...])")
    return [hex for stops in sets for hex in stops.hexes or ()]
