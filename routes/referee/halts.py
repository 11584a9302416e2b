"""A halt brings subsidy if it gets one of a train's paid places, and the player says how many do."""

from collections.abc import Sequence

from routes.model.problem import Problem
from routes.model.rules import PaysOnly, StopBonus
from routes.model.run import Route
from routes.model.stops import Stops
from routes.model.train import Train
from routes.referee.stops import find_places


def halt_bonus(train: Train) -> StopBonus | None:
    """Return the rule that makes some stops halts to this train, if one does."""
    for rule in train.by_kind.bonuses if train.pays else ():
        if isinstance(rule, StopBonus) and rule.subsidy and rule.amount and not rule.visited:
            return rule
    return None


def with_stated_halts(problem: Problem, routes: Sequence[Route]) -> Problem:
    """Return the problem in which each route is paid for as many halts as its stated subsidy shows."""
    trains = list(problem.trains)
    for route in routes:
        train = trains[route.train]
        if route.subsidy is None or not (bonus := halt_bonus(train)):
            continue
        places = find_places(problem.board, route)
        halts = bonus.stops.among(places, problem.homes)
        passed = halts[route.subsidy // bonus.amount :]
        payable = [Stops([place.hex], numbers=[place.index]) for place in places if place not in passed]
        trains[route.train] = train.with_only(
            (*train.rules, PaysOnly(bonus.name, payable)),
            must_pay=frozenset([*train.must_pay, *[halt.kind for halt in halts]]),
        )
    return problem._replace(trains=tuple(trains))
