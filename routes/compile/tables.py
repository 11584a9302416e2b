"""A task as arrays, which both engines read."""

from math import gcd

from hexgrid.graph.arcs import ALONE, TURN, Graph, join_links
from hexgrid.graph.ground import arrays_of
from hexgrid.graph.links import Growth, find_links
from hexgrid.tracing.stretch import stretch_from
from routes.compile import task as tasks
from routes.compile.fares.records import Fares
from routes.compile.fares.working import work_out_fares
from routes.compile.scores import MONEY, UNIT
from routes.compile.task import Task


class Tables:
    """A task's graph, and the fares of each of its squads."""

    def __init__(self, task: Task, both_ways: bool = False) -> None:
        self.task, lineup = task, task.lineup
        cells, rows, marks = arrays_of(task.board, task.company, task.closed, task.shut)
        growth = Growth(lineup.reach, lineup.free_kinds, True, both_ways)
        self.graph: Graph = join_links(find_links(cells, rows, marks, growth), tasks.MOST_LEGS)
        self.fares: list[Fares] = []
        row = 0
        for _ in lineup.squads:
            self.fares.append(work_out_fares(cells, rows, self.graph, lineup.table, row))
            row = int(self.fares[-1].train["next_row"][0])
        MONEY.check(max(self._each("money")) * sum(self._each("count")))
        self.step = gcd(*self._each("step")) or 1
        """Every score is a multiple of this."""

    @property
    def target(self) -> int:
        """The lowest score that would be an improvement."""
        return self.task.score - self.task.score % self.step + self.step

    def limit(self, bound: int) -> None:
        self.task.limit(bound - bound % self.step)

    def offer(self, score: int, routes: dict[int, list[int]]) -> None:
        """A run, as the arcs of each runner that has a route."""
        squads = zip(self.task.lineup.squads, self._each("compulsory"), strict=True)
        complete = all(runner in routes for squad, compulsory in squads if compulsory for runner in squad)
        if score > self.task.score and complete and score % UNIT >= self.task.least_tie:
            self.task.score, self.task.routes = (
                score,
                {runner: self.hops_of(arcs) for runner, arcs in routes.items()},
            )

    def hops_of(self, arcs: list[int]) -> list[int]:
        """The codes of a route's hops, in running order."""
        board, codes = self.task.board, list[int]()
        for number in arcs:
            if number <= ALONE:
                return [~int(self.graph.nodes["code"][ALONE - number])]
            if number == TURN:
                codes = [code ^ 1 for code in reversed(codes)]
                continue
            arc = self.graph.arcs[number]
            for first in self.graph.first_hops[arc["first_part"] : arc["last_part"]].tolist():
                codes += [hop.code for hop in stretch_from(board, board.hop(first)).hops]
        return codes

    def pieces_of(self, arcs: list[int]) -> frozenset[int]:
        return frozenset().union(*(self._pieces(number) for number in arcs if number >= 0))

    def _pieces(self, number: int) -> list[int]:
        arc, pieces = self.graph.arcs[number], []
        for word, bits in self.graph.track[arc["first_word"] : arc["last_word"]].tolist():
            bits %= 1 << 64
            while bits:
                pieces.append(64 * word + (bits & -bits).bit_length() - 1)
                bits &= bits - 1
        return pieces

    def _each(self, field: str) -> list[int]:
        return [int(fares.train[field][0]) for fares in self.fares]
