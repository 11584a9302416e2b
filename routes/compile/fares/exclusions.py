"""Numbers the sets of stops of which a route visits at most one."""

from hexgrid.graph.arcs import Graph
from hexgrid.graph.ground import Ground
from hexgrid.placed import CODES_PER_HEX
from hexgrid.support.jit import Ints, helper
from routes.compile.fares.records import Fares
from routes.compile.fares.stops import selects
from routes.compile.primitives import OPERATION, Primitive


@helper
def most_memberships(ground: Ground, graph: Graph, set_rows: int) -> tuple[int, int]:
    """Also how many labels the sets need: one for each row and hex, and then one for each group's name."""
    memberships, names = set_rows * len(graph.nodes), 0
    for node in graph.nodes:
        if node.kind >= 0:
            stop = ground.stops[node.row]
            memberships += stop.groups
            for group in range(stop.first_group, stop.first_group + stop.groups):
                names = max(names, ground.names[group].name + 1)
    return memberships, set_rows * len(ground.rows) + names


@helper
def find_exclusion_sets(ground: Ground, graph: Graph, primitives: Ints, fares: Fares, by_label: Ints) -> None:
    """Label each stop with all its sets."""
    for label in range(len(by_label)):
        by_label[label] = 0
    length = 0
    for number in range(len(graph.nodes)):
        fare, node = fares.stops[number], graph.nodes[number]
        fare.first_set, first_label = length, 0
        for row in range(len(primitives)):
            per_hex = primitives[row, OPERATION] == Primitive.ONE_PER_HEX
            if per_hex or primitives[row, OPERATION] == Primitive.AT_MOST_ONE:
                if selects(graph, primitives, row, number):
                    fares.sets[length] = first_label + (node.code // CODES_PER_HEX if per_hex else 0)
                    length += 1
                first_label += len(ground.rows)
        for group in range(ground.stops[node.row].groups if node.kind >= 0 else 0):
            fares.sets[length] = first_label + ground.names[ground.stops[node.row].first_group + group].name
            length += 1
        fare.last_set = length
    _number_sets(fares, length, by_label)


@helper
def _number_sets(fares: Fares, length: int, by_label: Ints) -> None:
    """Turn the first `length` labels into numbers, dropping the sets that have only one member."""
    for index in range(length):
        by_label[fares.sets[index]] += 1
    kept, sets = 0, 0
    for fare in fares.stops:
        first, fare.first_set = fare.first_set, kept
        for index in range(first, fare.last_set):
            label = fares.sets[index]
            if by_label[label] > 1:  # from here on it holds the set's number, as ~number
                by_label[label] = ~sets
                sets += 1
            if by_label[label] < 0:
                fares.sets[kept] = ~by_label[label]
                kept += 1
        fare.last_set = kept
    fares.train[0].sets = sets
