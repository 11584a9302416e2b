"""Solves scenarios side by side, the most promising first, and splits those whose answer breaks a rule."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from hexgrid.placed import Place
from routes import engines
from routes.clock import Clock, OutOfTime
from routes.compile.lowering import Runner, keeping_all, lower
from routes.compile.refinements import refinements
from routes.compile.scenarios import Part, Scenario
from routes.compile.scores import NO_SCORE, UNIT, Weights, objective_of
from routes.compile.task import Task
from routes.model.problem import Problem
from routes.model.run import Run
from routes.options import Options
from routes.proving import Claim, Solution, bound_of, courses_of, earns_alone, prove, refereed, tops_of
from routes.referee import runs as referee
from routes.referee.hops import Course, Journey


class _Branch(NamedTuple):
    """A scenario with runs yet to be ruled out."""

    scenario: Scenario
    tasks: list[Task | None]
    """One for each part that has a train to run. All but the last are solved outright, and shared by the
    scenarios that have the same part. The last need only make up what those leave to be beaten."""
    base: int
    """The score of its fixed routes, which the tasks' scores leave out."""


class Branching:
    def __init__(self, problem: Problem, options: Options, weights: Weights, to_beat: int) -> None:
        self.problem, self.options, self.weights = problem, options, weights
        self.clock = Clock(options.time_limit)
        self.engine = "cpsat" if options.engine == "cpsat" else "search"
        self.run: Run | None = None
        self.journeys: dict[int, Journey] = {}
        self.score = to_beat
        """Of the best run so far."""
        self.claims: Sequence[int] = ()
        self.least_subsidy, self.first_cases = 0, 1
        self.open: list[_Branch] = []
        self.untried: list[_Branch] = []
        self.side_tasks: dict[Hashable, Task] = {}
        self.tops: dict[Runner, int] = {}
        """By runner, the most that it scores with all the track to itself."""
        self.refined: dict[Hashable, Scenario] = {}

    def search(self, cases: Sequence[Scenario]) -> None:
        self.first_cases = max(len(cases), 1)
        for scenario in cases:
            self._add(scenario)
        try:
            while self.open:
                # Every scenario has its quick try first, so that the long ones start with a good run to beat.
                if self.untried:
                    self._work_on(self.untried.pop(0), quickly=True)
                else:
                    self._work_on(max(self.open, key=self._promise), quickly=False)
        except OutOfTime:
            pass

    def solution(self) -> Solution:
        if self.open and self.journeys and not self.least_subsidy:
            # A scenario that is still open may be the one in which these very routes earn most.
            self.run = referee.best_pricings(
                self.problem, self.journeys, self.claims, self.options.objective
            )[0]
            self.score = self.weights.score(self.run.revenue, self.run.subsidy)
        bound = objective_of(self.score if self.run else 0)
        for branch in self.open:
            bound = max(bound, self._bound(branch))
        all_run = self.run and len(self.run.routes) == len(self.problem.trains)
        alone = {} if all_run else earns_alone(self.problem, self.tops)
        return Solution(self.run, not self.open, bound, self.engine, alone)

    def _add(self, scenario: Scenario) -> None:
        earned, (*sides, main) = scenario.earned, scenario.parts
        tasks = [self._side_task(scenario, part) for part in sides] if sides else []  # most have none
        tasks.append(self._task(scenario, main))
        branch = _Branch(
            scenario, tasks, self.weights.score(earned.revenue, earned.subsidy) if earned.routes else 0
        )
        self.open.append(branch)
        if self.options.engine != "cpsat":
            self.untried.append(branch)
        idling_will_do = not main.compulsory and not (sides and any(part.compulsory for part in sides))
        if branch.base > self.score and idling_will_do and not self.least_subsidy:
            if earned.routes:
                self._adopt(branch, self._fixed_alone(scenario), branch.base, proven=False)
            else:
                self.run, self.score, self.journeys = earned, 0, {}

    def _fixed_alone(self, scenario: Scenario) -> dict[int, Journey]:
        fixed = [part.track.beside(()) or {} for part in scenario.parts if part.track.trains]
        return referee.follow_courses(
            self.problem, {train: way for each in fixed for train, way in each.items()}
        )

    def _task(self, scenario: Scenario, part: Part) -> Task | None:
        if not part.runners:
            return None
        problem = self.problem
        lineup = lower(part.runners, problem.board.map, problem.colors, self.weights)
        if self.least_subsidy:
            lineup = keeping_all(lineup)
        shut = sorted(scenario.shut, key=lambda hop: hop.code) if scenario.shut else ()
        return Task(
            problem.board, problem.company, lineup, part.track.closed, shut, part.least_subsidy, _floor(part)
        )

    def _side_task(self, scenario: Scenario, part: Part) -> Task | None:
        key = (part.runners, tuple(part.track.closed), scenario.shut, part.least_subsidy)
        if key not in self.side_tasks and (task := self._task(scenario, part)):
            self.side_tasks[key] = task
        return self.side_tasks.get(key)

    def _work_on(self, branch: _Branch, quickly: bool) -> None:
        """Unless it is a quick try, the branch is closed after this, or split, or time is up."""
        *sides, main = branch.tasks
        settled, all_have_runs, rest = True, True, branch.base
        self.clock.check()
        for side in filter(None, sides):
            self._run(side, quickly)
            settled &= side.proven
            all_have_runs &= side.routes is not None
            rest += side.score
        if not all_have_runs:
            if settled:
                self.open.remove(branch)
            return
        if main and not settled:  # a bound found now would not hold once the other parts have done better
            main = replace(main, tops={})
        if main:
            main.score, main.routes = max(self.score - rest, _floor(branch.scenario.parts[-1])), None
            main.least_tie = self._subsidy_lacking(branch)
        try:
            if main and not self._is_hopeless(branch.scenario.parts[-1], main):
                self._run(main, quickly)
        finally:
            self._take_stock(branch, [*sides, main], rest, settled and (not main or main.proven))

    def _run(self, task: Task, quickly: bool) -> None:
        if quickly and not task.proven and not task.tried:
            task.tried = True
            self.clock.wait_for(engines.quick)(task, True)
        elif not quickly:
            try:
                prove(task, self.options, self.clock, self.first_cases)
            finally:
                self.engine = task.engine or self.engine

    def _is_hopeless(self, part: Part, task: Task) -> bool:
        """Scenarios have many runners in common, and none can score more than it does alone."""
        if self.tops and all(runner in self.tops for runner in part.runners):
            task.limit(sum([self.tops[runner] for runner in part.runners]))
        return task.proven

    def _promise(self, branch: _Branch) -> int:
        runners = branch.scenario.parts[-1].runners
        sides = sum(side.score for side in branch.tasks[:-1] if side)
        return branch.base + sides + sum(self.tops.get(runner, 0) for runner in runners)

    def _subsidy_lacking(self, branch: _Branch) -> int:
        """What the last part must earn of it."""
        if not self.least_subsidy:
            return 0
        sides = sum(side.score % UNIT for side in branch.tasks[:-1] if side)
        return max(self.least_subsidy - branch.scenario.earned.subsidy - sides, 0)

    def _take_stock(self, branch: _Branch, tasks: list[Task | None], rest: int, proven: bool) -> None:
        scenario, main = branch.scenario, tasks[-1]
        for part, task in zip(scenario.parts, tasks, strict=True):
            self.tops |= tops_of(task, part) if task else {}
        if main and main.routes is not None:
            narrower = self._weigh(branch, tasks, rest + main.score, proven)
        elif not main and rest > self.score and not self._subsidy_lacking(branch):
            narrower = self._weigh(branch, tasks, rest, proven)
        else:
            narrower = None
        if proven or narrower is not None:
            self.open.remove(branch)
            for each in self._richer_sides(branch) if narrower is None else narrower:
                self._add_once(each)

    def _weigh(
        self, branch: _Branch, tasks: list[Task | None], score: int, proven: bool
    ) -> list[Scenario] | None:
        """Adopt the tasks' run.

        If it breaks a rule that was left out, return the scenarios to try instead.
        """
        scenario, board = branch.scenario, self.problem.board
        courses: dict[int, Course] = {}
        for number, (part, task) in enumerate(zip(scenario.parts, tasks, strict=True)):
            found = courses_of(task, part) if task else {}
            fixed = part.track.beside(_track_of(found)) if part.track.trains else {}
            if fixed is None:  # the run needs track that the fixed routes cannot all do without
                ways = part.track.narrowed(board, _track_of(found))
                return [_with_part(scenario, number, part._replace(track=track)) for track in ways]
            courses |= fixed | found
        journeys = referee.follow_courses(self.problem, courses)
        narrower = refinements(self.problem, scenario, journeys) if scenario.relaxed else None
        if narrower is None:
            self._adopt(branch, journeys, score, proven)
        return narrower

    def _adopt(self, branch: _Branch, journeys: dict[int, Journey], score: int, proven: bool) -> None:
        claim = Claim(self.engine, self.options.objective, self.weights, score, proven)
        self.run = run = refereed(self.problem, journeys, branch.scenario.holdings, claim, self.claims)
        self.score = self.weights.score(run.revenue, run.subsidy)
        self.journeys = journeys

    def _richer_sides(self, branch: _Branch) -> list[Scenario]:
        """Where subsidy is demanded, a part that was solved outright might trade revenue for more of it."""
        if not self._subsidy_lacking(branch):
            return []
        parts = branch.scenario.parts
        return [
            _with_part(branch.scenario, number, parts[number]._replace(least_subsidy=side.score % UNIT + 1))
            for number, side in enumerate(branch.tasks[:-1])
            if side
        ]

    def _add_once(self, scenario: Scenario) -> None:
        """Like trains can come to the same cases in another order."""
        parts = tuple(
            (frozenset(Counter(part.runners).items()), id(part.track), part.least_subsidy)
            for part in scenario.parts
        )
        key = (parts, scenario.shut, id(scenario.earned))
        if key not in self.refined:
            self.refined[key] = scenario  # held, so that the ids stay its own
            self._add(scenario)

    def _bound(self, branch: _Branch) -> int:
        parts = zip(branch.scenario.parts, branch.tasks, strict=True)
        return objective_of(branch.base + sum(bound_of(self.problem, part, task) for part, task in parts))


def _floor(part: Part) -> int:
    """A score below that of any run worth having. Standing idle scores 0."""
    return NO_SCORE if part.least_subsidy or part.compulsory else -1


def _with_part(scenario: Scenario, number: int, part: Part) -> Scenario:
    return scenario._replace(parts=(*scenario.parts[:number], part, *scenario.parts[number + 1 :]))


def _track_of(courses: dict[int, Course]) -> set[int]:
    """The paths, and the near half of each side crossed. A trace lists both halves."""
    hops = [hop for course in courses.values() if not isinstance(course, Place) for hop in course]
    return {use for hop in hops for use in (hop.number, hop.side)}
