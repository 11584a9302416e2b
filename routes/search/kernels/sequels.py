"""The dynamic programme behind `tours`: for each arc and number of places, the most gained from there on.

A *sequel* of an arc is one that may follow it: it shares no track with it, and does not lead straight back,
unless from a stop to a junction, which each leg may cross afresh.

Nearly every stop has only a few arcs, and sequels there are listed once. At a *crowded* node they would be
too many, so the best arc out of it is tried first, and the others only if that is no sequel.
"""

from typing import Any, NamedTuple

import numpy as np

from hexgrid.graph.arcs import Graph, share_track
from hexgrid.support.jit import Ints, Records, empty, helper, inner_builder, record
from routes.compile.fares.records import Fares
from routes.search.kernels.outlook import DEAD, may_pair

FEW = 8  # arcs out of a node that is not crowded
CELLS_PER_STEP = 8  # that take about as long as a step of a walk

OPEN_ARC = record(
    *("number", "start", "end"),
    "at_end",  # gained by stopping there: 0 at a stop, and DEAD at a junction
    *("first", "last"),  # its sequels, unless it ends at a crowded node
    *("from_crowd", "to_crowd"),
)
TALLY = record("placed", "open")  # the open arcs that take a place come first


class Sequels(NamedTuple):
    gains: Ints  # by arc, with that of the stop at its end
    most: Ints  # (places + 1, arcs): gained by this arc and those after it; DEAD if it cannot be taken
    then: Ints  # (places + 1, arcs): the next arc of that tour, or -1
    leaders: Ints  # (places + 1, nodes): the best arc out of a crowded node, or -1
    listed: Ints  # the sequels of each arc in turn
    listed_from: Ints  # by arc, and one more
    open_arcs: Records  # of OPEN_ARC
    tally: Records  # one TALLY


@inner_builder
def new_sequels(graph: Graph, columns: int) -> Sequels:
    arcs = len(graph.arcs)
    sequels = Sequels(
        empty(arcs, np.int64),
        empty((columns, arcs), np.int64),
        empty((columns, arcs), np.int64),
        empty((columns, len(graph.nodes)), np.int64),
        empty(arcs * FEW, np.int64),
        empty(arcs + 1, np.int64),
        empty(arcs, OPEN_ARC),
        empty(1, TALLY),
    )
    _list_sequels(graph, sequels)
    return sequels


@helper
def _list_sequels(graph: Graph, sequels: Sequels) -> None:
    count = sequels.listed_from[0] = 0
    for number in range(len(graph.arcs)):
        end = graph.nodes[graph.arcs[number].end]
        for onward in range(end.first_arc, 0 if end.blocked or _is_crowded(end) else end.last_arc):
            if _follows(graph, number, onward):
                sequels.listed[count] = onward
                count += 1
        sequels.listed_from[number + 1] = count


@helper
def _is_crowded(node: Any) -> bool:
    return bool(node.last_arc - node.first_arc > FEW)


@helper
def _follows(graph: Graph, number: int, onward: int) -> bool:
    arc, sequel = graph.arcs[number], graph.arcs[onward]
    crosses_junction_again = graph.nodes[arc.start].kind < 0 <= graph.nodes[arc.end].kind
    return bool((sequel.end != arc.start or crosses_junction_again) and not share_track(graph, arc, sequel))


@helper
def open_arcs(graph: Graph, fares: Fares, sequels: Sequels, counts: Ints, tolls: Ints, home: int) -> None:
    """Pick out the arcs that a tour from this token may take. Those far from the tokens come first."""
    tally = sequels.tally[0]
    tally.open = 0
    for takes_a_place in (1, 0):
        tally.placed = tally.open
        for number in range(len(graph.arcs) - 1, -1, -1):
            arc = graph.arcs[number]
            is_open = fares.passages[number].open and tolls[number] >= 0 and arc.end > home
            if is_open and counts[arc.end] == takes_a_place:
                opened, end = sequels.open_arcs[tally.open], graph.nodes[arc.end]
                opened.number, opened.start, opened.end = number, arc.start, arc.end
                opened.at_end = 0 if end.kind >= 0 else DEAD
                opened.first, opened.last = sequels.listed_from[number], sequels.listed_from[number + 1]
                opened.from_crowd = _is_crowded(graph.nodes[arc.start])
                opened.to_crowd = _is_crowded(end) and not end.blocked
                tally.open += 1


@helper
def fill_column(graph: Graph, sequels: Sequels, places: int) -> int:
    """The columns for fewer places must be filled. Returns the steps made."""
    tally = sequels.tally[0]
    for arc in range(len(graph.arcs)):
        sequels.most[places, arc] = DEAD
    for node in range(len(graph.nodes)):
        sequels.leaders[places, node] = -1
    for index in range(tally.placed if places else 0):
        _improve(graph, sequels, sequels.open_arcs[index], places, places - 1)
    cells, again = tally.placed, True
    while again:  # arcs that take no place build on each other
        cells, again = cells + tally.open - tally.placed, False
        for index in range(tally.placed, tally.open):
            again |= _improve(graph, sequels, sequels.open_arcs[index], places, places)
    return int(2 + cells // CELLS_PER_STEP)


@helper
def _improve(graph: Graph, sequels: Sequels, arc: Any, places: int, left: int) -> bool:
    """Returns whether a better tour begins with this arc than was known."""
    best, chosen = arc.at_end, -1
    for index in range(arc.first, arc.last):
        onward = sequels.listed[index]
        if sequels.most[left, onward] > best:
            best, chosen = sequels.most[left, onward], onward
    if arc.to_crowd:
        best, chosen = _best_in_crowd(graph, sequels, arc, left)
    gain = sequels.gains[arc.number] + best
    if best == DEAD or gain <= sequels.most[places, arc.number]:
        return False
    sequels.most[places, arc.number], sequels.then[places, arc.number] = gain, chosen
    if arc.from_crowd:
        leader = sequels.leaders[places, arc.start]
        if leader < 0 or gain > sequels.most[places, leader]:
            sequels.leaders[places, arc.start] = arc.number
    return True


@helper
def _best_in_crowd(graph: Graph, sequels: Sequels, arc: Any, places: int) -> tuple[int, int]:
    best, chosen, leader = arc.at_end, -1, sequels.leaders[places, arc.end]
    if leader < 0 or sequels.most[places, leader] <= best:
        return best, chosen
    if _follows(graph, arc.number, leader):
        return sequels.most[places, leader], leader
    for onward in range(graph.nodes[arc.end].first_arc, graph.nodes[arc.end].last_arc):
        if sequels.most[places, onward] > best and _follows(graph, arc.number, onward):
            best, chosen = sequels.most[places, onward], onward
    return best, chosen


@helper
def best_arms(graph: Graph, sequels: Sequels, home: int, places: int) -> tuple[int, int, int, int]:
    """The best tour from the token: its gain, its first arc, that arm's share of the places, and the first
    arc of its second arm. An arm that it lacks is -1.
    """
    node, most = graph.nodes[home], sequels.most
    best, first, first_share, second = DEAD, -1, 0, -1
    for share in range(places + 1):
        top = 0
        for later in range(node.first_arc, node.last_arc):
            top = max(top, most[places - share, later])
        for opening in range(node.first_arc, node.last_arc):
            gain = most[share, opening]
            if gain > best:
                best, first, first_share, second = gain, opening, share, -1
            for later in range(opening + 1, node.last_arc if gain > DEAD and gain + top > best else 0):
                both = gain + most[places - share, later]
                if both > max(best, gain) and may_pair(graph, opening, later):
                    best, first, first_share, second = both, opening, share, later
    return best, first, first_share, second
