"""Has the engines prove one task, and the referee check their answer."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hexgrid.placed import CODES_PER_HEX
from routes import engines
from routes.clock import Clock
from routes.compile.ceiling import ceiling
from routes.compile.lowering import Runner
from routes.compile.scenarios import Part
from routes.compile.scores import UNIT, Weights
from routes.compile.task import Task
from routes.model.problem import Aim, Problem
from routes.model.rules import BestStopBonus, flattened
from routes.model.run import IllegalRun, Run
from routes.model.run_rules import Improvement, LoseATrain
from routes.model.train import Train
from routes.options import Options
from routes.referee import runs as referee
from routes.referee.hops import Course, Journey
from routes.referee.runs import Holdings

HANDOVER = 150_000_000  # the search's steps under "auto": a few seconds


class Solution(NamedTuple):
    run: Run | None
    """None if no run was found that does all that is demanded."""
    optimal: bool
    bound: int
    engine: str
    """The one that worked last."""
    earns_alone: dict[int, bool]
    """By idle train, where the solve has shown it: whether it could earn with the track to itself."""


def prove(task: Task, options: Options, clock: Clock, shared_by: int = 1) -> None:
    """Under "auto", so many tasks share the search's allowance."""
    if not task.proven and options.engine != "cpsat":
        work = HANDOVER / shared_by if options.engine == "auto" else math.inf
        clock.wait_for(engines.rounds)(task, clock, options.workers, work)
    if not task.proven:
        task.engine = "cpsat"
        clock.wait_for(engines.cpsat)(task, clock, options.workers)


def courses_of(task: Task, part: Part) -> dict[int, Course]:
    """By train."""
    board, courses = task.board, dict[int, Course]()
    for runner, codes in (task.routes or {}).items():
        if codes[0] >= 0:
            courses[part.trains[runner]] = board.hops(codes)
        else:
            hex, stop = divmod(~codes[0], CODES_PER_HEX)
            courses[part.trains[runner]] = board.tiles[board.map.names[hex]].places[stop]
    return courses


def tops_of(task: Task, part: Part) -> dict[Runner, int]:
    """Where the task has shown it, the most that a runner scores with all the track to itself."""
    if task.closed or task.shut:
        return {}
    return {part.runners[task.lineup.squads[squad][0]]: top for squad, top in task.tops.items()}


def earns_alone(problem: Problem, tops: Mapping[Runner, int]) -> dict[int, bool]:
    alone = enumerate([tops.get(Runner(train)) for train in problem.trains])
    return {number: top > 0 for number, top in alone if top is not None}


def bound_of(problem: Problem, part: Part, task: Task | None) -> int:
    """No run of the part scores more."""
    crude = UNIT * ceiling(problem, [runner.train for runner in part.runners])
    return crude if not task or task.bound is None else min(crude, max(task.bound, task.score))


class Claim(NamedTuple):
    """What an engine says of its run."""

    engine: str
    objective: Aim
    weights: Weights
    score: int
    proven: bool


def refereed(
    problem: Problem,
    journeys: Mapping[int, Journey],
    holdings: Holdings,
    claim: Claim,
    improved: Sequence[int] = (),
) -> Run:
    """The `improved` trains keep their improvements, needed or not. Raises if the claim is wrong."""
    try:
        run = referee.price_journeys(problem, journeys, holdings, claim.objective, improved)
    except IllegalRun as complaint:
        raise _disagreement(claim) from complaint
    score = claim.weights.score(run.revenue, run.subsidy)
    if score < claim.score or (score > claim.score and claim.proven and _prices_in_full(problem)):
        raise _disagreement(claim)
    return run


def _disagreement(claim: Claim) -> RuntimeError:
    return RuntimeError(f"the {claim.engine} engine and the referee disagree; please report this position")


def _prices_in_full(problem: Problem) -> bool:
    """Otherwise a scenario may count less than its run earns, which another scenario then makes good."""
    holders: list[Train | Improvement] = [rule for rule in problem.run_rules if isinstance(rule, Improvement)]
    holders += problem.trains
    stated = [*problem.run_rules, *flattened(rule for holder in holders for rule in holder.rules)]
    return not any(isinstance(rule, LoseATrain | BestStopBonus) for rule in stated)
