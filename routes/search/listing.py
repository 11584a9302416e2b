"""One train's shortlist of routes, and the walk that fills it."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from routes.clock import Clock
from routes.compile.task import Runner, Trail
from routes.search.arrays import Layout
from routes.search.jit import Ints
from routes.search.outlook import MOST_CELLS, VIEWS, Forecaster
from routes.search.walk import BARRED, ENTRY, FRAME, NOTHING, STATE, TURN, Rules, Shortlist, Walk, walk

NO_FLOOR = NOTHING // 2

# A good outlook takes longer to work out than most walks take without one. So a walk starts with none, and
# each time it outlasts a stage it starts again with a better one: (steps of the walk, steps of tuning next).
STAGES = ((8_000, 0), (100_000, 12), (500_000, 40), (3_000_000, 100))


class Walker:
    """What all the walks of one runner have in common."""

    def __init__(self, layout: Layout, runner: Runner, rules: Rules, step: int, clock: Clock) -> None:
        self.layout, self.runner, self.rules, self.step, self.clock = layout, runner, rules, step, clock
        self.stage = 0
        """Where the last walk finished. The next is likely to be as long."""

    @cached_property
    def forecaster(self) -> Forecaster:
        return Forecaster(self.layout, self.runner, self.rules, self.clock)

    def new_walk(self, price: Ints | None, depth: int) -> Walk:
        layout, runner = self.layout, self.runner
        used = np.zeros(layout.pieces, np.int64)
        taken = np.zeros(layout.nodes + len(runner.fares.apart), np.int64)
        if runner.closed:
            used[list(runner.closed)] = 1
        if runner.fares.forbidden:
            taken[runner.fares.forbidden] = BARRED
        return Walk(
            np.array([(-1, 0, price is not None, self.step if price is None else 1, 0, 0)], dtype=STATE),
            np.empty(depth, FRAME),
            np.empty((depth, len(VIEWS)), np.int64),
            layout.no_price if price is None else price,
            used,
            taken,
            last_leg=np.zeros(layout.nodes, np.int64),
            crossed=np.zeros(len(layout.crossed), np.int64),
            line=np.empty(layout.nodes, np.int64),
            picks=np.empty(64, np.int64),
        )


class Listing:
    """Lists the `size` routes with the highest net scores, leaving out any that net less than `floor`.

    Standing idle counts as a route. With `most_links`, longer routes are passed over, so that the list
    is a sample and proves nothing. `known` is a net score that some route is known to reach.
    """

    def __init__(
        self,
        walker: Walker,
        price: Ints | None,
        size: int,
        floor: int = NO_FLOOR,
        known: int | None = None,
        most_links: int | None = None,
    ) -> None:
        self.walker, self.price, self.known = walker, price, known
        layout = walker.layout
        depth = min(layout.pieces, most_links or layout.pieces) + 2  # with the token, and the turn back to it
        self._table = np.empty((size, 3), np.int64)
        self.net, self.score, self.slot = self._table.T
        pieces, links = np.empty((size, layout.words), np.int64), np.empty((size, depth), np.int32)
        self.shortlist = Shortlist(self._table.view(ENTRY)[:, 0], pieces, links)
        self.done = False
        self.outlook = layout.no_outlook
        self._stage, self._spent = 0, 0
        self._start(floor)
        if walker.stage > 0:
            self._stage, self._spent = walker.stage - 1, STAGES[walker.stage - 1][0]

    def advance(self, work: int) -> int:
        """Walk on for up to `work` steps, and return how many were made."""
        walker, spent = self.walker, 0
        while spent < work and not self.done:
            if self._stage < len(STAGES) and self._spent >= STAGES[self._stage][0]:
                spent += self._next_stage()
            left = STAGES[self._stage][0] - self._spent if self._stage < len(STAGES) else work
            steps = walk(
                walker.layout.track, walker.rules, self.outlook, self.walk, self.shortlist, min(left, work)
            )
            spent, self._spent = spent + steps, self._spent + steps
            self.done = bool(self.walk.state.item()[-1])
        if self.done:
            walker.stage = self._stage if self._spent * 8 > STAGES[self._stage - 1][0] else self._stage - 1
        return spent

    @property
    def filled(self) -> NDArray[np.bool_]:
        return np.not_equal(self.score, NOTHING)

    def holds_all(self, floor: int) -> bool:
        """Whether all routes that net this much are listed. One left off nets no more than the last."""
        return bool(self.net[-1] < floor)

    def best(self) -> tuple[int, Trail | None] | None:
        """The highest score listed and its route, whether or not the walk is done."""
        place = int(self.score.argmax())
        return None if self.score[place] == NOTHING else (int(self.score[place]), self.trail(place))

    def pieces(self, places: Ints | slice) -> Ints:
        """The track of these routes, as bitsets."""
        return self.shortlist.pieces[self.slot[places]]

    def trail(self, place: int) -> Trail | None:
        """None for standing idle."""
        row = self.shortlist.links[self.slot[place]]
        links: list[int] = row[1 : 1 + row[0]].tolist()
        if TURN in links:
            return links[: links.index(TURN)], links[links.index(TURN) + 1 :]
        return (links, []) if links else None

    def _start(self, floor: int) -> None:
        size, depth = self.shortlist.links.shape
        self.walk = self.walker.new_walk(self.price, depth)
        grain = self.walker.step if self.price is None else 1
        self._table[:] = floor + -floor % grain - grain, NOTHING, 0
        self.slot[:] = np.arange(size)
        if not self.walker.runner.compulsory and floor <= 0:
            # Standing idle takes the last place, a leaf of the heap, where a higher net belongs.
            self._table[-1] = 0, 0, size - 1
            self.shortlist.pieces[-1], self.shortlist.links[-1, 0] = 0, 0

    def _next_stage(self) -> int:
        """Start again with a better outlook. Returns its cost in steps."""
        forecaster, tuning = self.walker.forecaster, STAGES[self._stage][1]
        self._stage, self._spent = self._stage + 1, 0
        if forecaster.cells > MOST_CELLS:
            return 0
        if self.filled.any() and (self.known is None or self.net.max() > self.known):
            self.known = int(self.net.max())
        self.outlook = forecaster.outlook(self.walk.price, self.known, tuning)
        self._start(int(self.net[0]) + (self.score[0] == NOTHING))
        return (tuning + 1) * (forecaster.cells + 2_000)
