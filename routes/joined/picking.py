"""A picker finds the best options of a menu for some slots: by the search, and then if need be by CP-SAT."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hexgrid.support.jit.language import Ints, Ints2D
from routes.clock import OutOfTime
from routes.compile.task import NO_BOUND
from routes.joined.relaxation import Question
from routes.proving import HANDOVER
from routes.search.kernels.cover import FRAME, GAIN, STATE, Cover, Menu, cover_on, price_options

if TYPE_CHECKING:
    from routes.joined.cover_model import CoverModel

SLICE = 200_000  # steps between looks at the clock
FIRST_WORK = 30_000  # steps before any prices are worked out
FIRST_WORK_PER_OPTION = 4
GROWTH = 8  # of the steps allowed, from one round to the next
DESCENT = 60  # steps towards better prices in each round
STEPS_PER_LOOK = 5  # of those, between looks at the clock
PATIENCE = 5  # steps without a better bound, before the stride is shortened
MOMENTUM = 0.6


class Slot(NamedTuple):
    """This many picks are made among these options, for as many like trains or chains."""

    options: Ints
    picks: int
    may_go_anywhere: bool = False  # as a chain of several trains may, between its ends


Picks = list[int]  # an option for each pick, slot by slot


class Picker:
    """Each better answer is put to `accepts`, which may turn it down for its first `checked` picks."""

    def __init__(self, question: Question, menu: Menu, visits: Ints2D) -> None:
        """`visits` has the stops that each option may visit, or no columns if routes need not meet."""
        self.visits = visits
        self.question = question
        self.menu = menu
        self.step = int(np.gcd.reduce(np.concatenate((menu.own, menu.worths)))) or 1
        self.prices = menu.worths.copy()  # they are kept, since the next slots are much like the last
        self.score = 0  # the score to beat
        self.engine = "cpsat" if question.options.engine == "cpsat" else "search"

    @property
    def needed(self) -> int:
        return self.score - self.score % self.step + self.step

    def improve(self, slots: Sequence[Slot], checked: int, accepts: Callable[[Picks], bool]) -> None:
        """Raise `score` to that of the best picks that are accepted, or raise `OutOfTime`."""
        options = self.question.options
        allowed = {"auto": HANDOVER, "search": math.inf, "cpsat": 0}[options.engine]
        work = FIRST_WORK + FIRST_WORK_PER_OPTION * sum([len(slot.options) * slot.picks for slot in slots])
        while work < allowed:
            slots, _ = self._sifted(slots, self.prices)
            if not slots or self._search(slots, checked, accepts, work):
                return
            slots = self._reprice(slots)
            work *= GROWTH
        if slots:
            self.engine = "cpsat"
            self._by_cpsat(slots, checked, accepts)

    def bound(self, slots: Sequence[Slot]) -> int:
        """Return a score that no picks exceed."""
        worths = self.menu.worths
        return min(self._scores(slots, prices)[1] for prices in (self.prices, worths, 0 * worths))

    def _scores(self, slots: Sequence[Slot], prices: Ints) -> tuple[list[Ints], int]:
        """Return what each slot's options score at these prices, and the bound that follows."""
        scores = [np.empty(len(slot.options), np.int64) for slot in slots]
        bound = int((self.menu.worths - prices).sum())
        for slot, own in zip(slots, scores, strict=True):
            price_options(self.menu, prices, slot.options, own)
            bound += int(own.max()) * slot.picks
        return scores, bound

    def _sifted(self, slots: Sequence[Slot], prices: Ints) -> tuple[list[Slot], int]:
        """Return the bound, and the options that could still serve, best first. With none, no slots."""
        scores, bound = self._scores(slots, prices) if slots else ([], 0)
        if bound < self.needed:
            return [], bound
        sifted = []
        for slot, own in zip(slots, scores, strict=True):
            kept = np.flatnonzero(own >= own.max() - (bound - self.needed))
            sifted.append(slot._replace(options=slot.options[kept[np.argsort(-own[kept], kind="stable")]]))
        return sifted, bound

    def _reprice(self, slots: Sequence[Slot]) -> list[Slot]:
        """Lower the bound by subgradient descent, and return the slots as the best prices leave them."""
        menu = self.menu
        lowest = np.where(menu.exclusive, -np.inf, 0.0)
        prices = self.prices.astype(np.float64)
        heading = np.zeros(len(prices))
        best = NO_BOUND
        stride = 1.0
        stalled = 0
        for step in range(DESCENT):
            if step % STEPS_PER_LOOK == 0:
                self.question.clock.check()
            rounded = prices.round().astype(np.int64)
            scores, bound = self._scores(slots, rounded)
            stalled += 1
            if bound < best:
                best, self.prices, stalled = bound, rounded, 0
            elif stalled == PATIENCE:
                stride, stalled = stride / 2, 0
            excess = np.full(len(prices), -1.0)
            for slot, own in zip(slots, scores, strict=True):
                option = slot.options[own.argmax()]
                excess[menu.items[menu.starts[option] : menu.starts[option + 1]]] += slot.picks
            heading = excess + MOMENTUM * heading
            heading[np.where(heading < 0, prices >= menu.worths, prices <= lowest)] = 0
            if bound < self.needed or not heading.any():
                break
            length = stride * (bound - self.score) / np.square(heading).sum()
            prices = (prices - length * heading).clip(np.maximum(lowest, -best), menu.worths)
        return self._sifted(slots, self.prices)[0]

    def _search(
        self, slots: Sequence[Slot], checked: int, accepts: Callable[[Picks], bool], work: int
    ) -> bool:
        """Search for about this many steps, and return whether that was enough."""
        cover = self._new_cover(slots)
        state = cover.state[0]
        while work > 0 and not state["done"]:
            self.question.clock.check()
            state["needed"] = self.needed
            work -= cover_on(self.menu, cover, min(work, SLICE))
            if not state["found"]:
                continue
            if accepts(cover.options[cover.frames["pick"][:-1]].tolist()):
                self.score = int(cover.frames["score"][-1])
            else:
                cover.frames["next"][checked:] = len(cover.options)
        return bool(state["done"])

    def _new_cover(self, slots: Sequence[Slot]) -> Cover:
        lists = [slot.options for slot in slots for _ in range(slot.picks)]
        twins = [pick > 0 for slot in slots for pick in range(slot.picks)]
        sizes = np.array(list(map(len, lists)))
        options = np.concatenate(lists)
        places, hopes = np.empty((2, len(lists), len(options)), np.int64)
        places[0] = np.arange(len(options))
        hopes[0] = NO_BOUND
        ends = np.tile(sizes.cumsum(), (len(lists), 1))
        visits = self.visits[options]
        visits[np.repeat([slot.may_go_anywhere for slot in slots for _ in range(slot.picks)], sizes)] = -1
        return Cover(
            np.array([(-1, 0, self.question.min_subsidy, 0, 0, 0)], STATE),
            np.zeros(len(lists) + 1, FRAME),
            options,
            ends[0] - sizes,
            np.array(twins, np.int64),
            visits,
            self.prices,
            places,
            hopes,
            ends,
            np.zeros_like(self.prices),
            np.empty_like(self.prices),
            np.empty((len(lists) + 1, visits.shape[1]), np.int64),
            np.empty(len(options), GAIN),
            np.empty(len(lists) + 1, GAIN),
        )

    def _by_cpsat(self, slots: Sequence[Slot], checked: int, accepts: Callable[[Picks], bool]) -> None:
        asked = self.question
        new_model = asked.clock.wait_for(_cover_model)
        model = new_model(self.menu, [slot[:2] for slot in slots], self.score, asked.min_subsidy, asked.clock)
        while True:
            picks, score, is_finished = model.solve(asked.options.workers)
            is_refused = bool(picks) and not accepts(picks)
            if picks and not is_refused:
                self.score = score
            if not is_finished:
                raise OutOfTime
            if not is_refused:
                return
            model.forbid(picks[:checked])


def _cover_model() -> "type[CoverModel]":
    from routes.joined.cover_model import CoverModel

    return CoverModel
