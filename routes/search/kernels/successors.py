"""This dynamic programme finds, for each arc and amount of room, the best relaxed walk that begins with it.

A *successor* of an arc is one that may follow it: it shares no track with it, and does not lead straight
back, unless from a stop to a junction, which each leg may cross afresh. The table is filled a column at a
time, by rising room, and a cell is its arc's gain plus the best of its successors in the room that is then
left.

Nearly every stop has only a few arcs, and successors there are listed once. At a *crowded* node they would be
too many, so the best arc out of it is tried first, and the others only if that is no successor.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from hexgrid.graph.arcs import Graph, share_track
from hexgrid.support.jit.language import Ints, Ints2D, Records, empty, helper, inner_builder, record
from routes.compile.fares.records import Fares
from routes.search.kernels.completion import DEAD, may_pair

FEW = 8  # arcs out of a node that is not crowded
CELLS_PER_STEP = 8  # that take about as long as a step of a walk

OPEN_ARC = record(
    *("number", "start", "end"),
    "room",  # that it takes
    "at_end",  # gained by stopping there: 0 at a stop, and DEAD at a junction
    *("first", "last"),  # its successors, unless it ends at a crowded node
    *("from_crowd", "to_crowd"),
)
TALLY = record("counted", "open")  # the open arcs that take room come first


class Successors(NamedTuple):
    gains: Ints  # by arc, with that of the stop at its end
    most: Ints2D  # (room + 1, arcs): gained by this arc and those after it; DEAD if it cannot be taken
    then: Ints2D  # (room + 1, arcs): the next arc of that relaxed walk, or -1
    leaders: Ints2D  # (room + 1, nodes): the best arc out of a crowded node, or -1
    listed: Ints  # the successors of each arc in turn
    listed_from: Ints  # by arc, and one more
    open_arcs: Annotated[Records, OPEN_ARC]
    tally: Annotated[Records, TALLY]  # one


@inner_builder
def new_successors(graph: Graph, columns: int) -> Successors:
    arcs = len(graph.arcs)
    successors = Successors(
        empty(arcs, np.int64),
        empty((columns, arcs), np.int64),
        empty((columns, arcs), np.int64),
        empty((columns, len(graph.nodes)), np.int64),
        empty(arcs * FEW, np.int64),
        empty(arcs + 1, np.int64),
        empty(arcs, OPEN_ARC),
        empty(1, TALLY),
    )
    count = successors.listed_from[0] = 0
    for number in range(arcs):
        end = graph.nodes[graph.arcs[number].end]
        if not end.blocked and not _is_crowded(end):
            for onward in range(end.first_arc, end.last_arc):
                if _follows(graph, number, onward):
                    successors.listed[count] = onward
                    count += 1
        successors.listed_from[number + 1] = count
    return successors


@helper
def _is_crowded(node: Any) -> bool:
    return bool(node.last_arc - node.first_arc > FEW)


@helper
def _follows(graph: Graph, number: int, onward: int) -> bool:
    arc = graph.arcs[number]
    successor = graph.arcs[onward]
    crosses_junction_again = graph.nodes[arc.start].kind < 0 <= graph.nodes[arc.end].kind
    leads_back = successor.end == arc.start and not crosses_junction_again
    return not leads_back and not share_track(graph, arc, successor)


@helper
def open_arcs(graph: Graph, fares: Fares, table: Successors, counts: Ints, prices: Ints, home: int) -> None:
    """Pick out the arcs that a relaxed walk from this token may take, those far from the tokens first."""
    tally = table.tally[0]
    tally.open = 0
    for takes_room in (1, 0):
        tally.counted = tally.open
        for number in range(len(graph.arcs) - 1, -1, -1):
            arc = graph.arcs[number]
            is_open = fares.passages[number].open and prices[number] >= 0 and arc.end > home
            if is_open and min(counts[arc.end], 1) == takes_room:
                opened = table.open_arcs[tally.open]
                end = graph.nodes[arc.end]
                opened.number = number
                opened.start = arc.start
                opened.end = arc.end
                opened.room = counts[arc.end]
                opened.at_end = 0 if end.kind >= 0 else DEAD
                opened.first = table.listed_from[number]
                opened.last = table.listed_from[number + 1]
                opened.from_crowd = _is_crowded(graph.nodes[arc.start])
                opened.to_crowd = _is_crowded(end) and not end.blocked
                tally.open += 1


@helper
def fill_column(graph: Graph, successors: Successors, room: int) -> int:
    """Fill in the column for this much room, given those for less, and return the steps made."""
    tally = successors.tally[0]
    successors.most[room, :] = DEAD
    successors.leaders[room, :] = -1
    for index in range(tally.counted):
        arc = successors.open_arcs[index]
        if arc.room <= room:
            _improve(graph, successors, arc, room, room - arc.room)
    cells = tally.counted
    again = True
    while again:  # arcs that take no room build on each other
        cells += tally.open - tally.counted
        again = False
        for index in range(tally.counted, tally.open):
            again |= _improve(graph, successors, successors.open_arcs[index], room, room)
    return int(2 + cells // CELLS_PER_STEP)


@helper
def _improve(graph: Graph, table: Successors, arc: Any, room: int, left: int) -> bool:
    """Raise the arc's cell by its successors with `left` room, and return whether it rose."""
    best = arc.at_end
    chosen = -1
    for index in range(arc.first, arc.last):
        if table.most[left, table.listed[index]] > best:
            chosen = table.listed[index]
            best = table.most[left, chosen]
    if arc.to_crowd:
        best, chosen = _best_in_crowd(graph, table, arc, left)
    gain = table.gains[arc.number] + best
    if best == DEAD or gain <= table.most[room, arc.number]:
        return False
    table.most[room, arc.number] = gain
    table.then[room, arc.number] = chosen
    if arc.from_crowd:
        leader = table.leaders[room, arc.start]
        if leader < 0 or gain > table.most[room, leader]:
            table.leaders[room, arc.start] = arc.number
    return True


@helper
def _best_in_crowd(graph: Graph, table: Successors, arc: Any, room: int) -> tuple[int, int]:
    """Return the most gained after an arc that ends at a crowded node, and by which successor, or -1."""
    best = (arc.at_end, -1)
    leader = table.leaders[room, arc.end]
    if leader < 0 or table.most[room, leader] <= arc.at_end:
        return best
    if _follows(graph, arc.number, leader):
        return table.most[room, leader], leader
    for onward in range(graph.nodes[arc.end].first_arc, graph.nodes[arc.end].last_arc):
        if table.most[room, onward] > best[0] and _follows(graph, arc.number, onward):
            best = (table.most[room, onward], onward)
    return best


@helper
def best_arms(graph: Graph, most: Ints, home: int, room: int) -> tuple[int, int, int, int]:
    """Find the best relaxed walk from the token, given the filled table `Successors.most`.

    Return its gain, its first arc, that arm's share of the room, and its second arm's first arc, or -1.
    """
    node = graph.nodes[home]
    best = (DEAD, -1, 0, -1)
    for share in range(room + 1):
        top = 0
        for later in range(node.first_arc, node.last_arc):
            top = max(top, most[room - share, later])
        for opening in range(node.first_arc, node.last_arc):
            gain = most[share, opening]
            if gain > best[0]:
                best = (gain, opening, share, -1)
            if gain > DEAD and gain + top > best[0]:
                for later in range(opening + 1, node.last_arc):
                    both = gain + most[room - share, later]
                    if both > max(best[0], gain) and may_pair(graph, opening, later):
                        best = (both, opening, share, later)
    return best
