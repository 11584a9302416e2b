"""An old export may use an id twice, while the files beside it name each action by its id."""

import gzip
import json
from functools import cache
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from titles.exports.log import live_actions

TYPES = {
    ".runs.jsonl": "run_routes",
    ".lays.jsonl": "lay_tile",
    ".board.jsonl": None,
    ".books.jsonl.gz": None,
}
_folders = []


@cache
def with_rising_ids(game):
    """Return the game, or else a copy of it and its files in which the actions are numbered afresh."""
    export = json.loads(game.read_text("utf-8"))
    records = live_actions(export["actions"])
    if all(one["id"] < other["id"] for one, other in pairwise(records)):
        return game
    _folders.append(TemporaryDirectory())
    copy = Path(_folders[-1].name, game.parent.name, game.name)
    copy.parent.mkdir()
    for suffix, type in TYPES.items():
        opened = gzip.open if suffix.endswith(".gz") else open
        with opened(game.with_suffix(suffix), "rt", encoding="utf-8") as file:
            lines = list(_renumbered(map(json.loads, file), records, type))
        with opened(copy.with_suffix(suffix), "wt", encoding="utf-8") as file:
            file.writelines(json.dumps(line) + "\n" for line in lines)
    actions = [record | {"id": number} for number, record in enumerate(records, 1)]
    copy.write_text(json.dumps(export | {"actions": actions}), "utf-8")
    return copy


def _renumbered(lines, records, type):
    """The lines are in the log's order, so each goes with the next record of its id."""
    later = enumerate([{"id": 0, "type": None}, *records])
    for line in lines:
        fitting = (n for n, each in later if each["id"] == line["action"] and type in (None, each["type"]))
        yield line | {"action": next(fitting)}
