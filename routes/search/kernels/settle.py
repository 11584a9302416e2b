"""The one compiled call that settles most real positions: graph, fares, lists and packing, with no prices.

It gives up when its allowance of steps is spent, and the search's rounds then go on from its best run.
"""

from typing import Any

import numpy as np

from hexgrid.graph.arcs import join_links, most_hops, spell_route
from hexgrid.graph.ground import ground_of
from hexgrid.graph.links import Growth, find_links
from hexgrid.support.jit import Ints, Records, builder, empty, helper, inner_builder, merged, record
from routes.compile.fares.working import greatest_common_divisor, work_out_fares
from routes.compile.scores import MONEY
from routes.model.problem import TRAINS
from routes.search.kernels.outlook import new_outlook
from routes.search.kernels.pack import SQUAD, new_packing, pack_on
from routes.search.kernels.shortlist import ENTRY, LIST_STATE, NO_FLOOR, NOTHING, Shortlist
from routes.search.kernels.walk import new_walk, walk_on

PROVEN, OPEN, TOO_RICH = range(3)
MOST_MONEY, MOST_TRAINS = MONEY.maximum, TRAINS.maximum
WALKS = 6  # a walk that takes more than this share of the allowance would be quicker with an outlook
LENGTHENING = 16  # of the lists, from one round to the next
MOST_CELLS = 2_000_000  # routes listed, times the arcs that each might have

_find_links = merged(find_links)
_join_links = merged(join_links)
_work_out_fares = merged(work_out_fares)
_new_outlook = merged(new_outlook)
_new_walk = merged(new_walk)
_walk_on = merged(walk_on)
_new_packing = merged(new_packing)
_pack_on = merged(pack_on)

LISTED = record(
    "top",  # the most that the squad's train scores alone; NOTHING if that is not known
    "floor",  # a route that scores less can be in no run that is good enough
    "least_net",  # of its latest list
)


@builder
def settle(
    cells: Ints,
    rows: Ints,
    marks: Ints,
    lineup: Ints,
    squad_count: int,
    reach: int,
    free_kinds: int,
    to_beat: int,
    least_tie: int,
    size: int,
    most_legs: int,
    allowance: int,
) -> tuple[int, int, Ints]:
    """Look for a run that scores more than `to_beat`, with lists that start at that size.

    Returns PROVEN, OPEN or TOO_RICH; the best score, or `to_beat` if none is better; and a report. That has
    each squad's top, and then if a better run was found, for each train in turn the number of its hops and
    the hops.
    """
    graph = _join_links(_find_links(cells, rows, marks, Growth(reach, free_kinds, True, False)), most_legs)
    ground, words, width = ground_of(cells, rows), graph.pieces // 64 + 1, graph.most_arcs + 2
    free_track = np.zeros(max(len(graph.arcs), graph.pieces), np.int64)
    squads, listed = empty(squad_count, SQUAD), empty(squad_count, LISTED)
    report, status = empty(3 * MOST_TRAINS + most_hops(ground), np.int64), OPEN
    longest_walk = allowance // WALKS
    for each in listed:
        each.top, each.floor = NOTHING, NO_FLOOR
    while status == OPEN and allowance > 0 and size * squad_count * width <= MOST_CELLS:
        routes = empty(size * squad_count, ENTRY)
        track, arcs = empty((len(routes), words), np.int64), empty((len(routes), width), np.int32)
        row, first, step, trains, money = 0, 0, 0, 0, 0
        for number in range(squad_count):
            fares = _work_out_fares(cells, rows, graph, lineup, row)
            train = fares.train[0]
            row, trains, money = train.next_row, trains + train.count, max(money, train.money)
            if money * trains > MOST_MONEY:
                return TOO_RICH, money * trains, report
            step = greatest_common_divisor(step, train.step)
            end = first + size
            shortlist = Shortlist(empty(1, LIST_STATE), routes[first:end], track[first:end], arcs[first:end])
            floor = max(listed[number].floor, to_beat + 1 if squad_count * train.count == 1 else NO_FLOOR)
            walk = _new_walk(graph, fares, free_track, shortlist, floor)
            no_outlook = _new_outlook(graph, fares, 0, 0)
            allowance -= _walk_on(graph, fares, no_outlook, walk, shortlist, min(allowance, longest_walk))
            if not walk.state[0].done:
                return OPEN, to_beat, _with_tops(report, listed)
            if not shortlist.state[0].count:  # no route of this train could be in a run good enough
                return PROVEN, to_beat, _with_tops(report, listed)
            first = _note_list(shortlist, first, train.count, squads[number], listed[number])
        step = max(step, 1)
        packing = _new_packing(
            routes[:first], track, free_track[: graph.pieces], squads, to_beat + 1, step, least_tie
        )
        allowance -= _pack_on(packing, max(allowance, 0) + 1000)
        if packing.state[0].found:
            to_beat, length = packing.state[0].target - step, squad_count
            for level in packing.levels:
                route = arcs[routes[level.best_pick].slot]
                report[length] = spell_route(ground, graph, route[1 : 1 + route[0]], report[length + 1 :])
                length += 1 + report[length]
        if _set_floors(squads, listed, to_beat - to_beat % step + step, packing.state[0].done > 0):
            status = PROVEN
        size *= LENGTHENING
    return status, to_beat, _with_tops(report, listed)


@helper
def _note_list(shortlist: Shortlist, first: int, count: int, squad: Any, listed: Any) -> int:
    """For a finished list that begins at route `first`. Returns where the next may begin."""
    state = shortlist.state[0]
    for index in range(state.count):
        shortlist.ranking[index].slot += first
    squad.first, squad.last, squad.count = first, first + state.count, count
    listed.top, listed.least_net = shortlist.ranking[0].net, state.least_net
    return int(squad.last)


@helper
def _set_floors(squads: Records, listed: Records, target: int, packed: bool) -> bool:
    """Returns whether it is proven that no run reaches the target."""
    slack, complete = -target, packed
    for number in range(len(squads)):
        slack += squads[number].count * listed[number].top
    for each in listed:
        each.floor = each.top - slack
        complete = complete and each.least_net <= each.floor
    return bool(complete or slack < 0)


@inner_builder
def _with_tops(report: Ints, listed: Records) -> Ints:
    for number in range(len(listed)):
        report[number] = listed[number].top
    return report
