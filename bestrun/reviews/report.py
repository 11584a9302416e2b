"""This module holds the review of a game, and puts it in words and tables."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bestrun.render.text import columns, lines
from bestrun.reviews.findings import ReviewedRun
from routes.model.problem import Objective
from titles.game import Game
from titles.model.title import Title

Rows = list[tuple[object, ...]]
"""The first row is the heading."""


@dataclass(frozen=True)
class Review:
    title: Title
    players: dict[str, str]
    """These are the players' names by id."""
    scores: dict[str, int]
    """The scores of a followed game are the export's own."""
    finished: bool
    round: str
    game: Game | None
    """This is the game as far as it could be replayed; None for a followed game."""
    runs: tuple[ReviewedRun, ...]
    error: str | None
    """This says why the export could not be played to its end, if it could not."""
    objective: Objective = "total"

    @property
    def shortfall_by_company(self) -> dict[str, int]:
        return _totals((run.company, run.shortfall) for run in self.runs)

    @property
    def shortfall_by_player(self) -> dict[str, int]:
        """This is the shortfall of the companies that each player presided over."""
        return self._by_president((run.player, run.shortfall) for run in self.runs)

    @property
    def short_by_company(self) -> dict[str, int]:
        return _totals((run.company, run.short) for run in self.runs)

    @property
    def short_by_player(self) -> dict[str, int]:
        return self._by_president((run.player, run.short) for run in self.runs)

    @property
    def lost_as_shareholder(self) -> dict[str, int]:
        """This is what full dividends on missed revenue would have paid each player; negative if short."""
        lost: dict[str, float] = dict.fromkeys(self._known_players, 0)
        for player, amount in (loss for run in self.runs for loss in run.losses):
            lost[player] = lost.get(player, 0) + amount
        return _totals((player, round(amount)) for player, amount in lost.items())

    @property
    def _known_players(self) -> list[str]:
        """These are all the players, or none if the game's shares are not known."""
        return list(self.players) if self.game or any(run.player for run in self.runs) else []

    def _by_president(self, amounts: Iterable[tuple[str, int]]) -> dict[str, int]:
        known = [(player, amount) for player, amount in amounts if player]
        return _totals([*((player, 0) for player in self._known_players), *known])

    def to_html(self) -> str:
        """Return one self-contained page, with a chart, and a picture of each run that fell short."""
        from bestrun.reviews.page import review_page

        return review_page(self, self.runs)

    def to_dict(self) -> dict[str, Any]:
        runs = [run.to_dict() for run in self.runs]
        data: dict[str, Any] = {"scores": self.scores, "runs": runs, "finished": self.finished}
        data["shortfall"] = {"by_company": self.shortfall_by_company, "by_player": self.shortfall_by_player}
        data["short"] = {"by_company": self.short_by_company, "by_player": self.short_by_player}
        data["short"]["as_shareholder"] = self.lost_as_shareholder
        if self.error:
            data["error"] = self.error
        return data

    def __str__(self) -> str:
        parts = [[self._summary()]]
        if self.runs:
            parts += [
                columns(self._runs_table(), "><<<>>>" if self._known_players else "><<>>>"),
                [
                    f"Action {run.action}, {run.company}: {remark}"
                    for run in self.runs
                    for remark in run.remarks
                ],
                columns(self._companies_table(), "<>>"),
            ]
        if self.scores or self._known_players:
            parts.append(columns(self._players_table(), "<>>>"))
        return "\n\n".join(lines(part) for part in parts if part)

    def _summary(self) -> str:
        short = [run.short for run in self.runs if run.short]
        state = "finished" if self.finished else f"as of {self.round}"
        verdict = f"{len(short)} of {len(self.runs)} runs fell short"
        if self.objective == "revenue":
            verdict += " in revenue"
        if short:
            verdict += f", by {self.title.money(sum(short))} in all"
        if unproven := sum(not run.proven for run in self.runs):
            verdict = f"at least {verdict}. Time ran out on {unproven}, which may have fallen further short"
        if doubted := sum(bool(run.doubts) for run in self.runs):
            verdict += f". {doubted} {'is' if doubted == 1 else 'are'} in doubt"
        if traded := sum(run.shortfall > run.short for run in self.runs if self.objective == "total"):
            verdict += f". In {traded}, a higher total would have cost a goal, revenue or subsidy"
            verdict += ", and that is not counted"
        return f"{self.title.full_name}, {state}: {verdict}."

    def _runs_table(self) -> Rows:
        rows: Rows = [("Action", "Round", "Company", "President", "Played", "Best", "Short")]
        for run in self.runs:
            president = self.players.get(run.player, "")
            played = "?" if run.played is None else run.played
            best = f"{run.best.total} to {run.best.bound}" if run.best.gap else run.best.total
            rows.append((run.action, run.round, run.company, president, played, best, run.short or ""))
        return rows if self._known_players else [(*row[:3], *row[4:]) for row in rows]

    def _companies_table(self) -> Rows:
        runs = Counter(run.company for run in self.runs)
        rows = [(name, runs[name], amount) for name, amount in self.short_by_company.items()]
        return [("Company", "Runs", "Left on the table"), *rows]

    def _players_table(self) -> Rows:
        left = self.short_by_player
        lost = self.lost_as_shareholder
        heading = "Final score" if self.finished else "Score so far"
        rows: Rows = [("Player", heading, "Left on the table", "Lost as a shareholder")]
        for player in sorted(self.scores or self.players, key=lambda id: -self.scores.get(id, 0)):
            name = self.players.get(player, player)
            rows.append((name, self.scores.get(player), left.get(player), lost.get(player)))
        if not self.scores:  # players' cash is not followed
            return [(row[0], *row[2:]) for row in rows]
        return rows if self._known_players else [row[:2] for row in rows]


def _totals(amounts: Iterable[tuple[str, int]]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for key, amount in amounts:
        totals[key] += amount
    return dict(totals.most_common())
