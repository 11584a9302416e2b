"""Splits a train whose rules depend on its route into cases with plain rules, and refuses what cannot be."""

from collections.abc import Sequence
from dataclasses import replace

from hexgrid.support.errors import BadInput, quote
from hexgrid.support.limits import Limit
from routes.model import rules
from routes.model.rules import (
    BestStopBonus,
    Forbid,
    IfVisits,
    Require,
    RouteBonus,
    Rule,
    ScaleRevenue,
    StopBonus,
)
from routes.model.stops import Stops
from routes.model.train import Train
from routes.referee.runs import WAYS

# The engines give a bit of one word to each set that a route must visit, or may earn a bonus in.
SIDES = Limit("sets of stops that one train's rules speak of", 61)
_SIDES_OF: dict[type, int] = {RouteBonus: 2, Require: 1, IfVisits: 1}


def priced_cases(train: Train) -> list[Train]:
    """Cases in which what a route earns no longer depends on a condition. A legal route is legal in some case
    that pays it in full, and in none that pays it more.

    Conditions that only restrict routes stay, since most answers keep them unasked.
    """
    cases, pending = [], [train]
    while pending:
        case = pending.pop()
        awkward = (
            r for r in case.rules if isinstance(r, IfVisits | BestStopBonus) and not rules.only_restricts(r)
        )
        if rule := next(awkward, None):
            pending += split(case, rule)
        else:
            _check_scale(case)
            SIDES.check(sum(_SIDES_OF.get(type(rule), 0) for rule in rules.flattened(case.rules)))
            cases.append(case)
        WAYS.check(len(cases))
    return cases


def split(train: Train, rule: IfVisits | BestStopBonus) -> list[Train]:
    ways: list[Sequence[Rule]]
    if isinstance(rule, IfVisits):
        ways = [
            [Forbid(rule.name, rule.stops), *rule.otherwise],
            [Require(rule.name, rule.stops, True), *rule.then],
        ]
    else:
        sides = [Require(rule.name, side) for side in (rule.first, rule.second)]
        ways = [[], [*sides, RouteBonus(rule.name, Stops(), again=True)]]
    at = train.rules.index(rule)
    return [
        replace(train, rules=()).with_demands((*train.rules[:at], *way, *train.rules[at + 1 :]))
        for way in ways
    ]


def is_a_loss(rule: Rule) -> bool:
    return isinstance(rule, StopBonus) and rule.amount < 0


def refusal(one: str, other: str) -> BadInput:
    return BadInput(f"the rules {quote(one)} and {quote(other)} cannot be solved exactly together")


def _check_scale(train: Train) -> None:
    """The engines scale one sum, which must be all revenue. Subsidy at the ends is kept apart from it."""
    for number, scale in enumerate(train.rules):
        for rule in (
            (*train.rules[:number], *train.rules[number + 1 :]) if isinstance(scale, ScaleRevenue) else ()
        ):
            mixed = not rule.subsidy if isinstance(rule, rules.EndBonus) else rules.pays_subsidy(rule)
            if mixed or is_a_loss(rule) or isinstance(rule, ScaleRevenue | rules.CrossingBonus):
                raise refusal(scale.name, rule.name)
