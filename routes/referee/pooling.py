"""These functions price a run in which a stop pays once, with its covered hexes and its chains.

What several routes count is credited to the first that is listed.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import combinations, product
from math import comb, prod

from hexgrid.placed import Place
from routes.model.joined_rules import Chains, Terminus, hexes_between
from routes.model.joining import Joining
from routes.model.problem import Problem
from routes.model.rules import PaysOnly
from routes.model.run import Extra, IllegalRun, PricedRoute, Route, Run
from routes.model.stops import among_any
from routes.model.train import Train
from routes.referee.chains import Chain, Fusing, every_fusing, fusings
from routes.referee.paid_stops import fits
from routes.referee.whole_run import WAYS, is_as_stated, places_of

Paid = Mapping[int, Sequence[Place]]  # the stops that each train counts


def pooled(problem: Problem, joining: Joining, loose: Run, stated: Sequence[Route], whole: bool) -> Run:
    """Price anew a run of the loosened problem: as listed if that bears out its figures, or else at best."""
    pool = _Pool(problem, joining, loose)
    listed = [route.train for route in stated]
    if stated and all(route.revenue is not None for route in stated):
        for fusing in fusings(pool.ends, joining.short, [train for train in listed if train in pool.ends]):
            for paid in pool.likely_payments(fusing):
                run = pool.credited(listed, fusing, paid)
                if is_as_stated(run.routes, stated):
                    return run
    ways = list(every_fusing(pool.ends, joining.short))
    if not ways and whole and joining.chains:
        raise IllegalRun(
            f"its routes form no legal chains, against the rule: {joining.chains.name} (a ring may have no "
            "tail, and the short trains must all join end to end, with a longer one if any runs)"
        )
    others = [train for train in pool.routes if train not in pool.ends]
    runs = [
        pool.credited([*order, *others], fusing, max(pool.payments(fusing), key=pool.worth))
        for fusing, order in ways or [((), list(pool.ends))]
    ]
    return max(runs, key=lambda run: run.revenue)


def purse_of(place: Place) -> Hashable:
    """Return what is paid once: the stop's group, or else the stop."""
    return place.groups[0] if place.groups else place


def payable(problem: Problem, train: Train, places: Sequence[Place]) -> Sequence[Place]:
    for rule in train.rules:
        if isinstance(rule, PaysOnly):
            places = among_any(rule.sets, places, problem.homes)
    return places


