"""The kernel that works one train's primitives out for a graph's nodes and arcs. Both engines read that.

A *side* is a set of stops with a bit of its own: two for each bonus, and one for each requirement.
An *exclusion set* is one of which a route visits at most one stop.
"""

from typing import Any, NamedTuple

import numpy as np

from hexgrid.graph.arcs import Graph
from hexgrid.graph.ground import Ground, ground_of, next_hop
from hexgrid.jit import Ints, Records, builder, helper, record
from hexgrid.placed import CODES_PER_HEX
from hexgrid.table import NONE
from routes.compile.primitives import AMOUNT, HEXES, KINDS, OPERATION, TOKENED, Primitive
from routes.compile.scores import UNIT

TRAIN = record(
    *("count", "compulsory", "barred_gauges"),
    *("places", "large_places"),
    "skips",  # whether only some stops pay, and then how many:
    *("paid_places", "large_paid_places"),
    *("sides", "bonuses", "sets", "crossed_hexes"),  # how many there are of each
    *("required", "by_visit"),  # bits of the sides that it needs, and of those that an unpaid stop meets
    "all_bonuses",  # the most that the bonuses can add up to
    "step",  # every score is a multiple of this; 0 if all are 0
    "money",  # all that is within reach
    "next_row",  # of the lineup
)
FARE = record(
    "sure",  # scored by any visit
    "optional",  # scored only in one of the train's paid places
    *("large", "must_pay", "forbidden"),
    "sides",  # a bit for each side that holds the stop
    *("first_set", "last_set"),  # its exclusion sets
    *("shown", "weight"),  # the money that it shows, and what each unit of that scores
)
PASSAGE = record("open", "first_crossing", "last_crossing")
BONUS = record("amount", "side")  # its sides are `side` and the next


class Fares(NamedTuple):
    """All in scores."""

    train: Records  # one TRAIN
    stops: Records  # of FARE, by node
    passages: Records  # of PASSAGE, by arc
    sets: Ints  # the stops' exclusion sets, end to end
    bonuses: Records  # of BONUS
    extras: Ints  # (sides, nodes), if there is a bonus
    crossings: Ints  # the arcs' paying hexes, end to end, as indices into:
    crossing_scores: Ints


@builder
def work_out_fares(cells: Ints, rows: Ints, graph: Graph, lineup: Ints, first_row: int) -> Fares:
    """For the train that begins at that row of the lineup."""
    ground, nodes = ground_of(cells, rows), len(graph.nodes)
    train = np.empty(1, TRAIN)
    last_row, bonuses, set_rows, crossed = _size_up(lineup, first_row)
    primitives = lineup[first_row:last_row]
    memberships, labels = _most_memberships(ground, graph, set_rows)
    crossings = _count_hops(ground, graph) if crossed else 0
    fares = Fares(
        train,
        np.empty(nodes, FARE),
        np.empty(len(graph.arcs), PASSAGE),
        np.empty(memberships, np.int64),
        np.empty(bonuses, BONUS),
        np.empty((len(primitives) if bonuses else 0, nodes), np.int64),
        np.empty(crossings, np.int64),
        np.empty(crossings, np.int64),
    )
    _apply(ground, graph, primitives, fares)
    _find_exclusion_sets(ground, graph, primitives, fares, np.empty(labels, np.int64))
    _open_passages(ground, graph, primitives, fares, np.empty(len(rows) if crossed else 0, np.int64))
    _sum_up(fares)
    train[0].next_row = last_row
    return fares


@helper
def _size_up(lineup: Ints, first_row: int) -> tuple[int, int, int, bool]:
    """Where the train's rows end, how many are bonuses and exclusions, and whether crossing pays."""
    row, bonuses, set_rows, crossed = first_row + 1, 0, 0, False
    while row < len(lineup) and lineup[row, OPERATION] != Primitive.TRAIN:
        primitive = lineup[row, OPERATION]
        if primitive == Primitive.BONUS:
            bonuses += 1
        elif primitive == Primitive.AT_MOST_ONE or primitive == Primitive.ONE_PER_HEX:
            set_rows += 1
        elif primitive == Primitive.CROSSED:
            crossed = True
        row += 1
    return row, bonuses, set_rows, crossed


@helper
def _most_memberships(ground: Ground, graph: Graph, set_rows: int) -> tuple[int, int]:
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
def _count_hops(ground: Ground, graph: Graph) -> int:
    count = 0
    for hop in graph.first_hops:
        while hop != NONE:
            hop, count = next_hop(ground, hop), count + 1
    return count


@helper
def _has_hex(primitives: Ints, row: int, hex: int) -> bool:
    return bool(primitives[row, HEXES + (hex >> 5)] >> (hex & 31) & 1)


@helper
def _selects(graph: Graph, primitives: Ints, row: int, number: int) -> bool:
    node = graph.nodes[number]
    if node.kind < 0 or not primitives[row, KINDS] >> node.kind & 1:
        return False
    return (number < graph.homes or not primitives[row, TOKENED]) and _has_hex(
        primitives, row, node.code // CODES_PER_HEX
    )


@helper
def _apply(ground: Ground, graph: Graph, primitives: Ints, fares: Fares) -> None:
    train = fares.train[0]
    train.compulsory = train.skips = train.paid_places = train.large_paid_places = 0
    train.sides = train.bonuses = train.required = train.by_visit = 0
    for number in range(len(graph.nodes)):
        fare, node = fares.stops[number], graph.nodes[number]
        fare.sure = fare.optional = fare.large = fare.must_pay = fare.forbidden = fare.sides = fare.weight = 0
        fare.shown = ground.stops[node.row].value if node.kind >= 0 else 0
        for side in range(len(fares.extras)):
            fares.extras[side, number] = 0
    for row in range(len(primitives)):
        primitive, amount = primitives[row, OPERATION], primitives[row, AMOUNT]
        _apply_to_train(fares, primitive, amount)
        for number in range(len(graph.nodes)):
            if _selects(graph, primitives, row, number):
                _apply_to_stop(ground, fares, primitive, amount, number, graph.nodes[number].row)
    for fare in fares.stops:
        fare.optional += fare.shown * fare.weight
        if not train.skips:
            fare.sure, fare.optional = fare.sure + fare.optional, 0


