"""One train's route as a CP-SAT circuit: from a depot to its first stop, along the track, and back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from hexgrid.graph.arcs import ALONE
from hexgrid.graph.links import FIRST_ONLY, JUNCTION, LAST_ONLY
from routes.cpsat.network import Network

K = TypeVar("K")

DEPOT = 0


class Circuit:
    """A circuit passes a vertex once, but a route may cross a junction on several legs. So where the graph
    keeps its junctions, each has a vertex for each arc into it, and an arc out of it has a step from each of
    those.
    """

    def __init__(self, model: CpModel, network: Network, tick: Callable[[], None]) -> None:
        self.model, self.network, self.tick = model, network, tick
        self.runs = model.new_bool_var("")
        self.visits, self.starts, self.ends = (self._flags(network.stops) for _ in range(3))
        self.steps: dict[int, dict[int | None, IntVar]] = {}
        """By arc, and then by the arc before it if it leaves a junction."""
        self._add_steps()
        self._add_circuit()
        self._add_ends()

    def uses(self, arc: int) -> list[IntVar]:
        return list(self.steps.get(arc, {}).values())

    def forbid(self, arcs: list[int]) -> None:
        """Rule out running these arcs one after another."""
        later = [
            self.steps.get(arc, {}).get(before if self._leaves_junction(arc) else None)
            for before, arc in pairwise(arcs)
        ]
        if all(step is not None for step in later):
            steps = [*self.uses(arcs[0]), *(step for step in later if step is not None)]
            self.model.add(LinearExpr.sum(steps) < len(arcs))

    def arcs_in(self, solution: Sequence[int]) -> list[int]:
        """The route in a solution, from its first stop to its last."""
        onward = {tail: arc for tail, arc, step in self._each_step() if solution[step.index]}
        vertex = next((node + 1 for node, start in self.starts.items() if solution[start.index]), DEPOT)
        arcs = []
        while vertex in onward:
            arcs.append(onward[vertex])
            vertex = self._head(arcs[-1])
        return arcs if arcs or vertex == DEPOT else [ALONE - (vertex - 1)]

    def _flags(self, keys: Iterable[K]) -> dict[K, IntVar]:
        return {key: self.model.new_bool_var("") for key in self._ticking(keys)}

    def _ticking(self, items: Iterable[K]) -> Iterator[K]:
        for item in items:
            self.tick()
            yield item

    def _leaves_junction(self, arc: int) -> bool:
        return self.network.kinds[self.network.starts[arc]] == JUNCTION

    def _head(self, arc: int) -> int:
        kinds, end = self.network.kinds, self.network.ends[arc]
        return 1 + (len(kinds) + arc if kinds[end] == JUNCTION else end)

    def _each_step(self) -> Iterator[tuple[int, int, IntVar]]:
        """As (the vertex it leaves, its arc, its variable)."""
        for arc, steps in self.steps.items():
            for before, step in steps.items():
                yield 1 + self.network.starts[arc] if before is None else self._head(before), arc, step

    def _add_steps(self) -> None:
        network, arriving = self.network, defaultdict[int, list[int | None]](list)
        for arc in network.arcs:
            arriving[network.ends[arc]].append(arc)
        for arc in network.arcs:
            self.steps[arc] = self._flags(
                arriving[network.starts[arc]] if self._leaves_junction(arc) else [None]
            )

    def _add_circuit(self) -> None:
        steps = [(tail, self._head(arc), step) for tail, arc, step in self._ticking(self._each_step())]
        between = sorted({vertex for step in steps for vertex in step[:2] if vertex - 1 not in self.visits})
        passed = self._flags(between) | {node + 1: visit for node, visit in self.visits.items()}
        for each in self._ticking(passed.values()):
            self.model.add_implication(each, self.runs)
        optional = {DEPOT: self.runs, **passed}
        self.model.add_circuit(
            [
                *steps,
                *((DEPOT, node + 1, start) for node, start in self.starts.items()),
                *((node + 1, DEPOT, end) for node, end in self.ends.items()),
                *((vertex, vertex, ~each) for vertex, each in self._ticking(optional.items())),
            ]
        )

    def _add_ends(self) -> None:
        model, network = self.model, self.network
        for node, visit in self._ticking(self.visits.items()):
            at_an_end = self.starts[node] + self.ends[node]
            if network.graph.nodes["blocked"][node]:
                model.add(at_an_end >= visit)
            if network.train.least_stops > 1:
                model.add(at_an_end <= visit)
            if network.stops[node].no_end:
                model.add(at_an_end == 0)
        # A route is the same from either end, so it is run only towards the higher number.
        first, last = (
            LinearExpr.weighted_sum([*ends.values()], [*ends]) for ends in (self.starts, self.ends)
        )
        model.add(first <= last)
        terminals = network.graph.arcs["terminal"].tolist()
        for _, arc, step in self._ticking(self._each_step()):
            if terminals[arc] & FIRST_ONLY:
                model.add_implication(step, self.starts[network.starts[arc]])
            if terminals[arc] & LAST_ONLY:
                model.add_implication(step, self.ends[network.ends[arc]])
