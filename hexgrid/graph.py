"""The track graph: the part of a board that one company can reach, as nodes and one-way links.

A node is a stop, a junction or a switch. A switch is a hex side, entered in one direction, beyond which
track forks or merges. Because switches have a direction, no walk through the graph ever reverses.

A link runs from node to node along exactly one *piece* of track: a stretch with no fork, which trains
either use whole or not at all. Two routes clash exactly when they share a piece. Legs between stops are
not spelt out, since a mesh of junctions holds exponentially many.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.limits import UNLIMITED
from hexgrid.placed import Hop, Junction, Place
from hexgrid.tile import BOTH_GAUGES, gauges_meet

# A link over terminal track may only be a route's first, or its last, or (with both) its only one.
FIRST_ONLY, LAST_ONLY = 1, 2


class Switch(NamedTuple):
    hex: str
    crossing: tuple[int, int, int]
    gauge: int


Node = Place | Junction | Switch


class Link(NamedTuple):
    start: int
    end: int
    piece: int
    gauges: int
    terminal: int
    hops: list[Hop]


_new_link: Callable[[tuple[object, ...]], Link] = partial(tuple.__new__, Link)  # half the cost of Link(...)


class TrackGraph:
    """Grows outwards from the company's tokens, which are nodes 0 to `homes - 1`.

    `reach` keeps to routes of that many stops, not counting those that cost nothing or are of a `free` kind.
    Without `blocking`, it runs on through full cities and off-boards. `tick` is called as the graph
    grows, so that the caller can end a long build by raising.
    """

    def __init__(
        self,
        board: Board,
        company: str,
        *,
        blocking: bool = True,
        reach: int = UNLIMITED,
        free: frozenset[str] = frozenset(),
        tick: Callable[[], None] | None = None,
    ) -> None:
        self.board, self.company = board, company
        self.places = {place: number for number, place in enumerate(board.homes(company))}
        self.homes = len(self.places)
        self.nodes: list[Node] = list(self.places)
        self._numbers: dict[Node, int] = dict(zip(self.nodes, range(self.homes), strict=True))
        self.blocked = {number for place, number in self.places.items() if board.blocks(place, company)}
        """The stops at which a route must end."""
        self.links: list[Link] = []
        self.spans: dict[int, tuple[int, int]] = {}
        """For each node that has been left, the range of its links."""
        self.pieces: dict[int, int] = {}
        self.stubs: list[tuple[int, list[Hop]]] = []
        """Track that leaves a node and gives out before the next."""
        self._tick = tick
        self._grow(blocking, reach, free)

    def add_return_links(self) -> None:
        """Add the links back from the rim, so that every route can be walked from either end."""
        known = set(self.pieces)
        number = 0
        while number < len(self.nodes):
            if number not in self.spans:
                self._leave(number, known)
            number += 1

    def pieces_using(self, numbers: frozenset[int]) -> frozenset[int]:
        """The pieces that take in any of these sides or paths."""
        hops = ((link.piece, hop) for link in self.links for hop in link.hops)
        return frozenset(piece for piece, hop in hops if hop.side in numbers or hop.number in numbers)

    def _ways_on(self, node: Switch) -> list[Hop]:
        inlet = self.board.tiles[node.hex].inlets[node.crossing]
        return [hop for hop in inlet.hops if gauges_meet(hop.gauge, node.gauge)] if inlet else []

    def _grow(self, blocking: bool, reach: int, free: frozenset[str]) -> None:
        ring = list(range(self.homes))
        # A token's city normally takes one of the train's places. Where it does not, routes go one further.
        reach += any(not home.stop.visit_cost or home.kind in free for home in self.places)
        while ring and reach > 0:
            further: list[int] = []
            for number in ring:  # grows as we go, by the nodes that take no room on a train
                known = len(self.nodes)
                self._leave(number)
                for found in range(known, len(self.nodes)):
                    node = self.nodes[found]
                    if not isinstance(node, Place):
                        ring.append(found)
                    elif blocking and self.board.blocks(node, self.company):
                        self.blocked.add(found)
                    else:
                        (further if node.stop.visit_cost and node.kind not in free else ring).append(found)
            ring, reach = further, reach - 1

    def _leave(self, number: int, only: set[int] | None = None) -> None:
        """Add the links that leave a node; with `only`, just those that keep to these pieces."""
        if self._tick and len(self.spans) % 64 == 63:
            self._tick()
        node, links, pieces = self.nodes[number], self.links, self.pieces
        first = len(links)
        for hop in self._ways_on(node) if isinstance(node, Switch) else node.exits:
            reached, piece, gauges, hops = self._follow(hop)
            if reached is None:
                self.stubs.append((number, hops))
            elif only is None or piece in only or (isinstance(node, Switch) and hop.node in self._numbers):
                end = self._numbers.get(reached) or self._number(reached)
                piece = pieces.setdefault(piece, len(pieces))
                plain = not (hop.terminal or hops[-1].terminal)
                for terminal in (0,) if plain else _terminal_uses(node, hops):
                    links.append(_new_link((number, end, piece, gauges, terminal, hops)))
        self.spans[number] = first, len(links)

    def _follow(self, hop: Hop) -> tuple[Node | None, int, int, list[Hop]]:
        """Follow track to the next node. The piece is named by its lowest side, the same from both ends."""
        hops, gauges = [hop], hop.gauge
        if hop.node:
            return hop.node, hop.number, gauges, hops
        piece, tiles = hop.side, self.board.tiles
        while hop.next_hex and (inlet := tiles[hop.next_hex].inlets[hop.crossing]):
            side, _, onward = inlet
            if side < piece or hop.side < piece:
                piece = side if side < hop.side else hop.side
            if onward is None:
                return Switch(hop.next_hex, hop.crossing, hop.gauge), piece, gauges, hops
            if hop.gauge | onward.gauge == BOTH_GAUGES:
                break
            hop = onward
            hops.append(hop)
            gauges |= hop.gauge
            if hop.node:
                return hop.node, piece, gauges, hops
        return None, piece, gauges, hops

    def _number(self, node: Node) -> int:
        number = self._numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
            if isinstance(node, Place):
                self.places[node] = number
        return number


def _terminal_uses(start: Node, hops: list[Hop]) -> tuple[int, ...]:
    leaves = isinstance(start, Place) and hops[0].terminal
    arrives = hops[-1].node is not None and hops[-1].terminal
    if leaves and arrives and len(hops) == 1:
        return FIRST_ONLY, LAST_ONLY  # one path from stop to stop can be either
    return (FIRST_ONLY * leaves | LAST_ONLY * arrives,)
