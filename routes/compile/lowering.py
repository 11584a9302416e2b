"""Trains and their rules are lowered here to primitives. No kind of rule meets the engines anywhere else."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from math import ceil
from typing import Any, NamedTuple, assert_never

from hexgrid.coordinates import axial
from hexgrid.map import Map
from hexgrid.support.limits import UNLIMITED
from hexgrid.tile import GAUGES, STOP_KINDS
from routes.compile.primitives import ALL, HEXES, OPERATION, Primitive
from routes.compile.scores import Weights
from routes.model import rules
from routes.model.arguments import refusal
from routes.model.stops import Stops
from routes.model.train import BARRED_GAUGES, Train

EVERY_STOP = Stops()
_TOKENED = Stops(tokened=True)


class Runner(NamedTuple):
    """This is a train that is to be given a route. Equal runners are interchangeable, and form a group."""

    train: Train
    compulsory: bool = False  # whether it must run, even for nothing
    unpaid: bool = False  # whether what it earns is lost


class Lineup(NamedTuple):
    """These are the runners that are to share a board, as the kernels read them."""

    table: Any  # of primitives: a memoryview of int64, as (rows, columns)
    groups: tuple[tuple[int, ...], ...]  # for each TRAIN row, the runners that it stands for
    reach: int  # this and the next say how far the graph must grow: see `find_links`
    free_kinds: int


class _Row(NamedTuple):
    primitive: Primitive
    amount: int = 0
    stops: Stops = EVERY_STOP
    detail: int = 0


def keeping_all(lineup: Lineup) -> Lineup:
    """Return the lineup for a search that may need a route that scores no more than a part of itself."""
    cells = array("q")
    for row in lineup.table.tolist():
        cells.extend(row)
        if row[OPERATION] == Primitive.TRAIN:
            row[OPERATION] = Primitive.KEEP_ALL
            cells.extend(row)
    return lineup._replace(table=_as_table(cells.tobytes(), lineup.table.shape[1]))


def _as_table(cells: bytes, columns: int) -> Any:
    return memoryview(cells).cast("q", (len(cells) // 8 // columns, columns))


def lower(runners: tuple[Runner, ...], board_map: Map, colors: tuple[str, ...], weights: Weights) -> Lineup:
    key = (runners, colors, weights)
    return board_map.cache.get(key) or board_map.cache.keep(key, _lower(runners, board_map, colors, weights))


def _lower(runners: tuple[Runner, ...], board_map: Map, colors: tuple[str, ...], weights: Weights) -> Lineup:
    groups: dict[Runner, list[int]] = {}
    for number, runner in sorted(enumerate(runners), key=lambda each: -each[1].train.stops):
        groups.setdefault(runner, []).append(number)
    parts = []
    for runner, group in groups.items():
        columns = (*colors, runner.train.column)
        own_weights = Weights(0, 0) if runner.unpaid else weights
        parts.append(_cells(_group_rows, board_map, len(group), runner.compulsory, columns))
        parts.append(_cells(_train_rows, board_map, runner.train, own_weights))
    table = _as_table(b"".join(parts), HEXES + _words(board_map))
    trains = [runner.train for runner in groups]
    reach = max([train.length for train in trains])
    large_reach = max([train.stops for train in trains])
    free_kinds = 0
    if reach > 2 * large_reach + 4:  # small stops hardly limit these trains, so count the large ones
        reach = large_reach
        free_kinds = _kind_bits([kind for train in trains for kind in train.small])
        if board_map.gauge_changes:  # each is a town to the engines, and small for every train
            free_kinds |= _kind_bits(["town"])
    if any(train.free_hexes for train in trains):  # a stop of any kind may cost nothing
        reach = UNLIMITED
    return Lineup(table, tuple(map(tuple, groups.values())), min(reach, UNLIMITED), free_kinds)


def _cells(rows_of: Callable[..., Iterator[_Row]], board_map: Map, *arguments: Hashable) -> bytes:
    """Return those rows as part of a table. They are made only once for each map."""
    known = board_map.cache
    part: bytes | None = known.get((rows_of, arguments))
    if part is None:
        cells: list[int] = []
        for primitive, amount, stops, detail in rows_of(board_map, *arguments):
            cells += (primitive, amount, detail)
            cells += known.get(stops) or known.keep(stops, _selection(stops, board_map))
        part = known.keep((rows_of, arguments), array("q", cells).tobytes())
    return part


def _group_rows(board_map: Map, count: int, compulsory: bool, columns: Iterable[str]) -> Iterator[_Row]:
    """Yield the rows that begin a group. They are kept apart so that a train's own serve in every phase."""
    yield _Row(Primitive.TRAIN, count)
    yield from (_Row(Primitive.COLUMN, board_map.table.name(name)) for name in columns if name)
    if compulsory:
        yield _Row(Primitive.COMPULSORY)


