"""The track graph as a networkx graph, and what a company reaches on it."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

from hexgrid.board import Board
from hexgrid.graph import LAST_ONLY, Node, Switch, TrackGraph
from hexgrid.placed import Junction, Place, Step
from hexgrid.tile import GAUGES, Path

if TYPE_CHECKING:
    import networkx as nx

NodeName = tuple[str | int, ...]


def to_networkx(board: Board, company: str, *, blocking: bool = True) -> "nx.MultiDiGraph[NodeName]":
    """The company's track, directed away from its tokens.

    A stop is named (hex, index) and has `kind`, `hex`, `name`, `home` and `blocked`; junctions and
    switches have `kind` and `hex`. An edge has `hexes`, `gauges`, and `piece`, which it shares with
    the edges that use the same track.
    """
    import networkx as nx

    graph = TrackGraph(board, company, blocking=blocking)
    names = [_name(node) for node in graph.nodes]
    view: nx.MultiDiGraph[NodeName] = nx.MultiDiGraph(company=company)
    for number, node in enumerate(graph.nodes):
        view.add_node(names[number], hex=node.hex, **_attributes(graph, number))
    for link in graph.links:
        gauges = {name for name, bit in GAUGES.items() if any(step.gauge == bit for step in link.steps)}
        hexes = [step.hex for step in link.steps]
        view.add_edge(names[link.start], names[link.end], piece=link.piece, hexes=hexes, gauges=gauges)
    return view


def _name(node: Node) -> NodeName:
    if isinstance(node, Switch):
        return (node.hex, "switch", *node.crossing, node.gauge)
    return node.key if isinstance(node, Place) else (node.hex, "junction", node.index)


def _attributes(graph: TrackGraph, number: int) -> dict[str, object]:
    node, board = graph.nodes[number], graph.board
    if not isinstance(node, Place):
        return {"kind": "junction" if isinstance(node, Junction) else "switch"}
    return {
        "kind": node.kind,
        "name": board.map.hexes[node.hex].name,
        "home": number < graph.homes,
        "blocked": board.blocks(node, graph.company),
    }


@dataclass(frozen=True)
class Reach:
    """All that a company's track leads to, at any distance."""

    stops: frozenset[tuple[str, int]]
    """As (hex, index), the company's own cities included."""
    paths: frozenset[tuple[str, Path]]
    """As (hex, the path as rotated)."""
    sides: frozenset[tuple[str, int]]
    """The (hex, edge) sides that reached track arrives at, whether or not it goes on."""

    @property
    def hexes(self) -> frozenset[str]:
        """The hexes with a token of the company, or with track that it reaches."""
        return frozenset(hex for hex, _ in self.stops | self.paths)


def reach(board: Board, company: str, *, blocking: bool = True) -> Reach:
    """What the company reaches. Without `blocking`, track is traced through full cities and off-boards."""
    graph = TrackGraph(board, company, blocking=blocking)
    reached = _Tracer(graph).reached()
    leads = [(link.start, link.steps) for link in graph.links] + graph.stubs
    steps = [
        step
        for start, lead in leads
        if start in reached and not _ends_before(graph, start, lead)
        for step in takewhile(lambda step: not step.path.ignored, lead)
    ]
    return Reach(
        frozenset(place.key for place, number in graph.places.items() if {number, ~number} & reached),
        frozenset((step.hex, step.path) for step in steps),
        frozenset((step.next_hex, step.crossing[0]) for step in steps if step.next_hex),
    )


def _ends_before(graph: TrackGraph, start: int, steps: list[Step]) -> bool:
    """Terminal track leads away from a stop only where the trace begins."""
    return steps[0].path.terminal and start >= graph.homes and isinstance(graph.nodes[start], Place)


class _Tracer:
    """Finds the nodes that track leads to without using any piece twice.

    Plain reachability would let a trace turn round in a city and take a fork from the wrong side.
    Vertex n is node n, ~n is stop n where the trace must end, and links are vertices of their own.
    """

    def __init__(self, graph: TrackGraph) -> None:
        import networkx as nx

        self.root = len(graph.nodes)
        self.pieces: dict[int, int] = {}
        edges = [(self.root, home) for home in range(graph.homes)]
        for vertex, link in enumerate(graph.links, self.root + 1):
            if not (_ends_before(graph, link.start, link.steps) or any(s.path.ignored for s in link.steps)):
                self.pieces[vertex] = link.piece
                edges += (link.start, vertex), (vertex, ~link.end if link.terminal & LAST_ONLY else link.end)
        self.tracing: nx.DiGraph[int] = nx.DiGraph()
        self.tracing.add_node(self.root)
        self.tracing.add_edges_from(edges)

    def reached(self) -> set[int]:
        import networkx as nx

        shortest = nx.single_source_shortest_path(self.tracing, self.root)
        return {node for node, path in shortest.items() if node < self.root and self._has_trail(path)}

    def _has_trail(self, path: list[int], without: tuple[int, ...] = ()) -> bool:
        """Whether the end of `path` can be reached with no piece used twice."""
        import networkx as nx

        for link in self._doubled(path):  # a trail must do without one of the two
            view = nx.restricted_view(self.tracing, (*without, link), ())
            with suppress(nx.NetworkXNoPath):
                if self._has_trail(nx.shortest_path(view, self.root, path[-1]), (*without, link)):
                    return True
        return not self._doubled(path)

    def _doubled(self, path: list[int]) -> tuple[int, ...]:
        """The first two links of the path that run along one piece, if any do."""
        used: dict[int, int] = {}
        for link in path[2::2]:
            if used.setdefault(self.pieces[link], link) != link:
                return used[self.pieces[link]], link
        return ()
