"""What a company's track leads to, at any distance: the question that tile and token rules ask.

Plain reachability would let a trace turn round, in a city or by a loop, and take a fork from the wrong side.
So a node counts only if some *trail* leads to it, which uses no piece of track twice.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.errors import expect
from hexgrid.placed import Hop, Place
from hexgrid.tile import BOTH_GAUGES, Path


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


class Stretch(NamedTuple):
    """Track from one hop on, as far as the next stop, junction or fork."""

    hops: list[Hop]
    piece: int
    """The number of its lowest side, or of its path, which is the same from both ends."""
    end: Hashable | None
    """None if the track gives out."""
    onward: list[Hop]


def stretch_from(board: Board, hop: Hop) -> Stretch:
    hops, tiles = [hop], board.tiles
    piece = hop.number if hop.node else hop.side
    while not hop.node:
        inlet = tiles[hop.next_hex].inlets[hop.crossing] if hop.next_hex else None
        if inlet is None:
            return Stretch(hops, piece, None, [])
        piece = min(piece, hop.side, inlet.side)
        if inlet.through is None:
            onward = [way for way in inlet.hops if way.gauge | hop.gauge != BOTH_GAUGES]
            return Stretch(hops, piece, (inlet.side, hop.gauge), onward)
        if hop.gauge | inlet.through.gauge == BOTH_GAUGES:
            return Stretch(hops, piece, None, [])
        hop = inlet.through
        hops.append(hop)
    return Stretch(hops, piece, hop.node, hop.node.exits)


def reach(board: Board, company: str, *, blocking: bool = True) -> Reach:
    """What the company reaches. Without `blocking`, track is traced through full cities and off-boards."""
    expect(board, Board, "a position has one as .board")
    key = ("reach", company, bool(blocking))
    if key not in board.worked_out:  # a turn asks several times on one board
        board.worked_out[key] = _Tracer(board, company, blocking).reach()
    found: Reach = board.worked_out[key]
    return found


class _Tracer:
    def __init__(self, board: Board, company: str, blocking: bool) -> None:
        self.board, self.homes = board, board.homes(company)
        self.blocked = set(board.blocked(company)) if blocking else None
        self.starts = [hop for home in self.homes for hop in home.exits]
        self.stretches: dict[Hop, Stretch] = {}

    def reach(self) -> Reach:
        stops = {home.key for home in self.homes}
        leads, passed = list(self.starts), set[Hashable]()
        came_from = self._search(frozenset())
        for hop in came_from:
            stretch = self.stretches[hop]
            if (
                stretch.end is not None
                and stretch.end not in passed
                and self._has_trail(hop, came_from, frozenset())
            ):
                if isinstance(stretch.end, Place):
                    stops.add(stretch.end.key)
                if self._leads_on(stretch):
                    passed.add(stretch.end)
                    leads += self._ways_on(stretch)
        paths, sides = set(), set()
        for lead in leads:
            for hop in (self.stretches.get(lead) or stretch_from(self.board, lead)).hops:
                if hop.path.ignored:
                    break
                paths.add((hop.hex, hop.path))
                if hop.next_hex:
                    sides.add((hop.next_hex, hop.crossing[0]))
        return Reach(frozenset(stops), frozenset(paths), frozenset(sides))

    def _stretch(self, hop: Hop) -> Stretch:
        """One with an ignored path carries trains, but leads the trace nowhere."""
        stretch = stretch_from(self.board, hop)
        for each in stretch.hops:
            if each.path.ignored:
                stretch = Stretch(stretch.hops, stretch.piece, None, [])
        self.stretches[hop] = stretch
        return stretch

    def _leads_on(self, stretch: Stretch) -> bool:
        end = stretch.end
        if not isinstance(end, Place):
            return True
        blocked = self.blocked is not None and (end in self.blocked or end.kind == "offboard")
        last = stretch.hops[-1]
        return not blocked and (not last.terminal or last.start in self.homes)

    def _ways_on(self, stretch: Stretch) -> list[Hop]:
        """Terminal track leads away from a stop only where the trace begins."""
        if isinstance(stretch.end, Place):
            return [hop for hop in stretch.onward if not hop.terminal]
        return stretch.onward

    def _search(self, barred: frozenset[Hop]) -> dict[Hop, Hop | None]:
        """Breadth first, never turning straight back: each stretch's first hop, and the one before's."""
        stretches = self.stretches
        came_from: dict[Hop, Hop | None] = {hop: None for hop in self.starts if hop not in barred}
        queue = list(came_from)
        for hop in queue:
            stretch = stretches.get(hop) or self._stretch(hop)
            for onward in self._ways_on(stretch) if self._leads_on(stretch) else ():
                if onward in came_from or onward in barred:
                    continue
                if (stretches.get(onward) or self._stretch(onward)).piece != stretch.piece:
                    came_from[onward] = hop
                    queue.append(onward)
        return came_from

    def _has_trail(self, goal: Hop, came_from: dict[Hop, Hop | None], barred: frozenset[Hop]) -> bool:
        """If the way found uses a piece twice, a trail must do without one of the two uses."""
        used: dict[int, Hop] = {}
        hop: Hop | None = goal
        while hop:
            later = used.setdefault(self.stretches[hop].piece, hop)
            if later is not hop:
                return any(
                    self._has_trail_without(goal, barred | {use}) for use in (hop, later) if use is not goal
                )
            hop = came_from[hop]
        return True

    def _has_trail_without(self, goal: Hop, barred: frozenset[Hop]) -> bool:
        came_from = self._search(barred)
        return goal in came_from and self._has_trail(goal, came_from, barred)
