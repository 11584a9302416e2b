"""This is the vocabulary in which a title states its route rules.

Rules are data, never callbacks, so the referee, the search and the CP-SAT model all read the same statement.
Each has a `name`, by which a report or an error refers to it.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import assert_never, cast

from hexgrid.support import limits
from hexgrid.support.errors import BadInput, expect, quote, unknown
from hexgrid.tile import GAUGES
from routes.model.arguments import check_count, check_field, name_set
from routes.model.stops import Stops

MULTIPLIER = limits.Limit("for a multiplier", 100)
PERCENT = limits.Limit("for a percentage", 1_000)
LENGTH = limits.Limit("stops for a train", limits.UNLIMITED)


@dataclass(frozen=True)
class _OfStops:
    name: str
    stops: Stops


@dataclass(frozen=True)
class StopBonus(_OfStops):
    """Each paid stop of a set earns this revenue (or `subsidy`); with `visited`, so does an unpaid one.

    Revenue may be negative, and a train cannot be paid for fewer stops to escape it.

    >>> import bestrun
    >>> board = bestrun.Board.from_hexes("flat", {"A1": "city;path=a:0,b:_0", "A3": "town;path=a:3,b:_0"})
    >>> train = bestrun.Train("2", 2, rules=[bestrun.StopBonus("port", bestrun.Stops(["A3"]), 30)])
    >>> bestrun.solve(bestrun.Position.from_board(board.place_token("A1", "VR"), "VR", [train])).total
    30
    """

    amount: int
    visited: bool = False
    subsidy: bool = False

    def __post_init__(self) -> None:
        check_field(self, "amount", limits.REVENUE, least=0 if self.subsidy else -limits.REVENUE.maximum)


@dataclass(frozen=True)
class CrossingBonus:
    """A route earns this for each of these hexes whose track it uses, however often. It may be negative.

    With a `gauge`, which is "broad", "narrow" or "dual", only track of just that gauge counts.
    """

    name: str
    hexes: Collection[str]
    amount: int
    gauge: str | None = None

    def __post_init__(self) -> None:
        if self.gauge is not None and self.gauge not in GAUGES:
            raise unknown("gauge", self.gauge, GAUGES)
        object.__setattr__(self, "hexes", name_set(self.hexes, "hex"))
        check_field(self, "amount", limits.REVENUE, least=-limits.REVENUE.maximum)


@dataclass(frozen=True)
class RouteBonus:
    """A route earns this once if it has a paid stop in `first` and (if given) one in `second`.

    `extras` adds an amount by hex for the stop that counts in each set: the highest, if several could. With
    `again`, the stop that counts in the last set also pays once more, times the train's multiplier. With
    `subsidy`, it is a plain `amount` for the treasury. It needs a paid stop in each set of `also` too.
    """

    name: str
    first: Stops
    second: Stops | None = None
    amount: int = 0
    extras: Mapping[str, int] | tuple[tuple[str, int], ...] = ()
    again: bool = False
    subsidy: bool = False
    also: Sequence[Stops] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "also", tuple(self.also))
        given = dict(self.extras)
        extras = [(hex, check_count(given[hex], "an extra", limits.REVENUE)) for hex in sorted(given)]
        object.__setattr__(self, "extras", tuple(extras))
        check_field(self, "amount", limits.REVENUE)
        if self.subsidy and (extras or self.again):
            raise BadInput(f"rule {quote(self.name)} is a subsidy, so takes neither `extras` nor `again`")

    @property
    def sets(self) -> tuple[Stops, ...]:
        if self.second is None:
            return *self.also, self.first
        return *self.also, self.first, self.second


@dataclass(frozen=True)
class BestStopBonus:
    """A route with a paid stop in `first` and one in `second` is paid twice for its best paid stop."""

    name: str
    first: Stops
    second: Stops

    @property
    def sets(self) -> tuple[Stops, ...]:
        return self.first, self.second


@dataclass(frozen=True)
class EndBonus(_OfStops):
    """A route that begins or ends at one of these stops earns that share of what it shows, rounded down."""

    percent: int = 100
    subsidy: bool = False

    def __post_init__(self) -> None:
        check_field(self, "percent", PERCENT)


@dataclass(frozen=True)
class DistanceBonus:
    """A route earns this for each hex, as the crow flies, from its first city or off-board to its last."""

    name: str
    amount: int

    def __post_init__(self) -> None:
        check_field(self, "amount", limits.REVENUE)

    @property
    def stops(self) -> Stops:
        return _FAR_ENDS


_FAR_ENDS = Stops(kinds=["city", "pass", "offboard"])


@dataclass(frozen=True)
class HexPaysOnce:
    """Of a route's paid stops in one hex, only the one that shows most earns what it shows.

    A tie goes to the first on the tile. The others still take their places, and earn their bonuses.
    """

    name: str = "a hex pays once"


@dataclass(frozen=True)
class MultiplyStops(_OfStops):
    """These stops pay that many times what they otherwise would. Bonuses and subsidy do not."""

    amount: int

    def __post_init__(self) -> None:
        check_field(self, "amount", MULTIPLIER)


@dataclass(frozen=True)
class ScaleRevenue:
    """A route earns that share of its revenue, bonuses included, rounded to a `multiple`."""

    name: str
    percent: int
    multiple: int = 10
    round_up: bool = False

    def __post_init__(self) -> None:
        check_field(self, "percent", PERCENT, least=1)
        check_field(self, "multiple", limits.REVENUE, least=1)


@dataclass(frozen=True)
class _OfAnySet:
    name: str
    stops: Stops | Sequence[Stops]  # a stop in any of several sets will do

    def __post_init__(self) -> None:
        if isinstance(self.stops, list):
            object.__setattr__(self, "stops", tuple(self.stops))

    @property
    def sets(self) -> tuple[Stops, ...]:
        return self.stops if isinstance(self.stops, tuple) else (cast(Stops, self.stops),)


class PaysOnly(_OfAnySet):
    """No other stop is ever paid."""


class EndsAt(_OfAnySet):
    """A route begins and ends at these stops."""


class Subsidy(_OfStops):
    """This is what these stops show goes to the treasury, unmultiplied, and is no revenue."""


class Forbid(_OfStops):
    """A route visits none of these stops.

    >>> import bestrun
    >>> board = bestrun.Board.from_hexes("flat", {"A1": "city=revenue:20;town;path=a:_0,b:_1"})
    >>> train = bestrun.Train("2", 2, rules=[bestrun.Forbid("express", bestrun.Stops(kinds=["town"]))])
    >>> bestrun.solve(bestrun.Position.from_board(board.place_token("A1", "VR"), "VR", [train])).routes
    ()
    """


class AtMostOne(_OfStops):
    """A route visits at most one of these stops."""


@dataclass(frozen=True)
class OnePerHex:
    """A route visits at most one stop in any hex, but for the `exempt` hexes."""

    name: str = "one stop per hex"
    exempt: Collection[str] = frozenset()

    def __post_init__(self) -> None:
        object.__setattr__(self, "exempt", name_set(self.exempt, "hex"))


@dataclass(frozen=True)
class Require(_OfStops):
    """A route is paid for at least one of these stops; with `visited`, an unpaid one will do."""

    visited: bool = False
    count: int = 1
    """With `visited`, it needs this many of them."""

    def __post_init__(self) -> None:
        check_field(self, "count", LENGTH, least=1)
        if self.count > 1 and not self.visited:
            raise BadInput(f"rule {quote(self.name)} has a `count`, so must be `visited`")


@dataclass(frozen=True)
class LeastStops:
    """A route has at least this many stops, whatever their visit costs."""

    name: str
    count: int

    def __post_init__(self) -> None:
        check_field(self, "count", LENGTH)


@dataclass(frozen=True)
class Consecutive:
    """A route's stops in one hex follow each other, with no other stop between."""

    name: str = "stops in one hex must follow each other"


