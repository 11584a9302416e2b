"""Rules that the best run seldom breaks are left out at first. If an answer does break one, its scenario is
split into narrower ones that between them allow every legal run, and none of which allows that answer.
"""

from collections.abc import Mapping

from routes.compile.cases import split
from routes.compile.scenarios import Scenario
from routes.model.problem import Problem
from routes.model.rules import Forbid, IfVisits
from routes.model.run_rules import ExclusiveTrack
from routes.model.stops import only
from routes.model.train import Train
from routes.referee.hops import Journey
from routes.referee.stops import keeps
from routes.referee.whole_run import exclusive_hops, shared_stop


def refinements(
    problem: Problem, scenario: Scenario, journeys: Mapping[int, Journey]
) -> list[Scenario] | None:
    """None if the routes, which are by train, break no such rule."""
    free = {
        number: runner.train
        for part in scenario.parts
        for number, runner in zip(part.trains, part.runners, strict=True)
    }
    for number, train in free.items():
        for rule in train.rules if number in journeys else ():
            if isinstance(rule, IfVisits) and not keeps(problem, [rule], journeys[number].places):
                return [_with_train(scenario, number, case) for case in split(train, rule)]
    if shared := shared_stop(problem, journeys):
        unshared, place, rivals = shared
        barred = [Forbid(unshared.name, only(place))]
        return [_with_train(scenario, n, free[n].with_rules(barred)) for n in rivals if n in free]
    for each in problem.run_rules:
        if (
            isinstance(each, ExclusiveTrack)
            and len(exclusive_hops(problem.board, each, journeys.values())) > 1
        ):
            hops = exclusive_hops(problem.board, each)
            needed = exclusive_hops(problem.board, each, [journeys[n] for n in journeys if n not in free])
            return [scenario._replace(shut=scenario.shut | (set(hops) - {hop})) for hop in needed or hops]
    return None


def _with_train(scenario: Scenario, number: int, train: Train) -> Scenario:
    parts = []
    for part in scenario.parts:
        pairs = zip(part.trains, part.runners, strict=True)
        runners = tuple(runner._replace(train=train) if each == number else runner for each, runner in pairs)
        parts.append(part._replace(runners=runners))
    return scenario._replace(parts=tuple(parts))