class _Pool:
    def __init__(self, problem: Problem, joining: Joining, loose: Run) -> None:
        self.problem = problem
        self.joining = joining
        self.routes = {route.train: route for route in loose.routes}
        self.places = {train: places_of(problem.board, route) for train, route in self.routes.items()}
        self.values = {
            place: place.stop.value(problem.colors) for own in self.places.values() for place in own
        }
        self.ends = {n: (own[0], own[-1]) for n, own in self.places.items() if n in joining.chained}
        self.options = {train: self._options(train) for train in self.routes if train not in self.ends}
        WAYS.check(prod(map(len, self.options.values())))

    def _options(self, number: int) -> list[Sequence[Place]]:
        """Return each set of stops that the train could count, with no paid place left empty."""
        train = self.problem.trains[number]
        places = payable(self.problem, train, self.places[number])
        for size in range(len(places), -1, -1):
            WAYS.check(comb(len(places), size))
            fitting = [paid for paid in combinations(places, size) if fits(train, paid)]
            if fitting:
                break
        compulsory = {place for place in places if place.kind in train.must_pay}
        options: list[Sequence[Place]] = [paid for paid in fitting if compulsory.issubset(paid)]
        if not options:
            raise IllegalRun(f"the {train.name}-train is paid for too few stops for those that must be paid")
        return options

    def payments(self, fusing: Fusing) -> Iterator[Paid]:
        outer: dict[int, list[Place]] = {train: [] for train in self.ends}
        for chain in fusing:
            for train, place in chain.ends:
                outer[train].append(place)
        for choice in product(*self.options.values()):
            yield {**outer, **dict(zip(self.options, choice, strict=True))}

    def likely_payments(self, fusing: Fusing) -> list[Paid]:
        """Return the best, and then those that 18xx.games takes for the best, since it overlooks groups."""
        every = list(self.payments(fusing))
        likely = []
        for measure in (self.worth, self._worth_ungrouped):
            worths = list(map(measure, every))
            most = max(worths)
            likely += [paid for paid, worth in zip(every, worths, strict=True) if worth == most]
        return likely

    def worth(self, paid: Paid) -> int:
        return sum(self._purses(paid).values())

    def _worth_ungrouped(self, paid: Paid) -> int:
        return sum([self.values[place] for place in set[Place]().union(*paid.values())])

    def _purses(self, paid: Paid) -> dict[Hashable, int]:
        """Return what each stop or group pays, which for a group is the most that a counted stop shows."""
        purses: dict[Hashable, int] = {}
        for places in paid.values():
            for place in places:
                purse = purse_of(place)
                purses[purse] = max(purses.get(purse, 0), self.values[place])
        return purses

    def credited(self, listed: Sequence[int], fusing: Fusing, paid: Paid) -> Run:
        purses = self._purses(paid)
        chains = {train: chain for chain in fusing for train in chain.trains}
        covered: set[tuple[int, str]] = set()
        routes = {}
        for order, train in enumerate(listed):
            route = self.routes[train]
            calls = []
            for call, place in zip(route.calls, self.places[train], strict=True):
                is_first = place in paid[train] and purses.get(purse_of(place)) == self.values[place]
                revenue = purses.pop(purse_of(place)) if is_first else 0
                calls.append(call._replace(paid=place in paid[train], revenue=revenue))
            bonuses = list(self._newly_covered(route, covered))
            head = chains[train].trains[0] if train in chains else None
            if head == train and self.joining.chains:
                bonuses.append(self._distance_bonus(self.joining.chains, chains[train]))
            routes[train] = route._replace(
                revenue=sum([call.revenue for call in calls] + [bonus.revenue for bonus in bonuses]),
                subsidy=sum([bonus.subsidy for bonus in bonuses]),
                calls=tuple(calls),
                bonuses=tuple(bonuses),
                order=order,
                head=head,
            )
        return Run(tuple([routes[train] for train in self.routes]))

    def _newly_covered(self, route: PricedRoute, covered: set[tuple[int, str]]) -> Iterator[Extra]:
        """Yield a bonus for the route's hexes that are not yet `covered`, and add them to those."""
        for number, rule in enumerate(self.joining.covered):
            if not rule.counts(self.problem.trains[route.train].name):
                continue
            touched = dict.fromkeys([route.calls[0].hex, *[hex for leg in route.legs for hex in leg]])
            hexes = tuple([hex for hex in touched if (number, hex) not in covered])
            covered.update([(number, hex) for hex in hexes])
            amount = rule.amount * len(hexes)
            if hexes:
                yield Extra(rule.name, hexes, 0, amount) if rule.subsidy else Extra(rule.name, hexes, amount)

    def _distance_bonus(self, rule: Chains, chain: Chain) -> Extra:
        one, other = [self._terminus(*end) for end in chain.ends]
        count = hexes_between(self.problem.board.map, one, other)
        rate = rule.rate(bool(rule.ports.among([one.place, other.place], self.problem.homes)))
        name = f"{rule.name}, {count} {'hex' if count == 1 else 'hexes'} at {rate}"
        return Extra(name, (one.place.hex, other.place.hex), count * rate)

    def _terminus(self, train: int, place: Place) -> Terminus:
        legs = self.routes[train].legs
        outwards = legs[0] if place is self.places[train][0] else legs[-1][::-1]
        return Terminus.at(place, outwards[1] if len(outwards) > 1 else None)