@dataclass(frozen=True)
class NoReturn:
    """A route never comes back into a hex that it has left, even by other track."""

    name: str = "no return to a hex"


@dataclass(frozen=True)
class Unshared(_OfStops):
    """No two trains that have a rule of this name visit the same one of these stops.

    With `most`, the stops count as one place, which at most that many of those trains visit.
    """

    most: int | None = None

    def __post_init__(self) -> None:
        if self.most is not None:
            check_field(self, "most", LENGTH, least=1)


@dataclass(frozen=True)
class IfVisits(_OfStops):
    """The rules of `then` hold for a route that visits any of these stops, and `otherwise` for any other.

    With `both_ends`, the route must begin and end at them, and can only gain by that.
    """

    then: "Sequence[Rule]" = ()
    otherwise: "Sequence[Rule]" = ()
    both_ends: bool = False

    def __post_init__(self) -> None:
        vars(self).update(then=tuple(self.then), otherwise=tuple(self.otherwise))
        for rule in (*self.then, *self.otherwise):
            if not isinstance(rule, Rule) or isinstance(rule, NeedsToken | Unshared | NoReturn):
                raise BadInput(f"rule {quote(self.name)} may hold only rules that speak of one route")
        only_gains = all(isinstance(rule, Bonus) and not is_a_loss(rule) for rule in self.then)
        if self.both_ends and (self.otherwise or not only_gains):
            raise BadInput(f"rule {quote(self.name)} asks about both ends, so may hold only gains, in `then`")