@helper
def _apply_to_train(fares: Fares, primitive: int, amount: int) -> None:  # noqa: C901
    train = fares.train[0]
    if primitive == Primitive.TRAIN:
        train.count = amount
    elif primitive == Primitive.COMPULSORY:
        train.compulsory = True
    elif primitive == Primitive.BARRED_GAUGES:
        train.barred_gauges = amount
    elif primitive == Primitive.PLACES:
        train.places = amount
    elif primitive == Primitive.LARGE_PLACES:
        train.large_places = amount
    elif primitive == Primitive.PAID_PLACES:
        train.skips, train.paid_places = True, amount
    elif primitive == Primitive.LARGE_PAID_PLACES:
        train.large_paid_places = amount
    elif primitive == Primitive.BONUS:
        fares.bonuses[train.bonuses].amount, fares.bonuses[train.bonuses].side = amount, train.sides
        train.bonuses += 1
    elif primitive == Primitive.SIDE:
        train.sides += 1
    elif primitive == Primitive.REQUIRE_PAID or primitive == Primitive.REQUIRE_VISIT:
        train.required |= 1 << train.sides
        if primitive == Primitive.REQUIRE_VISIT:
            train.by_visit |= 1 << train.sides
        train.sides += 1


@helper
def _apply_to_stop(ground: Ground, fares: Fares, primitive: int, amount: int, number: int, row: int) -> None:  # noqa: C901
    fare, side = fares.stops[number], fares.train[0].sides - 1
    if primitive == Primitive.LARGE_PLACES:
        fare.large = True
    elif primitive == Primitive.MUST_PAY:
        fare.must_pay = True
    elif primitive == Primitive.COLUMN:
        stop = ground.stops[row]
        for value in range(stop.first_value, stop.first_value + stop.values):
            if ground.names[value].name == amount:
                fare.shown = ground.names[value].amount
    elif primitive == Primitive.SHOWN:
        fare.weight = amount
    elif primitive == Primitive.PAID:
        fare.optional += amount
    elif primitive == Primitive.VISITED:
        fare.sure += amount
    elif primitive == Primitive.FORBID:
        fare.forbidden = True
    elif primitive == Primitive.EXTRA:
        if fare.sides >> side & 1:
            fares.extras[side, number] = amount
    elif (
        primitive == Primitive.SIDE
        or primitive == Primitive.REQUIRE_PAID
        or primitive == Primitive.REQUIRE_VISIT
    ):
        fare.sides |= 1 << side


@helper
def _find_exclusion_sets(
    ground: Ground, graph: Graph, primitives: Ints, fares: Fares, by_label: Ints
) -> None:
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
                if _selects(graph, primitives, row, number):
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


@helper
def _open_passages(ground: Ground, graph: Graph, primitives: Ints, fares: Fares, index_of_hex: Ints) -> None:
    """Say which arcs the train may take, and which paying hexes each one crosses."""
    train, length = fares.train[0], 0
    train.crossed_hexes = 0
    for hex in range(len(index_of_hex)):
        index_of_hex[hex] = _UNSEEN
    for number in range(len(graph.arcs)):
        arc, passage = graph.arcs[number], fares.passages[number]
        fits = graph.nodes[arc.end].cost <= train.places and not fares.stops[arc.end].forbidden
        passage.open = fits and not arc.gauges & train.barred_gauges
        passage.first_crossing = length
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


_UNSEEN = -2


@helper
def _crossing_index(primitives: Ints, fares: Fares, index_of_hex: Ints, hex: int) -> int:
    """NONE if the hex does not pay."""
    if index_of_hex[hex] == _UNSEEN:
        train, score = fares.train[0], 0
        for row in range(len(primitives)):
            if primitives[row, OPERATION] == Primitive.CROSSED and _has_hex(primitives, row, hex):
                score += primitives[row, AMOUNT]
        index_of_hex[hex] = train.crossed_hexes if score else NONE
        if score:
            fares.crossing_scores[train.crossed_hexes] = score
            train.crossed_hexes += 1
    return int(index_of_hex[hex])


@helper
def _sum_up(fares: Fares) -> None:
    train = fares.train[0]
    train.step = train.money = train.all_bonuses = 0
    for fare in fares.stops:
        _count_in(train, fare.sure)
        _count_in(train, fare.optional)
    for index in range(train.crossed_hexes):
        _count_in(train, fares.crossing_scores[index])
    for bonus in fares.bonuses:
        _count_in(train, bonus.amount)
        train.all_bonuses += bonus.amount
        for side in range(bonus.side, bonus.side + 2):
            best = 0
            for number in range(len(fares.stops)):
                _count_in(train, fares.extras[side, number])
                best = max(best, fares.extras[side, number])
            train.all_bonuses += best


@helper
def _count_in(train: Any, score: int) -> None:
    if score:
        objective = (score + UNIT // 2) // UNIT
        train.money += max(objective, abs(score - objective * UNIT))
        train.step = greatest_common_divisor(train.step, score)


@helper
def greatest_common_divisor(one: int, other: int) -> int:
    while one:
        one, other = other % one, one
    return other
