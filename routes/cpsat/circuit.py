"""One train's route as a CP-SAT circuit: from a depot to its first stop, along the track, and back."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from hexgrid.graph import FIRST_ONLY, LAST_ONLY, TrackGraph
from hexgrid.placed import Junction
from routes.compile.task import Runner
from routes.model.train import BARRED_GAUGES

K = TypeVar("K")

DEPOT = 0


class Circuit:
    """A circuit passes a vertex once, but a route may cross a junction on several legs. So a junction has
    a vertex for each link into it, and a link out of it has an arc from each of those.
    """

    def __init__(self, model: CpModel, graph: TrackGraph, runner: Runner, tick: Callable[[], None]) -> None:
        self.model, self.graph, self.tick = model, graph, tick
        self.runs = model.new_bool_var("")
        self.visits, self.starts, self.ends = (self._flags(graph.places.values()) for _ in range(3))
        self.arcs: dict[int, dict[int | None, IntVar]] = {}
        """By link, and then by the link before it if it leaves a junction."""
        self._add_arcs(runner)
        self._add_circuit()
        self._add_ends()

    def uses(self, link: int) -> list[IntVar]:
        return list(self.arcs.get(link, {}).values())

    def forbid(self, links: list[int]) -> None:
        """Rule out running these links one after another."""
        steps = pairwise(links)
        later = [
            self.arcs.get(link, {}).get(before if self._leaves_junction(link) else None)
            for before, link in steps
        ]
        if all(arc is not None for arc in later):
            arcs = [*self.uses(links[0]), *(arc for arc in later if arc is not None)]
            self.model.add(LinearExpr.sum(arcs) < len(links))

    def links_in(self, solution: Sequence[int]) -> list[int]:
        """The route in a solution, from its first stop to its last."""
        onward = {tail: link for tail, link, arc in self._each_arc() if solution[arc.index]}
        vertex = next((node + 1 for node, start in self.starts.items() if solution[start.index]), DEPOT)
        links = []
        while vertex in onward:
            links.append(onward[vertex])
            vertex = self._head(links[-1])
        return links

    def _flags(self, keys: Iterable[K]) -> dict[K, IntVar]:
        return {key: self.model.new_bool_var("") for key in self._ticking(keys)}

    def _ticking(self, items: Iterable[K]) -> Iterator[K]:
        for item in items:
            self.tick()
            yield item

    def _leaves_junction(self, link: int) -> bool:
        return isinstance(self.graph.nodes[self.graph.links[link].start], Junction)

    def _head(self, link: int) -> int:
        end = self.graph.links[link].end
        return 1 + (len(self.graph.nodes) + link if isinstance(self.graph.nodes[end], Junction) else end)

    def _each_arc(self) -> Iterator[tuple[int, int, IntVar]]:
        """As (the vertex it leaves, its link, its variable)."""
        for link, arcs in self.arcs.items():
            for before, arc in arcs.items():
                yield 1 + self.graph.links[link].start if before is None else self._head(before), link, arc

    def _add_arcs(self, runner: Runner) -> None:
        barred, links = BARRED_GAUGES[runner.fares.train.gauge], self.graph.links
        usable = [
            number
            for number, link in enumerate(links)
            if not link.gauges & barred and link.piece not in runner.closed and link.start != link.end
        ]
        arriving = defaultdict(list)
        for number in usable:
            arriving[links[number].end].append(number)
        for number in usable:
            befores: Sequence[int | None] = [None]
            if self._leaves_junction(number):
                befores = [
                    before
                    for before in arriving[links[number].start]
                    if links[before].piece != links[number].piece
                ]
            self.arcs[number] = self._flags(befores)

    def _add_circuit(self) -> None:
        arcs = [(tail, self._head(link), arc) for tail, link, arc in self._ticking(self._each_arc())]
        between = sorted({vertex for arc in arcs for vertex in arc[:2] if vertex - 1 not in self.visits})
        passed = self._flags(between) | {node + 1: visit for node, visit in self.visits.items()}
        for each in self._ticking(passed.values()):
            self.model.add_implication(each, self.runs)
        optional = {DEPOT: self.runs, **passed}
        self.model.add_circuit(
            [
                *arcs,
                *((DEPOT, node + 1, start) for node, start in self.starts.items()),
                *((node + 1, DEPOT, end) for node, end in self.ends.items()),
                *((vertex, vertex, ~each) for vertex, each in self._ticking(optional.items())),
            ]
        )

    def _add_ends(self) -> None:
        model, graph = self.model, self.graph
        for node, visit in self._ticking(self.visits.items()):
            at_an_end = self.starts[node] + self.ends[node]
            model.add(at_an_end == visit if node in graph.blocked else at_an_end <= visit)
        for _, number, arc in self._ticking(self._each_arc()):
            link = graph.links[number]
            if link.terminal & FIRST_ONLY:
                model.add_implication(arc, self.starts[link.start])
            if link.terminal & LAST_ONLY:
                model.add_implication(arc, self.ends[link.end])
