"""The position at a point of an export."""

from hexgrid.errors import BadInput, at
from titles.formats.values import number
from titles.model.position import Position
from titles.play.core.actions import RecordedRun
from titles.play.core.running import due_to_run, position_in
from titles.play.replay import Replay, Replayed
from titles.site.loading import ExportSource, LoadedExport, load_export


def position_at(export: ExportSource, action: int | None = None, company: str | None = None) -> Position:
    """The position as that action of an export is about to be taken.

    With no action, it is that of `company` or of the company due to run as the export ends, or failing
    those, that of the latest run.
    """
    loaded, action = load_export(export), None if action is None else number(action)
    with at(loaded.label):
        if action is not None:
            _check_id(loaded, action)
        replay = Replay(loaded.export)
        latest: Replayed | None = None
        for record in loaded.export.actions:
            if record["id"] == action:
                _check_company(loaded, record["id"], company or due_to_run(replay.state))
                return position_in(replay.state, company)
            runs = [played for played in replay.play(record) if isinstance(played.action, RecordedRun)]
            latest = runs[-1] if runs else latest
        if loaded.cut_short:
            raise BadInput(loaded.cut_short)
        if company or due_to_run(replay.state) or not latest:
            return position_in(replay.state, company)
        return position_in(latest.before, None)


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
    return min(ids, key=lambda id: abs(id - action))
