"""A listing is one train's shortlist of routes, with the walk that fills it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hexgrid.support.jit.language import Floats, Ints, Records
from routes.compile.tables import Tables
from routes.search.kernels.completion import DEAD, VARIANTS, Bounds, new_bounds
from routes.search.kernels.prices import set_arc_prices
from routes.search.kernels.relaxation import Relaxation, begin_bounds, fill_bounds, new_relaxation
from routes.search.kernels.shortlist import ENTRY, LIST_STATE, NO_FLOOR, Shortlist
from routes.search.kernels.walk import new_walk, walk_on

MAX_BOUND_CELLS = 600_000  # arcs times room; past this, walks go without completion bounds

# Good completion bounds take longer to work out than most walks take with rough ones. So each time that the
# walk from one token outlasts a stage it gets better ones: (steps of descent, steps of the walk).
STAGES = ((0, 10_000), (15, 50_000), (40, 200_000), (100, 1 << 62))
ROUGH = ((0, 1 << 62),)  # the stages of a walk that only looks for a good route


@dataclass(eq=False)
class Walker:
    """This is what all walks share for some runners of one train group, which keep off `closed` pieces."""

    tables: Tables
    group: int
    runners: tuple[int, ...] = ()
    closed: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        self.fares = self.tables.fares[self.group]
        self.compulsory = bool(self.fares.train["compulsory"][0])
        self.multipliers: dict[int, Floats] = {}  # by token, from the last walk

    @cached_property
    def bounds(self) -> Bounds:
        return new_bounds(self.tables.graph, self.fares, VARIANTS, MAX_BOUND_CELLS)

    @cached_property
    def relaxed(self) -> Relaxation:
        return new_relaxation(self.tables.graph, self.fares, self.bounds)

    @cached_property
    def max_arcs(self) -> int:
        graph = self.tables.graph
        free_stops = np.count_nonzero((graph.nodes["kind"] >= 0) & (graph.nodes["cost"] == 0))
        by_length = int(self.fares.train["max_stops"][0] + free_stops)
        return min(graph.max_arcs, by_length) if graph.whole_legs else graph.max_arcs


class Listing:
    """This job lists the `size` routes with the highest net scores, and none that nets less than `floor`.

    Standing idle counts as a route. With `max_arcs`, longer routes are passed over, so that the list is a
    sample and proves nothing. A walker serves one listing at a time.
    """

    def __init__(
        self,
        walker: Walker,
        prices: Ints,
        size: int,
        floor: int = NO_FLOOR,
        closed: frozenset[int] = frozenset(),
        max_arcs: int = 0,
        rough: bool = False,
    ) -> None:
        self.walker = walker
        self.fares = walker.fares
        self.graph = graph = walker.tables.graph
        words = graph.pieces // 64 + 1
        bitset = sum(1 << piece for piece in walker.closed | closed).to_bytes(8 * words, "little")
        self._prices = np.empty(len(graph.arcs), np.int64)
        set_arc_prices(graph, prices, np.frombuffer(bytearray(bitset), np.int64), self._prices)
        longest = min(walker.max_arcs, max_arcs or walker.max_arcs)
        track = np.empty((size, words), np.int64)
        arcs = np.empty((size, longest + 2), np.int32)  # with the token, and the turn back to it
        self.shortlist = Shortlist(np.empty(1, LIST_STATE), np.empty(size, ENTRY), track, arcs)
        self._walk = new_walk(graph, walker.fares, self._prices, self.shortlist, floor)
        self._stages = ROUGH if rough else STAGES
        self.done = self._filling_bounds = False
        self._stage = self._last_home = 0
        self._home = self._walked = 0  # the token that the bounds were made for, and the steps since
        if len(walker.bounds.gains):
            self._begin_bounds(0, 0)

    def advance(self, work: int) -> int:
        """Go on for up to `work` steps, and return how many were made."""
        spent = 0
        while spent < work and not self.done:
            spent += self._fill_bounds(work - spent) if self._filling_bounds else self._walk_on(work - spent)
        return spent

    def _begin_bounds(self, home: int, stage: int) -> None:
        walker = self.walker
        self._home = home
        self._stage = stage
        self._walked = 0
        self._filling_bounds = True
        if home in walker.multipliers:
            walker.relaxed.multipliers["best"] = walker.multipliers[home]
        goal = self.min_net - 1 if self.min_net > NO_FLOOR else DEAD
        tries, _ = self._stages[stage]
        begin_bounds(self.graph, self.fares, walker.relaxed, walker.bounds, self._prices, home, goal, tries)

    def _fill_bounds(self, work: int) -> int:
        walker = self.walker
        spent = fill_bounds(self.graph, walker.fares, walker.relaxed, walker.bounds, work)
        self._filling_bounds = walker.relaxed.progress["variant"][0] < VARIANTS
        walker.multipliers[self._home] = walker.relaxed.multipliers["best"].copy()
        return spent

    def _walk_on(self, work: int) -> int:
        stretch = min(work, self._stages[0][1])
        spent = walk_on(self.graph, self.fares, self.walker.bounds, self._walk, self.shortlist, stretch)
        self.done = bool(self._walk.state["done"][0])
        self._walked += spent
        home = int(self._walk.state["home"][0])
        if len(self.walker.bounds.gains) and home < self.graph.homes:
            if home == self._home and self._walked >= self._stages[self._stage][1]:
                self._begin_bounds(home, self._stage + 1)
            elif home == self._last_home != self._home:  # a later token that has taken a whole stretch
                self._begin_bounds(home, 0)
        self._last_home = home
        return spent

    @property
    def routes(self) -> Records:
        """Return the entries, which are best first once the walk is done."""
        return self.shortlist.ranking[: self.shortlist.state["count"][0]]

    @property
    def top(self) -> int:
        """Return the highest net score. With none listed, no route nets more than this."""
        return int(self.routes["net"][0]) if len(self.routes) else self.min_net - 1

    @property
    def min_net(self) -> int:
        """Every route that nets this much is listed."""
        return int(self.shortlist.state["min_net"][0])

    def best(self) -> tuple[int, list[int]]:
        """Return the highest score listed and its route, whether or not the walk is done."""
        if not len(self.routes):
            return 0, []
        index = int(self.routes["score"].argmax())
        return int(self.routes["score"][index]), self.arcs(index)

    def arcs(self, index: int) -> list[int]:
        """Return the arcs of a listed route, which has none if it is standing idle."""
        row = self.shortlist.arcs[self.routes["slot"][index]]
        return list(row[1 : 1 + row[0]].tolist())
