"""These functions have the engines prove one task, and the referee check their answer."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from hexgrid.placed import CODES_PER_HEX
from routes import engines
from routes.clock import Clock
from routes.compile.ceiling import ceiling
from routes.compile.lowering import Runner
from routes.compile.scenarios import Part
from routes.compile.scores import UNIT
from routes.compile.task import Task
from routes.model.problem import Problem
from routes.model.rules import BestStopBonus, RouteBonus, flattened
from routes.model.run import Run
from routes.model.run_rules import Improvement, LoseATrain, OnceBonus
from routes.model.train import Train
from routes.options import Options
from routes.referee import runs as referee
from routes.referee.hops import Course

HANDOVER = 150_000_000  # the search's steps under "auto": a few seconds


class Solution(NamedTuple):
    run: Run | None  # None if no run was found that does all that is demanded
    optimal: bool
    bound: int
    engine: str  # the one that worked last
    earns_alone: dict[int, bool]  # by idle train, where known: whether it could with the track to itself


def prove(task: Task, options: Options, clock: Clock, shared_by: int = 1) -> None:
    """Run the engines on the task. Under "auto", `shared_by` tasks share the search's budget."""
    if not task.proven and options.engine != "cpsat":
        work = HANDOVER / shared_by if options.engine == "auto" else math.inf
        clock.wait_for(engines.rounds)(task, clock, options.workers, work)
    if not task.proven:
        task.engine = "cpsat"
        clock.wait_for(engines.cpsat)(task, clock, options.workers)


def courses_of(task: Task, part: Part) -> dict[int, Course]:
    """Return the task's routes by train."""
    board = task.board
    courses: dict[int, Course] = {}
    for runner, codes in (task.routes or {}).items():
        if codes[0] >= 0:
            courses[part.trains[runner]] = board.hops(codes)
        else:
            hex, stop = divmod(~codes[0], CODES_PER_HEX)
            courses[part.trains[runner]] = board.tiles[board.map.names[hex]].places[stop]
    return courses


def tops_of(task: Task, part: Part) -> dict[Runner, int]:
    """Return the most that each runner scores with all the track to itself, where the task has shown it."""
    if task.closed or task.shut:
        return {}
    return {part.runners[task.lineup.groups[group][0]]: top for group, top in task.tops.items()}


def earns_alone(problem: Problem, run: Run, tops: Mapping[Runner, int]) -> dict[int, bool]:
    if len(run.routes) == len(problem.trains):
        return {}
    alone = enumerate([tops.get(Runner(train)) for train in problem.trains])
    return {number: top > 0 for number, top in alone if top is not None}


def bound_of(problem: Problem, part: Part, task: Task | None) -> int:
    """Return a score that no run of the part exceeds."""
    if not task:
        return 0
    if task.proven:
        return task.score
    crude = UNIT * ceiling(problem, [runner.train for runner in part.runners])
    return min(crude, task.bound)


def check_score(problem: Problem, refereed: int, claimed: int, proven: bool) -> None:
    """Raise unless the score that the referee finds for a run bears out the engine's."""
    if refereed < claimed or (refereed > claimed and proven and _prices_in_full(problem)):
        raise RuntimeError(referee.DISAGREEMENT)


def _prices_in_full(problem: Problem) -> bool:
    """Return False if a scenario may count less than its run earns, which another then makes good."""
    if any(train.pays_last for train in problem.trains):
        return False
    holders: list[Train | Improvement] = [rule for rule in problem.run_rules if isinstance(rule, Improvement)]
    holders += problem.trains
    stated = [*problem.run_rules, *flattened(rule for holder in holders for rule in holder.rules)]
    return not any(
        isinstance(rule, LoseATrain | BestStopBonus | OnceBonus)
        or (isinstance(rule, RouteBonus) and rule.also)
        for rule in stated
    )
