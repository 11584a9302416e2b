"""Gives a company's trains the rules of its title that hold for them."""

from itertools import repeat
from typing import NamedTuple

from routes.model.run_rules import RunRule
from routes.model.stops import Stops
from routes.model.train import Train
from titles.formats.title_rules import RunAsOneRule
from titles.model.board_facts import BoardFacts
from titles.model.conditions import Condition, flag_condition, holds, when_of
from titles.model.rule_binder import RuleBinder, name_of
from titles.model.title import Marker, Title

BoundRules = tuple[tuple[Train, ...], tuple[RunRule, ...]]


class Situation(NamedTuple):
    """All that a title's rules may depend on."""

    phase: str
    company: str
    trains: tuple[tuple[Train, bool], ...]
    """Each with whether it is its first run."""
    flags: frozenset[str]
    privates: frozenset[str]
    options: frozenset[str]
    markers: tuple[Marker, ...]
    token_hexes: frozenset[str]
    """Of those that a rule asks about, the ones with a token of the company."""
    board_facts: BoardFacts


class Goal(NamedTuple):
    """Something that a company gains by visiting one of these stops."""

    name: str
    stops: Stops


def bind_rules(title: Title, situation: Situation) -> BoundRules:
    known = title.cache
    return known.get(situation) or known.keep(situation, _bind_rules(title, situation))


def goals(title: Title, situation: Situation) -> dict[str, Goal]:
    binder = RuleBinder(
        title, _conditions(title, situation), situation.company, situation.markers, situation.board_facts
    )
    return {
        key: Goal(goal.name or key, binder.stops(goal.stops))
        for key, goal in title.goals.items()
        if holds(when_of(goal.when), binder.true_now)
    }


def _conditions(title: Title, situation: Situation) -> frozenset[Condition]:
    charter = title.company_facts(situation.company)
    found: list[Condition] = [
        ("phases", situation.phase),
        ("companies", situation.company),
        ("kind", charter.kind),
        ("region", charter.region or ""),
        *zip(repeat("private"), situation.privates),
    ]
    found += [("owns", train.name) for train, _ in situation.trains]
    if title.flags:
        found += [flag_condition(flag, flag in situation.flags) for flag in title.flags]
    if situation.options:
        found += zip(repeat("option"), title.with_implied(situation.options))
    if asked := title.board_questions:
        found += zip(repeat("token_at"), situation.token_hexes)
        found += zip(repeat("no_token_at"), asked.token_at - situation.token_hexes)
    return frozenset(found)


def _bind_rules(title: Title, situation: Situation) -> BoundRules:
    # Only what some rule asks about counts, so that most companies and phases share their trains.
    asked = title.conditions_asked
    true_now = asked and _conditions(title, situation) & asked
    is_own = title.reads_company_facts or (situation.markers and title.owned_markers)
    binder = RuleBinder(
        title, true_now, situation.company if is_own else "", situation.markers, situation.board_facts
    )
    known, key = title.cache, (situation.trains, *binder[1:])
    return known.get(key) or known.keep(key, _bound(binder, situation))


def _bound(binder: RuleBinder, situation: Situation) -> BoundRules:
    title, known, equipped = binder.title, binder.title.cache, []
    for number, (train, first_run) in enumerate(situation.trains):
        own: set[Condition] = {("trains", train.name), ("gauges", train.gauge), ("first_run", first_run)}
        true_now = binder.true_now | own
        teamed = _as_one(title, situation, number, true_now) if title.grounds_trains else (None, 1)
        key = (train, teamed, true_now, *binder[2:])
        equipped.append(
            known.get(key) or known.keep(key, binder._replace(true_now=true_now).equip(train, *teamed))
        )
    names = [train.name for train in equipped]
    whole = [
        binder.run_rule(section, names) for section, when in title.run_rules if holds(when, binder.true_now)
    ]
    return tuple(equipped), (*title.own_run_rules, *whole)


def _as_one(
    title: Title, situation: Situation, number: int, true_now: frozenset[Condition]
) -> tuple[str | None, int]:
    """Why the train is idle, if another runs for it; and for how many trains it runs."""
    for section, when in title.train_rules:
        if isinstance(section, RunAsOneRule) and holds(when, true_now):
            team = [
                (train.stops, n)
                for n, (train, _) in enumerate(situation.trains)
                if train.name in section.trains
            ]
            if any(member == number for _, member in team):
                return (None, len(team)) if min(team)[1] == number else (name_of(section), 1)
    return None, 1
