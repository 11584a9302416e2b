"""What advice holds, as plain data."""

from dataclasses import dataclass

from bestrun.advice.moves import Pair, Plan
from bestrun.result import Result
from titles.model.move import Move


@dataclass(frozen=True)
class Findings:
    now: Result
    moves: tuple[Move, ...]
    """The greatest gain first, and of equal ones the cheapest."""
    pair: Pair | None
    """The best two lays, if they were asked for and the company has two."""
    notes: tuple[str, ...]
    """What was assumed, and what is left out."""
    plans: tuple[Plan, ...] | None = None
    """The best whole turns that gain anything, if they were asked for."""
    cut_short: bool = False
    """It is true if time ran out: each gain is exact, but some moves and plans were never tried."""
    supposed: Result | None = None
    """For a company with no train, its run with the one on sale. Tiles and tokens gain over that."""

    @property
    def proven(self) -> bool:
        """It is true if every move was tried, in a position whose best run is not in doubt."""
        return self.now.optimal and not self.cut_short
