"""A task is what an engine is asked, and holds what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hexgrid.board import Board
from hexgrid.placed import Hop
from routes.compile.lowering import Lineup

MAX_LEGS = 1 << 20  # the graph also has a limit of its own, in line with its size
NO_BOUND = 1 << 62


@dataclass(eq=False, slots=True)
class Task:
    """Find routes for the lineup that share no track and together score more than `score`.

    An engine records its progress here as it goes, so nothing is lost when time runs out, and the next
    engine takes over where it left off.
    """

    board: Board
    company: str
    lineup: Lineup
    closed: Sequence[Hop] = ()  # no route may use their track
    shut: Sequence[Hop] = ()  # no route may use their paths, though it may use others to the same side
    min_tie: int = 0  # if over 0, only runs count whose scores have at least this in their low bits
    score: int = -1  # that of `routes`, or of some run found elsewhere
    routes: dict[int, Sequence[int]] | None = None  # by runner: hops' codes, or a lone stop's complement
    bound: int = NO_BOUND  # no run scores more, unless this is below `score`
    tops: dict[int, int] = field(default_factory=dict)  # by group: the most that its train scores alone
    tried: bool = False  # whether it has had its first pass
    engine: str = ""  # the one that took over from the search, if any did

    @property
    def proven(self) -> bool:
        return self.bound <= self.score

    def limit(self, bound: int) -> None:
        self.bound = min(self.bound, bound)
