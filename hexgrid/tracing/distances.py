"""This module measures how far a company's track runs from its tokens."""

from collections import deque
from collections.abc import Collection

from hexgrid.board import Board
from hexgrid.coordinates import opposite
from hexgrid.tile import End


def hexes_to_stops(board: Board, company: str, free: Collection[str]) -> dict[str, int]:
    """Return, for each hex with a stop in reach, the fewest hex sides that lie between it and a token."""
    found: dict[str, int] = {}
    for (hex, end), distance in distances(board, company, free=free).items():
        if end.kind == "stop":
            found.setdefault(hex, distance)
    return found


def distances(
    board: Board, company: str, kind: str | None = None, free: Collection[str] = ()
) -> dict[tuple[str, End], int]:
    """Return how far each stop in reach is from a token, and each side at which track arrives, nearest first.

    Distance is in hex sides or, given a `kind`, in the stops of that kind that come before.
    The side by which track leaves a `free` hex is not counted.
    """
    found: dict[tuple[str, End], int] = {}
    waiting = deque((home.hex, End("stop", home.index), 0) for home in board.homes(company))
    while waiting:
        hex, end, distance = waiting.popleft()
        if (hex, end) in found:
            continue
        found[hex, end] = distance
        tile = board.tiles[hex]
        stop = tile.places[end.number] if end.kind == "stop" else None
        if stop and board.blocks(stop, company):
            continue
        ways = [way for path in tile.paths for way in ((path.a, path.b), (path.b, path.a))]
        for onward in [to for start, to in ways if start[:2] == end[:2]]:
            is_step = bool(stop and stop.kind == kind) if kind else onward.kind == "edge" and hex not in free
            add = waiting.append if is_step else waiting.appendleft
            if onward.kind != "edge":
                add((hex, onward, distance + is_step))
            elif beyond := board.map.links(hex).get(onward.number):
                add((beyond, End("edge", opposite(onward.number)), distance + is_step))
    return found
