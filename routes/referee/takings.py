"""Which of a route's stops pay, and what the route earns."""

from collections.abc import Collection, Iterator
from itertools import product
from typing import assert_never

from hexgrid.placed import Place
from routes.model.problem import Objective, Problem, rank
from routes.model.rules import (
    AtMostOne,
    CrossingBonus,
    Forbid,
    NeedsToken,
    OnePerHex,
    Require,
    RouteBonus,
    StopBonus,
    Subsidy,
)
from routes.model.run import Call, Extra, IllegalRun
from routes.model.train import Train

Takings = tuple[tuple[Call, ...], tuple[Extra, ...]]


def price_route(
    problem: Problem,
    train: Train,
    places: list[Place],
    legs: tuple[tuple[str, ...], ...],
    objective: Objective,
) -> Takings:
    fares = _Fares(problem, train, places, legs, objective)
    if fares.fits(places):
        return fares.takings(places)
    choices = [fares.takings(paid) for paid in fares.choices()]
    if not choices:
        raise IllegalRun(f"the train is paid for {train.pays} stops, too few for those that must be paid")
    return max(choices, key=lambda takings: fares.rank([*takings[0], *takings[1]]))


class _Fares:
    def __init__(
        self,
        problem: Problem,
        train: Train,
        places: list[Place],
        legs: tuple[tuple[str, ...], ...],
        objective: Objective,
    ) -> None:
        self.train, self.places, self.legs, self.objective = train, places, legs, objective
        self.homes = problem.board.homes(problem.company)
        self.required = self._required(problem.company)
        subsidised = [
            place
            for rule in train.rules
            if isinstance(rule, Subsidy)
            for place in rule.stops.among(places, self.homes)
        ]
        self.calls: dict[Place, Call] = {}
        for place in places:
            value = place.stop.value(problem.colors, train.column)
            revenue, subsidy = (0, value) if place in subsidised else (value * train.multiplier, 0)
            self.calls[place] = Call(place.hex, place.index, place.kind, True, revenue, subsidy)

    def rank(self, items: list[Call | Extra]) -> tuple[int, int]:
        return rank(sum(item.revenue for item in items), sum(item.subsidy for item in items), self.objective)

    def fits(self, paid: Collection[Place]) -> bool:
        train = self.train
        if train.pays is None:
            return True
        large = sum(place.kind not in train.small for place in paid)
        return large <= train.pays and len(paid) <= train.pays + train.small_pays

    def choices(self) -> Iterator[list[Place]]:
        """Sets of paid stops, among which is a best one.

        Once it is settled which stops meet each requirement and earn each route bonus, the remaining
        places simply go to the stops that pay most.
        """
        compulsory = frozenset(place for place in self.places if place.kind in self.train.must_pay)
        cores = {compulsory}
        for options in self._options():
            cores = {joined for core in cores for more in options if self.fits(joined := core.union(more))}
        richest = sorted(self.places, key=self._worth, reverse=True)
        for core in sorted(cores, key=lambda core: sorted(place.key for place in core)):
            paid = list(core)
            for place in richest:
                if place not in core and self.fits([*paid, place]):
                    paid.append(place)
            yield [place for place in self.places if place in paid]

    def takings(self, paid: list[Place]) -> Takings:
        calls = [
            call if place in paid else Call(call.hex, call.stop, call.kind, False, 0, 0)
            for place, call in self.calls.items()
        ]
        bonuses: list[Extra] = []
        for rule in self.train.rules:
            match rule:
                case StopBonus():
                    bonuses += self._stop_bonuses(rule, self.places if rule.visited else paid)
                case RouteBonus():
                    bonuses += self._route_bonus(rule, paid)
                case CrossingBonus():
                    crossed = dict.fromkeys([hex for leg in self.legs for hex in leg if hex in rule.hexes])
                    bonuses += [Extra(rule.name, (hex,), rule.amount) for hex in crossed]
                case Subsidy() | Forbid() | AtMostOne() | OnePerHex() | Require() | NeedsToken():
                    pass
                case _:
                    assert_never(rule)
        return tuple(calls), tuple(bonuses)

    def _required(self, company: str) -> list[list[Place]]:
        """For each requirement, the stops that would meet it."""
        required = [[place for place in self.places if place in self.homes]]
        if not required[0]:
            raise IllegalRun(f"none of its stops holds a token of {company}")
        for rule in self.train.rules:
            if isinstance(rule, Require):
                required.append(rule.stops.among(self.places, self.homes))
                if not required[-1]:
                    raise IllegalRun(f"none of its stops meets the rule: {rule.name}")
        return required

    def _options(self) -> Iterator[list[tuple[Place, ...]]]:
        for meeting in self.required:
            yield [(place,) for place in meeting]
        for rule in self.train.rules:
            if isinstance(rule, RouteBonus):
                yield [(), *product(*(side.among(self.places, self.homes) for side in rule.sides))]

    def _worth(self, place: Place) -> tuple[int, int]:
        rules = (rule for rule in self.train.rules if isinstance(rule, StopBonus) and not rule.visited)
        return self.rank(
            [self.calls[place], *(x for rule in rules for x in self._stop_bonuses(rule, [place]))]
        )

    def _stop_bonuses(self, rule: StopBonus, places: list[Place]) -> list[Extra]:
        amounts = (0, rule.amount) if rule.subsidy else (rule.amount, 0)
        return [Extra(rule.name, (place.hex,), *amounts) for place in rule.stops.among(places, self.homes)]

    def _route_bonus(self, rule: RouteBonus, paid: list[Place]) -> list[Extra]:
        sides = [side.among(paid, self.homes) for side in rule.sides]
        if not all(sides):
            return []
        extras = dict(rule.extras)
        ends = tuple(max((place.hex for place in side), key=lambda hex: extras.get(hex, 0)) for side in sides)
        return [Extra(rule.name, ends, rule.amount + sum(extras.get(hex, 0) for hex in ends))]
