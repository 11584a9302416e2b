"""The search, round by round.

Each round lists every train's best routes and packs them into a run. That run is proven best once no
route left off a list could be part of a better one. Until then, the search learns track prices that
tighten the bound, and lengthens the lists.
"""

from typing import NamedTuple

import numpy as np

from hexgrid.support.jit import Ints
from routes.compile.scores import UNIT
from routes.search.kernels.shortlist import NO_FLOOR
from routes.search.listing import Listing, Walker
from routes.search.packer import Packer, Squad
from routes.search.pool import Pool, Quote
from routes.search.session import SLICE, Session

FIRST_SIZE = 256
MOST_CELLS = 16_000_000  # routes listed, times the arcs that each might have
STEPS_PER_ROUTE = 20  # a round is hardly slowed by listing one route for this many steps
CHEAP = 15_000  # steps below which longer lists cost less than learning prices
SCOUTING = 1_000_000  # steps after which a first walk may be lost in a mesh
MOST_REPRICINGS = 8
ROUGH = ((0, 1 << 62),)  # the stages of a walk that only looks for a good route


class Group(NamedTuple):
    """Runners of one squad that must all keep off the same pieces of track."""

    squad: int
    runners: tuple[int, ...]
    closed: frozenset[int] = frozenset()


class _Round(NamedTuple):
    prices: Ints
    listings: list[Listing]
    bound: int

    def floors(self, target: int) -> list[int]:
        """For each list, the lowest net score with which a route could be part of a run that good."""
        return [listing.top - (self.bound - target) for listing in self.listings]

    def complete(self, target: int) -> bool:
        """Whether the lists hold all such routes."""
        return all(
            each.least_net <= floor for each, floor in zip(self.listings, self.floors(target), strict=True)
        )

    def nearly_complete(self, target: int) -> bool:
        """Whether every list already reaches halfway down to its floor."""
        return all(self.bound - target < 2 * (each.top - each.least_net) for each in self.listings)


