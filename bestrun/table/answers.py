"""What the solver says of the board in hand. Each answer names the revision that it is for."""

import threading
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element

from bestrun.advice.advising import best_turns
from bestrun.advice.report import describe_plan
from bestrun.choosing import choices, has_choices
from bestrun.render import geometry, report, svg, symbols
from bestrun.render.atlas import draw_strokes
from bestrun.result import Result
from bestrun.slips.warning import SECONDS, slips
from bestrun.solving import solve
from bestrun.table.sitting import Sitting, Snapshot
from hexgrid.support.errors import BadInput
from hexgrid.tile import End
from routes.clock import Clock, OutOfTime
from routes.model.run import IllegalRun
from titles.model.doubts import opposite
from titles.model.position import Position

EFFORTS = (0.25, 1.5, 6.0, 20.0)
"""Seconds. The page asks again, with the next, for as long as the run is not proven and nothing has changed.
"""
NOTES_TIME, TURN_TIME = 1.0, 10.0

Answer = dict[str, Any]


class _UntilChanged(Clock):
    """Time is also up once the board has changed, since nobody then waits for the answer."""

    def __init__(self, seconds: float, sitting: Sitting, revision: int) -> None:
        super().__init__(seconds)
        self.sitting, self.revision = sitting, revision

    def check(self) -> None:
        super().check()
        if self.sitting.now.revision != self.revision:
            raise OutOfTime


class Answers:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self._long_job = threading.Semaphore(1)
        """So that slow solves never take every thread, and changes and quick answers go on beside them."""
        self._best: tuple[int, Result] | None = None

    def run(self, effort: int) -> Answer:
        effort = min(effort, len(EFFORTS) - 1)

        def answer(now: Snapshot, position: Position) -> Answer:
            known = self._best
            result = solve(
                position,
                time_limit=EFFORTS[effort],
                start=known[1] if known and known[0] == now.revision else None,
            )
            self._best = now.revision, result
            return _run_view(result) | {"more": result.cut_short and effort + 1 < len(EFFORTS)}

        return self._answer(answer, is_long=effort > 0)

    def notes(self) -> Answer:
        def answer(now: Snapshot, position: Position) -> Answer:
            clock = _UntilChanged(SECONDS, self.sitting, now.revision)
            found = choices(position, time_limit=NOTES_TIME) if has_choices(position) else []
            return {
                "slips": [slip._asdict() for slip in slips(position, clock)],
                "choices": [
                    _run_view(each) | {"words": report.choice_phrase(position, each, each.open_goals)}
                    for each in (found if len(found) > 1 else ())
                ],
            }

        return self._answer(answer, is_long=False)

    def turn(self) -> Answer:
        def answer(_: Snapshot, position: Position) -> Answer:
            advice = best_turns(position, time_limit=TURN_TIME)
            plans = [
                {
                    "words": (
                        f"+{plan.gain}, for {position.title.money(plan.cost)}: "
                        f"{describe_plan(position, plan)}"
                    ),
                    "moves": plan.to_dict()["moves"],
                }
                for plan in advice.plans or ()
            ]
            notes = [] if not advice.cut_short else ["Not proven: time ran out."]
            if advice.supposed:
                notes.append(
                    f"It has no train, so this is for a {advice.supposed.position.train_names[-1]}-train."
                )
            return {
                "plans": plans,
                "notes": notes if plans else [*notes, "No turn was found that raises the run."],
            }

        return self._answer(answer, is_long=True)

    def _answer(self, work: Callable[[Snapshot, Position], Answer], is_long: bool) -> Answer:
        if is_long and not self._long_job.acquire(timeout=0.2):
            return {"revision": self.sitting.now.revision, "busy": True}
        now = self.sitting.now
        try:
            return {"revision": now.revision} | (
                work(now, now.position) if now.position else {"error": "Choose a title."}
            )
        except (BadInput, IllegalRun) as error:
            return {"revision": now.revision, "error": str(error)}
        finally:
            if is_long:
                self._long_job.release()


def _run_view(result: Result) -> Answer:
    position = result.position
    return {
        "total": result.total,
        "takings": position.title.money(result.total),
        "lines": [*report.totals(position, result), *report.goals_reached(position, result.open_goals)],
        "verdict": result.verdict,
        "doubts": [
            {
                "words": doubt.question,
                "so": doubt.key if doubt.if_so else None,
                "notSo": opposite(doubt.key),
            }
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
        "idle": [
            f"{report.train_name(position, train)} stays idle: {why}." for train, why in result.idle.items()
        ],
        "overlay": _overlay(result),
    }


def _overlay(result: Result) -> str:
    board, group = result.position.board, Element("g")
    hexes = {hex for route in result.routes for hex, _ in (*route.track, *route.stops)}
    centres = {hex: geometry.centre(board.map.points[hex], board.map.layout) for hex in hexes}
    colored = [(route, symbols.route_color(number)) for number, route in enumerate(result.routes)]
    strokes = [(hex, path, color) for route, color in colored for hex, path in route.track]
    draw_strokes(group, result.position, centres, strokes)
    for route, color in colored:
        for hex, stop in route.stops if not route.track else ():
            placed = board.tiles[hex]
            spot = geometry.plan(placed.tile, placed.rotation, board.map.layout).nodes[End("stop", stop)]
            svg.circle(group, centres[hex] + spot, 24, fill=color)
    return svg.markup(group)
