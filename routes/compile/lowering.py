"""Lowers trains and their rules to primitives. Every kind of rule meets the engines here, and only here."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple, assert_never

import numpy as np
from numpy.typing import NDArray

from hexgrid.limits import UNLIMITED
from hexgrid.map import Map
from hexgrid.tile import STOP_KINDS
from routes.compile.primitives import ALL, Primitive
from routes.compile.scores import Weights
from routes.model import rules
from routes.model.rules import Stops
from routes.model.train import BARRED_GAUGES, Train

EVERY_STOP = Stops()


class Runner(NamedTuple):
    """A train that is to be given a route. Equal runners are interchangeable."""

    train: Train
    goal: Stops | None = None
    """If given, it must run, and visit one of these."""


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


def lower(runners: tuple[Runner, ...], board_map: Map, colors: tuple[str, ...], weights: Weights) -> Lineup:
    known, key = board_map.worked_out, (runners, colors, weights)
    return known.get(key) or known.keep(key, _lower(runners, board_map, colors, weights))


def _lower(runners: tuple[Runner, ...], board_map: Map, colors: tuple[str, ...], weights: Weights) -> Lineup:
    squads: dict[Runner, list[int]] = {}
    for number, runner in sorted(enumerate(runners), key=lambda each: -each[1].train.stops):
        squads.setdefault(runner, []).append(number)
    parts = [_lower_squad(runner, len(squad), board_map, colors, weights) for runner, squad in squads.items()]
    table = parts[0] if len(parts) == 1 else np.concatenate(parts)
    trains = [runner.train for runner in squads]
    reach, large_reach = max([train.length for train in trains]), max([train.stops for train in trains])
    free_kinds = 0
    if reach > 2 * large_reach + 4:  # small stops hardly limit these trains, so count the large ones
        reach, free_kinds = large_reach, _kind_bits([kind for train in trains for kind in train.small])
    return Lineup(table, tuple(map(tuple, squads.values())), min(reach, UNLIMITED), free_kinds)


def _lower_squad(
    runner: Runner, count: int, board_map: Map, colors: tuple[str, ...], weights: Weights
) -> NDArray[np.int64]:
    known, key = board_map.worked_out, (runner, count, colors, weights)
    table: NDArray[np.int64] | None = known.get(key)
    if table is not None:
        return table
    rows = [_Row(Primitive.TRAIN, count), *_train_rows(runner.train, board_map, colors, weights)]
    if runner.goal:
        rows += _Row(Primitive.COMPULSORY), _Row(Primitive.REQUIRE_VISIT, 0, runner.goal)
    cells = [
        (primitive, amount, *(known.get(stops) or known.keep(stops, _selection(stops, board_map))))
        for primitive, amount, stops in rows
    ]
    return known.keep(key, np.array(cells, np.int64))


def _train_rows(train: Train, board_map: Map, colors: tuple[str, ...], weights: Weights) -> Iterator[_Row]:
    yield _Row(Primitive.BARRED_GAUGES, BARRED_GAUGES[train.gauge])
    yield _Row(Primitive.PLACES, train.length)
    yield _Row(Primitive.LARGE_PLACES, train.stops, _of_kinds(frozenset(STOP_KINDS).difference(train.small)))
    if train.pays is not None:
        yield _Row(Primitive.PAID_PLACES, train.pays + train.small_pays)
        yield _Row(Primitive.LARGE_PAID_PLACES, train.pays)
        yield _Row(Primitive.MUST_PAY, 0, _of_kinds(frozenset(train.must_pay)))
    for name in (*colors, train.column) if train.column else colors:
        yield _Row(Primitive.COLUMN, board_map.table.name(name))
    yield _Row(Primitive.SHOWN, weights.revenue * train.multiplier)
    yield _Row(Primitive.REQUIRE_PAID, 0, _TOKENED)
    for rule in train.rules:
        yield from _rule_rows(rule, board_map, weights)


def _rule_rows(rule: rules.Rule, board_map: Map, weights: Weights) -> list[_Row]:
    match rule:
        case rules.StopBonus():
            score = rule.amount * (weights.subsidy if rule.subsidy else weights.revenue)
            return [_Row(Primitive.VISITED if rule.visited else Primitive.PAID, score, rule.stops)]
        case rules.CrossingBonus():
            return [_Row(Primitive.CROSSED, rule.amount * weights.revenue, Stops(rule.hexes))]
        case rules.RouteBonus():
            return _bonus_rows(rule, weights)
        case rules.Subsidy():
            return [_Row(Primitive.SHOWN, weights.subsidy, rule.stops)]
        case rules.Forbid():
            return [_Row(Primitive.FORBID, 0, rule.stops)]
        case rules.AtMostOne():
            return [_Row(Primitive.AT_MOST_ONE, 0, rule.stops)]
        case rules.OnePerHex():
            counted = Stops(board_map.hexes.keys() - set(rule.exempt)) if rule.exempt else EVERY_STOP
            return [_Row(Primitive.ONE_PER_HEX, 0, counted)]
        case rules.Require():
            return [_Row(Primitive.REQUIRE_PAID, 0, rule.stops)]
        case rules.NeedsToken():
            return []  # a train that it grounds is no runner
        case _:
            assert_never(rule)


def _bonus_rows(rule: rules.RouteBonus, weights: Weights) -> list[_Row]:
    """A bonus with one side has it twice, and its extras once."""
    by_amount = defaultdict(list)
    for hex, extra in dict(rule.extras).items():
        by_amount[extra * weights.revenue].append(hex)
    extras = [_Row(Primitive.EXTRA, amount, Stops(hexes)) for amount, hexes in by_amount.items()]
    rows = [
        _Row(Primitive.BONUS, rule.amount * weights.revenue),
        _Row(Primitive.SIDE, 0, rule.first),
        *extras,
    ]
    rows.append(_Row(Primitive.SIDE, 0, rule.second or rule.first))
    return rows + extras if rule.second else rows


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
    return ALL if stops.kinds is None else _kind_bits(stops.kinds), int(stops.tokened), *words


def _kind_bits(kinds: Collection[str]) -> int:
    return sum(1 << number for number, kind in enumerate(STOP_KINDS) if kind in kinds)
