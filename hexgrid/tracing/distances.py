"""This module measures how far a company's track runs from its tokens."""

from collections import deque

from hexgrid.board import Board
from hexgrid.coordinates import opposite
from hexgrid.tile import End


def hexes_to_stops(board: Board, company: str) -> dict[str, int]:
    """Return, for each hex with a stop in reach, the fewest hex sides that lie between it and a token."""
    found: dict[str, int] = {}
    seen = set()
    waiting = deque((home.hex, End("stop", home.index), 0) for home in board.homes(company))
    while waiting:
        hex, end, distance = waiting.popleft()
        if (hex, end) in seen:
            continue
        seen.add((hex, end))
        tile = board.tiles[hex]
        if end.kind == "stop":
            found.setdefault(hex, distance)
            if board.blocks(tile.places[end.number], company):
                continue
        ways = [way for path in tile.paths for way in ((path.a, path.b), (path.b, path.a))]
        for onward in [to for start, to in ways if start[:2] == end[:2]]:
            if onward.kind != "edge":
                waiting.appendleft((hex, onward, distance))
            elif beyond := board.map.links(hex).get(onward.number):
                waiting.append((beyond, End("edge", opposite(onward.number)), distance + 1))
    return found
