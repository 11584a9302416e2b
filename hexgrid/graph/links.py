"""The kernel that grows the graph outwards from a company's tokens."""

from typing import Any, NamedTuple

import numpy as np

from hexgrid.graph.ground import (
    BLOCKED,
    CLOSED,
    HOME,
    MARKS,
    SHUT,
    Ground,
    first_hop_beyond,
    ground_of,
    way_of,
)
from hexgrid.placed import CODES_PER_HEX
from hexgrid.support.jit import Ints, Records, builder, empty, helper, record
from hexgrid.table import NONE
from hexgrid.tile import BOTH_GAUGES, STOP_KINDS

# A link over terminal track may only be a route's first, or its last, or (with both) its only one.
FIRST_ONLY, LAST_ONLY = 1, 2
JUNCTION, SWITCH = -1, -2
OFFBOARD = STOP_KINDS.index("offboard")

NODE = record(
    "code",  # of a stop or junction; for a switch, of a hop that leads to it
    "kind",  # of stop, or JUNCTION or SWITCH
    "row",  # of a stop, in the table
    "cost",  # the places that a visit takes on a train
    "blocked",  # whether a route must end here
    "depth",  # the fewest places from a token; see `Growth`
    *("first_link", "last_link"),
    *("first_arc", "last_arc"),
)
LINK = record(
    *("start", "end", "first_hop", "gauges", "terminal"),
    "piece",  # NONE within a tile from a switch, since the side that led to the switch stands for it
)
_TALLY = record("nodes", "links", "pieces", "accepts_stops")


class Growth(NamedTuple):
    """How far to grow."""

    reach: int  # keep to routes of this many stops
    free_kinds: int  # a bit for each kind of stop that does not count towards that
    blocking: bool  # without it, grow on through full cities and off-boards
    both_ways: bool  # add the links back from the rim, for a model that takes a route from either end


class Links(NamedTuple):
    nodes: Records  # of NODE; the company's tokens come first
    links: Records  # of LINK, in runs by their start
    homes: int
    pieces: int


class _Draft(NamedTuple):
    """Each node and way on the board has a *cell*: its hex's base, then the tile's nodes, then its ways."""

    ground: Ground
    bases: Ints  # by hex
    node_at: Ints  # by cell: the node there, or for a way, the switch that it leads to
    piece_at: Ints  # by cell of a way that stands for a side or for an inner path
    barred: Ints  # by cell: a blocked stop, or a side or inner path that is closed
    shut: Ints  # by cell of a way
    nodes: Records
    links: Records
    tally: Records  # one _TALLY


@builder
def find_links(cells: Ints, rows: Ints, marks: Ints, growth: Growth) -> Links:
    ground = ground_of(cells, rows)
    bases = empty(len(rows), np.int64)
    size = _number_cells(ground, bases)
    # A way begins one link, or one for each gauge of a switch, or one for each use of terminal track.
    nodes, links = empty(size, NODE), empty(3 * size, LINK)
    by_cell = empty(4 * size, np.int64)
    draft = _Draft(
        ground,
        bases,
        by_cell[:size],
        by_cell[size : 2 * size],
        by_cell[2 * size : 3 * size],
        by_cell[3 * size :],
        nodes,
        links,
        empty(1, _TALLY),
    )
    homes = _grow(draft, marks, growth)
    tally = draft.tally[0]
    return Links(nodes[: tally.nodes], links[: tally.links], homes, tally.pieces)


@helper
def _number_cells(ground: Ground, bases: Ints) -> int:
    size = 0
    for hex in range(len(bases)):
        shape = ground.shapes[ground.rows[hex]]
        bases[hex] = size
        size += shape.nodes + shape.ways
    return size


