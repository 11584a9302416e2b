"""The search, round by round.

Each round lists every train's best routes and packs them into a run. That run is proven best once no
route left off a list could be part of a better one. Until then, the search learns track prices that
tighten the bound, and lengthens the lists.
"""

from typing import NamedTuple

from routes.compile.task import Runner, Task, Trail
from routes.search.arrays import FINE
from routes.search.jit import Ints
from routes.search.listing import NO_FLOOR, Listing
from routes.search.packer import Packer, Squad
from routes.search.pool import Pool, Quote
from routes.search.workshop import SLICE, Workshop

FIRST_SIZE = 256
MOST_CELLS = 16_000_000  # routes listed, times the links that each might have
STEPS_PER_ROUTE = 300  # a walk is hardly slowed by listing one route for this many steps
CHEAP = 30_000  # steps below which longer lists cost less than learning prices
SCOUTING = 1_000_000  # steps after which a first walk may be lost in a mesh
MOST_REPRICINGS = 8


class _Round(NamedTuple):
    price: Ints | None
    listings: list[Listing]
    bound: int

    def floors(self, target: int) -> list[int]:
        """For each list, the lowest net score with which a route could be part of a run that good."""
        return [int(listing.net[0]) - (self.bound - target) for listing in self.listings]

    def complete(self, target: int) -> bool:
        """Whether the lists hold all such routes."""
        return all(it.holds_all(floor) for it, floor in zip(self.listings, self.floors(target), strict=True))

    def nearly_complete(self, target: int) -> bool:
        """Whether every list already reaches halfway down to its floor."""
        return all(self.bound - target < 2 * int(it.net[0] - it.net[-1]) for it in self.listings)


