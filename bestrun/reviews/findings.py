"""What a review finds, as plain data."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from bestrun.result import CheckedRun, Result
from titles.play.game import Game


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
class Findings:
    game: Game
    """As far as it could be replayed."""
    runs: tuple[ReviewedRun, ...]
    error: str | None
    """Why the export could not be played to its end, if it could not."""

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


def _totals(amounts: Iterable[tuple[str, int]]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for key, amount in amounts:
        totals[key] += amount
    return dict(totals.most_common())