@helper
def _grow(draft: _Draft, marks: Ints, growth: Growth) -> int:
    """Ring by ring, each of one more stop, and last the rim. Returns the number of tokens."""
    tally = draft.tally[0]
    homes = _set_out(draft, marks)
    reach = growth.reach
    for home in range(homes):
        if not _takes_a_place(draft.nodes[home], growth):  # then routes go one further
            reach = growth.reach + 1
    ring_start, depth = 0, 0
    while tally.accepts_stops:
        tally.accepts_stops = ring_start < tally.nodes and depth < reach
        if not tally.accepts_stops and not growth.both_ways:
            break
        number, ring_start = ring_start if tally.accepts_stops else 0, tally.nodes
        while number < tally.nodes:  # the ring grows as we go, by the nodes that take no place on a train
            node = draft.nodes[number]
            in_ring = node.depth == depth and not (node.blocked and growth.blocking and number >= homes)
            if node.first_link == NONE and (in_ring or not tally.accepts_stops):
                known = tally.nodes
                _leave(draft, number)
                for found in draft.nodes[known : tally.nodes]:
                    found.depth = depth + 1 if _takes_a_place(found, growth) else depth
            number += 1
        depth += 1
    return homes


@helper
def _takes_a_place(node: Any, growth: Growth) -> bool:
    return bool(node.kind >= 0 and node.cost > 0 and not growth.free_kinds >> node.kind & 1)


