"""The pool holds the routes seen so far in a search, from which dual prices are learnt."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from hexgrid.support.jit.language import Ints
from routes.clock import Clock
from routes.search.kernels.prices import Sample, net_scores, subgradient_descent
from routes.search.listing import Listing

MAX_ROUTES = 20_000  # taken from one shortlist
NEWCOMERS = 48  # routes for each train that join the descent in one pass
PASSES = 16
STEPS = 200
MAX_WORK = 40_000_000  # steps of descent, times routes, times pieces


class Pricing(NamedTuple):
    """These are dual prices, with what they would prove if the pool held every route."""

    prices: Ints
    tops: list[int]  # each group's highest net score
    bound: int


class Pool:
    def __init__(self, trains: list[int], pieces: int, clock: Clock) -> None:
        self.trains = trains  # by group
        self.pieces = pieces
        self.clock = clock
        self.scores = [np.empty(0, np.int64) for _ in trains]
        self.track = [np.empty((0, pieces // 64 + 1), np.int64) for _ in trains]
        self.sampled = [np.empty(0, np.int64) for _ in trains]

    def add(self, group: int, listing: Listing) -> None:
        if not len(self.scores[group]) and not listing.walker.compulsory:  # a full list leaves idling out
            self.scores[group] = np.zeros(1, np.int64)
            self.track[group] = np.zeros((1, self.track[group].shape[1]), np.int64)
        routes = listing.routes[:MAX_ROUTES]
        self.scores[group] = np.concatenate((self.scores[group], routes["score"]))
        self.track[group] = np.concatenate((self.track[group], listing.shortlist.track[routes["slot"]]))

    def find_prices(self, start: Ints, goal: int) -> Pricing:
        """Find prices that bring the pool's bound down towards `goal`.

        The descent sees only a sample, which each pass extends by the routes that the last prices favour.
        """
        best = self._try(start)
        for _ in range(PASSES):
            self.clock.check()
            prices, hoped = self._descend(best.prices, goal)
            pricing = self._try(prices)
            best = min(best, pricing, key=lambda each: each.bound)
            if pricing.bound - hoped <= (pricing.bound - goal) / 8:
                break
        return best

    def _try(self, prices: Ints) -> Pricing:
        tops = []
        for group, (scores, track) in enumerate(zip(self.scores, self.track, strict=True)):
            net = scores.copy()
            net_scores(track, prices, net)
            leaders = np.argsort(-net, kind="stable")[: NEWCOMERS * self.trains[group]]
            is_sampled = np.zeros(len(net), bool)  # `np.union1d` would first import `numpy.ma`
            is_sampled[self.sampled[group]] = is_sampled[leaders] = True
            self.sampled[group] = np.flatnonzero(is_sampled)
            tops.append(int(net[leaders[0]]))
        return Pricing(prices, tops, int(prices.sum()) + int(np.dot(tops, self.trains)))

    def _sample(self, by_group: list[Ints]) -> Ints:
        return np.concatenate([every[some] for every, some in zip(by_group, self.sampled, strict=True)])

    def _descend(self, start: Ints, goal: int) -> tuple[Ints, float]:
        scores = self._sample(self.scores)
        track = self._sample(self.track)
        as_bytes = track.astype("<i8").view(np.uint8).T
        uses = np.unpackbits(as_bytes, axis=0, count=self.pieces, bitorder="little")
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
        bound = subgradient_descent(sample, float(goal), max(2, min(STEPS, MAX_WORK // uses.size)))
        return sample.best_prices.clip(0, most).round().astype(np.int64), bound
