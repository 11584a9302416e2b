"""A train says how far it runs, which stops pay it, and the rules that it runs under."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, Literal, Self

from hexgrid.support import limits
from hexgrid.support.errors import BadInput, at, expect, quote, unknown
from hexgrid.support.limits import UNLIMITED
from hexgrid.tile import BROAD, NARROW, STOP_KINDS
from routes.model.arguments import check_count, check_field, name_set
from routes.model.kinds import RulesByKind, by_kind
from routes.model.rules import LENGTH, MULTIPLIER, BestStopBonus, Require, RouteBonus, Rule, flattened
from routes.model.run_rules import Improvement

Gauge = Literal["any", "broad", "narrow"]

BARRED_GAUGES = {"any": 0, "broad": NARROW, "narrow": BROAD}
SMALL_KINDS = frozenset({"town", "halt", "mine", "harbour"})

RULES = limits.Limit("rules for one train", 64)
SHARE = limits.Limit("percent of what a stop shows", 100)
PAID_SETS = limits.Limit("required stops and route bonuses for one train", 24)


@dataclass(frozen=True)
class Train:
    """A train makes `stops` stops of any kind, and `small_stops` more of the `small` kinds.

    >>> import bestrun
    >>> bestrun.Train("2+3", 2, small_stops=3).length
    5
    """

    name: str
    stops: int = UNLIMITED
    small_stops: int = 0
    pays: int | None = None
    """Only this many visited stops pay, if it is given. The best legal choice is made."""
    small_pays: int = 0
    """This many more pay, if they are small."""
    most_small_paid: int = field(default=UNLIMITED, kw_only=True)
    """With `pays`, at most this many of the paid stops are small."""
    unpaid_token: bool = field(default=False, kw_only=True)
    """The token that its route needs may be at a stop that is not paid."""
    must_pay: Collection[str] = frozenset()
    """Stops of these kinds are among the paid ones whenever they are visited."""
    small: Collection[str] = SMALL_KINDS
    gauge: Gauge = "any"
    multiplier: int = 1
    """This applies to what stops show, not to bonuses or subsidy."""
    column: str | None = None
    """The train takes this value, such as "diesel", at stops that list it."""
    rules: Sequence[Rule] = ()
    hexes: int | None = None
    """A hex train may cross this many hex edges."""
    gauge_costs: tuple[int, int] | Mapping[Any, int] | None = None
    """An edge counts this much on a leg with broad track, and on one with narrow. No leg may have both.

    It may be given as in a title file, such as `{"narrow": 2}`, and is kept as the pair.
    """
    local: bool = False
    """One stop is enough for a local train's route, if that stop has track."""
    skips: bool = field(default=False, kw_only=True)
    """It may run through one blocked city, which is not paid."""
    passes: bool = field(default=False, kw_only=True)
    """It may run through one blocked city, which counts and pays as usual."""
    track_class: str = ""
    """Trains of different classes may use the same track."""
    alternative: "Train | None" = None
    """One train in a run may run as its alternative."""
    large_ends: bool = False
    """A small stop at an end of its route takes up one of its `stops`."""
    free_hexes: Collection[str] = frozenset()
    """Its stops on these hexes do not count against its length."""
    pays_last: Collection[str] = field(default=frozenset(), kw_only=True)
    """Stops of these kinds are paid only if every other stop is."""
    percent: int = field(default=100, kw_only=True)
    """Each stop shows it this much of its value, rounded down."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", tuple(self.rules))
        with at(f"train {quote(self.name)}"):
            self._check()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.name, self.rules))  # every solve looks its trains up

    def __getstate__(self) -> dict[str, object]:
        """Leave out what is cached. Another process hashes text otherwise."""
        return {key: value for key, value in vars(self).items() if key not in ("_hash", "by_kind")}

    @cached_property
    def by_kind(self) -> RulesByKind:
        return by_kind(self.rules)

    def _check(self) -> None:
        for key in ("must_pay", "small", "pays_last"):
            object.__setattr__(self, key, name_set(getattr(self, key), "kind of stop", STOP_KINDS))
        for key in ("stops", "small_stops", "small_pays", "most_small_paid"):
            check_field(self, key, LENGTH)
        check_field(self, "multiplier", MULTIPLIER, least=1)
        check_field(self, "percent", SHARE)
        if self.hexes is not None:
            check_field(self, "hexes", LENGTH)
        if self.gauge_costs is not None:
            costs = tuple(
                check_count(cost, "a gauge's cost", MULTIPLIER, 1) for cost in _pair(self.gauge_costs)
            )
            if self.hexes is None or len(costs) != 2:
                raise BadInput("gauge_costs are two numbers, for broad and narrow track, and need `hexes`")
            object.__setattr__(self, "gauge_costs", costs)
        if self.gauge not in BARRED_GAUGES:
            raise unknown("gauge", self.gauge, BARRED_GAUGES)
        object.__setattr__(self, "free_hexes", name_set(self.free_hexes, "hex"))
        self._check_paid_stops()
        self._check_free_hexes()
        _check_rules(self.rules)
        if self.alternative is not None:
            expect(self.alternative, Train)

    def _check_paid_stops(self) -> None:
        if self.pays is not None:
            check_field(self, "pays", LENGTH, least=1)
        elif self.most_small_paid < UNLIMITED:
            raise BadInput("most_small_paid is for a train with `pays`")
        if not frozenset(self.must_pay).isdisjoint(self.pays_last):
            raise BadInput("no kind of stop is in both must_pay and pays_last")

    def _check_free_hexes(self) -> None:
        has_small_stops = self.small_stops and self.stops != 1
        if self.free_hexes and (self.pays is not None or self.large_ends or has_small_stops):
            raise BadInput(
                "free hexes cannot be solved exactly with `pays` or `large_ends`, "
                "or with `small_stops` unless `stops` is 1"
            )

    @property
    def length(self) -> int:
        return UNLIMITED if self.free_hexes else self.stops + self.small_stops

    @property
    def pays_first(self) -> frozenset[str]:
        """These kinds of stop come before those of `pays_last`."""
        return frozenset(STOP_KINDS).difference(self.pays_last)

    def with_rules(self, rules: Sequence[Rule], multiplier: int = 1, small_stops: int = 0) -> Self:
        """Return it with more rules, its multiplier times `multiplier`, and more room for small stops."""
        if len(self.rules) + len(rules) > PAID_SETS.maximum:
            _check_rules((*self.rules, *rules))
        return self.with_only(
            (*self.rules, *rules),
            multiplier=check_count(self.multiplier * multiplier, "multiplier", MULTIPLIER, least=1),
            small_stops=min(self.small_stops + small_stops, UNLIMITED),
        )

    def with_only(self, rules: tuple[Rule, ...], **changes: object) -> Self:
        """Return it with these rules for its own. Every solve does this, so nothing is checked again."""
        changed = object.__new__(type(self))
        vars(changed).update(self.__getstate__(), rules=rules, **changes)
        return changed

    def improved(self, improvement: Improvement) -> "Train":
        return _improved(self, improvement)

    def _improved(self, improvement: Improvement) -> Self:
        train = self
        if improvement.replaces or improvement.free_hexes:
            kept = tuple([rule for rule in self.rules if rule.name not in improvement.replaces])
            train = self.with_only(kept, free_hexes=frozenset([*self.free_hexes, *improvement.free_hexes]))
        small_stops = improvement.small_stops + improvement.small_per_stop * self.stops
        train = train.with_rules(improvement.rules_times(self.multiplier), small_stops=small_stops)
        if improvement.stops:
            paid = {"pays": min(self.pays + improvement.stops, UNLIMITED)} if self.pays else {}
            train = train.with_only(
                tuple(train.rules), stops=min(self.stops + improvement.stops, UNLIMITED), **paid
            )
        if improvement.skips:
            paid = {} if self.pays else {"pays": max(train.stops, 1), "small_pays": UNLIMITED}
            train = train.with_only(
                tuple(train.rules), stops=min(train.stops + 1, UNLIMITED), skips=True, **paid
            )
        if improvement.passes:
            train = train.with_only(tuple(train.rules), passes=True)
        train._check_free_hexes()
        return train


# The referee tries each improvement on each route.
_improved: Callable[[Train, Improvement], Train] = lru_cache(maxsize=4096)(Train._improved)


def _pair(costs: tuple[int, int] | Mapping[str, int]) -> tuple[int, int]:
    if not isinstance(costs, Mapping):
        return costs
    name_set(costs, "gauge", ("broad", "narrow"))
    return costs.get("broad", 1), costs.get("narrow", 1)


def _check_rules(rules: Sequence[Rule]) -> None:
    RULES.check(len(rules))
    rules = list(islice(flattened(rules), RULES.maximum + 1))
    RULES.check(len(rules))
    for rule in rules:
        if not isinstance(rule, Rule):
            raise BadInput(f"{quote(rule)} is not a route rule")
    PAID_SETS.check(sum(isinstance(rule, Require | RouteBonus | BestStopBonus) for rule in rules))
