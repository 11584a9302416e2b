"""Splits a problem by the choices that concern the whole run, so that the engines need know none of them.

Those choices are which train gets the improvement, which one must reach a goal, and which track a fixed
route means where its hexes could fit several.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from routes.model.problem import Objective, Problem
from routes.model.rules import Require
from routes.model.run import IllegalRun, Route, Run
from routes.model.train import Train
from routes.referee import runs as referee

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
    goal_train: int | None = None
    """The free train that must reach the goal."""


def scenarios(
    problem: Problem, fixed: Sequence[Route], objective: Objective, goal: Require | None
) -> Iterator[Scenario]:
    """Raises `IllegalRun` if the fixed routes are illegal."""
    taken = {route.train for route in fixed}
    free = {
        n: train for n, train in enumerate(problem.trains) if n not in taken and not problem.grounding(train)
    }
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
            route._replace(improved=route.train == holder, paths=frozenset(hop.number for hop in hops))
            for route, hops in zip(fixed, reading.routes, strict=True)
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
    """Each distinct way to name a holder of the improvement and a train for the goal."""
    free, seen = start.trains, []
    holders: list[int | None] = [*free] if improve and free else [None]
    goal_trains: list[int | None] = [*free] if goal else [None]
    for holder, goal_train in product(holders, goal_trains):
        likeness = (
            holder is not None and free[holder],
            goal_train is not None and free[goal_train],
            holder == goal_train,
        )
        if likeness in seen:
            continue
        seen.append(likeness)
        trains = dict(free)
        if holder is not None and problem.improvement:
            trains[holder] = trains[holder].improved(problem.improvement)
        if goal_train is not None and goal:
            trains[goal_train] = trains[goal_train].with_rules([goal])
        yield start._replace(trains=trains, holder=holder, goal_train=goal_train)
