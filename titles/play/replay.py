"""Plays an export through the rules."""

from collections.abc import Iterator
from typing import NamedTuple

from titles.exports.entries import Entry, entries_in
from titles.exports.ids import TileCopies
from titles.exports.log import Export
from titles.exports.stream import stopping_at
from titles.formats.export_file import Record
from titles.play.core.actions import Action, IllegalAction, Skip
from titles.play.core.state import State
from titles.play.core.taking import after
from titles.play.records.reading import read_action
from titles.play.rulebooks import checked_setup, opening_state


class Replayed(NamedTuple):
    """An action, the id of the record that it belongs to, and the state just before it."""

    id: int
    action: Action
    before: State


class Replay:
    """`state` and `history` are as far as the replay has come."""

    def __init__(self, export: Export) -> None:
        self.setup = checked_setup(export.title, export.players, export.seed, export.options)
        self.setup = self.setup._replace(release_1=export.from_release_1)
        self.state = opening_state(self.setup)
        self.history: list[Action] = []
        self._copies = TileCopies()

    def play(self, record: Record) -> Iterator[Replayed]:
        """Apply one record and its automatic actions, yielding each once it is taken."""
        with stopping_at(record, "replayed", IllegalAction):
            for entry in entries_in(record):
                if replayed := self._take(record["id"], entry):
                    yield replayed

    def _take(self, id: int, entry: Entry) -> Replayed | None:
        if not self.state.steps:
            if entry.is_remark or entry.type == "end_game":
                return None
            raise IllegalAction("the game is over")
        try:
            action = read_action(self.state, entry, self._copies)
            return self._play(id, action) if action else None
        except IllegalAction:
            if not self.state.steps[-1].may_be_left_out(self.state):
                raise
        self._play(id, Skip())
        return self._take(id, entry)

    def _play(self, id: int, action: Action) -> Replayed:
        before, self.state = self.state, after(self.state, action, replaying=True)
        self.history.append(action)
        return Replayed(id, action, before)
