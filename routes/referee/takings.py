"""Which of a route's stops pay, and what the route earns."""

from collections.abc import Iterator
from typing import assert_never

from hexgrid.placed import Place
from routes.model import rules
from routes.model.kinds import OfCalls, RulesByKind
from routes.model.problem import Aim, Problem, rank
from routes.model.rules import BestStopBonus, RouteBonus, StopBonus
from routes.model.run import Call, Extra, IllegalRun
from routes.model.stops import among_any
from routes.model.train import Train
from routes.referee.hops import Journey
from routes.referee.paid_stops import Candidate, best_paid_stops, fits

FIRST_PLACE = 1 << 64  # more than any sum of money, so that a tie-break only breaks ties

Takings = tuple[tuple[Call, ...], tuple[Extra, ...]]


def price_route(
    problem: Problem, train: Train, active: RulesByKind, journey: Journey, objective: Aim
) -> Takings:
    """`active` are the train's rules that are in force."""
    fares = _Fares(problem, train, active, journey, objective)
    if fits(train, fares.payable):
        return fares.takings(fares.payable)
    paid = best_paid_stops(train, fares.candidates(), fares.route_bonuses)
    if paid is None:
        raise IllegalRun(f"the train is paid for {train.pays} stops, too few for those that must be paid")
    return fares.takings([place for place in journey.places if place in paid])


