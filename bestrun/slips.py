"""Warns of what is legal as typed but probably not meant, such as a tile with the wrong rotation."""

from hexgrid.board import Board, Lay
from hexgrid.coordinates import EDGES, opposite
from hexgrid.errors import expect
from hexgrid.upgrade import keeps_track
from titles.formats.title_rules import HexSet
from titles.model.position import Position


def warnings(position: Position) -> list[str]:
    """Lines to show whoever typed the position in. They change no result."""
    expect(position, Position)
    misturned = [warning for lay in position.board.lays if (warning := _misturned(position.board, lay))]
    owned = {hexes.owned_marker for hexes in position.title.stated(HexSet)} - {
        hexes.marker for hexes in position.title.stated(HexSet)
    }
    return misturned + [
        f"the {marker} marker on {hex} names no company, so it pays none"
        for hex, marker, company in position.markers
        if marker in owned and not company
    ]


def _misturned(board: Board, lay: Lay) -> str | None:
    links, printed = board.map.links(lay.hex), board.map.printed[lay.hex]
    waiting = {edge for edge, beyond in links.items() if opposite(edge) in board.tiles[beyond].exits}
    fitting = [turn for turn in EDGES if printed.exits <= lay.tile.exits(turn) <= links.keys()]
    exits = lay.tile.exits(lay.rotation)
    if not keeps_track(printed, board.tiles[lay.hex], frozenset({"mine"})):
        reason, better = "breaks the track printed there", fitting
    elif not exits & waiting and not any(token.hex == lay.hex for token in board.tokens):
        reason, better = "joins no other track", [turn for turn in fitting if lay.tile.exits(turn) & waiting]
    else:
        # Track that was laid up to this hex stops dead, though the tile could be turned to meet all of it.
        laid = {edge for edge in waiting if board.tiles[links[edge]] is not board.map.printed[links[edge]]}
        reason = f"misses the track from {', '.join(links[edge] for edge in sorted(laid - exits))}"
        better = [
            turn
            for turn in fitting
            if len(exits & waiting) < 2 and laid - exits and lay.tile.exits(turn) == waiting
        ]
    if not (better := [turn for turn in better if turn != lay.rotation]):
        return None
    where = f"tile {lay.tile.name} on {board.describe(lay.hex)}"
    return f"{where} {reason} at rotation {lay.rotation}; did you mean {' or '.join(map(str, better))}?"
