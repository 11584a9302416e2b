"""What an upgrade must keep of the tile it replaces, and where each city's tokens go."""

from collections import defaultdict

from hexgrid.placed import PlacedTile
from hexgrid.tile import End


def city_exits(placed: PlacedTile) -> list[frozenset[int]]:
    """The edges that each city's own track reaches."""
    joined = _joined(placed)
    return [_edges(joined[End("stop", city.index)]) for city in placed.cities]


def follow_cities(old: PlacedTile, new: PlacedTile) -> list[int] | None:
    """For each old city, the new city that takes its tokens; None if the new tile has no city for them."""
    before, after = city_exits(old), city_exits(new)
    if before and not after:
        return None
    matched = [
        next((city for city, more in enumerate(after) if exits and exits <= more), None) for exits in before
    ]
    followed: list[int] = []
    for position, city in enumerate(matched):
        free = [each for each in range(len(after)) if each not in matched and each not in followed]
        own_or_next = position if position in free else next(iter(free), 0)
        followed.append(own_or_next if city is None else city)
    return followed


def joins_cities(old: PlacedTile, new: PlacedTile) -> bool:
    """Whether the track of two old cities leads to one new city."""
    followed = follow_cities(old, new) or []
    return len(set(followed)) < len(followed)


def keeps_track(old: PlacedTile, new: PlacedTile, dropped: frozenset[str] = frozenset()) -> bool:
    """Whether all of the old tile's connections survive. Stops of a `dropped` kind may disappear."""
    before, after = _joined(old), _joined(new)
    if not all(_edges(ends) <= _edges(after[end]) for end, ends in before.items() if end.kind == "edge"):
        return False
    for place in old.places:
        exits = _edges(before[End("stop", place.index)])
        heirs = [End("stop", heir.index) for heir in new.places if heir.kind == place.kind]
        kept = not exits or any(exits <= _edges(after[heir]) for heir in heirs)
        if not kept and not (place.kind in dropped and _still_joined(exits, after)):
            return False
    return True


def _still_joined(edges: frozenset[int], joined: dict[End, set[End]]) -> bool:
    if any(end.kind == "stop" and edges <= _edges(ends) for end, ends in joined.items()):
        return True
    return all(edges - {edge} <= _edges(joined[End("edge", edge)]) for edge in edges)


def _joined(placed: PlacedTile) -> dict[End, set[End]]:
    """For each end, the ends that track joins it to with no stop between."""
    direct: dict[End, set[End]] = defaultdict(set)
    for path in placed.paths:
        a, b = End(path.a.kind, path.a.number), End(path.b.kind, path.b.number)
        direct[a].add(b)
        direct[b].add(a)
    joined: dict[End, set[End]] = defaultdict(set)
    for end, ends in direct.items():
        beyond = (direct[other] for other in ends if other.kind == "junction")
        joined[end] = ends.union(*beyond) - {end}
    return joined


def _edges(ends: set[End]) -> frozenset[int]:
    return frozenset(end.number for end in ends if end.kind == "edge")