class Rounds:
    def __init__(self, session: Session, groups: list[Group]) -> None:
        self.session, self.groups, self.tables = session, groups, session.tables
        self.walkers = [Walker(self.tables, group.squad, group.closed) for group in groups]
        graph = self.tables.graph
        self.no_prices = np.zeros(graph.pieces, np.int64)
        self.trains = sum(len(group.runners) for group in groups)
        cells = max(walker.most_arcs for walker in self.walkers) + 2 * (graph.pieces // 32 + 8)
        self.most = max(1, MOST_CELLS // cells // len(groups))
        self.size = min(FIRST_SIZE, self.most) if self.trains > 1 else 1
        self.cost = 0
        """The steps that the last round took."""
        self.bound: int | None = None
        """No run of these groups scores more than this, unless it is below the target."""

    @property
    def proven(self) -> bool:
        return self.bound is not None and self.bound < self.tables.target

    def run(self) -> bool:
        """Returns whether the task's best run is proven for these groups, which it is not if the lists would
        grow too long.
        """
        best = latest = self._first_round()
        pool = Pool([len(group.runners) for group in self.groups], len(self.no_prices), self.session.clock)
        repricings = 0
        while not self.proven:
            worth_pricing = repricings < MOST_REPRICINGS and self._is_hard(best)
            quote = self._learn(pool, latest, best) if worth_pricing else None
            if self.proven:
                break
            if quote:
                repricings += 1
                latest = self._reprice(quote)
            elif self.size < self.most or best is not latest:
                latest = self._lengthen(best)
            else:
                return False
            best = latest if latest.bound <= best.bound else best
        return True

    def _limit(self, bound: int) -> None:
        self.bound = bound if self.bound is None else min(self.bound, bound)
        if not any(group.closed for group in self.groups):
            self.tables.limit(bound)

    def _is_hard(self, best: _Round) -> bool:
        """Whether longer lists alone would cost more than learning prices."""
        return self.cost > CHEAP and (self.size > FIRST_SIZE or not best.nearly_complete(self.tables.target))

    def _first_round(self) -> _Round:
        session = self.session
        floor = self.tables.target if self.trains == 1 else NO_FLOOR
        listings = [Listing(walker, self.no_prices, self.size, floor) for walker in self.walkers]
        start, done = session.spent, False
        try:
            done = session.run(listings, SCOUTING)
            if not done and not self.tables.graph.whole_legs:
                self._scout()
            done = session.run(listings)
        finally:
            if not done:
                self._offer_singles(listings)
        self.cost = session.spent - start
        for group, listing in zip(self.groups, listings, strict=True):
            if len(listing.routes) and not group.closed:
                self.tables.task.tops[group.squad] = listing.top
        return self._pack(self.no_prices, listings)

    def _reprice(self, quote: Quote) -> _Round:
        # Routes outside the pool will raise the bound somewhat, and with it the need for poorer routes. But
        # prices that all but prove the run need only be checked against routes that beat the pool's.
        gap = quote.bound - self.tables.target
        slack = gap + quote.bound // 40 if gap >= UNIT else max(gap, 0)
        squads = zip(self.walkers, quote.tops, strict=True)
        return self._round(
            quote.prices,
            [Listing(walker, quote.prices, self.size, top - slack) for walker, top in squads],
        )

    def _lengthen(self, last: _Round) -> _Round:
        """Lists that are complete already are kept."""
        self.size = min(max(self.size * 8, self.cost // STEPS_PER_ROUTE), self.most)
        listings = [
            each if each.least_net <= floor else Listing(each.walker, last.prices, self.size, floor)
            for each, floor in zip(last.listings, last.floors(self.tables.target), strict=True)
        ]
        return self._round(last.prices, listings)

    def _round(self, prices: Ints, listings: list[Listing]) -> _Round:
        start = self.session.spent
        self.session.run(listings)
        self.cost = self.session.spent - start
        return self._pack(prices, listings)

    def _pack(self, prices: Ints, listings: list[Listing]) -> _Round:
        """Look for a better run in the lists, and prove it if they are complete."""
        tables = self.tables
        squads = [Squad(group.runners, listing) for group, listing in zip(self.groups, listings, strict=True)]
        squads.sort(key=lambda squad: -squad.listing.top)
        tops = sum(len(squad.runners) * squad.listing.top for squad in squads)
        this = _Round(prices, listings, int(prices.sum()) + tops)
        self._limit(this.bound)
        if not self.proven:
            packer = Packer(squads, prices, tables.target, tables.step, tables.task.least_tie)
            allowance, start = SLICE + self.cost, self.session.spent
            while not self._run_packer(packer, allowance) and this.complete(tables.target):
                if self.size < self.most and (allowance := allowance * 2) > 16 * (SLICE + self.cost):
                    break  # better prices would shorten the lists
            self.cost += self.session.spent - start
            if packer.done and this.complete(tables.target):
                self._limit(tables.task.score)
        return this

    def _run_packer(self, packer: Packer, work: int) -> bool:
        try:
            return self.session.run([packer], work)
        finally:
            if found := packer.best():
                self.tables.offer(*found)

    def _learn(self, pool: Pool, latest: _Round, best: _Round) -> Quote | None:
        """New prices, if they promise to close a good part of the gap."""
        for number, listing in enumerate(latest.listings):
            pool.add(number, listing)
        for group, listing in zip(self.groups, latest.listings, strict=True):
            arcs = listing.arcs(0)
            self._fill({group.runners[0]: arcs} if arcs else {}, int(listing.routes["score"][0]), pool)
        if self.proven:
            return None
        quote = pool.quote(best.prices, max(self.tables.task.score, 0))
        gap = best.bound - self.tables.target + self.tables.step
        return quote if best.bound - quote.bound > gap / 8 else None

    def _offer_singles(self, listings: list[Listing]) -> None:
        for group, listing in zip(self.groups, listings, strict=True):
            if (best := listing.best()) and best[1]:
                self.tables.offer(best[0], {group.runners[0]: best[1]})

    def _scout(self) -> None:
        """A depth-first walk can lose itself in a mesh, so find a fair run among short routes first."""
        most_arcs = 6
        while most_arcs < self.tables.graph.most_arcs and self._fill({}, 0, None, most_arcs):
            most_arcs += most_arcs // 2

    def _fill(
        self, routes: dict[int, list[int]], score: int, pool: Pool | None, most_arcs: int | None = None
    ) -> bool:
        """Give each idle train in turn a good route on the track left. False if a walk was cut short."""
        finished = True
        idle = [
            (runner, number)
            for number, group in enumerate(self.groups)
            for runner in group.runners
            if runner not in routes
        ]
        for runner, number in sorted(idle, key=lambda each: not self.walkers[each[1]].compulsory):
            group = self.groups[number]
            walker = self.walkers[number] if pool else Walker(self.tables, group.squad, group.closed)
            closed = frozenset().union(*map(self.tables.pieces_of, routes.values()))
            listing = Listing(
                walker, self.no_prices, 32 if pool else 1, closed=closed, most_arcs=most_arcs, stages=ROUGH
            )
            finished &= self.session.run(
                [listing], 10_000 + min(self.cost // 10, SLICE) if pool else 10 * SLICE
            )
            if pool:
                pool.add(number, listing)
            if (best := listing.best()) and best[1]:
                routes, score = routes | {runner: best[1]}, score + best[0]
                self.tables.offer(score, routes)
        return finished
