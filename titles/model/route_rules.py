"""A title's route rules: each is a rule of the `routes` vocabulary, and the conditions for it to hold."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple, assert_never

from routes.model import rules as vocabulary
from routes.model.rules import Bonus, CrossingBonus, RouteBonus, Rule, StopBonus, Stops
from routes.model.train import Improvement, Train


class Marker(NamedTuple):
    """A counter on a hex, such as a coal mine, and the company that it belongs to, if any."""

    hex: str
    marker: str
    company: str | None = None


Condition = tuple[str, str | bool]
"""Something true of a run, such as ("private", "MAIL") or ("first_run", True)."""

When = tuple[frozenset[Condition], ...]
"""Holds if at least one condition of each set is true."""


class Multiply(NamedTuple):
    name: str
    amount: int


class TitleRule(NamedTuple):
    rule: Rule | Multiply
    when: When = ()
    multiplied: bool = False
    """Whether the train's multiplier applies to this bonus."""
    marker: str | None = None
    """Confines the bonus to hexes with this marker; with `owned`, the running company's marker."""
    owned: bool = False


class TitleImprovement(NamedTuple):
    improvement: Improvement
    when: When = ()


class Goal(NamedTuple):
    """Something that a company gains by visiting one of these stops."""

    name: str
    stops: Stops
    when: When = ()


def flag_condition(flag: str, value: bool) -> Condition:
    return f"flag {flag}", value


def pays_subsidy(rule: Rule | Multiply) -> bool:
    return not isinstance(rule, Multiply) and vocabulary.pays_subsidy(rule)


def holds(when: When, true_now: frozenset[Condition]) -> bool:
    return not any(map(true_now.isdisjoint, when))


def equip(
    train: Train,
    rules: Sequence[TitleRule],
    true_now: frozenset[Condition],
    markers: Sequence[Marker],
    company: str,
) -> Train:
    """The train with the rules that hold for it in this run."""
    active = [stated for stated in rules if not stated.when or holds(stated.when, true_now)]
    if not active:
        return train
    factor = prod([stated.rule.amount for stated in active if isinstance(stated.rule, Multiply)])
    in_force = [_state(stated, train.multiplier * factor, markers, company) for stated in active]
    return train.with_rules([rule for rule in in_force if rule], factor)


def _state(stated: TitleRule, multiplier: int, markers: Sequence[Marker], company: str) -> Rule | None:
    rule = stated.rule
    if isinstance(rule, Multiply):
        return None
    if stated.multiplied and multiplier > 1 and isinstance(rule, Bonus):
        rule = _times(rule, multiplier)
    if stated.marker and isinstance(rule, StopBonus | CrossingBonus):
        marked = [
            hex
            for hex, name, owner in markers
            if name == stated.marker and (not stated.owned or owner == company)
        ]
        return _confined(rule, set(marked)) if marked else None
    return rule


def _times(bonus: Bonus, multiplier: int) -> Bonus:
    match bonus:
        case RouteBonus():
            extras = {hex: extra * multiplier for hex, extra in dict(bonus.extras).items()}
            return replace(bonus, amount=bonus.amount * multiplier, extras=extras)
        case StopBonus() | CrossingBonus():
            return replace(bonus, amount=bonus.amount * multiplier)
        case _:
            assert_never(bonus)


def _confined(bonus: StopBonus | CrossingBonus, hexes: set[str]) -> Rule | None:
    listed = bonus.hexes if isinstance(bonus, CrossingBonus) else bonus.stops.hexes
    hexes = hexes if listed is None else {hex for hex in hexes if hex in listed}
    if not hexes:
        return None
    if isinstance(bonus, CrossingBonus):
        return CrossingBonus(bonus.name, hexes, bonus.amount)
    return replace(bonus, stops=replace(bonus.stops, hexes=hexes))
