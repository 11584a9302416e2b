"""The search goes round by round.

Each round lists every train's best routes and packs them into a run. That run is proven best once no
route left off a list could be part of a better one. Until then, the search learns dual prices that
tighten the bound, and lengthens the lists.
"""

import math
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from hexgrid.support.jit.language import Ints
from routes.clock import OutOfTime
from routes.compile.scores import UNIT
from routes.compile.tables import Tables, pieces_of
from routes.search.kernels.shortlist import NO_FLOOR
from routes.search.listing import Listing, Walker
from routes.search.packer import Packer
from routes.search.pool import Pool, Pricing
from routes.search.scheduler import SLICE, OutOfWork, Scheduler

FIRST_SIZE = 256
MAX_CELLS = 16_000_000  # routes listed, times the arcs that each might have
STEPS_PER_ROUTE = 20  # a round is hardly slowed by listing one route for this many steps
CHEAP = 15_000  # steps below which longer lists cost less than learning prices
SCOUTING = 1_000_000  # steps after which a first walk may be lost in a mesh
MAX_REPRICINGS = 8


class _Round(NamedTuple):
    prices: Ints
    listings: list[Listing]
    bound: int

    def floor(self, listing: Listing, target: int) -> int:
        """Return the lowest net score with which a route of that list could be part of a run that good."""
        return listing.top - (self.bound - target)

    def complete(self, target: int) -> bool:
        return all(each.min_net <= self.floor(each, target) for each in self.listings)

    def nearly_complete(self, target: int) -> bool:
        """Return whether every list already reaches halfway down to its floor."""
        return all(self.bound - target < 2 * (each.top - each.min_net) for each in self.listings)


