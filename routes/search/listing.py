"""One train's shortlist of routes, and the walk that fills it."""

from functools import cached_property

import numpy as np

from hexgrid.support.jit import Floats, Ints, Records
from routes.compile.tables import Tables
from routes.search.kernels.outlook import DEAD, VIEWS, Outlook, new_outlook
from routes.search.kernels.prices import set_tolls
from routes.search.kernels.shortlist import ENTRY, LIST_STATE, NO_FLOOR, Shortlist
from routes.search.kernels.tours import Tours, begin_outlook, look_ahead, new_tours
from routes.search.kernels.walk import new_walk, walk_on

MOST_OUTLOOK_CELLS = 600_000  # arcs times places; past this, walks go without a bound

# A good outlook takes longer to work out than most walks take with a rough one. So each time that the walk
# from one token outlasts a stage it gets a better one: (steps of descent on the fines, steps of the walk).
STAGES = ((0, 10_000), (15, 50_000), (40, 200_000), (100, 1 << 62))


class Walker:
    """What all the walks of a squad's train have in common. The fines carry over from each to the next."""

    def __init__(self, tables: Tables, squad: int, closed: frozenset[int] = frozenset()) -> None:
        self.graph, self.fares, self.closed = tables.graph, tables.fares[squad], closed
        self.compulsory = bool(self.fares.train["compulsory"][0])
        self.fines: dict[int, Floats] = {}
        """By token: those of its last outlook."""

    @cached_property
    def outlook(self) -> Outlook:
        return new_outlook(self.graph, self.fares, VIEWS, MOST_OUTLOOK_CELLS)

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

    Standing idle counts as a route. With `most_arcs`, longer routes are passed over, so that the list is a
    sample and proves nothing. A walker serves one listing at a time.
    """

    def __init__(
        self,
        walker: Walker,
        prices: Ints,
        size: int,
        floor: int = NO_FLOOR,
        *,
        closed: frozenset[int] = frozenset(),
        most_arcs: int | None = None,
        stages: tuple[tuple[int, int], ...] | None = None,
    ) -> None:
        self.walker, self.done = walker, False
        self._tolls = walker.tolls(prices, closed)
        longest = min(walker.most_arcs, most_arcs or walker.most_arcs)
        width = longest + 2  # with the token, and the turn back to it
        self.shortlist = Shortlist(
            np.empty(1, LIST_STATE),
            np.empty(size, ENTRY),
            np.empty((size, walker.graph.pieces // 64 + 1), np.int64),
            np.empty((size, width), np.int32),
        )
        self._walk = new_walk(walker.graph, walker.fares, self._tolls, self.shortlist, floor)
        self._stages, self._stage, self._looking_ahead = stages or STAGES, 0, False
        self._home, self._walked = 0, 0
        """The token that the outlook was made for, and the steps since."""
        self._last_home = 0
        if len(walker.outlook.gains):
            self._begin_outlook(0, 0)

    def advance(self, work: int) -> int:
        """Go on for up to `work` steps, and return how many were made."""
        spent = 0
        while spent < work and not self.done:
            spent += self._look_ahead(work - spent) if self._looking_ahead else self._walk_on(work - spent)
        return spent

    def _begin_outlook(self, home: int, stage: int) -> None:
        walker, tours, descents = self.walker, self.walker.tours, self._stages[stage][0]
        self._home, self._stage, self._walked, self._looking_ahead = home, stage, 0, True
        if home in walker.fines:
            tours.fines["best"] = walker.fines[home]
        goal = self.least_net - 1 if self.least_net > NO_FLOOR else DEAD
        begin_outlook(walker.graph, walker.fares, tours, walker.outlook, self._tolls, home, descents, goal)

    def _look_ahead(self, work: int) -> int:
        walker, tours = self.walker, self.walker.tours
        spent = look_ahead(walker.graph, walker.fares, tours, walker.outlook, work)
        self._looking_ahead = tours.progress["in_view"][0] < VIEWS
        walker.fines[self._home] = tours.fines["best"].copy()
        return spent

    def _walk_on(self, work: int) -> int:
        walker, state = self.walker, self._walk.state
        stretch = min(work, self._stages[0][1])
        spent = walk_on(walker.graph, walker.fares, walker.outlook, self._walk, self.shortlist, stretch)
        self.done, self._walked = bool(state["done"][0]), self._walked + spent
        home = int(state["home"][0])
        if len(walker.outlook.gains) and home < walker.graph.homes:
            if home == self._home and self._walked >= self._stages[self._stage][1]:
                self._begin_outlook(home, self._stage + 1)
            elif home == self._last_home != self._home:  # a later token that has taken a whole stretch
                self._begin_outlook(home, 0)
        self._last_home = home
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
