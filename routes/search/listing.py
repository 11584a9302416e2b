"""One train's shortlist of routes, and the walk that fills it."""

from functools import cached_property

import numpy as np

from hexgrid.jit import Ints, Records
from routes.compile.tables import Tables
from routes.search.kernels.outlook import DEAD, Outlook, new_outlook
from routes.search.kernels.prices import set_tolls
from routes.search.kernels.shortlist import ENTRY, LIST_STATE, NO_FLOOR, Shortlist
from routes.search.kernels.tours import VIEWS, Tours, begin_outlook, look_ahead, new_tours
from routes.search.kernels.walk import new_walk, walk_on

MOST_OUTLOOK_CELLS = 600_000  # arcs times places; past this, walks go without a bound

# A good outlook takes longer to work out than most walks take with a rough one. So each time that a walk
# outlasts a stage it starts again with a better one: (steps of descent on the fines, then steps of the walk).
STAGES = ((0, 20_000), (15, 100_000), (40, 500_000), (100, 1 << 62))


class Walker:
    """What all the walks of a squad's train have in common. The fines carry over from each to the next."""

    def __init__(self, tables: Tables, squad: int, closed: frozenset[int] = frozenset()) -> None:
        self.graph, self.fares, self.closed = tables.graph, tables.fares[squad], closed
        self.compulsory = bool(self.fares.train["compulsory"][0])
        self.stage = 0
        """Where the last walk finished. The next is likely to be as long."""

    @cached_property
    def outlook(self) -> Outlook:
        return new_outlook(self.graph, self.fares, len(VIEWS), MOST_OUTLOOK_CELLS)

    @cached_property
    def tours(self) -> Tours:
        return new_tours(self.graph, self.fares, self.outlook)

    @cached_property
    def most_arcs(self) -> int:
        nodes = self.graph.nodes
        free_stops = np.count_nonzero((nodes["kind"] >= 0) & (nodes["cost"] == 0))
        by_length = int(self.fares.train["places"][0] + free_stops)
        return min(self.graph.most_arcs, by_length) if self.graph.whole_legs else self.graph.most_arcs

    def tolls(self, prices: Ints, closed: frozenset[int]) -> Ints:
        bitset = sum(1 << piece for piece in self.closed | closed)
        words = np.frombuffer(
            bytearray(bitset.to_bytes(8 * (self.graph.pieces // 64 + 1), "little")), np.int64
        )
        tolls = np.empty(len(self.graph.arcs), np.int64)
        set_tolls(self.graph, prices, words, tolls)
        return tolls


class Listing:
    """Lists the `size` routes with the highest net scores, leaving out any that net less than `floor`.

    Standing idle counts as a route. `known` is a net score that some route is known to reach. With
    `most_arcs`, longer routes are passed over, so that the list is a sample and proves nothing. A walker
    serves one listing at a time.
    """

    def __init__(
        self,
        walker: Walker,
        prices: Ints,
        size: int,
        floor: int = NO_FLOOR,
        known: int = DEAD,
        *,
        closed: frozenset[int] = frozenset(),
        most_arcs: int | None = None,
        stages: tuple[tuple[int, int], ...] | None = None,
    ) -> None:
        self.walker, self.known, self.done = walker, known, False
        self._tolls = walker.tolls(prices, closed)
        longest = min(walker.most_arcs, most_arcs or walker.most_arcs)
        width = longest + 2  # with the token, and the turn back to it
        self.shortlist = Shortlist(
            np.empty(1, LIST_STATE),
            np.empty(size, ENTRY),
            np.empty((size, walker.graph.pieces // 64 + 1), np.int64),
            np.empty((size, width), np.int32),
        )
        self._is_own_stage = stages is None
        self._stages = stages or STAGES
        self._start(walker.stage if self._is_own_stage else 0, floor)

    def _start(self, stage: int, floor: int) -> None:
        walker, self._stage, self._walked = self.walker, stage, 0
        self._walk = new_walk(walker.graph, walker.fares, self._tolls, self.shortlist, floor)
        self._looking_ahead = len(walker.outlook.gains) > 0
        if self._looking_ahead:
            descents = self._stages[stage][0]
            begin_outlook(
                walker.graph, walker.fares, walker.tours, walker.outlook, self._tolls, descents, self.known
            )

    def advance(self, work: int) -> int:
        """Go on for up to `work` steps, and return how many were made."""
        walker, spent = self.walker, 0
        graph, fares, outlook = walker.graph, walker.fares, walker.outlook
        while spent < work and not self.done:
            allowed = self._stages[self._stage][1]
            if self._looking_ahead:
                spent += look_ahead(graph, fares, walker.tours, outlook, self._tolls, work - spent)
                self._looking_ahead = walker.tours.progress["in_view"][0] < len(VIEWS)
            elif self._walked < allowed or self._walk.state["unsorted"][0] >= 0 or not len(outlook.gains):
                steps = walk_on(graph, fares, outlook, self._walk, self.shortlist, min(work - spent, allowed))
                spent, self._walked = spent + steps, self._walked + steps
                self.done = bool(self._walk.state["done"][0])
            else:
                self._restart()
        if self.done and self._is_own_stage:
            was_easy = self._stage > 0 and self._walked * 8 < self._stages[self._stage - 1][1]
            walker.stage = self._stage - 1 if was_easy else self._stage
        return spent

    @property
    def routes(self) -> Records:
        """The entries, best first once the walk is done."""
        return self.shortlist.ranking[: self.shortlist.state["count"][0]]

    @property
    def top(self) -> int:
        """The highest net score. With none listed, no route nets more than this."""
        return int(self.routes["net"][0]) if len(self.routes) else self.least_net - 1

    @property
    def least_net(self) -> int:
        """Every route that nets this much is listed."""
        return int(self.shortlist.state["least_net"][0])

    def best(self) -> tuple[int, list[int]] | None:
        """The highest score listed and its route, whether or not the walk is done."""
        if not len(self.routes):
            return None
        place = int(self.routes["score"].argmax())
        return int(self.routes["score"][place]), self.arcs(place)

    def arcs(self, place: int) -> list[int]:
        """Empty for standing idle."""
        row = self.shortlist.arcs[self.routes["slot"][place]]
        arcs: list[int] = row[1 : 1 + row[0]].tolist()
        return arcs

    def _restart(self) -> None:
        """With a better outlook, and for routes no worse than those found."""
        nets = self.routes["net"]
        self.known = int(nets.max(initial=self.known))
        is_full = len(nets) == len(self.shortlist.ranking)
        self._start(self._stage + 1, int(nets.min()) if is_full else self.least_net)
