"""A recorded game is an export, whose turns and runs the table can step through."""

import hashlib
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from bestrun.doubts import Answers
from bestrun.slips.warning import as_checked
from bestrun.table.step import Step
from hexgrid.support.errors import BadInput
from titles.exports.entries import entries_in
from titles.exports.loading import LoadedExport
from titles.model.position import Position
from titles.model.title import Title
from titles.rules import editing
from titles.timeline import Found, find_position, open_stream


class Point(NamedTuple):
    """At this point of an export, a company is about to begin its turn or to run."""

    action: int
    kind: Literal["turn", "run"]
    round: str
    company: str


class RecordedGame:
    def __init__(
        self, loaded: LoadedExport, own_title: Title | None, digest: str = "", link: str = ""
    ) -> None:
        self.loaded = loaded
        self.own_title = own_title
        self.digest = digest or digest_of(repr(loaded.export.actions))
        self.link = link
        self._find = lru_cache(maxsize=32)(self._found)

    @cached_property
    def points(self) -> list[Point]:
        points: list[Point] = []
        stream = open_stream(self.loaded.export, self.own_title)
        with suppress(BadInput):  # the points before it are still there to choose
            for record in self.loaded.export.actions:
                runs = [
                    Point(run.action, "run", run.round, run.position.company) for run in stream.play(record)
                ]
                entry = entries_in(record)[0]
                turn = Point(record["id"], "turn", stream.round, entry.entity)
                if runs:  # the record may also have ended the round
                    turn = runs[0]._replace(kind="turn")
                is_operating = entry.actor == "company" and turn.round.startswith("OR")
                if is_operating and not _is_under_way(turn, points):
                    points.append(turn)
                points += runs
        return points

    def point_at(self, action: int | None) -> Point | None:
        """Return the point at that action. If a turn begins with its run, it is the run."""
        return next((point for point in reversed(self.points) if point.action == action), None)

    def step(self, action: int | None, answers: tuple[str, ...], company: str | None = None) -> Step:
        """Return the game as that action is taken. With none, it is the next run or, if over, the last."""
        runs = self.loaded.export.run_ids
        if action is None and company is None and runs and self.loaded.export.is_over:
            action = runs[-1]
        if company is None and (point := self.point_at(action)):
            company = point.company
        found = self._find(action, company)
        first = found.positions[0].company
        step = Step(_answered(found.positions[0], answers).source, first, self.digest, self.link, action)
        return step._replace(which=found.which, answers=answers)

    def position(self, step: Step, company: str) -> Position:
        """Return the company's position at the step's moment, for which the export may show more of it."""
        return _answered(self._find(step.action, company).positions[0], step.answers)

    def _found(self, action: int | None, company: str | None) -> Found:
        return find_position(self.loaded, action, company, self.own_title)


def _is_under_way(turn: Point, points: list[Point]) -> bool:
    """A turn's last action may end its round, and so seem to be the first of the next."""
    if not points or points[-1].company != turn.company:
        return False
    return points[-1].round == turn.round or points[-1].kind == "turn"


def _answered(position: Position, answers: tuple[str, ...]) -> Position:
    state = as_checked(position).source
    checked = editing.edited(position.source, lambda each: setattr(each, "checked", state.checked))
    for key in Answers(answers).answers:
        with suppress(BadInput):  # that doubt is not open at this moment
            checked = editing.assuming(checked, position.company, key)
    return Position.of(checked, position.company)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
