"""This module sets a checked run beside the best, for `check` and for `batch`."""

from typing import Any, NamedTuple

from bestrun.choosing import better_in_every_way, has_choices
from bestrun.doubts import sentences
from bestrun.result import CheckedRun, Result
from bestrun.solving import Routes, check, check_options, solve
from hexgrid.support.errors import BadInput
from routes.model.problem import Objective
from routes.model.run import IllegalRun
from routes.options import Options
from titles.model.position import Position


class Judgement(NamedTuple):
    run: CheckedRun
    best: Result
    short: int
    """This is what a run that gives up nothing would add."""
    proven: bool

    def to_dict(self) -> dict[str, Any]:
        run = self.run
        best = self.best
        summary: dict[str, Any] = {"legal": True, "total": run.total, "revenue": run.revenue}
        summary |= {"subsidy": run.subsidy, "best": best.total}
        if has_choices(run.position):
            summary["short"] = self.short
        if not best.optimal:
            summary |= {"optimal": False, "bound": best.bound}
        if run.mispriced:
            summary["mispriced"] = [each._asdict() for each in run.mispriced]
        if doubts := list(dict.fromkeys([*run.doubts, *best.doubts])):
            summary["doubts"] = doubts
        return summary


def judge(run: CheckedRun, objective: Objective, time_limit: float | None) -> Judgement:
    check_options(Options(objective))
    best = solve(run.position, time_limit=time_limit, start=run)
    better, proven = better_in_every_way(best, run, objective, time_limit)
    return Judgement(run, best, getattr(better, objective) - getattr(run, objective), proven)


def refusal(position: Position, routes: Routes, error: IllegalRun) -> dict[str, Any]:
    """Return the JSON for an illegal run, with any doubts under which it would be legal."""

    def difference(other: Position) -> str | None:
        try:
            check(other, routes)
        except (BadInput, IllegalRun):
            return None
        return "the run is legal"

    reply: dict[str, Any] = {"legal": False, "reason": str(error)}
    if doubts := sentences(position, difference):
        reply["doubts"] = list(doubts)
    return reply
