"""This module finds the titles that ship in the package."""

import copyreg
import tomllib
from collections.abc import Callable
from dataclasses import fields
from functools import cache

from hexgrid.support.errors import unknown
from titles.formats import values
from titles.model.title import Title
from titles.model.title_reader import DATA, read_built_in, with_options
from titles.model.title_reader import title_names as title_names


def title(name: object) -> Title:
    """Return the built-in title with that name, full name or alias.

    >>> import bestrun
    >>> list(bestrun.title("1830").trains)
    ['2', '3', '4', '5', '6', 'D']
    """
    if isinstance(name, str) and name in title_names():
        return read_built_in(name)
    typed = values.text(name)
    if values.plainly(typed) not in _spellings():
        raise unknown("title", typed, title_names())
    return read_built_in(_spellings()[values.plainly(typed)])


def is_called(own: Title, name: str) -> bool:
    return values.plainly(name) in map(values.plainly, (own.name, own.full_name, *own.aliases))


@cache
def _spellings() -> dict[str, str]:
    spellings = {}
    for name in title_names():
        text = (DATA / f"{name}.toml").read_text(encoding="utf-8")
        head = tomllib.loads(text.partition("\n[")[0])  # the names come before the first section
        for spelling in (name, head.get("full_name", name), *head.get("aliases", ())):
            spellings[values.plainly(spelling)] = name
    return spellings


def _varied(name: str, options: frozenset[str]) -> Title:
    return with_options(title(name), options)


def _for_pickling(pickled: Title) -> tuple[Callable[..., Title], tuple[object, ...]]:
    """A built-in title travels as its name."""
    if pickled.built_in:
        return _varied, (pickled.name, pickled.varied_by)
    return Title, tuple(getattr(pickled, field.name) for field in fields(Title))


copyreg.pickle(Title, _for_pickling)
