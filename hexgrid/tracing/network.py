"""A network is what a company's track leads to at any distance, which tile and token rules ask.

Plain reachability would let a trace turn round, in a city or by a loop, and take a fork from the wrong side.
So track counts only if some trail leads to it. The one liberty is at a side where track forks into broad and
narrow on both tiles: a trail may cross it once in each gauge.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from hexgrid.board import Board
from hexgrid.coordinates import opposite
from hexgrid.placed import Hop, Place
from hexgrid.tile import BOTH_GAUGES, BROAD, DUAL, NARROW, STOP_KINDS
from hexgrid.tracing.trails import START, Trails, hex_number_of, inner_port, side_of, side_port
from hexgrid.tracing.wiring import Entry, Marks, Tracing, Wiring, wiring_of

_OFFBOARDS = frozenset({"offboard"})
_GAUGES_ON = {DUAL: (BROAD, NARROW), BROAD: (BROAD,), NARROW: (NARROW,)}
_EVERY_KIND = frozenset(STOP_KINDS)
_UNMARKED = Marks()
_NO_EDGES = frozenset[int]()

Side = tuple[str, int]  # a hex and one of its edges
_Lead = tuple[int, Wiring, Entry]  # a port that a trail comes out of, with its hex's wiring and what follows


@dataclass(eq=False)
class Network:
    """It is never changed once traced. Boards that differ only out of its sight share it."""

    stops: set[Place]  # the company's own cities included
    arrivals: dict[Side, int]  # each side by which a trail comes into a hex, with that trail's last port
    edges: dict[str, frozenset[int]]  # the same sides, by hex
    wirings: dict[str, Wiring]  # of every hex that the trace has looked at
    trails: Trails

    def copy(self) -> "Network":
        trails = Trails(self.trails)
        return Network(set(self.stops), dict(self.arrivals), dict(self.edges), dict(self.wirings), trails)

    def arrive(self, hex: str, edge: int, port: int) -> None:
        if edge not in (edges := self.edges.get(hex, _NO_EDGES)):
            self.arrivals[hex, edge] = port
            self.edges[hex] = _with_edge(edges, edge)

    def entries(self, hex: str) -> Iterator[tuple[int, Entry]]:
        """Yield each port of the hex that a trail comes out of, with what follows."""
        if wiring := self.wirings.get(hex):
            if wiring.marks.homes:
                yield START, wiring.start
            ends = self.trails.ends
            yield from [(port, entry) for port, entry in wiring.entries.items() if port in ends]

    def has_track_on(self, hex: str) -> bool:
        return any(port != START or entry.leaving for port, entry in self.entries(hex))


def network(board: Board, company: str, *, blocking: bool = True) -> Network:
    """Return the company's network. Without `blocking`, it goes through full cities and off-boards."""
    key = ("network", company, blocking)
    found: Network | None = board.cache.get(key)
    if found is None:
        tracer = _Tracer(board, board.homes(company), company if blocking else None)
        found = board.cache[key] = board.inherited[key] = tracer.trace(board.inherited.get(key))
    return found


def network_with_tokens(board: Board, company: str, cities: list[Place]) -> Network:
    """Return the network as it would be if the company had a token in each of these cities too."""
    key = ("network with tokens", company)
    tracer = _Tracer(board, [*board.homes(company), *cities], company)
    found = board.inherited[key] = tracer.trace(board.inherited.get(key))
    return found


def stops_between(board: Board, company: str, start: Place, goal: Place) -> int | None:
    """Return the fewest stops, with both ends, on any way that the company has from one stop to another."""
    seen = {start}
    latest = [start]
    count = 1
    while latest:
        count += 1
        found = set(_Tracer(board, latest, None, ending_kinds=_EVERY_KIND).trace().stops) - seen
        if goal in found:
            return count
        seen |= found
        latest = [stop for stop in found if stop.kind != "offboard" and not board.blocks(stop, company)]
    return None


def network_by_gauge(board: Board, starts: Sequence[Place], gauge: int, blocked_for: str | None) -> Network:
    """Trace track of one gauge from these stops. Full cities block it only if a company is given."""
    return _Tracer(board, starts, blocked_for, barred_gauge=gauge ^ BOTH_GAUGES).trace()


