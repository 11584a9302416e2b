"""These rules find the tiles for a line that is drawn across the map, as a board is entered."""

from collections.abc import Collection, Iterator, Sequence

import networkx

from hexgrid.board import Board
from hexgrid.placed import Lay, PlacedTile
from titles.model.position import Position
from titles.rules import fitting
from titles.rules.succession import USUAL_TRACK
from titles.rules.supply import tiles_left

Way = frozenset[int]
"""A way is some edges of a hex that its track joins, to each other or to a stop."""


def ways_along(board: Board, line: Sequence[str]) -> Iterator[tuple[str, Way]]:
    """Yield what the line asks of each hex. It asks nothing where it turns back, or ends short of a stop."""
    for before, hex, after in zip([None, *line], line, [*line[1:], None], strict=False):
        way = frozenset(edge for edge, beyond in board.map.links(hex).items() if beyond in (before, after))
        ends_at_stop = None in (before, after) and board.tiles[hex].places
        if not board.map.hexes[hex].fixed and (len(way) == 2 or (way and ends_at_stop)):
            yield hex, way


def ways_of(lay: Lay | PlacedTile) -> list[Way]:
    ways = []
    nodes: networkx.Graph[tuple[str, int]] = networkx.Graph()
    for path in lay.paths:
        if path.a.kind == path.b.kind == "edge":
            ways.append(frozenset([path.a.number, path.b.number]))
        else:
            nodes.add_edge((path.a.kind, path.a.number), (path.b.kind, path.b.number))
    groups = networkx.connected_components(nodes)
    return ways + [frozenset(number for kind, number in ends if kind == "edge") for ends in groups]


def has_ways(lay: Lay | PlacedTile, wanted: Collection[Way]) -> bool:
    if not all(way <= lay.exits for way in wanted):
        return False
    ways = ways_of(lay)
    return all(any(way <= other for other in ways) for way in wanted)


def plainest(position: Position, hex: str, wanted: Collection[Way]) -> Lay | None:
    """Return the tile that has these ways and the least besides, if any that belongs on the hex has."""
    left = tiles_left(position.title, position.board)
    special = (position.title.track or USUAL_TRACK).special_tiles

    def fault(new: Lay) -> tuple[object, ...]:
        met, _ = fitting.joins(position.board, new)
        tile = new.tile
        is_early = fitting.is_too_early(position, tile)
        return (
            is_early,
            len(new.exits),
            tile.name in special,
            fitting.age(tile),
            -met,
            left[tile.name] == 0,
            len(new.paths),
        )

    return min(
        (new for new in fitting.fitting(position, hex) if has_ways(new, wanted)), key=fault, default=None
    )