def _length_rows(train: Train, board_map: Map) -> Iterator[_Row]:
    yield _Row(Primitive.MAX_STOPS, train.length)
    large = Stops(kinds=set(STOP_KINDS).difference(train.small))
    if not train.free_hexes:
        yield _Row(Primitive.MAX_LARGE, train.stops, large)
        return
    counted = board_map.hexes.keys() - set(train.free_hexes)
    yield _Row(Primitive.MAX_LARGE, train.stops + train.small_stops, Stops(counted))
    if train.small_stops:  # so it has one large stop
        yield _Row(Primitive.AT_MOST_ONE, 0, Stops(counted, large.kinds))


def _allowance_rows(train: Train) -> Iterator[_Row]:
    yield _Row(Primitive.BARRED_GAUGES, BARRED_GAUGES[train.gauge])
    if train.large_ends:
        yield _Row(Primitive.LARGE_ENDS)
    if train.percent != 100:
        yield _Row(Primitive.PERCENT, train.percent)
    if train.pays is not None:
        yield _Row(Primitive.MAX_PAID, train.pays + train.small_pays)
        yield _Row(Primitive.MAX_LARGE_PAID, train.pays, detail=train.most_small_paid)
        yield _Row(Primitive.MUST_PAY, 0, Stops(kinds=train.must_pay))
    if not train.local:
        yield _Row(Primitive.MIN_STOPS, 2)
    if train.hexes is not None:
        yield _Row(Primitive.DISTANCE, train.hexes)
    if train.gauge_costs:
        yield _Row(Primitive.GAUGE_COSTS, train.gauge_costs[0], detail=train.gauge_costs[1])


def _gauge_change_rows(train: Train) -> list[_Row]:
    """Return the rows by which only a real stop is paid, or ends a route. See `gauge_changes`."""
    counting = [rule.name for rule in train.rules if isinstance(rule, rules.LeastStops | rules.Consecutive)]
    if train.hexes is not None:
        counting.append("hexes")
    counting += [key for key in ("large_ends", "free_hexes") if getattr(train, key)]
    if counting:
        raise refusal("gauge change", counting[0])
    return [_Row(Primitive.PAYABLE), _Row(Primitive.END)]


def _train_rows(board_map: Map, train: Train, weights: Weights) -> Iterator[_Row]:
    yield from _length_rows(train, board_map)
    yield from _allowance_rows(train)
    if board_map.gauge_changes:
        yield from _gauge_change_rows(train)
    for scale in train.rules:
        if isinstance(scale, rules.ScaleRevenue) and weights.revenue:
            yield _Row(Primitive.SCALE, weights.revenue, detail=scale.percent)
            yield _Row(Primitive.ROUND, scale.multiple, detail=scale.round_up)
            # Stretched like this, what the stops score bounds what they earn once scaled.
            weights = weights._replace(revenue=weights.revenue * ceil(scale.percent / 100))
    yield _Row(Primitive.SHOWN, weights.revenue * train.multiplier)
    yield _Row(Primitive.REQUIRE_VISIT if train.unpaid_token else Primitive.REQUIRE_PAID, 0, _TOKENED)
    if any(isinstance(rule, rules.DistanceBonus) for rule in train.rules):
        yield from _coordinate_rows(board_map)
    for rule in sorted(train.rules, key=lambda rule: isinstance(rule, rules.Subsidy)):  # it is not multiplied
        if isinstance(rule, rules.Payment):
            yield from _payment_rows(rule, train, weights)
        elif isinstance(rule, rules.Restriction):
            yield from _restriction_rows(rule, board_map)
        elif isinstance(rule, rules.NoReturn):
            yield _Row(Primitive.NO_RETURN)
        # The first two wait for `refinements`, and a train that the third keeps idle is no runner.
        elif not isinstance(rule, rules.IfVisits | rules.Unshared | rules.NeedsToken):
            assert_never(rule)


def _coordinate_rows(board_map: Map) -> Iterator[_Row]:
    """Yield the hexes' axial coordinates, counted from the least, with a row for each binary digit."""
    points = {hex: axial(point, board_map.layout) for hex, point in board_map.points.items()}
    for axis in range(2):
        least = min([point[axis] for point in points.values()])
        for digit in range(board_map.span.bit_length()):
            hexes = [hex for hex, point in points.items() if (point[axis] - least) >> digit & 1]
            yield _Row(Primitive.COORDINATE, 1 << digit, Stops(hexes), axis)


