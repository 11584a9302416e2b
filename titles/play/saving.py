"""Writes a game as an export."""

from collections.abc import Sequence
from typing import Any

from titles.exports.ids import player_id
from titles.exports.random import portable_seed
from titles.formats.export_file import FORMAT, ExportFile, PlayerEntry, Settings, Stamp
from titles.formats.writing import to_data
from titles.play.core.actions import Action
from titles.play.records.writing import RecordWriter
from titles.play.rulebooks import Setup, opening_state, scores_of


def write_export(setup: Setup, history: Sequence[Action]) -> dict[str, Any]:
    """The history is played again, since a record names things, such as certificates, as they then stood."""
    opening = opening_state(setup)
    title = opening.title
    writer = RecordWriter(opening)
    records = [{**record, "id": id} for id, record in enumerate(filter(None, map(writer.write, history)), 1)]
    finished = not writer.state.steps
    file = ExportFile(
        bestrun=Stamp(1 if setup.release_1 else FORMAT, writer.state.site_obstacles),
        title=title.full_name if ":" in title.full_name else title.name,
        players=tuple(_player(key, name) for key, name in setup.players),
        settings=Settings(portable_seed(setup.seed), setup.options),
        status="finished" if finished else "active",
        result=scores_of(setup, writer.state) if finished else {},
        actions=records,
    )
    return to_data(file)


def _player(key: str, name: str) -> PlayerEntry:
    """Without an id, the name serves."""
    id = player_id(key)
    return PlayerEntry(id=None if id == name else id, name=name)
