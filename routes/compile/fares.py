"""A train's rules, worked out for the nodes of a track graph. Both engines read these tables.

The engines maximise one integer, the *score*, which weighs revenue and subsidy so that it orders runs by
the objective first and by its tie-break second.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import gcd
from typing import NamedTuple, assert_never

from hexgrid import limits
from hexgrid.graph import TrackGraph
from routes.model import rules
from routes.model.problem import Objective
from routes.model.rules import Stops
from routes.model.train import Train

# Scores stay below the square of this, which both int64 and CP-SAT's doubles hold exactly.
MONEY = limits.Limit("for all the money within reach, times the number of trains", 5_000_000)


class Scale(NamedTuple):
    """score = revenue * `per_revenue` + subsidy * `per_subsidy`"""

    per_revenue: int
    per_subsidy: int
    objective: Objective

    @classmethod
    def of(cls, objective: Objective, most_subsidy: int) -> "Scale":
        unit = most_subsidy + 1
        return cls(unit, unit - 1 if objective == "total" else 1, objective)

    def score(self, revenue: int, subsidy: int) -> int:
        return revenue * self.per_revenue + subsidy * self.per_subsidy

    def most_money(self, score: int) -> int:
        """The most that the objective can be in a run that scores no more than this."""
        return -(-score // self.per_revenue) if self.objective == "total" else score // self.per_revenue


class Prize(NamedTuple):
    """A route bonus. Each side maps its stops to the extra that they add."""

    amount: int
    sides: list[dict[int, int]]


@dataclass(eq=False, slots=True)
class Fares:
    """All in scores, by node number."""

    train: Train
    paid: dict[int, int]
    visited: dict[int, int] = field(default_factory=dict)
    crossed: dict[str, int] = field(default_factory=dict)
    prizes: list[Prize] = field(default_factory=list)
    forbidden: list[int] = field(default_factory=list)
    apart: list[list[int]] = field(default_factory=list)
    """Sets of which a route visits at most one."""
    required: list[list[int]] = field(default_factory=list)
    """Sets of which a route is paid for at least one, besides the company's tokens."""

    @property
    def skips(self) -> bool:
        """Whether some stops might go unpaid."""
        return self.train.pays is not None

    def amounts(self) -> list[int]:
        """Every score that a route can collect."""
        amounts = [*self.paid.values(), *self.visited.values(), *self.crossed.values()]
        for prize in self.prizes:
            amounts += prize.amount, *(extra for side in prize.sides for extra in side.values())
        return amounts


class Tariff:
    """Works out fares on one graph, sharing the work between trains."""

    def __init__(
        self,
        graph: TrackGraph,
        colors: tuple[str, ...],
        lineups: list[list[Train]],
        objective: Objective,
        subsidy: int,
    ) -> None:
        """Each lineup is trains that may run together; `subsidy` is the most earned apart from them."""
        self.graph, self.colors, self._trains = graph, colors, max(map(len, lineups))
        self.homes = graph.board.homes(graph.company)
        self._values: dict[str | None, dict[int, int]] = {}
        self._selected: dict[int, tuple[Stops, list[int]]] = {}
        self._groups = _shared((group, n) for place, n in graph.places.items() for group in place.groups)
        subsidy += max([sum(map(self._most_subsidy, trains)) for trains in lineups])
        self.scale = Scale.of(objective, subsidy)
        MONEY.check(subsidy)
        self._divisor = 0
        self.step = 1
        """Every score of the trains worked out so far is a multiple of this."""
        self.crossed: set[str] = set()
        """The hexes that pay any of them for crossing."""

    def fares(self, train: Train) -> Fares:
        per_stop = self.scale.per_revenue * train.multiplier
        values = self._stop_values(train.column)
        fares = Fares(
            train, {node: value * per_stop for node, value in values.items()}, apart=self._groups[:]
        )
        for rule in train.rules:
            if isinstance(rule, rules.Subsidy):
                fares.paid |= {
                    node: values[node] * self.scale.per_subsidy for node in self._select(rule.stops)
                }
        for rule in train.rules:
            self._add_rule(fares, rule)
        amounts = fares.amounts()
        MONEY.check(sum(amounts) // self.scale.per_revenue * self._trains)
        self._divisor = gcd(self._divisor, *amounts)
        self.step = self._divisor or 1
        self.crossed.update(fares.crossed)
        return fares

    def _add_rule(self, fares: Fares, rule: rules.Rule) -> None:
        match rule:
            case rules.StopBonus():
                self._add_stop_bonus(fares, rule)
            case rules.CrossingBonus():
                for hex in sorted(rule.hexes):
                    fares.crossed[hex] = fares.crossed.get(hex, 0) + rule.amount * self.scale.per_revenue
            case rules.RouteBonus():
                self._add_route_bonus(fares, rule)
            case rules.OnePerHex():
                places = self.graph.places.items()
                fares.apart += _shared((place.hex, n) for place, n in places if place.hex not in rule.exempt)
            case rules.AtMostOne():
                fares.apart += _shared((rule.name, node) for node in self._select(rule.stops))
            case rules.Forbid():
                fares.forbidden += self._select(rule.stops)
            case rules.Require():
                fares.required.append(self._select(rule.stops))
            case rules.Subsidy() | rules.NeedsToken():
                pass  # the first is already in `paid`, and a grounded train has no fares
            case _:
                assert_never(rule)

    def _add_stop_bonus(self, fares: Fares, rule: rules.StopBonus) -> None:
        scores = fares.visited if rule.visited else fares.paid
        amount = rule.amount * (self.scale.per_subsidy if rule.subsidy else self.scale.per_revenue)
        for node in self._select(rule.stops):
            scores[node] = scores.get(node, 0) + amount

    def _add_route_bonus(self, fares: Fares, rule: rules.RouteBonus) -> None:
        sides = [self._select(side) for side in rule.sides]
        if all(sides):
            extras, nodes, per_revenue = dict(rule.extras), self.graph.nodes, self.scale.per_revenue
            priced = [{node: extras.get(nodes[node].hex, 0) * per_revenue for node in side} for side in sides]
            fares.prizes.append(Prize(rule.amount * per_revenue, priced))

    def _most_subsidy(self, train: Train) -> int:
        most = 0
        for rule in train.rules:
            if isinstance(rule, rules.Subsidy):
                values = self._stop_values(train.column)
                most += sum([values[node] for node in self._select(rule.stops)])
            elif isinstance(rule, rules.StopBonus) and rule.subsidy:
                most += rule.amount * len(self._select(rule.stops))
        return most

    def _stop_values(self, column: str | None) -> dict[int, int]:
        if column not in self._values:
            places = self.graph.places.items()
            self._values[column] = {node: place.stop.value(self.colors, column) for place, node in places}
        return self._values[column]

    def _select(self, stops: Stops) -> list[int]:
        if id(stops) not in self._selected:  # the entry keeps `stops` alive, so its id stays its own
            places = self.graph.places
            self._selected[id(stops)] = stops, [places[place] for place in stops.among(places, self.homes)]
        return self._selected[id(stops)][1]


def _shared(memberships: Iterable[tuple[str, int]]) -> list[list[int]]:
    """The sets with more than one member."""
    sets = defaultdict(list)
    for name, node in memberships:
        sets[name].append(node)
    return [nodes for nodes in sets.values() if len(nodes) > 1]
