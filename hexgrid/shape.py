"""A shape is a tile at a rotation, on whatever hex: its paths as they then lie, each in both directions."""

from functools import lru_cache
from typing import NamedTuple

from hexgrid.tile import End, Path, Tile


class Way(NamedTuple):
    """A way is one path in one direction. Way n and way n ^ 1 are the two directions of a path."""

    path_number: int
    path: Path
    start: End
    end: End
    alone: bool  # whether no other path shares a side with it, so that track neither forks nor merges


class Shape(NamedTuple):
    paths: tuple[Path, ...]
    exits: frozenset[int]
    ways: tuple[Way, ...]
    junctions: int
    look: frozenset[object]  # the same for two rotations that cannot be told apart


@lru_cache(maxsize=8192)
def shape_of(tile: Tile, rotation: int) -> Shape:
    return _shape_with(tuple([_rotated(path, rotation) for path in tile.paths]))


_rotated = lru_cache(maxsize=4096)(Path.rotated)


@lru_cache(maxsize=8192)
def _shape_with(paths: tuple[Path, ...]) -> Shape:
    """Build a shape, which tiles share if they differ only in their stops' values or their labels."""
    usable = [(number, path) for number, path in enumerate(paths) if _usable(path)]
    ends = [end for _, path in usable for end in (path.a, path.b)]
    ways = []
    for number, path in usable:
        alone = all(ends.count(end) == 1 for end in (path.a, path.b) if end.kind == "edge")
        ways += [Way(number, path, path.a, path.b, alone), Way(number, path, path.b, path.a, alone)]
    junctions = max((end.number + 1 for end in ends if end.kind == "junction"), default=0)
    exits = frozenset([end.number for path in paths for end in path[:2] if end.kind == "edge"])
    look = frozenset([(frozenset(path[:2]), path.gauge) for path in paths])
    return Shape(paths, exits, tuple(ways), junctions, look)


def _usable(path: Path) -> bool:
    """Terminal track may only begin or end a route, which takes a stop and rules out a junction."""
    kinds = (path.a.kind, path.b.kind)
    return not path.terminal or ("stop" in kinds and "junction" not in kinds)
