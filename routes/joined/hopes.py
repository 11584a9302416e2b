"""A hope is something that a run might do to earn a group's bonus or a rider's fare.

It is a `Visit`, or a `Meet` of two trains. What the hopes that are left could earn bounds what any run adds
to its routes' own earnings.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from hexgrid.placed import Place
from routes.joined.relaxation import Question, Visit
from routes.model.joined_rules import Rider
from routes.model.stops import Stops
from routes.referee.linking import Visits, splits


class Meet(NamedTuple):
    """These trains' routes have a common stop that is no off-board."""

    one: int
    other: int


Hope = Visit | Meet


class Hopes:
    def __init__(
        self, question: Question, trains: Sequence[int], reach: Callable[[int], Sequence[Place]]
    ) -> None:
        """`trains` are those that may run on track, and `reach` gives the stops that one might visit."""
        self.problem = question.problem
        self.homes = question.problem.homes
        self.trains = trains
        self.reach = reach
        taken = [route.train for route in question.fixed]
        self.riders = {
            train: rule
            for train, rule in question.joining.riders.items()
            if train not in taken and not self.problem.idling_rule(self.problem.trains[train])
        }
        self.fares = [list(self._fares(rule)) for rule in self.riders.values()]
        self.bonuses = [
            (self._visits(rule.first), self._visits(rule.second), rule.amount)
            for rule in question.joining.group_bonuses
        ]
        self.bonuses = [(first, second, amount) for first, second, amount in self.bonuses if first and second]
        every: list[Hope] = [visit for fares in self.fares for visit, _ in fares]
        every += [visit for first, second, _ in self.bonuses for visit in (*first, *second)]
        if self.bonuses:
            every += [Meet(*pair) for pair in combinations(trains, 2)]
        self.every = list(dict.fromkeys(every))
        self._worths: dict[frozenset[Hope], int] = {}

    def worth(self, given_up: frozenset[Hope]) -> int:
        """Return the most that the bonuses and the free riders earn if all other hopes come true."""
        if given_up not in self._worths:
            worth = self._worth_of_groups(given_up) if self.bonuses else 0
            for fares in self.fares:
                worth += max([fare for visit, fare in fares if visit not in given_up], default=0)
            self._worths[given_up] = worth
        return self._worths[given_up]

    def wanting(self, given_up: frozenset[Hope], visits: Visits) -> Hope | None:
        """Return a hope that the run does not meet and that their worth depends on, if there is any."""
        worth = self.worth(given_up)
        needed = None
        for hope in reversed(self.every):
            if hope in given_up or self._is_met(hope, visits):
                continue
            if self.worth(given_up | {hope}) == worth:
                given_up |= {hope}
            else:
                needed = hope
        return needed

    def _is_met(self, hope: Hope, visits: Visits) -> bool:
        if isinstance(hope, Visit):
            return bool(hope.stops.among(visits.get(hope.train, ()), self.homes))
        others = visits.get(hope.other, ())
        return any(place in others and place.kind != "offboard" for place in visits.get(hope.one, ()))

    def _visits(self, stops: Stops) -> list[Visit]:
        return [Visit(train, stops) for train in self.trains if stops.among(self.reach(train), self.homes)]

    def _fares(self, rule: Rider) -> Iterator[tuple[Visit, int]]:
        """Yield a visit for each train and each set of stops that would earn the rider the same."""
        for train in self.trains:
            alike = defaultdict(list)
            for place in rule.stops.among(self.reach(train), self.homes):
                alike[place.stop.value(self.problem.colors), place.index].append(place.hex)
            for (fare, number), hexes in alike.items():
                yield Visit(train, Stops(hexes, numbers=[number])), fare

    def _worth_of_groups(self, given_up: frozenset[Hope]) -> int:
        pairs = [pair for pair in combinations(self.trains, 2) if Meet(*pair) not in given_up]
        sides = [
            ([{visit.train for visit in side if visit not in given_up} for side in both], amount)
            for *both, amount in self.bonuses
        ]

        def earned_by(group: list[int]) -> int:
            return sum([amount for both, amount in sides if not any(side.isdisjoint(group) for side in both)])

        return max([sum(map(earned_by, split)) for split in splits(self.trains, pairs)])
