"""A placed tile is rotated and indexed once, so that following its track is a matter of look-ups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from hexgrid.coordinates import opposite
from hexgrid.shape import Shape, shape_of
from hexgrid.support import limits
from hexgrid.tile import TOKEN_KINDS, End, Path, Stop, Tile

CODES_PER_HEX = 2 * limits.PATHS.maximum

# Every lane of every side, and every path, has a number that is unique on the map.
_SIDES_PER_HEX = 6 * limits.LANES.maximum
NUMBERS_PER_HEX = _SIDES_PER_HEX + limits.PATHS.maximum


@dataclass(eq=False, slots=True)
class Place:
    """A place is a stop on the map. `key` is (hex, index among the tile's stops), as routes name it."""

    hex: str
    index: int
    key: tuple[str, int]
    kind: str
    stop: Stop
    city: int | None
    groups: tuple[str, ...]
    code: int  # how the kernels name it
    exits: list["Hop"]


@dataclass(eq=False, slots=True)
class Junction:
    hex: str
    index: int
    exits: list["Hop"]


@dataclass(eq=False, slots=True)
class Hop:
    """A hop is a tile's path, taken in one direction. It leads to `node`, or over a side to `next_hex`."""

    hex: str
    code: int  # how the kernels name it
    path: Path
    number: int
    gauge: int
    terminal: bool
    start: Place | Junction | None
    node: Place | Junction | None
    side: int
    next_hex: str | None
    crossing: tuple[int, int, int]  # the neighbour's edge, and the width and lane of the track that arrives
    track: tuple[str, Path]  # its hex and its path, as every route that takes it lists them


@dataclass(eq=False, slots=True)
class Inlet:
    """An inlet is a lane of a hex side, with the ways on from it."""

    side: int
    hops: list[Hop]
    through: Hop | None  # the one way on, unless track forks or merges before the next side, stop or junction


_SINGLE_LANES = [(edge, 1, 0) for edge in range(6)]


@cache
def _crossing(end: End) -> tuple[int, int, int]:
    return opposite(end.number), end.lanes, end.lane


class _Inlets(dict[tuple[int, int, int], Inlet | None]):
    """This has the inlet that each crossing meets. Where there are lanes, it is found on first use."""

    __slots__ = ("by_end",)

    def __init__(self, by_end: dict[End, Inlet]) -> None:
        self.by_end = by_end
        for end, inlet in by_end.items():
            if end.lanes == 1:
                self[_SINGLE_LANES[end.number]] = inlet

    def __missing__(self, crossing: tuple[int, int, int]) -> Inlet | None:
        edge, lanes, lane = crossing
        for end, inlet in self.by_end.items():
            if end.number == edge and lanes_meet(lanes, lane, end.lanes, end.lane):
                return self.setdefault(crossing, inlet)
        return self.setdefault(crossing, None)


def lanes_meet(width: int, lane: int, other_width: int, other_lane: int) -> bool:
    """Lanes are counted clockwise on both sides, so they meet in reverse order, centred on the wider."""
    return lane + other_lane + abs(width - other_width) // 2 == max(width, other_width) - 1


class Site(NamedTuple):
    hex: str
    number: int
    neighbors: dict[int, str]
    city_groups: tuple[str, ...]


class Lay(NamedTuple):
    """This is a tile as it lies on a hex, or might. It is far quicker to make than the `PlacedTile`."""

    hex: str
    tile: Tile
    rotation: int = 0

    @property
    def exits(self) -> frozenset[int]:
        return self.tile.exits(self.rotation)

    @property
    def paths(self) -> tuple[Path, ...]:
        return shape_of(self.tile, self.rotation).paths


class PlacedTile:
    """All the boards of a map share it, so it is never changed once built."""

    def __init__(self, site: Site, tile: Tile, rotation: int, row: int) -> None:
        shape = shape_of(tile, rotation)
        self.site = site
        self.hex = site.hex
        self.tile = tile
        self.rotation = rotation
        self.lay = Lay(site.hex, tile, rotation)
        self.key = (site.hex, tile.name, tile.color, tile.code, rotation)
        self.number = site.number
        self.row = row  # of its shape, in the map's table
        self.paths = shape.paths
        self.exits = shape.exits
        self.places = tuple([_place(site, tile, index) for index in range(len(tile.stops))])
        self.cities = tuple([place for place in self.places if place.city is not None])
        self.hops: list[Hop] = []
        self.inlets = _Inlets(self._lay_track(shape))

    def _lay_track(self, shape: Shape) -> dict[End, Inlet]:
        hex, number, neighbors, _ = self.site
        first_side = number * NUMBERS_PER_HEX
        junctions = [Junction(hex, index, []) for index in range(shape.junctions)]
        nodes: dict[str, Sequence[Place | Junction]] = {"stop": self.places, "junction": junctions}
        tracks = [(hex, path) for path in shape.paths]
        inlets: dict[End, Inlet] = {}
        for code, (path_number, path, start, end, alone) in enumerate(shape.ways, number * CODES_PER_HEX):
            origin = goal = None
            if start.kind != "edge":
                origin = nodes[start.kind][start.number]
            if end.kind != "edge":
                goal = nodes[end.kind][end.number]
            hop = Hop(
                hex,
                code,
                path,
                first_side + _SIDES_PER_HEX + path_number,
                path.gauge,
                path.terminal,
                origin,
                goal,
                -1 if goal else first_side + end.number * limits.LANES.maximum + end.lane,
                None if goal else neighbors.get(end.number),
                _crossing(end),
                tracks[path_number],
            )
            self.hops.append(hop)
            if origin:
                origin.exits.append(hop)
            elif start in inlets:
                inlets[start].hops.append(hop)
            else:
                side = first_side + start.number * limits.LANES.maximum + start.lane
                inlets[start] = Inlet(side, [hop], hop if alone else None)
        return inlets


def _place(site: Site, tile: Tile, index: int) -> Place:
    stop = tile.stops[index]
    city = tile.cities.index(index) if stop.kind in TOKEN_KINDS else None
    groups = site.city_groups if city is not None and site.city_groups else stop.groups
    code = site.number * CODES_PER_HEX + index
    return Place(site.hex, index, (site.hex, index), stop.kind, stop, city, groups, code, [])
