"""These functions work out which of a route's stops pay, and what the route earns."""

from collections.abc import Iterator
from typing import assert_never

from hexgrid.placed import Place
from hexgrid.support.memo import Memo
from hexgrid.tile import GAUGES
from routes.model import rules
from routes.model.kinds import OfCalls, RulesByKind
from routes.model.problem import Aim, Problem, rank
from routes.model.rules import BestStopBonus, RouteBonus, StopBonus
from routes.model.run import Call, Extra, IllegalRun
from routes.model.stops import among_any
from routes.model.train import Train
from routes.referee.hops import Journey
from routes.referee.paid_stops import Candidate, best_paid_stops, fits
from routes.referee.stops import blocked_on

FIRST_WEIGHT = 1 << 64  # more than any sum of money, so that a tie-break only breaks ties
_OF_ROUTES = (RouteBonus, BestStopBonus)

Earnings = tuple[tuple[Call, ...], tuple[Extra, ...]]


def price_route(
    problem: Problem, train: Train, active: RulesByKind, journey: Journey, objective: Aim
) -> Earnings:
    """Return the route's calls and bonuses. `active` are the train's rules that are in force."""
    pricer = _Pricer(problem, train, active, journey, objective)
    if fits(train, pricer.payable):
        return pricer.earnings(pricer.payable)
    paid = best_paid_stops(pricer.train, pricer.candidates(), pricer.route_bonuses)
    if paid is None:
        raise IllegalRun(f"the train is paid for {train.pays} stops, too few for those that must be paid")
    return pricer.earnings([place for place in journey.places if place in paid])


class _PlainCalls(Memo):
    """This has what each stop of a map pays a train, before any rule changes that."""

    def __init__(self, colors: tuple[str, ...], column: str | None, multiplier: int, percent: int) -> None:
        self.colors = colors
        self.column = column
        self.multiplier = multiplier
        self.percent = percent

    def __missing__(self, place: Place) -> Call:
        revenue = place.stop.value(self.colors, self.column) * self.percent // 100 * self.multiplier
        return self.keep(place, Call(place.hex, place.index, place.kind, True, revenue, 0))


def _plain_calls(problem: Problem, train: Train) -> _PlainCalls:
    known = problem.board.map.cache
    key = (_PlainCalls, problem.colors, train.column, train.multiplier, train.percent)
    calls: _PlainCalls = known.get(key) or known.keep(key, _PlainCalls(*key[1:]))
    return calls


