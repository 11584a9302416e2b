"""What a company's track leads to, at any distance: the question that tile and token rules ask.

Plain reachability would let a trace turn round, in a city or by a loop, and take a fork from the wrong side.
So a node counts only if some *trail* leads to it, which uses no piece of track twice.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.coordinates import opposite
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
    return _traced(board, company, bool(blocking))[1]


def runs_into(board: Board, company: str, hex: str, edge: int, sparing: int | None = None) -> bool:
    """Whether a train could come into the hex by that side, without having crossed the side `sparing`.

    `Reach.sides` also has the sides that it could only leave by.
    """
    tracer, _ = _traced(board, company, True)
    spared = [] if sparing is None else [(hex, sparing), (board.map.links(hex)[sparing], opposite(sparing))]
    barred = frozenset(lead for side in spared for lead in tracer.leads_to.get(side, ()))
    return any(tracer.can_take(lead, barred) for lead in tracer.leads_to.get((hex, edge), ()))


def reach_by_gauge(board: Board, starts: list[Place], gauge: int, blocked_for: str | None) -> Reach:
    """What track of one gauge leads to from these stops. Full cities block it only if a company is given."""
    ends = _ends_of(board, blocked_for or "", blocked_for is not None)
    return _Tracer(board, starts, ends, barred_gauge=gauge ^ BOTH_GAUGES).reach()


def _traced(board: Board, company: str, blocking: bool) -> tuple["_Tracer", Reach]:
    key = ("reach", company, blocking)
    if key not in board.worked_out:  # a turn asks several times on one board
        tracer = _Tracer(board, board.homes(company), _ends_of(board, company, blocking))
        board.worked_out[key] = tracer, tracer.reach()
    found: tuple[_Tracer, Reach] = board.worked_out[key]
    return found


def joins_another_stop(board: Board, home: Place) -> bool:
    """Whether track leads from this stop to any other, however far."""
    return len(_Tracer(board, [home], lambda stop: True).reach().stops) > 1


def _ends_of(board: Board, company: str, blocking: bool) -> Callable[[Place], bool]:
    blocked = set(board.blocked(company))
    return lambda stop: blocking and (stop in blocked or stop.kind == "offboard")


_Tree = dict[Hop, Hop | None]
"""The first hop of each stretch that a search found, and that of the stretch before it."""


class _Tracer:
    def __init__(
        self, board: Board, homes: list[Place], must_end_at: Callable[[Place], bool], barred_gauge: int = 0
    ) -> None:
        self.board, self.homes, self.must_end_at, self.barred_gauge = board, homes, must_end_at, barred_gauge
        self.starts = [hop for home in homes for hop in home.exits]
        self.stretches: dict[Hop, Stretch] = board.worked_out.setdefault(("stretches", barred_gauge), {})
        self.followers: dict[Hop, list[Hop]] = {}
        self.trees: dict[frozenset[Hop], _Tree] = {}
        self.trails = self._plain_trails()
        self.leads_to: dict[tuple[str, int], list[Hop]] = {}
        """By side, the first hops of the stretches that arrive at it."""

    def can_take(self, hop: Hop, barred: frozenset[Hop] = frozenset()) -> bool:
        return (hop in self.trails and not barred) or self._has_trail(hop, barred)

    def reach(self) -> Reach:
        stops = {home.key for home in self.homes}
        leads, passed = set(self.starts), set[Hashable]()
        trails = self.trails
        for hop in (*trails, *[hop for hop in self._search(frozenset()) if hop not in trails]):
            stretch = self.stretches[hop]
            if stretch.end is None or stretch.end in passed:
                continue
            if self.can_take(hop):
                if isinstance(stretch.end, Place):
                    stops.add(stretch.end.key)
                if ways := self._ways_on(stretch):
                    passed.add(stretch.end)
                    leads.update(ways)
        paths, sides = set(), self.leads_to
        for lead in leads:
            for hop in self._stretch(lead).hops:
                if hop.path.ignored or hop.gauge & self.barred_gauge:
                    break
                paths.add((hop.hex, hop.path))
                if hop.next_hex:
                    sides.setdefault((hop.next_hex, hop.crossing[0]), []).append(lead)
        return Reach(frozenset(stops), frozenset(paths), frozenset(sides))

    def _stretch(self, hop: Hop) -> Stretch:
        """One with an ignored path carries trains, but leads the trace nowhere."""
        stretch = self.stretches.get(hop)
        if stretch is None:
            stretch = stretch_from(self.board, hop)
            for each in stretch.hops:
                if each.path.ignored or each.gauge & self.barred_gauge:
                    stretch = Stretch(stretch.hops, stretch.piece, None, [])
            self.stretches[hop] = stretch
        return stretch

    def _ways_on(self, stretch: Stretch) -> list[Hop]:
        """Terminal track leads away from a stop only where the trace begins."""
        end, last = stretch.end, stretch.hops[-1]
        if not isinstance(end, Place):
            return stretch.onward
        if self.must_end_at(end) or (last.terminal and last.start not in self.homes):
            return []
        return [hop for hop in stretch.onward if not hop.terminal]

    def _followers(self, hop: Hop) -> list[Hop]:
        """The stretches that may come next, never turning straight back."""
        stretch = self._stretch(hop)
        ways = [way for way in self._ways_on(stretch) if self._stretch(way).piece != stretch.piece]
        self.followers[hop] = ways
        return ways

    def _plain_trails(self) -> dict[Hop, tuple[int, ...]]:
        """Most stretches, each with the pieces of a trail to it. Only the first trail to each goes on."""
        stretches = self.stretches
        trails: dict[Hop, tuple[int, ...]] = {hop: (self._stretch(hop).piece,) for hop in self.starts}
        queue = list(trails)
        for hop in queue:
            trail = trails[hop]
            for onward in self._followers(hop):
                if onward not in trails and stretches[onward].piece not in trail:
                    trails[onward] = (*trail, stretches[onward].piece)
                    queue.append(onward)
        return trails

    def _search(self, barred: frozenset[Hop]) -> _Tree:
        """Breadth first. Many goals lie beyond the same reused piece, so each search is kept."""
        if barred not in self.trees:
            followers = self.followers
            came_from = self.trees[barred] = dict.fromkeys([hop for hop in self.starts if hop not in barred])
            queue = list(came_from)
            for hop in queue:
                for onward in followers[hop] if hop in followers else self._followers(hop):
                    if onward not in came_from and onward not in barred:
                        came_from[onward] = hop
                        queue.append(onward)
        return self.trees[barred]

    def _has_trail(self, goal: Hop, barred: frozenset[Hop]) -> bool:
        """If the way found uses a piece twice, a trail must do without one of the two uses."""
        came_from = self._search(barred)
        if goal not in came_from:
            return False
        used: dict[int, Hop] = {}
        hop: Hop | None = goal
        while hop:
            later = used.setdefault(self.stretches[hop].piece, hop)
            if later is not hop:
                return any(self._has_trail(goal, barred | {use}) for use in (hop, later) if use is not goal)
            hop = came_from[hop]
        return True
