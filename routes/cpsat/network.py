"""A network is the graph and one train's fares as Python lists, cut down to what that train can reach."""

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby, pairwise
from typing import Any

import networkx as nx
import numpy as np

from hexgrid.graph.arcs import TURN, Graph
from hexgrid.placed import CODES_PER_HEX
from hexgrid.table import NONE
from hexgrid.tile import BOTH_GAUGES, BROAD, NARROW
from routes.compile.fares.records import Fares

_SOURCE = -1


class Network:
    def __init__(self, graph: Graph, fares: Fares, tick: Callable[[], None]) -> None:
        self.tick = tick
        self.graph = graph
        self.fares = fares
        self.train = fares.train.view(np.recarray)[0]
        self.starts: list[int] = graph.arcs["start"].tolist()
        self.ends: list[int] = graph.arcs["end"].tolist()
        self.kinds: list[int] = graph.nodes["kind"].tolist()
        self.costs: list[int] = graph.nodes["cost"].tolist()
        passable = [arc for arc, is_open in enumerate(fares.passages["open"].tolist()) if is_open]
        large_costs = (graph.nodes["cost"] * fares.stops["large"]).tolist()
        nodes = self._within_reach(passable, self.costs, self.train.max_stops)
        nodes &= self._within_reach(passable, large_costs, self.train.max_large)
        every_fare = fares.stops.view(np.recarray)
        stops = [node for node in sorted(nodes) if self.kinds[node] >= 0]
        self.stops: dict[int, Any] = {node: every_fare[node] for node in stops}  # each one's fare
        self.arcs = [arc for arc in passable if self.starts[arc] in nodes and self.ends[arc] in nodes]

    def on_tag(self, tag: int) -> list[int]:
        return [node for node, fare in self.stops.items() if int(fare.tags) >> tag & 1]

    def exclusion_sets(self) -> list[list[int]]:
        members = defaultdict(list)
        for node, fare in self.stops.items():
            for number in self.fares.sets[fare.first_set : fare.last_set].tolist():
                members[number].append(node)
        return list(members.values())

    def crossings(self, arc: int) -> list[int]:
        """Return the paying hexes that the arc crosses."""
        _, first, last, _ = self.fares.passages[arc].tolist()
        hexes: list[int] = self.fares.crossings[first:last].tolist()
        return hexes

    def entered(self, arc: int) -> list[int]:
        """Return the hexes that the arc goes into, for a train that may not return to one."""
        words = enumerate(self.fares.entered[arc].tolist())
        return [32 * word + bit for word, bits in words for bit in range(32) if bits >> bit & 1]

    def distance(self, arcs: list[int]) -> int:
        """Return what a leg counts for a hex train: more than it has, if it may not run that leg at all."""
        edges = int(self.fares.passages["edges"][arcs].sum())
        gauges = int(np.bitwise_or.reduce(self.graph.arcs["gauges"][arcs]))
        if gauges == BOTH_GAUGES and self.train.broad_cost:
            return int(self.train.distance) + 1
        return edges * int({BROAD: self.train.broad_cost, NARROW: self.train.narrow_cost}.get(gauges) or 1)

    def hex_of(self, node: int) -> int:
        return int(self.graph.nodes["code"][node]) // CODES_PER_HEX

    def keeps_leg_rules(self, arcs: list[int]) -> bool:
        """Check the rules that the model states in full only where each arc is a whole leg."""
        turn = [*arcs, TURN].index(TURN)
        first = self._legs(arcs[:turn])
        second = self._legs(arcs[turn + 1 :])
        if self.train.distance != NONE and sum(map(self.distance, first + second)) > self.train.distance:
            return False
        outward, onward = ([self.ends[leg[-1]] for leg in arm] for arm in (first, second))
        stops = [*reversed(outward), self.starts[arcs[0]], *onward]
        hexes = [hex for hex, _ in groupby(map(self.hex_of, stops))]
        return not self.train.consecutive or len(set(hexes)) == len(hexes)

    def _legs(self, arm: list[int]) -> list[list[int]]:
        ends = [index + 1 for index, arc in enumerate(arm) if self.ends[arc] in self.stops]
        return [arm[start:end] for start, end in pairwise([0, *ends])]

    def _within_reach(self, arcs: list[int], costs: list[int], room: int) -> set[int]:
        """Return the nodes that a train with this room can reach from a token, at these costs by node."""
        blocked = self.graph.nodes["blocked"].tolist()
        homes = [home for home in range(self.graph.homes) if not self.fares.stops["forbidden"][home]]
        track: nx.DiGraph[int] = nx.DiGraph([(_SOURCE, home) for home in homes])
        track.add_node(_SOURCE)
        for arc in arcs:
            self.tick()
            if self.starts[arc] < self.graph.homes or not blocked[self.starts[arc]]:
                track.add_edge(self.starts[arc], self.ends[arc])

        def cost_of_going(_: int, end: int, __: object) -> int:
            self.tick()
            return costs[end]

        return set(nx.single_source_dijkstra_path_length(track, _SOURCE, room, cost_of_going)) - {_SOURCE}
