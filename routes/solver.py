"""These functions find the best run, or only its total."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

from hexgrid.support.errors import BadInput
from routes import engines
from routes.branching import Branching
from routes.clock import Clock, OutOfTime
from routes.compile.lowering import lower
from routes.compile.scenarios import Part, Scenario, scenarios
from routes.compile.scores import NO_SCORE, UNIT, UNTIED, WEIGHTS, Weights, objective_of
from routes.compile.task import Task
from routes.joined.relaxation import Question
from routes.model.joining import joining_of
from routes.model.problem import Objective, Problem
from routes.model.run import Route, Run
from routes.options import Options
from routes.proving import Solution, bound_of, check_score, courses_of, earns_alone, prove, tops_of
from routes.referee import runs as referee

NO_LIMIT = Clock(None)
_DEFAULTS = Options()


def solve(
    problem: Problem,
    options: Options,
    fixed: Sequence[Route] = (),
    start: Run | None = None,
    min_subsidy: int = 0,
) -> Solution:
    """Find the best run that keeps the `fixed` routes. `start` must be such a run.

    With `min_subsidy`, only runs that earn so much count, and the objective must be revenue.
    """
    weights = WEIGHTS[options.objective]
    if joining := joining_of(problem):
        clock = Clock(options.time_limit)
        return _solve_joined(Question(problem, joining, options, weights, clock, fixed, min_subsidy), start)
    cases = scenarios(problem, fixed, options.objective)
    has_terms = fixed or start or min_subsidy or problem.run_rules or options.time_limit is not None
    is_one_task = len(cases) == 1 and _is_plain(cases[0]) and cases[0].parts[0].runners
    if has_terms or not is_one_task or options.engine == "cpsat":
        claims = [route.train for route in fixed if route.improved]
        clock = Clock(options.time_limit)
        return Branching(problem, options, weights, clock, start, claims, min_subsidy).search(cases)
    (part,) = cases[0].parts
    task = _solve_plain(problem, part, weights, 0, options, NO_LIMIT, with_routes=True)
    journeys = referee.follow_courses(problem, courses_of(task, part))
    run = referee.price_journeys(problem, journeys, {}, options.objective, ())
    proven = task.proven
    check_score(problem, weights.score(run), task.score, proven)
    alone = {}
    if len(run.routes) < len(problem.trains):
        alone = earns_alone(problem, run, tops_of(task, part))
    bound = objective_of(bound_of(problem, part, task))
    return Solution(run, proven, bound, task.engine or "search", alone)


def best_total(
    problem: Problem, objective: Objective = "total", at_least: int | None = None, clock: Clock = NO_LIMIT
) -> int:
    """Return the proven objective of the best run, with no ties broken, or `at_least` if that is more.

    Without that, it is 0 if no run meets the rules' demands. Raise `OutOfTime` if the clock runs out first.
    """
    weights = UNTIED[objective]
    if joining_of(problem):
        floor = NO_SCORE if at_least is None else at_least * UNIT
        run = _joined_run_over(problem, objective, floor, clock)
        return weights.score(run) // UNIT if run else at_least or 0
    cases = scenarios(problem)
    score = (at_least or 0) * UNIT
    is_demanded = problem.run_rules and any(part.compulsory for case in cases for part in case.parts)
    if is_demanded and at_least is None:
        score = NO_SCORE  # a run that is demanded may make a loss
    if all(map(_is_plain, cases)):
        for (part,), *_ in cases:
            if part.runners:
                task = _solve_plain(problem, part, weights, score, _DEFAULTS, clock, with_routes=False)
                if not task.proven:
                    raise OutOfTime
                score = task.score
    else:
        branching = Branching(problem, Options(objective), weights, clock, score=score)
        if not branching.explore(cases):
            raise OutOfTime
        score = branching.score
    return 0 if score == NO_SCORE else score // UNIT


def run_over(problem: Problem, floor: int, clock: Clock = NO_LIMIT) -> Run | None:
    """Return a run with the proven best total, with no ties broken, if that is over `floor`."""
    if joining_of(problem):
        return _joined_run_over(problem, "total", floor * UNIT, clock)
    branching = Branching(problem, _DEFAULTS, UNTIED["total"], clock, score=floor * UNIT)
    if not branching.explore(scenarios(problem)):
        raise OutOfTime
    return branching.run


def _solve_joined(question: Question, start: Run | None = None, floor: int = NO_SCORE) -> Solution:
    return question.clock.wait_for(_joined_engine)(question, start, floor)


@cache
def _joined_engine() -> Callable[[Question, Run | None, int], Solution]:
    """Load it only now, since it needs numpy."""
    from hexgrid.support.jit.language import load_entry_points
    from routes.joined.links import solve_joined

    load_entry_points()
    return solve_joined


def _joined_run_over(problem: Problem, objective: Objective, floor: int, clock: Clock) -> Run | None:
    joining = joining_of(problem)
    assert joining
    question = Question(problem, joining, Options(objective), UNTIED[objective], clock)
    solution = _solve_joined(question, floor=floor)
    if solution.optimal:
        return solution.run
    if clock is NO_LIMIT:
        raise BadInput("a train has too many routes for a proof; `solve` gives a run and a bound")
    raise OutOfTime


def _is_plain(scenario: Scenario) -> bool:
    """Return whether it is one task, whose answer can break no rule."""
    return not scenario.relaxed and len(scenario.parts) == 1


def _solve_plain(
    problem: Problem,
    part: Part,
    weights: Weights,
    to_beat: int,
    options: Options,
    clock: Clock,
    with_routes: bool,
) -> Task:
    """Solve a plain scenario, as most are, with none of the bookkeeping of `Branching`."""
    lineup = lower(part.runners, problem.board.map, problem.colors, weights)
    task = Task(problem.board, problem.company, lineup, score=to_beat)
    clock.wait_for(engines.quick)(task, with_routes)
    if not task.proven:
        with suppress(OutOfTime):  # even with no limit, CP-SAT can give up, as when memory runs short
            prove(task, options, clock)
    return task
