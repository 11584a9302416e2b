"""Finds the best run, or only its total."""

from collections.abc import Sequence
from contextlib import suppress

from routes import engines
from routes.branching import Branching
from routes.clock import Clock, OutOfTime
from routes.compile.lowering import lower
from routes.compile.scenarios import Scenario, scenarios
from routes.compile.scores import NO_SCORE, UNIT, UNTIED, WEIGHTS, objective_of
from routes.compile.task import Task
from routes.model.problem import Objective, Problem
from routes.model.run import Route, Run
from routes.options import Options
from routes.proving import Claim, Solution, bound_of, courses_of, earns_alone, prove, refereed, tops_of
from routes.referee import runs as referee

NO_LIMIT = Clock(None)


def solve(
    problem: Problem,
    options: Options,
    fixed: Sequence[Route] = (),
    start: Run | None = None,
    least_subsidy: int = 0,
) -> Solution:
    """The best run that keeps the `fixed` routes. `start` must be such a run.

    With `least_subsidy`, only runs that earn so much count, and the objective must be revenue.
    """
    weights, cases = WEIGHTS[options.objective], scenarios(problem, fixed, options.objective)
    has_terms = fixed or start or least_subsidy or problem.run_rules
    is_one_task = len(cases) == 1 and _is_plain(cases[0]) and cases[0].parts[0].runners
    if is_one_task and not has_terms and options.time_limit is None and options.engine != "cpsat":
        return _solve_outright(problem, cases[0], options)
    to_beat = weights.score(start.revenue, start.subsidy) if start else NO_SCORE
    solver = Branching(problem, options, weights, to_beat)
    solver.run, solver.claims = start, [route.train for route in fixed if route.improved]
    solver.least_subsidy = least_subsidy
    solver.search(cases)
    return solver.solution()


def best_total(
    problem: Problem, objective: Objective = "total", at_least: int | None = None, clock: Clock = NO_LIMIT
) -> int:
    """The objective of the best run, proven, with no ties broken, or `at_least` if that is more.

    Without that, it is 0 if no run meets the rules' demands. Raises `OutOfTime` if the clock runs out first.
    """
    weights, cases = UNTIED[objective], scenarios(problem)
    if at_least is not None:
        score = at_least * UNIT
    else:  # a run that is demanded may make a loss
        score = NO_SCORE if problem.run_rules and any(map(_is_demanded, cases)) else 0
    if not all(map(_is_plain, cases)):  # these need their routes looked at
        solver = Branching(problem, Options(objective), weights, score)
        solver.clock = clock
        solver.search(cases)
        if solver.open:
            raise OutOfTime
        return 0 if solver.score == NO_SCORE else solver.score // UNIT
    for (part,), *_ in cases:
        if part.runners:
            lineup = lower(part.runners, problem.board.map, problem.colors, weights)
            task = Task(problem.board, problem.company, lineup, score=score)
            clock.wait_for(engines.quick)(task, False)
            if not task.proven:
                prove(task, Options(), clock)
            score = task.score
    return 0 if score == NO_SCORE else score // UNIT


def _is_demanded(scenario: Scenario) -> bool:
    return any(part.compulsory for part in scenario.parts)


def _is_plain(scenario: Scenario) -> bool:
    """Whether it is one task, whose answer can break no rule."""
    return not scenario.relaxed and len(scenario.parts) == 1


def _solve_outright(problem: Problem, scenario: Scenario, options: Options) -> Solution:
    """Most problems are one plain scenario, and need none of the bookkeeping of `Branching`."""
    (part,), weights = scenario.parts, WEIGHTS[options.objective]
    lineup = lower(part.runners, problem.board.map, problem.colors, weights)
    task = Task(problem.board, problem.company, lineup, score=0)
    engines.quick()(task, True)
    if not (proven := task.proven):
        with suppress(OutOfTime):  # CP-SAT can give up by itself, as when memory runs short
            prove(task, options, NO_LIMIT)
        proven = task.proven
    claim = Claim(task.engine or "search", options.objective, weights, task.score, proven)
    run = refereed(problem, referee.follow_courses(problem, courses_of(task, part)), scenario.holdings, claim)
    alone = {} if len(run.routes) == len(problem.trains) else earns_alone(problem, tops_of(task, part))
    bound = task.score if proven else bound_of(problem, part, task)
    return Solution(run, proven, objective_of(bound), claim.engine, alone)
