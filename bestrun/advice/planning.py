"""This module finds the best whole turn: the lays and the token that raise the run most together.

Turns that make the same changes to the routes are one *outcome*, of which only the cheapest is searched.
"""

from collections.abc import Callable, Hashable, Iterator
from itertools import combinations
from typing import NamedTuple

from bestrun.advice import prospects
from bestrun.advice.moves import Plan, cost_of
from bestrun.advice.turns import DraftFinder
from bestrun.advice.what_if import WhatIf, made
from titles.model.move import Move
from titles.model.position import Position
from titles.rules.offers import token_moves


class _Outcome(NamedTuple):
    moves: tuple[Move, ...]
    position: Position
    noticed: Hashable


class Planner:
    """`plans` are the best so far, whenever time runs out."""

    def __init__(self, what_if: WhatIf, count: int, progress: Callable[[int, int | None], None]) -> None:
        self.what_if = what_if
        self.count = count
        self.progress = progress
        self.finder = DraftFinder(what_if.position, what_if.clock)
        self.plans: list[Plan] = []
        self._gains: dict[frozenset[Hashable], int] = {}
        """This holds the gain of each turn that has beaten all its own parts, by its moves."""

    def search(self) -> None:
        for done, outcome in enumerate(self._outcomes(), 1):
            tokens = token_moves(outcome.position)
            tokens = [token for token in tokens if self.finder.can_pay((*outcome.moves, token))]
            if not tokens or self._might_gain(outcome, tokens, self._floor(outcome.moves)):
                self._weigh(outcome)
                self._try_tokens(outcome, tokens)
            self.progress(done, None)

    def _outcomes(self) -> Iterator[_Outcome]:
        """Yield each outcome, once for each number of lays that makes it cheaper than fewer do."""
        cheapest: dict[Hashable, int] = {}
        for turns in self.finder.by_length():
            outcomes: dict[Hashable, _Outcome] = {}
            for moves, rules, _ in turns:
                self.what_if.clock.check()
                noticed = self.what_if.noticed(rules.position, moves)
                cost = cost_of(moves)
                if cost < cheapest.get(noticed, cost + 1):
                    cheapest[noticed] = cost
                    outcomes[noticed] = _Outcome(moves, rules.position, noticed)
            yield from outcomes.values()

    def _try_tokens(self, outcome: _Outcome, tokens: list[Move]) -> None:
        """Weigh the tokens. Those with the least to beat are ruled out together, where they can be."""
        floors = {token: self._floor((*outcome.moves, token)) for token in tokens}
        least = min(floors.values(), default=0)
        alike = [token for token in tokens if floors[token] == least]
        if 1 < len(alike) < len(tokens) and not self._might_gain(outcome, alike, least):
            tokens = [token for token in tokens if token not in alike]
        for token in tokens:
            moves = (*outcome.moves, token)
            after = made(outcome.position, [token])
            self._weigh(_Outcome(moves, after, self.what_if.noticed(after, moves)))

    def _might_gain(self, outcome: _Outcome, tokens: list[Move], floor: int) -> bool:
        """Where a token can only help, no one of them gains more than all of them at once."""
        if not prospects.can_only_help(outcome.position, tokens):
            return True
        with_all = prospects.with_tokens(outcome.position, tokens)
        return self.what_if.is_over(with_all, self.what_if.total + floor)

    def _floor(self, moves: tuple[Move, ...]) -> int:
        """A turn is a plan only if it gains more than each of its parts, and enough to be among the best."""
        deeds = [move.deed for move in moves]
        parts = (frozenset(part) for size in range(len(moves)) for part in combinations(deeds, size))
        floor = max([0, *(self._gains.get(part, 0) for part in parts)])
        if len(self.plans) < self.count:
            return floor
        last = self.plans[-1]
        return max(floor, last.gain - 1 if cost_of(moves) < last.cost else last.gain)

    def _weigh(self, outcome: _Outcome) -> None:
        moves, position, noticed = outcome
        total = self.what_if.total_if_over(position, noticed, self.what_if.total + self._floor(moves))
        if total is not None:
            plan = Plan(moves, total - self.what_if.total)
            self._gains[frozenset([move.deed for move in moves])] = plan.gain
            ranked = sorted([*self.plans, plan], key=lambda each: (-each.gain, each.cost, len(each.moves)))
            self.plans = ranked[: self.count]
