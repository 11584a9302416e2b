"""Rules that the best run seldom breaks are left out at first, and brought in here.

If an answer does break one, its scenario is split into narrower ones that between them allow every legal run,
and none of which allows that answer.
"""

from collections.abc import Mapping

from routes.compile.cases import split
from routes.compile.scenarios import Scenario
from routes.model.problem import Problem
from routes.model.rules import Forbid
from routes.model.stops import Stops
from routes.model.train import Train
from routes.referee.hops import Journey
from routes.referee.stops import keeps
from routes.referee.whole_run import broken_exclusion, exclusive_hops, hops_in_use, shared_stop


def refinements(
    problem: Problem, scenario: Scenario, journeys: Mapping[int, Journey]
) -> list[Scenario] | None:
    """Return the narrower scenarios, or None if the routes, which are by train, break no such rule."""
    pairs = [pair for part in scenario.parts for pair in zip(part.trains, part.runners, strict=True)]
    free = {number: runner.train for number, runner in pairs if number in journeys}
    for number, train in free.items():
        for rule in train.by_kind.conditions:
            if not keeps(problem, [rule], journeys[number].places):
                return [_with_train(scenario, number, case) for case in split(train, rule)]
    if shared := shared_stop(problem, journeys):
        unshared, place, rivals = shared
        stops = unshared.stops if unshared.most else Stops([place.hex], numbers=[place.index])
        barred = [Forbid(unshared.name, stops)]
        return [_with_train(scenario, n, free[n].with_rules(barred)) for n in rivals if n in free]
    if broken := broken_exclusion(problem, journeys):
        hops = exclusive_hops(problem.board, broken)
        needed = hops_in_use(hops, [journeys[n] for n in journeys if n not in free])
        return [scenario._replace(shut=scenario.shut | (set(hops) - {hop})) for hop in needed or hops]
    return None


def _with_train(scenario: Scenario, number: int, train: Train) -> Scenario:
    parts = []
    for part in scenario.parts:
        pairs = zip(part.trains, part.runners, strict=True)
        runners = tuple(runner._replace(train=train) if each == number else runner for each, runner in pairs)
        parts.append(part._replace(runners=runners))
    return scenario._replace(parts=tuple(parts))
