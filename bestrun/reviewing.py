"""Reviews a game: each run that was played, against the best that was open."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from bestrun.exports import ExportSource, LoadedExport, load_export
from bestrun.game import Game
from bestrun.result import CheckedRun, Result
from bestrun.solving import solve
from hexgrid.errors import BadInput, at
from routes.run import IllegalRun, Run
from titles.export import routes as site
from titles.export.replay import Move, Replay, ReplayError
from titles.play.actions import RecordedRun

OTHER_RULES = "The game may have been played under other rules"


class ReviewedRun(NamedTuple):
    action: int
    round: str
    company: str
    player: str
    """The president's id."""
    played: int
    """The total that the export records, which is what was paid."""
    best: Result
    run: CheckedRun | None
    """The played routes, priced afresh; None if they are not legal."""
    note: str | None
    """What is amiss, if the routes do not earn what the export records."""

    @property
    def shortfall(self) -> int:
        return max(self.best.total - self.played, 0)

    def to_dict(self) -> dict[str, Any]:
        data = {
            "action": self.action,
            "company": self.company,
            "played": self.played,
            "best": self.best.total,
        }
        unproven = {} if self.best.optimal else {"optimal": False, "bound": self.best.bound}
        return data | unproven | ({"note": self.note} if self.note else {})


@dataclass(frozen=True)
class Review:
    game: Game
    """As far as it could be replayed."""
    runs: tuple[ReviewedRun, ...]
    error: str | None
    """Why the export could not be played to its end, if it could not."""

    def __str__(self) -> str:
        from bestrun.review_report import describe_review

        return describe_review(self)

    def to_html(self) -> str:
        """One self-contained page, with a chart, and pictures of each run that fell short."""
        from bestrun.review_page import review_page

        return review_page(self)

    @property
    def scores(self) -> dict[str, int]:
        return self.game.scores

    @property
    def shortfall_by_company(self) -> dict[str, int]:
        return _totals((run.company, run.shortfall) for run in self.runs)

    @property
    def shortfall_by_player(self) -> dict[str, int]:
        """What the companies that each player presided over left on the table."""
        return _totals(
            [*((player, 0) for player in self.scores), *((run.player, run.shortfall) for run in self.runs)]
        )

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
        replay = Replay(Game, loaded.export)
    runs, records = [], loaded.export.actions
    try:
        for done, record in enumerate(records, 1):
            for move in replay.play(record):
                if isinstance(move.action, RecordedRun):
                    runs.append(_judge(move, move.action, time_limit))  # noqa: PERF401
            if progress:
                progress(done, len(records))
    except ReplayError as error:
        return Review(replay.game, tuple(runs), f"{error}. {OTHER_RULES}")
    return Review(replay.game, tuple(runs), loaded.cut_short or _discrepancy(loaded, replay.game))


def _judge(move: Move[Game], recorded: RecordedRun, time_limit: float | None) -> ReviewedRun:
    s, position = move.before.state, move.before.position()
    company, played = s.companies[position.company], recorded.revenue + recorded.subsidy
    try:
        routes = site.read_site_routes(s, recorded.record)
        run = CheckedRun(site.price(s, company, routes).routes, position)
        by_hexes = site.price(s, company, site.as_the_site_reads(routes))
        note = _mispricing(recorded, run, by_hexes)
    except (IllegalRun, BadInput) as complaint:
        run, note = None, f"the recorded run is not legal: {complaint}"
    best = solve(position, time_limit=time_limit)
    if run and run.total > best.total:  # time ran out before the solver matched the player
        best = replace(best, routes=run.routes)
    return ReviewedRun(move.id, s.round, company.id, company.president or "", played, best, run, note)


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


def _totals(amounts: Iterable[tuple[str, int]]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for key, amount in amounts:
        totals[key] += amount
    return dict(totals.most_common())
