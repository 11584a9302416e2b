"""Finds the best run: builds the graph, gives each scenario to the engines, and has the answer refereed."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Literal, NamedTuple

from hexgrid.graph import TrackGraph
from routes.clock import Clock, OutOfTime
from routes.compile.ceiling import ceiling
from routes.compile.fares import Fares, Tariff
from routes.compile.scenarios import Scenario, scenarios
from routes.compile.task import Runner, Task, to_route
from routes.model.problem import Objective, Problem, rank
from routes.model.rules import Require
from routes.model.run import Route, Run
from routes.model.train import Train
from routes.referee import runs as referee

Engine = Literal["auto", "search", "cpsat"]
ENGINES: tuple[Engine, ...] = ("auto", "search", "cpsat")

HANDOVER = 150_000_000  # the search's steps under "auto": a few seconds
WINDING_UP = 0.3  # a last slice of work and the refereeing take about this share of the graph's building time


class Options(NamedTuple):
    objective: Objective = "total"
    engine: Engine = "auto"
    time_limit: float | None = None
    workers: int = 1


class Solution(NamedTuple):
    run: Run | None
    """None if no run was found that reaches the goal."""
    optimal: bool
    bound: int
    engine: str
    """The one that worked last."""
    earns_alone: dict[int, bool]
    """By train, where the solve has shown it: whether it could earn anything with the track to itself."""


def solve(
    problem: Problem, options: Options, fixed: Sequence[Route] = (), goal: Require | None = None
) -> Solution:
    """The best run that keeps the `fixed` routes and has a route that meets `goal`."""
    return _Solver(problem, options, fixed, goal).solve()


class _Solver:
    def __init__(
        self, problem: Problem, options: Options, fixed: Sequence[Route], goal: Require | None
    ) -> None:
        self.problem, self.options = problem, options
        self.clock = Clock(options.time_limit)
        self.scenarios = list(scenarios(problem, fixed, options.objective, goal))
        self.tasks: list[Task] = []
        self.engine = "cpsat" if options.engine == "cpsat" else "search"
        self.fares: dict[int, Fares] = {}

    def solve(self) -> Solution:
        with suppress(OutOfTime):
            self._run()
        return self._solution()

    def _run(self) -> None:
        if not self.scenarios:
            return
        self._set_tasks()
        engine, workers = self.options.engine, self.options.workers
        if engine != "cpsat" and not self._proven:
            work = HANDOVER / len(self.tasks) if engine == "auto" else math.inf
            self.clock.wait_for(_search_engine)(self._open_tasks(), self.clock, workers, work)
        for task in self._open_tasks():
            self.engine = "cpsat"
            self.clock.wait_for(_cpsat_engine)(task, self.clock, workers)

    @property
    def _proven(self) -> bool:
        return len(self.tasks) == len(self.scenarios) and all(task.proven for task in self.tasks)

    def _open_tasks(self) -> Iterator[Task]:
        for task in self.tasks:
            self._share_best()
            if not task.proven:
                yield task

    def _set_tasks(self) -> None:
        problem, scenarios = self.problem, self.scenarios
        trains = {id(train): train for scenario in scenarios for train in scenario.trains.values()}
        self.graph = _graph_for(problem, list(trains.values()), self.clock)
        lineups = [list(scenario.trains.values()) for scenario in scenarios]
        subsidy = max([scenario.earned.subsidy for scenario in scenarios])
        self.tariff = Tariff(self.graph, problem.colors, lineups, self.options.objective, subsidy)
        for key, train in trains.items():
            self.clock.check()
            self.fares[key] = self.tariff.fares(train)
        self.tasks = [self._task(scenario) for scenario in scenarios]

    def _task(self, scenario: Scenario) -> Task:
        closed = self.graph.pieces_using(scenario.used) if scenario.used else frozenset()
        runners = [
            Runner(self.fares[id(train)], closed, n == scenario.goal_train)
            for n, train in scenario.trains.items()
        ]
        task = Task(self.tariff, runners)
        task.offer(0, {})
        if not runners or not self.graph.links:
            task.limit(task.score)
        return task

    def _base(self, scenario: Scenario) -> int:
        return self.tariff.scale.score(scenario.earned.revenue, scenario.earned.subsidy)

    def _leader(self) -> tuple[Scenario, Task] | None:
        found = [pair for pair in zip(self.scenarios, self.tasks, strict=False) if pair[1].trails is not None]
        return max(found, key=lambda pair: self._base(pair[0]) + pair[1].score, default=None)

    def _share_best(self) -> None:
        """Tell each scenario the score that it has to beat."""
        if len(self.tasks) > 1 and (leader := self._leader()):
            best = self._base(leader[0]) + leader[1].score
            for scenario, task in zip(self.scenarios, self.tasks, strict=True):
                if task is not leader[1] and best - self._base(scenario) >= task.score:
                    task.score, task.trails = best - self._base(scenario), None

    def _solution(self) -> Solution:
        run = self._best_run()
        optimal = self._proven
        earned = rank(run.revenue, run.subsidy, self.options.objective)[0] if run else 0
        bound = earned if optimal else max(earned, *map(self._bound, range(len(self.scenarios))))
        return Solution(run, optimal, bound, self.engine, self._earns_alone())

    def _earns_alone(self) -> dict[int, bool]:
        known: dict[int, bool] = {}
        for scenario, task in zip(self.scenarios, self.tasks, strict=False):
            for number, runner in zip(scenario.trains, task.runners, strict=True):
                plain = not (runner.closed or runner.compulsory or number == scenario.holder)
                if plain and len(task.runners) > 1 and runner in task.most_alone:
                    known[number] = task.most_alone[runner] > 0
        return known

    def _best_run(self) -> Run | None:
        objective = self.options.objective
        if not self.tasks:  # time ran out first, so only the fixed routes run
            runs = [scenario.earned for scenario in self.scenarios if scenario.goal_train is None]
            return max(runs, key=lambda run: rank(run.revenue, run.subsidy, objective), default=None)
        if not (leader := self._leader()):
            return None
        scenario, task = leader
        numbers = list(scenario.trains)
        found = [
            to_route(self.graph, numbers[runner], trail) for runner, trail in (task.trails or {}).items()
        ]
        routes = [self._claim(route) if route.train == scenario.holder else route for route in found]
        run = referee.price_run(self.problem, [*scenario.fixed, *routes], objective, settled=True)
        score, expected = self.tariff.scale.score(run.revenue, run.subsidy), self._base(scenario) + task.score
        if score < expected or (score > expected and self._proven):
            raise RuntimeError(
                f"the {self.engine} engine and the referee disagree; please report this position"
            )
        return run

    def _claim(self, route: Route) -> Route:
        """Mark the holder's route as improved, unless it makes no use of the improvement."""
        problem = self.problem
        length = sum(problem.board.tiles[hex].places[index].stop.visit_cost for hex, index in route.stops)
        useful = length > problem.trains[route.train].length or bool(
            problem.improvement and problem.improvement.rules
        )
        return route._replace(improved=useful)

    def _bound(self, number: int) -> int:
        scenario = self.scenarios[number]
        crude = scenario.earned.total + ceiling(self.problem, list(scenario.trains.values()))
        proven = self.tasks[number].bound if self.tasks else None
        if proven is None:
            return crude
        return min(crude, self.tariff.scale.most_money(self._base(scenario) + proven))


@cache
def _search_engine() -> Callable[[Iterator[Task], Clock, int, float], None]:
    from routes.search.engine import search
    from routes.search.start import prepare

    prepare()
    return search


def _cpsat_engine() -> Callable[[Task, Clock, int], None]:
    from routes.cpsat.engine import solve_task

    return solve_task


def _graph_for(problem: Problem, trains: list[Train], clock: Clock) -> TrackGraph:
    """The track within reach of the longest train."""
    free: frozenset[str] = frozenset()
    reach = max([train.length for train in trains], default=0)
    if reach > 2 * max([train.stops for train in trains], default=0) + 4:
        # Small stops hardly limit these trains, so count the large ones.
        free = free.union(*(train.small for train in trains))
        reach = max(train.stops for train in trains)
    tick = clock.keeping_back(WINDING_UP)
    return TrackGraph(problem.board, problem.company, reach=reach, free=free, tick=tick)
