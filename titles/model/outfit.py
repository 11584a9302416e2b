"""Gives a company's trains the rules of its title that hold for them."""

from functools import lru_cache
from typing import NamedTuple

from routes.model.train import Improvement, Train
from titles.formats.title_file import Company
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
    charter = title.companies.get(situation.company) or Company()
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
    markers, company = situation.markers, situation.company
    true_now = _that_matter(title, Situation(*situation[:-1], ()) if markers else situation)
    equipped = [_equipped(title, true_now, *owned, markers, company if markers else "") for owned in trains]
    extra = title.improvement
    return tuple(equipped), extra.improvement if extra and holds(extra.when, true_now) else None


@lru_cache(maxsize=4096)
def _that_matter(title: Title, situation: Situation) -> frozenset[Condition]:
    """Only the conditions that some rule asks about, so that most companies and phases share their trains."""
    return conditions(title, situation) & title.conditions_asked


@lru_cache(maxsize=4096)
def _equipped(
    title: Title,
    true_now: frozenset[Condition],
    train: Train,
    first_run: bool,
    markers: tuple[Marker, ...],
    company: str,
) -> Train:
    own: set[Condition] = {("trains", train.name), ("gauges", train.gauge), ("first_run", first_run)}
    return equip(train, title.rules, true_now | own, markers, company)
