"""This is a tile as it comes out of the box: its stops and track, before any rotation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, get_args

StopKind = Literal["city", "pass", "offboard", "town", "halt", "mine", "harbour"]
STOP_KINDS: tuple[str, ...] = get_args(StopKind)
TOKEN_KINDS = frozenset({"city", "pass"})
TILE_COLORS = ("yellow", "green", "brown", "gray")
COLORS = ("white", *TILE_COLORS, "red", "blue", "orange", "purple")

# Gauges are bits, so that a stretch of track can state all it asks of a train. Dual track asks nothing.
DUAL = 0
BROAD = 1
NARROW = 2
BOTH_GAUGES = BROAD | NARROW
GAUGES = {"broad": BROAD, "narrow": NARROW, "dual": DUAL}


def gauges_meet(one: int, other: int) -> bool:
    return one | other != BOTH_GAUGES


class Stop(NamedTuple):
    """`revenue` is one figure, or figures by tile colour (and perhaps a column such as "diesel")."""

    kind: str
    revenue: int | tuple[tuple[str, int], ...] = 0
    slots: int = 0
    groups: tuple[str, ...] = ()
    visit_cost: int = 1

    def value(self, colors: Sequence[str], column: str | None = None) -> int:
        """Return what the stop pays while `colors`, oldest first, are the tile colours in play."""
        if isinstance(self.revenue, int):
            return self.revenue
        listed = dict(self.revenue)
        if column in listed:
            return listed[column]
        for color in reversed(colors):
            if color in listed:
                return listed[color]
        return 0


class End(NamedTuple):
    """A path ends at an edge, or at the tile's n-th stop or junction. Lane 0 is the most clockwise."""

    kind: Literal["edge", "stop", "junction"]
    number: int
    lane: int = 0
    lanes: int = 1

    def rotated(self, rotation: int) -> "End":
        if self.kind != "edge":
            return self
        return End("edge", (self.number + rotation) % 6, self.lane, self.lanes)


class Path(NamedTuple):
    """A path is track between two ends. An `ignored` one carries routes but extends no company's reach."""

    a: End
    b: End
    gauge: int = BROAD
    terminal: bool = False
    ignored: bool = False

    def rotated(self, rotation: int) -> "Path":
        return Path(self.a.rotated(rotation), self.b.rotated(rotation), *self[2:])


class Terrain(NamedTuple):
    cost: int
    kinds: tuple[str, ...] = ()


class Border(NamedTuple):
    edge: int
    kind: str
    cost: int = 0


@dataclass(frozen=True)
class Tile:
    """This is a tile, or what is printed on a hex. Make one with `parse_tile`; `code` is its definition."""

    name: str
    color: str
    code: str
    stops: tuple[Stop, ...] = field(default=(), compare=False, repr=False)
    paths: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    labels: tuple[str, ...] = field(default=(), compare=False, repr=False)
    future_labels: tuple[tuple[str, str], ...] = field(default=(), compare=False, repr=False)
    terrain: tuple[Terrain, ...] = field(default=(), compare=False, repr=False)
    borders: tuple[Border, ...] = field(default=(), compare=False, repr=False)
    stubs: frozenset[int] = field(default=frozenset(), compare=False, repr=False)
    """A hex's first tile must have track to these edges."""
    river: tuple[frozenset[int], frozenset[int]] | None = field(default=None, compare=False, repr=False)
    """These are the edges on each bank of a river that parts the hex."""
    stop_parts: tuple[int, ...] = field(default=(), compare=False, repr=False)
    """18xx.games names each stop by this, its position among all the parts of `code`."""

    def __hash__(self) -> int:
        return hash(self.name) ^ hash(self.code)

    @cached_property
    def cities(self) -> tuple[int, ...]:
        """Return the indices of the stops that hold tokens."""
        return tuple(index for index, stop in enumerate(self.stops) if stop.kind in TOKEN_KINDS)

    def count(self, kind: str) -> int:
        return self.kinds.count(kind)

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return tuple([stop.kind for stop in self.stops])

    def exits(self, rotation: int = 0) -> frozenset[int]:
        return self._exits_by_rotation[rotation % 6]

    @cached_property
    def _exits_by_rotation(self) -> tuple[frozenset[int], ...]:
        edges = [end.number for path in self.paths for end in (path.a, path.b) if end.kind == "edge"]
        return tuple(frozenset([(edge + rotation) % 6 for edge in edges]) for rotation in range(6))
