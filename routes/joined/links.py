"""This branch and bound brings in the rules that link routes: home, meeting, group bonuses and riders.

Each branch is the relaxation under some terms. If its best run breaks a rule, or fails a hope that its bound
counts on, it is split into branches that between them hold every legal run, and whose terms rule that out.
"""

import heapq
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import count, product
from typing import NamedTuple

from hexgrid.placed import Place
from routes.compile.scores import NO_SCORE, objective_of
from routes.compile.task import NO_BOUND
from routes.joined.hopes import Hope, Hopes, Meet
from routes.joined.pooled import Pooled
from routes.joined.relaxation import Question, Relaxation, Terms, Visit, only
from routes.joined.separate import Separate
from routes.model.joining import goal_of
from routes.model.run import IllegalRun, PricedRoute, Route, Run
from routes.model.stops import Stops
from routes.proving import Solution
from routes.referee import linking
from routes.referee import runs as referee
from routes.referee.linking import Visits


class _Branch(NamedTuple):
    terms: Terms
    given_up: frozenset[Hope]  # other branches hold the runs in which any of these comes true
    bound: int  # on the relaxation's score under these terms
    visits: Visits | None = None  # those of its best run, once that is known


def solve_joined(question: Question, start: Run | None = None, floor: int = NO_SCORE) -> Solution:
    """Find the best run that beats `start`, or with none, that scores more than `floor`."""
    return _Search(question, start, floor).solution()


