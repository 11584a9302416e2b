"""This module puts in words how the routes of a joined run bear on each other."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from hexgrid.placed import Place
from routes.model.joining import Joining
from routes.model.problem import Problem
from routes.model.run import PricedRoute, Run, StopKey
from routes.referee.linking import common_stops, visits_of
from routes.referee.pooling import purse_of


class Joints:
    def __init__(self, problem: Problem, joining: Joining, run: Run, names: Sequence[str]) -> None:
        """`names` are those of the company's trains."""
        self.problem = problem
        self.joining = joining
        self.names = names
        self.routes = sorted(run.routes, key=lambda route: route.order)
        self.every_visit = visits_of(problem, run)
        self.visits = {n: places for n, places in self.every_visit.items() if n not in joining.riders}

    def notes(self) -> dict[tuple[int, StopKey], str]:
        """Say, by train and stop, which other train earns a stop that is paid only once."""
        if not self.joining.paid_once:
            return {}
        earners = {}
        for route in self.routes:
            for call, place in zip(route.calls, self.visits.get(route.train, ()), strict=False):
                if call.revenue:
                    earners[purse_of(place)] = route.train
        return {
            (train, place.key): f"paid to the {self.names[earners[purse_of(place)]]}"
            for train, places in self.visits.items()
            for place in places
            if earners.get(purse_of(place), train) != train
        }

    def sentences(self) -> Iterator[str]:
        """Yield a sentence for each chain, group, meeting and ride."""
        for head in self.routes:
            members = [route for route in self.routes if route.head == head.train]
            if members and self.joining.chains:
                yield self._chain(head, members)
            elif len(members) > 1:
                yield from self._group(head, [route.train for route in members])
        if self.joining.meetings:
            yield from self._meetings(self.visits, offboards=True)
        for rider in [train for train in self.every_visit if train in self.joining.riders]:
            (place,) = self.every_visit[rider]
            carriers = [train for train, places in self.visits.items() if place in places]
            if carriers:
                carrier = self.names[carriers[0]]
                yield f"The {self.names[rider]} rides with the {carrier} to {self._stops([place])}."
        yield from self._order()

    def _chain(self, head: PricedRoute, members: Sequence[PricedRoute]) -> str:
        bonus = head.bonuses[-1]
        ends = [{self.visits[route.train][0], self.visits[route.train][-1]} for route in members]
        joints = [place for one, other in combinations(ends, 2) for place in one & other]
        joints = sorted(set(joints), key=lambda place: place.code)
        first, last = map(self.problem.board.describe, bonus.hexes)
        trains = self._trains([route.train for route in members])
        subject = f"The {self.names[head.train]}"
        if joints:
            subject = f"A chain of {trains}, fused at {self._stops(joints)},"
        return f"{subject} runs from {first} to {last}: {bonus.name}."

    def _group(self, head: PricedRoute, trains: Sequence[int]) -> Iterator[str]:
        stated = {rule.name for rule in self.joining.group_bonuses}
        earned = _listed([bonus.name for bonus in head.bonuses if bonus.name in stated])
        yield f"As one group, {self._trains(trains)} earn: {earned}."
        if not self.joining.meetings:
            yield from self._meetings({train: self.visits[train] for train in trains}, offboards=False)

    def _meetings(self, visits: Mapping[int, Sequence[Place]], offboards: bool) -> Iterator[str]:
        """Yield just enough meetings to join all the routes."""
        parts = {train: {train} for train in visits}
        for (one, other), places in common_stops(visits, offboards).items():
            if other not in parts[one]:
                parts |= dict.fromkeys(both := parts[one] | parts[other], both)
                yield f"The {self.names[one]} meets the {self.names[other]} at {self._stops(places[:1])}."

    def _order(self) -> Iterator[str]:
        """Yield the order in which to enter the routes, where three or more could join in another way."""
        listed = [route.train for route in self.routes if route.head is not None]
        if len(listed) > 2:
            yield f"Enter the routes in this order: {', '.join([self.names[train] for train in listed])}."

    def _trains(self, trains: Sequence[int]) -> str:
        return _listed([f"the {self.names[train]}" for train in trains])

    def _stops(self, places: Sequence[Place]) -> str:
        return _listed([self.problem.board.describe(place.hex) for place in places])


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
