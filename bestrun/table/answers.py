"""This is what the solver says of the board in hand. Each answer names the revision that it is for."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from bestrun.advice.advising import best_turns
from bestrun.advice.turns import is_cube
from bestrun.advice.wording import describe_plan
from bestrun.choosing import choices, has_choices
from bestrun.render import geometry, report, svg, symbols
from bestrun.render.atlas import draw_strokes
from bestrun.result import Result
from bestrun.slips.warning import SECONDS, slips
from bestrun.solving import solve
from bestrun.table.session import Session
from hexgrid.support.errors import BadInput
from hexgrid.tile import End
from routes.clock import Clock, OutOfTime
from routes.model.run import IllegalRun
from titles.model.doubts import opposite
from titles.model.position import Position

EFFORTS = (0.25, 1.5, 6.0, 20.0)
"""The page asks again with the next of these seconds while the run is unproven and nothing changes."""
NOTES_TIME = 1.0
TURN_TIME = 10.0

Answer = dict[str, Any]


class _UntilChanged(Clock):
    """Time is also up once the board has changed, since nobody then waits for the answer."""

    def __init__(self, seconds: float, session: Session, revision: int) -> None:
        super().__init__(seconds)
        self.session = session
        self.revision = revision

    def check(self) -> None:
        super().check()
        if self.session.now.revision != self.revision:
            raise OutOfTime


class Answers:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._long_job = threading.Semaphore(1)
        """It keeps slow solves from taking every thread, so that changes and quick answers go on."""
        self._best: dict[int, Result] = {}

    def run(self, effort: int) -> Answer:
        effort = min(max(effort, 0), len(EFFORTS) - 1)
        return self._answer(partial(self._run, effort), is_long=effort > 0)

    def notes(self) -> Answer:
        return self._answer(self._notes, is_long=False)

    def turn(self) -> Answer:
        return self._answer(lambda _, position: _turn_view(position), is_long=True)

    def _run(self, effort: int, revision: int, position: Position) -> Answer:
        result = solve(position, time_limit=EFFORTS[effort], start=self._best.get(revision))
        self._best = {revision: result}
        return _run_view(result) | {"more": result.cut_short and effort + 1 < len(EFFORTS)}

    def _notes(self, revision: int, position: Position) -> Answer:
        clock = _UntilChanged(SECONDS, self.session, revision)
        views = []
        if has_choices(position) and len(found := choices(position, time_limit=NOTES_TIME)) > 1:
            views = [_run_view(each) for each in found]
        return {"slips": [slip._asdict() for slip in slips(position, clock)], "choices": views}

    def _answer(self, work: Callable[[int, Position], Answer], is_long: bool) -> Answer:
        if is_long and not self._long_job.acquire(timeout=0.2):
            return {"revision": self.session.now.revision, "busy": True}
        now = self.session.now
        try:
            if now.position is None:
                raise BadInput("Choose a title.")
            return {"revision": now.revision} | work(now.revision, now.position)
        except (BadInput, IllegalRun) as error:
            return {"revision": now.revision, "error": str(error)}
        finally:
            if is_long:
                self._long_job.release()


def _turn_view(position: Position) -> Answer:
    advice = best_turns(position, time_limit=TURN_TIME)
    plans = []
    for plan in advice.plans or ():
        words = f"+{plan.gain}, for {position.title.money(plan.cost)}: {describe_plan(position, plan)}"
        pieces = [
            move
            for move in plan.moves
            if move.kind in ("tile", "token") and not is_cube(position.title, move)
        ]
        plans.append({"words": words, "moves": [move.to_dict() for move in pieces]})
    notes = []
    if advice.cut_short:
        notes.append("Not proven: time ran out.")
    if advice.supposed:
        notes.append(f"It has no train, so this is for a {advice.supposed.position.train_names[-1]}-train.")
    if not plans:
        notes.append("No turn was found that raises the run.")
    return {"plans": plans, "notes": notes}


def _run_view(result: Result) -> Answer:
    position = result.position
    return {
        "total": result.total,
        "earnings": position.title.money(result.total),
        "words": report.choice_phrase(position, result, result.open_goals),
        "lines": report.totals(position, result, result.open_goals),
        "verdict": result.verdict,
        "doubts": [
            {"words": doubt.question, "so": doubt.if_so and doubt.key, "notSo": opposite(doubt.key)}
            for doubt in position.doubts
            if len(doubt.keys) == 1 and result.doubts
        ],
        "routes": [
            {
                "heading": report.route_heading(position, route),
                "color": symbols.route_color(number),
                "stops": report.route_line(position, route),
            }
            for number, route in enumerate(result.routes)
        ],
        "idle": report.idle_lines(position, result.idle),
        "overlay": _overlay(result),
    }


def _overlay(result: Result) -> str:
    board = result.position.board
    group = Element("g")
    centres = geometry.centres(board.map)
    colored = [(route, symbols.route_color(number)) for number, route in enumerate(result.routes)]
    strokes = [(hex, path, color) for route, color in colored for hex, path in route.track]
    draw_strokes(group, result.position, centres, strokes)
    for route, color in colored:
        if route.track:
            continue
        for hex, stop in route.stops:
            placed = board.tiles[hex]
            spot = geometry.plan(placed.tile, placed.rotation, board.map.layout).nodes[End("stop", stop)]
            svg.circle(group, centres[hex] + spot, 24, fill=color)
    return svg.markup(group)
