"""A crude but true upper bound, for a solve that runs out of time before it has a better one."""

from functools import cache
from itertools import accumulate
from typing import assert_never

from routes.model.problem import Problem
from routes.model.rules import (
    AtMostOne,
    CrossingBonus,
    Forbid,
    NeedsToken,
    OnePerHex,
    Require,
    RouteBonus,
    StopBonus,
    Subsidy,
)
from routes.model.train import Train


def ceiling(problem: Problem, trains: list[Train]) -> int:
    """Revenue plus subsidy if each train had the board's best stops and every bonus to itself."""
    stops = [place.stop for tile in problem.board.tiles.values() for place in tile.places]
    free = sum(stop.visit_cost == 0 for stop in stops)

    @cache
    def best_sums(column: str | None) -> list[int]:
        return [0, *accumulate(sorted((stop.value(problem.colors, column) for stop in stops), reverse=True))]

    total = 0
    for train in trains:
        visits = min(train.length + free, len(stops))
        paid = visits if train.pays is None else min(visits, train.pays + train.small_pays)
        total += best_sums(train.column)[paid] * train.multiplier + _bonuses(train, visits)
    return total


def _bonuses(train: Train, visits: int) -> int:
    total = 0
    for rule in train.rules:
        match rule:
            case StopBonus():
                total += rule.amount * visits
            case CrossingBonus():
                total += rule.amount * len(rule.hexes)
            case RouteBonus():
                total += rule.amount + 2 * max(dict(rule.extras).values(), default=0)
            case Subsidy() | Forbid() | AtMostOne() | OnePerHex() | Require() | NeedsToken():
                pass
            case _:
                assert_never(rule)
    return total
