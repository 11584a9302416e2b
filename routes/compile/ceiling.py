"""This is a crude but true upper bound, for a solve that runs out of time before it has a better one."""

from functools import cache
from itertools import accumulate
from typing import assert_never

from hexgrid.map import Map
from routes.model import rules
from routes.model.problem import Problem
from routes.model.train import Train

_NO_MONEY = rules.Restriction | rules.NoReturn | rules.IfVisits | rules.Unshared | rules.NeedsToken


def ceiling(problem: Problem, trains: list[Train]) -> int:
    """Return the revenue plus subsidy if each train had the board's best stops and every bonus to itself."""
    stops = [place.stop for tile in problem.board.tiles.values() for place in tile.places]
    free = sum(stop.visit_cost == 0 for stop in stops)

    @cache
    def best_sums(column: str | None) -> list[int]:
        return [0, *accumulate(sorted((stop.value(problem.colors, column) for stop in stops), reverse=True))]

    total = 0
    for train in trains:
        visits = min(train.length + free, len(stops))
        paid = min(visits, (train.pays or visits) + train.small_pays)
        revenue = best_sums(train.column)[paid] * train.multiplier
        best_stop = best_sums(train.column)[min(len(stops), 1)]
        for rule in sorted(train.rules, key=_stage):
            if isinstance(rule, rules.Payment):
                revenue = _at_most(rule, revenue, visits, best_stop * train.multiplier, problem.board.map)
            elif not isinstance(rule, _NO_MONEY):
                assert_never(rule)
        total += revenue
    return total


def _stage(rule: rules.Rule) -> int:
    """Order multipliers before bonuses, and scales after them."""
    return isinstance(rule, rules.ScaleRevenue) - isinstance(rule, rules.MultiplyStops)


def _at_most(rule: rules.Payment, earned: int, visits: int, best_stop: int, board_map: Map) -> int:
    """Return what a route can earn once the rule is counted in."""
    match rule:
        case rules.StopBonus():
            return earned + max(rule.amount, 0) * visits
        case rules.CrossingBonus():
            return earned + max(rule.amount, 0) * len(rule.hexes)
        case rules.RouteBonus():
            extras = 2 * max(dict(rule.extras).values(), default=0)
            return earned + rule.amount + extras + best_stop * rule.again
        case rules.BestStopBonus():
            return earned + best_stop
        case rules.EndBonus():
            return earned + 2 * best_stop * rule.percent // 100
        case rules.DistanceBonus():
            return earned + rule.amount * board_map.span
        case rules.MultiplyStops():
            return earned * max(rule.amount, 1)
        case rules.ScaleRevenue():
            return earned * max(rule.percent, 100) // 100 + rule.multiple
        case rules.Subsidy() | rules.PaysOnly() | rules.HexPaysOnce():
            return earned
        case _:
            assert_never(rule)
