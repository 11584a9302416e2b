"""Gives a company's trains the rules of its title that hold for them."""

from typing import NamedTuple

from routes.model.train import Improvement, Train
from titles.model.route_rules import Condition, Marker, equip, flag_condition, holds
from titles.model.title import Title


class Situation(NamedTuple):
    """All that a title's rules may depend on, but for the train itself."""

    phase: str
    company: str
    flags: frozenset[str]
    privates: frozenset[str]
    options: frozenset[str]
    markers: tuple[Marker, ...]


def conditions(title: Title, situation: Situation) -> frozenset[Condition]:
    charter = title.charter(situation.company)
    return frozenset(
        [
            ("phases", situation.phase),
            ("companies", situation.company),
            ("kind", charter.kind),
            ("region", charter.region or ""),
            *[flag_condition(flag, flag in situation.flags) for flag in title.flags],
            *[("private", private) for private in situation.privates],
            *[("option", option) for option in situation.options],
        ]
    )


def outfit(
    title: Title, situation: Situation, trains: tuple[tuple[Train, bool], ...]
) -> tuple[tuple[Train, ...], Improvement | None]:
    """`trains` come with whether it is their first run.

    Also gives the improvement, if the company has one.
    """
    known, key = title.worked_out, (situation, trains)
    return known.get(key) or known.keep(key, _outfit(title, situation, trains))


def _outfit(
    title: Title, situation: Situation, trains: tuple[tuple[Train, bool], ...]
) -> tuple[tuple[Train, ...], Improvement | None]:
    # Only the conditions that some rule asks about count, so that most companies and phases share their
    # trains.
    true_now = conditions(title, situation) & title.conditions_asked
    markers, company = situation.markers, situation.company if situation.markers else ""
    known, equipped = title.worked_out, []
    for train, first_run in trains:
        own: set[Condition] = {("trains", train.name), ("gauges", train.gauge), ("first_run", first_run)}
        key = (train, true_now | own, markers, company)
        equipped.append(known.get(key) or known.keep(key, equip(train, title.rules, *key[1:])))
    extra = title.improvement
    return tuple(equipped), extra.improvement if extra and holds(extra.when, true_now) else None
