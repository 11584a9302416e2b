"""One train's route is a CP-SAT circuit that is rooted at a token.

It runs from a depot to the token's city and out along one arm. A *turn* then leads to the first arc of a
second arm out of the same city, or straight back to the depot. Every stop must so be joined to a token, which
the solver's cuts enforce far better than they would a route that may begin anywhere.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from hexgrid.graph.arcs import ALONE, TURN
from hexgrid.graph.links import FIRST_ONLY, JUNCTION, LAST_ONLY
from routes.cpsat.network import Network

K = TypeVar("K")

DEPOT, TURNING, FIRST_NODE = range(3)  # vertices


class Circuit:
    """A circuit passes a vertex once, but a route may cross a junction on several legs.

    So where the graph keeps its junctions, each has a vertex for each arc into it, and an arc out of it has a
    step from each of those.
    """

    def __init__(self, model: CpModel, network: Network, tick: Callable[[], None]) -> None:
        self.model = model
        self.network = network
        self.tick = tick
        self.runs = model.new_bool_var("")
        self.roots = self._flags(node for node in network.stops if node < network.graph.homes)
        self.visits, self.first_ends, self.last_ends = (self._flags(network.stops) for _ in range(3))
        # Steps are by arc, then by the arc before it if it leaves a junction, or by TURN for a second arm.
        self.steps: dict[int, dict[int | None, IntVar]] = {}
        self.openings: dict[int, list[int]] = {root: [] for root in self.roots}  # the arcs out of each token
        self._add_steps()
        self._add_circuit()
        self._add_roots()
        self._add_ends()

    def uses(self, arc: int) -> list[IntVar]:
        return list(self.steps.get(arc, {}).values())

    def ends_at(self, node: int) -> LinearExpr:
        """Return how many of the route's two ends are at this stop."""
        arms = self.first_ends[node] + self.last_ends[node]
        return arms + self._lone_arm(node) if node in self.roots else arms

    def outermost(self, nodes: Collection[int]) -> dict[int, LinearExpr]:
        """Return for each of these stops, among which are the tokens, a sum that is 0 unless it is outermost.

        A stop is outermost if it is visited, and on one side of it the route has none of the others.
        """
        vertices = {FIRST_NODE + node for node in nodes}
        steps = [(tail, self._head(arc), step) for tail, arc, step in self._each_step()]
        is_last = self._flags(
            sorted({TURNING, *vertices, *[vertex for step in steps for vertex in step[:2]]})
        )
        for tail, head, step in self._ticking(steps):
            onward = [] if head in vertices else [is_last[head]]
            self.model.add_bool_or([~is_last[tail], ~step, *onward])
        found = {}
        for node in nodes:
            self.model.add_implication(is_last[FIRST_NODE + node], self.visits[node])
            found[node] = LinearExpr.sum([is_last[FIRST_NODE + node]])
            if node in self.roots:
                is_first = self.model.new_bool_var("")
                self.model.add_bool_and([self.roots[node], is_last[TURNING]]).only_enforce_if(is_first)
                found[node] += is_first
        return found

    def forbid(self, arcs: list[int]) -> None:
        """Rule out running these arcs one after another."""
        later = [
            self.steps.get(arc, {}).get(before if before == TURN or self._leaves_junction(arc) else None)
            for before, arc in pairwise(arcs)
            if arc != TURN
        ]
        if all(step is not None for step in later):
            steps = [*self.uses(arcs[0]), *(step for step in later if step is not None)]
            self.model.add(LinearExpr.sum(steps) <= len(later))

    def arcs_in(self, solution: Sequence[int]) -> list[int]:
        """Return the route in a solution: one arm, and perhaps TURN and a second."""
        root = next((node for node, chosen in self.roots.items() if solution[chosen.index]), None)
        if root is None:
            return []
        onward = {tail: arc for tail, arc, step in self._each_step() if solution[step.index]}
        first = self._arm(onward, FIRST_NODE + root)
        second = self._arm(onward, TURNING)
        if second:
            return [*first, TURN, *second]
        return first or [ALONE - root]

    def _arm(self, onward: dict[int, int], vertex: int) -> list[int]:
        arcs = []
        while vertex in onward:
            arcs.append(onward[vertex])
            vertex = self._head(arcs[-1])
        return arcs

    def _flags(self, keys: Iterable[K]) -> dict[K, IntVar]:
        return {key: self.model.new_bool_var("") for key in self._ticking(keys)}

    def _ticking(self, items: Iterable[K]) -> Iterator[K]:
        for item in items:
            self.tick()
            yield item

    def _leaves_junction(self, arc: int) -> bool:
        return self.network.kinds[self.network.starts[arc]] == JUNCTION

    def _head(self, arc: int) -> int:
        end = self.network.ends[arc]
        return FIRST_NODE + (len(self.network.kinds) + arc if self.network.kinds[end] == JUNCTION else end)

    def _tail(self, arc: int, before: int | None) -> int:
        if before is None:
            return FIRST_NODE + self.network.starts[arc]
        if before == TURN:
            return TURNING
        return self._head(before)

    def _each_step(self) -> Iterator[tuple[int, int, IntVar]]:
        """Yield each step as the vertex that it leaves, its arc and its variable."""
        for arc, steps in self.steps.items():
            for before, step in steps.items():
                yield self._tail(arc, before), arc, step

    def _second_arms(self, root: int) -> LinearExpr:
        return LinearExpr.sum([self.steps[arc][TURN] for arc in self.openings[root]])

    def _lone_arm(self, root: int) -> LinearExpr:
        """Return whether the route is rooted there and has no second arm."""
        return self.roots[root] - self._second_arms(root)

    def _add_steps(self) -> None:
        network = self.network
        arriving = defaultdict[int, list[int | None]](list)
        for arc in network.arcs:
            arriving[network.ends[arc]].append(arc)
        for arc in network.arcs:
            start = network.starts[arc]
            if start in self.roots:
                self.openings[start].append(arc)
                self.steps[arc] = self._flags([None, TURN])
            else:
                self.steps[arc] = self._flags(arriving[start] if self._leaves_junction(arc) else [None])

    def _add_circuit(self) -> None:
        steps = [(tail, self._head(arc), step) for tail, arc, step in self._ticking(self._each_step())]
        stops = {FIRST_NODE + node: visit for node, visit in self.visits.items()}
        between = {vertex for step in steps for vertex in step[:2]} - {TURNING, *stops}
        passed = self._flags(sorted(between)) | stops
        for each in self._ticking(passed.values()):
            self.model.add_implication(each, self.runs)
        optional = {DEPOT: self.runs, TURNING: self.runs, **passed}
        self.model.add_circuit(
            [
                *steps,
                (TURNING, DEPOT, self.model.new_bool_var("")),
                *((DEPOT, FIRST_NODE + node, root) for node, root in self.roots.items()),
                *((FIRST_NODE + node, TURNING, end) for node, end in self.first_ends.items()),
                *((FIRST_NODE + node, DEPOT, end) for node, end in self.last_ends.items()),
                *((vertex, vertex, ~each) for vertex, each in self._ticking(optional.items())),
            ]
        )

    def _add_roots(self) -> None:
        """A route is rooted at the first of its tokens, and its second arm leaves by the later arc."""
        model = self.model
        for root, openings in self._ticking(self.openings.items()):
            model.add(self._lone_arm(root) >= 0)
            model.add(self.first_ends[root] + self._second_arms(root) <= 1)
            later_roots = [chosen for node, chosen in self.roots.items() if node > root]
            model.add_at_most_one([self.visits[root], *later_roots])
            first, second = (
                LinearExpr.weighted_sum([self.steps[arc][way] for arc in openings], range(len(openings)))
                for way in (None, TURN)
            )
            model.add(first + 1 <= second + (len(openings) + 1) * (1 - self._second_arms(root)))

    def _add_ends(self) -> None:
        model = self.model
        network = self.network
        for node, visit in self._ticking(self.visits.items()):
            if network.graph.nodes["blocked"][node]:
                model.add(self.ends_at(node) >= visit)
            if network.train.min_stops > 1 and node in self.roots:
                model.add(self.ends_at(node) <= visit)
            if network.stops[node].no_end:
                model.add(self.ends_at(node) == 0)
        terminals = network.graph.arcs["terminal"].tolist()
        for _, arc, step in self._ticking(self._each_step()):
            start = network.starts[arc]
            end = network.ends[arc]
            if terminals[arc] & FIRST_ONLY:
                model.add(step <= (self._lone_arm(start) if start in self.roots else 0))
            if terminals[arc] & LAST_ONLY:
                model.add(step <= self.first_ends[end] + self.last_ends[end])
