"""Reviews a game: each run that was played, against the best that was open."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bestrun.result import CheckedRun
from bestrun.reviews.findings import Findings, ReviewedRun
from bestrun.reviews.report import describe_review
from bestrun.solving import solve
from hexgrid.errors import BadInput, at
from routes.model.run import IllegalRun, Run
from titles.play.core.actions import RecordedRun
from titles.play.core.running import position_in
from titles.play.game import Game
from titles.play.replay import Replay, Replayed, ReplayError
from titles.site import route_reading as site
from titles.site.loading import ExportSource, LoadedExport, load_export

OTHER_RULES = "The game may have been played under other rules"


@dataclass(frozen=True)
class Review(Findings):
    def __str__(self) -> str:
        return describe_review(self)

    def to_html(self) -> str:
        """One self-contained page, with a chart, and pictures of each run that fell short."""
        from bestrun.reviews.page import review_page

        return review_page(self)

    def to_dict(self) -> dict[str, Any]:
        data = {
            "scores": self.scores,
            "runs": [run.to_dict() for run in self.runs],
            "finished": self.game.finished,
        }
        data["shortfall"] = {"by_company": self.shortfall_by_company, "by_player": self.shortfall_by_player}
        return data | ({"error": self.error} if self.error else {})


def review(
    export: ExportSource,
    *,
    time_limit: float | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Review an export, given as a file name or as data.

    If it cannot be played to its end, `error` says why, and the runs before that are still there.
    `time_limit` is for each run. `progress` is told how many actions are done, and how many there are.
    """
    loaded = load_export(export)
    with at(loaded.label):
        replay = Replay(loaded.export)
    runs, records = [], loaded.export.actions
    try:
        for done, record in enumerate(records, 1):
            for replayed in replay.play(record):
                if isinstance(replayed.action, RecordedRun):
                    runs.append(_judge(replayed, replayed.action, time_limit))  # noqa: PERF401
            if progress:
                progress(done, len(records))
    except ReplayError as error:
        return Review(Game.replayed(replay), tuple(runs), f"{error}. {OTHER_RULES}")
    game = Game.replayed(replay)
    return Review(game, tuple(runs), loaded.cut_short or _discrepancy(loaded, game))


def _judge(replayed: Replayed, recorded: RecordedRun, time_limit: float | None) -> ReviewedRun:
    state, position = replayed.before, position_in(replayed.before, None)
    company, played = state.companies[position.company], recorded.revenue + recorded.subsidy
    try:
        routes = site.read_site_routes(state.title, recorded.record)
        run = CheckedRun(site.price(position, routes).routes, position)
        by_hexes = site.price(position, site.as_the_site_reads(routes))
        note = _mispricing(recorded, run, by_hexes)
    except (IllegalRun, BadInput) as complaint:
        run, note = None, f"the recorded run is not legal: {complaint}"
    best = solve(position, time_limit=time_limit, start=run)
    return ReviewedRun(replayed.id, state.round, company.id, company.president or "", played, best, run, note)


def _mispricing(recorded: RecordedRun, run: Run, by_hexes: Run) -> str | None:
    stored = (recorded.revenue, recorded.subsidy)
    if (run.revenue, run.subsidy) != stored:
        return f"it re-prices to {_figures(run)}, not the stored {_figures(recorded)}"
    if (by_hexes.revenue, by_hexes.subsidy) != stored:
        return (
            f"read by its hexes, as the site does, it re-prices to {_figures(by_hexes)}, not the stored "
            f"{_figures(recorded)}; the stops that it names do earn what is stored"
        )
    return None


def _figures(run: Run | RecordedRun) -> str:
    return f"revenue {run.revenue}" + (f" and subsidy {run.subsidy}" if run.subsidy else "")


def _discrepancy(loaded: LoadedExport, game: Game) -> str | None:
    export = loaded.export
    if not export.result or (game.finished and export.result == game.scores):
        return None
    last = f"action {export.actions[-1]['id']}" if export.actions else "the set-up"
    if not game.finished:
        return f"the export records a result, but is cut short after {last}, before the game's end"
    return f"the game ends at {last} with scores other than those recorded. {OTHER_RULES}"