class NeedsToken(_OfStops):
    """The train stays idle unless the company has a token at one of these stops."""


Bonus = StopBonus | CrossingBonus | RouteBonus | BestStopBonus | EndBonus | DistanceBonus
Payment = Bonus | Subsidy | MultiplyStops | ScaleRevenue | PaysOnly | HexPaysOnce  # what a route earns
Restriction = Forbid | AtMostOne | OnePerHex | Require | LeastStops | EndsAt | Consecutive
Rule = Payment | Restriction | NoReturn | IfVisits | Unshared | NeedsToken


def flattened(rules: Iterable[Rule]) -> Iterator[Rule]:
    """Yield the rules, and all that they hold."""
    for rule in rules:
        yield rule
        if isinstance(rule, IfVisits):
            yield from flattened((*rule.then, *rule.otherwise))


def only_restricts(rule: Rule) -> bool:
    """Return whether it has no bearing on earnings. A requirement to be paid can change the paid stops."""
    if isinstance(rule, IfVisits):
        return all(map(only_restricts, (*rule.then, *rule.otherwise)))
    if isinstance(rule, Require):
        return rule.visited
    return isinstance(rule, Restriction)


def is_a_loss(rule: Rule) -> bool:
    return isinstance(rule, StopBonus | CrossingBonus) and rule.amount < 0


def pays_subsidy(rule: Rule) -> bool:
    return any(
        isinstance(each, Subsidy) or (isinstance(each, StopBonus | RouteBonus | EndBonus) and each.subsidy)
        for each in flattened([rule])
    )


def is_never_hurt_by_a_token(rule: Rule) -> bool:
    """Return whether one more token plainly leaves each route legal and no poorer under this rule."""
    if isinstance(rule, NeedsToken | EndsAt | RouteBonus):
        return True
    if isinstance(rule, StopBonus) and rule.amount >= 0:
        return True
    if isinstance(rule, IfVisits) and not rule.stops.tokened:
        return all(map(is_never_hurt_by_a_token, (*rule.then, *rule.otherwise)))
    return not any(stops.tokened for each in flattened([rule]) for stops in _sets_in(each))


def hexes_named(rule: Rule) -> list[str]:
    """Return the hexes that the rule names, or raise `TypeError` if what should be a `Stops` is not."""
    hexes: list[str] = []
    for each in flattened([rule]):
        if isinstance(each, OnePerHex):
            hexes += each.exempt
        elif isinstance(each, CrossingBonus):
            hexes += each.hexes
        elif isinstance(each, RouteBonus):
            hexes += dict(each.extras)
        for stops in _sets_in(each):
            expect(stops, Stops, f"in rule {quote(each.name)}, write Stops(hexes=[...])")
            hexes += stops.hexes or ()
    return hexes


def _sets_in(rule: Rule) -> Sequence[Stops]:
    match rule:
        case RouteBonus() | BestStopBonus() | _OfAnySet():
            return rule.sets
        case _OfStops() | DistanceBonus():
            return (rule.stops,)
        case (
            OnePerHex()
            | CrossingBonus()
            | ScaleRevenue()
            | LeastStops()
            | Consecutive()
            | HexPaysOnce()
            | NoReturn()
        ):
            return ()
        case _:
            assert_never(rule)
