"""A tile on a hex, rotated and indexed once so that following its track is a matter of look-ups."""

from collections.abc import Sequence
from dataclasses import dataclass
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
    """A stop on the map. `key` is (hex, index among the tile's stops), as routes name it."""

    hex: str
    index: int
    key: tuple[str, int]
    kind: str
    stop: Stop
    city: int | None
    groups: tuple[str, ...]
    code: int
    """How the kernels name it."""
    exits: list["Hop"]


@dataclass(eq=False, slots=True)
class Junction:
    hex: str
    index: int
    exits: list["Hop"]


@dataclass(eq=False, slots=True)
class Hop:
    """One path of a tile, taken in one direction. It leads to `node`, or over a side to `next_hex`."""

    hex: str
    code: int
    """How the kernels name it."""
    path: Path
    number: int
    gauge: int
    terminal: bool
    start: Place | Junction | None
    node: Place | Junction | None
    side: int
    next_hex: str | None
    crossing: tuple[int, int, int]
    """The neighbour's edge, and the width and lane of the track that arrives at it."""


@dataclass(eq=False, slots=True)
class Inlet:
    """A lane of a hex side, and the ways on from it."""

    side: int
    hops: list[Hop]
    through: Hop | None
    """The one way on, unless track forks or merges before it next reaches a side, a stop or a junction."""


class _Inlets(dict[tuple[int, int, int], Inlet | None]):
    """The inlet that each crossing meets, worked out on first use."""

    def __init__(self, by_end: dict[End, Inlet]) -> None:
        self.by_end = by_end

    def __missing__(self, crossing: tuple[int, int, int]) -> Inlet | None:
        edge, lanes, lane = crossing
        for end, inlet in self.by_end.items():
            if end.number == edge and lanes_meet(lanes, lane, end.lanes, end.lane):
                return self.setdefault(crossing, inlet)
        return self.setdefault(crossing, None)


def lanes_meet(width: int, lane: int, other_width: int, other_lane: int) -> bool:
    """Lanes are counted clockwise on both sides, so they meet in reverse order, centred on the wider."""
    if width > other_width:
        return lanes_meet(other_width, other_lane, width, lane)
    return lane + (other_width - width) // 2 == other_width - 1 - other_lane


class Site(NamedTuple):
    """What a tile needs to know of the hex it lies on."""

    hex: str
    number: int
    neighbors: dict[int, str]
    city_groups: tuple[str, ...]


class Lay(NamedTuple):
    """A tile as it lies on a hex, or might. It is far quicker to make than the `PlacedTile`."""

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
    """Shared between all the boards of a map, so never changed once built."""

    __slots__ = (
        "cities",
        "exits",
        "hex",
        "hops",
        "inlets",
        "lay",
        "number",
        "paths",
        "places",
        "rotation",
        "row",
        "site",
        "tile",
    )

    def __init__(self, site: Site, tile: Tile, rotation: int, row: int) -> None:
        shape = shape_of(tile, rotation)
        self.site, self.hex, self.tile, self.rotation = site, site.hex, tile, rotation
        self.lay, self.number = Lay(site.hex, tile, rotation), site.number
        self.row = row
        """Of its shape, in the map's table."""
        self.paths, self.exits = shape.paths, shape.exits
        self.places = tuple([_place(site, tile, index) for index in range(len(tile.stops))])
        self.cities = tuple([place for place in self.places if place.city is not None])
        self.hops: list[Hop] = []
        self.inlets = _Inlets(self._lay_track(shape))

    def _lay_track(self, shape: Shape) -> dict[End, Inlet]:
        hex, number, neighbors, _ = self.site
        first_side = number * NUMBERS_PER_HEX
        junctions = [Junction(hex, index, []) for index in range(shape.junctions)]
        nodes: dict[str, Sequence[Place | Junction]] = {"stop": self.places, "junction": junctions}
        inlets: dict[End, Inlet] = {}
        for code, (path_number, path, start, end, alone) in enumerate(shape.ways, number * CODES_PER_HEX):
            origin = None if start.kind == "edge" else nodes[start.kind][start.number]
            goal = None if end.kind == "edge" else nodes[end.kind][end.number]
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
                (opposite(end.number), end.lanes, end.lane),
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
