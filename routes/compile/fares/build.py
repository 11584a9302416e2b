"""This kernel builds all of one train's fares."""

import math
from typing import Any

import numpy as np

from hexgrid.graph.arcs import Graph
from hexgrid.graph.arrays import board_arrays
from hexgrid.support.jit.language import Ints, Ints2D, builder, empty, helper
from routes.compile.fares.exclusions import find_exclusion_sets, max_memberships
from routes.compile.fares.passages import (
    CROSSINGS_PER_HEX,
    close_detours,
    count_hops,
    note_entries,
    open_passages,
)
from routes.compile.fares.records import BONUS, FARE, PASSAGE, TRAIN, Fares
from routes.compile.fares.stops import apply_primitives, hexes_between
from routes.compile.primitives import AMOUNT, OPERATION, Primitive
from routes.compile.scores import UNIT


@builder
def build_fares(cells: Ints, rows: Ints, graph: Graph, lineup: Ints2D, group: int) -> Fares:
    """Build the fares of that train group of the lineup's table. The arrays are those of `kernel_inputs`."""
    board = board_arrays(cells, rows)
    primitives = lineup[_first_row(lineup, group) : _first_row(lineup, group + 1)]
    bonuses = set_rows = crossed = no_return = 0
    for primitive in primitives[:, OPERATION]:
        bonuses += primitive == Primitive.BONUS
        set_rows += primitive == Primitive.AT_MOST_ONE or primitive == Primitive.ONE_PER_HEX
        crossed |= primitive == Primitive.CROSSED
        no_return |= primitive == Primitive.NO_RETURN
    memberships, labels = max_memberships(board, graph, set_rows)
    crossings = 2 * count_hops(board, graph) if crossed else 0
    fares = Fares(
        empty(1, TRAIN),
        empty(len(graph.nodes), FARE),
        empty(len(graph.arcs), PASSAGE),
        empty(memberships, np.int64),
        empty(bonuses, BONUS),
        empty((len(primitives) if bonuses else 0, len(graph.nodes)), np.int64),
        empty(crossings, np.int64),
        empty(crossings, np.int64),
        empty(_count_quotas(primitives), np.int64),
        empty((len(graph.arcs), (len(rows) // 32 + 1) * no_return), np.int64),
    )
    apply_primitives(board, graph, primitives, fares)
    find_exclusion_sets(board, graph, primitives, fares, np.zeros(labels, np.int64))
    open_passages(board, graph, primitives, fares, empty(CROSSINGS_PER_HEX * len(rows) * crossed, np.int64))
    if no_return:
        note_entries(board, graph, fares)
    close_detours(graph, fares)
    _sum_up(fares)
    return fares


@helper
def _first_row(lineup: Ints, group: int) -> int:
    for row in range(len(lineup)):
        group -= lineup[row, OPERATION] == Primitive.TRAIN
        if group < 0:
            return row
    return len(lineup)


@helper
def _count_quotas(primitives: Ints) -> int:
    """Return a bound on the tags if some requirement asks for several stops, or else 0."""
    for row in range(len(primitives)):
        if primitives[row, OPERATION] == Primitive.REQUIRE_VISIT and primitives[row, AMOUNT] > 1:
            return len(primitives)
    return 0


@helper
def _sum_up(fares: Fares) -> None:
    train = fares.train[0]
    train.step = train.money = train.all_bonuses = train.end_bonuses = 0
    if train.percent:
        _count_in(train, train.multiple * train.money_score)
    for fare in fares.stops:
        _count_in(train, fare.sure)
        _count_in(train, fare.optional)
        _count_in(train, fare.at_end)
        train.end_bonuses = max(train.end_bonuses, 2 * fare.at_end)
        _count_in(train, train.hex_pays_once * fare.shown * fare.weight)
    train.longest_span = _longest_span(fares) if train.span_score else 0
    train.end_bonuses += train.span_score * train.longest_span
    _count_in(train, train.span_score)
    _count_in(train, train.span_score * train.longest_span)
    for index in range(train.crossed_hexes):
        _count_in(train, fares.crossing_scores[index])
    for bonus in fares.bonuses:
        _count_in(train, bonus.amount)
        train.all_bonuses += bonus.amount
        for tag in range(bonus.tag, bonus.tag + 2):
            best = 0
            for number in range(len(fares.stops)):
                _count_in(train, fares.extras[tag, number])
                best = max(best, fares.extras[tag, number])
            train.all_bonuses += best


@helper
def _longest_span(fares: Fares) -> int:
    longest = 0
    for one in range(len(fares.stops)):
        for other in range(one * fares.stops[one].spans):
            if fares.stops[other].spans:
                longest = max(longest, hexes_between(fares.stops[one], fares.stops[other]))
    return longest


@helper
def _count_in(train: Any, score: int) -> None:
    """Count an amount that the train can score into its `money` and its `step`."""
    if score:
        objective = (score + UNIT // 2) // UNIT
        train.money += max(abs(objective), abs(score - objective * UNIT))
        train.step = math.gcd(train.step, abs(score))
