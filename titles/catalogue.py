"""The titles that ship in the package."""

import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

from hexgrid.errors import unknown
from titles import values
from titles.title import Title
from titles.title_reader import read_title

DATA = Path(__file__).parent / "data"


@cache
def title_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in DATA.glob("*.toml")))


def title(name: object) -> Title:
    """The built-in title with that name, full name or alias."""
    if isinstance(name, str) and name in title_names():
        return _load(name)
    typed = values.text(name)
    if _simplify(typed) not in _spellings():
        raise unknown("title", typed, title_names())
    return _load(_spellings()[_simplify(typed)])


def is_called(own: Title, name: str) -> bool:
    return _simplify(name) in map(_simplify, (own.name, own.full_name, *own.aliases))


@cache
def _load(name: str) -> Title:
    return replace(read_title(tomllib.loads(_source(name))), built_in=True)


@cache
def _spellings() -> dict[str, str]:
    spellings = {}
    for name in title_names():
        head = tomllib.loads(_source(name).partition("\n[")[0])  # the names come before the first section
        for spelling in (name, head.get("full_name", name), *head.get("aliases", ())):
            spellings[_simplify(spelling)] = name
    return spellings


def _source(name: str) -> str:
    return (DATA / f"{name}.toml").read_text(encoding="utf-8")


def _simplify(name: str) -> str:
    return "".join(filter(str.isalnum, values.fold(name)))
