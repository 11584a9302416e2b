"""The turns that one tile allows a company's trace, as a table.

The pieces of track are the lanes of hex sides, and the paths that touch no side.
"""

from functools import lru_cache
from typing import NamedTuple

from hexgrid.placed import CODES_PER_HEX, NUMBERS_PER_HEX, Hop, Place, PlacedTile
from hexgrid.tile import BOTH_GAUGES, BROAD, DUAL, NARROW

_PORTS_PER_SIDE = 4


def side_port(side: int, gauge: int) -> int:
    """The tile's end of a side, beyond which the track is of that gauge."""
    return side * _PORTS_PER_SIDE + gauge


def side_of(port: int) -> int:
    return port // _PORTS_PER_SIDE


def inner_port(code: int) -> int:
    """The end at which the hop with that code arrives. It is below zero, and clear of `trails.START`."""
    return -2 - code


def hex_number_of(port: int) -> int:
    return side_of(port) // NUMBERS_PER_HEX if port >= 0 else (-2 - port) // CODES_PER_HEX


class Tracing(NamedTuple):
    ending_kinds: frozenset[str]
    """Of the stops that it never passes."""
    barred_gauge: int = 0


class Marks(NamedTuple):
    """Stops of one tile, by index."""

    homes: tuple[int, ...] = ()
    full: tuple[int, ...] = ()


class Entry(NamedTuple):
    """What follows from coming out of one port."""

    edge: int | None
    """Of the side that has just been crossed."""
    stops: tuple[Place, ...]
    leaving: tuple[Hop, ...]
    """The hops that end at the next side, or that are themselves the next piece."""
    leads: tuple[Hop, ...]
    """The hops on from each fork, junction or stop that is passed, the way back included."""


_DEAD_ENDS = [Entry(edge, (), (), ()) for edge in range(6)]


class Wiring:
    __slots__ = ("entries", "gauges", "marks", "start", "tile", "tracing")

    def __init__(self, tile: PlacedTile, marks: Marks, tracing: Tracing) -> None:
        self.tile, self.marks, self.tracing = tile, marks, tracing
        homes = tuple([tile.places[index] for index in marks.homes])
        exits = tuple([hop for home in homes for hop in home.exits if self._is_usable(hop)])
        self.start = Entry(None, homes, exits, exits)
        self.entries: dict[int, Entry] = {}
        """By port."""
        self.gauges: dict[int, tuple[int, int]] = {}
        """By side: the gauge that all its paths demand of the track beyond, and those that any does."""
        for end, inlet in tile.inlets.by_end.items():
            hops = list(filter(self._is_usable, inlet.hops))
            for gauge in (DUAL, BROAD, NARROW) if hops else ():
                taken = [hop for hop in hops if hop.gauge | gauge != BOTH_GAUGES]
                if gauge != DUAL and len(taken) == len(hops):
                    entry = self.entries[side_port(inlet.side, DUAL)]
                elif taken:
                    entry = self._entry(end.number, inlet.side, taken, [] if inlet.through else taken)
                else:
                    entry = _DEAD_ENDS[end.number]
                self.entries[side_port(inlet.side, gauge)] = entry
            if gauges := {hop.gauge for hop in hops}:
                self.gauges[inlet.side] = (hops[0].gauge if len(gauges) == 1 else DUAL, sum(gauges))
        for hop in tile.hops:
            if hop.start and hop.node and self._is_usable(hop):
                self.entries[inner_port(hop.code)] = self._entry(None, None, [hop], [])

    def keeps(self, old: "Wiring") -> bool:
        """Whether it has all that a search can have relied on in the old one, which then stays valid."""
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
        leaving, leads = [hop for hop in taken if not hop.node], leads.copy()
        for hop in taken:
            if hop.node and self._may_pass(hop):
                exits = [way for way in hop.node.exits if self._is_usable(way)]
                leads += [way for way in exits if not way.terminal]
                leaving += [
                    way for way in exits if way.number != hop.number and self._is_through(way, way.node)
                ]
        stops = tuple([hop.node for hop in taken if isinstance(hop.node, Place)])
        return Entry(edge, stops, tuple([hop for hop in leaving if hop.side != side]), tuple(leads))

    def _may_pass(self, arrival: Hop) -> bool:
        stop = arrival.node
        if isinstance(stop, Place) and (
            stop.index in self.marks.full or stop.kind in self.tracing.ending_kinds
        ):
            return False
        return self._is_through(arrival, arrival.start)

    def _is_through(self, hop: Hop, other_end: object) -> bool:
        """Terminal track joins other track at a stop only if the trace begins at its other end."""
        return not hop.terminal or other_end in self.start.stops


def _turns(entry: Entry) -> set[object]:
    return {hop.code if hop.node else (hop.side, hop.gauge) for hop in entry.leaving}


wiring_of = lru_cache(maxsize=16_384)(Wiring)
