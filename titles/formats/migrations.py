"""This module rewrites the data of older title files, so that no other knows how they differ."""

from collections.abc import Callable
from typing import Any

from hexgrid.support.errors import BadInput
from titles.formats import values

Data = dict[str, Any]

WHEN_FLAGS = {
    "tender": {"phrase": "a tender", "of": "company"},
    "last_round": {"phrase": "in the last round", "of": "game"},
}
"""These flags may be keys of a rule's `when`, and format 1 need not declare them."""

_GOALS: dict[str, Data] = {
    "offboard": {"name": "off-board", "stops": {"kinds": "offboard"}},
    "harbour": {"name": "harbour", "stops": {"kinds": "harbour"}},
}
_MOVED_KEYS = (
    *("second_lay_cost", "most_tokens", "mountain", "mine_tiles", "mine_hexes", "mill_tile", "mine_cities"),
    *("mine_upgrade_bonus", "mine_cost", "must_face"),
)


def with_moved_rules(data: Data, built_in_data: Callable[[str], Data]) -> Data:
    """Migrate a copy of a played title from before its rules for track and tokens left the `game` section."""
    game = data.get("game")
    if not isinstance(game, dict) or game.keys().isdisjoint(_MOVED_KEYS):
        return data
    name = "1877" if "mine_cities" in game else "1817"
    if "haven" in game:
        name = "1817WO"
    if game.get("family") == "18ESP":
        name = "18ESP"
    sections = ("track", "tokens", "following", "obsolete_trains_count")
    moved = {key: value for key, value in built_in_data(name).items() if key in sections}
    rest = {key: value for key, value in game.items() if key not in _MOVED_KEYS}
    return {"extends": name, **moved, **data, "game": rest}


def with_flags_and_goals(data: Data, version: int | None) -> Data:
    """Move each flag of a `when` under its `flags`, and declare what format 1 takes as given.

    There, each company with a destination has the goals of an off-board and a harbour.
    """
    used: set[str] = set()
    with_conditions = data.keys() & {"rules", "improvement", "goals"}
    data = data | {key: _moved_flags(data[key], used) for key in with_conditions}
    if version not in (None, 1):
        return data
    if isinstance(declared := data.get("flags") or {}, dict):
        data["flags"] = {name: flag for name, flag in WHEN_FLAGS.items() if name in used} | declared
    if (companies := _with_destinations(data)) and not data.get("goals"):
        data["goals"] = {key: goal | {"when": {"companies": companies}} for key, goal in _GOALS.items()}
    return data


def check_format_is_stated(data: Data) -> None:
    if data.get("format") is None and _with_destinations(data):
        raise BadInput(
            "key 'format' is missing, and a `destination` means different things in each: "
            "write `format = 2`, or `format = 1` for 18ESP's goals of an off-board and a harbour"
        )


def _with_destinations(data: Data) -> list[str]:
    if not isinstance(companies := data.get("companies"), dict):
        return []
    return [id for id, company in companies.items() if any(values.under(company, "destination"))]


def _moved_flags(part: object, used: set[str], key: object = "") -> object:
    """Rewrite every `when` within this part of the file, and add the flags that they name to `used`."""
    if isinstance(part, list | tuple):
        return [_moved_flags(item, used) for item in part]
    if not isinstance(part, dict):
        return part
    if values.fold_key(key) != "when":
        return {name: _moved_flags(item, used, name) for name, item in part.items()}
    flags = {name: value for name in WHEN_FLAGS for value in values.under(part, name) if value is not None}
    flags_key = next((name for name in part if values.fold_key(name) == "flags"), "flags")
    when = {name: item for name, item in part.items() if values.fold_key(name) not in WHEN_FLAGS}
    if isinstance(listed := when.get(flags_key) or {}, dict):
        when[flags_key] = flags | listed
        used.update(map(values.fold_key, when[flags_key]))
    return when
