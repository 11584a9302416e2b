"""A union is a made-up tile that allows every route of a hex's tile, and of several lays there."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from hexgrid.placed import Lay, PlacedTile
from hexgrid.shape import shape_of
from hexgrid.support import limits
from hexgrid.tile import End, Path, Stop, Tile
from hexgrid.upgrade import follow_cities
from titles.model.title import Title


class NoUnion(Exception):
    """No one tile can hold all the track that a hex might get."""

    def __init__(self, hex: str) -> None:
        super().__init__(hex)
        self.hex = hex


class Openings(NamedTuple):
    """These are the sides of a hex by which new track could carry a route in this turn."""

    met: frozenset[int]
    """Track comes up to these already."""
    awaited: frozenset[int]
    """Another lay could bring track to these."""
    may_await_two: bool

    def allow(self, path: Path) -> bool:
        edges = {end.number for end in path[:2] if end.kind == "edge"} - self.met
        return edges <= self.awaited and (len(edges) < 2 or self.may_await_two)


def union_of(title: Title, old: PlacedTile, lays: tuple[Lay, ...]) -> Tile | None:
    """Return the union, whose first stops are the old tile's, or None if no one tile can hold it all."""
    stops = list(old.tile.stops)
    paths = set(plain_paths(old.tile, old.rotation))
    for lay in lays:
        if not lay.tile.stops:
            paths |= plain_paths(lay.tile, lay.rotation)
            continue
        numbers = _merge_stops(stops, old, lay)
        for path in plain_paths(lay.tile, lay.rotation):
            for a in _ends(path.a, numbers):
                paths.update([_in_order(Path(a, b, *path[2:])) for b in _ends(path.b, numbers)])
    links = title.map.links(old.hex)
    if not all(lay.exits <= links.keys() for lay in lays):  # a tile may overhang, but no route goes there
        paths = {path for path in paths if all(end.kind != "edge" or end.number in links for end in path[:2])}
    return _tile(old.tile.color, old.tile.labels, tuple(stops), frozenset(paths))


@lru_cache(maxsize=8192)
def trimmed(union: Tile, old: Tile, rotation: int, openings: Openings) -> Tile | None:
    """Return the union without the new track that no route could use, or None if it then adds nothing."""
    known = plain_paths(old, rotation)
    paths = frozenset([path for path in union.paths if path in known or openings.allow(path)])
    served = {each for path in paths for each in _stops_served(path)}
    # A train may run to one stop alone, but only if that has track.
    paths |= {path for path in union.paths if not served.issuperset(_stops_served(path))}
    if paths <= known and union.stops == old.stops:
        return None
    return _tile(union.color, union.labels, union.stops, paths)


def _stops_served(path: Path) -> list[tuple[int, int]]:
    return [(end.number, path.gauge) for end in path[:2] if end.kind == "stop"]


@lru_cache(maxsize=8192)
def plain_paths(tile: Tile, rotation: int) -> frozenset[Path]:
    """Return the tile's track in one form. A union with some way twice would have twice the routes."""
    paths = set(map(_in_order, shape_of(tile, rotation).paths))
    for junction in {end for path in paths for end in path[:2] if end.kind == "junction"}:
        spokes = [path for path in paths if junction in path[:2]]
        if _are_alike(spokes):
            paths.difference_update(spokes)
            paths.update([Path(one.a, other.a, *one[2:]) for one, other in combinations(sorted(spokes), 2)])
    return frozenset(paths)


def _are_alike(spokes: Iterable[Path]) -> bool:
    """Say whether these paths into a junction all come from a side, on the same kind of track."""
    kinds = {(path.a.kind, *path[2:]) for path in spokes}
    return len(kinds) == 1 and kinds.pop()[0] == "edge"


@lru_cache(maxsize=8192)
def _tile(
    color: str, labels: tuple[str, ...], stops: tuple[Stop, ...], paths: frozenset[Path]
) -> Tile | None:
    paths = _widened(paths)
    if len(paths) > limits.PATHS.maximum:
        return None
    listed = tuple(sorted(paths))
    code = repr((labels, stops, [(*path.a, *path.b, *path[2:]) for path in listed]))
    return Tile("union", color, code, stops, listed, labels)


def _widened(paths: frozenset[Path]) -> frozenset[Path]:
    """Give each side one width, its greatest. Track that came to a narrower one then comes to every lane."""
    widths = sorted({(end.number, end.lanes) for path in paths for end in path[:2] if end.kind == "edge"})
    widest = dict(widths)
    if len(widest) == len(widths):
        return paths

    def lanes(end: End) -> list[End]:
        if end.kind != "edge" or end.lanes == (width := widest[end.number]):
            return [end]
        return [End("edge", end.number, lane, width) for lane in range(width)]

    return frozenset([Path(a, b, *path[2:]) for path in paths for a in lanes(path.a) for b in lanes(path.b)])


def takes_nothing_away(old: PlacedTile, lay: Lay) -> bool:
    """Say whether an ordinary upgrade leaves each stop there, and no poorer, so that it hurts no company."""
    if not old.paths:
        return True
    if old.tile.kinds != lay.tile.kinds:
        return False
    values = [stop.revenue for stop in old.tile.stops]
    return all(_higher(was, stop.revenue) == stop.revenue for was in values for stop in lay.tile.stops)


def _merge_stops(stops: list[Stop], old: PlacedTile, lay: Lay) -> dict[int, list[int]]:
    """Raise the union's stops to the lay's, and return for each of those the ones that stand for it."""
    numbers: dict[int, list[int]] = defaultdict(list)
    for city, heir in zip(old.tile.cities, follow_cities(old, lay) or (), strict=False):
        if old.tile.stops[city].kind == lay.tile.stops[lay.tile.cities[heir]].kind:
            numbers[lay.tile.cities[heir]].append(city)
    for index, stop in enumerate(lay.tile.stops):
        if index not in numbers:
            taken = {number for each in numbers.values() for number in each}
            free = (n for n, each in enumerate(stops) if each.kind == stop.kind and n not in taken)
            numbers[index].append(next(free, len(stops)))
        for number in numbers[index]:
            if number == len(stops):
                stops.append(stop)
            stops[number] = _better(stops[number], stop)
    return numbers


def _better(one: Stop, other: Stop) -> Stop:
    groups = tuple([group for group in one.groups if group in other.groups])
    revenue = _higher(one.revenue, other.revenue)
    return Stop(one.kind, revenue, max(one.slots, other.slots), groups, min(one.visit_cost, other.visit_cost))


def _higher(
    one: int | tuple[tuple[str, int], ...], other: int | tuple[tuple[str, int], ...]
) -> int | tuple[tuple[str, int], ...]:
    """Return a revenue that is never below either."""
    if one == other:
        return one
    figures = []
    for revenue in (one, other):
        figures += [revenue] if isinstance(revenue, int) else [amount for _, amount in revenue]
    return max(figures)


def _ends(end: End, numbers: dict[int, list[int]]) -> list[End]:
    if end.kind != "stop":
        return [end]
    return [End("stop", number) for number in numbers[end.number]]


def _in_order(path: Path) -> Path:
    """Return the path with its ends in a fixed order, so that it is the same whichever tile has it."""
    if path.b < path.a:
        return Path(path.b, path.a, *path[2:])
    return path
