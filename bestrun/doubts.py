"""Tells which of a position's doubts bear on an answer, by working the answer out both ways."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from hexgrid.support.errors import BadInput
from routes import solver
from routes.model.problem import Objective
from routes.model.run import IllegalRun, PricedRoute, Route, Run
from routes.referee import runs as referee
from titles.model.position import Position


class Weighed(NamedTuple):
    """This is what a position's doubts mean for its best run."""

    sentences: tuple[str, ...]
    is_sure: bool
    """It is true if the best run earns the same whichever way they fall."""
    bound: int
    """No run does better than this, whichever way they fall."""


def sentences(position: Position, difference: Callable[[Position], str | None]) -> tuple[str, ...]:
    """Word the doubts that matter. `difference` says in a clause how another position's answer differs."""
    told: dict[str, str | None] = {}
    difference = cache(difference)
    for doubt in position.doubts:
        if doubt.if_so is None:
            told[f"{doubt.question} {doubt.remedy}"] = None
        elif doubt.if_so != position and (effect := difference(doubt.if_so)):
            is_news = len(doubt.keys) == 1 or effect not in told.values()
            if is_news:
                told[f"{doubt.question} If so, {effect}. {doubt.remedy}"] = effect
    return tuple(told)


def about_a_solve(
    position: Position,
    run: Run,
    objective: Objective,
    solve_in: Callable[[Position], tuple[int, bool] | None],
) -> Weighed:
    """Weigh the doubts about a best run.

    `solve_in` solves another position in the same way. It gives the bound and whether a run meets it, or None
    if no run does what is asked.
    """
    money = position.title.money
    ours = run.total if objective == "total" else run.revenue
    bounds = []

    def difference(other: Position) -> str | None:
        found = solve_in(other)
        if found == (ours, True):
            is_same = price_in(other, position, run) == run.total
            return None if is_same else "the same is earned by other routes"
        bounds.append(found[0] if found else 0)
        if not found:
            return "no run does what is asked"
        if found[1]:
            return f"the best {objective} is {money(found[0])}, not {money(ours)}"
        return "the best run may be another"

    told = sentences(position, difference)
    is_sure = not bounds and all(doubt.if_so for doubt in position.doubts)
    return Weighed(told, is_sure, max([ours, *bounds]))


def sure_total(position: Position, total: int, objective: Objective = "total") -> int:
    """Return the position's best total as it is given, or raise `BadInput` if a doubt could change it."""
    money = position.title.money

    def difference(other: Position) -> str | None:
        rival = solver.best_total(other.problem(), objective)
        return None if rival == total else f"the best {objective} is {money(rival)}, not {money(total)}"

    if position.doubts and (told := sentences(position, difference)):
        raise BadInput(*told)
    return total


def about_a_run(position: Position, run: Run) -> tuple[str, ...]:
    money = position.title.money

    def difference(other: Position) -> str | None:
        total = price_in(other, position, run)
        if total == run.total:
            return None
        return (
            "this run is not legal"
            if total is None
            else f"this run earns {money(total)}, not {money(run.total)}"
        )

    return sentences(position, difference)


def routes_in(other: Position, position: Position, routes: Iterable[Route | PricedRoute]) -> list[Route]:
    """Return the position's routes as the other would run them. Raise `IllegalRun` if it lacks a train."""
    ours = position.train_ids or range(len(position.trains))
    theirs = list(other.train_ids or range(len(other.trains)))
    moved = []
    for route in routes:
        if ours[route.train] not in theirs:
            raise IllegalRun(f"{other.company} has no train {ours[route.train]}")
        moved.append(Route(theirs.index(ours[route.train]), route.stops, route.legs))
    return moved


def price_in(other: Position, position: Position, run: Run) -> int | None:
    """Return what the position's run would earn in the other, or None if it could not be run there."""
    try:
        return referee.price_run(other.problem(), routes_in(other, position, run.routes)).total
    except IllegalRun:
        return None
