"""Applies the primitives to a train and to each stop."""

from hexgrid.graph.arcs import Graph
from hexgrid.graph.ground import Ground
from hexgrid.placed import CODES_PER_HEX
from hexgrid.support.jit import Ints, helper
from hexgrid.table import NONE
from routes.compile.fares.records import Fares
from routes.compile.primitives import AMOUNT, DETAIL, HEXES, KINDS, NUMBERS, OPERATION, TOKENED, Primitive

_TOO_HEAVY = 1 << 46  # no score overflows under this weight, and any money at all is over the limit


@helper
def has_hex(primitives: Ints, row: int, hex: int) -> bool:
    return bool(primitives[row, HEXES + (hex >> 5)] >> (hex & 31) & 1)


@helper
def selects(graph: Graph, primitives: Ints, row: int, number: int) -> bool:
    node = graph.nodes[number]
    if node.kind < 0 or not primitives[row, KINDS] >> node.kind & 1:
        return False
    if not primitives[row, NUMBERS] >> node.code % CODES_PER_HEX & 1:
        return False
    return (number < graph.homes or not primitives[row, TOKENED]) and has_hex(
        primitives, row, node.code // CODES_PER_HEX
    )


@helper
def apply_primitives(ground: Ground, graph: Graph, primitives: Ints, fares: Fares) -> None:
    train = fares.train[0]
    train.compulsory = train.skips = train.paid_places = train.large_paid_places = 0
    train.sides = train.bonuses = train.required = train.by_visit = 0
    train.least_stops, train.distance, train.broad_cost, train.narrow_cost = 1, NONE, 0, 0
    train.consecutive = train.percent = train.rounding = train.keeps_all = 0
    for number in range(len(graph.nodes)):
        fare, node = fares.stops[number], graph.nodes[number]
        fare.sure = fare.optional = fare.large = fare.must_pay = fare.forbidden = fare.sides = fare.weight = 0
        fare.at_end = fare.unpayable = fare.no_end = 0
        fare.shown = ground.stops[node.row].value if node.kind >= 0 else 0
        for side in range(len(fares.extras)):
            fares.extras[side, number] = 0
    for row in range(len(primitives)):
        primitive, amount, detail = (
            primitives[row, OPERATION],
            primitives[row, AMOUNT],
            primitives[row, DETAIL],
        )
        _apply_to_train(fares, primitive, amount, detail)
        if primitive == Primitive.PAYABLE or primitive == Primitive.END:
            _apply_condition(graph, primitives, row, fares)
        for number in range(len(graph.nodes) if _speaks_of_stops(primitive) else 0):
            if selects(graph, primitives, row, number):
                _apply_to_stop(ground, fares, primitive, amount, detail, number, graph.nodes[number].row)
    _settle_stops(fares)


@helper
def _settle_stops(fares: Fares) -> None:
    train = fares.train[0]
    for number in range(len(fares.stops)):
        fare = fares.stops[number]
        fare.optional += fare.shown * fare.weight
        if fare.unpayable:
            fare.optional, fare.must_pay, fare.sides = 0, False, fare.sides & train.by_visit
            for side in range(len(fares.extras)):
                fares.extras[side, number] = 0
        if not train.skips:
            fare.sure, fare.optional = fare.sure + fare.optional, 0


@helper
def _speaks_of_stops(primitive: int) -> bool:
    """Most of a plain train's rows do not, and are spared a pass over the stops."""
    return bool(primitive > Primitive.PLACES and primitive != Primitive.LEAST_STOPS)


@helper
def _apply_condition(graph: Graph, primitives: Ints, first_row: int, fares: Fares) -> None:
    """Count against each stop that none of the condition's rows selects."""
    primitive = primitives[first_row, OPERATION]
    for number in range(0 if primitives[first_row, DETAIL] else len(graph.nodes)):
        row, met = first_row + 1, selects(graph, primitives, first_row, number)
        while row < len(primitives) and primitives[row, OPERATION] == primitive and primitives[row, DETAIL]:
            row, met = row + 1, met or selects(graph, primitives, row, number)
        if not met and primitive == Primitive.END:
            fares.stops[number].no_end += 1
        elif not met:
            fares.stops[number].unpayable += 1


@helper
def _apply_to_train(fares: Fares, primitive: int, amount: int, detail: int) -> None:  # noqa: C901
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
    elif primitive == Primitive.LEAST_STOPS:
        train.least_stops = max(train.least_stops, amount)
    elif primitive == Primitive.DISTANCE:
        train.distance = amount
    elif primitive == Primitive.GAUGE_COSTS:
        train.broad_cost, train.narrow_cost = amount, detail
    elif primitive == Primitive.CONSECUTIVE:
        train.consecutive = True
    elif primitive == Primitive.SCALE:
        train.money_score, train.percent = amount, detail
    elif primitive == Primitive.ROUND:
        train.multiple, train.round_up, train.rounding = amount, detail, detail * amount * train.money_score
    elif primitive == Primitive.KEEP_ALL:
        train.keeps_all = True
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
def _apply_to_stop(  # noqa: C901
    ground: Ground, fares: Fares, primitive: int, amount: int, detail: int, number: int, row: int
) -> None:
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
    elif primitive == Primitive.TIMES:
        fare.weight = min(fare.weight * amount, _TOO_HEAVY)
    elif primitive == Primitive.AT_END:
        fare.at_end += fare.shown * detail // 100 * amount
    elif primitive == Primitive.PAID:
        fare.optional += amount
    elif primitive == Primitive.VISITED:
        fare.sure += amount
    elif primitive == Primitive.FORBID:
        fare.forbidden = True
    elif primitive == Primitive.EXTRA or primitive == Primitive.EXTRA_SHOWN:
        if fare.sides >> side & 1:
            fares.extras[side, number] += amount if primitive == Primitive.EXTRA else amount * fare.shown
    elif (
        primitive == Primitive.SIDE
        or primitive == Primitive.REQUIRE_PAID
        or primitive == Primitive.REQUIRE_VISIT
    ):
        fare.sides |= 1 << side
