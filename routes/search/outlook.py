"""Works out the upper bounds with which a walk cuts its branches.

The bound is the best tour (see `ahead`), which knows the track and the train's length but no other rule.
The rest come in as fines and rewards, by Lagrangian relaxation: a tour is fined for each visit to a stop,
and refunded the fine for one; it is rewarded for each visit to a required set, and charged for one; and
so on. Any fines give a true bound, since a legal route never loses by them. Subgradient steps tighten it.
"""

import numpy as np

from routes.clock import Clock
from routes.search.ahead import DEAD, Tours, survey
from routes.search.arrays import Layout, ints
from routes.search.jit import Flags, Floats, Ints
from routes.search.walk import Outlook, Rules
from routes.task import Runner

MOST_CELLS = 2_000_000  # links times places; past this, walks go without a bound
CELLS_PER_CALL = 20_000

# Each view keeps this share of the clubs' fines. Full fines suit a route with far to go; near its end they
# refund many stops that it can never reach, and lower ones give the tighter bound.
VIEWS = (1.0, 0.6, 0.3, 0.0)


class Forecaster:
    """For one runner. The fines carry over from call to call, as a start for the next prices."""

    def __init__(self, layout: Layout, runner: Runner, rules: Rules, clock: Clock) -> None:
        self.layout, self.rules, self.clock = layout, rules, clock
        self.train, track = rules.train[0], layout.track
        self.large_cost = track.cost * rules.large
        self.counts, self.places = self._what_to_count()
        self.members = (rules.sides >> np.arange(self.train["side_count"])[:, None]) & 1
        self.clubs = layout.nodes + len(runner.fares.apart)
        self.in_club = np.vstack([track.is_stop, rules.clubs[1:] >= layout.nodes])
        self.rewards = self._prize_shares()
        self.open = self._open_links(runner)
        self.most = np.full(self.clubs + 2 + len(self.members), float(self._most_score()))
        self.most[self.clubs + 2 :][: len(rules.extras)] = self.rewards[: len(rules.extras)]
        self.fines = self._first_fines()
        """For each club, then for a large stop and a paid place; then the reward for each side."""

    @property
    def cells(self) -> int:
        return len(self.open) * (self.places + 1)

    def outlook(self, price: Ints, goal: int | None, steps: int) -> Outlook:
        """Bounds on net scores, after `steps` tries at bringing the best down to `goal`."""
        track, links, views = self.layout.track, len(self.open), len(VIEWS)
        gain, home_gain = np.empty((views, links), np.int64), np.empty((views, self.train["homes"]), np.int64)
        ahead, then, second = np.empty((3, views, links, self.places + 1), np.int64)
        graph = (track.first, track.last, track.is_stop, track.blocked, self.counts, track.end, track.piece)
        link_gain, refund = self._track_gains(price)
        for view, share in enumerate(VIEWS):
            tables = (each[view] for each in (gain, home_gain, ahead, then, second))
            tours = Tours._make((*graph, self.open, *tables, np.empty_like(self.counts)))
            if steps and view == 0:
                self._descend(tours, link_gain, refund, goal, steps)
            fines = self.fines.copy()
            fines[: self.clubs] *= share
            self._survey(tours, fines, link_gain, refund)
        return Outlook(self.counts, gain, home_gain, ahead, second)

    def _descend(self, tours: Tours, link_gain: Ints, refund: int, goal: int | None, steps: int) -> None:
        best, best_fines, stride = -DEAD, self.fines, 1.0
        heading = np.zeros_like(self.fines)
        for _ in range(steps):
            bound, paid, excess = self._survey(tours, self.fines, link_gain, refund)
            if bound < best:
                best, best_fines = bound, self.fines
            else:
                stride *= 0.88
            gap = bound - (best - abs(best) // 10 if goal is None else goal)
            heading = 0.6 * heading + self._overuse(tours.visits, paid, excess)
            heading[((self.fines <= 0) & (heading < 0)) | ((self.fines >= self.most) & (heading > 0))] = 0
            slope = float((heading * heading).sum())
            if gap <= 0 or slope == 0:
                break
            self.fines = np.minimum(np.maximum(self.fines + heading * (stride * gap / slope), 0), self.most)
        self.fines = best_fines

    def _survey(self, tours: Tours, tuned: Floats, link_gain: Ints, refund: int) -> tuple[int, Flags, Ints]:
        """The bound under these fines, which stops a tour would be paid for, and their `excess`."""
        rules, train, fines = self.rules, self.train, tuned.astype(np.int64)
        large, place, rewards = fines[self.clubs], fines[self.clubs + 1], fines[self.clubs + 2 :]
        payment = rules.optional + rewards @ self.members - place
        paid = (payment > 0) | (rules.must_pay > 0) | (not train["skips"])
        gain = (
            rules.sure + payment * paid - (fines[rules.clubs] * self.in_club).sum(0) - large * self.large_cost
        )
        # A stop that takes no place could be toured for ever, so its gain is granted once, in advance.
        excess = np.maximum(gain, 0) * (1 - self.counts)
        gain = (gain - excess) * self.layout.track.is_stop
        refund += fines[: self.clubs].sum() + excess.sum() + (self.rewards - rewards).sum()
        refund += large * self._large_room + place * self._paid_room
        tours.gain[:] = link_gain + gain[tours.end]
        tours.home_gain[:] = refund + gain[: len(tours.home_gain)]
        bound, at_once = DEAD, max(1, CELLS_PER_CALL // len(self.open))
        for start in range(0, self.places + 1, at_once):
            self.clock.check()
            bound = survey(tours, start, min(start + at_once, self.places + 1))
        return bound, paid, excess

    def _overuse(self, visits: Ints, paid: Flags, excess: Ints) -> Floats:
        """By how much the best tour breaks each rule: the direction in which to move its fine."""
        visits = np.where(excess > 0, 1, visits)
        over = np.empty_like(self.fines)
        claims = (self.in_club * visits).ravel()
        over[: self.clubs] = np.bincount(self.rules.clubs.ravel(), claims, self.clubs) - 1
        over[self.clubs] = visits @ self.large_cost - self._large_room
        over[self.clubs + 1] = (visits @ paid - self._paid_room) * self.train["skips"]
        over[self.clubs + 2 :] = 1 - self.members @ (visits * paid)
        return over

    @property
    def _large_room(self) -> int:
        return int(min(self.train["stops"], self.large_cost.sum()))

    @property
    def _paid_room(self) -> int:
        return int(min(self.train["all_pays"], self.layout.nodes))

    def _what_to_count(self) -> tuple[Ints, int]:
        """All stops if that limits the train; failing that, large ones; failing that, each stop once."""
        track, train = self.layout.track, self.train
        for cost, room in ((track.cost, train["length"]), (self.large_cost, train["stops"])):
            if room < np.count_nonzero(cost):
                return np.minimum(cost, 1), int(room)
        return track.is_stop, len(self.layout.graph.places)

    def _prize_shares(self) -> Ints:
        """What each side is worth at most: half its prize and its best extra, or 0 if it is required."""
        rules = self.rules
        shares = np.zeros(len(self.members), np.int64)
        shares[: len(rules.extras)] = rules.prizes.repeat(2) // 2 + rules.extras.max(axis=1)
        return shares

    def _most_score(self) -> int:
        return int((self.rules.sure + self.rules.optional).max() * 4 + self.rewards.sum())

    def _first_fines(self) -> Floats:
        """Fines under which the bound is simply the best stops on the board, wherever they lie."""
        rules, train = self.rules, self.train
        worth = rules.sure + rules.optional
        room = self._paid_room if train["skips"] else self.places
        last_taken = np.sort(worth)[::-1][:room][-1] if 0 < room < len(self.layout.graph.places) else 0
        fines = np.zeros(len(self.most))
        fines[: len(worth)] = np.maximum(worth - last_taken, 0)
        fines[self.clubs + 1] = last_taken * train["skips"]
        return fines

    def _open_links(self, runner: Runner) -> Ints:
        track = self.layout.track
        closed = np.zeros(self.layout.pieces, bool)
        closed[list(runner.closed)] = True
        barred = track.cost > self.train["length"]
        barred[runner.fares.forbidden] = True
        shut = closed[track.piece] | barred[track.end] | (track.gauges & self.train["barred_gauges"] > 0)
        return ints(~shut)

    def _track_gains(self, price: Ints) -> tuple[Ints, int]:
        """Each link's bounties less its price. What is over 0 is granted in advance, once for each piece."""
        track = self.layout.track
        collected = np.concatenate(([0], self.rules.bounties[track.crossings].cumsum()))
        gain = np.diff(collected[track.crossings_from]) - price[track.piece]
        granted = np.zeros_like(price)
        np.maximum.at(granted, track.piece, gain * self.open)
        return gain - granted[track.piece], int(granted.sum())
