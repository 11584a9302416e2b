"""Finds the best run: gives each scenario to the engines, and has the answer refereed."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from hexgrid.placed import Hop
from routes import engines
from routes.clock import Clock, OutOfTime
from routes.compile.ceiling import ceiling
from routes.compile.lowering import lower
from routes.compile.scenarios import Scenario, scenarios
from routes.compile.scores import UNIT, UNTIED, WEIGHTS, objective_of
from routes.compile.task import Task
from routes.model.problem import Objective, Problem
from routes.model.rules import Stops
from routes.model.run import IllegalRun, Route, Run
from routes.referee import runs as referee

Engine = Literal["auto", "search", "cpsat"]
ENGINES: tuple[Engine, ...] = ("auto", "search", "cpsat")

HANDOVER = 150_000_000  # the search's steps under "auto": a few seconds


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
    problem: Problem,
    options: Options,
    fixed: Sequence[Route] = (),
    goal: Stops | None = None,
    start: Run | None = None,
) -> Solution:
    """The best run that keeps the `fixed` routes and visits one of `goal`. `start` must be such a run."""
    return _Solver(problem, options, list(scenarios(problem, fixed, options.objective, goal)), start).solve()


def best_total(problem: Problem, objective: Objective = "total", at_least: int = 0) -> int:
    """The objective of the best run, proven, with no routes built and no ties broken.

    Never under `at_least`.
    """
    score, settle = at_least * UNIT, engines.quick()
    for scenario in scenarios(problem, (), objective, None):
        if scenario.runners:
            lineup = lower(scenario.runners, problem.board.map, problem.colors, UNTIED[objective])
            task = Task(problem.board, problem.company, lineup, score=score)
            settle(task, False)
            if not task.proven:
                engines.rounds()(task, Clock(None), 1, HANDOVER)
            if not task.proven:
                engines.cpsat()(task, Clock(None), 1)
            score = task.score
    return score // UNIT


class _Branch(NamedTuple):
    """A scenario with runs yet to be ruled out."""

    scenario: Scenario
    task: Task
    base: int
    """The score of its fixed routes, which the task's scores leave out."""


class _Solver:
    def __init__(self, problem: Problem, options: Options, cases: list[Scenario], start: Run | None) -> None:
        self.problem, self.options, self.weights = problem, options, WEIGHTS[options.objective]
        self.clock = Clock(options.time_limit)
        self.engine = "cpsat" if options.engine == "cpsat" else "search"
        self.run, self.score = start, self.weights.score(start.revenue, start.subsidy) if start else -1
        """The best so far."""
        self.work = HANDOVER / max(len(cases), 1) if options.engine == "auto" else math.inf
        self.open: list[_Branch] = []
        for scenario in cases:
            self._add(scenario)
        self.first_branches = self.open[:]

    def solve(self) -> Solution:
        try:
            # Every scenario has its quick try first, so that the long ones start with a good run to beat.
            for branch in self.first_branches if self.engine == "search" else ():
                self._work_on(branch, quickly=True)
            while self.open:
                self._work_on(self.open[0], quickly=False)
        except OutOfTime:
            pass
        bound = max([objective_of(max(self.score, 0)), *map(self._bound, self.open)])
        return Solution(self.run, not self.open, bound, self.engine, self._earns_alone())

    def _add(self, scenario: Scenario) -> None:
        problem, earned, track = self.problem, scenario.earned, scenario.track
        base = self.weights.score(earned.revenue, earned.subsidy) if earned.routes else 0
        if base > self.score and not any(runner.goal for runner in scenario.runners):
            self.run, self.score = earned, base
        if scenario.runners:
            lineup = lower(scenario.runners, problem.board.map, problem.colors, self.weights)
            self.open.append(
                _Branch(scenario, Task(problem.board, problem.company, lineup, track.closed), base)
            )

    def _work_on(self, branch: _Branch, quickly: bool) -> None:
        """Unless it is to be done `quickly`, the branch is closed after this, or split, or time is up."""
        task, clock, workers = branch.task, self.clock, self.options.workers
        task.score, task.routes = max(self.score - branch.base, -1), None
        clock.check()
        try:
            if quickly:
                clock.wait_for(engines.quick)(task, True)
                return
            if not task.proven and self.options.engine != "cpsat":
                clock.wait_for(engines.rounds)(task, clock, workers, self.work)
            if not task.proven:
                self.engine = "cpsat"
                clock.wait_for(engines.cpsat)(task, clock, workers)
        finally:
            self._take_stock(branch)

    def _take_stock(self, branch: _Branch) -> None:
        scenario, task, _ = branch
        board = self.problem.board
        found = {
            scenario.trains[runner]: [*map(board.hop, codes)] for runner, codes in (task.routes or {}).items()
        }
        taken = [use for hops in found.values() for use in _track_of(hops)] if scenario.track.legs else []
        fixed = scenario.track.beside(set(taken)) if scenario.track.legs else {}
        if fixed is None:  # the run needs track that the fixed routes cannot all do without
            self.open.remove(branch)
            for track in scenario.track.narrowed(board, set(taken)):
                self._add(scenario._replace(track=track))
            return
        if task.routes is not None:
            self._adopt(branch, fixed | found)
        if task.proven:
            self.open.remove(branch)

    def _adopt(self, branch: _Branch, routes: dict[int, list[Hop]]) -> None:
        scenario, task, base = branch
        disagreement = f"the {self.engine} engine and the referee disagree; please report this position"
        try:
            insist = scenario.holder in scenario.track.trains
            run = referee.price_hops(
                self.problem, routes, scenario.holder, self.options.objective, insist=insist
            )
        except IllegalRun as complaint:
            raise RuntimeError(disagreement) from complaint
        self.run, self.score = run, self.weights.score(run.revenue, run.subsidy)
        if self.score < base + task.score or (self.score > base + task.score and task.proven):
            raise RuntimeError(disagreement)

    def _earns_alone(self) -> dict[int, bool]:
        known: dict[int, bool] = {}
        for scenario, task, _ in self.first_branches:
            for squad, top in task.tops.items() if not task.closed and len(scenario.trains) > 1 else ():
                for runner in task.lineup.squads[squad]:
                    if not scenario.runners[runner].goal and scenario.trains[runner] != scenario.holder:
                        known[scenario.trains[runner]] = top > 0
        return known

    def _bound(self, branch: _Branch) -> int:
        scenario, task, base = branch
        crude = scenario.earned.total + ceiling(self.problem, [runner.train for runner in scenario.runners])
        return crude if task.bound is None else min(crude, objective_of(base + task.bound))


def _track_of(hops: list[Hop]) -> list[int]:
    """The paths, and the near half of each side crossed. A trace lists both halves."""
    return [use for hop in hops for use in (hop.number, hop.side)]