def networks_of_each_gauge(board: Board, starts: list[Place], company: str) -> dict[int, Network]:
    """Return what the company reaches from these stops on broad track alone, and on narrow track alone."""
    key = ("networks of each gauge", company, *starts)
    if key not in board.cache:
        board.cache[key] = {each: network_by_gauge(board, starts, each, company) for each in (BROAD, NARROW)}
    found: dict[int, Network] = board.cache[key]
    return found


def joins_another_stop(board: Board, home: Place) -> bool:
    """Return whether track leads from this stop to any other, however far."""
    key = ("next stops", home.key)
    tracer = _Tracer(board, [home], None, ending_kinds=_EVERY_KIND)
    found = board.inherited[key] = tracer.trace(board.inherited.get(key))
    return len(found.stops) > 1


def runs_into(board: Board, company: str, hex: str, edge: int, sparing: int) -> bool:
    """Return whether a train could come into the hex by that edge without crossing the edge `sparing`."""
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
        board.cache[key] = _Tracer(board, board.homes(company), company, shut=shut).trace()
    return (hex, edge) in board.cache[key].arrivals


@cache
def _with_edge(edges: frozenset[int], edge: int) -> frozenset[int]:
    """There are only 64 such sets, and tables are keyed by them."""
    return edges | {edge}


class _Tracer:
    def __init__(
        self,
        board: Board,
        homes: Sequence[Place],
        blocked_for: str | None,
        ending_kinds: frozenset[str] = frozenset(),
        barred_gauge: int = 0,
        shut: Collection[Side] = (),
    ) -> None:
        self.tiles = board.tiles
        self.names = board.map.names
        self.shut = shut
        self.marks: dict[str, Marks] = {}
        if blocked_for is not None:
            ending_kinds = _OFFBOARDS
            for place in board.blocked(blocked_for):
                self.marks[place.hex] = Marks((), (*self.marks.get(place.hex, _UNMARKED).full, place.index))
        for place in homes:
            own, others = self.marks.get(place.hex, _UNMARKED)
            self.marks[place.hex] = Marks((*own, place.index), others)
        self.tracing = Tracing(ending_kinds, barred_gauge)
        self.endless = Tracing(frozenset(), barred_gauge)

    def trace(self, earlier: Network | None = None) -> Network:
        """Trace the network, going on from an `earlier` one if the board has only gained track and tokens."""
        hexes = [hex for hex, marks in self.marks.items() if marks.homes]
        if earlier is not None:
            changed = self._changed_since(earlier, hexes)
            if not changed:
                return earlier
            if all(new.keeps(earlier.wirings[hex]) for hex, new in changed if hex in earlier.wirings):
                return self._carried_on(earlier, changed)
        network = Network(set(), {}, {}, {hex: self._wiring(hex) for hex in hexes}, Trails())
        self._go_on(network, hexes)
        return network

    def _wiring(self, hex: str) -> Wiring:
        placed = self.tiles[hex]
        tracing = self.tracing
        if tracing.ending_kinds.isdisjoint(placed.tile.kinds):  # then every kind of trace shares one wiring
            tracing = self.endless
        return wiring_of(placed, self.marks.get(hex, _UNMARKED), tracing)

    def _changed_since(self, earlier: Network, home_hexes: list[str]) -> list[tuple[str, Wiring]]:
        changed = [
            hex
            for hex, wiring in earlier.wirings.items()
            if wiring.tile is not self.tiles[hex] or wiring.marks != self.marks.get(hex, _UNMARKED)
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
        beyond = inlet and there.gauges.get(inlet.side)
        if not inlet or not beyond or hop.gauge | beyond[0] == BOTH_GAUGES:
            network.arrive(hex, hop.crossing[0], port)
            return
        near, any_near = here.gauges[hop.side]
        far, any_far = beyond
        if near == far == DUAL and any_near and any_far and any_near | any_far == BOTH_GAUGES:
            for gauge in _GAUGES_ON[hop.gauge]:
                network.trails.turn(port, side_port(hop.side, gauge), side_port(inlet.side, gauge), found)
        else:
            network.trails.turn(port, side_port(hop.side, far), side_port(inlet.side, near), found)
