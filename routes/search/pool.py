"""The routes seen so far in a search: the sample from which track prices are learnt."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from routes.clock import Clock
from routes.search.arrays import ints
from routes.search.jit import Ints
from routes.search.listing import Listing
from routes.search.prices import Market, haggle, net_scores

MOST_ROUTES = 20_000  # taken from one shortlist
SAMPLE = 24  # routes of each squad that join the haggling in one pass
PASSES = 16
STEPS = 500
MOST_WORK = 40_000_000  # steps of haggling, times routes, times pieces


class Quote(NamedTuple):
    """Prices, and what they would prove if the pool held every route."""

    price: Ints
    tops: list[int]
    """Each squad's highest net score."""
    bound: int


class Pool:
    def __init__(self, trains: list[int], pieces: int, words: int, clock: Clock) -> None:
        """`trains` counts the runners of each squad."""
        self.trains, self.pieces, self.clock = trains, pieces, clock
        self.scores = [np.empty(0, np.int64) for _ in trains]
        self.bitsets = [np.empty((0, words), np.int64) for _ in trains]
        self.sampled = [np.empty(0, np.int64) for _ in trains]

    def add(self, squad: int, listing: Listing) -> None:
        places = np.flatnonzero(listing.filled)[:MOST_ROUTES]
        self.scores[squad] = np.concatenate((self.scores[squad], listing.score[places]))
        self.bitsets[squad] = np.concatenate((self.bitsets[squad], listing.pieces(places)))

    def quote(self, start: Ints, goal: int) -> Quote:
        """Prices that bring the pool's bound down towards `goal`.

        Haggling sees only a sample, which each pass extends by the routes that the last prices favour.
        """
        best = self._review(start)
        for _ in range(PASSES):
            self.clock.check()
            price, hoped = self._haggle(best.price, goal)
            quote = self._review(price)
            best = min(best, quote, key=lambda it: it.bound)
            if quote.bound - hoped <= (quote.bound - goal) / 8:
                break
        return best

    def _review(self, price: Ints) -> Quote:
        tops = []
        for squad, (scores, bitsets) in enumerate(zip(self.scores, self.bitsets, strict=True)):
            net = scores.copy()
            net_scores(bitsets, price, net)
            leaders = np.argsort(-net, kind="stable")[:SAMPLE]
            self.sampled[squad] = np.union1d(self.sampled[squad], leaders)
            tops.append(int(net[leaders[0]]))
        return Quote(price, tops, int(price.sum()) + int(np.dot(tops, self.trains)))

    def _sample(self, by_squad: list[Ints]) -> Ints:
        return np.concatenate([every[some] for every, some in zip(by_squad, self.sampled, strict=True)])

    def _haggle(self, start: Ints, goal: int) -> tuple[Ints, float]:
        scores, bitsets = self._sample(self.scores), self._sample(self.bitsets)
        bytes_by_route = bitsets.astype("<i8").view(np.uint8)
        uses = np.unpackbits(bytes_by_route.T, axis=0, count=self.pieces, bitorder="little")
        no_overflow = 2**60 // self.pieces // sum(self.trains)
        most = min(int(scores.max()) * max(self.trains), no_overflow)
        net_scores(bitsets, start, scores)
        market = Market(
            np.ascontiguousarray(uses),
            scores.astype(np.float64),
            ints([0, *accumulate(map(len, self.sampled))]),
            ints(self.trains),
            start.astype(np.float64),
            *np.zeros((3, self.pieces)),
        )
        bound = haggle(market, float(goal), max(2, min(STEPS, MOST_WORK // uses.size)))
        return market.best_price.clip(0, most).round().astype(np.int64), bound
