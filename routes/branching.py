"""This search solves scenarios side by side, the most promising first, and splits any that breaks a rule."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from hexgrid.placed import Place
from routes import engines
from routes.clock import Clock, OutOfTime
from routes.compile.bypasses import Bypasses, bypasses_of, needs_bypasses
from routes.compile.lowering import Runner, keeping_all, lower
from routes.compile.refinements import refinements
from routes.compile.scenarios import NO_RUN, Part, Scenario
from routes.compile.scores import NO_SCORE, UNIT, Weights, objective_of
from routes.compile.task import Task
from routes.model.problem import Problem
from routes.model.run import Run
from routes.options import Options
from routes.proving import Solution, bound_of, check_score, courses_of, earns_alone, prove, tops_of
from routes.referee import runs as referee
from routes.referee.hops import Course, Journey


@dataclass(eq=False, slots=True)
class _Branch:
    """This is a scenario with runs yet to be ruled out, and a task for each part that has a train to run.

    The `others` are solved outright, and shared by the scenarios that have the same part. The `main` task,
    of the last part, need only make up what those leave to be beaten.
    """

    scenario: Scenario
    others: dict[int, Task]  # by part
    main: Task | None
    base: int  # the score of its fixed routes, which the tasks' scores leave out

    def parts(self, main: Task | None) -> list[tuple[Part, Task | None]]:
        *others, last = self.scenario.parts
        return [*[(part, self.others.get(number)) for number, part in enumerate(others)], (last, main)]

    def score_of_rest(self) -> int:
        return self.base + sum([task.score for task in self.others.values()])


@dataclass(eq=False)
class Branching:
    """This looks for a run that beats the incumbent `run`, or with none, that scores more than `score`."""

    problem: Problem
    options: Options
    weights: Weights
    clock: Clock
    run: Run | None = None
    claims: Sequence[int] = ()  # the trains whose fixed routes say that they are improved
    min_subsidy: int = 0
    score: int = NO_SCORE

    def __post_init__(self) -> None:
        self.aim = self.options.objective
        self.engine = "cpsat" if self.options.engine == "cpsat" else "search"
        self.versions = self.problem.versions()
        self.journeys: dict[int, Journey] = {}  # of the best run so far, if it was found here
        self.version = self.problem  # the one in which they are run
        if self.run:
            self.score = self.weights.score(self.run)
        self.open: list[_Branch] = []
        self.untried: list[_Branch] = []
        self.shared_tasks: dict[Hashable, Task] = {}
        self.tops: dict[Runner, int] = {}  # the most that each scores with all the track to itself
        self.refined: dict[Hashable, Scenario] = {}

    def explore(self, cases: Sequence[Scenario]) -> bool:
        """Look for a better run in these scenarios, and return whether all were closed in time."""
        for scenario in cases:
            self._add(scenario)
        with suppress(OutOfTime):
            while self.open:
                # All first passes come first, so that the long scenarios start with a good run to beat.
                if self.untried:
                    self._work_on(self.untried.pop(0), self._first_pass)
                else:
                    self._work_on(max(self.open, key=self._promise), partial(self._prove, len(cases)))
        return not self.open

    def search(self, cases: Sequence[Scenario]) -> Solution:
        proven = self.explore(cases)
        if not proven and self.journeys and not self.min_subsidy:
            # A scenario that is still open may be the one in which these very routes earn most.
            run = referee.best_pricings(self.version, self.journeys, self.claims, self.aim)[0]
            self.run = referee.labelled(self.problem, self.version, run)
        bound = self.weights.score(self.run or NO_RUN)
        for each in self.open:
            of_parts = sum(bound_of(self.problem, part, task) for part, task in each.parts(each.main))
            bound = max(bound, each.base + of_parts)
        alone = earns_alone(self.problem, self.run or NO_RUN, self.tops)
        return Solution(self.run, proven, objective_of(bound), self.engine, alone)

    def _add(self, scenario: Scenario) -> None:
        *parts, last = scenario.parts
        others = {at: self._shared_task(scenario, part) for at, part in enumerate(parts) if part.runners}
        main = self._task(scenario, last) if last.runners else None
        base = self.weights.score(scenario.earned)
        branch = _Branch(scenario, others, main, base)
        self.open.append(branch)
        if self.options.engine != "cpsat":
            self.untried.append(branch)
        if base > self.score and not self.min_subsidy and not any(part.compulsory for part in scenario.parts):
            if scenario.earned.routes:
                fixed = [part.track.beside(()) or {} for part in scenario.parts if part.track.trains]
                courses = {train: course for each in fixed for train, course in each.items()}
                journeys = referee.follow_courses(self.versions[scenario.version], courses)
                self._adopt(scenario, journeys, base, proven=False)
            else:
                self.run = scenario.earned
                self.score = 0
                self.journeys = {}

    @cached_property
    def _bypasses(self) -> Bypasses:
        return bypasses_of(self.problem.board, self.problem.company)

    def _task(self, scenario: Scenario, part: Part) -> Task:
        board, company, _, colors, _ = self.problem
        runners = part.runners
        if any(map(needs_bypasses, runners)) and self._bypasses.origins:
            board = self._bypasses.board
            runners = tuple(map(self._bypasses.runner, runners))
        lineup = lower(runners, board.map, colors, self.weights)
        if self.min_subsidy:
            lineup = keeping_all(lineup)
        shut = sorted(scenario.shut, key=lambda hop: hop.code)
        return Task(board, company, lineup, part.track.closed, shut, part.min_subsidy, _floor(part))

    def _shared_task(self, scenario: Scenario, part: Part) -> Task:
        key = (part.runners, tuple(part.track.closed), scenario.shut, part.min_subsidy)
        return self.shared_tasks.get(key) or self.shared_tasks.setdefault(key, self._task(scenario, part))

    def _work_on(self, branch: _Branch, solve: Callable[[Task], None]) -> None:
        """Solve the branch's tasks, and close or split it if they are then proven."""
        self.clock.check()
        for task in branch.others.values():
            solve(task)
        others_proven = all(task.proven for task in branch.others.values())
        if any(task.routes is None for task in branch.others.values()):
            if others_proven:
                self.open.remove(branch)
            return
        if not branch.main:
            self._conclude(branch, None, others_proven)
            return
        # A bound found while the other parts are unproven would not hold once they have done better.
        main = branch.main if others_proven else replace(branch.main, tops={})
        part = branch.scenario.parts[-1]
        main.score = max(self.score - branch.score_of_rest(), _floor(part))
        main.routes = None
        main.min_tie = self._subsidy_lacking(branch)
        if all(runner in self.tops for runner in part.runners):  # none can score more than it does alone
            main.limit(sum([self.tops[runner] for runner in part.runners]))
        try:
            solve(main)
        finally:
            self._conclude(branch, main, others_proven and main.proven)

    def _first_pass(self, task: Task) -> None:
        if not task.proven and not task.tried:
            task.tried = True
            self.clock.wait_for(engines.quick)(task, True)

    def _prove(self, shared_by: int, task: Task) -> None:
        try:
            prove(task, self.options, self.clock, shared_by)
        finally:
            self.engine = task.engine or self.engine

    def _promise(self, branch: _Branch) -> int:
        runners = branch.scenario.parts[-1].runners
        return branch.score_of_rest() + sum(self.tops.get(runner, 0) for runner in runners)

    def _subsidy_lacking(self, branch: _Branch) -> int:
        """Return how much of the subsidy that is demanded the last part must earn."""
        if not self.min_subsidy:
            return 0
        of_others = sum(task.score % UNIT for task in branch.others.values())
        return max(self.min_subsidy - branch.scenario.earned.subsidy - of_others, 0)

    def _conclude(self, branch: _Branch, main: Task | None, proven: bool) -> None:
        """Take the run that the tasks have found, and replace the branch if it is proven or breaks a rule."""
        parts = branch.parts(main)
        for part, task in parts:
            if task:
                self.tops |= tops_of(task, part)
        score = branch.score_of_rest()
        narrower = None
        if main and main.routes is not None:
            narrower = self._adopt_or_split(branch.scenario, parts, score + main.score, proven)
        elif not main and score > self.score and not self._subsidy_lacking(branch):
            narrower = self._adopt_or_split(branch.scenario, parts, score, proven)
        if narrower is None and proven:
            narrower = self._richer_others(branch)
        if narrower is not None:
            self.open.remove(branch)
            for each in narrower:
                self._add_once(each)

    def _adopt_or_split(
        self, scenario: Scenario, parts: list[tuple[Part, Task | None]], score: int, proven: bool
    ) -> list[Scenario] | None:
        """Adopt the tasks' run, or return narrower scenarios if it breaks a rule that was left out."""
        courses: dict[int, Course] = {}
        for number, (part, task) in enumerate(parts):
            found = courses_of(task, part) if task else {}
            if task and task.board is not self.problem.board:
                found = {train: self._bypasses.real_course(course) for train, course in found.items()}
            fixed = part.track.beside(_track_of(found)) if part.track.trains else {}
            if fixed is None:  # the run needs track that the fixed routes cannot all do without
                ways = part.track.narrowed(self.problem.board, _track_of(found))
                return [_with_part(scenario, number, track=track) for track in ways]
            courses |= fixed | found
        version = self.versions[scenario.version]
        journeys = referee.follow_courses(version, courses)
        if scenario.relaxed and (narrower := refinements(version, scenario, journeys)) is not None:
            return narrower
        self._adopt(scenario, journeys, score, proven)
        return None

    def _adopt(self, scenario: Scenario, journeys: dict[int, Journey], score: int, proven: bool) -> None:
        self.version = self.versions[scenario.version]
        run = referee.price_journeys(self.version, journeys, scenario.holdings, self.aim, self.claims)
        self.run = referee.labelled(self.problem, self.version, run)
        self.score = self.weights.score(self.run)
        check_score(self.version, self.score, score, proven)
        self.journeys = journeys

    def _richer_others(self, branch: _Branch) -> list[Scenario]:
        """Return the scenarios in which a part that was solved outright trades revenue for more subsidy."""
        if not self._subsidy_lacking(branch):
            return []
        subsidies = {number: task.score % UNIT for number, task in branch.others.items()}
        return [_with_part(branch.scenario, at, min_subsidy=earned + 1) for at, earned in subsidies.items()]

    def _add_once(self, scenario: Scenario) -> None:
        """Add the scenario, unless equal trains have come to the same cases in another order."""
        parts = [
            (frozenset(Counter(each.runners).items()), id(each.track), each.min_subsidy)
            for each in scenario.parts
        ]
        key = (*parts, scenario.shut, id(scenario.earned))
        if key not in self.refined:
            self.refined[key] = scenario  # held, so that the ids stay its own
            self._add(scenario)


def _floor(part: Part) -> int:
    """Return a score below that of any run worth having. Standing idle scores 0."""
    return NO_SCORE if part.min_subsidy or part.compulsory else -1


def _with_part(scenario: Scenario, number: int, **changes: Any) -> Scenario:
    parts = list(scenario.parts)
    parts[number] = parts[number]._replace(**changes)
    return scenario._replace(parts=tuple(parts))


def _track_of(courses: dict[int, Course]) -> set[int]:
    """Return the paths, and the near half of each side crossed. A trace lists both halves."""
    hops = [hop for course in courses.values() if not isinstance(course, Place) for hop in course]
    return {use for hop in hops for use in (hop.number, hop.side)}
