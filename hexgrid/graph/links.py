"""This kernel grows the graph outwards from a company's tokens, breadth first."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from hexgrid.graph.arrays import BoardArrays, board_arrays, first_hop_beyond, way_of
from hexgrid.graph.inputs import BLOCKED, CLOSED, HOME, MARKS, SHUT
from hexgrid.placed import CODES_PER_HEX
from hexgrid.support.jit.language import Ints, Records, builder, empty, helper, record
from hexgrid.table import NONE
from hexgrid.tile import BOTH_GAUGES, STOP_KINDS

# A link over terminal track may only be a route's first, or its last, or (with both) its only one.
FIRST_ONLY = 1
LAST_ONLY = 2
JUNCTION = -1
SWITCH = -2
OFFBOARD = STOP_KINDS.index("offboard")

NODE = record(
    "code",  # of a stop or junction; for a switch, of a hop that leads to it
    "kind",  # of stop, or JUNCTION or SWITCH
    "row",  # of a stop, in the table
    "cost",  # the room that a visit takes on a train
    "blocked",  # whether a route must end here
    "depth",  # the fewest stops that take room between a token and here
    *("first_link", "last_link"),
    *("first_arc", "last_arc"),
)
LINK = record(
    *("start", "end", "first_hop", "gauges", "terminal"),
    "piece",  # NONE within a tile from a switch, since the side that led to the switch stands for it
)
_CELL = record(
    "node",  # the node there, or for a way, the switch that it leads to
    "piece",  # of a way that stands for a side or for an inner path
    "barred",  # a blocked stop, or a side or inner path that is closed
    "shut",
)
_TALLY = record("nodes", "links", "pieces")


class Links(NamedTuple):
    nodes: Annotated[Records, NODE]  # the company's tokens come first
    links: Annotated[Records, LINK]  # in runs by their start
    homes: int
    pieces: int


class _Draft(NamedTuple):
    """Each node and way on the board has a *cell*: its hex's base, then the tile's nodes, then its ways."""

    board: BoardArrays
    bases: Ints  # by hex
    cells: Annotated[Records, _CELL]
    nodes: Records
    links: Records
    tally: Annotated[Records, _TALLY]  # one


@builder
def find_links(cells: Ints, rows: Ints, marks: Ints, reach: int, free_kinds: int, blocking: bool) -> Links:
    """Find all that routes of `reach` stops could use. The arrays are those of `kernel_inputs`.

    `free_kinds` has a bit for each kind of stop that does not count towards `reach`. Without `blocking`, the
    graph grows on through full cities and off-boards.
    """
    board = board_arrays(cells, rows)
    bases = empty(len(rows), np.int64)
    size = 0
    for hex in range(len(rows)):
        bases[hex] = size
        size += board.shapes[rows[hex]].nodes + board.shapes[rows[hex]].ways
    # A way begins one link, or one for each gauge of a switch, or one for each use of terminal track.
    links = empty(3 * size, LINK)
    draft = _Draft(board, bases, empty(size, _CELL), empty(size, NODE), links, empty(1, _TALLY))
    homes = _apply_marks(draft, marks)
    _grow(draft, homes, reach, free_kinds, blocking)
    tally = draft.tally[0]
    return Links(draft.nodes[: tally.nodes], links[: tally.links], homes, tally.pieces)


@helper
def _grow(draft: _Draft, homes: int, reach: int, free_kinds: int, blocking: bool) -> None:
    """Add the links ring by ring, where each ring is one more stop from the tokens."""
    tally = draft.tally[0]
    rings = reach
    for home in range(homes):
        if not _takes_room(draft.nodes[home], free_kinds):  # then routes go one further
            rings = reach + 1
    ring_start = depth = 0
    while ring_start < tally.nodes and depth < rings:
        number = ring_start
        ring_start = tally.nodes
        while number < tally.nodes:  # the ring grows as we go, by the nodes that take no room on a train
            node = draft.nodes[number]
            is_passable = not (node.blocked and blocking and number >= homes)
            if node.first_link == NONE and node.depth == depth and is_passable:
                known = tally.nodes
                _leave(draft, number)
                for found in draft.nodes[known : tally.nodes]:
                    found.depth = depth + _takes_room(found, free_kinds)
            number += 1
        depth += 1


@helper
def _takes_room(node: Any, free_kinds: int) -> bool:
    return bool(node.kind >= 0 and node.cost > 0 and not free_kinds >> node.kind & 1)


@helper
def _apply_marks(draft: _Draft, marks: Ints) -> int:
    """Begin the graph with a node for each token, and return how many there are."""
    tally = draft.tally[0]
    tally.nodes = tally.links = tally.pieces = 0
    for cell in draft.cells:
        cell.node = cell.piece = NONE
        cell.barred = cell.shut = 0
    for mark in marks:
        code = mark // MARKS
        if mark % MARKS == BLOCKED:
            draft.cells[draft.bases[code // CODES_PER_HEX] + code % CODES_PER_HEX].barred = True
        elif mark % MARKS == CLOSED:
            draft.cells[_track_cell(draft, code)].barred = True
        elif mark % MARKS == SHUT:
            draft.cells[_way_cell(draft, code, code % CODES_PER_HEX)].shut = True
    for mark in marks:
        if mark % MARKS == HOME:
            _tile_node(draft, mark // MARKS // CODES_PER_HEX, mark // MARKS % CODES_PER_HEX)
    return int(tally.nodes)


@helper
def _way_cell(draft: _Draft, hop: int, way: int) -> int:
    """Return the cell of that way of the tile that the hop is on."""
    hex = hop // CODES_PER_HEX
    return int(draft.bases[hex] + draft.board.shapes[draft.board.rows[hex]].nodes + way)


@helper
def _track_cell(draft: _Draft, hop: int) -> int:
    """Return the cell of the side at which a hop ends, or else of the side or path that it takes."""
    way = way_of(draft.board, hop)
    if way.end == NONE:
        return _way_cell(draft, hop, way.side)
    if way.start == NONE:
        return _way_cell(draft, hop, way_of(draft.board, hop ^ 1).side)
    return _way_cell(draft, hop, hop % CODES_PER_HEX & ~1)


@helper
def _new_node(draft: _Draft, cell: Any, code: int, kind: int) -> Any:
    cell.node = draft.tally[0].nodes
    draft.tally[0].nodes += 1
    node = draft.nodes[cell.node]
    node.code = code
    node.kind = kind
    node.cost = node.blocked = node.depth = 0
    node.row = node.first_link = node.last_link = NONE
    return node


@helper
def _tile_node(draft: _Draft, hex: int, index: int) -> int:
    """Return the node for a tile's stop or junction, which is added if it is new."""
    shape = draft.board.shapes[draft.board.rows[hex]]
    cell = draft.cells[draft.bases[hex] + index]
    if cell.node == NONE:
        node = _new_node(draft, cell, hex * CODES_PER_HEX + index, JUNCTION)
        if index < shape.stops:
            node.row = shape.first_stop + index
            node.kind = draft.board.stops[node.row].kind
            node.cost = draft.board.stops[node.row].cost
            node.blocked = cell.barred > 0 or node.kind == OFFBOARD
    return int(cell.node)


