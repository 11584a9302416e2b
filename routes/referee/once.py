"""These functions hand out the bonuses that only one train of a run may earn."""

from collections.abc import Iterator, Mapping
from itertools import product

from routes.model.problem import Problem
from routes.model.rules import StopBonus
from routes.model.run import PricedRoute
from routes.model.run_rules import OnceBonus
from routes.referee.hops import Journey

Sharing = dict[OnceBonus, int]
"""This gives the train that each bonus goes to."""


def bonuses_of(problem: Problem) -> list[OnceBonus]:
    return [rule for rule in problem.run_rules if isinstance(rule, OnceBonus)]


def rivals(problem: Problem, bonus: OnceBonus, journeys: Mapping[int, Journey]) -> list[int]:
    """Return the trains whose routes could earn the bonus."""
    if not bonus.sets:
        return list(journeys)
    homes = problem.homes
    return [
        train
        for train, journey in journeys.items()
        if any(stops.among(journey.places, homes) for stops in bonus.sets)
    ]


def sharings(problem: Problem, journeys: Mapping[int, Journey]) -> Iterator[Sharing]:
    """Yield ways to hand out the bonuses, among which is the best."""
    choices = {}
    for bonus in bonuses_of(problem):
        if trains := rivals(problem, bonus, journeys):
            is_plain = len(bonus.rules) == 1 and all(problem.trains[each].pays is None for each in trains)
            if not bonus.sets or (is_plain and _earn_alike(problem, bonus, journeys, trains)):
                trains = trains[:1]
            choices[bonus] = trains
    for holders in product(*choices.values()):
        yield dict(zip(choices, holders, strict=True))


def _earn_alike(
    problem: Problem, bonus: OnceBonus, journeys: Mapping[int, Journey], trains: list[int]
) -> bool:
    counts = {len(bonus.sets[0].among(journeys[each].places, problem.homes)) for each in trains}
    rules = [rule for each in trains for rule in problem.trains[each].rules]
    return len(counts) == 1 and all(isinstance(rule, StopBonus) for rule in rules)


def shared_out(problem: Problem, sharing: Sharing) -> Problem:
    """Return the problem with each bonus among the rules of the train that it goes to."""
    if not sharing:
        return problem
    trains = list(problem.trains)
    for bonus, number in sharing.items():
        trains[number] = trains[number].with_only((*trains[number].rules, *bonus.rules))
    return problem._replace(trains=tuple(trains))


def off_the_record(route: PricedRoute, sharing: Sharing) -> PricedRoute:
    """Return the route with a note that its record does not show these bonuses."""
    if not sharing:
        return route
    names = {bonus.name for bonus in sharing}
    gain = sum([extra.revenue for extra in route.bonuses if extra.name in names])
    return route._replace(forfeit=route.forfeit - gain)
