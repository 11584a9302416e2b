"""This module ranks each tile, token and train by how much it raises the best run."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property

from bestrun.advice.caveats import caveats
from bestrun.advice.moves import Pair, Threat
from bestrun.advice.planning import Planner
from bestrun.advice.purchases import first_train, for_next_run, supposing
from bestrun.advice.report import Advice, ahead
from bestrun.advice.rivals import Rivals, worst_threat
from bestrun.advice.turns import Turn, distinct_lays, next_turn, with_any_cash, with_deals
from bestrun.advice.what_if import WhatIf
from bestrun.result import Result
from bestrun.solving import check_options, solve
from hexgrid.support.errors import expect
from hexgrid.support.limits import Limit
from routes import engines, solver
from routes.clock import Clock, OutOfTime
from routes.model.arguments import check_count
from routes.options import Options
from titles.model.move import Move
from titles.model.position import Position
from titles.rules.moves import after
from titles.rules.offers import legal_moves
from titles.rules.omissions import way_to_more_cash
from titles.rules.track import TrackRules
from titles.snapshot import Snapshot

PLANS = Limit("plans", 100)
GRACE = 1.0  # seconds
PLANNING = 60  # seconds for whole turns if no limit is given, since some would take hours
DEAL = "a private that only another player can sell"
TURNS = Limit("turns for a plan", 2)
Progress = Callable[[int, int | None], None]


def advise(
    position: Position | Snapshot,
    *,
    pair: bool = False,
    plans: int = 0,
    rivals: bool = False,
    turns: int = 1,
    threats: bool = False,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Advice:
    """Rank the company's moves. Every gain is exact: it is the difference between two proven best runs.

    `plans` is how many of the best whole turns to find, for which `best_turns` explains `rivals` and `turns`.
    `progress` is told how many options have been tried, and how many there are if that is known.

    >>> import bestrun
    >>> bestrun.advise(bestrun.Position.load("examples/1877.toml")).moves[0].gain
    90
    """
    plans = check_count(plans, "plans", PLANS)
    adviser = Adviser(position, time_limit, progress)
    adviser.rank_moves(pair, threats)
    if plans:
        adviser.find_plans(plans, rivals, turns)
        adviser.add_rivals()
    return adviser.advice()


def best_turns(
    position: Position | Snapshot,
    count: int = 3,
    *,
    rivals: bool = False,
    turns: int = 1,
    time_limit: float | None = None,
) -> Advice:
    """Return advice that holds the best whole turns alone.

    With `rivals` they are ranked by their gain less the other companies'. With two `turns`, each also has the
    next turn's moves, and gains in the run after those.

    >>> import bestrun
    >>> bestrun.best_turns(bestrun.Position.load("examples/1877.toml")).plans[0].gain
    20
    """
    count = check_count(count, "count", PLANS, least=1)
    adviser = Adviser(position, time_limit, None)
    adviser.find_plans(count, rivals, turns)
    return adviser.advice()


class Adviser:
    """An adviser gathers its advice part by part. A part that runs out of time keeps what it has."""

    def __init__(
        self, subject: Position | Snapshot, time_limit: float | None, progress: Progress | None
    ) -> None:
        check_options(Options(time_limit=time_limit))
        position = subject.position() if isinstance(subject, Snapshot) else subject
        expect(position, Position, "see Position.from_dict")
        self.clock = Clock(time_limit)
        self.progress = progress or (lambda done, total: None)
        self.clock.wait_for(engines.quick)
        now = self._solve(position)
        self.position = replace(position, doubts=())
        if self.position.source.doubts:
            self.position = Position.of(self.position.state)
        supposed = None
        if not (position.trains or position.turn.has_run) and (train := first_train(self.position)):
            supposed = self._solve(supposing(self.position, train))
        self.base = supposed or now
        self.found = Advice(now, supposed=supposed, cut_short=now.cut_short or self.base.cut_short)
        self.runner = supposed.position if supposed else self.position
        """Tiles and tokens are ranked for this position, which has a train if the company can get one."""

    def advice(self) -> Advice:
        found = self.found
        advised = [move for move in found.moves if move.gain > 0]
        advised += [move for plan in found.plans or () for move in plan.moves]
        return replace(found, notes=(*caveats(self.position, advised), *found.notes))

    def limit_time(self, seconds: float) -> None:
        """Give the parts that are yet to come this long."""
        self.clock = Clock(seconds)

    def rank_moves(self, pair: bool, threats: bool) -> None:
        ranked: list[Move] = []
        with self._in_time():
            self._check_base()
            what_if = WhatIf(self.runner, self.base.total, self.clock)
            as_it_is = WhatIf(self.position, self.found.now.total, self.clock)
            moves = [move for move in legal_moves(self.position) if move.kind != "loan"]
            for done, move in enumerate(moves, 1):
                if move.train:
                    gain = as_it_is.total_after([move]) - self._next_total
                else:
                    gain = what_if.total_after([move]) - what_if.total
                ranked.append(move._replace(gain=gain))
                self.progress(done, len(moves))
            if pair:
                self._find_pair(what_if)
            if threats:
                self._find_threats()
        self.found = replace(self.found, moves=tuple(sorted(ranked, key=_merit, reverse=True)))

    def find_plans(self, count: int, rivals: bool, turns: int) -> None:
        turns = check_count(turns, "turns", TURNS, least=1)
        self.found = replace(self.found, plans=(), turns=turns, by_net_gain=rivals)
        if self.position.turn.has_run and turns == 1:
            return
        if self.clock.left == math.inf:
            self.limit_time(PLANNING)
        with self._in_time():
            self._check_base()
            position = self.runner
            total = self.base.total
            if turns > 1:
                position = ahead(position)
                total = total if self.found.supposed else self._next_total
            others = Rivals(position, self.clock) if rivals else None
            planner = Planner(position, total, count, self.clock, others, turns)
            try:
                if turns > 1:
                    self._turn_by_turn(planner)
                planner.search(self.progress)
            except OutOfTime:
                self.found = replace(self.found, bound=planner.bound)
                raise
            finally:
                self.found = replace(self.found, plans=tuple(planner.plans), untried=planner.untried())
            self._look_beyond(planner)

    def _look_beyond(self, planner: Planner) -> None:
        """See whether raising cash, or a deal with another player, would beat the plans."""
        position = planner.position
        turns = self.found.turns

        def outdone(position: Position) -> Planner:
            other = Planner(position, planner.total, 1, self.clock, planner.rivals, turns, planner.best)
            other.search()
            return other

        if turns == 1 and way_to_more_cash(position):
            position = with_any_cash(position)
            if planner.is_short_of_cash and (plans := outdone(position).plans):
                self.found = replace(self.found, with_more_cash=plans[0])
                return
        if (dealing := with_deals(position)) and (
            (other := outdone(dealing)).plans or set(other.untried()).difference(self.found.untried)
        ):
            self.found = replace(self.found, untried=(*self.found.untried, DEAL))

    def add_rivals(self) -> None:
        """Work out what each plan does to the rivals. Plans that were cut short get a moment more for it."""
        if self.found.by_net_gain or not self.found.plans:
            return
        rivals = Rivals(self.runner, Clock(GRACE) if self.found.cut_short else self.clock)
        with suppress(OutOfTime):
            plans = [plan._replace(rivals=rivals.gains(self.found.after(plan))) for plan in self.found.plans]
            self.found = replace(self.found, plans=tuple(plans))

    @contextmanager
    def _in_time(self) -> Iterator[None]:
        try:
            yield
        except OutOfTime:
            self.found = replace(self.found, cut_short=True)

    def _check_base(self) -> None:
        if self.found.now.cut_short or self.base.cut_short:
            raise OutOfTime

    def _solve(self, position: Position) -> Result:
        return solve(position, time_limit=None if self.clock.left == math.inf else max(self.clock.left, 0))

    @cached_property
    def _next_total(self) -> int:
        """Trains are bought after this turn's run, so they gain over the next."""
        position = for_next_run(self.position)
        total = self.found.now.total
        if position != self.position:
            total = solver.best_total(position.problem(), clock=self.clock)
        if total != self.found.now.total:
            self.found = replace(self.found, next_total=total)
        return total

    def _turn_by_turn(self, planner: Planner) -> None:
        """Give a search of two turns a plan to begin with: the best turn, and the best after that."""
        first = self._best_turn(planner.position)
        second = self._best_turn(next_turn(first.position))
        planner.record(Turn(second.position, first.moves, second.moves))

    def _best_turn(self, position: Position) -> Turn:
        turn = Turn(position)
        if position.turn.has_run:
            return turn
        planner = Planner(position, solver.best_total(position.problem(), clock=self.clock), 1, self.clock)
        planner.search()
        for move in [move for plan in planner.plans for move in plan.moves]:
            turn = turn.then(move, Position.of(after(turn.position.state, move)))
        return turn

    def _find_pair(self, what_if: WhatIf) -> None:
        for done, pair in enumerate(_pairs(what_if), 1):
            self.found = replace(self.found, pair=max(self.found.pair or pair, pair, key=_merit))
            self.progress(done, None)
        if not self.found.pair and self.position.title.tiles:
            self.found = replace(
                self.found, notes=(f"{self.position.company} cannot lay two tiles in this turn.",)
            )

    def _find_threats(self) -> None:
        threats: list[Threat] = []
        self.found = replace(self.found, threats=())
        for rival in self.position.source.companies:
            if rival != self.position.company and self.position.board.homes(rival):
                threats += filter(None, [worst_threat(self.runner, self.base.total, rival, self.clock)])
                self.found = replace(self.found, threats=tuple(sorted(threats, key=lambda each: -each.loss)))


def _merit(option: Move | Pair) -> tuple[int, int]:
    return option.gain, -option.cost


def _pairs(what_if: WhatIf) -> Iterator[Pair]:
    rules = TrackRules(what_if.position)
    for first in distinct_lays(rules):
        for second in distinct_lays(rules.after(*first[:3])):
            what_if.clock.check()
            yield Pair((first, second), what_if.total_after((first, second)) - what_if.total)
