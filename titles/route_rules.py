"""A title's route rules: each is a rule of the `routes` vocabulary, and the conditions for it to hold."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from routes.rules import Bonus, CrossingBonus, RouteBonus, Rule, StopBonus
from routes.train import Improvement, Train


class Marker(NamedTuple):
    """A counter on a hex, such as a coal mine, and the company that it belongs to, if any."""

    hex: str
    marker: str
    company: str | None = None


Fact = tuple[str, str | bool]
"""Something true of a run, such as ("private", "MAIL") or ("last_round", True)."""

When = tuple[frozenset[Fact], ...]
"""Holds if at least one fact of each set is true."""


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


def holds(when: When, facts: set[Fact]) -> bool:
    return not any(map(facts.isdisjoint, when))


def equip(
    train: Train, rules: Sequence[TitleRule], facts: set[Fact], markers: Sequence[Marker], company: str
) -> Train:
    """The train with the rules that hold for it in this run."""
    active = [each for each in rules if not each.when or holds(each.when, facts)]
    if not active:
        return train
    factor = prod([each.rule.amount for each in active if isinstance(each.rule, Multiply)])
    stated = [_state(each, train.multiplier * factor, markers, company) for each in active]
    return train.with_rules([rule for rule in stated if rule], factor)


def _state(each: TitleRule, multiplier: int, markers: Sequence[Marker], company: str) -> Rule | None:
    rule = each.rule
    if isinstance(rule, Multiply):
        return None
    if each.multiplied and multiplier > 1 and isinstance(rule, Bonus):
        rule = _times(rule, multiplier)
    if each.marker and isinstance(rule, StopBonus | CrossingBonus):
        marked = [
            hex
            for hex, name, owner in markers
            if name == each.marker and (not each.owned or owner == company)
        ]
        return _confined(rule, set(marked)) if marked else None
    return rule


def _times(bonus: Bonus, multiplier: int) -> Bonus:
    if isinstance(bonus, RouteBonus):
        bonus = replace(bonus, extras={hex: extra * multiplier for hex, extra in dict(bonus.extras).items()})
    return replace(bonus, amount=bonus.amount * multiplier)


def _confined(bonus: StopBonus | CrossingBonus, hexes: set[str]) -> Rule | None:
    listed = bonus.hexes if isinstance(bonus, CrossingBonus) else bonus.stops.hexes
    hexes = hexes if listed is None else {hex for hex in hexes if hex in listed}
    if not hexes:
        return None
    if isinstance(bonus, CrossingBonus):
        return CrossingBonus(bonus.name, hexes, bonus.amount)
    return replace(bonus, stops=replace(bonus.stops, hexes=hexes))
