"""This module ranks each tile, token and train by how much it raises the best run."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from bestrun.advice import prospects
from bestrun.advice.moves import Pair
from bestrun.advice.planning import Planner
from bestrun.advice.report import Advice
from bestrun.advice.turns import distinct_lays
from bestrun.advice.what_if import WhatIf
from bestrun.result import Result
from bestrun.solving import check_options, solve
from hexgrid.support.errors import expect
from hexgrid.support.limits import Limit
from routes import engines
from routes.clock import Clock, OutOfTime
from routes.model.arguments import check_count
from routes.options import Options
from titles.model.move import Move
from titles.model.position import Position
from titles.rules.offers import legal_moves, train_moves
from titles.rules.track import TrackRules
from titles.snapshot import Snapshot

PLANS = Limit("plans", 100)
Progress = Callable[[int, int | None], None]


def advise(
    position: Position | Snapshot,
    *,
    pair: bool = False,
    plans: int = 0,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Advice:
    """Rank the company's moves. Every gain is exact: it is the difference between two proven best runs.

    `plans` is how many of the best whole turns to find. `progress` is told how many options have been tried,
    and how many there are if that is known.

    >>> import bestrun
    >>> bestrun.advise(bestrun.Position.load("examples/1877.toml")).moves[0].gain
    30
    """
    plans = check_count(plans, "plans", PLANS)
    return _Adviser(position, time_limit, progress).advice(pair, plans)


def best_turns(position: Position | Snapshot, count: int = 3, *, time_limit: float | None = None) -> Advice:
    """Return advice that holds the best whole turns alone.

    >>> import bestrun
    >>> bestrun.best_turns(bestrun.Position.load("examples/1877.toml")).plans[0].gain
    20
    """
    count = check_count(count, "count", PLANS, least=1)
    return _Adviser(position, time_limit, None).advice(False, count, singles=False)


class _Adviser:
    def __init__(
        self, subject: Position | Snapshot, time_limit: float | None, progress: Progress | None
    ) -> None:
        check_options(Options(time_limit=time_limit))
        position = subject.position() if isinstance(subject, Snapshot) else subject
        expect(position, Position, "see Position.from_dict")
        self.clock = Clock(time_limit)
        self.progress = progress or (lambda done, total: None)
        self.clock.wait_for(engines.quick)
        self.notes = prospects.track_notes(position) + prospects.token_notes(position)
        self.on_sale = train_moves(position.state)
        self.notes += prospects.train_notes(position, self.on_sale)
        self.now = self._solve(position)
        self.position = replace(position, doubts=())
        self.supposed: Result | None = None
        if not position.trains and self.on_sale:
            cheapest = min(self.on_sale, key=lambda offer: offer.cost)
            self.supposed = self._solve(self.position.with_trains([cheapest.train or ""]))
        self.moves: list[Move] = []
        self.pair: Pair | None = None

    def _solve(self, position: Position) -> Result:
        return solve(position, time_limit=None if self.clock.left == math.inf else max(self.clock.left, 0))

    def advice(self, pair: bool, plans: int, singles: bool = True) -> Advice:
        base = self.supposed or self.now
        what_if = WhatIf(replace(base.position, doubts=()), base.total, self.clock)
        planner = Planner(what_if, plans, self.progress)
        proven = False
        with suppress(OutOfTime):
            if self.now.cut_short or base.cut_short:
                raise OutOfTime
            if singles:
                self._rank_moves(what_if)
            if pair:
                self._find_pair(what_if)
            if plans:
                planner.search()
            proven = True
        notes = (*self.notes, prospects.cash_note(self.position))
        moves = tuple(sorted(self.moves, key=_merit, reverse=True))
        best_plans = tuple(planner.plans) if plans else None
        return Advice(self.now, moves, self.pair, notes, best_plans, not proven, self.supposed)

    def _rank_moves(self, what_if: WhatIf) -> None:
        moves = [move for move in legal_moves(self.position) if move.kind in ("tile", "token", "train")]
        as_it_is = WhatIf(self.position, self.now.total, self.clock)
        for done, move in enumerate(moves, 1):
            base = as_it_is if move.train else what_if
            self.moves.append(move._replace(gain=base.total_after([move]) - base.total))
            self.progress(done, len(moves))

    def _find_pair(self, what_if: WhatIf) -> None:
        for done, pair in enumerate(_pairs(what_if), 1):
            self.pair = max(self.pair or pair, pair, key=_merit)
            self.progress(done, None)
        if not self.pair and self.position.title.tiles:
            self.notes.append(f"{self.position.company} cannot lay two tiles in this turn.")


def _merit(option: Move | Pair) -> tuple[int, int]:
    return option.gain, -option.cost


def _pairs(what_if: WhatIf) -> Iterator[Pair]:
    rules = TrackRules(what_if.position)
    for first in distinct_lays(rules):
        for second in distinct_lays(rules.after(*first[:3])):
            what_if.clock.check()
            yield Pair((first, second), what_if.total_after((first, second)) - what_if.total)
