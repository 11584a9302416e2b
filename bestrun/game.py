"""The public game: the one of `titles`, which can also be saved and loaded."""

import json
from typing import Any, Self

import titles.play.game
from bestrun.exports import ExportSource, load_export
from bestrun.files import FileName, write_whole
from bestrun.position import Position
from hexgrid.errors import BadInput, at
from titles.export.replay import Move, Replay
from titles.export.writing import write_export
from titles.play.actions import RecordedRun


class Game(titles.play.game.Game):
    """A game in progress. `players` are names, which also serve as ids, or a mapping from ids to names."""

    @classmethod
    def load(cls, export: ExportSource, before: int | None = None) -> Self:
        """Replay an export, from a file or data: all of it, or what comes `before` that action id."""
        loaded = load_export(export)
        with at(loaded.label):
            replay = Replay(cls, loaded.export)
            for record in loaded.export.actions:
                if before is not None and record["id"] >= before:
                    return replay.game
                list(replay.play(record))
            if loaded.cut_short:
                raise BadInput(loaded.cut_short)
        replay.game.catch_up()
        return replay.game

    def to_export(self) -> dict[str, Any]:
        return write_export(self)

    def save(self, path: FileName, description: str = "") -> None:
        """Write the game as an export, with an action on each line."""
        export = {"description": description} | self.to_export()
        actions = ",\n".join(map(json.dumps, export.pop("actions")))
        write_whole(path, f'{json.dumps(export)[:-1]}, "actions": [\n{actions}\n]}}\n')

    def position(self, company: str | None = None) -> Position:
        """The position of that company, by default the one due to run."""
        return Position(**vars(super().position(company)))


def position_at(export: ExportSource, action: int | None = None, company: str | None = None) -> Position:
    """The position as that action of an export is about to be taken.

    With no action, it is that of `company` or of the company due to run as the export ends, or failing
    those, that of the latest run.
    """
    loaded = load_export(export)
    with at(loaded.label):
        ids = [record["id"] for record in loaded.export.actions]
        if (
            action is not None
            and action not in ids
            and not (loaded.cut_short and action > max(ids, default=0))
        ):
            nearest = f"; the nearest is {min(ids, key=lambda it: abs(it - action))}" if ids else ""
            raise BadInput(f"no action has the id {action}, unless it is a message or was undone{nearest}")
        replay = Replay(Game, loaded.export)
        latest: Move[Game] | None = None
        for record in loaded.export.actions:
            if record["id"] == action:
                return replay.game.position(company)
            latest = next(
                (it for it in list(replay.play(record)) if isinstance(it.action, RecordedRun)), latest
            )
        if loaded.cut_short:
            raise BadInput(loaded.cut_short)
        if company or replay.game.due_to_run or not latest:
            return replay.game.position(company)
        return latest.before.position()
