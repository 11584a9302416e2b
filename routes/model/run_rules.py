"""These rules speak of a whole run. Each leaves a choice, which is made together with the routes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hexgrid.support import limits
from hexgrid.support.errors import BadInput, quote
from routes.model.arguments import check_count, check_field, name_set
from routes.model.joined_rules import JoinedRule, hexes_joined_by
from routes.model.rules import (
    LENGTH,
    Bonus,
    CrossingBonus,
    DistanceBonus,
    RouteBonus,
    Rule,
    StopBonus,
    hexes_named,
    is_a_loss,
    only_restricts,
)
from routes.model.stops import Stops

RUN_RULES = limits.Limit("rules for a whole run", 12)
EDGE = limits.Limit("for an edge", 5)


@dataclass(frozen=True)
class Improvement:
    """This goes to the `count` trains that earn most by it, of those named in `trains`, or of all.

    Its `rules` must be bonuses. If it is `multiplied`, the train's multiplier applies to their amounts. No
    train has two improvements of one `group`. It makes a train worse only by the rules that it `replaces`,
    and may then go unused.
    """

    name: str
    small_stops: int = 0
    rules: Sequence[Rule] = ()
    trains: Collection[str] | None = None
    count: int = 1
    multiplied: bool = False
    group: str | None = None
    small_per_stop: int = 0
    """The train gains this many small stops for each of its `stops`."""
    free_hexes: Collection[str] = frozenset()
    """The train's stops on these hexes do not count against its length."""
    replaces: Collection[str] = frozenset()
    """The train loses its rules of these names."""
    stops: int = 0
    """The train gains this many stops of any kind."""
    skips: bool = False
    """The train gains one more stop, which is not paid and may be a blocked city."""
    passes: bool = False
    """The train may run through one blocked city, which counts and pays as usual."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", tuple(self.rules))
        if self.trains is not None:
            object.__setattr__(self, "trains", name_set(self.trains, "train"))
        object.__setattr__(self, "free_hexes", name_set(self.free_hexes, "hex"))
        object.__setattr__(self, "replaces", name_set(self.replaces, "rule"))
        check_field(self, "small_stops", LENGTH)
        check_field(self, "small_per_stop", LENGTH)
        check_field(self, "stops", LENGTH)
        check_field(self, "count", RUN_RULES, least=1)
        for rule in self.rules:
            if not isinstance(rule, Bonus) or is_a_loss(rule):
                raise BadInput(f"the rules of improvement {quote(self.name)} must all be bonuses")

    @property
    def lengthens(self) -> bool:
        return bool(self.small_stops or self.small_per_stop or self.free_hexes or self.stops or self.skips)

    def rules_times(self, multiplier: int) -> Sequence[Rule]:
        """Return its rules for a train with that multiplier."""
        if not self.multiplied:
            return self.rules
        return [_times(rule, multiplier) for rule in self.rules]

    def excludes(self, other: object) -> bool:
        return self.group is not None and isinstance(other, Improvement) and other.group == self.group


def _times(rule: Rule, multiplier: int) -> Rule:
    if isinstance(rule, StopBonus | CrossingBonus | RouteBonus | DistanceBonus):
        return replace(rule, amount=rule.amount * multiplier)
    return rule


@dataclass(frozen=True)
class OneRoute:
    """At least one train runs a route that keeps these restrictions."""

    name: str
    rules: Sequence[Rule]
    train: int | None = None
    """If it is given, the train of this number is the one that must."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", tuple(self.rules))
        if not all(isinstance(rule, Rule) and only_restricts(rule) for rule in self.rules):
            raise BadInput(
                f"the rules of {quote(self.name)} must speak only of where a route goes, "
                "so a requirement among them needs `visited`"
            )


@dataclass(frozen=True)
class LoseATrain:
    """The company loses what one train earns: nothing if any stays idle, and otherwise the poorest route."""

    name: str


@dataclass(frozen=True)
class ExclusiveTrack:
    """A whole run uses at most one path from a stop of this hex to these edges of the unrotated tile."""

    name: str
    hex: str
    edges: Collection[int]

    def __post_init__(self) -> None:
        edges = [check_count(edge, "an edge", EDGE) for edge in self.edges]
        object.__setattr__(self, "edges", frozenset(edges))


@dataclass(frozen=True)
class OnceBonus:
    """One train earns this for each paid stop in `sets`. With no sets, a run with any route earns it once."""

    name: str
    amount: int
    sets: tuple[Stops, ...] = ()

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """These are the rules of the train that earns it."""
        each = tuple([StopBonus(self.name, stops, self.amount) for stops in self.sets])
        return each or (RouteBonus(self.name, Stops(), amount=self.amount),)


@dataclass(frozen=True)
class FreeEdge:
    """A hex train counts one edge less if it crosses `hex`, all of whose track leads to the stop on `to`."""

    name: str
    hex: str
    to: str


RunRule = Improvement | OneRoute | LoseATrain | ExclusiveTrack | OnceBonus | FreeEdge | JoinedRule


def hexes_in(rule: RunRule) -> list[str]:
    if isinstance(rule, Improvement):
        return [*rule.free_hexes, *[hex for each in rule.rules for hex in hexes_named(each)]]
    if isinstance(rule, OneRoute):
        return [hex for each in rule.rules for hex in hexes_named(each)]
    if isinstance(rule, JoinedRule):
        return hexes_joined_by(rule)
    return [rule.hex] if isinstance(rule, ExclusiveTrack) else []
