"""Rules that speak of a company's whole run. Each leaves a choice, which is made together with the routes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hexgrid.support import limits
from hexgrid.support.errors import BadInput, quote
from routes.model.arguments import check_count, name_set, settle_count
from routes.model.rules import LENGTH, Bonus, Rule, StopBonus, hexes_named, only_restricts

RUN_RULES = limits.Limit("rules for a whole run", 12)
EDGE = limits.Limit("for an edge", 5)


@dataclass(frozen=True)
class Improvement:
    """Something that one of the company's trains gets, whichever earns most by it."""

    name: str
    small_stops: int = 0
    rules: Sequence[Rule] = ()
    """Bonuses only, since an improvement never makes a train worse."""
    trains: Collection[str] | None = None
    """The names of the trains that may have it, if not all."""
    count: int = 1
    """How many trains get it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", tuple(self.rules))
        if self.trains is not None:
            object.__setattr__(self, "trains", name_set(self.trains, "train"))
        settle_count(self, "small_stops", LENGTH)
        settle_count(self, "count", RUN_RULES, least=1)
        for rule in self.rules:
            if not isinstance(rule, Bonus) or (isinstance(rule, StopBonus) and rule.amount < 0):
                raise BadInput(f"the rules of improvement {quote(self.name)} must all be bonuses")


@dataclass(frozen=True)
class OneRoute:
    """At least one train runs a route that keeps these restrictions."""

    name: str
    rules: Sequence[Rule]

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
    """Of the paths from a stop of this hex to these edges, a whole run uses at most one.

    The edges are those of the tile there, before it is rotated.
    """

    name: str
    hex: str
    edges: Collection[int]

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "edges", frozenset(check_count(edge, "an edge", EDGE) for edge in self.edges)
        )


RunRule = Improvement | OneRoute | LoseATrain | ExclusiveTrack


def hexes_in(rule: RunRule) -> list[str]:
    if isinstance(rule, Improvement | OneRoute):
        return [hex for each in rule.rules for hex in hexes_named(each)]
    return [rule.hex] if isinstance(rule, ExclusiveTrack) else []
