"""Works out the upper bounds with which a walk cuts its branches.

The bound is the best tour under some fines (see `ahead`). Subgradient steps on the fines tighten it.
"""

import numpy as np

from routes.clock import Clock
from routes.compile.task import Runner
from routes.search.ahead import DEAD, STOP, WAY, Tables, Tours, survey
from routes.search.arrays import Layout
from routes.search.jit import Floats, Ints, Records
from routes.search.walk import Outlook, Rules

MOST_CELLS = 2_000_000  # links times places; past this, walks go without a bound
CELLS_PER_CALL = 20_000

# Each view keeps this share of the clubs' fines. Full fines suit a route with far to go; near its end they
# refund many stops that it can never reach, and lower ones give the tighter bound.
VIEWS = (1.0, 0.6, 0.3, 0.0)


class Forecaster:
    """For one runner. The fines carry over from call to call, as a start for the next prices."""

    def __init__(self, layout: Layout, runner: Runner, rules: Rules, clock: Clock) -> None:
        self.layout, self.rules, self.clock = layout, rules, clock
        self.train, nodes, links = rules.train[0], layout.track.nodes, layout.track.links
        self.clubs = layout.nodes + len(runner.fares.apart)
        self.first_side = self.clubs + 2
        self.large_cost = nodes["cost"] * rules.fares["large"]
        self.counts, self.places = self._what_to_count()
        self.rewards = self._prize_shares()
        self.ways = self._ways(runner)
        allowed = self._allowed()
        scratch = np.empty_like(allowed), allowed, np.empty(len(allowed))
        self.tours = Tours(nodes, links, rules.clubs, self._stops(), self.ways, *scratch)
        self.most = self._most_fines()
        self.fines = self._first_fines()

    @property
    def cells(self) -> int:
        return len(self.ways) * (self.places + 1)

    def outlook(self, price: Ints, goal: int | None, steps: int) -> Outlook:
        """Bounds on net scores, after `steps` tries at bringing the best down to `goal`."""
        links, views = len(self.ways), len(VIEWS)
        gain, home_gain = np.empty((views, links), np.int64), np.empty((views, self.train["homes"]), np.int64)
        ahead, then, second = np.empty((3, views, links, self.places + 1), np.int64)
        refund = self._set_prices(price) + int(self.rewards.sum())
        for view, share in enumerate(VIEWS):
            tables = Tables(gain[view], home_gain[view], ahead[view], then[view], second[view])
            if steps and view == 0:
                self._descend(tables, refund, goal, steps)
            fines = self.fines.copy()
            fines[: self.clubs] *= share
            self._survey(tables, fines, refund)
        return Outlook(self.counts, gain, home_gain, ahead, second)

    def _descend(self, tables: Tables, refund: int, goal: int | None, steps: int) -> None:
        fines, best, stride = self.fines, -DEAD, 1.0
        heading = np.zeros_like(fines)
        for _ in range(steps):
            bound = self._survey(tables, fines, refund)
            if bound < best:
                best, self.fines = bound, fines
            else:
                stride *= 0.88
            gap = bound - (best - abs(best) // 10 if goal is None else goal)
            heading = 0.6 * heading + self.tours.overuse
            heading *= np.where(heading < 0, fines > 0, fines < self.most)
            slope = float((heading * heading).sum())
            if gap <= 0 or slope == 0:
                break
            fines = np.minimum(np.maximum(fines + heading * (stride * gap / slope), 0), self.most)

    def _survey(self, tables: Tables, fines: Floats, refund: int) -> int:
        self.tours.fines[:] = fines
        bound, at_once, end = DEAD, max(1, CELLS_PER_CALL // len(self.ways)), self.places + 1
        for start in range(0, end, at_once):
            self.clock.check()
            bound = survey(self.tours, tables, self.first_side, refund, start, min(start + at_once, end))
        return bound

    def _what_to_count(self) -> tuple[Ints, int]:
        """All stops if that limits the train; failing that, large ones; failing that, each stop once."""
        nodes, train = self.layout.track.nodes, self.train
        for cost, room in ((nodes["cost"], train["length"]), (self.large_cost, train["stops"])):
            if room < np.count_nonzero(cost):
                return np.minimum(cost, 1), int(room)
        return nodes["is_stop"].copy(), len(self.layout.graph.places)

    def _prize_shares(self) -> Ints:
        """What each side is worth at most: half its prize and its best extra, or 0 if it is required."""
        rules = self.rules
        shares = np.zeros(self.train["side_count"], np.int64)
        if len(rules.prizes):
            shares[: len(rules.extras)] = rules.prizes.repeat(2) // 2 + rules.extras.max(axis=1)
        return shares

    def _stops(self) -> Records:
        fares, stops = self.rules.fares, np.zeros(self.layout.nodes, STOP)
        for field in ("sure", "optional", "sides"):
            stops[field] = fares[field]
        stops["counts"], stops["large_cost"] = self.counts, self.large_cost
        stops["always_paid"] = fares["must_pay"] if self.train["skips"] else 1
        return stops

    def _ways(self, runner: Runner) -> Records:
        nodes, links, _ = self.layout.track
        closed = np.zeros(self.layout.pieces, bool)
        closed[list(runner.closed)] = True
        barred = nodes["cost"] > self.train["length"]
        barred[runner.fares.forbidden] = True
        ways = np.zeros(len(links), WAY)
        wrong_gauge = links["gauges"] & self.train["barred_gauges"] > 0
        ways["open"] = ~(closed[links["piece"]] | barred[links["end"]] | wrong_gauge)
        return ways

    def _allowed(self) -> Ints:
        train, stops = self.train, len(self.layout.graph.places)
        allowed = np.ones(self.first_side + len(self.rewards), np.int64)
        allowed[self.clubs] = min(train["stops"], self.large_cost.sum())
        allowed[self.clubs + 1] = min(train["all_pays"], stops) if train["skips"] else stops
        allowed[self.first_side :] = -1
        return allowed

    def _most_fines(self) -> Floats:
        """A reward above a prize's share would make the bound false. The other caps are for size."""
        fares, prize_sides = self.rules.fares, len(self.rules.extras)
        most_score = (fares["sure"] + fares["optional"]).max() * 4 + self.rewards.sum()
        most = np.full(len(self.tours.fines), float(most_score))
        most[self.clubs + 1] *= self.train["skips"]
        most[self.first_side :][:prize_sides] = self.rewards[:prize_sides]
        return most

    def _first_fines(self) -> Floats:
        """Fines under which the bound is simply the best stops on the board, wherever they lie."""
        worth = self.rules.fares["sure"] + self.rules.fares["optional"]
        room = self.train["all_pays"] if self.train["skips"] else self.places
        last_taken = np.sort(worth)[-room] if 0 < room < len(self.layout.graph.places) else 0
        fines = np.zeros(len(self.most))
        fines[: len(worth)] = np.maximum(worth - last_taken, 0)
        fines[self.clubs + 1] = last_taken * self.train["skips"]
        return fines

    def _set_prices(self, price: Ints) -> int:
        """Set what each link gains. What is over 0 is granted in advance, once for each piece: the sum."""
        _, links, crossings = self.layout.track
        piece = links["piece"]
        if not len(crossings):
            self.ways["gain"] = -price[piece]
            return 0
        collected = np.concatenate(([0], self.rules.bounties[crossings].cumsum()))
        gain = collected[links["last_crossing"]] - collected[links["first_crossing"]] - price[piece]
        granted = np.zeros_like(price)
        np.maximum.at(granted, piece, gain * self.ways["open"])
        self.ways["gain"] = gain - granted[piece]
        return int(granted.sum())
