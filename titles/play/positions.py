"""The position at a point of an export."""

from dataclasses import replace
from typing import NamedTuple

from hexgrid.support.errors import BadInput, at
from titles.exports.loading import ExportSource, LoadedExport, load_export
from titles.exports.records import judge
from titles.exports.stream import PlayedRun, Stream
from titles.formats.export_file import Record
from titles.formats.values import number
from titles.model.position import Position, unbounded_doubt
from titles.model.title import Title
from titles.play.streams import open_stream


class Found(NamedTuple):
    position: Position
    which: str = ""
    """Which one it is, as a sentence, if that was left open."""


def position_at(
    export: ExportSource, action: int | None = None, company: str | None = None, *, title: Title | None = None
) -> Position:
    """The position as that action of an export is about to be taken.

    With no action, it is that of `company` or of the company due to run as the export ends, or failing
    those, that of the latest run. `title` is for a title of your own.
    """
    return find_position(
        load_export(export), None if action is None else number(action), company, title
    ).position


def find_position(
    loaded: LoadedExport, action: int | None, company: str | None, title: Title | None
) -> Found:
    with at(loaded.label):
        if action is not None:
            _check_id(loaded, action)
        stream = open_stream(loaded.export, title)
        latest: dict[str, PlayedRun] = {}
        for record in loaded.export.actions:
            if record["id"] == action:
                return Found(_just_before(loaded, stream, record, company, latest))
            for run in stream.play(record):
                latest.pop(run.position.company, None)
                latest[run.position.company] = run
        if loaded.cut_short:
            raise BadInput(loaded.cut_short)
        if company or not latest or _has_a_run_to_come(stream):
            position = _with_misfits(stream.position(company), latest)
            return Found(
                position, "" if company else f"{position.company} is in its turn, and has yet to run."
            )
        run = list(latest.values())[-1]
        which = (
            "No company is due to run. This is the latest run: "
            f"{run.position.company}'s, at action {run.action}."
        )
        return Found(_with_misfits(run.position, {run.position.company: run}), which)


def _has_a_run_to_come(stream: Stream) -> bool:
    """In a followed game, a company with no train may well have ended its turn."""
    return bool(stream.due_to_run()) and (not stream.title.following or bool(stream.position().trains))


def _just_before(
    loaded: LoadedExport, stream: Stream, record: Record, company: str | None, latest: dict[str, PlayedRun]
) -> Position:
    actions = [record, *record["auto_actions"]] if isinstance(record.get("auto_actions"), list) else [record]
    runners = [
        str(each.get("entity"))
        for each in actions
        if isinstance(each, dict) and each.get("type") == "run_routes"
    ]
    if (
        stream.title.following
        and runners
        and (company is None or stream.title.company(company) == runners[0])
    ):
        run = next(stream.play(record))
        return _with_misfits(run.position, {runners[0]: run})
    stream.approach(record)
    _check_company(loaded, record["id"], company or stream.due_to_run())
    return _with_misfits(stream.position(company), latest)


def _with_misfits(position: Position, latest: dict[str, PlayedRun]) -> Position:
    """A recorded run that does not fit the followed board puts the board in doubt, until a later one does
    fit.

    The company's own latest run is looked at, and the latest of all.
    """
    if not position.title.following:
        return position
    runs = {run.action: run for run in (*list(latest.values())[-1:], latest.get(position.company)) if run}
    doubts = [unbounded_doubt(misfit) for run in runs.values() if (misfit := judge(run).doubt)]
    return replace(position, doubts=(*position.doubts, *doubts)) if doubts else position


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
