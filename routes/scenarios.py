"""Splits a problem by the choices that concern the whole run, so that the engines need know none of them.

Those choices are which train gets the improvement, which one must reach a goal, and which track a fixed
route means where its hexes could fit several.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from routes import referee
from routes.problem import Objective, Problem
from routes.rules import Require
from routes.run import IllegalRun, Route, Run
from routes.train import Train

NO_RUN = Run(())


class Scenario(NamedTuple):
    fixed: tuple[Route, ...]
    """With their track and the improvement settled."""
    earned: Run
    """The fixed routes, priced."""
    used: frozenset[int]
    """The sides and paths that they use."""
    trains: dict[int, Train]
    """The trains that are free to run, by number."""
    holder: int | None = None
    """The free train that has the improvement."""
    envoy: int | None = None
    """The free train that must reach the goal."""


def scenarios(
    problem: Problem, fixed: Sequence[Route], objective: Objective, goal: Require | None
) -> Iterator[Scenario]:
    """Raises `IllegalRun` if the fixed routes are illegal."""
    taken = {route.train for route in fixed}
    free = {n: it for n, it in enumerate(problem.trains) if n not in taken and not problem.grounding(it)}
    for start in _fixed_parts(problem, fixed, objective, free):
        available = problem.improvement and not any(route.improved for route in start.fixed)
        needed = goal if goal and not _reaches(problem, start.earned, goal) else None
        if available or needed:
            yield from _appointments(problem, start, bool(available), needed)
        else:
            yield start


def _fixed_parts(
    problem: Problem, fixed: Sequence[Route], objective: Objective, free: dict[int, Train]
) -> Iterator[Scenario]:
    if not fixed:
        yield Scenario((), NO_RUN, frozenset(), free)
        return
    referee.price_run(problem, fixed, objective)
    places = referee.stops_of(problem, fixed)
    for reading, holder in product(referee.readings(problem, fixed, places), referee.holders(problem, fixed)):
        try:
            earned = referee.price_reading(problem, fixed, places, reading, holder, objective)
        except IllegalRun:
            continue  # another of the routes needs the improvement
        settled = tuple(
            route._replace(improved=route.train == holder, paths=frozenset(step.number for step in steps))
            for route, steps in zip(fixed, reading.routes, strict=True)
        )
        yield Scenario(settled, earned, reading.used, free)


def _reaches(problem: Problem, run: Run, goal: Require) -> bool:
    board = problem.board
    calls = (call for route in run.routes for call in route.calls if call.paid)
    paid = [board.tiles[call.hex].places[call.stop] for call in calls]
    return bool(goal.stops.among(paid, board.homes(problem.company)))


def _appointments(
    problem: Problem, start: Scenario, improve: bool, goal: Require | None
) -> Iterator[Scenario]:
    """Each distinct way to name a holder of the improvement and an envoy to the goal."""
    free, seen = start.trains, []
    holders: list[int | None] = [*free] if improve and free else [None]
    envoys: list[int | None] = [*free] if goal else [None]
    for holder, envoy in product(holders, envoys):
        likeness = (holder is not None and free[holder], envoy is not None and free[envoy], holder == envoy)
        if likeness in seen:
            continue
        seen.append(likeness)
        trains = dict(free)
        if holder is not None and problem.improvement:
            trains[holder] = trains[holder].improved(problem.improvement)
        if envoy is not None and goal:
            trains[envoy] = trains[envoy].with_rules([goal])
        yield start._replace(trains=trains, holder=holder, envoy=envoy)