@helper
def _leave(draft: _Draft, number: int) -> None:
    """Add the links that leave a node."""
    board = draft.board
    node = draft.nodes[number]
    node.first_link = draft.tally[0].links
    beyond = first_hop_beyond(board, node.code) if node.kind == SWITCH else node.code
    hex = beyond // CODES_PER_HEX
    for hop in range(hex * CODES_PER_HEX, hex * CODES_PER_HEX + board.shapes[board.rows[hex]].ways):
        way = way_of(board, hop)
        if node.kind == SWITCH:
            same_side = way.start == NONE and way_of(board, hop ^ 1).side == way_of(board, beyond ^ 1).side
            leaves = same_side and way.gauge | way_of(board, node.code).gauge != BOTH_GAUGES
        else:
            leaves = way.start == node.code % CODES_PER_HEX
        if leaves and not draft.cells[_way_cell(draft, hop, hop % CODES_PER_HEX)].shut:
            _follow(draft, number, hop)
    node.last_link = draft.tally[0].links


@helper
def _follow(draft: _Draft, start: int, first_hop: int) -> None:
    """Follow track to the next node, and add the link. Its piece is known by its lowest cell."""
    hop = first_hop
    way = way_of(draft.board, hop)
    gauges = way.gauge
    piece = _track_cell(draft, hop)
    if draft.cells[piece].barred:
        return
    while way.end == NONE:
        onward = first_hop_beyond(draft.board, hop)
        if onward == NONE:
            return
        near = _track_cell(draft, hop)
        far = _track_cell(draft, onward ^ 1)
        piece = min(piece, near, far)
        if draft.cells[near].barred or draft.cells[far].barred:
            return
        next_way = way_of(draft.board, onward)
        if not next_way.alone:
            switch = draft.cells[_way_cell(draft, hop, way.switch)]
            if switch.node == NONE:
                _new_node(draft, switch, hop, SWITCH)
            _add_link(draft, start, switch.node, first_hop, hop, gauges, piece)
            return
        if way.gauge | next_way.gauge == BOTH_GAUGES:
            return
        hop = onward
        way = next_way
        gauges |= way.gauge
    # Only a path to a stop is ever shut, so it is a link's first hop or its last.
    if not draft.cells[_way_cell(draft, hop, hop % CODES_PER_HEX)].shut:
        end = _tile_node(draft, hop // CODES_PER_HEX, way.end)
        _add_link(draft, start, end, first_hop, hop, gauges, piece)


@helper
def _add_link(draft: _Draft, start: int, end: int, hop: int, last_hop: int, gauges: int, cell: int) -> None:
    tally = draft.tally[0]
    first = way_of(draft.board, hop)
    last = way_of(draft.board, last_hop)
    needs_piece = first.start != NONE or first.end == NONE
    if needs_piece and draft.cells[cell].piece == NONE:
        draft.cells[cell].piece = tally.pieces
        tally.pieces += 1
    leaves = FIRST_ONLY * first.terminal * (first.start != NONE)
    arrives = LAST_ONLY * last.terminal * (last.end != NONE)
    either = leaves > 0 and arrives > 0 and hop == last_hop  # one path from stop to stop has two uses
    for use in range(1 + either):
        link = draft.links[tally.links]
        tally.links += 1
        link.start = start
        link.end = end
        link.first_hop = hop
        link.gauges = gauges
        link.piece = draft.cells[cell].piece if needs_piece else NONE
        link.terminal = FIRST_ONLY << use if either else leaves | arrives
