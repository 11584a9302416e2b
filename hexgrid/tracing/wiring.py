"""A wiring is a table of the turns that one tile allows a company's trace."""

from functools import lru_cache
from typing import NamedTuple

from hexgrid.placed import Hop, Place, PlacedTile
from hexgrid.tile import BOTH_GAUGES, BROAD, DUAL, NARROW
from hexgrid.tracing.trails import inner_port, side_port


class Tracing(NamedTuple):
    ending_kinds: frozenset[str]  # of the stops that it never passes
    barred_gauge: int = 0


class Marks(NamedTuple):
    homes: tuple[int, ...] = ()  # both are stops of one tile, by index
    full: tuple[int, ...] = ()


class Entry(NamedTuple):
    """This is what follows from coming out of one port."""

    edge: int | None  # of the side that has just been crossed
    stops: tuple[Place, ...]
    leaving: tuple[Hop, ...]  # the hops that end at the next side, or that are themselves the next piece
    leads: tuple[Hop, ...]  # the hops on from each fork, junction or stop passed, the way back included


_DEAD_ENDS = [Entry(edge, (), (), ()) for edge in range(6)]


class Wiring:
    def __init__(self, tile: PlacedTile, marks: Marks, tracing: Tracing) -> None:
        self.tile = tile
        self.marks = marks
        self.tracing = tracing
        homes = tuple([tile.places[index] for index in marks.homes])
        exits = tuple([hop for home in homes for hop in home.exits if self._is_usable(hop)])
        self.start = Entry(None, homes, exits, exits)
        self.entries: dict[int, Entry] = {}  # by port
        self.gauges: dict[int, tuple[int, int]] = {}  # by side: what all its paths demand, and what any does
        for end, inlet in tile.inlets.by_end.items():
            hops = list(filter(self._is_usable, inlet.hops))
            if not hops:
                continue
            for gauge in (DUAL, BROAD, NARROW):
                taken = [hop for hop in hops if hop.gauge | gauge != BOTH_GAUGES]
                if gauge != DUAL and len(taken) == len(hops):
                    entry = self.entries[side_port(inlet.side, DUAL)]
                elif taken:
                    entry = self._entry(end.number, inlet.side, taken, [] if inlet.through else taken)
                else:
                    entry = _DEAD_ENDS[end.number]
                self.entries[side_port(inlet.side, gauge)] = entry
            gauges = {hop.gauge for hop in hops}
            self.gauges[inlet.side] = (hops[0].gauge if len(gauges) == 1 else DUAL, sum(gauges))
        for hop in tile.hops:
            if hop.start and hop.node and self._is_usable(hop):
                self.entries[inner_port(hop.code)] = self._entry(None, None, [hop], [])

    def keeps(self, old: "Wiring") -> bool:
        """Return whether it has all that a search can have relied on in the old wiring."""
        inlets = self.tile.inlets.by_end
        if not (old.tile.inlets.by_end.keys() <= inlets.keys() and old.gauges.items() <= self.gauges.items()):
            return False
        for port, entry in old.entries.items():
            if port not in self.entries or not _turns(entry) <= _turns(self.entries[port]):
                return False
        return _turns(old.start) <= _turns(self.start)

    def _is_usable(self, hop: Hop) -> bool:
        """An ignored path carries trains, but leads the trace nowhere."""
        return not hop.path.ignored and not hop.gauge & self.tracing.barred_gauge

    def _entry(self, edge: int | None, side: int | None, taken: list[Hop], leads: list[Hop]) -> Entry:
        leaving = [hop for hop in taken if not hop.node]
        leads = leads.copy()
        for hop in taken:
            if hop.node and self._may_pass(hop):
                exits = [way for way in hop.node.exits if self._is_usable(way)]
                leads += [way for way in exits if not way.terminal]
                onward = [way for way in exits if way.number != hop.number]
                leaving += [way for way in onward if self._is_through(way, way.node)]
        stops = tuple([hop.node for hop in taken if isinstance(hop.node, Place)])
        return Entry(edge, stops, tuple([hop for hop in leaving if hop.side != side]), tuple(leads))

    def _may_pass(self, arrival: Hop) -> bool:
        stop = arrival.node
        if not isinstance(stop, Place):
            return True  # no terminal track touches a junction
        ends = stop.index in self.marks.full or stop.kind in self.tracing.ending_kinds
        return not ends and self._is_through(arrival, arrival.start)

    def _is_through(self, hop: Hop, other_end: object) -> bool:
        """Terminal track joins other track at a stop only if the trace begins at its other end."""
        return not hop.terminal or other_end in self.start.stops


def _turns(entry: Entry) -> set[object]:
    return {hop.code if hop.node else (hop.side, hop.gauge) for hop in entry.leaving}


wiring_of = lru_cache(maxsize=16_384)(Wiring)
