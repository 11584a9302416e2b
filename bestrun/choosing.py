"""This module finds what a company can trade between revenue, subsidy and goals."""

from dataclasses import replace

from bestrun.doubts import sentences
from bestrun.result import Result
from bestrun.solving import Unreachable, check_options, solve
from hexgrid.support.errors import expect
from routes.model.problem import Objective
from routes.model.run import Run
from routes.options import Engine, Options
from routes.tradeoffs import Outcome, Tradeoffs
from titles.model.position import Position


def choices(position: Position, *, time_limit: float | None = None, engine: Engine = "auto") -> list[Result]:
    """Return each run that no other matches or beats in revenue, subsidy and open goals, by revenue.

    If time runs out, they are the best found, and none is `optimal`.

    >>> import bestrun
    >>> bestrun.choices(bestrun.Position.load("examples/1830.toml"))
    [<Result: B&O runs for 440>]
    """
    expect(position, Position, "see Position.from_dict")
    options = check_options(Options("revenue", engine, time_limit))
    search = _tradeoffs(position, options)
    found = search.undominated()
    if not found and search.proven:
        raise Unreachable("no legal run does all that the rules demand")

    def difference(other: Position) -> str | None:
        is_same = _figures(_tradeoffs(other, options).undominated()) == _figures(found)
        return None if is_same else "the choices are others"

    doubts = sentences(position, difference)
    is_sure = search.proven and not doubts
    ceiling = 0 if search.proven else search.bound()
    if doubts:
        ceiling = max(ceiling, solve(position, objective="revenue", time_limit=time_limit).bound)
    empty = Result(
        (), position, is_sure, 0, "revenue", doubts=doubts, cut_short=not search.proven, is_a_choice=True
    )
    return [replace(empty, routes=run.routes, bound=max(run.revenue, ceiling)) for run, _ in found]


def has_choices(position: Position) -> bool:
    """Say whether a run can be worth anything besides its revenue."""
    return position.title.has_subsidy or bool(position.open_goals)


def better_in_every_way(
    best: Result, played: Run, objective: Objective, time_limit: float | None
) -> tuple[Run, bool]:
    """Return the run that adds most to `played` and gives up nothing, and whether that is proven.

    `best` has the best total. Under the objective of revenue, subsidy may be given up.
    """
    position = best.position
    is_best = objective == "total" and played.total >= best.total
    if is_best or not has_choices(position):
        return max(played, best, key=lambda run: run.total), not best.cut_short
    search = _tradeoffs(position, Options("revenue", "auto", time_limit))
    own = search.note(played)
    rival = search.note(best)
    if objective == "revenue":
        found = search.best(own.goals, "revenue", 0)
        return (found.run if found and found.run.revenue > played.revenue else played), search.proven
    if not rival.covers(own) and best.total > played.total:
        search.explore(own.goals, played.subsidy, played.revenue)
    covering = [outcome.run for outcome in search.found if outcome.covers(own)]
    return max(covering, key=lambda run: run.total), search.proven and not best.cut_short


def _tradeoffs(position: Position, options: Options) -> Tradeoffs:
    goals = {key: goal.stops for key, goal in position.open_goals.items()}
    return Tradeoffs(position.problem(), goals, options)


def _figures(found: list[Outcome]) -> list[tuple[int, int, frozenset[str]]]:
    return [(run.revenue, run.subsidy, goals) for run, goals in found]
