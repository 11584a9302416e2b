"""Rules that the best run seldom breaks are left out at first, and brought in here.

If an answer does break one, its scenario is split into narrower ones that between them allow every legal run,
and none of which allows that answer.
"""

from collections.abc import Mapping, Sequence

from routes.compile.cases import split
from routes.compile.ceiling import ceiling
from routes.compile.scenarios import Scenario, assumed
from routes.model.problem import Problem
from routes.model.rules import CrossingBonus, Forbid, Require, Rule, StopBonus
from routes.model.run_rules import FreeEdge, Improvement, OnceBonus
from routes.model.stops import Stops
from routes.model.train import Train
from routes.referee import once
from routes.referee.hops import Journey
from routes.referee.stops import distance_of, free_edges, keeps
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
    for number, train in free.items():
        if (cases := _without_false_edge(problem, number, train, journeys[number])) is not None:
            return [_with_train(scenario, number, case) for case in cases]
    if shared := shared_stop(problem, journeys):
        unshared, place, rivals = shared
        stops = unshared.stops if unshared.most else Stops([place.hex], numbers=[place.index])
        barred = [Forbid(unshared.name, stops)]
        return [_with_train(scenario, n, free[n].with_rules(barred)) for n in rivals if n in free]
    if broken := broken_exclusion(problem, journeys):
        hops = exclusive_hops(problem.board, broken)
        needed = hops_in_use(hops, [journeys[n] for n in journeys if n not in free])
        return [scenario._replace(shut=scenario.shut | (set(hops) - {hop})) for hop in needed or hops]
    for bonus in once.bonuses_of(problem):
        holding = {n: journeys[n] for n, train in free.items() if bonus.rules[0] in train.rules}
        if len(earners := once.rivals(problem, bonus, holding)) > 1:
            return [_with_train(scenario, n, _without(free[n], bonus.rules)) for n in earners[:2]]
    return None


def _without(train: Train, rules: Sequence[Rule], **changes: object) -> Train:
    return train.with_only(tuple([rule for rule in train.rules if rule not in rules]), **changes)


def _without_false_edge(problem: Problem, number: int, train: Train, journey: Journey) -> list[Train] | None:
    """Return the cases of a train that is too far out by a free edge that it has not earned, if it is."""
    stated = [rule for rule in problem.run_rules if isinstance(rule, FreeEdge)]
    most = problem.trains[number].hexes
    if not stated or most is None or train.hexes is None:
        return None
    earned = free_edges(problem, journey)
    if distance_of(train, journey) <= most + len(earned):
        return None
    rule = next(each for each in stated if each not in earned and assumed(each) in train.rules)
    beyond = Stops([rule.to])
    visit = Require(rule.name, beyond, visited=True)
    if any(isinstance(each, CrossingBonus) and each.name == assumed(rule).name for each in train.rules):
        return []  # a route that pays the fine is chosen only if there is no other
    demands: list[Rule] = [visit]
    if any(place.hex == rule.to for place in journey.places):
        # No primitive demands a crossing, so coming by another way is fined more than any run earns.
        trains = [_with_every_bonus(problem, each) for each in problem.trains]
        fine = ceiling(problem, trains) + 1
        demands += [
            StopBonus(rule.name, beyond, -fine, True),
            CrossingBonus(assumed(rule).name, [rule.hex], fine),
        ]
    crossing = train.with_only((*_without(train, [visit]).rules, *demands))
    if visit in train.rules:  # the other case has been split off already
        return [crossing]
    return [_without(train, [assumed(rule)], hexes=train.hexes - 1), crossing]


def _with_every_bonus(problem: Problem, train: Train) -> Train:
    bonuses = [each for each in problem.run_rules if isinstance(each, Improvement | OnceBonus)]
    return train.with_only((*train.rules, *[rule for each in bonuses for rule in each.rules]))


def _with_train(scenario: Scenario, number: int, train: Train) -> Scenario:
    parts = []
    for part in scenario.parts:
        pairs = zip(part.trains, part.runners, strict=True)
        runners = tuple(runner._replace(train=train) if each == number else runner for each, runner in pairs)
        parts.append(part._replace(runners=runners))
    return scenario._replace(parts=tuple(parts))
