"""This is what the solver says of the board in hand. Each answer names the revision that it is for."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from bestrun.advice.advising import best_turns
from bestrun.advice.wording import describe_plan
from bestrun.choosing import choices, has_choices
from bestrun.forecasting import UNKNOWN, forecast
from bestrun.render import report, symbols
from bestrun.result import Result
from bestrun.slips.warning import SECONDS
from bestrun.solving import solve
from bestrun.table import faces
from bestrun.table.alarms import alarms
from bestrun.table.session import Revision, Session
from bestrun.table.stepping import after_plan
from hexgrid.support.errors import BadInput
from routes.clock import Clock, OutOfTime
from routes.model.run import IllegalRun
from titles.model.doubts import opposite
from titles.model.position import Position
from titles.snapshot import Snapshot

EFFORTS = (0.25, 1.5, 6.0, 20.0)
"""The page asks again with the next of these seconds while the run is unproven and nothing changes."""
RUN_TIME = 1.0
"""Each run besides the main one gets these seconds."""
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
        self._long_jobs = threading.Semaphore(2)
        """It keeps slow solves from taking every thread, so that changes and quick answers go on."""
        self._best: dict[tuple[int, str], Result] = {}

    def run(self, company: str | None, effort: int) -> Answer:
        effort = min(max(effort, 0), len(EFFORTS) - 1)
        return self._answer(partial(self._run, effort), company, is_long=effort > 0)

    def notes(self, company: str | None) -> Answer:
        return self._answer(self._notes, company, is_long=False)

    def plans(self, company: str | None) -> Answer:
        return self._answer(lambda _, position: _plans_view(position), company, is_long=True)

    def forecast(self, company: str | None) -> Answer:
        return self._answer(lambda _, position: _forecast_view(position), company, is_long=True)

    def _run(self, effort: int, now: Revision, position: Position) -> Answer:
        key = (now.revision, position.company)
        result = solve(position, time_limit=EFFORTS[effort], start=self._best.get(key))
        self._best = {key: result}
        return _run_view(result) | {"more": result.cut_short and effort + 1 < len(EFFORTS)}

    def _notes(self, now: Revision, position: Position) -> Answer:
        assert now.step
        found = alarms(now.step, position, _UntilChanged(SECONDS, self.session, now.revision))
        views = []
        if has_choices(position) and len(runs := choices(position, time_limit=RUN_TIME)) > 1:
            views = [_run_view(each) for each in runs]
        return {"slips": [slip._asdict() for slip in found], "choices": views}

    def _answer(
        self, work: Callable[[Revision, Position], Answer], company: str | None, is_long: bool
    ) -> Answer:
        if is_long and not self._long_jobs.acquire(timeout=0.2):
            return {"revision": self.session.now.revision, "busy": True}
        now = self.session.now
        try:
            return {"revision": now.revision} | work(now, self.session.position(now.step, company))
        except (BadInput, IllegalRun) as error:
            return {"revision": now.revision, "error": str(error)}
        finally:
            if is_long:
                self._long_jobs.release()


def _run_view(result: Result) -> Answer:
    position = result.position
    return {
        "total": result.total,
        "earnings": position.title.money(result.total),
        "words": report.choice_phrase(position, result, result.open_goals),
        "lines": [
            *report.idle_lines(position, result.idle),
            *report.totals(position, result, result.open_goals),
        ],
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
        "overlay": faces.overlay(result),
    }


def _plans_view(position: Position) -> Answer:
    advice = best_turns(position, time_limit=TURN_TIME)
    money = position.title.money
    plans = []
    for plan in advice.plans or ():
        moves = plan.to_dict()["moves"]
        after = Position.of(after_plan(position, moves))
        if advice.supposed:
            after = after.with_trains(advice.supposed.position.trains)
        plans.append(
            {
                "heading": f"+{money(plan.gain)} for {money(plan.cost)}",
                "words": describe_plan(position, plan),
                "moves": moves,
                "faces": faces.faces_view(after, [move.hex for move in plan.moves if move.hex]),
                "overlay": faces.overlay(solve(after, time_limit=RUN_TIME)),
            }
        )
    notes = []
    if not plans:
        notes.append("No turn was found that raises the run.")
    if advice.cut_short:
        notes.append("Not proven: time ran out.")
    if advice.supposed:
        notes.append(f"It has no train, so this is for a {advice.supposed.position.train_names[-1]}-train.")
    if dearer := advice.with_more_cash:
        notes.append(f"With more cash, +{money(dearer.gain)}: {describe_plan(position, dearer)}.")
    return {"plans": plans, "notes": [*notes, *advice.notes]}


def _forecast_view(position: Position) -> Answer:
    found = forecast(Snapshot(position.source), time_limit=RUN_TIME)

    def figure(result: Result) -> str:
        return position.title.money(result.total) + UNKNOWN * (not result.optimal)

    rows = [
        {
            "company": each.company,
            "trains": " ".join(each.trains),
            "now": figure(each.run),
            "later": figure(each.run_after_rust),
        }
        for each in found.companies
    ]
    return {"rows": rows, "nextTrain": found.next_train}
