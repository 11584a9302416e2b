"""This search finds the track that a *trail*, which uses no piece twice, can cross in each direction.

Each piece has a *port* at either end. A trail *turns* from a port into another, and crosses that piece to its
far port. If pieces are a matching and turns the other edges, trails are the alternating paths from `START`,
and Edmonds's blossom search finds all their ends in nearly linear time. Turns must be the same both ways.

The pieces are the lanes of hex sides, and the paths that touch no side. Turns may be added at any time, so a
search can be carried on after a tile is laid.
"""

from typing import NamedTuple

from hexgrid.placed import CODES_PER_HEX, NUMBERS_PER_HEX

START = -1
_PORTS_PER_SIDE = 4


def side_port(side: int, gauge: int) -> int:
    """Return the tile's end of a side, beyond which the track is of that gauge."""
    return side * _PORTS_PER_SIDE + gauge


def side_of(port: int) -> int:
    return port // _PORTS_PER_SIDE


def inner_port(code: int) -> int:
    """Return the end at which the hop with that code arrives. It is below `START`."""
    return -2 - code


def hex_number_of(port: int) -> int:
    return side_of(port) // NUMBERS_PER_HEX if port >= 0 else (-2 - port) // CODES_PER_HEX


class _Crossing(NamedTuple):
    near_port: int
    turned_from: int
    depth: int


class Trails:
    """`ends` are the ports that a trail comes out of. Each points towards the base of its *blossom*, a part
    of the network in which loops let every piece be crossed both ways.
    """

    def __init__(self, earlier: "Trails | None" = None) -> None:
        self.ends: dict[int, int] = {START: START}
        self._crossings: dict[int, _Crossing] = {START: _Crossing(START, START, 0)}  # by far port
        if earlier:
            self.ends = earlier.ends.copy()
            self._crossings = earlier._crossings.copy()

    def turn(self, end: int, near_port: int, far_port: int, found: list[int]) -> None:
        """Let trails that come out of `end` go on into that piece. New ends are added to `found`."""
        if near_port in self.ends:
            self._close_loop(end, near_port, found)
        elif far_port not in self.ends:
            self.ends[far_port] = far_port
            self._crossings[far_port] = _Crossing(near_port, end, self._crossings[self._base(end)].depth + 1)
            found.append(far_port)

    def plain_trail(self, end: int) -> list[int] | None:
        """Return the ports of a trail to this end, or None if the one that was found goes round a loop."""
        ports = []
        while end != START:
            if end not in self._crossings:
                return None
            near_port, before, _ = self._crossings[end]
            ports += [end, near_port]
            end = before
        return ports

    def _close_loop(self, one: int, other: int, found: list[int]) -> None:
        """Two trails meet head on, so each piece since they parted can be crossed backwards too."""
        one = self._base(one)
        other = self._base(other)
        loop = []
        while one != other:
            if self._crossings[one].depth < self._crossings[other].depth:
                one, other = other, one
            near_port, before, _ = self._crossings[one]
            loop += [one, near_port]
            found.append(near_port)
            one = self._base(before)
        for port in loop:
            self.ends[port] = one

    def _base(self, port: int) -> int:
        while (towards := self.ends[port]) != port:
            self.ends[port] = self.ends[towards]
            port = towards
        return port
