"""These functions check a route that is given hop by hop, as the engines give theirs."""

from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.placed import Hop, Junction, Place
from hexgrid.tile import BOTH_GAUGES
from routes.model.run import IllegalRun
from routes.model.train import BARRED_GAUGES

Course = list[Hop] | Place  # a route's hops in running order, or its stop if it has only one


class Journey(NamedTuple):
    """A journey is a route that is known to follow the track."""

    places: list[Place]
    legs: tuple[tuple[str, ...], ...]
    hops: list[Hop]


def follow_hops(board: Board, hops: list[Hop], gauge: str, used: set[int]) -> Journey:
    """Add the route's sides and paths to `used`, or raise `IllegalRun` if no train could run these hops."""
    start = hops[0].start
    if not isinstance(start, Place) or not isinstance(hops[-1].node, Place):
        raise IllegalRun("a route begins and ends at a stop")
    barred = BARRED_GAUGES[gauge]
    places = [start]
    legs = []
    leg = [start.hex]
    uses: list[int] = []
    junctions: list[Junction] = []
    ways = start.exits
    arriving_gauge = 0
    tiles = board.tiles
    for hop in hops:
        if hop not in ways or hop.gauge & barred or hop.gauge | arriving_gauge == BOTH_GAUGES:
            raise IllegalRun(f"no track that this train may use leads on in {hop.hex}")
        if hop.terminal and hop is not hops[0] and hop is not hops[-1]:
            raise IllegalRun(f"the track in {hop.hex} is terminal, and may only begin or end a route")
        node = hop.node
        if node is None:
            if not hop.next_hex or not (inlet := tiles[hop.next_hex].inlets[hop.crossing]):
                raise IllegalRun(f"the track from {hop.hex} meets none in the next hex")
            uses += hop.number, hop.side, inlet.side
            leg.append(hop.next_hex)
            ways = inlet.hops
            arriving_gauge = hop.gauge
            continue
        uses.append(hop.number)
        ways = node.exits
        arriving_gauge = 0
        if isinstance(node, Place):
            places.append(node)
            legs.append(tuple(leg))
            leg = [hop.hex]
            junctions.clear()
        elif node in junctions:
            raise IllegalRun(f"one leg crosses the junction in {hop.hex} twice")
        else:
            junctions.append(node)
    expected = len(used) + len(uses)
    used.update(uses)
    if len(used) < expected or len(set(places)) < len(places):
        raise IllegalRun("track may be used only once, and a stop is visited only once")
    return Journey(places, tuple(legs), hops)
