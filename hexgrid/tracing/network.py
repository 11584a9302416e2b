"""What a company's track leads to, at any distance: the question that tile and token rules ask.

Plain reachability would let a trace turn round, in a city or by a loop, and take a fork from the wrong side.
So track counts only if some trail leads to it. The one liberty is at a side where track forks into broad and
narrow on both tiles: a trail may cross it once in each gauge.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from hexgrid.board import Board
from hexgrid.coordinates import opposite
from hexgrid.placed import Hop, Place
from hexgrid.tile import BOTH_GAUGES, BROAD, DUAL, NARROW, STOP_KINDS
from hexgrid.tracing.trails import START, Trails
from hexgrid.tracing.wiring import (
    Entry,
    Marks,
    Tracing,
    Wiring,
    hex_number_of,
    inner_port,
    side_of,
    side_port,
    wiring_of,
)

BLOCKING, UNBLOCKED = Tracing(frozenset({"offboard"})), Tracing(frozenset())
TO_THE_NEXT_STOP = Tracing(frozenset(STOP_KINDS))
_UNMARKED, _NO_EDGES = Marks(), frozenset[int]()

Side = tuple[str, int]
"""A hex and one of its edges."""
_Lead = tuple[int, Wiring, Entry]
"""A port that a trail comes out of, with its hex's wiring and what follows."""


class Network:
    """Never changed once traced. Boards that differ only out of its sight share it."""

    def __init__(self) -> None:
        self.stops: set[Place] = set()
        """The company's own cities included."""
        self.arrivals: dict[Side, int] = {}
        """The sides by which a trail comes into a hex, whether or not it goes on; with its last port."""
        self.edges: dict[str, frozenset[int]] = {}
        """The same sides, by hex."""
        self.wirings: dict[str, Wiring] = {}
        """Of every hex that the trace has looked at."""
        self.trails = Trails()

    def copy(self) -> "Network":
        copy = object.__new__(Network)
        copy.stops, copy.arrivals, copy.edges = self.stops.copy(), self.arrivals.copy(), self.edges.copy()
        copy.wirings, copy.trails = self.wirings.copy(), self.trails.copy()
        return copy

    def arrive(self, hex: str, edge: int, port: int) -> None:
        if edge not in (edges := self.edges.get(hex, _NO_EDGES)):
            self.arrivals[hex, edge], self.edges[hex] = port, _with_edge(edges, edge)

    def entries(self, hex: str) -> Iterator[tuple[int, Entry]]:
        """Each port of the hex that a trail comes out of, with what follows."""
        if wiring := self.wirings.get(hex):
            if wiring.marks.homes:
                yield START, wiring.start
            ends = self.trails.ends
            yield from [(port, entry) for port, entry in wiring.entries.items() if port in ends]

    def has_track_on(self, hex: str) -> bool:
        return any(port != START or entry.leaving for port, entry in self.entries(hex))


def network(board: Board, company: str, *, blocking: bool = True) -> Network:
    """Without `blocking`, track is traced through full cities and off-boards."""
    key = ("network", company, blocking)
    found: Network | None = board.cache.get(key)
    if found is None:
        marks = _marks(board.homes(company), board.blocked(company) if blocking else ())
        tracer = _Tracer(board, marks, BLOCKING if blocking else UNBLOCKED)
        found = board.cache[key] = board.inherited[key] = tracer.trace(board.inherited.get(key))
    return found


def network_with_tokens(board: Board, company: str, cities: list[Place]) -> Network:
    """As it would be if the company had a token in each of these too."""
    key = ("network with tokens", company)
    tracer = _Tracer(board, _marks([*board.homes(company), *cities], board.blocked(company)), BLOCKING)
    found = board.inherited[key] = tracer.trace(board.inherited.get(key))
    return found


def network_by_gauge(board: Board, starts: list[Place], gauge: int, blocked_for: str | None) -> Network:
    """What track of one gauge leads to from these stops. Full cities block it only if a company is given."""
    full, tracing = ((), UNBLOCKED) if blocked_for is None else (board.blocked(blocked_for), BLOCKING)
    return _Tracer(board, _marks(starts, full), tracing._replace(barred_gauge=gauge ^ BOTH_GAUGES)).trace()


def joins_another_stop(board: Board, home: Place) -> bool:
    """Whether track leads from this stop to any other, however far."""
    key = ("next stops", home.key)
    tracer = _Tracer(board, _marks([home], ()), TO_THE_NEXT_STOP)
    found = board.inherited[key] = tracer.trace(board.inherited.get(key))
    return len(found.stops) > 1


def runs_into(board: Board, company: str, hex: str, edge: int, sparing: int) -> bool:
    """Whether a train could come into the hex by that edge, without having crossed the edge `sparing`."""
    whole = network(board, company)
    if (hex, edge) not in whole.arrivals:
        return False
    spared = {inlet.side for end, inlet in board.tiles[hex].inlets.by_end.items() if end.number == sparing}
    trail = whole.trails.plain_trail(whole.arrivals[hex, edge])
    if trail is not None and spared.isdisjoint(map(side_of, trail)):
        return True
    key = ("network sparing", company, hex, sparing)
    if key not in board.cache:
        shut = frozenset({(hex, sparing), (board.map.links(hex)[sparing], opposite(sparing))})
        marks = _marks(board.homes(company), board.blocked(company))
        board.cache[key] = _Tracer(board, marks, BLOCKING, shut).trace()
    return (hex, edge) in board.cache[key].arrivals