class _Pricer:
    def __init__(
        self, problem: Problem, train: Train, active: RulesByKind, journey: Journey, objective: Aim
    ) -> None:
        self.train = train
        self.rules = active
        self.objective = objective
        self.places, self.legs, self.hops = journey
        self.map = problem.board.map
        self.homes = problem.homes
        self.payable = self.places
        if train.skips:
            passed = blocked_on(problem, self.places)
            self.payable = [place for place in self.places if place not in passed]
        self.colors = problem.colors
        plain = _plain_calls(problem, train)
        self.calls: dict[Place, Call] = {place: plain[place] for place in self.places}
        for rule in active.of_calls:
            self._change_calls(rule)
        if active.hex_pays_once:
            self._pay_each_hex_once()
        if train.pays_last:
            self._pay_in_order()
        self.required = self._required(problem.company)

    def _pay_in_order(self) -> None:
        """Leave to the stops that are paid last only the places that no other takes."""
        train = self.train
        first = [place for place in self.payable if place.kind not in train.pays_last]
        if fits(train, first):
            self.train = train.with_only(tuple(train.rules), must_pay={*train.must_pay, *train.pays_first})
        else:
            self.payable = first

    def _shown(self, place: Place) -> int:
        return place.stop.value(self.colors, self.train.column) * self.train.percent // 100

    def _change_calls(self, rule: OfCalls) -> None:
        if isinstance(rule, rules.PaysOnly):
            self.payable = among_any(rule.sets, self.payable, self.homes)
            return
        for place in rule.stops.among(self.places, self.homes):
            hex, index, kind, _, revenue, subsidy = self.calls[place]
            if isinstance(rule, rules.Subsidy):
                self.calls[place] = Call(hex, index, kind, True, 0, self._shown(place))
            else:
                self.calls[place] = Call(hex, index, kind, True, revenue * rule.amount, subsidy)

    def _pay_each_hex_once(self) -> None:
        earners: dict[str, Place] = {}
        for place in sorted(self.payable, key=lambda place: (-self._shown(place), place.index)):
            if earners.setdefault(place.hex, place) is not place:
                self.calls[place] = self.calls[place]._replace(revenue=0, subsidy=0)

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
            elif isinstance(rule, _OF_ROUTES):
                for use, place, extra in self._uses(rule):
                    uses[place][number, use] = extra
        return [Candidate(place, self._worth(earned[place]), uses[place]) for place in self.payable]

    def _uses(self, rule: RouteBonus | BestStopBonus) -> Iterator[tuple[object, Place, int]]:
        """Yield each part that a stop could play in the bonus, with the extra that it would earn by it."""
        for number, stops in enumerate(rule.sets):
            for place in stops.among(self.payable, self.homes):
                yield number, place, self._extra(rule, number, place) if isinstance(rule, RouteBonus) else 0
        if isinstance(rule, BestStopBonus):
            yield from (("best", place, self._shown(place)) for place in self.payable)

    def route_bonuses(self, paid: list[Place]) -> int | None:
        """Return the bonuses' worth with these stops paid, or None if a requirement is then not met."""
        if any(set(stops).isdisjoint(paid) for stops in self.required):
            return None
        of_routes = [rule for rule in self.rules.bonuses if isinstance(rule, _OF_ROUTES)]
        return self._worth([bonus for rule in of_routes for bonus in self._bonuses(rule, paid)])

    def earnings(self, paid: list[Place]) -> Earnings:
        calls = list(self.calls.values())
        if len(paid) < len(calls):
            chosen = set(paid)
            calls = [call if place in chosen else _unpaid(place) for place, call in self.calls.items()]
        bonuses: list[Extra] = []
        for rule in self.rules.bonuses:
            bonuses += self._bonuses(rule, paid)
        for scale in self.rules.scales:
            revenue = sum([call.revenue for call in calls]) + sum([bonus.revenue for bonus in bonuses])
            multiples, rest = divmod(revenue * scale.percent, 100 * scale.multiple)
            scaled = scale.multiple * (multiples + bool(rest and scale.round_up))
            bonuses.append(Extra(scale.name, (), scaled - revenue))
        return tuple(calls), tuple(bonuses)

    def _bonuses(self, rule: rules.Bonus, paid: list[Place]) -> list[Extra]:
        match rule:
            case StopBonus():
                earning = rule.stops.among(self.places if rule.visited else paid, self.homes)
                return [_extra_at(place, rule, rule.amount) for place in earning]
            case RouteBonus():
                return self._route_bonus(rule, paid)
            case BestStopBonus():
                if not (rule.first.among(paid, self.homes) and rule.second.among(paid, self.homes)):
                    return []
                best = max(paid, key=self._shown)
                return [Extra(rule.name, (best.hex,), self._shown(best) * self.train.multiplier)]
            case rules.CrossingBonus():
                return [Extra(rule.name, (hex,), rule.amount) for hex in self._crossed(rule)]
            case rules.DistanceBonus():
                hexes = [place.hex for place in rule.stops.among(self.places, self.homes)]
                amount = rule.amount * self.map.distance(hexes[0], hexes[-1])
                return [Extra(rule.name, (hexes[0], hexes[-1]), amount)] if amount else []
            case rules.EndBonus():
                ends = rule.stops.among(dict.fromkeys([self.places[0], self.places[-1]]), self.homes)
                return [_extra_at(end, rule, self._shown(end) * rule.percent // 100) for end in ends]
            case _:
                assert_never(rule)

    def _crossed(self, rule: rules.CrossingBonus) -> list[str]:
        if rule.gauge is None:
            hexes = [hex for leg in self.legs for hex in leg]
        else:
            hexes = [hop.hex for hop in self.hops if hop.gauge == GAUGES[rule.gauge]]
        return [hex for hex in dict.fromkeys(hexes) if hex in rule.hexes]

    def _required(self, company: str) -> list[list[Place]]:
        """Return, for each requirement, the stops that would meet it."""
        may_go_unpaid = self.train.unpaid_token
        tokened = [place for place in (self.places if may_go_unpaid else self.payable) if place in self.homes]
        if not tokened:
            raise IllegalRun(f"none of its stops holds a token of {company}")
        required = [] if may_go_unpaid else [tokened]
        for rule in self.rules.paid_needs:
            required.append(rule.stops.among(self.payable, self.homes))
            if not required[-1]:
                raise IllegalRun(f"none of its stops meets the rule: {rule.name}")
        return required

    def _worth(self, items: list[Call | Extra]) -> int:
        revenue = subsidy = 0
        for item in items:
            revenue += item.revenue
            subsidy += item.subsidy
        first, second = rank(revenue, subsidy, self.objective)
        return first * FIRST_WEIGHT + second

    def _route_bonus(self, rule: RouteBonus, paid: list[Place]) -> list[Extra]:
        hexes = []
        amount = rule.amount
        for number, stops in enumerate(rule.sets):
            among = stops.among(paid, self.homes)
            if not among:
                return []
            extras = [self._extra(rule, number, place) for place in among]
            amount += max(extras)
            hexes.append(among[extras.index(max(extras))].hex)
        if rule.subsidy:
            return [Extra(rule.name, tuple(hexes), 0, amount)]
        return [Extra(rule.name, tuple(hexes), amount)]

    def _extra(self, rule: RouteBonus, number: int, place: Place) -> int:
        if number < len(rule.also):
            return 0
        extra = dict(rule.extras).get(place.hex, 0)
        if rule.again and number == len(rule.sets) - 1:
            extra += self._shown(place) * self.train.multiplier
        return extra


def _unpaid(place: Place) -> Call:
    return Call(place.hex, place.index, place.kind, False, 0, 0)


def _extra_at(place: Place, rule: StopBonus | rules.EndBonus, amount: int) -> Extra:
    if rule.subsidy:
        return Extra(rule.name, (place.hex,), 0, amount)
    return Extra(rule.name, (place.hex,), amount)
