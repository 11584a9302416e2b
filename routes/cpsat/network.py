"""The graph and one train's fares as Python lists, cut down to what that train can reach."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np

from hexgrid.graph.arcs import Graph
from routes.compile.fares import Fares


class Network:
    def __init__(self, graph: Graph, fares: Fares, tick: Callable[[], None] = lambda: None) -> None:
        self.tick = tick
        self.graph, self.fares, self.train = graph, fares, fares.train.view(np.recarray)[0]
        self.starts: list[int] = graph.arcs["start"].tolist()
        self.ends: list[int] = graph.arcs["end"].tolist()
        self.kinds: list[int] = graph.nodes["kind"].tolist()
        self.costs: list[int] = graph.nodes["cost"].tolist()
        passable = [arc for arc, is_open in enumerate(fares.passages["open"].tolist()) if is_open]
        nodes = self._within_reach(passable, large_only=False) & self._within_reach(passable, large_only=True)
        every_fare = fares.stops.view(np.recarray)
        self.stops: dict[int, Any] = {
            node: every_fare[node] for node in sorted(nodes) if self.kinds[node] >= 0
        }
        """The fare of each stop within reach."""
        # A route may enter a switch only on its way towards a token, so all of those are kept.
        nodes.update(node for node, kind in enumerate(self.kinds) if kind < 0)
        self.arcs = [arc for arc in passable if self.starts[arc] in nodes and self.ends[arc] in nodes]

    def on_side(self, side: int) -> list[int]:
        return [node for node, fare in self.stops.items() if int(fare.sides) >> side & 1]

    def exclusion_sets(self) -> list[list[int]]:
        members = defaultdict(list)
        for node, fare in self.stops.items():
            for number in self.fares.sets[fare.first_set : fare.last_set].tolist():
                members[number].append(node)
        return list(members.values())

    def crossings(self, arc: int) -> list[int]:
        """The paying hexes that the arc crosses."""
        _, first, last = self.fares.passages[arc].tolist()
        hexes: list[int] = self.fares.crossings[first:last].tolist()
        return hexes

    def _within_reach(self, arcs: list[int], large_only: bool) -> set[int]:
        """Of a token, counting either all stops or only the large ones against the train's places."""
        nodes, stops, homes = self.graph.nodes, self.fares.stops, self.graph.homes
        costs = (nodes["cost"] * stops["large"]).tolist() if large_only else self.costs
        blocked, source = nodes["blocked"].tolist(), -1
        ways = [(source, home) for home in range(homes) if not stops["forbidden"][home]]
        ways += [(self.starts[arc], self.ends[arc]) for arc in arcs]
        track: nx.DiGraph[int] = nx.DiGraph()
        track.add_node(source)
        for start, end in ways:
            self.tick()
            if start < homes or not blocked[start]:
                track.add_edge(start, end)

        def cost_of_going(_: int, end: int, __: object) -> int:
            self.tick()
            return int(costs[end])

        places = self.train.large_places if large_only else self.train.places
        found = nx.single_source_dijkstra_path_length(track, source, places, cost_of_going)
        return set(found) - {source}
