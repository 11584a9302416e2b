"""Lowers trains and their rules to primitives. Every kind of rule meets the engines here, and only here."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from math import ceil
from typing import NamedTuple, assert_never

import numpy as np
from numpy.typing import NDArray

from hexgrid.map import Map
from hexgrid.support.limits import UNLIMITED
from hexgrid.tile import STOP_KINDS
from routes.compile.primitives import ALL, OPERATION, Primitive
from routes.compile.scores import Weights
from routes.model import rules
from routes.model.stops import Stops
from routes.model.train import BARRED_GAUGES, Train

EVERY_STOP = Stops()


class Runner(NamedTuple):
    """A train that is to be given a route. Equal runners are interchangeable."""

    train: Train
    compulsory: bool = False
    """Whether it must run, even for nothing."""
    unpaid: bool = False
    """Whether what it earns is lost."""


class Lineup(NamedTuple):
    """Runners that are to share a board."""

    table: NDArray[np.int64]
    """Of primitives, as (rows, columns)."""
    squads: tuple[tuple[int, ...], ...]
    """For each TRAIN row, the runners that it stands for."""
    reach: int
    free_kinds: int
    """How far the graph must grow for them: see `Growth`."""


class _Row(NamedTuple):
    primitive: Primitive
    amount: int = 0
    stops: Stops = EVERY_STOP
    detail: int = 0


def keeping_all(lineup: Lineup) -> Lineup:
    """For a search in which a route that scores no more than a part of itself may still be needed."""
    starts = np.flatnonzero(lineup.table[:, OPERATION] == Primitive.TRAIN)
    rows = lineup.table[starts]
    rows[:, OPERATION] = Primitive.KEEP_ALL
    return lineup._replace(table=np.insert(lineup.table, starts + 1, rows, axis=0))


def lower(runners: tuple[Runner, ...], board_map: Map, colors: tuple[str, ...], weights: Weights) -> Lineup:
    known, key = board_map.cache, (runners, colors, weights)
    return known.get(key) or known.keep(key, _lower(runners, board_map, colors, weights))


def _lower(runners: tuple[Runner, ...], board_map: Map, colors: tuple[str, ...], weights: Weights) -> Lineup:
    squads: dict[Runner, list[int]] = {}
    for number, runner in sorted(enumerate(runners), key=lambda each: -each[1].train.stops):
        squads.setdefault(runner, []).append(number)
    parts = []
    for runner, squad in squads.items():
        parts.append(_squad_table(runner, len(squad), board_map, colors))
        parts.append(_train_table(runner.train, board_map, Weights(0, 0) if runner.unpaid else weights))
    table = np.concatenate(parts)
    trains = [runner.train for runner in squads]
    reach, large_reach = max([train.length for train in trains]), max([train.stops for train in trains])
    free_kinds = 0
    if reach > 2 * large_reach + 4:  # small stops hardly limit these trains, so count the large ones
        reach, free_kinds = large_reach, _kind_bits([kind for train in trains for kind in train.small])
    return Lineup(table, tuple(map(tuple, squads.values())), min(reach, UNLIMITED), free_kinds)


def _squad_table(runner: Runner, count: int, board_map: Map, colors: tuple[str, ...]) -> NDArray[np.int64]:
    """The rows that begin a squad. They are kept apart so that a train's own serve in every phase."""
    columns = (*colors, runner.train.column) if runner.train.column else colors
    known, key = board_map.cache, (count, runner.compulsory, columns)
    table: NDArray[np.int64] | None = known.get(key)
    if table is not None:
        return table
    rows = [_Row(Primitive.TRAIN, count)]
    rows += [_Row(Primitive.COLUMN, board_map.table.name(name)) for name in columns]
    if runner.compulsory:
        rows.append(_Row(Primitive.COMPULSORY))
    return known.keep(key, _as_table(rows, board_map))


def _train_table(train: Train, board_map: Map, weights: Weights) -> NDArray[np.int64]:
    known, key = board_map.cache, (train, weights)
    table: NDArray[np.int64] | None = known.get(key)
    if table is not None:
        return table
    rows = [*_allowance_rows(train), *_money_rows(train, board_map, weights)]
    return known.keep(key, _as_table(rows, board_map))


def _as_table(rows: list[_Row], board_map: Map) -> NDArray[np.int64]:
    known = board_map.cache
    cells = [
        (primitive, amount, detail, *(known.get(stops) or known.keep(stops, _selection(stops, board_map))))
        for primitive, amount, stops, detail in rows
    ]
    return np.array(cells, np.int64)


def _allowance_rows(train: Train) -> Iterator[_Row]:
    yield _Row(Primitive.BARRED_GAUGES, BARRED_GAUGES[train.gauge])
    yield _Row(Primitive.PLACES, train.length)
    yield _Row(Primitive.LARGE_PLACES, train.stops, _of_kinds(frozenset(STOP_KINDS).difference(train.small)))
    if train.pays is not None:
        yield _Row(Primitive.PAID_PLACES, train.pays + train.small_pays)
        yield _Row(Primitive.LARGE_PAID_PLACES, train.pays)
        yield _Row(Primitive.MUST_PAY, 0, _of_kinds(frozenset(train.must_pay)))
    if not train.local:
        yield _Row(Primitive.LEAST_STOPS, 2)
    if train.hexes is not None:
        yield _Row(Primitive.DISTANCE, train.hexes)
    if train.gauge_costs:
        yield _Row(Primitive.GAUGE_COSTS, train.gauge_costs[0], detail=train.gauge_costs[1])


