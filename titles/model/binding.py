"""This module gives a company's trains the rules of its title that hold for them."""

from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

from routes.model.run_rules import Improvement, RunRule
from routes.model.stops import Stops
from routes.model.train import Train
from titles.formats.title_rules import FixedIncome, RunAsOneRule, SharedTrackRule
from titles.model.board_facts import BoardFacts
from titles.model.conditions import Condition, flag_condition, holds, when_of
from titles.model.rule_binder import RuleBinder, bind_train, name_of
from titles.model.title import Marker, Title

Trains = tuple[tuple[Train, bool], ...]
"""Each train comes with whether it is on its first run."""
BoundRules = tuple[tuple[Train, ...], tuple[RunRule, ...]]


class Situation(NamedTuple):
    """A situation is all that a title's rules may depend on."""

    phase: str
    company: str
    trains: Trains
    flags: frozenset[str]
    privates: frozenset[str]
    options: frozenset[str]
    markers: tuple[Marker, ...]
    board_facts: BoardFacts


class Goal(NamedTuple):
    """A goal is something that a company gains by visiting one of these stops."""

    name: str
    stops: Stops


def goals(title: Title, situation: Situation) -> dict[str, Goal]:
    true_now = _conditions(title, situation)
    binder = RuleBinder(title, true_now, situation.company, situation.markers, situation.board_facts)
    return {
        key: Goal(goal.name or key, binder.stops(goal.stops))
        for key, goal in title.goals.items()
        if holds(when_of(goal.when), true_now)
    }


def fixed_income(title: Title, situation: Situation) -> dict[str, FixedIncome]:
    true_now = _conditions(title, situation)
    return {name: each for name, each in title.fixed_income.items() if holds(when_of(each.when), true_now)}


def _conditions(title: Title, situation: Situation) -> frozenset[Condition]:
    facts = title.company_facts(situation.company)
    found: list[Condition] = [("phases", situation.phase), ("companies", situation.company)]
    found += [("kind", facts.kind), ("region", facts.region)]
    found += zip(repeat("private"), situation.privates)
    found += [("owns", train.name) for train, _ in situation.trains]
    found += [flag_condition(flag, flag in situation.flags) for flag in title.flags]
    found += zip(repeat("option"), title.with_implied(situation.options))
    if asked := title.board_questions:
        found += zip(repeat("token_at"), situation.board_facts.token_hexes)
        found += zip(repeat("no_token_at"), asked.token_at - situation.board_facts.token_hexes)
    return frozenset(found)


def bind_rules(title: Title, situation: Situation) -> BoundRules:
    """Return the trains, each with the rules that hold for it, and the rules for the whole run."""
    # Only what some rule asks about counts, so that most companies and phases share their trains.
    true_now = title.conditions_asked and _conditions(title, situation) & title.conditions_asked
    company = ""
    if title.reads_company_facts or (situation.markers and title.pays_for_markers):
        company = situation.company
    colors = title.phases[situation.phase].columns if title.pays_by_color else ()
    binder = RuleBinder(title, true_now, company, situation.markers, situation.board_facts, colors)
    return title.cached(_bind_all, binder, situation.trains, title.barred_trains(situation.flags))


def _bind_all(title: Title, binder: RuleBinder, trains: Trains, barred: frozenset[str]) -> BoundRules:
    bound = []
    for number, (train, first_run) in enumerate(trains):
        if train.name in barred:
            bound.append(bind_train(title, binder, train, f"{title.trains[train.name].permit} permit", 1))
            continue
        bound.append(_bind_one(binder, train, first_run, trains, number))
        if (kind := title.trains.get(train.name)) and kind.may_run_as:
            alternative = _bind_one(binder, title.train(kind.may_run_as), first_run, trains, number)
            bound[-1] = replace(bound[-1], alternative=alternative)
    names = [each.name for train in bound for each in (train, train.alternative) if each]
    active = [section for section, when in title.run_rules if holds(when, binder.true_now)]
    if any(isinstance(section, SharedTrackRule) for section in active):
        bound = [_in_own_class(train, number) for number, train in enumerate(bound)]
    whole = [rule for section in active for rule in binder.rules_of_run(section, names)]
    return tuple(bound), (*title.own_run_rules, *filter(_can_matter, whole))


def _in_own_class(train: Train, number: int) -> Train:
    alternative = train.alternative and _in_own_class(train.alternative, number)
    return train.with_only(tuple(train.rules), track_class=f"train {number}", alternative=alternative)


def _can_matter(rule: RunRule) -> bool:
    """Say whether it is other than an improvement that brings nothing, as one for an absent marker does."""
    return not isinstance(rule, Improvement) or rule.lengthens or rule.passes or bool(rule.rules)


def _bind_one(binder: RuleBinder, train: Train, first_run: bool, trains: Trains, number: int) -> Train:
    own: set[Condition] = {("trains", train.name), ("gauges", train.gauge), ("first_run", first_run)}
    binder = binder._replace(true_now=binder.true_now | own)
    return binder.title.cached(bind_train, binder, train, *_as_one(binder, trains, number))


def _as_one(binder: RuleBinder, trains: Trains, number: int) -> tuple[str | None, int]:
    """Return why the train is idle, if another runs for it, and for how many trains it runs."""
    for section, when in binder.title.train_rules:
        if isinstance(section, RunAsOneRule) and holds(when, binder.true_now):
            team = [(train.stops, n) for n, (train, _) in enumerate(trains) if train.name in section.trains]
            if any(member == number for _, member in team):
                return (None, len(team)) if min(team)[1] == number else (name_of(section), 1)
    return None, 1
