"""This one compiled call proves most real positions: it builds the graph and the fares, lists and packs.

It uses no dual prices and no completion bounds. It lengthens the lists until they hold every route that could
be in a better run, or its budget of steps is spent; the search's rounds then go on from its best run.
"""

import math
from typing import Any

import numpy as np

from hexgrid.graph.arcs import count_paths, join_links, spell_route
from hexgrid.graph.arrays import board_arrays
from hexgrid.graph.links import find_links
from hexgrid.support.jit.language import Ints, Ints2D, Records, builder, empty, helper, record
from routes.compile.fares.build import build_fares
from routes.compile.primitives import AMOUNT, OPERATION, Primitive
from routes.compile.scores import MONEY
from routes.search.kernels.completion import new_bounds
from routes.search.kernels.outcomes import NOTHING, OPEN, PROVEN, TOO_RICH
from routes.search.kernels.pack import GROUP, new_packing, pack_on
from routes.search.kernels.shortlist import ENTRY, LIST_STATE, NO_FLOOR, Shortlist
from routes.search.kernels.walk import new_walk, walk_on

MAX_MONEY = MONEY.maximum
WALKS = 6  # a walk that takes more than this share of the budget would be quicker with completion bounds
LENGTHENING = 16  # of the lists, from one round to the next
MAX_CELLS = 2_000_000  # routes listed, times the arcs that each might have

LISTED = record(
    "floor",  # a route that scores less can be in no run that is good enough
    "min_net",  # of its latest list
)


@builder
def first_pass(
    cells: Ints,
    rows: Ints,
    marks: Ints,
    lineup: Ints2D,
    group_count: int,
    reach: int,
    free_kinds: int,
    to_beat: int,
    min_tie: int,
    size: int,
    max_legs: int,
    budget: int,
) -> tuple[int, int, Ints]:
    """Look for a run that scores more than `to_beat`, with lists that start at `size` routes.

    The first three arrays are those of `kernel_inputs`, and `lineup` is the table of primitives. Return
    PROVEN, OPEN or TOO_RICH; the best score, or `to_beat` if none is better; and a report. That has each
    group's *top*, the most that its train scores alone, or NOTHING if that is not known. If a better run
    was found, it goes on for each train with the number of its hops and the hops.
    """
    graph = join_links(find_links(cells, rows, marks, reach, free_kinds, True), max_legs)
    board = board_arrays(cells, rows)
    no_prices = np.zeros(max(len(graph.arcs), graph.pieces), np.int64)
    groups = empty(group_count, GROUP)
    listed = empty(group_count, LISTED)
    report = empty(3 * _count_trains(lineup) + count_paths(board), np.int64)
    longest_walk = budget // WALKS
    for number in range(group_count):
        report[number] = NOTHING
        listed[number].floor = NO_FLOOR
    while budget > 0 and size * group_count * (graph.max_arcs + 2) <= MAX_CELLS:
        routes = empty(size * group_count, ENTRY)
        track = empty((len(routes), graph.pieces // 64 + 1), np.int64)
        arcs = empty((len(routes), graph.max_arcs + 2), np.int32)
        first = step = trains = money = 0
        for number in range(group_count):
            fares = build_fares(cells, rows, graph, lineup, number)
            train = fares.train[0]
            trains += train.count
            money = max(money, train.money)
            if money * trains > MAX_MONEY:
                return TOO_RICH, money * trains, report
            step = math.gcd(step, train.step)
            end = first + size
            shortlist = Shortlist(empty(1, LIST_STATE), routes[first:end], track[first:end], arcs[first:end])
            floor = max(listed[number].floor, to_beat + 1 if group_count * train.count == 1 else NO_FLOOR)
            walk = new_walk(graph, fares, no_prices, shortlist, floor)
            no_bounds = new_bounds(graph, fares, 0, 0)
            budget -= walk_on(graph, fares, no_bounds, walk, shortlist, min(budget, longest_walk))
            if not walk.state[0].done:
                return OPEN, to_beat, report
            if not shortlist.state[0].count:  # no route of this train could be in a run good enough
                return PROVEN, to_beat, report
            report[number] = shortlist.ranking[0].net
            listed[number].min_net = shortlist.state[0].min_net
            first = _add_group(shortlist, first, train.count, groups[number])
        step = max(step, 1)
        prices = no_prices[: graph.pieces]
        packing = new_packing(routes[:first], track, prices, groups, to_beat + 1, step, min_tie)
        budget -= pack_on(packing, max(budget, 0) + 1000)
        if packing.state[0].found:
            to_beat = packing.state[0].target - step
            length = group_count
            for level in packing.levels:
                route = arcs[routes[level.best_pick].slot]
                report[length] = spell_route(board, graph, route[1 : 1 + route[0]], report[length + 1 :])
                length += 1 + report[length]
        if _set_floors(groups, listed, report, to_beat - to_beat % step + step, packing.state[0].done > 0):
            return PROVEN, to_beat, report
        size *= LENGTHENING
    return OPEN, to_beat, report


@helper
def _count_trains(lineup: Ints2D) -> int:
    trains = 0
    for row in range(len(lineup)):
        if lineup[row, OPERATION] == Primitive.TRAIN:
            trains += lineup[row, AMOUNT]
    return trains


@helper
def _add_group(shortlist: Shortlist, first: int, count: int, group: Any) -> int:
    """Record a finished list that begins at route `first`, and return where the next may begin."""
    for index in range(shortlist.state[0].count):
        shortlist.ranking[index].slot += first
    group.first = first
    group.last = first + shortlist.state[0].count
    group.count = count
    return int(group.last)


@helper
def _set_floors(groups: Records, listed: Records, tops: Ints, target: int, packed: bool) -> bool:
    """Set each list's floor, and return whether it is proven that no run reaches the target."""
    slack = -target
    for number in range(len(groups)):
        slack += groups[number].count * tops[number]
    complete = packed
    for number in range(len(groups)):
        listed[number].floor = tops[number] - slack
        complete &= listed[number].min_net <= listed[number].floor
    return bool(complete or slack < 0)
