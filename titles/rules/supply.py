"""This module counts the tiles that are left in the box."""

from collections import Counter
from operator import attrgetter

from hexgrid.board import Board
from titles.model.title import Title


def tiles_left(title: Title, board: Board) -> dict[str, int | None]:
    """Return the copies left of each tile, or None where there is no limit."""
    out = tiles_out(title, board)
    left = {name: max(copies - out[name], 0) for name, copies in title.limited_tiles.items()}
    return {name: left.get(name) for name in title.tiles}


def tiles_out(title: Title, board: Board) -> Counter[str]:
    """Count the tiles on the board. A two-sided tile is out on both faces."""
    out: Counter[str] | None = board.cache.get(title)
    if out is None:
        laid = list(map(attrgetter("tile.name"), board.lays))
        out = board.cache[title] = Counter([*laid, *filter(None, map(title.other_faces.get, laid))])
    return out
