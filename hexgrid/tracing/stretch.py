"""Following plain track across hexes."""

from collections.abc import Hashable
from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.placed import Hop
from hexgrid.tile import BOTH_GAUGES


class Stretch(NamedTuple):
    """Track from one hop on, as far as the next stop, junction or fork."""

    hops: list[Hop]
    piece: int
    """The number of its lowest side, or of its path, which is the same from both ends."""
    end: Hashable | None
    """None if the track gives out."""
    onward: list[Hop]


def stretch_from(board: Board, hop: Hop) -> Stretch:
    hops, tiles = [hop], board.tiles
    piece = hop.number if hop.node else hop.side
    while not hop.node:
        inlet = tiles[hop.next_hex].inlets[hop.crossing] if hop.next_hex else None
        if inlet is None:
            return Stretch(hops, piece, None, [])
        piece = min(piece, hop.side, inlet.side)
        if inlet.through is None:
            onward = [way for way in inlet.hops if way.gauge | hop.gauge != BOTH_GAUGES]
            return Stretch(hops, piece, (inlet.side, hop.gauge), onward)
        if hop.gauge | inlet.through.gauge == BOTH_GAUGES:
            return Stretch(hops, piece, None, [])
        hop = inlet.through
        hops.append(hop)
    return Stretch(hops, piece, hop.node, hop.node.exits)
