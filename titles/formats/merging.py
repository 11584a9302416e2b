"""This module lays what a title or an option changes over the data that it starts from."""

from collections.abc import Mapping
from typing import Any

from hexgrid.support.errors import BadInput, at, quote
from titles.formats import values

_ADDED_TO = ("rules", "events")


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key, rules and events are added, and anything else is replaced.

    `without` first takes out entries, by section: keys of a table, or rules by name. "all" takes out every
    one.
    """
    kept = dict(base)
    for section, names in values.mapping(changes.get("without") or {}).items():
        with at(f"without: {section}"):
            _take_out(kept, str(section).split("."), [values.text(name) for name in values.items(names)])
    added = {key: value for key, value in changes.items() if key not in ("without", "extends")}
    return _overlaid(kept, added)


def _take_out(table: dict[str, Any], path: list[str], names: list[str]) -> None:
    section = table.get(path[0])
    if not isinstance(section, dict | list) or (len(path) > 1 and isinstance(section, list)):
        raise BadInput("there is no such section to take anything out of")
    if len(path) > 1:
        table[path[0]] = dict(section)
        _take_out(table[path[0]], path[1:], names)
        return
    listed = [_name_of(entry) for entry in section]
    for name in names:
        if name not in listed and name != "all":
            raise BadInput(f"there is no {quote(name)} to take out")
    gone = [name for name in listed if name in names or "all" in names]
    if isinstance(section, dict):
        table[path[0]] = {key: value for key, value in section.items() if key not in gone}
    else:
        table[path[0]] = [entry for entry in section if _name_of(entry) not in gone]


def _name_of(entry: object) -> object:
    return entry.get("name") if isinstance(entry, dict) else entry


def _overlaid(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    table = dict(base)
    for key, value in changes.items():
        old = table.get(key)
        if isinstance(old, dict) and isinstance(value, dict):
            table[key] = _overlaid(old, value)
        elif key in _ADDED_TO and isinstance(old, list) and isinstance(value, list):
            table[key] = old + value
        else:
            table[key] = value
    return table
