"""These functions tell what an upgrade must keep of the tile it replaces, and where each city's tokens go."""

from collections import defaultdict
from functools import lru_cache

from hexgrid.placed import Lay, PlacedTile
from hexgrid.shape import shape_of
from hexgrid.tile import End, Tile


def city_exits(placed: PlacedTile | Lay) -> list[frozenset[int]]:
    """Return the edges that each city's own track reaches."""
    joined = _joined(placed.tile, placed.rotation)
    return [_edges(joined.get(End("stop", index))) for index in placed.tile.cities]


def follow_cities(old: PlacedTile, new: PlacedTile | Lay) -> list[int] | None:
    """Return for each old city the new one that takes its tokens, or None if the new tile has no city."""
    before = city_exits(old)
    after = city_exits(new)
    if before and not after:
        return None
    matches = ([city for city, other in enumerate(after) if _is_same_city(exits, other)] for exits in before)
    matched = [next(iter(cities), None) for cities in matches]
    followed: list[int] = []
    for position, city in enumerate(matched):
        free = [each for each in range(len(after)) if each not in matched and each not in followed]
        if city is None:
            city = position if position in free else next(iter(free), 0)
        followed.append(city)
    return followed


def _is_same_city(before: frozenset[int], after: frozenset[int]) -> bool:
    """A city gains exits as a tile is laid, and loses them as one is lifted."""
    return bool(before and after) and (before <= after or after <= before)


def joins_cities(old: PlacedTile, new: Lay) -> bool:
    """Return whether the track of two old cities leads to one new city."""
    followed = follow_cities(old, new) or []
    return len(set(followed)) < len(followed)


def joins_stops(old: PlacedTile, new: Lay) -> bool:
    """Return whether the exits of two old stops, of any kind, lead to one new stop."""
    before, after = (
        [_edges(ends) for end, ends in _joined(each.tile, each.rotation).items() if end.kind == "stop"]
        for each in (old, new)
    )
    return any(sum(not exits.isdisjoint(heir) for exits in before) > 1 for heir in after)


def keeps_track(old: PlacedTile, new: PlacedTile | Lay, dropped: frozenset[str] = frozenset()) -> bool:
    """Return whether all of the old tile's connections survive. Stops of a `dropped` kind may disappear."""
    return not old.paths or _keeps_track(old.tile, new.tile, (new.rotation - old.rotation) % 6, dropped)


def keeps_lines(old: PlacedTile, new: Lay) -> bool:
    """Return whether each stop keeps just its exits, and plain track its ends, perhaps with a new stop."""
    after = _joined(new.tile, new.rotation)
    stops = [_edges(ends) for end, ends in after.items() if end.kind == "stop"]
    for end, ends in _joined(old.tile, old.rotation).items():
        if end.kind == "stop" and _edges(ends) not in stops:
            return False
        is_plain = end.kind == "edge" and _edges(ends)
        if is_plain and ends != after.get(end) and _edges(ends | {end}) not in stops:
            return False
    return True


@lru_cache(maxsize=16_384)
def _keeps_track(old: Tile, new: Tile, turn: int, dropped: frozenset[str]) -> bool:
    before = _joined(old, 0)
    after = _joined(new, turn)
    if not all(_edges(ends) <= _edges(after.get(end)) for end, ends in before.items() if end.kind == "edge"):
        return False
    for index, stop in enumerate(old.stops):
        exits = _edges(before.get(End("stop", index)))
        heirs = [End("stop", number) for number, heir in enumerate(new.stops) if heir.kind == stop.kind]
        kept = not exits or any(exits <= _edges(after.get(heir)) for heir in heirs)
        if not kept and not (stop.kind in dropped and _still_joined(exits, after)):
            return False
    return True


def _still_joined(edges: frozenset[int], joined: dict[End, set[End]]) -> bool:
    if any(end.kind == "stop" and edges <= _edges(ends) for end, ends in joined.items()):
        return True
    return all(edges - {edge} <= _edges(joined.get(End("edge", edge))) for edge in edges)


@lru_cache(maxsize=4096)
def _joined(tile: Tile, rotation: int) -> dict[End, set[End]]:
    """Return for each end the ends that track joins it to with no stop between."""
    direct: dict[End, set[End]] = defaultdict(set)
    for path in shape_of(tile, rotation).paths:
        a = End(path.a.kind, path.a.number)
        b = End(path.b.kind, path.b.number)
        direct[a].add(b)
        direct[b].add(a)
    joined = {}
    for end, ends in direct.items():
        beyond = (direct[other] for other in ends if other.kind == "junction")
        joined[end] = ends.union(*beyond) - {end}
    return joined


def _edges(ends: set[End] | None) -> frozenset[int]:
    return frozenset(end.number for end in ends or () if end.kind == "edge")
