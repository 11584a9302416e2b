"""Writes a game as an export."""

from collections.abc import Sequence
from typing import Any

from titles.exports.ids import player_id
from titles.formats.export_file import FORMAT, ExportFile, PlayerEntry, Record, Settings, Stamp
from titles.formats.writing import to_data
from titles.model.draws import portable_seed
from titles.play.core.actions import Action
from titles.play.core.steps import formality
from titles.play.records.writing import RecordWriter
from titles.play.rulebooks import Setup, opening_state, scores_of


def write_export(setup: Setup, history: Sequence[Action]) -> dict[str, Any]:
    """Play the history again and write it, since a record names pieces as they then stood."""
    writer = RecordWriter(opening_state(setup))
    records: list[Record] = []
    for action in history:
        is_unrecorded = setup.release_1 and action == formality(writer.state)
        if (record := writer.write(action)) and not is_unrecorded:
            records.append(record | {"id": len(records) + 1})
    finished = not writer.state.steps
    file = ExportFile(
        bestrun=Stamp(1 if setup.release_1 else FORMAT, writer.state.site_obstacles),
        title=setup.title.full_name if ":" in setup.title.full_name else setup.title.name,
        players=tuple(_player(key, name) for key, name in setup.players),
        settings=Settings(portable_seed(setup.seed), setup.options),
        status="finished" if finished else "active",
        result=scores_of(setup, writer.state) if finished else {},
        actions=records,
    )
    return to_data(file)


def _player(key: str, name: str) -> PlayerEntry:
    """Return the player's entry, with no id where the name serves as one."""
    return PlayerEntry(id=None if player_id(key) == name else player_id(key), name=name)
