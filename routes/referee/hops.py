"""Checks a route that is given hop by hop, as the engines give theirs, with nothing to work out."""

from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.placed import Hop, Junction, Place
from hexgrid.tile import BOTH_GAUGES
from routes.model.run import IllegalRun
from routes.model.train import BARRED_GAUGES

Course = list[Hop] | Place
"""A route's hops in running order, or its stop if it has only one."""


class Journey(NamedTuple):
    """A route that is known to follow the track."""

    places: list[Place]
    legs: tuple[tuple[str, ...], ...]
    hops: list[Hop]


def follow_hops(board: Board, hops: Course, gauge: str, used: set[int]) -> Journey:
    """Adds the route's sides and paths to `used`. Raises `IllegalRun` if no train could run these hops."""
    if isinstance(hops, Place):
        return Journey([hops], (), [])
    first, last, tiles, barred = hops[0], hops[-1], board.tiles, BARRED_GAUGES[gauge]
    if not isinstance(first.start, Place) or not isinstance(last.node, Place):
        raise IllegalRun("a route begins and ends at a stop")
    places, legs, leg = [first.start], [], [first.hex]
    ways, uses, junctions, arriving_gauge = first.start.exits, list[int](), list[Junction](), 0
    for hop in hops:
        if hop not in ways or hop.gauge & barred or hop.gauge | arriving_gauge == BOTH_GAUGES:
            raise IllegalRun(f"no track that this train may use leads on in {hop.hex}")
        if hop.terminal and hop is not first and hop is not last:
            raise IllegalRun(f"the track in {hop.hex} is terminal, and may only begin or end a route")
        node = hop.node
        if node is None:
            inlet = tiles[hop.next_hex].inlets[hop.crossing] if hop.next_hex else None
            if inlet is None or hop.next_hex is None:
                raise IllegalRun(f"the track from {hop.hex} meets none in the next hex")
            uses += hop.number, hop.side, inlet.side
            leg.append(hop.next_hex)
            ways, arriving_gauge = inlet.hops, hop.gauge
            continue
        uses.append(hop.number)
        ways, arriving_gauge = node.exits, 0
        if isinstance(node, Place):
            places.append(node)
            legs.append(tuple(leg))
            leg, junctions = [hop.hex], []
        elif node in junctions:
            raise IllegalRun(f"one leg crosses the junction in {hop.hex} twice")
        else:
            junctions.append(node)
    _check_nothing_repeats(places, uses, used)
    return Journey(places, tuple(legs), hops)


def _check_nothing_repeats(places: list[Place], uses: list[int], used: set[int]) -> None:
    expected = len(used) + len(uses)
    used.update(uses)
    if len(used) < expected:
        raise IllegalRun("track may be used only once")
    if len(set(places)) < len(places):
        raise IllegalRun("a stop is visited only once")