class _Search:
    def __init__(self, question: Question, start: Run | None, floor: int) -> None:
        self.question = question
        self.problem = problem = question.problem
        self.joining = question.joining
        self.weights = question.weights
        self.run = start
        self.score = self.weights.score(start) if start else floor
        self.fixed = referee.price_run(
            problem, question.fixed, question.options.objective, whole=False
        ).routes
        self.rides = [route for route in self.fixed if route.train in self.joining.riders]
        self.relaxation: Relaxation = Pooled(question) if self.joining.paid_once else Separate(question)
        loose = self.joining.loosened(problem).trains
        self.trains = [number for number, train in enumerate(loose) if not problem.idling_rule(train)]
        self.reach = cache(self.relaxation.within_reach)
        self.hopes = Hopes(question, self.trains, self.reach)
        self.goals = [stops for stops in map(goal_of, problem.run_rules) if stops]
        self.goals += [
            only(problem.board.tiles[hex].places[stop]) for r in self.rides for hex, stop in r.stops
        ]
        self.kinds = list(map(self._kind_of, range(len(loose))))
        self.queue: list[tuple[int, int, _Branch]] = []
        self.seen: set[Hashable] = set()
        self.numbers = count()

    def solution(self) -> Solution:
        self._try(self.question.fixed)
        self._push(_Branch(Terms(), frozenset(), NO_BOUND))
        in_time = True
        while in_time and self._bound() > self.score:
            *_, branch = heapq.heappop(self.queue)
            if branch.visits is None:
                in_time = self._solve(branch)
            else:
                for each in self._split(branch, branch.visits):
                    self._push_once(each)
        bound = max(self._bound(), self.score, 0 if self.run is None else NO_SCORE)
        return Solution(
            self.run, self._bound() <= self.score, objective_of(bound), self.relaxation.engine, {}
        )

    def _bound(self) -> int:
        return -self.queue[0][0] if self.queue else NO_SCORE

    def _extra(self, branch: _Branch) -> int:
        """Return the most that a run of the branch scores beyond what the relaxation counts."""
        fixed = sum([ride.revenue for ride in self.rides])
        return (fixed + self.hopes.worth(branch.given_up)) * self.weights.revenue

    def _push(self, branch: _Branch) -> None:
        heapq.heappush(self.queue, (-branch.bound - self._extra(branch), next(self.numbers), branch))

    def _push_once(self, branch: _Branch) -> None:
        """Add the branch, unless like trains have come to the same terms in another order."""
        terms = branch.terms
        kinds = range(len(self.kinds)) if branch.given_up else self.kinds
        roles = Counter([(kinds[n], terms.stops_for(n), n in terms.idle) for n in self.trains])
        key = (frozenset(roles.items()), branch.given_up)
        if key not in self.seen:
            self.seen.add(key)
            self._push(branch)

    def _kind_of(self, number: int) -> int:
        """Return the first train that could change places with this one."""
        trains = self.problem.trains
        if self.joining.paid_once:  # every train has a class of its own
            trains = tuple([train.with_only(tuple(train.rules), track_class="") for train in trains])
        taken = [route.train for route in self.fixed]
        alike = [n for n, train in enumerate(trains) if train == trains[number] and n not in taken]
        return number if number in taken else alike[0]

    def _solve(self, branch: _Branch) -> bool:
        """Solve the branch's relaxation, and return whether there was time."""
        run, bound = self.relaxation.solve(branch.terms, max(self.score - self._extra(branch), NO_SCORE))
        if run is not None:
            visits = linking.visits_of(self.problem, run)
            self._offer(run, visits)
            if bound is None:
                self._push(branch._replace(bound=min(self.weights.score(run), branch.bound), visits=visits))
        if bound is not None:
            self._push(branch._replace(bound=min(bound, branch.bound)))
        return bound is None

    def _offer(self, run: Run, visits: Visits) -> None:
        """Keep the relaxation's run if it is legal, and else try each of its joined parts as a run."""
        parts = linking.parts_of(visits)
        if not self._missed(visits) and (len(parts) < 2 or not self.joining.meetings):
            linking.check_links(self.problem, self.joining, visits)
            run = linking.with_group_bonuses(self.problem, self.joining, run, ())
            self._keep(linking.with_rides(run, [*self.rides, *self._best_rides(visits)]))
            return
        for part in parts:
            routes = tuple([route for route in run.routes if route.train in part])
            is_kept = all(route.train in part for route in self.question.fixed_routes)
            may_serve = is_kept and not self._missed({train: visits[train] for train in part})
            if may_serve and self.weights.score(Run(routes)) > self.score:
                self._try([Route(each.train, each.stops, each.legs) for each in (*routes, *self.rides)])

    def _try(self, routes: Sequence[Route]) -> None:
        with suppress(IllegalRun):
            self._keep(referee.price_run(self.problem, routes, self.question.options.objective))

    def _keep(self, run: Run) -> None:
        if self.weights.score(run) > self.score and run.subsidy >= self.question.min_subsidy:
            self.run = run
            self.score = self.weights.score(run)

    def _best_rides(self, visits: Visits) -> Iterator[PricedRoute]:
        problem = self.problem
        visited = [place for places in visits.values() for place in places]
        for train, rule in self.hopes.riders.items():
            stops = rule.stops.among(visited, problem.homes)
            best = max(stops, key=lambda place: place.stop.value(problem.colors), default=None)
            if best and best.stop.value(problem.colors):
                yield linking.ride(problem, rule, train, [best], visits)

    def _missed(self, visits: Visits) -> Stops | None:
        """Return stops of which some route must visit one, if none does."""
        visited = [place for places in visits.values() for place in places]
        needs = [*self.goals, *[home.stops for home in self.joining.homes if visits]]
        return next((stops for stops in needs if not stops.among(visited, self.problem.homes)), None)

    def _split(self, branch: _Branch, visits: Visits) -> Iterator[_Branch]:
        terms = branch.terms
        parts = linking.parts_of(visits)
        if missed := self._missed(visits):
            narrower = self._visiting(terms, self.trains, missed)
        elif self.joining.meetings and len(parts) > 1:
            narrower = self._joining(terms, min(parts, key=len), visits)
        elif hope := self.hopes.wanting(branch.given_up, visits):
            yield branch._replace(given_up=branch.given_up | {hope})
            if isinstance(hope, Meet):
                narrower = self._meeting(terms, *hope, visits, offboards=False)
            else:
                narrower = self._visiting(terms, [hope.train], hope.stops)
        else:  # its run was legal and earned its bound, so should have closed the branch
            raise RuntimeError(referee.DISAGREEMENT)
        yield from (_Branch(each, branch.given_up, branch.bound) for each in narrower)

    def _visiting(self, terms: Terms, trains: Iterable[int], stops: Stops) -> Iterator[Terms]:
        for train in trains:
            if train not in terms.idle and stops.among(self.reach(train), self.problem.homes):
                yield _with_visits(terms, [train], stops)

    def _joining(self, terms: Terms, part: Sequence[int], visits: Visits) -> Iterator[Terms]:
        """Yield the terms on which the part meets another train, or else it or all the others stay idle."""
        others = [train for train in self.trains if train not in part]
        for one, other in product(part, others):
            yield from self._meeting(terms, one, other, visits, offboards=True)
        running = {visit.train for visit in terms.visits} | {route.train for route in self.fixed}
        for idle in (part, others):
            if running.isdisjoint(idle):
                yield terms._replace(idle=terms.idle.union(idle))

    def _meeting(
        self, terms: Terms, one: int, other: int, visits: Visits, offboards: bool
    ) -> Iterator[Terms]:
        """Yield the terms for each stop at which two trains could meet, the likeliest first."""
        if one in terms.idle or other in terms.idle:
            return
        near: list[Place] = [*visits.get(one, ()), *visits.get(other, ())]
        common = [place for place in self.reach(one) if place in self.reach(other)]
        for place in sorted(common, key=lambda place: place not in near):
            if offboards or place.kind != "offboard":
                yield _with_visits(terms, [one, other], only(place))


def _with_visits(terms: Terms, trains: Iterable[int], stops: Stops) -> Terms:
    visits = dict.fromkeys([*terms.visits, *[Visit(train, stops) for train in trains]])
    return terms._replace(visits=tuple(visits))
