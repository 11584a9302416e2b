"""When a title's rule holds."""

from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from titles.formats.fields import Section
from titles.formats.released import FlagKeys
from titles.formats.title_rules import RunConditions

Condition = tuple[str, str | bool]
"""Something true of a run, such as ("private", "MAIL") or ("first_run", True)."""

When = tuple[frozenset[Condition], ...]
"""Holds if at least one condition of each set is true."""


def flag_condition(flag: str, value: bool) -> Condition:
    return f"flag {flag}", value


def flags_in(section: RunConditions) -> dict[str, bool]:
    return section.keyed_flags | section.flags


def when_of(section: RunConditions) -> When:
    when = [frozenset({flag_condition(*flag)}) for flag in flags_in(section).items()]
    for key, value in asdict(section).items():
        if value is not None and key not in ("flags", *FlagKeys.__struct_fields__):
            when.append(
                frozenset((key, choice) for choice in (value if isinstance(value, tuple) else (value,)))
            )
    return tuple(when)


def holds(when: When, true_now: frozenset[Condition]) -> bool:
    return not any(map(true_now.isdisjoint, when))


def sections_in(values: Iterable[object]) -> Iterator[Section]:
    """These, and all that they hold."""
    for value in values:
        if isinstance(value, Section):
            yield value
            yield from sections_in(asdict(value).values())
        elif isinstance(value, tuple):
            yield from sections_in(value)
