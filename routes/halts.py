"""Halts compete with other stops for a train's paid places, which no score of one route can express.

So the trade is worked out one *allotment* at a time, which says how many places each train gives to halts.
"""

from collections import Counter
from collections.abc import Iterator

from hexgrid.tile import STOP_KINDS
from routes.model import rules
from routes.model.problem import Problem
from routes.model.run import Route, Run
from routes.model.run_rules import Improvement, LoseATrain, OnceBonus
from routes.model.stops import Stops
from routes.model.train import Train
from routes.referee.halts import halt_bonus
from routes.referee.runs import price_as_stated

Allotment = tuple[int, ...]  # by train


def has_plain_halts(problem: Problem) -> bool:
    """Say whether some train has halts, and nothing else in the run depends on which stops are paid."""
    for rule in problem.run_rules:
        is_pass = rule == Improvement(rule.name, passes=True)
        if isinstance(rule, Improvement | LoseATrain | OnceBonus) and not is_pass:
            return False
    has_halts = any(map(halt_bonus, problem.trains))
    return has_halts and all(_is_plain(problem, train) for train in problem.trains)


def _is_plain(problem: Problem, train: Train) -> bool:
    bonus = halt_bonus(train)
    if train.alternative or any(map(rules.is_a_loss, rules.flattened(train.rules))):
        return False
    if not bonus:
        return not any(map(rules.pays_subsidy, train.rules))
    others = [rule for rule in train.rules if not isinstance(rule, rules.NoReturn)]
    others.remove(bonus)
    kinds = frozenset(bonus.stops.kinds or ())
    places = [place for tile in problem.board.tiles.values() for place in tile.places]
    halts = bonus.stops.among(places, ())
    return (
        all(map(rules.only_restricts, others))
        and bonus.stops == Stops(kinds=kinds)
        and kinds <= frozenset(train.small).difference(train.must_pay)
        and train.pays_last in (frozenset(), kinds)
        and not any(halt.city is not None or halt.stop.value(problem.colors, train.column) for halt in halts)
    )


def subsidy_of(problem: Problem, allotment: Allotment) -> int:
    bonuses = map(halt_bonus, problem.trains)
    return sum([bonus.amount * count for bonus, count in zip(bonuses, allotment, strict=True) if bonus])


def with_one_more(problem: Problem, allotment: Allotment) -> Iterator[Allotment]:
    """Yield each allotment with one halt more. A train keeps a place for its token's city."""
    for number, train in enumerate(problem.trains):
        if halt_bonus(train) and allotment[number] + 1 < (train.pays or 0) + train.small_pays:
            yield (*allotment[:number], allotment[number] + 1, *allotment[number + 1 :])


def likeness(problem: Problem, allotment: Allotment) -> frozenset[object]:
    """Return what stays the same if equal trains swap their numbers of halts."""
    return frozenset(Counter(zip(problem.trains, allotment, strict=True)).items())


def allotted(problem: Problem, allotment: Allotment) -> Problem:
    """Return the problem in which a train that runs gives just so many places to halts."""
    return problem._replace(trains=tuple(map(_keeping_places, problem.trains, allotment)))


def _keeping_places(train: Train, count: int) -> Train:
    bonus = halt_bonus(train)
    if not (bonus and train.pays):
        return train
    others = frozenset(STOP_KINDS).difference(bonus.stops.kinds or ())
    stated = [rule for rule in train.rules if rule != bonus]
    stated.append(rules.PaysOnly(bonus.name, Stops(kinds=others)))
    if count:
        stated.append(rules.Require(bonus.name, bonus.stops, visited=True, count=count))
        stated.append(rules.RouteBonus(bonus.name, Stops(), amount=bonus.amount * count, subsidy=True))
    places = train.pays + train.small_pays - count
    return train.with_only(
        tuple(stated),
        pays=min(train.pays, places),
        small_pays=max(places - train.pays, 0),
        must_pay=others if count and train.pays_last else train.must_pay,
        pays_last=frozenset(),
    )


def as_really_run(problem: Problem, run: Run) -> Run:
    """Return the run of an allotment as the problem's own trains make it."""
    routes = [Route(each.train, each.stops, each.legs, subsidy=each.subsidy) for each in run.routes]
    return price_as_stated(problem, routes)