@helper
def _set_out(draft: _Draft, marks: Ints) -> int:
    tally = draft.tally[0]
    tally.nodes = tally.links = tally.pieces = 0
    tally.accepts_stops = True
    _fill(draft.node_at, NONE)
    _fill(draft.piece_at, NONE)
    _fill(draft.barred, 0)
    _fill(draft.shut, 0)
    for mark in marks:
        code = mark // MARKS
        if mark % MARKS == BLOCKED:
            draft.barred[draft.bases[code // CODES_PER_HEX] + code % CODES_PER_HEX] = True
        elif mark % MARKS == CLOSED:
            draft.barred[_track_cell(draft, code)] = True
        elif mark % MARKS == SHUT:
            draft.shut[_way_cell(draft, code // CODES_PER_HEX, code % CODES_PER_HEX)] = True
    for mark in marks:
        if mark % MARKS == HOME:
            _tile_node(draft, mark // MARKS // CODES_PER_HEX, mark // MARKS % CODES_PER_HEX)
    return int(tally.nodes)


@helper
def _fill(cells: Ints, value: int) -> None:
    for cell in range(len(cells)):
        cells[cell] = value


@helper
def _way_cell(draft: _Draft, hex: int, way: int) -> int:
    return int(draft.bases[hex] + draft.ground.shapes[draft.ground.rows[hex]].nodes + way)


@helper
def _track_cell(draft: _Draft, hop: int) -> int:
    """The cell that stands for the side at which a hop ends, or else for the side or path that it takes."""
    way, hex = way_of(draft.ground, hop), hop // CODES_PER_HEX
    if way.end == NONE:
        return _way_cell(draft, hex, way.side)
    if way.start == NONE:
        return _way_cell(draft, hex, way_of(draft.ground, hop ^ 1).side)
    return _way_cell(draft, hex, hop % CODES_PER_HEX & ~1)


@helper
def _new_node(draft: _Draft, cell: int, code: int, kind: int) -> Any:
    tally = draft.tally[0]
    draft.node_at[cell] = tally.nodes
    node = draft.nodes[tally.nodes]
    tally.nodes += 1
    node.code, node.kind, node.row = code, kind, NONE
    node.cost = node.blocked = node.depth = 0
    node.first_link = node.last_link = NONE
    return node


@helper
def _tile_node(draft: _Draft, hex: int, index: int) -> int:
    """The node for a tile's stop or junction; NONE for a stop beyond the rim."""
    shape, cell = draft.ground.shapes[draft.ground.rows[hex]], draft.bases[hex] + index
    if draft.node_at[cell] == NONE and (index >= shape.stops or draft.tally[0].accepts_stops):
        node = _new_node(draft, cell, hex * CODES_PER_HEX + index, JUNCTION)
        if index < shape.stops:
            node.row = shape.first_stop + index
            stop = draft.ground.stops[node.row]
            node.kind, node.cost = stop.kind, stop.cost
            node.blocked = draft.barred[cell] > 0 or stop.kind == OFFBOARD
    return int(draft.node_at[cell])


@helper
def _leave(draft: _Draft, number: int) -> None:
    """Add the links that leave a node."""
    ground, node = draft.ground, draft.nodes[number]
    node.first_link = draft.tally[0].links
    beyond = first_hop_beyond(ground, node.code) if node.kind == SWITCH else node.code
    hex = beyond // CODES_PER_HEX
    for hop in range(hex * CODES_PER_HEX, hex * CODES_PER_HEX + ground.shapes[ground.rows[hex]].ways):
        way = way_of(ground, hop)
        if node.kind == SWITCH:
            same_side = way.start == NONE and way_of(ground, hop ^ 1).side == way_of(ground, beyond ^ 1).side
            leaves = same_side and way.gauge | way_of(ground, node.code).gauge != BOTH_GAUGES
        else:
            leaves = way.start == node.code % CODES_PER_HEX
        if leaves and not draft.shut[_way_cell(draft, hex, hop % CODES_PER_HEX)]:
            _follow(draft, number, hop)
    node.last_link = draft.tally[0].links


@helper
def _follow(draft: _Draft, start: int, first_hop: int) -> None:
    """Follow track to the next node, and add the link. Its piece is known by its lowest cell."""
    ground, hop = draft.ground, first_hop
    way = way_of(ground, hop)
    gauges, piece, end = way.gauge, _track_cell(draft, hop), NONE
    closed = draft.barred[piece]
    while way.end == NONE and end == NONE:
        onward = first_hop_beyond(ground, hop)
        if onward == NONE:
            return
        near, far = _track_cell(draft, hop), _track_cell(draft, onward ^ 1)
        piece, closed = min(piece, near, far), closed | draft.barred[near] | draft.barred[far]
        next_way = way_of(ground, onward)
        if closed or (next_way.alone and way.gauge | next_way.gauge == BOTH_GAUGES):
            return
        if next_way.alone:
            hop, way, gauges = onward, next_way, gauges | next_way.gauge
        else:
            cell = _way_cell(draft, hop // CODES_PER_HEX, way.switch)
            if draft.node_at[cell] == NONE:
                _new_node(draft, cell, hop, SWITCH)
            end = draft.node_at[cell]
    # Only a path to a stop is ever shut, so it is a link's first hop or its last.
    if (
        end == NONE
        and not closed
        and not draft.shut[_way_cell(draft, hop // CODES_PER_HEX, hop % CODES_PER_HEX)]
    ):
        end = _tile_node(draft, hop // CODES_PER_HEX, way.end)
    if end != NONE:
        _add_link(draft, start, end, first_hop, hop, gauges, piece)


@helper
def _add_link(
    draft: _Draft, start: int, end: int, first_hop: int, last_hop: int, gauges: int, cell: int
) -> None:
    tally = draft.tally[0]
    first, last = way_of(draft.ground, first_hop), way_of(draft.ground, last_hop)
    needs_piece = first.start != NONE or first.end == NONE
    if needs_piece and draft.piece_at[cell] == NONE:
        draft.piece_at[cell] = tally.pieces
        tally.pieces += 1
    leaves = FIRST_ONLY if first.terminal and first.start != NONE else 0
    arrives = LAST_ONLY if last.terminal and last.end != NONE else 0
    either = leaves > 0 and arrives > 0 and first_hop == last_hop  # one path from stop to stop
    for use in range(2 if either else 1):
        link = draft.links[tally.links]
        tally.links += 1
        link.start, link.end, link.first_hop, link.gauges = start, end, first_hop, gauges
        link.piece = draft.piece_at[cell] if needs_piece else NONE
        link.terminal = FIRST_ONLY << use if either else leaves | arrives
