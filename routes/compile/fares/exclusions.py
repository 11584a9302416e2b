"""These helpers number the sets of stops of which a route visits at most one."""

from hexgrid.graph.arcs import Graph
from hexgrid.graph.arrays import BoardArrays
from hexgrid.placed import CODES_PER_HEX
from hexgrid.support.jit.language import Ints, helper
from routes.compile.fares.records import Fares
from routes.compile.fares.stops import selects
from routes.compile.primitives import OPERATION, Primitive


@helper
def max_memberships(board: BoardArrays, graph: Graph, set_rows: int) -> tuple[int, int]:
    """Bound the stops' memberships of sets, and the labels: one for each row and hex, and each group."""
    memberships = set_rows * len(graph.nodes)
    names = 0
    for node in graph.nodes:
        if node.kind >= 0:
            stop = board.stops[node.row]
            memberships += stop.groups
            for group in range(stop.first_group, stop.first_group + stop.groups):
                names = max(names, board.names[group].name + 1)
    return memberships, set_rows * len(board.rows) + names


@helper
def find_exclusion_sets(
    board: BoardArrays, graph: Graph, primitives: Ints, fares: Fares, by_label: Ints
) -> None:
    """Give each stop the numbers of all its sets. `by_label` is scratch space, which must be all zero."""
    length = 0
    for number in range(len(graph.nodes)):
        node = graph.nodes[number]
        fares.stops[number].first_set = length
        first_label = 0
        for row in range(len(primitives)):
            per_hex = primitives[row, OPERATION] == Primitive.ONE_PER_HEX
            if per_hex or primitives[row, OPERATION] == Primitive.AT_MOST_ONE:
                if selects(graph, primitives, row, number):
                    fares.sets[length] = first_label + (node.code // CODES_PER_HEX if per_hex else 0)
                    length += 1
                first_label += len(board.rows)
        if node.kind >= 0:
            stop = board.stops[node.row]
            for group in range(stop.first_group, stop.first_group + stop.groups):
                fares.sets[length] = first_label + board.names[group].name
                length += 1
        fares.stops[number].last_set = length
    _number_sets(fares, length, by_label)


@helper
def _number_sets(fares: Fares, length: int, by_label: Ints) -> None:
    """Turn the first `length` labels into numbers, dropping the sets that have only one member."""
    for index in range(length):
        by_label[fares.sets[index]] += 1
    kept = sets = 0
    for fare in fares.stops:
        first = fare.first_set
        fare.first_set = kept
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
