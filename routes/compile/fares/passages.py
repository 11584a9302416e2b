"""These helpers work out which arcs a train may take, and what each costs and earns it."""

from typing import Any

from hexgrid.graph.arcs import Graph, covers
from hexgrid.graph.arrays import BoardArrays, first_hop_beyond, next_hop, way_of
from hexgrid.placed import CODES_PER_HEX
from hexgrid.support.jit.language import Ints, helper
from hexgrid.table import NONE
from hexgrid.tile import BOTH_GAUGES, BROAD
from routes.compile.fares.records import Fares
from routes.compile.fares.stops import has_hex
from routes.compile.primitives import ALL, AMOUNT, DETAIL, OPERATION, Primitive

MAX_COMPARED = 256  # arcs out of one stop, since each is compared with each
_UNSEEN = -2
CROSSINGS_PER_HEX = 4  # one for any track, and one for each gauge


@helper
def count_hops(board: BoardArrays, graph: Graph) -> int:
    count = 0
    for hop in graph.first_hops:
        while hop != NONE:
            hop = next_hop(board, hop)
            count += 1
    return count


@helper
def open_passages(board: BoardArrays, graph: Graph, primitives: Ints, fares: Fares, by_hex: Ints) -> None:
    """Say which arcs the train may take, how many hex edges each crosses, and which paying hexes.

    `by_hex` is scratch space for `_crossing_index`. It is empty if no hex pays.
    """
    train = fares.train[0]
    length = train.crossed_hexes = 0
    by_hex[:] = _UNSEEN
    for number in range(len(graph.arcs)):
        arc = graph.arcs[number]
        passage = fares.passages[number]
        fits = graph.nodes[arc.end].cost <= train.max_stops and not fares.stops[arc.end].forbidden
        passage.open = fits and not arc.gauges & train.barred_gauges
        passage.first_crossing = passage.last_crossing = length
        passage.edges = 0
        if train.distance == NONE and not len(by_hex):
            continue
        for hop in graph.first_hops[arc.first_part : arc.last_part]:
            while hop != NONE:
                passage.edges += way_of(board, hop).end == NONE
                for gauge in (ALL, int(way_of(board, hop).gauge)):
                    index = _crossing_index(primitives, fares, by_hex, hop // CODES_PER_HEX, gauge)
                    is_repeat = length > passage.first_crossing and fares.crossings[length - 1] == index
                    if index != NONE and not is_repeat:
                        fares.crossings[length] = index
                        length += 1
                hop = next_hop(board, hop)
        passage.last_crossing = length
        if train.distance != NONE and leg_cost(train, passage.edges, arc.gauges) > train.distance:
            passage.open = False


@helper
def close_detours(graph: Graph, fares: Fares) -> None:
    """Close each leg that uses all the track of another open leg between the same stops.

    This holds only for a train to which nothing but the stops matters.
    """
    train = fares.train[0]
    minds_track = train.distance != NONE or train.crossed_hexes > 0 or fares.entered.shape[1] > 0
    if not graph.whole_legs or train.keeps_all or minds_track:
        return
    for node in graph.nodes:
        if node.last_arc - node.first_arc > MAX_COMPARED:
            continue
        for number in range(node.last_arc - 1, node.first_arc - 1, -1):  # of equal legs, the first stays
            arc = graph.arcs[number]
            for other_number in range(node.first_arc, node.last_arc):
                other = graph.arcs[other_number]
                is_rival = other_number != number and other.end == arc.end and other.terminal == arc.terminal
                if is_rival and fares.passages[other_number].open and covers(graph, arc, other):
                    fares.passages[number].open = False
                    break


@helper
def note_entries(board: BoardArrays, graph: Graph, fares: Fares) -> None:
    """Record the hexes that each arc goes into, and close any arc that goes into one twice."""
    fares.entered[:] = 0
    for number in range(len(graph.arcs)):
        for hop in graph.first_hops[graph.arcs[number].first_part : graph.arcs[number].last_part]:
            while hop != NONE:
                if way_of(board, hop).end == NONE:
                    hex = first_hop_beyond(board, hop) // CODES_PER_HEX
                    if enters(fares, number, hex):
                        fares.passages[number].open = False
                    fares.entered[number, hex >> 5] |= 1 << (hex & 31)
                hop = next_hop(board, hop)


@helper
def enters(fares: Fares, arc: int, hex: int) -> bool:
    return bool(fares.entered[arc, hex >> 5] >> (hex & 31) & 1)


@helper
def leg_cost(train: Any, edges: int, gauges: int) -> int:
    """Return what a leg counts for a hex train: more than it has, if it may not run that leg at all."""
    if not train.broad_cost or not gauges:
        return edges
    if gauges == BOTH_GAUGES:
        return int(train.distance + 1)
    return int(edges * (train.broad_cost if gauges == BROAD else train.narrow_cost))


@helper
def _crossing_index(primitives: Ints, fares: Fares, by_hex: Ints, hex: int, gauge: int) -> int:
    """Return that track's index in `crossing_scores`, adding it when first seen, or NONE if it pays 0."""
    if not len(by_hex):
        return NONE
    key = CROSSINGS_PER_HEX * hex + gauge - ALL
    if by_hex[key] == _UNSEEN:
        score = 0
        for row in range(len(primitives)):
            is_crossing = primitives[row, OPERATION] == Primitive.CROSSED and primitives[row, DETAIL] == gauge
            if is_crossing and has_hex(primitives, row, hex):
                score += primitives[row, AMOUNT]
        by_hex[key] = NONE
        if score:
            by_hex[key] = fares.train[0].crossed_hexes
            fares.crossing_scores[by_hex[key]] = score
            fares.train[0].crossed_hexes += 1
    return int(by_hex[key])