def _money_rows(train: Train, board_map: Map, weights: Weights) -> Iterator[_Row]:
    for scale in train.rules:
        if isinstance(scale, rules.ScaleRevenue) and weights.revenue:
            yield _Row(Primitive.SCALE, weights.revenue, detail=scale.percent)
            yield _Row(Primitive.ROUND, scale.multiple, detail=scale.round_up)
            # Stretched like this, what the stops score bounds what they earn once scaled.
            weights = weights._replace(revenue=weights.revenue * ceil(scale.percent / 100))
    yield _Row(Primitive.SHOWN, weights.revenue * train.multiplier)
    yield _Row(Primitive.REQUIRE_PAID, 0, _TOKENED)
    for rule in sorted(train.rules, key=lambda rule: isinstance(rule, rules.Subsidy)):  # it is not multiplied
        yield from _rule_rows(rule, train, board_map, weights)


def _rule_rows(rule: rules.Rule, train: Train, board_map: Map, weights: Weights) -> list[_Row]:
    if isinstance(rule, rules.Payment):
        return _payment_rows(rule, train, weights)
    if isinstance(rule, rules.Restriction):
        return _restriction_rows(rule, board_map)
    if isinstance(rule, rules.IfVisits | rules.Unshared):
        return []  # left out until an answer breaks them: see `refinements`
    if isinstance(rule, rules.NeedsToken):
        return []  # a train that it grounds is no runner
    assert_never(rule)


def _payment_rows(rule: rules.Payment, train: Train, weights: Weights) -> list[_Row]:
    match rule:
        case rules.StopBonus():
            score = rule.amount * (weights.subsidy if rule.subsidy else weights.revenue)
            return [_Row(Primitive.VISITED if rule.visited else Primitive.PAID, score, rule.stops)]
        case rules.CrossingBonus():
            return [_Row(Primitive.CROSSED, rule.amount * weights.revenue, Stops(rule.hexes))]
        case rules.RouteBonus():
            return _bonus_rows(rule, train, weights)
        case rules.EndBonus():
            weight = weights.subsidy if rule.subsidy else weights.revenue
            return [_Row(Primitive.AT_END, weight, rule.stops, rule.percent)]
        case rules.Subsidy():
            return [_Row(Primitive.SHOWN, weights.subsidy, rule.stops)]
        case rules.MultiplyStops():
            return [_Row(Primitive.TIMES, rule.amount, rule.stops)]
        case rules.PaysOnly():
            return _condition_rows(Primitive.PAYABLE, rule.sets)
        case rules.ScaleRevenue():
            return []  # it comes before all other money: see `_money_rows`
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
            return [_Row(Primitive.REQUIRE_VISIT if rule.visited else Primitive.REQUIRE_PAID, 0, rule.stops)]
        case rules.LeastStops():
            return [_Row(Primitive.LEAST_STOPS, rule.count)]
        case rules.EndsAt():
            return _condition_rows(Primitive.END, rule.sets)
        case rules.Consecutive():
            return [_Row(Primitive.CONSECUTIVE)]
        case _:
            assert_never(rule)


def _condition_rows(primitive: Primitive, sets: tuple[Stops, ...]) -> list[_Row]:
    return [_Row(primitive, 0, stops, min(number, 1)) for number, stops in enumerate(sets or [Stops(())])]


def _bonus_rows(rule: rules.RouteBonus, train: Train, weights: Weights) -> list[_Row]:
    """A bonus with one side has it twice, and its extras once."""
    by_amount = defaultdict(list)
    for hex, extra in dict(rule.extras).items():
        by_amount[extra * weights.revenue].append(hex)
    extras = [_Row(Primitive.EXTRA, amount, Stops(hexes)) for amount, hexes in by_amount.items()]
    again = [_Row(Primitive.EXTRA_SHOWN, weights.revenue * train.multiplier)] if rule.again else []
    rows = [_Row(Primitive.BONUS, rule.amount * weights.revenue), _Row(Primitive.SIDE, 0, rule.first)]
    if rule.second:
        rows += extras
    return [*rows, _Row(Primitive.SIDE, 0, rule.second or rule.first), *extras, *again]


_TOKENED = Stops(tokened=True)


@lru_cache(maxsize=128)
def _of_kinds(kinds: frozenset[str]) -> Stops:
    return Stops(kinds=kinds)


def _selection(stops: Stops, board_map: Map) -> tuple[int, ...]:
    """The columns that select these stops. Each word of the bitset has 32 hexes."""
    words = [ALL if stops.hexes is None else 0] * (len(board_map.names) // 32 + 1)
    for hex in stops.hexes or ():
        if (number := board_map.numbers.get(hex)) is not None:
            words[number // 32] |= 1 << number % 32
    numbers = ALL if stops.numbers is None else sum(1 << number for number in stops.numbers)
    return ALL if stops.kinds is None else _kind_bits(stops.kinds), int(stops.tokened), numbers, *words


def _kind_bits(kinds: Collection[str]) -> int:
    return sum(1 << number for number, kind in enumerate(STOP_KINDS) if kind in kinds)
