"""What a review finds, as plain data."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from bestrun.result import CheckedRun, Result
from routes.model.problem import Objective
from routes.model.run import Run
from titles.game import Game
from titles.model.title import Title


class ReviewedRun(NamedTuple):
    action: int
    round: str
    company: str
    player: str
    """The president's id; empty in a followed game, where shares are not known."""
    played: int | None
    """The total that was paid.

    In a followed game it is what the routes earn, or None if they are not legal.
    """
    best: Result
    """It has the best total."""
    run: CheckedRun | None
    """The played routes, priced afresh; None if they are not legal."""
    note: str | None
    """What is amiss, if the routes do not earn what the export records."""
    short: int = 0
    """The most that a run would add that gives up nothing."""
    better: Run | None = None
    """That run, if it adds anything."""
    proven: bool = True
    doubts: tuple[str, ...] = ()
    losses: tuple[tuple[str, float], ...] = ()
    """By player, what a full dividend on the revenue that it adds would have paid."""

    @property
    def shortfall(self) -> int:
        """To the best total, whatever that run gives up."""
        return 0 if self.played is None else max(self.best.total - self.played, 0)

    def to_dict(self) -> dict[str, Any]:
        data = {
            "action": self.action,
            "company": self.company,
            "played": self.played,
            "best": self.best.total,
        }
        data |= {"short": self.short, "doubts": list(self.doubts)}
        unproven = {} if self.proven and self.best.optimal else {"optimal": False, "bound": self.best.bound}
        return data | unproven | ({"note": self.note} if self.note else {})


@dataclass(frozen=True)
class Findings:
    title: Title
    players: dict[str, str]
    """Names by id."""
    scores: dict[str, int]
    """Those of a followed game are the export's own."""
    finished: bool
    round: str
    game: Game | None
    """As far as it could be replayed; None for a followed game."""
    runs: tuple[ReviewedRun, ...]
    error: str | None
    """Why the export could not be played to its end, if it could not."""
    objective: Objective = "total"

    @property
    def shortfall_by_company(self) -> dict[str, int]:
        return _totals((run.company, run.shortfall) for run in self.runs)

    @property
    def shortfall_by_player(self) -> dict[str, int]:
        """Of the companies that each player presided over."""
        return self._by_president((run.player, run.shortfall) for run in self.runs)

    @property
    def short_by_company(self) -> dict[str, int]:
        return _totals((run.company, run.short) for run in self.runs)

    @property
    def short_by_player(self) -> dict[str, int]:
        return self._by_president((run.player, run.short) for run in self.runs)

    @property
    def lost_as_shareholder(self) -> dict[str, int]:
        """What full dividends on the missed revenue would have paid each player; negative if short."""
        lost: dict[str, float] = dict.fromkeys(self.scores if self.game else (), 0)
        for player, amount in (loss for run in self.runs for loss in run.losses):
            lost[player] = lost.get(player, 0) + amount
        return _totals((player, round(amount)) for player, amount in lost.items())

    def _by_president(self, amounts: Iterable[tuple[str, int]]) -> dict[str, int]:
        return _totals([*((player, 0) for player in self.scores), *amounts]) if self.game else {}


def _totals(amounts: Iterable[tuple[str, int]]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for key, amount in amounts:
        totals[key] += amount
    return dict(totals.most_common())
