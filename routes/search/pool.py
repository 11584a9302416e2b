"""The routes seen so far in a search: the sample from which track prices are learnt."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from hexgrid.support.jit import Ints
from routes.clock import Clock
from routes.search.kernels.prices import Sample, net_scores, subgradient_descent
from routes.search.listing import Listing

MOST_ROUTES = 20_000  # taken from one shortlist
NEWCOMERS = 48  # routes for each train that join the descent in one pass
PASSES = 16
STEPS = 200
MOST_WORK = 40_000_000  # steps of descent, times routes, times pieces


class Quote(NamedTuple):
    """Prices, and what they would prove if the pool held every route."""

    prices: Ints
    tops: list[int]
    """Each squad's highest net score."""
    bound: int


class Pool:
    def __init__(self, trains: list[int], pieces: int, clock: Clock) -> None:
        """`trains` counts the runners of each squad."""
        self.trains, self.pieces, self.clock = trains, pieces, clock
        self.scores = [np.empty(0, np.int64) for _ in trains]
        self.track = [np.empty((0, pieces // 64 + 1), np.int64) for _ in trains]
        self.sampled = [np.empty(0, np.int64) for _ in trains]

    def add(self, squad: int, listing: Listing) -> None:
        if not len(self.scores[squad]) and not listing.walker.compulsory:  # a full list leaves idling out
            self.scores[squad] = np.zeros(1, np.int64)
            self.track[squad] = np.zeros((1, self.track[squad].shape[1]), np.int64)
        routes = listing.routes[:MOST_ROUTES]
        self.scores[squad] = np.concatenate((self.scores[squad], routes["score"]))
        self.track[squad] = np.concatenate((self.track[squad], listing.shortlist.track[routes["slot"]]))

    def quote(self, start: Ints, goal: int) -> Quote:
        """Prices that bring the pool's bound down towards `goal`.

        The descent sees only a sample, which each pass extends by the routes that the last prices favour.
        """
        best = self._try(start)
        for _ in range(PASSES):
            self.clock.check()
            prices, hoped = self._descend(best.prices, goal)
            quote = self._try(prices)
            best = min(best, quote, key=lambda each: each.bound)
            if quote.bound - hoped <= (quote.bound - goal) / 8:
                break
        return best

    def _try(self, prices: Ints) -> Quote:
        tops = []
        for squad, (scores, track) in enumerate(zip(self.scores, self.track, strict=True)):
            net = scores.copy()
            net_scores(track, prices, net)
            leaders = np.argsort(-net, kind="stable")[: NEWCOMERS * self.trains[squad]]
            self.sampled[squad] = np.union1d(self.sampled[squad], leaders)
            tops.append(int(net[leaders[0]]))
        return Quote(prices, tops, int(prices.sum()) + int(np.dot(tops, self.trains)))

    def _sample(self, by_squad: list[Ints]) -> Ints:
        return np.concatenate([every[some] for every, some in zip(by_squad, self.sampled, strict=True)])

    def _descend(self, start: Ints, goal: int) -> tuple[Ints, float]:
        scores, track = self._sample(self.scores), self._sample(self.track)
        uses = np.unpackbits(
            track.astype("<i8").view(np.uint8).T, axis=0, count=self.pieces, bitorder="little"
        )
        no_overflow = 2**59 // self.pieces // sum(self.trains)
        most = min(int(scores.max()) * max(self.trains), no_overflow)
        net_scores(track, start, scores)
        sample = Sample(
            np.ascontiguousarray(uses),
            scores.astype(np.float64),
            np.array([0, *accumulate(map(len, self.sampled))]),
            np.array(self.trains),
            start.astype(np.float64),
            *np.zeros((3, self.pieces)),
        )
        bound = subgradient_descent(sample, float(goal), max(2, min(STEPS, MOST_WORK // uses.size)))
        return sample.best_prices.clip(0, most).round().astype(np.int64), bound
