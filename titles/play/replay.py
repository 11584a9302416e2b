"""Plays an export through the rules.

A saved game of format 1 has no record of the loans for a tile or a train, nor of a step with nothing to
decide. Its log is completed here as it is read, so that the steps meet only logs of today's kind.
"""

from collections.abc import Iterator
from typing import NamedTuple

from titles.exports.entries import Entry, entries_in
from titles.exports.ids import TileCopies
from titles.exports.log import Export
from titles.exports.stream import stopping_at, title_of
from titles.formats.export_file import Record
from titles.model.title import Title
from titles.play.core.actions import Action, IllegalAction, Skip
from titles.play.core.state import State
from titles.play.core.steps import after, formality
from titles.play.records.reading import read_action
from titles.play.release1 import unrecorded_loans
from titles.play.rulebooks import checked_setup, opening_state


class Replayed(NamedTuple):
    """This is an action, with the id of its record and the state just before it."""

    id: int
    action: Action
    before: State


class Replay:
    """A replay holds the `state` and the `history` as far as it has come."""

    def __init__(self, export: Export, own_title: Title | None = None) -> None:
        setup = checked_setup(title_of(export, own_title), export.players, export.seed, export.options)
        self.setup = setup._replace(release_1=export.from_release_1)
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
        if entry.is_remark or (entry.type == "end_game" and not self.state.steps):
            return None
        if not self.state.steps:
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
        if self.setup.release_1:
            for loan in unrecorded_loans(self.state, action):
                self._apply(loan)
        replayed = Replayed(id, action, self.state)
        self._apply(action)
        while self.setup.release_1 and (unrecorded := formality(self.state)):
            self._apply(unrecorded)
        return replayed

    def _apply(self, action: Action) -> None:
        self.state = after(self.state, action, replaying=True)
        self.history.append(action)
