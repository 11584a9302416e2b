"""Conditions say when a title's rule holds."""

from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from titles.formats import values
from titles.formats.fields import Section
from titles.formats.title_rules import RunConditions

Condition = tuple[str, object]
"""A condition is something true of a run, such as ("private", "MAIL") or ("first_run", True)."""

When = tuple[frozenset[Condition], ...]
"""This holds if at least one condition of each set is true."""


def flag_condition(flag: str, value: bool) -> Condition:
    return f"flag {flag}", value


def when_of(section: RunConditions) -> When:
    when = [frozenset({flag_condition(*flag)}) for flag in section.flags.items()]
    when += [frozenset({("no_token_at", hex)}) for hex in section.no_token_among]
    for key, value in asdict(section).items():
        if isinstance(value, tuple | bool) and key != "no_token_among":
            when.append(frozenset((key, choice) for choice in values.items(value)))
    return tuple(when)


def holds(when: When, true_now: frozenset[Condition]) -> bool:
    return not any(map(true_now.isdisjoint, when))


def sections_in(parts: Iterable[object]) -> Iterator[Section]:
    """Yield the sections among these, and all that they hold."""
    for value in parts:
        if isinstance(value, Section):
            yield value
            yield from sections_in(asdict(value).values())
        elif isinstance(value, tuple):
            yield from sections_in(value)
