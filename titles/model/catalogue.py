"""This module finds the titles that ship in the package."""

import copyreg
import tomllib
from dataclasses import fields
from functools import cache

from hexgrid.support import parcels
from hexgrid.support.errors import unknown
from titles.formats import values
from titles.model.title import DESTINATION, Marker, Title
from titles.model.title_reader import DATA, built_in_variant, read_built_in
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


def _for_pickling(pickled: Title) -> parcels.Recipe:
    """Have a built-in title travel as its name, and any other as a parcel that a process unpacks once."""
    if pickled.built_in:
        plain = built_in_variant(pickled.name, pickled.varied_by)
        if pickled is not plain and (moved := _moved(plain, pickled)):
            return Title.with_charters, (plain, moved)
        return built_in_variant, (pickled.name, pickled.varied_by)
    return parcels.build_once, (Title, pickled.cached(_parcel), ("map", pickled.map))


def _moved(plain: Title, changed: Title) -> list[Marker]:
    """Return a marker for each home and destination that a game has put elsewhere."""
    found = []
    for id, facts in changed.companies.items():
        if facts.home != plain.companies[id].home:
            found.append(Marker(facts.home or "", "home", id))
        if facts.destination != plain.companies[id].destination:
            found.append(Marker(facts.destination or "", DESTINATION, id))
    return found


def _parcel(packed: Title) -> parcels.Parcel:
    """Pack all but the map, which many titles may share."""
    return parcels.pack(
        **{field.name: getattr(packed, field.name) for field in fields(Title) if field.name != "map"}
    )


copyreg.pickle(Title, _for_pickling)
