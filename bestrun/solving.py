"""This module solves a position, and checks a run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from bestrun.doubts import about_a_run, price_in, routes_in, sentences, sure_total
from bestrun.result import CheckedRun, Mispricing, Result
from hexgrid.support.errors import BadInput, at, expect, quote, unknown
from hexgrid.support.limits import Limit
from hexgrid.tile import STOP_KINDS, StopKind
from routes import engines, solver
from routes.clock import Clock
from routes.model.arguments import check_count
from routes.model.problem import OBJECTIVES, Objective, Problem
from routes.model.run import IllegalRun, PricedRoute, Route, Run
from routes.model.run_rules import OneRoute
from routes.model.stops import Stops
from routes.options import ENGINES, Engine, Options
from routes.referee import runs as referee
from titles.exports.route_reading import read_routes
from titles.model.position import Position

Routes = Sequence[Mapping[str, Any] | PricedRoute] | Mapping[str, Any] | Run
"""This is a list of routes, or a result, or what its `to_dict`, `to_action` or `to_actions` gave."""

WORKERS = Limit("workers", 256)


class Unreachable(IllegalRun):
    """No run was found that reaches the kind of stop asked for, or completes the fixed routes."""


def solve(
    position: Position,
    *,
    time_limit: float | None = None,
    objective: Objective = "total",
    engine: Engine = "auto",
    fixed: Routes | None = None,
    reaching: StopKind | None = None,
    workers: int = 1,
    start: Routes | None = None,
) -> Result:
    """Return the best run.

    time_limit: seconds, after which the best run so far is returned, with a true bound.
    objective: "total" is revenue plus subsidy, ties going to revenue; "revenue" has ties go to subsidy.
    engine: "search" or "cpsat" alone, or "auto" for the first and then, if need be, the second.
    fixed: routes that the run must keep. `IllegalRun` is raised if they are illegal.
    reaching: a kind of stop, such as "harbour", that some train must reach. May raise `Unreachable`.
    workers: how many cores a long solve may use.
    start: a legal run to beat, which the result is never worse than. Raise `IllegalRun` if it is illegal.

    >>> import bestrun
    >>> bestrun.solve(bestrun.Position.load("examples/1830.toml"))
    <Result: B&O runs for 440>
    """
    options = check_options(Options(objective, engine, time_limit, workers))
    expect(position, Position, "see Position.from_dict")
    problem = _problem(position, reaching)
    kept: Sequence[Route] = ()
    if fixed:
        with at("fixed"):
            kept = read_routes(position, fixed, whole=False)
    known = None if start is None else _start(position, start, objective, kept, reaching)
    clock = Clock(time_limit)
    run, optimal, bound, used, earns_alone = solver.solve(problem, options, kept, known)
    if run is None:
        raise Unreachable(_unmet(problem, optimal, reaching, bool(kept)))
    trains = tuple(sorted([route.train for route in kept]))
    result = Result(
        run.routes,
        position,
        optimal,
        bound,
        objective,
        trains,
        reaching,
        used,
        earns_alone,
        cut_short=not optimal,
    )
    if position.doubts:
        return _with_doubts(result, options, kept, clock)
    return result


def _problem(position: Position, reaching: str | None) -> Problem:
    if reaching is None:
        return position.problem()
    return position.problem().reaching(f"reaches any {reaching}", _goal(reaching))


def _with_doubts(result: Result, options: Options, kept: Sequence[Route], clock: Clock) -> Result:
    """Solve the other side of each doubt in the same way, and return the result with those that matter."""
    position = result.position
    money = position.title.money
    ours = getattr(result, options.objective)
    bounds = []

    def difference(other: Position) -> str | None:
        limited = options._replace(time_limit=options.time_limit and max(clock.left, 0))
        try:
            found = solver.solve(_problem(other, result.reaching), limited, routes_in(other, position, kept))
        except IllegalRun:
            found = None
        if found is None or (found.optimal and not found.run):
            bounds.append(0)
            return "no run does what is asked"
        if found.optimal and found.bound == ours:
            is_same = price_in(other, position, result) == result.total
            return None if is_same else "the same is earned by other routes"
        bounds.append(found.bound)
        if found.optimal:
            return f"the best {options.objective} is {money(found.bound)}, not {money(ours)}"
        return "the best run may be another"

    doubts = sentences(position, difference)
    is_sure = result.optimal and not bounds and all(doubt.if_so for doubt in position.doubts)
    return replace(result, doubts=doubts, optimal=is_sure, bound=max([result.bound, *bounds]))


def _unmet(problem: Problem, proven: bool, reaching: str | None, has_fixed: bool) -> str:
    demands = [rule.name for rule in problem.run_rules if isinstance(rule, OneRoute)]
    own = demands[:-1] if reaching else demands
    terms = ["keeps the fixed routes"] if has_fixed else []
    terms += [f"meets the rule: {name}" for name in own] + demands[len(own) :]
    return f"{'no legal run' if proven else 'no run was found in time that'} {' and '.join(terms)}"


def best_total(position: Position, *, objective: Objective = "total") -> int:
    """Return what the proven best run earns by the objective, with no routes built.

    A number cannot carry a doubt, so this raises `BadInput` while one could change it.

    >>> import bestrun
    >>> bestrun.best_total(bestrun.Position.load("examples/1830.toml"))
    440
    """
    if objective not in OBJECTIVES:
        raise unknown("objective", objective, OBJECTIVES)
    expect(position, Position, "see Position.from_dict")
    return sure_total(position, solver.best_total(position.problem(), objective), objective)


def warm_up() -> None:
    """Load all of the search now, so that no later call has to."""
    engines.quick()
    engines.rounds()


def check(position: Position, routes: Routes) -> CheckedRun:
    """Price a run. Raise `IllegalRun`, naming the rule and the place, if it is not legal.

    >>> import bestrun
    >>> position = bestrun.Position.load("examples/1830.toml")
    >>> bestrun.check(position, bestrun.solve(position).routes)
    <CheckedRun: B&O runs for 440>
    """
    expect(position, Position, "see Position.from_dict")
    stated = read_routes(position, routes)
    run = referee.price_as_stated(position.problem(), stated)
    claims = {route.train: route for route in stated}
    mispriced = [
        Mispricing(route.train, figure, claim, getattr(route, figure))
        for route in run.routes
        for figure in ("revenue", "subsidy")
        if (claim := getattr(claims[route.train], figure))
        not in (None, getattr(route, figure), (route.revenue + route.forfeit) if route.forfeit else None)
    ]
    return CheckedRun(run.routes, position, tuple(mispriced), doubts=about_a_run(position, run))


def check_options(options: Options) -> Options:
    if options.objective not in OBJECTIVES:
        raise unknown("objective", options.objective, OBJECTIVES)
    if options.engine not in ENGINES:
        raise unknown("engine", options.engine, ENGINES)
    seconds = options.time_limit
    if seconds is not None and not (isinstance(seconds, Real) and float(seconds) >= 0):
        raise BadInput(f"the time limit must be a number of seconds, 0 or more, not {quote(seconds)}")
    check_count(options.workers, "workers", WORKERS, least=1)
    return options


def _start(
    position: Position, start: Routes, objective: Objective, kept: Sequence[Route], reaching: str | None
) -> Run:
    problem = position.problem()
    with at("start"):
        routes = read_routes(position, start)
        run = referee.price_run(problem, routes, objective)
        if not {_course(route) for route in kept} <= {_course(route) for route in routes}:
            raise BadInput("it does not keep the fixed routes")
        if reaching and not problem.is_reached(_goal(reaching), run):
            raise BadInput("it does not reach the kind of stop asked for")
    return run


def _course(route: Route) -> tuple[object, ...]:
    """Return a key that is the same from either end."""
    backwards = route.stops[::-1], tuple(leg[::-1] for leg in reversed(route.legs))
    return route.train, min((route.stops, route.legs), backwards)


def _goal(kind: str) -> Stops:
    if kind not in STOP_KINDS:
        raise unknown("kind of stop", kind, STOP_KINDS)
    return Stops(kinds=[kind])
