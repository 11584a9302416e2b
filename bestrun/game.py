"""The public game: the one of `titles`, which can also be saved and loaded."""

import json
from typing import Any, Self

import titles.play.game
from bestrun.exports import ExportSource, LoadedExport, load_export
from bestrun.files import FileName, write_whole
from bestrun.position import Position
from hexgrid.errors import BadInput, at
from titles.export.replay import Move, Replay
from titles.export.writing import write_export
from titles.play.actions import RecordedRun
from titles.values import number


class Game(titles.play.game.Game):
    """A game in progress. `players` are names, which also serve as ids, or a mapping from ids to names."""

    @classmethod
    def load(cls, export: ExportSource, before: int | None = None) -> Self:
        """Replay an export, from a file or data: all of it, or what comes `before` that action id."""
        loaded, before = load_export(export), None if before is None else number(before)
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
    loaded, action = load_export(export), None if action is None else number(action)
    with at(loaded.label):
        if action is not None:
            _check_id(loaded, action)
        replay = Replay(Game, loaded.export)
        latest: Move[Game] | None = None
        for record in loaded.export.actions:
            if record["id"] == action:
                _check_company(loaded, record["id"], company or replay.game.due_to_run)
                return replay.game.position(company)
            runs = [move for move in replay.play(record) if isinstance(move.action, RecordedRun)]
            latest = runs[-1] if runs else latest
        if loaded.cut_short:
            raise BadInput(loaded.cut_short)
        if company or replay.game.due_to_run or not latest:
            return replay.game.position(company)
        return latest.before.position()


def _check_id(loaded: LoadedExport, action: int) -> None:
    ids = [record["id"] for record in loaded.export.actions]
    if action not in ids and not (loaded.cut_short and action > max(ids, default=0)):
        nearest = f"; the nearest is {_nearest(ids, action)}" if ids else ""
        raise BadInput(f"no action has the id {action}, unless it is a message or was undone{nearest}")


def _check_company(loaded: LoadedExport, action: int, company: str | None) -> None:
    if not company:
        runs = [record["id"] for record in loaded.export.actions if record.get("type") == "run_routes"]
        nearest = f", or ask for the nearest run, action {_nearest(runs, action)}" if runs else ""
        raise BadInput(f"no company is due to run at action {action}; name a company{nearest}")


def _nearest(ids: list[int], action: int) -> int:
    return min(ids, key=lambda it: abs(it - action))
