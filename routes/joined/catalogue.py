"""A catalogue has every legal route of each train, as the search's walk lists them."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hexgrid.graph.arcs import ALONE, TURN
from hexgrid.placed import Hop, Place
from hexgrid.support.jit.language import Ints
from hexgrid.tracing.stretch import stretch_from
from routes.clock import Clock
from routes.compile.lowering import Runner, keeping_all, lower
from routes.compile.scores import Weights
from routes.compile.tables import Tables
from routes.compile.task import Task
from routes.joined.marks import Marks
from routes.model.arguments import refusal
from routes.model.joined_rules import Terminus
from routes.model.problem import Problem
from routes.referee.hops import Course
from routes.search.listing import Listing, Walker
from routes.search.scheduler import Scheduler

SIZES = (1 << 16, 1 << 18, 1 << 20)  # of a list, each tried if the one before was too short

Routes = NDArray[np.int32]  # (routes, steps): arcs, with TURN for the turn and to fill the row


class Catalogue:
    """Trains that are alike but for their class of track are of one *kind*, and share a list."""

    def __init__(self, problem: Problem, trains: Sequence[int], clock: Clock) -> None:
        """List the routes of these trains of a loosened problem."""
        self.board = problem.board
        if self.board.map.gauge_changes:
            raise refusal("gauge change", "paid once")
        alike = [problem.trains[train] for train in trains]
        runners = [Runner(train.with_only(tuple(train.rules), track_class=""), True) for train in alike]
        lineup = keeping_all(lower(tuple(runners), self.board.map, problem.colors, Weights(0, 0)))
        self.tables = Tables(Task(self.board, problem.company, lineup))
        self.graph = self.tables.graph
        self.kinds = {trains[runner]: kind for kind, group in enumerate(lineup.groups) for runner in group}
        self.is_complete = True
        self.routes = [self._list(kind, clock) for kind in range(len(lineup.groups))]
        nodes = self.graph.nodes
        stops = np.flatnonzero(nodes["kind"] >= 0)
        places = self.board.places(nodes["code"][stops].tolist())
        self.places: dict[int, Place] = dict(zip(stops.tolist(), places, strict=True))  # by node

    def _list(self, kind: int, clock: Clock) -> Routes:
        for size in SIZES:
            listing = Listing(Walker(self.tables, kind), self.tables.no_prices, size, rough=True)
            Scheduler(clock, 1, math.inf).run([listing])
            if len(listing.routes) < size:
                break
        else:
            self.is_complete = False
        rows = listing.shortlist.arcs[: len(listing.routes)]
        lengths = rows[:, :1]
        longest = int(lengths.max(initial=1))
        return np.where(np.arange(longest) < lengths, rows[:, 1 : longest + 1], TURN).astype(
            np.int32, copy=False
        )

    def by_step(self, by_node: dict[int, int], by_hex: dict[str, int]) -> list[int]:
        """Return the bits of the stops and hexes on each step of a route, by the step as an index."""
        arcs = self.graph.arcs[["start", "end"]].tolist()
        steps = [by_node.get(start, 0) | by_node.get(end, 0) for start, end in arcs]
        if by_hex:
            for arc, hops in enumerate(self._hops):
                for hop in hops:
                    steps[arc] |= by_hex.get(hop.hex, 0)
        alone = [
            by_node.get(home, 0) | by_hex.get(self.places[home].hex, 0) for home in range(self.graph.homes)
        ]
        return [*steps, *reversed(alone), 0]

    def marks(self, kind: int, by_step: Marks) -> Marks:
        """Return the marks of all the steps of each route together."""
        routes = self.routes[kind]
        marks = np.zeros((len(routes), by_step.shape[1]), by_step.dtype)
        for steps in routes.T:
            marks |= by_step.take(steps, axis=0)
        return marks

    def ends(self, kind: int) -> tuple[Ints, Ints]:
        """Return the number of each route's two termini, for a train that runs at least one leg."""
        routes = self.routes[kind]
        _, at_home, by_arc = self._termini
        first = at_home[self.graph.arcs["start"][routes[:, 0]]]
        last = by_arc[routes[:, 0]]
        for before, steps in zip(routes.T, routes.T[1:], strict=False):
            np.copyto(first, last, where=(before == TURN) & (steps != TURN))
            np.copyto(last, by_arc[steps], where=steps != TURN)
        return first, last

    @property
    def termini(self) -> list[Terminus]:
        return self._termini[0]

    def course(self, kind: int, route: int) -> Course:
        steps = self.routes[kind][route].tolist()
        if steps[0] <= ALONE:
            return self.places[ALONE - steps[0]]
        while steps[-1] == TURN:
            steps.pop()
        return self.board.hops(self.tables.hops_of(steps))

    @cached_property
    def _termini(self) -> tuple[list[Terminus], Ints, Ints]:
        """These are all termini, and the numbers of those at each token and at the end of each arc."""
        numbers: dict[Terminus, int] = {}
        homes = range(self.graph.homes)
        at_home = [numbers.setdefault(Terminus.at(self.places[home], None), len(numbers)) for home in homes]
        by_arc = []
        for arc, end in enumerate(self.graph.arcs["end"].tolist()):
            place = self.places.get(end)
            terminus = place and Terminus.at(place, self._entry(arc) if place.kind == "offboard" else None)
            by_arc.append(numbers.setdefault(terminus, len(numbers)) if terminus else -1)
        return list(numbers), np.array(at_home, np.int64), np.array([*by_arc, -1], np.int64)

    def _entry(self, arc: int) -> str | None:
        """Return the hex from which the arc comes into its last, if it does."""
        hops = self.board.hops([code ^ 1 for code in reversed(self.tables.hops_of([arc]))])
        return next((hop.next_hex for hop in hops if hop.next_hex), None)

    @cached_property
    def _hops(self) -> list[list[Hop]]:
        """These are the hops of each arc."""
        firsts = self.graph.first_hops.tolist()
        starts = self.board.hops(set(firsts))
        links = {start.code: stretch_from(self.board, start).hops for start in starts}
        parts = self.graph.arcs[["first_part", "last_part"]].tolist()
        return [[hop for code in firsts[first:last] for hop in links[code]] for first, last in parts]
