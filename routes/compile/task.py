"""What an engine is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hexgrid.board import Board
from hexgrid.placed import Hop
from routes.compile.lowering import Lineup

MOST_LEGS = 1 << 20
"""The graph has a limit of its own, in line with its size."""


@dataclass(eq=False, slots=True)
class Task:
    """Find routes for the lineup that share no track and together score more than `score`.

    An engine records its progress here as it goes, so nothing is lost when time runs out, and the next
    engine takes over where it left off.
    """

    board: Board
    company: str
    lineup: Lineup
    closed: Sequence[Hop] = ()
    """No route may use their track."""
    shut: Sequence[Hop] = ()
    """No route may use their paths, though it may use others to the same side."""
    least_tie: int = 0
    """If over 0, only runs count whose scores have at least this in their low bits."""
    score: int = -1
    """The score to beat: that of `routes`, or of some run found elsewhere."""
    routes: dict[int, Sequence[int]] | None = None
    """The best found here, by runner, as the codes of their hops, or the complement of a lone stop's."""
    bound: int | None = None
    """No run scores more than this, unless it is below `score`."""
    tops: dict[int, int] = field(default_factory=dict)
    """By squad, where it is known: the most that one of its trains scores alone."""
    tried: bool = False
    """Whether it has had its quick try."""
    engine: str = ""
    """The one that took over from the search, if any did."""

    @property
    def proven(self) -> bool:
        return self.bound is not None and self.bound <= self.score

    def limit(self, bound: int) -> None:
        self.bound = bound if self.bound is None else min(self.bound, bound)
