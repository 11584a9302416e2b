"""These helpers apply the primitives to a train and to each stop."""

from typing import Any

from hexgrid.graph.arcs import Graph
from hexgrid.graph.arrays import BoardArrays
from hexgrid.placed import CODES_PER_HEX
from hexgrid.support.jit.language import Ints, helper
from hexgrid.table import NONE
from routes.compile.fares.records import Fares
from routes.compile.primitives import AMOUNT, DETAIL, HEXES, KINDS, NUMBERS, OPERATION, TOKENED, Primitive

_TOO_HEAVY = 1 << 46  # no score overflows under this weight, and any money at all is over the limit


@helper
def has_hex(primitives: Ints, row: int, hex: int) -> bool:
    return bool(primitives[row, HEXES + (hex >> 5)] >> (hex & 31) & 1)


@helper
def selects(graph: Graph, primitives: Ints, row: int, number: int) -> bool:
    """Return whether that row of the primitives selects the node of that number."""
    node = graph.nodes[number]
    if node.kind < 0 or not primitives[row, KINDS] >> node.kind & 1:
        return False
    if number >= graph.homes and primitives[row, TOKENED]:
        return False
    has_number = primitives[row, NUMBERS] >> node.code % CODES_PER_HEX & 1 > 0
    return has_number and has_hex(primitives, row, node.code // CODES_PER_HEX)


@helper
def hexes_between(one: Any, other: Any) -> int:
    """Return the distance between the stops of two fares."""
    lines = one.line - other.line
    along = one.along - other.along
    return int(max(abs(lines), abs(along), abs(lines + along)))


@helper
def outbids(one: Any, other: Any) -> bool:
    """Return whether a visit to one fare's stop takes the other's money, where a hex pays once."""
    if one.hex != other.hex or one.unpayable or other.unpayable:
        return False
    return bool(one.shown > other.shown or (one.shown == other.shown and one.number < other.number))


@helper
def apply_primitives(board: BoardArrays, graph: Graph, primitives: Ints, fares: Fares) -> None:
    train = fares.train[0]
    train.compulsory = train.skips = train.max_paid = train.max_large_paid = train.max_small_paid = 0
    train.tags = train.bonuses = train.required = train.by_visit = train.broad_cost = train.narrow_cost = 0
    train.consecutive = train.percent = train.rounding = train.keeps_all = train.large_ends = 0
    train.span_score = train.hex_pays_once = 0
    train.min_stops = 1
    train.distance = NONE
    fares.extras[:] = 0
    fares.quotas[:] = 0
    for number in range(len(graph.nodes)):
        fare = fares.stops[number]
        fare.sure = fare.optional = fare.large = fare.must_pay = fare.forbidden = fare.tags = fare.weight = 0
        fare.at_end = fare.unpayable = fare.no_end = fare.shown = fare.spans = fare.line = fare.along = 0
        fare.hex = graph.nodes[number].code // CODES_PER_HEX
        fare.number = graph.nodes[number].code % CODES_PER_HEX
        if graph.nodes[number].kind >= 0:
            fare.shown = board.stops[graph.nodes[number].row].value
    for row in range(len(primitives)):
        primitive = primitives[row, OPERATION]
        amount = primitives[row, AMOUNT]
        detail = primitives[row, DETAIL]
        _apply_to_train(fares, primitive, amount, detail)
        if (primitive == Primitive.PAYABLE or primitive == Primitive.END) and not detail:
            _apply_condition(graph, primitives, row, fares)
        # Most of a plain train's rows select no stops, and are spared a pass over them.
        if primitive > Primitive.MAX_STOPS and primitive != Primitive.MIN_STOPS:
            for number in range(len(graph.nodes)):
                if selects(graph, primitives, row, number):
                    _apply_to_stop(board, fares, primitive, amount, detail, number, graph.nodes[number].row)
    _total_stop_scores(fares)


@helper
def _total_stop_scores(fares: Fares) -> None:
    for number in range(len(fares.stops)):
        fare = fares.stops[number]
        fare.optional += fare.shown * fare.weight
        if fare.unpayable:
            fare.optional = fare.must_pay = 0
            fare.tags &= fares.train[0].by_visit
            fares.extras[:, number] = 0
        if not fares.train[0].skips:
            fare.sure += fare.optional
            fare.optional = 0


@helper
def _apply_condition(graph: Graph, primitives: Ints, first_row: int, fares: Fares) -> None:
    """Count the condition that begins at that row against each stop that none of its rows selects."""
    primitive = primitives[first_row, OPERATION]
    for number in range(len(graph.nodes)):
        met = selects(graph, primitives, first_row, number)
        row = first_row + 1
        while row < len(primitives) and primitives[row, OPERATION] == primitive and primitives[row, DETAIL]:
            met |= selects(graph, primitives, row, number)
            row += 1
        fares.stops[number].no_end += not met and primitive == Primitive.END
        fares.stops[number].unpayable += not met and primitive == Primitive.PAYABLE


@helper
def _apply_to_train(fares: Fares, primitive: int, amount: int, detail: int) -> None:  # noqa: C901
    train = fares.train[0]
    if primitive == Primitive.TRAIN:
        train.count = amount
    elif primitive == Primitive.COMPULSORY:
        train.compulsory = True
    elif primitive == Primitive.BARRED_GAUGES:
        train.barred_gauges = amount
    elif primitive == Primitive.MAX_STOPS:
        train.max_stops = amount
    elif primitive == Primitive.MAX_LARGE:
        train.max_large = amount
    elif primitive == Primitive.LARGE_ENDS:
        train.large_ends = True
    elif primitive == Primitive.MAX_PAID:
        train.skips = True
        train.max_paid = amount
    elif primitive == Primitive.MAX_LARGE_PAID:
        train.max_large_paid = amount
        train.max_small_paid = detail
    elif primitive == Primitive.MIN_STOPS:
        train.min_stops = max(train.min_stops, amount)
    elif primitive == Primitive.DISTANCE:
        train.distance = amount
    elif primitive == Primitive.GAUGE_COSTS:
        train.broad_cost = amount
        train.narrow_cost = detail
    elif primitive == Primitive.CONSECUTIVE:
        train.consecutive = True
    elif primitive == Primitive.SCALE:
        train.money_score = amount
        train.percent = detail
    elif primitive == Primitive.ROUND:
        train.multiple = amount
        train.round_up = detail
        train.rounding = detail * amount * train.money_score
    elif primitive == Primitive.KEEP_ALL:
        train.keeps_all = True
    elif primitive == Primitive.HEX_PAYS_ONCE:
        train.hex_pays_once = True
    elif primitive == Primitive.SPAN:
        train.span_score += amount
    elif primitive == Primitive.BONUS:
        fares.bonuses[train.bonuses].amount = amount
        fares.bonuses[train.bonuses].tag = train.tags
        train.bonuses += 1
    elif primitive == Primitive.TAG:
        train.tags += 1
    elif primitive == Primitive.REQUIRE_PAID or primitive == Primitive.REQUIRE_VISIT:
        train.required |= 1 << train.tags
        if primitive == Primitive.REQUIRE_VISIT:
            train.by_visit |= 1 << train.tags
        if amount > 1:
            fares.quotas[train.tags] = amount
        train.tags += 1


@helper
def _apply_to_stop(  # noqa: C901
    board: BoardArrays, fares: Fares, primitive: int, amount: int, detail: int, number: int, row: int
) -> None:
    fare = fares.stops[number]
    tag = fares.train[0].tags - 1
    if primitive == Primitive.MAX_LARGE:
        fare.large = True
    elif primitive == Primitive.MUST_PAY:
        fare.must_pay = True
    elif primitive == Primitive.COLUMN:
        stop = board.stops[row]
        for value in range(stop.first_value, stop.first_value + stop.values):
            if board.names[value].name == amount:
                fare.shown = board.names[value].amount
    elif primitive == Primitive.PERCENT:
        fare.shown = fare.shown * amount // 100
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
    elif primitive == Primitive.SPAN:
        fare.spans = True
    elif primitive == Primitive.COORDINATE:
        fare.line += amount * (1 - detail)
        fare.along += amount * detail
    elif primitive == Primitive.FORBID:
        fare.forbidden = True
    elif primitive == Primitive.EXTRA and fare.tags >> tag & 1:
        fares.extras[tag, number] += amount
    elif primitive == Primitive.EXTRA_SHOWN and fare.tags >> tag & 1:
        fares.extras[tag, number] += amount * fare.shown
    elif primitive == Primitive.TAG or Primitive.REQUIRE_PAID <= primitive <= Primitive.REQUIRE_VISIT:
        fare.tags |= 1 << tag
