"""The tables are a task as arrays, which both engines read."""

from collections.abc import Iterable
from math import gcd

import numpy as np

from hexgrid.graph.arcs import ALONE, TURN, Graph, join_links
from hexgrid.graph.links import find_links
from hexgrid.tracing.stretch import stretch_from
from routes.compile import task as tasks
from routes.compile.fares.build import build_fares
from routes.compile.gauge_changes import inputs_of, on_the_map
from routes.compile.scores import MONEY, UNIT
from routes.compile.task import Task


class Tables:
    """These are a task's graph, and the fares of each of its train groups."""

    def __init__(self, task: Task) -> None:
        self.task = task
        table, groups, reach, free_kinds = task.lineup
        cells, rows, marks = inputs_of(task)
        self.graph = join_links(find_links(cells, rows, marks, reach, free_kinds, True), tasks.MAX_LEGS)
        self.fares = [build_fares(cells, rows, self.graph, table, group) for group in range(len(groups))]
        self.no_prices = np.zeros(self.graph.pieces, np.int64)
        MONEY.check(max(self._each("money")) * sum(self._each("count")))
        self.step = gcd(*self._each("step")) or 1  # every score is a multiple of this

    @property
    def target(self) -> int:
        """Return the lowest score that would be an improvement."""
        return self.task.score - self.task.score % self.step + self.step

    def offer(self, score: int, routes: dict[int, list[int]]) -> None:
        """Give the task this run, which has each runner's arcs, if it is better and meets all demands."""
        if score <= self.task.score or score % UNIT < self.task.min_tie:
            return
        groups = zip(self.task.lineup.groups, self._each("compulsory"), strict=True)
        if all(routes.get(runner) for group, compulsory in groups if compulsory for runner in group):
            self.task.routes = {runner: self.hops_of(arcs) for runner, arcs in routes.items() if arcs}
            self.task.score = score

    def hops_of(self, arcs: list[int]) -> list[int]:
        """Return the codes of a route's hops in running order, as `spell_route` does for the first pass."""
        board = self.task.board
        codes: list[int] = []
        for number in arcs:
            if number <= ALONE:
                return [~int(self.graph.nodes["code"][ALONE - number])]
            if number == TURN:
                codes = [code ^ 1 for code in reversed(codes)]
                continue
            arc = self.graph.arcs[number]
            firsts = self.graph.first_hops[arc["first_part"] : arc["last_part"]].tolist()
            for first in board.hops(on_the_map(board.map, firsts)):
                codes += [hop.code for hop in stretch_from(board, first).hops]
        return codes

    def _each(self, field: str) -> list[int]:
        return [int(fares.train[field][0]) for fares in self.fares]


def pieces_of(graph: Graph, arcs: Iterable[int]) -> frozenset[int]:
    pieces = []
    for arc in [graph.arcs[number] for number in arcs if number >= 0]:
        for word, bits in graph.track[arc["first_word"] : arc["last_word"]].tolist():
            bits %= 1 << 64
            while bits:
                pieces.append(64 * word + (bits & -bits).bit_length() - 1)
                bits &= bits - 1
    return frozenset(pieces)
