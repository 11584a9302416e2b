"""Works out all of one train's fares."""

from typing import Any

import numpy as np

from hexgrid.graph.arcs import Graph
from hexgrid.graph.ground import ground_of
from hexgrid.support.jit import Ints, builder, empty, helper
from routes.compile.fares.exclusions import find_exclusion_sets, most_memberships
from routes.compile.fares.passages import count_hops, open_passages
from routes.compile.fares.records import BONUS, FARE, PASSAGE, TRAIN, Fares
from routes.compile.fares.stops import apply_primitives
from routes.compile.primitives import OPERATION, Primitive
from routes.compile.scores import UNIT


@builder
def work_out_fares(cells: Ints, rows: Ints, graph: Graph, lineup: Ints, first_row: int) -> Fares:
    """For the train that begins at that row of the lineup."""
    ground, nodes = ground_of(cells, rows), len(graph.nodes)
    train = empty(1, TRAIN)
    last_row, bonuses, set_rows, crossed = _size_up(lineup, first_row)
    primitives = lineup[first_row:last_row]
    memberships, labels = most_memberships(ground, graph, set_rows)
    crossings = count_hops(ground, graph) if crossed else 0
    fares = Fares(
        train,
        empty(nodes, FARE),
        empty(len(graph.arcs), PASSAGE),
        empty(memberships, np.int64),
        empty(bonuses, BONUS),
        empty((len(primitives) if bonuses else 0, nodes), np.int64),
        empty(crossings, np.int64),
        empty(crossings, np.int64),
    )
    apply_primitives(ground, graph, primitives, fares)
    find_exclusion_sets(ground, graph, primitives, fares, empty(labels, np.int64))
    open_passages(ground, graph, primitives, fares, empty(len(rows) if crossed else 0, np.int64))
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
        train.money += max(abs(objective), abs(score - objective * UNIT))
        train.step = greatest_common_divisor(train.step, abs(score))


@helper
def greatest_common_divisor(one: int, other: int) -> int:
    while one:
        one, other = other % one, one
    return other