class Rounds:
    def __init__(self, tables: Tables, scheduler: Scheduler, walkers: list[Walker]) -> None:
        self.tables = tables
        self.scheduler = scheduler
        self.walkers = walkers
        self.trains = [len(walker.runners) for walker in walkers]
        cells = max(walker.max_arcs for walker in walkers) + 2 * (tables.graph.pieces // 32 + 8)
        self.max_size = max(1, MAX_CELLS // cells // len(walkers))
        self.size = 1 if self.trains == [1] else min(FIRST_SIZE, self.max_size)
        self.cost = 0  # the steps that the last round took
        self.bound: float = math.inf  # no run of these walkers scores more, unless it is below the target

    @property
    def proven(self) -> bool:
        return self.bound < self.tables.target

    def run(self) -> bool:
        """Prove the task's best run for these walkers, or return False if the lists would grow too long."""
        best = latest = self._first_round()
        pool = Pool(self.trains, self.tables.graph.pieces, self.scheduler.clock)
        repricings = 0
        while not self.proven:
            pricing = None
            if repricings < MAX_REPRICINGS and self._is_hard(best):
                pricing = self._learn(pool, latest, best)
            if self.proven:
                break
            if pricing:
                repricings += 1
                latest = self._reprice(pricing)
            elif self.size < self.max_size or best is not latest:
                latest = self._lengthen(best)
            else:
                return False
            best = min(latest, best, key=lambda each: each.bound)
        return True

    def _limit(self, bound: int) -> None:
        self.bound = min(self.bound, bound)
        if not any(walker.closed for walker in self.walkers):
            self.tables.task.limit(bound - bound % self.tables.step)

    def _is_hard(self, best: _Round) -> bool:
        """Return whether longer lists alone would cost more than learning prices."""
        return self.cost > CHEAP and (self.size > FIRST_SIZE or not best.nearly_complete(self.tables.target))

    def _first_round(self) -> _Round:
        floor = self.tables.target if self.trains == [1] else NO_FLOOR
        listings = [Listing(walker, self.tables.no_prices, self.size, floor) for walker in self.walkers]
        start = self.scheduler.spent
        try:
            if not self.scheduler.run(listings, SCOUTING) and not self.tables.graph.whole_legs:
                self._scout()
            self.scheduler.run(listings)
        except (OutOfTime, OutOfWork):
            for listing in listings:  # one train's route is better than no run
                score, arcs = listing.best()
                self.tables.offer(score, {listing.walker.runners[0]: arcs})
            raise
        self.cost = self.scheduler.spent - start
        for listing in listings:
            if len(listing.routes) and not listing.walker.closed:
                self.tables.task.tops[listing.walker.group] = listing.top
        return self._pack(self.tables.no_prices, listings)

    def _reprice(self, pricing: Pricing) -> _Round:
        # Routes outside the pool will raise the bound somewhat, and with it the need for poorer routes. But
        # prices that all but prove the run need only be checked against routes that beat the pool's.
        gap = pricing.bound - self.tables.target
        slack = gap + pricing.bound // 40 if gap >= UNIT else max(gap, 0)
        pairs = zip(self.walkers, pricing.tops, strict=True)
        listings = [Listing(walker, pricing.prices, self.size, top - slack) for walker, top in pairs]
        return self._round(pricing.prices, listings)

    def _lengthen(self, last: _Round) -> _Round:
        self.size = min(max(self.size * 8, self.cost // STEPS_PER_ROUTE), self.max_size)
        listings = last.listings.copy()
        for number, listing in enumerate(last.listings):
            if listing.min_net > (floor := last.floor(listing, self.tables.target)):
                listings[number] = Listing(listing.walker, last.prices, self.size, floor)
        return self._round(last.prices, listings)

    def _round(self, prices: Ints, listings: list[Listing]) -> _Round:
        start = self.scheduler.spent
        self.scheduler.run(listings)
        self.cost = self.scheduler.spent - start
        return self._pack(prices, listings)

    def _pack(self, prices: Ints, listings: list[Listing]) -> _Round:
        """Look for a better run in the lists, and prove it if they are complete."""
        tops = sum(len(listing.walker.runners) * listing.top for listing in listings)
        this = _Round(prices, listings, int(prices.sum()) + tops)
        self._limit(this.bound)
        if not self.proven:
            packer = Packer(self.tables, listings, prices)
            budget = SLICE + self.cost
            start = self.scheduler.spent
            while not self.scheduler.run([packer], budget) and this.complete(self.tables.target):
                if self.size < self.max_size and (budget := budget * 2) > 16 * (SLICE + self.cost):
                    break  # better prices would shorten the lists
            self.cost += self.scheduler.spent - start
            if packer.done and this.complete(self.tables.target):
                self._limit(self.tables.task.score)
        return this

    def _learn(self, pool: Pool, latest: _Round, best: _Round) -> Pricing | None:
        """Return new prices, if they promise to close a good part of the gap."""
        for number, listing in enumerate(latest.listings):
            pool.add(number, listing)
        for listing in latest.listings:
            self._fill({listing.walker.runners[0]: listing.arcs(0)}, int(listing.routes["score"][0]), pool)
        if self.proven:
            return None
        pricing = pool.find_prices(best.prices, max(self.tables.task.score, 0))
        gap = best.bound - self.tables.target + self.tables.step
        if best.bound - pricing.bound <= gap / 8:
            return None
        return pricing

    def _scout(self) -> None:
        """Find a fair run among short routes first, since a depth-first walk can lose itself in a mesh."""
        max_arcs = 6
        while max_arcs < self.tables.graph.max_arcs and self._fill({}, 0, None, max_arcs):
            max_arcs += max_arcs // 2

    def _fill(self, routes: dict[int, list[int]], score: int, pool: Pool | None, max_arcs: int = 0) -> bool:
        """Give each idle train in turn a good route on the track left, and return whether all walks ended."""
        finished = True
        size, work = (32, 10_000 + min(self.cost // 10, SLICE)) if pool else (1, 10 * SLICE)
        for number, walker in sorted(enumerate(self.walkers), key=lambda each: not each[1].compulsory):
            for runner in [runner for runner in walker.runners if not routes.get(runner)]:
                closed = pieces_of(self.tables.graph, chain(*routes.values()))
                free = walker if pool else replace(walker)  # a scout interrupts the walker's own listing
                listing = Listing(free, self.tables.no_prices, size, NO_FLOOR, closed, max_arcs, rough=True)
                finished &= self.scheduler.run([listing], work)
                if pool:
                    pool.add(number, listing)
                gain, routes[runner] = listing.best()
                score += gain
                self.tables.offer(score, routes)
        return finished
