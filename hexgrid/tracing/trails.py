"""Which pieces of track a trail can lead over, and in which directions. A *trail* uses no piece twice.

Each piece has a *port* at either end. A trail *turns* from a port into another, and crosses that piece to its
far port. If pieces are a matching and turns the other edges, trails are the alternating paths from `START`,
and Edmonds's blossom search finds all their ends in nearly linear time. Turns must be the same both ways.

Turns may be added at any time, so a search can be carried on after a tile is laid.
"""

from typing import NamedTuple, Self

START = -1


class _Crossing(NamedTuple):
    """How a piece was first crossed."""

    near_port: int
    turned_from: int
    depth: int


class Trails:
    __slots__ = ("_crossings", "ends")

    def __init__(self) -> None:
        self.ends = {START: START}
        """The ports that a trail comes out of. Each points towards the base of its blossom: a part of the
        network in which loops let every piece be crossed both ways."""
        self._crossings = {START: _Crossing(START, START, 0)}
        """By far port."""

    def copy(self) -> Self:
        copy = object.__new__(type(self))
        copy.ends, copy._crossings = self.ends.copy(), self._crossings.copy()
        return copy

    def turn(self, end: int, near_port: int, far_port: int, found: list[int]) -> None:
        """Let trails that come out of `end` go on into that piece. New ends are added to `found`."""
        if near_port in self.ends:
            self._close_loop(end, near_port, found)
        elif far_port not in self.ends:
            self.ends[far_port] = far_port
            self._crossings[far_port] = _Crossing(near_port, end, self._crossings[self._base(end)].depth + 1)
            found.append(far_port)

    def plain_trail(self, end: int) -> list[int] | None:
        """The ports of a trail to this end; None if the one that was found goes round a loop."""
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
        one, other, loop = self._base(one), self._base(other), []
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
        ends = self.ends
        while (towards := ends[port]) != port:
            ends[port] = ends[towards]
            port = towards
        return port
