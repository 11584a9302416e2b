"""An export's set-up, and the actions that are left once undo and redo are resolved."""

import re
from typing import Any, NamedTuple

from hexgrid.errors import BadInput, at, quote
from titles import values
from titles.values import Table, list_of, mapping, number, text

Record = dict[str, Any]


class Export(NamedTuple):
    title: str
    players: dict[str, str]
    seed: int
    options: tuple[str, ...]
    actions: list[Record]
    """The live ones, each with its `id`."""
    result: dict[str, int]
    """The final scores that it records, if any."""


def read_export(data: object) -> Export:
    with Table(data, ("title", "players", "actions", "settings", "id", "result"), others=True) as given:
        title = given.need("title", text, "")
        players = given.need("players", list_of(_player), ())
        actions = given.need("actions", _records, [])
        seed, options = given.get("settings", _settings, (None, ()))
    if len(dict(players)) < len(players):
        raise BadInput("players: two have the same id")
    if seed is None:
        digits = re.search(r"\d{1,30}", str(given.values.get("id")))
        seed = int(digits[0]) if digits else 0
    scores = _scores(given.values.get("result"))
    return Export(title, dict(players), seed, options, live_actions(actions), scores)


def _scores(result: object) -> dict[str, int]:
    listed = result.items() if isinstance(result, dict) else ()
    return {str(player): score for player, score in listed if isinstance(score, int)}


def _player(value: object) -> tuple[str, str]:
    with Table(value, ("id", "name"), others=True) as given:
        name = given.need("name", text, "")
        return given.get("id", text, name), name


def _settings(value: object) -> tuple[int | None, tuple[str, ...]]:
    with Table(value, ("seed", "optional_rules"), others=True) as given:
        seed, options = given.get("seed", _seed, None), given.get("optional_rules", list_of(text), ())
    return seed, tuple(filter(None, options))


def _seed(value: object) -> int | None:
    """Unlike other numbers, a seed may be negative or huge."""
    if isinstance(value, int):
        return value
    if value == "":
        return None
    return int(text(value)) if re.fullmatch(r"-?[0-9]{1,30}", text(value)) else number(value)


def _records(value: object) -> list[Record]:
    if not isinstance(value, list):
        raise BadInput(f"expected a list, but got {quote(value)}")
    values.ITEMS.check(len(value))
    records = []
    for index, record in enumerate(value):
        with at(f"[{index}]"):
            fields = {str(key): it for key, it in mapping(record).items()}
            fields["id"] = index + 1 if fields.get("id") is None else number(fields["id"])
            records.append(fields)
    return records


def live_actions(records: list[Record]) -> list[Record]:
    """Messages change nothing, so they are dropped."""
    live: list[Record] = []
    undone: list[list[Record]] = []
    for record in records:
        kind = record.get("type")
        if kind == "undo":
            keep = max(len(live) - 1, 0)
            if record.get("action_id") is not None:
                with at(f"action {record['id']}"):
                    keep, last = len(live), number(record["action_id"])
                while keep and live[keep - 1]["id"] > last:
                    keep -= 1
            undone.append(live[keep:])
            del live[keep:]
        elif kind == "redo":
            live += undone.pop() if undone else []
        elif kind != "message":
            live.append(record)
            undone.clear()
    return live
