"""This kernel joins links into the arcs that the engines read.

An arc is a whole leg, from stop to stop. A mesh of junctions holds exponentially many legs, so past a limit
every link is an arc of its own, and the junctions and switches stay in the graph.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexgrid.graph.arrays import BoardArrays, next_hop
from hexgrid.graph.links import NODE, Links
from hexgrid.graph.wyes import find_claims
from hexgrid.support.jit.language import Ints, Records, builder, empty, helper, record
from hexgrid.table import NONE

ARC = record(
    *("start", "end", "gauges", "terminal"),
    *("first_word", "last_word"),  # its track
    *("first_part", "last_part"),  # its links
)
WORD = record("number", "bits")  # 64 pieces of a bitset; an arc lists only the words that it touches
_TALLY = record("arcs", "words", "parts", "pieces", "steps_left")

TURN = -1  # in place of an arc: back to the route's first stop, for its second arm
ALONE = -2  # in place of any arc: the route is the one stop of node 0; one less for node 1, and so on
PARTS_PER_ARC = 8  # on average, at most


class Graph(NamedTuple):
    nodes: Annotated[Records, NODE]  # the company's tokens come first
    arcs: Annotated[Records, ARC]  # in runs by their start
    track: Annotated[Records, WORD]
    first_hops: Ints  # by part: the hop with which that link begins
    homes: int
    pieces: int
    whole_legs: bool
    max_arcs: int  # in any route


class _Draft(NamedTuple):
    arcs: Records
    track: Records
    first_hops: Ints
    claims: Ints  # by link: the piece that it adds to an arc
    renumbered: Ints  # by piece of the links, and then by wye; only those on some arc are numbered again
    chain: Ints  # the links of the leg in hand
    on_chain: Ints  # by node, and then by piece
    tally: Annotated[Records, _TALLY]  # one


@builder
def join_links(found: Links, max_legs: int) -> Graph:
    count = len(found.links)
    room = max(min(12 * count + 64, 2 * count + 20_000), count)
    draft = _Draft(
        empty(room, ARC),
        empty(room * PARTS_PER_ARC, WORD),
        empty(room * PARTS_PER_ARC, np.int64),
        find_claims(found),
        empty(found.pieces + len(found.nodes), np.int64),
        empty(len(found.nodes) + 1, np.int64),
        empty(len(found.nodes) + found.pieces, np.int64),
        empty(1, _TALLY),
    )
    tally = draft.tally[0]
    longest = len(found.nodes)
    whole_legs = _join(found, draft, True, min(room, max_legs))
    if not whole_legs:
        for number in range(count):
            draft.claims[number] = found.links[number].piece
        _join(found, draft, False, room)
        longest = 2 * tally.pieces + 1  # of two links, one has a piece
    arcs = draft.arcs[: tally.arcs]
    track = draft.track[: tally.words]
    first_hops = draft.first_hops[: tally.parts]
    return Graph(found.nodes, arcs, track, first_hops, found.homes, tally.pieces, whole_legs, longest)


@helper
def _join(found: Links, draft: _Draft, whole_legs: bool, max_arcs: int) -> bool:
    """Add the arcs from every node, and return whether there was room for them."""
    tally = draft.tally[0]
    tally.arcs = tally.words = tally.parts = tally.pieces = 0
    tally.steps_left = 12 * len(draft.arcs)
    draft.renumbered[:] = NONE
    draft.on_chain[:] = 0
    for number in range(len(found.nodes)):
        node = found.nodes[number]
        node.first_arc = tally.arcs
        if (node.kind >= 0 or not whole_legs) and not _leave(found, draft, number, whole_legs, max_arcs):
            return False
        node.last_arc = tally.arcs
    return True


@helper
def _leave(found: Links, draft: _Draft, start: int, whole_legs: bool, max_arcs: int) -> bool:
    """Add the arcs from a node, depth first. A leg crosses a junction only once, and uses no piece twice."""
    tally = draft.tally[0]
    length = 0
    at = start
    link = found.nodes[start].first_link
    while length > 0 or link < found.nodes[start].last_link:
        if link == found.nodes[at].last_link:
            length -= 1
            link = draft.chain[length]
            _mark(found, draft, found.links[link], False)
            at = found.links[link].start
            link += 1
            continue
        tally.steps_left -= 1
        if tally.steps_left < 0 or tally.arcs == max_arcs or tally.parts + length >= len(draft.first_hops):
            return False
        way = found.links[link]
        draft.chain[length] = link
        reused = way.piece != NONE and draft.on_chain[len(found.nodes) + way.piece] > 0
        if way.end == start or draft.on_chain[way.end] or reused:
            link += 1
        elif found.nodes[way.end].kind >= 0 or not whole_legs:
            _add_arc(found, draft, length + 1)
            link += 1
        else:
            _mark(found, draft, way, True)
            at = way.end
            link = found.nodes[at].first_link
            length += 1
    return True


@helper
def _mark(found: Links, draft: _Draft, link: Any, on_chain: bool) -> None:
    draft.on_chain[link.end] = on_chain
    if link.piece != NONE:
        draft.on_chain[len(found.nodes) + link.piece] = on_chain


@helper
def _add_arc(found: Links, draft: _Draft, length: int) -> None:
    tally = draft.tally[0]
    arc = draft.arcs[tally.arcs]
    tally.arcs += 1
    arc.start = found.links[draft.chain[0]].start
    arc.end = found.links[draft.chain[length - 1]].end
    arc.gauges = arc.terminal = 0
    arc.first_word = tally.words
    arc.first_part = tally.parts
    for index in range(length):
        link = found.links[draft.chain[index]]
        arc.gauges |= link.gauges
        arc.terminal |= link.terminal
        draft.first_hops[tally.parts] = link.first_hop
        tally.parts += 1
        if draft.claims[draft.chain[index]] != NONE:
            _add_piece(draft, arc.first_word, draft.claims[draft.chain[index]])
    arc.last_word = tally.words
    arc.last_part = tally.parts


@helper
def _add_piece(draft: _Draft, first_word: int, old_number: int) -> None:
    tally = draft.tally[0]
    if draft.renumbered[old_number] == NONE:
        draft.renumbered[old_number] = tally.pieces
        tally.pieces += 1
    piece = draft.renumbered[old_number]
    index = first_word
    while index < tally.words and draft.track[index].number != piece >> 6:
        index += 1
    if index == tally.words:
        draft.track[index].number = piece >> 6
        draft.track[index].bits = 0
        tally.words += 1
    draft.track[index].bits |= np.int64(1) << (piece & 63)


@helper
def share_track(graph: Graph, one: Any, other: Any) -> bool:
    for word in graph.track[one.first_word : one.last_word]:
        for other_word in graph.track[other.first_word : other.last_word]:
            if other_word.number == word.number and other_word.bits & word.bits:
                return True
    return False


@helper
def covers(graph: Graph, one: Any, other: Any) -> bool:
    """Return whether one arc uses every piece that the other does."""
    for other_word in graph.track[other.first_word : other.last_word]:
        missing = other_word.bits
        for word in graph.track[one.first_word : one.last_word]:
            if word.number == other_word.number:
                missing &= ~word.bits
        if missing:
            return False
    return True


@helper
def uses_any(graph: Graph, arc: Any, pieces: Ints) -> bool:
    """Return whether the arc runs over any piece of that bitset."""
    clash = 0
    for index in range(arc.first_word, arc.last_word):
        clash |= pieces[graph.track[index].number] & graph.track[index].bits
    return clash != 0


@helper
def spell_route(board: BoardArrays, graph: Graph, arcs: NDArray[np.int32], hops: Ints) -> int:
    """Write out the hops of these arcs in running order, and return how many there are.

    A route may be two arms that leave the same stop, with TURN between them. A route of one stop is
    written as the complement of that stop's code.
    """
    length = 0
    for number in arcs:
        if number <= ALONE:
            hops[0] = ~graph.nodes[ALONE - number].code
            return 1
        if number == TURN:
            for index in range((length + 1) // 2):
                early = hops[index]
                hops[index] = hops[length - 1 - index] ^ 1
                hops[length - 1 - index] = early ^ 1
            continue
        for part in range(graph.arcs[number].first_part, graph.arcs[number].last_part):
            hop = graph.first_hops[part]
            while hop != NONE:
                hops[length] = hop
                hop = next_hop(board, hop)
                length += 1
    return length


@helper
def count_paths(board: BoardArrays) -> int:
    """Count the paths on the board, which is the most hops that the routes of a run can have together."""
    ways = 0
    for row in board.rows:
        ways += board.shapes[row].ways
    return ways // 2
