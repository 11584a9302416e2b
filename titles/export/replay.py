"""Plays an export through the rules."""

from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

from hexgrid.errors import BadInput, quote
from routes.run import IllegalRun
from titles.export.log import Export, Record
from titles.export.reading import RecordReader
from titles.play.actions import Action, IllegalAction
from titles.play.game import Game

G = TypeVar("G", bound=Game)


class ReplayError(BadInput):
    """An export cannot be played past the action with the id `action`."""

    action = 0


class Move(NamedTuple, Generic[G]):
    """An action, the id of the record that it belongs to, and the game just before it."""

    id: int
    action: Action
    before: G


class Replay(Generic[G]):
    """`game` is as far as the replay has come."""

    def __init__(self, kind: type[G], export: Export) -> None:
        self.export = export
        self.game = kind(export.title, export.players, export.seed, export.options)
        self._reader = RecordReader()

    def moves(self) -> Iterator[Move[G]]:
        for record in self.export.actions:
            yield from self.play(record)

    def play(self, record: Record) -> Iterator[Move[G]]:
        """Apply one record and its automatic actions, yielding each once it is taken."""
        try:
            automatic = record.get("auto_actions") or []
            if not isinstance(automatic, list) or not all(isinstance(each, dict) for each in automatic):
                raise BadInput("auto_actions: expected a list of actions")
            for each in (record, *automatic):
                if move := self._take(record["id"], each):
                    yield move
        except (BadInput, IllegalAction, IllegalRun) as cause:
            error = ReplayError(
                f"action {record['id']} ({quote(record.get('type'))}) cannot be replayed: {cause}"
            )
            error.action = record["id"]
            raise error from None

    def _take(self, id: int, record: Record) -> Move[G] | None:
        if self.game.finished:
            if str(record.get("type")).startswith(("program_", "end_game")):
                return None
            raise IllegalAction("the game is over")
        action = self._reader.read(self.game.state, record)
        if action is None:
            return None
        before = self.game.copy()
        self.game.take(action, replaying=True)
        return Move(id, action, before)
