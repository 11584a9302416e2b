"""This module finds the best whole turns, by branch and bound over the options of a turn.

A *branch* holds the turns that have all its picked options and any of its spare ones. One search, with all of
those on the board at once, bounds them all. The branch with the highest bound is taken next.
"""

import heapq
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import TypeVar

from bestrun.advice.listing import LAY
from bestrun.advice.moves import Plan
from bestrun.advice.options import Option, relaxed
from bestrun.advice.prospects import Prospects
from bestrun.advice.rivals import Rivals
from bestrun.advice.turns import Turn, TurnFinder
from bestrun.advice.unions import NoUnion
from hexgrid.support.errors import BadInput
from routes import engines, solver
from routes.clock import Clock, OutOfTime
from routes.model.run import Run
from titles.model.position import Position
from titles.rules.omissions import Outlook, omissions

FEW_UNIONS = 8  # a board with no more is always tried, and for longer
SHRINK = 0.7  # a board that proves too hard cuts the limit on unions to this share of its own
GROWTH = 1.03  # and each later board raises the limit again
EFFORT = 30  # slices of search for a board with few unions, besides those that the real board needs
GUESS_EVERY = 64  # branches, so that there are good plans to show if time runs out
T = TypeVar("T")
Sites = frozenset[Hashable]


@dataclass(frozen=True)
class _Branch:
    picked: tuple[Option, ...]
    spare: tuple[Option, ...]
    bound: float = math.inf
    is_narrowed: bool = True
    required: tuple[Option, ...] = ()
    """If any are given, each turn has one of these spare options, which exclude each other."""
    has_new_tile: bool = False
    """It is true if it differs from the branch before it only in that one option's tile is settled."""
    used: tuple[Option, ...] | None = None
    """The best run of the relaxed board relies on these spare options. It is None until that is found."""

    @property
    def sites(self) -> Sites:
        return frozenset(
            [each.site for each in self.picked if not each.move or each.move.kind != "destination"]
        )


class _Effort(Clock):
    """This also runs out after so many looks at it, which come one to a slice. First passes are free."""

    def __init__(self, clock: Clock, looks: float) -> None:
        super().__init__(clock.left)
        self.clock = clock
        self.allowed = looks
        self.looks = 0
        self.is_counting = False

    def check(self) -> None:
        self.clock.check()
        self.looks += self.is_counting
        if self.looks > self.allowed:
            raise OutOfTime

    def wait_for(self, load: Callable[[], T]) -> T:
        self.is_counting = load is not engines.quick
        if self.is_counting and not self.allowed:
            raise OutOfTime
        return super().wait_for(lambda: self.clock.wait_for(load))


