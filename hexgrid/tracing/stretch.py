"""This function follows plain track across hexes."""

from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.placed import Hop
from hexgrid.tile import gauges_meet


class Stretch(NamedTuple):
    """This is the track from one hop on, as far as the next stop, junction or fork, or until it gives out."""

    hops: list[Hop]
    onward: list[Hop]


def stretch_from(board: Board, hop: Hop) -> Stretch:
    hops = [hop]
    while not hop.node:
        if not hop.next_hex or not (inlet := board.tiles[hop.next_hex].inlets[hop.crossing]):
            return Stretch(hops, [])
        if inlet.through is None or not gauges_meet(hop.gauge, inlet.through.gauge):
            return Stretch(hops, [way for way in inlet.hops if gauges_meet(hop.gauge, way.gauge)])
        hop = inlet.through
        hops.append(hop)
    return Stretch(hops, hop.node.exits)
