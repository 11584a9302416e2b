"""The track graph as a networkx graph, and what a company reaches on it."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING

from hexgrid.board import Board
from hexgrid.errors import expect
from hexgrid.graph import LAST_ONLY, Node, Switch, TrackGraph
from hexgrid.placed import Hop, Junction, Place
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

    expect(board, Board, "a position has one as .board")
    graph = TrackGraph(board, company, blocking=blocking)
    names = [_name(node) for node in graph.nodes]
    view: nx.MultiDiGraph[NodeName] = nx.MultiDiGraph(company=company)
    for number, node in enumerate(graph.nodes):
        view.add_node(names[number], hex=node.hex, **_attributes(graph, number))
    for link in graph.links:
        gauges = {name for name, bit in GAUGES.items() if any(hop.gauge == bit for hop in link.hops)}
        hexes = [hop.hex for hop in link.hops]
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


@lru_cache(maxsize=32)  # a turn asks several times on one board
def reach(board: Board, company: str, *, blocking: bool = True) -> Reach:
    """What the company reaches. Without `blocking`, track is traced through full cities and off-boards."""
    expect(board, Board, "a position has one as .board")
    graph = TrackGraph(board, company, blocking=blocking)
    reached = _Tracer(graph).reached()
    leads = [(link.start, link.hops) for link in graph.links] + graph.stubs
    hops = [
        hop
        for start, lead in leads
        if start in reached and not _ends_before(graph, start, lead)
        for hop in takewhile(lambda hop: not hop.path.ignored, lead)
    ]
    return Reach(
        frozenset(place.key for place, number in graph.places.items() if {number, ~number} & reached),
        frozenset((hop.hex, hop.path) for hop in hops),
        frozenset((hop.next_hex, hop.crossing[0]) for hop in hops if hop.next_hex),
    )


def _ends_before(graph: TrackGraph, start: int, hops: list[Hop]) -> bool:
    """Terminal track leads away from a stop only where the trace begins."""
    return hops[0].path.terminal and start >= graph.homes and isinstance(graph.nodes[start], Place)


class _Tracer:
    """Finds the nodes that track leads to without using any piece twice.

    Plain reachability would let a trace turn round, in a city or by a loop, and take a fork from the wrong
    side. So the vertices here are links, and a way to one counts only if its pieces all differ.
    """

    START = -1

    def __init__(self, graph: TrackGraph) -> None:
        import networkx as nx

        self.graph, links = graph, graph.links
        usable = {
            number
            for number, link in enumerate(links)
            if not (_ends_before(graph, link.start, link.hops) or any(hop.path.ignored for hop in link.hops))
        }
        edges = [(self.START, number) for number in usable if links[number].start < graph.homes]
        for number in usable:
            link = links[number]
            onward = () if link.terminal & LAST_ONLY else range(*graph.spans.get(link.end, (0, 0)))
            edges += [
                (number, after) for after in onward if after in usable and links[after].piece != link.piece
            ]
        self.tracing: nx.DiGraph[int] = nx.DiGraph()
        self.tracing.add_node(self.START)
        self.tracing.add_edges_from(edges)

    def reached(self) -> set[int]:
        """Node numbers; ~n stands for stop n where it is reached by terminal track, and the trace ends."""
        import networkx as nx

        nodes = set(range(self.graph.homes))
        for number, path in nx.single_source_shortest_path(self.tracing, self.START).items():
            if number != self.START:
                link = self.graph.links[number]
                node = ~link.end if link.terminal & LAST_ONLY else link.end
                if node not in nodes and self._has_trail(path):
                    nodes.add(node)
        return nodes

    def _has_trail(self, path: list[int]) -> bool:
        """Whether the last link of `path` can be reached with no piece used twice."""
        doubled = self._doubled(path)  # a trail must do without one of the two
        return not doubled or any(
            self._has_trail_without(link, path[-1]) for link in doubled if link != path[-1]
        )

    def _has_trail_without(self, link: int, goal: int) -> bool:
        import networkx as nx

        ways_in = list(self.tracing.in_edges(link))
        self.tracing.remove_edges_from(ways_in)
        try:
            return self._has_trail(nx.bidirectional_shortest_path(self.tracing, self.START, goal))
        except nx.NetworkXNoPath:
            return False
        finally:
            self.tracing.add_edges_from(ways_in)

    def _doubled(self, path: list[int]) -> tuple[int, ...]:
        """The first two links of the path that run along one piece, if any do."""
        used: dict[int, int] = {}
        for link in path[1:]:
            if (first := used.setdefault(self.graph.links[link].piece, link)) != link:
                return first, link
        return ()
