"""A train: how far it runs, which stops pay it, and the rules it runs under."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal, Self

from hexgrid.support import limits
from hexgrid.support.errors import BadInput, at, quote, unknown
from hexgrid.support.limits import UNLIMITED
from hexgrid.tile import BROAD, NARROW, STOP_KINDS
from routes.model.arguments import check_count, name_set, settle_count
from routes.model.kinds import RulesByKind, by_kind
from routes.model.rules import LENGTH, MULTIPLIER, BestStopBonus, Require, RouteBonus, Rule, flattened
from routes.model.run_rules import Improvement

Gauge = Literal["any", "broad", "narrow"]

BARRED_GAUGES = {"any": 0, "broad": NARROW, "narrow": BROAD}
SMALL_KINDS = frozenset({"town", "halt", "mine", "harbour"})

RULES = limits.Limit("rules for one train", 64)
PAID_SETS = limits.Limit("required stops and route bonuses for one train", 24)


@dataclass(frozen=True)
class Train:
    """For example `Train("4", 4)`, `Train("2+3", 2, small_stops=3)` or `Train("3/5", 5, pays=3)`."""

    name: str
    stops: int = UNLIMITED
    """Places that any stop may fill."""
    small_stops: int = 0
    """Further places that only a small stop may fill."""
    pays: int | None = None
    """How many visited stops pay, if not all. The best legal choice is made."""
    small_pays: int = 0
    """Further paid places that only a small stop may fill."""
    must_pay: Collection[str] = frozenset()
    """Kinds of stop that take a paid place whenever they are visited."""
    small: Collection[str] = SMALL_KINDS
    gauge: Gauge = "any"
    multiplier: int = 1
    """Applies to what stops show, not to bonuses or subsidy."""
    column: str | None = None
    """A value, such as "diesel", that this train takes at stops that list it."""
    rules: Sequence[Rule] = ()
    hexes: int | None = None
    """How many hex edges it may cross, if it is a hex train."""
    gauge_costs: tuple[int, int] | None = None
    """What crossing an edge counts on a leg with broad track, and on one with narrow.

    No leg may have both.
    """
    local: bool = False
    """Whether one stop is enough for a route."""
    track_class: str = ""
    """Trains of different classes may use the same track."""
    _hash: int | None = field(default=None, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", tuple(self.rules))
        with at(f"train {quote(self.name)}"):
            self._check()

    def __hash__(self) -> int:
        """Every solve looks its trains up, so the rules are hashed only once."""
        if (known := self._hash) is None:
            known = vars(self)["_hash"] = hash((self.name, self.rules))
        return known

    def __getstate__(self) -> dict[str, object]:
        """Without what is worked out from the rest. Another process hashes text otherwise."""
        state = vars(self) | {"_hash": None}
        state.pop("by_kind", None)
        return state

    @cached_property
    def by_kind(self) -> RulesByKind:
        return by_kind(self.rules)

    def _check(self) -> None:
        for key in ("must_pay", "small"):
            object.__setattr__(self, key, name_set(getattr(self, key), "kind of stop", STOP_KINDS))
        for key in ("stops", "small_stops", "small_pays"):
            settle_count(self, key, LENGTH)
        if self.pays is not None:
            settle_count(self, "pays", LENGTH, least=1)
        settle_count(self, "multiplier", MULTIPLIER, least=1)
        if self.hexes is not None:
            settle_count(self, "hexes", LENGTH)
        if self.gauge_costs is not None:
            costs = tuple(check_count(cost, "a gauge's cost", MULTIPLIER, 1) for cost in self.gauge_costs)
            if self.hexes is None or len(costs) != 2:
                raise BadInput("gauge_costs are two numbers, for broad and narrow track, and need `hexes`")
            object.__setattr__(self, "gauge_costs", costs)
        if self.gauge not in BARRED_GAUGES:
            raise unknown("gauge", self.gauge, BARRED_GAUGES)
        _check_rules(self.rules)

    @property
    def length(self) -> int:
        """The most stops of all kinds."""
        return self.stops + self.small_stops

    def with_rules(self, rules: Sequence[Rule], multiplier: int = 1, small_stops: int = 0) -> Self:
        """With more rules, its multiplier times `multiplier`, and more room for small stops."""
        # Every solve does this, so what is known to be sound goes unchecked.
        changed = object.__new__(type(self))
        vars(changed).update(
            self.__getstate__(),
            rules=(*self.rules, *rules),
            multiplier=self.multiplier * multiplier,
            small_stops=min(self.small_stops + small_stops, UNLIMITED),
        )
        check_count(changed.multiplier, "multiplier", MULTIPLIER, least=1)
        if len(changed.rules) > PAID_SETS.maximum:
            _check_rules(changed.rules)
        return changed

    def with_demands(self, restrictions: Sequence[Rule]) -> Self:
        """What a whole run demands of it does not count against its own limits."""
        changed = object.__new__(type(self))
        vars(changed).update(self.__getstate__(), rules=(*self.rules, *restrictions))
        return changed

    def improved(self, improvement: Improvement) -> Self:
        return self.with_rules(improvement.rules, small_stops=improvement.small_stops)


def _check_rules(rules: Sequence[Rule]) -> None:
    RULES.check(len(rules))
    rules = list(islice(flattened(rules), RULES.maximum + 1))
    RULES.check(len(rules))
    for rule in rules:
        if not isinstance(rule, Rule):
            raise BadInput(f"{quote(rule)} is not a route rule")
    PAID_SETS.check(sum(isinstance(rule, Require | RouteBonus | BestStopBonus) for rule in rules))
