"""This CP-SAT model picks options of a menu. An item is earned once, and only if some pick has it."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from hexgrid.support.jit.language import Ints
from routes.clock import Clock
from routes.cpsat.earnings import Terms, total
from routes.cpsat.engine import UNINTERRUPTIBLE
from routes.cpsat.running import Attempt
from routes.cpsat.scale import Scale
from routes.search.kernels.cover import Menu


class CoverModel:
    def __init__(
        self, menu: Menu, slots: Sequence[tuple[Ints, int]], floor: int, min_subsidy: int, clock: Clock
    ) -> None:
        """Each slot is its options, and how many picks it makes. The picks must score more than `floor`."""
        self.menu = menu
        self.clock = copy(clock)  # the time kept back is this model's alone
        self.model = model = CpModel()
        self.slots: list[dict[int, IntVar]] = []  # by option: how often it is picked
        self.slot_of = [number for number, (_, picks) in enumerate(slots) for _ in range(picks)]
        tick = self.clock.keeping_back(UNINTERRUPTIBLE)
        having: dict[int, list[IntVar]] = defaultdict(list)
        terms: Terms = []
        for options, picks in slots:
            counts = {}
            for option in options.tolist():
                tick()
                counts[option] = model.new_int_var(0, picks, "")
                terms.append((counts[option], int(menu.own[option])))
                for item in self._items_of(option):
                    having[item].append(counts[option])
            model.add(LinearExpr.sum(list(counts.values())) == picks)
            self.slots.append(counts)
        earned = {item: model.new_bool_var("") for item in having}
        for item, counted in having.items():
            tick()
            picked = LinearExpr.sum(counted)
            model.add(earned[item] == picked if menu.exclusive[item] else earned[item] <= picked)
        terms += [(flag, int(menu.worths[item])) for item, flag in earned.items()]
        model.add(total([(flag, int(menu.subsidies[item])) for item, flag in earned.items()]) >= min_subsidy)
        scale = Scale(terms)
        score = total([(variable, scale.down(amount)) for variable, amount in terms if amount])
        model.add(score > scale.down(floor))
        model.maximize(score)

    def solve(self, workers: int) -> tuple[list[int], int, bool]:
        """Return the best picks that were found, if any, their score, and whether there are no better."""
        attempt = Attempt(self.model, self.clock, workers)
        attempt.run()
        is_finished = attempt.finished  # this is read first, since the solver may still be running
        if not (solution := attempt.solution):
            return [], 0, is_finished
        picks = [
            option for slot in self.slots for option in slot for _ in range(solution[slot[option].index])
        ]
        items = sorted({item for option in picks for item in self._items_of(option)})
        return picks, int(self.menu.own[picks].sum() + self.menu.worths[items].sum()), is_finished

    def forbid(self, picks: Sequence[int]) -> None:
        """Rule out making these first picks together. No slot may pick one of them twice."""
        counts = [self.slots[slot][option] for slot, option in zip(self.slot_of, picks, strict=False)]
        self.model.add(LinearExpr.sum(counts) < len(picks))

    def _items_of(self, option: int) -> list[int]:
        items: list[int] = self.menu.items[self.menu.starts[option] : self.menu.starts[option + 1]].tolist()
        return items