class Rounds:
    """Scores here are in the search's fine units; the task's are not."""

    def __init__(self, shop: Workshop, task: Task) -> None:
        self.shop, self.task = shop, task
        squads: dict[Runner, list[int]] = {}
        for number, runner in enumerate(task.runners):
            squads.setdefault(runner, []).append(number)
        self.squads = list(squads.values())
        self.walkers = [shop.walker(runner) for runner in squads]
        self.most = max(1, MOST_CELLS // (shop.layout.pieces + 2) // len(squads))
        self.size = min(FIRST_SIZE, shop.layout.pieces**2, self.most) if len(task.runners) > 1 else 1
        self.cost = 0
        """The steps that the last round's walks took."""

    @property
    def target(self) -> int:
        return self.task.target * FINE

    def run(self) -> bool:
        """Returns whether the task is proven. It is not if the lists would grow too long."""
        best = latest = self._first_round()
        if self.task.proven:
            return True
        layout = self.shop.layout
        pool = Pool([len(squad) for squad in self.squads], layout.pieces, layout.words, self.shop.clock)
        repricings = 0
        while not self.task.proven:
            worth_pricing = repricings < MOST_REPRICINGS and self._is_hard(best)
            quote = self._learn(pool, latest, best) if worth_pricing else None
            if self.task.proven:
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

    def _is_hard(self, best: _Round) -> bool:
        """Whether longer lists alone would cost more than learning prices."""
        return self.size > FIRST_SIZE or (self.cost > CHEAP and not best.nearly_complete(self.target))

    def _first_round(self) -> _Round:
        task, shop = self.task, self.shop
        floor = self.target if len(task.runners) == 1 else NO_FLOOR
        # Two trains seldom need prices, so longer lists have a fair chance of being the last.
        size = min(2 * self.size, self.most) if len(task.runners) == 2 else self.size
        listings = [Listing(walker, None, size, floor) for walker in self.walkers]
        start, done = shop.spent, False
        try:
            done = shop.run(listings, SCOUTING)
            if not done:
                self._scout()
                done = shop.run(listings)
        finally:
            if not done or len(task.runners) == 1:
                self._offer_singles(listings)
        self.cost = shop.spent - start
        for walker, listing in zip(self.walkers, listings, strict=True):
            task.most_alone[walker.runner] = int(listing.net[0]) // FINE
        return self._pack(None, listings)

    def _reprice(self, quote: Quote) -> _Round:
        # Routes outside the pool will raise the bound somewhat, and with it the need for poorer routes.
        slack = max(quote.bound - self.target, 0) + quote.bound // 40
        squads = zip(self.walkers, quote.tops, strict=True)
        listings = [Listing(walker, quote.price, self.size, top - slack, top) for walker, top in squads]
        return self._round(quote.price, listings)

    def _lengthen(self, last: _Round) -> _Round:
        """Lists that are complete already are kept."""
        self.size = min(max(self.size * 8, self.cost // STEPS_PER_ROUTE), self.most)
        listings = [
            it if it.holds_all(floor) else Listing(it.walker, last.price, self.size, floor, int(it.net[0]))
            for it, floor in zip(last.listings, last.floors(self.target), strict=True)
        ]
        return self._round(last.price, listings)

    def _round(self, price: Ints | None, listings: list[Listing]) -> _Round:
        start = self.shop.spent
        self.shop.run(listings)
        self.cost = self.shop.spent - start
        return self._pack(price, listings)

    def _pack(self, price: Ints | None, listings: list[Listing]) -> _Round:
        """Look for a better run in the lists, and prove it if they are complete."""
        task, all_track = self.task, 0 if price is None else int(price.sum())
        squads = sorted(map(Squad, self.squads, listings), key=lambda squad: -squad.listing.net[0])
        tops = sum([len(squad.runners) * int(squad.listing.net[0]) for squad in squads])
        this = _Round(price, listings, all_track + tops)
        task.limit(this.bound // FINE)
        if not task.proven:
            packer = Packer(squads, all_track, self.target, self.shop.step)
            allowance = SLICE + self.cost
            while not self._run_packer(packer, allowance) and this.complete(self.target):
                if self.size < self.most and (allowance := allowance * 2) > 16 * (SLICE + self.cost):
                    break  # better prices would shorten the lists
            if packer.done and this.complete(self.target):
                task.limit(task.score)
        return this

    def _run_packer(self, packer: Packer, work: int) -> bool:
        try:
            return self.shop.run([packer], work)
        finally:
            if found := packer.best():
                self.task.offer(found[0] // FINE, found[1])

    def _learn(self, pool: Pool, latest: _Round, best: _Round) -> Quote | None:
        """New prices, if they promise to close a good part of the gap."""
        for squad, listing in enumerate(latest.listings):
            pool.add(squad, listing)
        for squad, listing in enumerate(latest.listings):
            trail = listing.trail(0)
            self._fill({self.squads[squad][0]: trail} if trail else {}, int(listing.score[0]), pool)
        if self.task.proven:
            return None
        start = self.shop.layout.no_price if best.price is None else best.price
        quote = pool.quote(start, max(self.task.score, 0) * FINE)
        gap = best.bound - self.target + self.shop.step
        return quote if best.bound - quote.bound > gap / 8 else None

    def _offer_singles(self, listings: list[Listing]) -> None:
        for squad, listing in zip(self.squads, listings, strict=True):
            if best := listing.best():
                self.task.offer(best[0] // FINE, {squad[0]: best[1]} if best[1] else {})

    def _scout(self) -> None:
        """A depth-first walk can lose itself in a mesh, so find a fair run among short routes first."""
        links = 6
        while links < self.shop.layout.pieces and self._fill({}, 0, None, links):
            links += links // 2

    def _fill(
        self, trails: dict[int, Trail], score: int, pool: Pool | None, links: int | None = None
    ) -> bool:
        """Give each idle train in turn a good route on the track left. False if a walk was cut short."""
        shop, finished = self.shop, True
        idle = [(n, squad) for squad, numbers in enumerate(self.squads) for n in numbers if n not in trails]
        for number, squad in sorted(idle, key=lambda it: not self.task.runners[it[0]].compulsory):
            runner = self.task.runners[number]
            closed = runner.closed.union(*map(shop.pieces, trails.values()))
            listing = Listing(
                shop.walker(runner._replace(closed=closed)), None, 32 if pool else 1, most_links=links
            )
            finished &= shop.run([listing], 5_000 + min(self.cost // 10, SLICE) if pool else SLICE)
            if pool:
                pool.add(squad, listing)
            if (best := listing.best()) and best[1]:
                trails, score = trails | {number: best[1]}, score + best[0]
                self.task.offer(score // FINE, trails)
        return finished
