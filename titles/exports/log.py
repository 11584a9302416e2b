"""This module reads an export's set-up, and the actions that are left once undo and redo are resolved."""

import re
from typing import NamedTuple

from hexgrid.support.errors import BadInput, at
from titles.formats.export_file import ExportFile, Record, Settings
from titles.formats.reading import read
from titles.formats.values import number


class Export(NamedTuple):
    title: str
    players: dict[str, str]
    seed: int
    options: tuple[str, ...]
    actions: list[Record]
    """These are the live records, each with its `id`."""
    result: dict[str, int]
    """These are the final scores that it records, if any."""
    from_release_1: bool = False
    is_operating: bool = False
    """If true, a download says that its game has come to an operating round."""

    @property
    def is_over(self) -> bool:
        is_ended = any(record.get("type") == "end_game" for record in self.actions[-1:])
        return is_ended or bool(self.result)

    @property
    def run_ids(self) -> list[int]:
        return [record["id"] for record in self.actions if record.get("type") == "run_routes"]


def read_export(data: object) -> Export:
    file = read(ExportFile, data)
    players = {str(player.name if player.id is None else player.id): player.name for player in file.players}
    if len(players) < len(file.players):
        raise BadInput("players: two have the same id")
    settings = file.settings or Settings()
    seed = settings.seed
    if seed is None:
        digits = re.search(r"\d{1,30}", str(file.id))
        seed = int(digits[0]) if digits else 0
    options = tuple(filter(None, settings.optional_rules))
    actions = live_actions(file.actions)
    is_operating = str(file.round).startswith("Operating")
    result = file.result or {}
    return Export(file.title, players, seed, options, actions, result, file.from_release_1, is_operating)


def live_actions(records: list[Record]) -> list[Record]:
    """A message is never undone. It changes nothing, so is kept only if it carries automatic actions."""
    live: list[int] = []
    undone: list[list[int]] = []
    messages: list[int] = []
    for index, record in enumerate(records):
        kind = record.get("type")
        if kind == "undo":
            keep = max(len(live) - 1, 0)
            if record.get("action_id") is not None:
                with at(f"action {record['id']}"):
                    keep = len(live)
                    last = number(record["action_id"])
                while keep and records[live[keep - 1]]["id"] > last:
                    keep -= 1
            undone.append(live[keep:])
            del live[keep:]
        elif kind == "redo":
            if undone:
                live += undone.pop()
        elif kind != "message":
            live.append(index)
            undone.clear()
        elif record.get("auto_actions"):
            messages.append(index)
    return [records[index] for index in sorted(live + messages)]