@cache
def _with_edge(edges: frozenset[int], edge: int) -> frozenset[int]:
    """There are only 64 such sets, and tables are keyed by them."""
    return edges | {edge}


def _marks(homes: Iterable[Place], full: Iterable[Place]) -> dict[str, Marks]:
    marks: dict[str, Marks] = {}
    for place in full:
        marks[place.hex] = Marks((), (*marks.get(place.hex, _UNMARKED).full, place.index))
    for place in homes:
        own, others = marks.get(place.hex, _UNMARKED)
        marks[place.hex] = Marks((*own, place.index), others)
    return marks


class _Tracer:
    def __init__(
        self,
        board: Board,
        marks: dict[str, Marks],
        tracing: Tracing,
        shut: frozenset[Side] = frozenset(),
    ) -> None:
        self.tiles, self.names = board.tiles, board.map.names
        self.marks, self.tracing, self.shut = marks, tracing, shut
        self.endless = Tracing(frozenset(), tracing.barred_gauge) if tracing.barred_gauge else UNBLOCKED

    def trace(self, earlier: Network | None = None) -> Network:
        """If the board has only gained track and tokens since an `earlier` trace, that one is carried on."""
        hexes = [hex for hex, marks in self.marks.items() if marks.homes]
        if earlier is not None:
            changed = self._changed_since(earlier, hexes)
            if not changed:
                return earlier
            if all(new.keeps(earlier.wirings[hex]) for hex, new in changed if hex in earlier.wirings):
                return self._carried_on(earlier, changed)
        network = Network()
        network.wirings = {hex: self._wiring(hex) for hex in hexes}
        self._go_on(network, hexes)
        return network

    def _wiring(self, hex: str) -> Wiring:
        placed, tracing = self.tiles[hex], self.tracing
        if tracing.ending_kinds.isdisjoint(placed.tile.kinds):  # then every kind of trace shares one wiring
            tracing = self.endless
        return wiring_of(placed, self.marks.get(hex, _UNMARKED), tracing)

    def _changed_since(self, earlier: Network, home_hexes: list[str]) -> list[tuple[str, Wiring]]:
        tiles, marks = self.tiles, self.marks
        changed = [
            hex
            for hex, wiring in earlier.wirings.items()
            if wiring.tile is not tiles[hex] or wiring.marks != marks.get(hex, _UNMARKED)
        ]
        changed += [hex for hex in home_hexes if hex not in earlier.wirings]
        return [(hex, self._wiring(hex)) for hex in changed]

    def _carried_on(self, earlier: Network, changed: list[tuple[str, Wiring]]) -> Network:
        network = earlier.copy()
        for hex, wiring in changed:
            if old := earlier.wirings.get(hex):
                network.stops.difference_update(old.tile.places)
            network.wirings[hex] = wiring
        ways_in: list[_Lead] = []
        for hex, wiring in changed:
            for edge in wiring.tile.exits & earlier.edges.get(hex, _NO_EDGES):
                ways_in += self._ways_into(network, hex, wiring.tile.site.neighbors[edge])
        self._go_on(network, [hex for hex, _ in changed], ways_in)
        return network

    def _ways_into(self, network: Network, hex: str, neighbor: str) -> Iterator[_Lead]:
        for port, entry in network.entries(neighbor):
            if leaving := [hop for hop in entry.leaving if hop.next_hex == hex]:
                yield port, network.wirings[neighbor], Entry(None, (), tuple(leaving), ())

    def _go_on(self, network: Network, hexes: list[str], more: Iterable[_Lead] = ()) -> None:
        """Try every turn in these hexes, and those others, and all that they lead to."""
        wirings = network.wirings
        queue = [(port, wirings[hex], entry) for hex in hexes for port, entry in network.entries(hex)]
        queue += more
        found: list[int] = []
        for port, wiring, (edge, stops, leaving, _) in queue:
            if edge is not None:
                network.arrive(wiring.tile.hex, edge, port)
            network.stops.update(stops)
            for hop in leaving:
                if hop.node:
                    network.trails.turn(port, inner_port(hop.code ^ 1), inner_port(hop.code), found)
                elif hop.next_hex and (hop.next_hex, hop.crossing[0]) not in self.shut:
                    self._cross(network, port, wiring, hop, hop.next_hex, found)
            for end in found:
                there = wirings[self.names[hex_number_of(end)]]
                queue.append((end, there, there.entries[end]))
            found.clear()

    def _cross(self, network: Network, port: int, here: Wiring, hop: Hop, hex: str, found: list[int]) -> None:
        there = network.wirings.get(hex) or network.wirings.setdefault(hex, self._wiring(hex))
        inlet = there.tile.inlets[hop.crossing]
        beyond = there.gauges.get(inlet.side) if inlet else None
        if inlet is None or beyond is None or hop.gauge | beyond[0] == BOTH_GAUGES:
            network.arrive(hex, hop.crossing[0], port)
            return
        (near, any_near), (far, any_far) = here.gauges[hop.side], beyond
        if near == far == DUAL and any_near and any_far and any_near | any_far == BOTH_GAUGES:
            for gauge in (hop.gauge,) if hop.gauge else (BROAD, NARROW):
                network.trails.turn(port, side_port(hop.side, gauge), side_port(inlet.side, gauge), found)
        else:
            network.trails.turn(port, side_port(hop.side, far), side_port(inlet.side, near), found)
