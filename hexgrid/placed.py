"""A tile on a hex, rotated and indexed once so that following its track is a matter of look-ups."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from hexgrid import limits
from hexgrid.coordinates import opposite
from hexgrid.tile import TOKEN_KINDS, End, Path, Stop, Tile

# Every lane of every side, and every path, has a number that is unique on the map.
_SIDES_PER_HEX = 6 * limits.LANES.most
_NUMBERS_PER_HEX = _SIDES_PER_HEX + limits.PATHS.most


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
    path: Path
    number: int
    gauge: int
    terminal: bool
    node: Place | Junction | None
    side: int
    next_hex: str | None
    crossing: tuple[int, int, int]
    """The neighbour's edge, and the width and lane of the track that arrives at it."""


class Inlet(NamedTuple):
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
        met = (
            inlet
            for end, inlet in self.by_end.items()
            if end.number == edge and lanes_meet(lanes, lane, end.lanes, end.lane)
        )
        return self.setdefault(crossing, next(met, None))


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


class PlacedTile:
    """Shared between all the boards of a map, so never changed once built."""

    def __init__(self, site: Site, tile: Tile, rotation: int) -> None:
        self.hex, self.tile, self.rotation = site.hex, tile, rotation
        self.paths = tuple(path.rotated(rotation) for path in tile.paths)
        self.exits = tile.exits(rotation)
        self.places = tuple(_place(site, tile, index) for index in range(len(tile.stops)))
        self.cities = tuple(place for place in self.places if place.city is not None)
        self.inlets = _Inlets(self._lay_track(site))

    def _lay_track(self, site: Site) -> dict[End, Inlet]:
        ways = [
            (number, path, start, end)
            for number, path in enumerate(self.paths)
            if _usable(path)
            for start, end in ((path.a, path.b), (path.b, path.a))
        ]
        starts = [start for _, _, start, _ in ways]
        leaving: dict[End, list[Hop]] = defaultdict(list)
        nodes: dict[End, Place | Junction] = {End("stop", place.index): place for place in self.places}
        nodes |= {end: Junction(self.hex, end.number, []) for end in starts if end.kind == "junction"}
        for number, path, start, end in ways:
            hop = Hop(
                self.hex,
                path,
                number=site.number * _NUMBERS_PER_HEX + _SIDES_PER_HEX + number,
                gauge=path.gauge,
                terminal=path.terminal,
                node=nodes.get(end),
                side=_side(site, end),
                next_hex=site.neighbors.get(end.number) if end.kind == "edge" else None,
                crossing=(opposite(end.number), end.lanes, end.lane),
            )
            (nodes[start].exits if start in nodes else leaving[start]).append(hop)
        return {end: Inlet(_side(site, end), hops, _through(hops, starts)) for end, hops in leaving.items()}


def _through(hops: list[Hop], ends: list[End]) -> Hop | None:
    hop = hops[0]
    alone = all(ends.count(end) == 1 for end in (hop.path.a, hop.path.b) if end.kind == "edge")
    return hop if alone else None


def _usable(path: Path) -> bool:
    """Terminal track may only begin or end a route, which takes a stop and rules out a junction."""
    kinds = (path.a.kind, path.b.kind)
    return not path.terminal or ("stop" in kinds and "junction" not in kinds)


def _side(site: Site, end: End) -> int:
    if end.kind != "edge":
        return -1
    return site.number * _NUMBERS_PER_HEX + end.number * limits.LANES.most + end.lane


def _place(site: Site, tile: Tile, index: int) -> Place:
    stop = tile.stops[index]
    city = tile.cities.index(index) if stop.kind in TOKEN_KINDS else None
    groups = site.city_groups if city is not None and site.city_groups else stop.groups
    return Place(site.hex, index, (site.hex, index), stop.kind, stop, city, groups, [])
