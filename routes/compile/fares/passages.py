"""Works out which arcs a train may take, and what each costs and earns it."""

from typing import Any

from hexgrid.graph.arcs import Graph
from hexgrid.graph.ground import Ground, next_hop, way_of
from hexgrid.placed import CODES_PER_HEX
from hexgrid.support.jit import Ints, helper
from hexgrid.table import NONE
from hexgrid.tile import BOTH_GAUGES, BROAD
from routes.compile.fares.records import Fares
from routes.compile.fares.stops import has_hex
from routes.compile.primitives import AMOUNT, OPERATION, Primitive


@helper
def count_hops(ground: Ground, graph: Graph) -> int:
    count = 0
    for hop in graph.first_hops:
        while hop != NONE:
            hop, count = next_hop(ground, hop), count + 1
    return count


@helper
def open_passages(ground: Ground, graph: Graph, primitives: Ints, fares: Fares, index_of_hex: Ints) -> None:
    """Say which arcs the train may take, and which paying hexes each one crosses."""
    train, length = fares.train[0], 0
    train.crossed_hexes = 0
    for hex in range(len(index_of_hex)):
        index_of_hex[hex] = _UNSEEN
    for number in range(len(graph.arcs)):
        arc, passage = graph.arcs[number], fares.passages[number]
        fits = graph.nodes[arc.end].cost <= train.places and not fares.stops[arc.end].forbidden
        passage.open = fits and not arc.gauges & train.barred_gauges
        passage.first_crossing, passage.edges = length, 0
        if train.distance != NONE:
            passage.edges = _count_edges(ground, graph, arc)
            passage.open = passage.open > 0 and leg_cost(train, passage.edges, arc.gauges) <= train.distance
        for part in range(arc.first_part, arc.last_part if len(index_of_hex) else 0):
            hop = graph.first_hops[part]
            while hop != NONE:
                index = _crossing_index(primitives, fares, index_of_hex, hop // CODES_PER_HEX)
                if index != NONE and (
                    length == passage.first_crossing or fares.crossings[length - 1] != index
                ):
                    fares.crossings[length] = index
                    length += 1
                hop = next_hop(ground, hop)
        passage.last_crossing = length


@helper
def _count_edges(ground: Ground, graph: Graph, arc: Any) -> int:
    edges = 0
    for part in range(arc.first_part, arc.last_part):
        hop = graph.first_hops[part]
        while hop != NONE:
            edges += 1 if way_of(ground, hop).end == NONE else 0
            hop = next_hop(ground, hop)
    return edges


@helper
def leg_cost(train: Any, edges: int, gauges: int) -> int:
    """What a leg counts for a hex train: more than it has, if it may not run that leg at all."""
    if not train.broad_cost or not gauges:
        return edges
    if gauges == BOTH_GAUGES:
        return int(train.distance + 1)
    return int(edges * (train.broad_cost if gauges == BROAD else train.narrow_cost))


_UNSEEN = -2


@helper
def _crossing_index(primitives: Ints, fares: Fares, index_of_hex: Ints, hex: int) -> int:
    """NONE if the hex does not pay."""
    if index_of_hex[hex] == _UNSEEN:
        train, score = fares.train[0], 0
        for row in range(len(primitives)):
            if primitives[row, OPERATION] == Primitive.CROSSED and has_hex(primitives, row, hex):
                score += primitives[row, AMOUNT]
        index_of_hex[hex] = train.crossed_hexes if score else NONE
        if score:
            fares.crossing_scores[train.crossed_hexes] = score
            train.crossed_hexes += 1
    return int(index_of_hex[hex])