def _payment_rows(rule: rules.Payment, train: Train, weights: Weights) -> list[_Row]:
    match rule:
        case rules.Subsidy():
            return [_Row(Primitive.SHOWN, weights.subsidy, rule.stops)]
        case rules.MultiplyStops():
            return [_Row(Primitive.TIMES, rule.amount, rule.stops)]
        case rules.PaysOnly():
            return _condition_rows(Primitive.PAYABLE, rule.sets)
        case rules.HexPaysOnce():
            return [_Row(Primitive.HEX_PAYS_ONCE)]
        case rules.ScaleRevenue():
            return []  # it comes before all other money: see `_train_rows`
        case _:
            return _bonus_rows(rule, train, weights)


def _bonus_rows(rule: rules.Bonus, train: Train, weights: Weights) -> list[_Row]:
    match rule:
        case rules.StopBonus():
            score = rule.amount * weights.of(rule.subsidy)
            return [_Row(Primitive.VISITED if rule.visited else Primitive.PAID, score, rule.stops)]
        case rules.CrossingBonus():
            gauge = GAUGES.get(rule.gauge or "", ALL)
            return [_Row(Primitive.CROSSED, rule.amount * weights.revenue, Stops(rule.hexes), gauge)]
        case rules.DistanceBonus():
            return [_Row(Primitive.SPAN, rule.amount * weights.revenue, rule.stops)]
        case rules.RouteBonus():
            return _route_bonus_rows(rule, train, weights)
        case rules.EndBonus():
            return [_Row(Primitive.AT_END, weights.of(rule.subsidy), rule.stops, rule.percent)]
        case rules.BestStopBonus():
            raise AssertionError(f"{rule} should have been split into cases")
        case _:
            assert_never(rule)


def _restriction_rows(rule: rules.Restriction, board_map: Map) -> list[_Row]:
    match rule:
        case rules.Forbid():
            return [_Row(Primitive.FORBID, 0, rule.stops)]
        case rules.AtMostOne():
            return [_Row(Primitive.AT_MOST_ONE, 0, rule.stops)]
        case rules.OnePerHex():
            counted = Stops(board_map.hexes.keys() - set(rule.exempt)) if rule.exempt else EVERY_STOP
            return [_Row(Primitive.ONE_PER_HEX, 0, counted)]
        case rules.Require():
            primitive = Primitive.REQUIRE_VISIT if rule.visited else Primitive.REQUIRE_PAID
            return [_Row(primitive, rule.count, rule.stops)]
        case rules.LeastStops():
            return [_Row(Primitive.MIN_STOPS, rule.count)]
        case rules.EndsAt():
            return _condition_rows(Primitive.END, rule.sets)
        case rules.Consecutive():
            return [_Row(Primitive.CONSECUTIVE)]
        case _:
            assert_never(rule)


def _condition_rows(primitive: Primitive, sets: tuple[Stops, ...]) -> list[_Row]:
    return [_Row(primitive, 0, stops, min(number, 1)) for number, stops in enumerate(sets or [Stops(())])]


def _route_bonus_rows(rule: rules.RouteBonus, train: Train, weights: Weights) -> list[_Row]:
    """Return a bonus's rows. One with a single set has it twice, and its extras once."""
    by_amount = defaultdict(list)
    for hex, extra in dict(rule.extras).items():
        by_amount[extra * weights.revenue].append(hex)
    extras = [_Row(Primitive.EXTRA, amount, Stops(hexes)) for amount, hexes in by_amount.items()]
    rows = [_Row(Primitive.BONUS, rule.amount * weights.of(rule.subsidy)), _Row(Primitive.TAG, 0, rule.first)]
    if rule.second:
        rows += extras
    rows += [_Row(Primitive.TAG, 0, rule.second or rule.first), *extras]
    if rule.again:
        rows.append(_Row(Primitive.EXTRA_SHOWN, weights.revenue * train.multiplier))
    return rows


def _selection(stops: Stops, board_map: Map) -> tuple[int, ...]:
    """Return the columns that select these stops. Each word of the bitset has 32 hexes."""
    hexes = stops.hexes
    if hexes is None and board_map.gauge_changes:
        hexes = board_map.names
    words = [ALL if hexes is None else 0] * _words(board_map)
    for hex in hexes or ():
        if (number := board_map.numbers.get(hex)) is not None:
            words[number // 32] |= 1 << number % 32
    numbers = ALL if stops.numbers is None else sum(1 << number for number in stops.numbers)
    kinds = ALL if stops.kinds is None else _kind_bits(stops.kinds)
    return kinds, int(stops.tokened), numbers, *words


def _words(board_map: Map) -> int:
    return (len(board_map.names) + len(board_map.gauge_changes)) // 32 + 1


def _kind_bits(kinds: Collection[str]) -> int:
    return sum(1 << number for number, kind in enumerate(STOP_KINDS) if kind in kinds)