class Planner:
    """`plans` are the best so far, whenever time runs out. Each beats every plan on a part of its sites.

    With `rivals`, plans are ranked by their gain less the rivals'. Only those with more merit than `to_beat`
    are looked for.
    """

    def __init__(
        self,
        position: Position,
        total: int,
        wanted: int,
        clock: Clock,
        rivals: Rivals | None = None,
        turns: int = 1,
        to_beat: int = 0,
    ) -> None:
        self.position = position
        self.total = total
        self.wanted = wanted
        self.to_beat = to_beat
        self.clock = clock
        self.rivals = rivals
        self.prospects = Prospects(position, turns, minds_rivals=rivals is not None)
        self.finder = TurnFinder(position, turns, self.prospects.lister.stand_ins, clock)
        self.plans: list[Plan] = []
        self._found: dict[Sites, Plan] = {}
        self._queue: list[tuple[float, int, int, int, _Branch]] = []
        self._numbers = count()
        self._max_unions = math.inf

    @property
    def best(self) -> int:
        """This is the merit of the best plan: its gain, less the rivals' if they count."""
        return max([0, *map(self._merit, self.plans)])

    @property
    def bound(self) -> int | None:
        """No turn has more merit than this. It is None while some have no bound."""
        bound = max([each[-1].bound for each in self._queue], default=math.inf)
        return None if bound == math.inf else max(int(bound), self.best)

    @property
    def is_short_of_cash(self) -> bool:
        """It is true if the search has passed over something that the company cannot pay for."""
        return self.prospects.is_short_of_cash or self.finder.is_short_of_cash

    def untried(self) -> tuple[str, ...]:
        """Return, after the search, each way to raise the run that no plan has tried."""
        prospects = self.prospects
        outlook = Outlook(prospects.reach, self.is_short_of_cash, prospects.may_arrive)
        found = list(omissions(self.position, outlook))
        return (*found, *[f"the track beyond {hex}" for hex in sorted(prospects.untraced)])

    def search(self, progress: Callable[[int, int | None], None] | None = None) -> None:
        self._push(_Branch(self.prospects.compulsory, self.prospects.options, is_narrowed=False))
        for done in count(1):
            if not self._queue or self._queue[0][-1].bound <= self._least_to_rank(self._queue[0][-1]):
                return
            self.clock.check()
            branch = heapq.heappop(self._queue)[-1]
            try:
                if done % GUESS_EVERY == 0 and (done & (done - 1) == 0 or self.finder.turns > 1):
                    self._guess(branch)
                for each in self._step(branch):
                    self._push(each)
            except OutOfTime:
                self._push(branch)
                raise
            if progress:
                progress(done, None)

    def record(self, turn: Turn) -> int:
        """Keep a legal turn as a plan, if it is worth one, and return its merit."""
        total = solver.best_total(turn.position.problem(), clock=self.clock)
        plan = Plan(turn.moves, total - self.total, turn.later)
        if self.rivals:
            plan = plan._replace(rivals=self.rivals.gains(turn.position))
        merit = self._merit(plan)
        sites = turn.sites
        known = self._found.get(sites)
        if merit > self.to_beat and (known is None or self._rank(plan) < self._rank(known)):
            self._found[sites] = plan
            worthy = [each for key, each in self._found.items() if self._merit(each) > self._best_part(key)]
            self.plans = sorted(worthy, key=self._rank)[: self.wanted]
        return merit

    def _merit(self, plan: Plan) -> int:
        return plan.net_gain if self.rivals else plan.gain

    def _rank(self, plan: Plan) -> tuple[int, int, int]:
        return -self._merit(plan), plan.cost, len(plan.moves)

    def _best_part(self, sites: Sites) -> int:
        return max([0, *[self._merit(plan) for key, plan in self._found.items() if key < sites]])

    def _least_to_rank(self, branch: _Branch) -> int:
        """Return what a turn of the branch must beat to be among the plans."""
        if len(self.plans) < self.wanted:
            return self.to_beat
        return self._to_beat(self.plans[-1], branch)

    def _least_to_count(self, branch: _Branch) -> int:
        """Return what a turn of the branch must beat to be better than the plans on its own sites."""
        sites = branch.sites
        floor = self._best_part(sites)
        if sites in self._found:
            return max(floor, self._to_beat(self._found[sites], branch))
        return floor

    def _to_beat(self, plan: Plan, branch: _Branch) -> int:
        may_be_cheaper = self.prospects.least_cost(branch.picked) < plan.cost
        return self._merit(plan) - may_be_cheaper

    def _push(self, branch: _Branch) -> None:
        cost = self.prospects.least_cost(branch.picked)
        heapq.heappush(self._queue, (-branch.bound, cost, len(branch.picked), -next(self._numbers), branch))

    def _step(self, branch: _Branch) -> Iterator[_Branch]:
        """Yield the branch with a better bound, or the parts of it that are still of interest."""
        floor = self._least_to_count(branch)
        if branch.bound <= floor:
            return
        if branch.used is not None and branch.is_narrowed:
            yield from self._split(branch, branch.used)
            return
        # Most branches with a new tile fail their bound, which is quicker to find than their reach.
        if not branch.is_narrowed and (branch.used is not None or not branch.has_new_tile):
            if narrowed := self._narrowed(branch):
                yield from self._step(narrowed)
            return
        if any(option.is_unbounded and not option.is_settled for option in branch.picked):
            yield from self._by_tile(branch)
        elif unbounded := [option for option in branch.spare if option.is_unbounded]:
            yield from self._by_option(branch, unbounded)
        else:
            yield from self._bounded(branch, floor)

    def _narrowed(self, branch: _Branch) -> _Branch | None:
        spare = self.prospects.narrowed(branch.picked, branch.spare, branch.required)
        if spare is None:
            return None
        required = tuple([option for option in branch.required if option in spare])
        if branch.required and not required:
            return None
        used = branch.used
        if used and not all(option in spare for option in used):
            used = None
        return replace(branch, spare=spare, required=required, used=used, is_narrowed=True)

    def _bounded(self, branch: _Branch, floor: int) -> Iterator[_Branch]:
        least = max(floor, self._least_to_rank(branch))
        if not branch.spare:
            bound = self._bound(branch.picked, least)
            used: tuple[Option, ...] = ()
        else:
            base = self._base(branch.picked)
            try:
                run = self._run_over(branch, base + least)
            except OutOfTime:
                self.clock.check()
                yield from self._in_parts(branch)
                return
            bound = run.total - base if run else least
            used = self._used_by(run, branch.spare) if run else ()
        if bound > least:
            yield replace(branch, bound=min(bound, branch.bound), used=used)
        elif least > floor:  # the plan that it failed to beat may yet give way to a part of itself
            yield replace(branch, bound=least)

    def _used_by(self, run: Run, spare: tuple[Option, ...]) -> tuple[Option, ...]:
        board = self.position.board
        used = [each for each in spare if each.is_used_by(run, board)]
        needed = [each for each in used if not each.is_idle_token(run, board, self.position.company)]
        return tuple(needed or used)

    def _run_over(self, branch: _Branch, floor: int) -> Run | None:
        """Search the branch's relaxed board. Raise `OutOfTime` if that is, or is likely to be, too hard."""
        try:
            unions = self.prospects.unions(branch.picked, branch.spare, branch.required)
        except NoUnion:
            raise OutOfTime from None
        size = len(unions)
        self._max_unions *= GROWTH
        if size > self._max_unions:
            raise OutOfTime
        looks = 2 * self._real_effort
        if size <= FEW_UNIONS:
            looks += EFFORT
        try:
            problem = relaxed(self.position, branch.picked, branch.spare, unions).problem()
            return solver.run_over(problem, floor, _Effort(self.clock, looks))
        except (BadInput, OutOfTime):  # so much track at once can pass a limit on input
            self._max_unions = max(SHRINK * size, FEW_UNIONS)
            raise OutOfTime from None

    @cached_property
    def _real_effort(self) -> int:
        effort = _Effort(self.clock, math.inf)
        solver.run_over(self.position.problem(), self.total, effort)
        return effort.looks

    def _base(self, picked: Sequence[Option]) -> int:
        """Return the total that has no merit, given the least that these options add to the rivals' runs."""
        if not self.rivals:
            return self.total
        settled = [option for option in picked if option.is_settled]
        return self.total + sum(self.rivals.gains(relaxed(self.position, settled)).values())

    def _bound(self, picked: Sequence[Option], floor: int) -> int:
        base = self._base(picked)
        problem = relaxed(self.position, picked, (), self.prospects.unions(tuple(picked))).problem()
        return solver.best_total(problem, at_least=max(base + floor, 0), clock=self.clock) - base

    def _split(self, branch: _Branch, used: tuple[Option, ...]) -> Iterator[_Branch]:
        if used:
            everywhere = [option for option in used if option.pays_anywhere]
            lays = [option for option in used if LAY in option.uses]  # each leaves the least to search
            yield from self._by_option(branch, everywhere[:1] or lays or used)
        elif not all(option.is_settled for option in branch.picked):
            yield from self._by_tile(branch)
        elif turn := self.finder.cheapest(branch.picked):
            if self.record(turn) < branch.bound:
                yield from self._by_option(branch, branch.spare, or_none=False)
        else:
            helpers = self.prospects.helpers(branch.picked, branch.spare)
            yield from self._by_option(branch, helpers, or_none=False)

    def _in_parts(self, branch: _Branch) -> Iterator[_Branch]:
        """Split a branch that has no bound of its own, by halves of some options that exclude each other."""
        if everywhere := [option for option in branch.spare if option.pays_anywhere]:
            yield from self._by_option(branch, everywhere[:1])
            return
        options = branch.required or self.prospects.exclusive(branch.picked, branch.spare)
        if len(options) < 2:
            lays = [option for option in branch.spare if LAY in option.uses and not option.is_remote]
            yield from self._by_option(branch, options or lays or branch.spare)
            return
        others = tuple([option for option in branch.spare if option not in options])
        for half in (options[::2], options[1::2]):
            yield _Branch(branch.picked, (*half, *others), branch.bound, False, half)
        if not branch.required:
            yield _Branch(branch.picked, others, branch.bound, False)

    def _by_option(
        self, branch: _Branch, options: Sequence[Option], or_none: bool = True
    ) -> Iterator[_Branch]:
        """Yield a branch for each of the options, without those before it, and one with none of them."""
        spare = list(branch.spare)
        for option in sorted(options, key=lambda option: (-len(option.uses), option.is_remote)):
            spare.remove(option)
            needed = [each for each in option.needs if each not in branch.picked]
            if all(each in spare for each in needed):
                rest = tuple([each for each in spare if each not in needed])
                required = () if option in branch.required else branch.required
                yield _Branch((*branch.picked, *needed, option), rest, branch.bound, False, required)
        if or_none:
            yield _Branch(branch.picked, tuple(spare), branch.bound, False, branch.required)

    def _by_tile(self, branch: _Branch) -> Iterator[_Branch]:
        unsettled = [option for option in branch.picked if not option.is_settled]
        option = min(unsettled, key=lambda option: (not option.is_unbounded, option.is_remote))
        others = [each for each in branch.picked if each is not option]
        for single in option.one_by_one():
            yield _Branch(
                (*others, single), branch.spare, branch.bound, False, branch.required, has_new_tile=True
            )

    def _guess(self, branch: _Branch) -> None:
        """Try the branch's picked options alone, each with the tile that looks best."""
        picked = list(branch.picked)
        if any(option.lays and not option.track for option in picked):
            return
        for number, option in enumerate(branch.picked):
            if not option.is_settled:
                choices = [(*picked[:number], each, *picked[number + 1 :]) for each in option.one_by_one()]
                picked = list(max(choices, key=lambda each: self._bound(each, 0)))
        if turn := self.finder.cheapest(tuple(picked)):
            self.record(turn)
