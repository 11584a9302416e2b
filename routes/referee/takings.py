"""Which of a route's stops pay, and what the route earns."""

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
from routes.referee.paid_stops import Candidate, best_paid_stops, fits

FIRST_PLACE = 1 << 64  # more than any sum of money, so that a tie-break only breaks ties

Takings = tuple[tuple[Call, ...], tuple[Extra, ...]]


def price_route(
    problem: Problem,
    train: Train,
    places: list[Place],
    legs: tuple[tuple[str, ...], ...],
    objective: Objective,
) -> Takings:
    fares = _Fares(problem, train, places, legs, objective)
    if fits(train, places):
        return fares.takings(places)
    paid = best_paid_stops(train, [fares.candidate(place) for place in places], fares.route_bonuses)
    if paid is None:
        raise IllegalRun(f"the train is paid for {train.pays} stops, too few for those that must be paid")
    return fares.takings([place for place in places if place in paid])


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

    def candidate(self, place: Place) -> Candidate:
        earned: list[Call | Extra] = [self.calls[place]]
        uses: dict[object, int] = {need: 0 for need, stops in enumerate(self.required) if place in stops}
        for number, rule in enumerate(self.train.rules):
            if isinstance(rule, StopBonus) and not rule.visited:
                earned += self._stop_bonuses(rule, [place])
            elif isinstance(rule, RouteBonus):
                extra = dict(rule.extras).get(place.hex, 0)
                sides = enumerate(rule.sides)
                uses |= {(number, side): extra for side, stops in sides if stops.among([place], self.homes)}
        return Candidate(place, self._worth(earned), uses)

    def route_bonuses(self, paid: list[Place]) -> int | None:
        """Their worth with these stops paid, or None if a requirement is then not met."""
        if any(set(stops).isdisjoint(paid) for stops in self.required):
            return None
        rules = [rule for rule in self.train.rules if isinstance(rule, RouteBonus)]
        return self._worth([bonus for rule in rules for bonus in self._route_bonus(rule, paid)])

    def takings(self, paid: list[Place]) -> Takings:
        calls = list(self.calls.values())
        if paid is not self.places:
            unpaid = [Call(call.hex, call.stop, call.kind, False, 0, 0) for call in calls]
            calls = [self.calls[place] if place in paid else unpaid[n] for n, place in enumerate(self.places)]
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

    def _worth(self, items: list[Call | Extra]) -> int:
        revenue, subsidy = sum(item.revenue for item in items), sum(item.subsidy for item in items)
        first, second = rank(revenue, subsidy, self.objective)
        return first * FIRST_PLACE + second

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
