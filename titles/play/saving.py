"""Writes a game as an export."""

from collections.abc import Sequence
from typing import Any

from titles.formats.export_file import ExportFile, PlayerEntry, Settings
from titles.formats.writing import to_data
from titles.play.core.actions import Action
from titles.play.core.taking import after
from titles.play.exports.writing import player_entity
from titles.play.rulebooks import Setup, family_of, opening_state, scores_of


def write_export(setup: Setup, history: Sequence[Action]) -> dict[str, Any]:
    """The history is played again, since a record names things, such as certificates, as they then stood."""
    state = opening_state(setup)
    title, writer, records = state.title, family_of(state.title).writer(), []
    for number, action in enumerate(history, 1):
        records.append({"id": number, **writer.write(state, action)})
        state = after(state, action, replaying=True)
    file = ExportFile(
        title=title.full_name if ":" in title.full_name else title.name,
        players=tuple(PlayerEntry(id=player_entity(key)["entity"], name=name) for key, name in setup.players),
        settings=Settings(setup.seed, setup.options),
        status="active" if state.steps else "finished",
        result={} if state.steps else scores_of(setup, state),
        actions=records,
    )
    return to_data(file)
