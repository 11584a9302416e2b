"""A union is a made-up tile that allows every route of a hex's tile, and of several lays there."""

from collections import defaultdict

from hexgrid.placed import Lay, PlacedTile
from hexgrid.support import limits
from hexgrid.tile import End, Path, Stop, Tile
from hexgrid.upgrade import follow_cities
from titles.model.title import Title


def union_of(title: Title, old: PlacedTile, lays: tuple[Lay, ...]) -> PlacedTile | None:
    """Return the union, whose first stops are the old tile's, or None if no one tile can hold it all."""
    stops = list(old.tile.stops)
    paths = {_plain(path): None for path in old.paths}
    links = title.map.links(old.hex)
    for lay in lays:
        numbers = _merge_stops(stops, old, lay)
        for path in lay.paths:
            if any(end.kind == "edge" and end.number not in links for end in path[:2]):
                continue  # a tile may overhang the map, but no route goes there
            for a in _ends(path.a, numbers):
                for b in _ends(path.b, numbers):
                    paths[_plain(Path(a, b, *path[2:]))] = None
    widths = {(end.number, end.lanes) for path in paths for end in path[:2] if end.kind == "edge"}
    if len(widths) > len(dict(widths)) or len(paths) > limits.PATHS.maximum:
        return None
    listed = tuple(sorted(paths))
    tile = Tile("union", old.tile.color, repr((stops, listed)), tuple(stops), listed, old.tile.labels)
    return title.map.placed_tile(old.hex, tile, 0)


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


def _plain(path: Path) -> Path:
    """Return the path with its ends in a fixed order, so that it is the same whichever tile has it."""
    if path.b < path.a:
        return Path(path.b, path.a, *path[2:])
    return path