class _Fares:
    def __init__(
        self, problem: Problem, train: Train, active: RulesByKind, journey: Journey, objective: Aim
    ) -> None:
        self.train, self.rules, self.objective = train, active, objective
        self.places, self.legs, _ = journey
        self.homes = problem.board.homes(problem.company)
        colors, column, multiplier = problem.colors, train.column, train.multiplier
        self.payable = self.places
        self.shown: dict[Place, int] = {}
        self.calls: dict[Place, Call] = {}
        for place in self.places:
            self.shown[place] = value = place.stop.value(colors, column)
            self.calls[place] = Call(place.hex, place.index, place.kind, True, value * multiplier, 0)
        for rule in active.of_calls:
            self._change_calls(rule)
        self.required = self._required(problem.company)

    def _change_calls(self, rule: OfCalls) -> None:
        if isinstance(rule, rules.PaysOnly):
            self.payable = among_any(rule.sets, self.payable, self.homes)
            return
        for place in rule.stops.among(self.places, self.homes):
            hex, index, kind, _, revenue, subsidy = self.calls[place]
            earned = (
                (0, self.shown[place])
                if isinstance(rule, rules.Subsidy)
                else (revenue * rule.amount, subsidy)
            )
            self.calls[place] = Call(hex, index, kind, True, *earned)

    def candidates(self) -> list[Candidate]:
        earned: dict[Place, list[Call | Extra]] = {place: [self.calls[place]] for place in self.payable}
        uses: dict[Place, dict[object, int]] = {place: {} for place in self.payable}
        for need, stops in enumerate(self.required):
            for place in stops:
                uses[place][need] = 0
        for number, rule in enumerate(self.rules.bonuses):
            if isinstance(rule, StopBonus) and not rule.visited:
                for place in rule.stops.among(self.payable, self.homes):
                    earned[place].append(_extra_at(place, rule, rule.amount))
            elif isinstance(rule, RouteBonus | BestStopBonus):
                for use, place, extra in self._uses(rule):
                    uses[place][number, use] = extra
        return [Candidate(place, self._worth(earned[place]), uses[place]) for place in self.payable]

    def _uses(self, rule: RouteBonus | BestStopBonus) -> Iterator[tuple[object, Place, int]]:
        """Each part that a stop could play in the bonus, with the extra that it would earn by it."""
        for side, stops in enumerate(
            rule.sides if isinstance(rule, RouteBonus) else (rule.first, rule.second)
        ):
            for place in stops.among(self.payable, self.homes):
                yield side, place, self._extra(rule, side, place) if isinstance(rule, RouteBonus) else 0
        if isinstance(rule, BestStopBonus):
            yield from (("best", place, self.shown[place]) for place in self.payable)

    def route_bonuses(self, paid: list[Place]) -> int | None:
        """Their worth with these stops paid, or None if a requirement is then not met."""
        if any(set(stops).isdisjoint(paid) for stops in self.required):
            return None
        of_routes = [rule for rule in self.rules.bonuses if isinstance(rule, RouteBonus | BestStopBonus)]
        return self._worth([bonus for rule in of_routes for bonus in self._bonuses(rule, paid)])

    def takings(self, paid: list[Place]) -> Takings:
        calls = list(self.calls.values())
        if len(paid) < len(calls):
            unpaid = [Call(call.hex, call.stop, call.kind, False, 0, 0) for call in calls]
            calls = [self.calls[place] if place in paid else unpaid[n] for n, place in enumerate(self.places)]
        bonuses: list[Extra] = []
        for rule in self.rules.bonuses:
            bonuses += self._bonuses(rule, paid)
        for scale in self.rules.scales:
            revenue = sum([call.revenue for call in calls]) + sum([bonus.revenue for bonus in bonuses])
            multiples, rest = divmod(revenue * scale.percent, 100 * scale.multiple)
            scaled = scale.multiple * (multiples + 1 if rest and scale.round_up else multiples)
            bonuses.append(Extra(scale.name, (), scaled - revenue))
        return tuple(calls), tuple(bonuses)

    def _bonuses(self, rule: rules.Bonus, paid: list[Place]) -> list[Extra]:
        match rule:
            case StopBonus():
                return self._stop_bonuses(rule, self.places if rule.visited else paid)
            case RouteBonus():
                return self._route_bonus(rule, paid)
            case BestStopBonus():
                if not (rule.first.among(paid, self.homes) and rule.second.among(paid, self.homes)):
                    return []
                best = max(paid, key=self.shown.__getitem__)
                return [Extra(rule.name, (best.hex,), self.shown[best] * self.train.multiplier)]
            case rules.CrossingBonus():
                crossed = dict.fromkeys([hex for leg in self.legs for hex in leg if hex in rule.hexes])
                return [Extra(rule.name, (hex,), rule.amount) for hex in crossed]
            case rules.EndBonus():
                ends = rule.stops.among(dict.fromkeys([self.places[0], self.places[-1]]), self.homes)
                return [_extra_at(end, rule, self.shown[end] * rule.percent // 100) for end in ends]
            case _:
                assert_never(rule)

    def _required(self, company: str) -> list[list[Place]]:
        """For each requirement, the stops that would meet it."""
        required = [[place for place in self.payable if place in self.homes]]
        if not required[0]:
            raise IllegalRun(f"none of its stops holds a token of {company}")
        for rule in self.rules.paid_needs:
            required.append(rule.stops.among(self.payable, self.homes))
            if not required[-1]:
                raise IllegalRun(f"none of its stops meets the rule: {rule.name}")
        return required

    def _worth(self, items: list[Call | Extra]) -> int:
        revenue = subsidy = 0
        for item in items:
            revenue, subsidy = revenue + item.revenue, subsidy + item.subsidy
        first, second = rank(revenue, subsidy, self.objective)
        return first * FIRST_PLACE + second

    def _stop_bonuses(self, rule: StopBonus, places: list[Place]) -> list[Extra]:
        return [_extra_at(place, rule, rule.amount) for place in rule.stops.among(places, self.homes)]

    def _route_bonus(self, rule: RouteBonus, paid: list[Place]) -> list[Extra]:
        sides = []
        for stops in rule.sides:
            sides.append(stops.among(paid, self.homes))
            if not sides[-1]:
                return []
        offers = [
            [(self._extra(rule, n, place), place.hex) for place in side] for n, side in enumerate(sides)
        ]
        best = [max(side, key=lambda offer: offer[0]) for side in offers]
        return [
            Extra(rule.name, tuple(hex for _, hex in best), rule.amount + sum(extra for extra, _ in best))
        ]

    def _extra(self, rule: RouteBonus, side: int, place: Place) -> int:
        again = self.shown[place] * self.train.multiplier if rule.again and side == len(rule.sides) - 1 else 0
        return dict(rule.extras).get(place.hex, 0) + again


def _extra_at(place: Place, rule: StopBonus | rules.EndBonus, amount: int) -> Extra:
    return Extra(rule.name, (place.hex,), *((0, amount) if rule.subsidy else (amount, 0)))
