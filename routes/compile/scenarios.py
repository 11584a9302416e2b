"""Splits a problem by the choices that concern the whole run, so that the engines need know none of them.

Those choices are which train gets the improvement, and which one must reach a goal.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from routes.compile.fixed import FixedTrack
from routes.compile.lowering import Runner
from routes.model.problem import Objective, Problem
from routes.model.rules import Stops
from routes.model.run import Route, Run
from routes.model.train import Improvement
from routes.referee import runs as referee

NO_RUN, NO_TRACK = Run(()), FixedTrack()


class Scenario(NamedTuple):
    trains: tuple[int, ...]
    """Those that are free to run."""
    runners: tuple[Runner, ...]
    """The same, as they run here."""
    holder: int | None = None
    """The train that has the improvement."""
    earned: Run = NO_RUN
    """The fixed routes, priced."""
    track: FixedTrack = NO_TRACK


def scenarios(
    problem: Problem, fixed: Sequence[Route], objective: Objective, goal: Stops | None
) -> Iterator[Scenario]:
    """Raises `IllegalRun` if the fixed routes are illegal."""
    taken = [route.train for route in fixed]
    free = tuple(
        [n for n, train in enumerate(problem.trains) if n not in taken and not problem.grounding(train)]
    )
    runners = tuple([Runner(problem.trains[number]) for number in free])
    by_holder = referee.price_by_holder(problem, fixed, objective) if fixed else {None: NO_RUN}
    track = FixedTrack.of(problem, fixed) if fixed else NO_TRACK
    for fixed_holder, earned in by_holder.items():
        improvement = problem.improvement if fixed_holder is None and free else None
        needed = goal if goal and not problem.is_reached(goal, earned) else None
        if not improvement and not needed:
            yield Scenario(free, runners, fixed_holder, earned, track)
            continue
        for holder, appointed in _appointments(runners, improvement, needed):
            yield Scenario(free, appointed, fixed_holder if holder is None else free[holder], earned, track)


@lru_cache(maxsize=1024)
def _appointments(
    runners: tuple[Runner, ...], improvement: Improvement | None, goal: Stops | None
) -> list[tuple[int | None, tuple[Runner, ...]]]:
    """Each distinct way to name a holder of the improvement and a train for the goal."""
    everyone: Sequence[int | None] = range(len(runners))
    ways: dict[object, tuple[int | None, tuple[Runner, ...]]] = {}
    for holder, seeker in product(everyone if improvement else [None], everyone if goal else [None]):
        appointed = list(runners)
        if improvement and holder is not None:
            appointed[holder] = Runner(runners[holder].train.improved(improvement))
        if seeker is not None:
            appointed[seeker] = appointed[seeker]._replace(goal=goal)
        likeness = (*(None if each is None else runners[each] for each in (holder, seeker)), holder == seeker)
        ways.setdefault(likeness, (holder, tuple(appointed)))
    return list(ways.values())
