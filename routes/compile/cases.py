"""A train whose rules depend on its route is split here into cases with plain rules, or refused."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse, permutations

from hexgrid.support.limits import Limit
from routes.model import rules
from routes.model.arguments import refusal
from routes.model.rules import BestStopBonus, IfVisits, Require, RouteBonus, Rule, ScaleRevenue
from routes.model.stops import Stops
from routes.model.train import Train
from routes.referee.whole_run import WAYS

# The engines give a bit of one word to each set that a route must visit, or may earn a bonus in.
TAGS = Limit("sets of stops that one train's rules speak of", 61)
_TAGS_OF: dict[type, int] = {RouteBonus: 2, Require: 1, IfVisits: 1}


def priced_cases(train: Train) -> list[Train]:
    """Return cases of the train in which what a route earns no longer depends on a condition.

    A legal route is legal in some case that pays it in full, and in none that pays it more. Conditions that
    only restrict routes stay, since most answers keep them unasked.
    """
    cases = []
    pending = _by_order_of_payment(train)
    while pending:
        case = pending.pop()
        conditions = [rule for rule in case.rules if isinstance(rule, IfVisits | BestStopBonus | RouteBonus)]
        conditions = [rule for rule in conditions if not isinstance(rule, RouteBonus) or rule.also]
        if rule := next(filterfalse(rules.only_restricts, conditions), None):
            pending += split(case, rule)
        else:
            _check_scale(case)
            _check_train(case)
            TAGS.check(sum(_TAGS_OF.get(type(rule), 0) for rule in rules.flattened(case.rules)))
            cases.append(case)
        WAYS.check(len(cases))
    return cases


def _by_order_of_payment(train: Train) -> list[Train]:
    """Split a train with `pays_last`: either no such stop is paid, or every other is."""
    if not (train.pays_last and train.pays):
        return [train]
    for loss in filter(rules.is_a_loss, rules.flattened(train.rules)):
        raise refusal("pays_last", loss.name)
    only_first = rules.PaysOnly("pays_last", Stops(kinds=train.pays_first))
    return [
        train.with_only((*train.rules, only_first)),
        train.with_only(tuple(train.rules), must_pay=train.pays_first.union(train.must_pay)),
    ]


def split(train: Train, rule: IfVisits | BestStopBonus | RouteBonus) -> list[Train]:
    ways: list[Sequence[Rule]]
    if isinstance(rule, IfVisits) and rule.both_ends:
        ways = [[], [rules.EndsAt(rule.name, rule.stops), *rule.then]]
    elif isinstance(rule, IfVisits):
        ways = [
            [rules.Forbid(rule.name, rule.stops), *rule.otherwise],
            [Require(rule.name, rule.stops, True), *rule.then],
        ]
    elif isinstance(rule, RouteBonus):
        ways = [[], [*[Require(rule.name, stops) for stops in rule.also], replace(rule, also=())]]
    else:
        both = [Require(rule.name, stops) for stops in (rule.first, rule.second)]
        ways = [[], [*both, RouteBonus(rule.name, Stops(), again=True)]]
    at = train.rules.index(rule)
    return [train.with_only((*train.rules[:at], *way, *train.rules[at + 1 :])) for way in ways]


def _check_scale(train: Train) -> None:
    """Refuse what cannot be scaled as one sum, all of it revenue. Subsidy at the ends is kept apart."""
    for scale, rule in permutations(train.rules, 2):
        if isinstance(scale, ScaleRevenue):
            mixed = not rule.subsidy if isinstance(rule, rules.EndBonus) else rules.pays_subsidy(rule)
            is_apart = isinstance(rule, ScaleRevenue | rules.CrossingBonus | rules.DistanceBonus)
            if mixed or is_apart or rules.is_a_loss(rule):
                raise refusal(scale.name, rule.name)


def _check_train(train: Train) -> None:
    """Refuse a rule that needs each stop's money, or each stop itself, from a train that may skip one."""
    for rule in train.rules:
        if isinstance(rule, rules.HexPaysOnce) and train.pays is not None:
            raise refusal(rule.name, "pays")
        if isinstance(rule, rules.DistanceBonus) and train.skips:
            raise refusal(rule.name, "skips")
