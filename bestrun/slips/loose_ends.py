"""This module finds a company's track that stops dead, where a tile may be missing or turned wrongly.

Real boards have loose ends too. What marks out a slip is that a tile which met them would change the run.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from bestrun.advice.what_if import WhatIf
from bestrun.slips.slip import Slip, suggestion
from hexgrid.board import Board
from hexgrid.placed import Lay
from hexgrid.reach import reach
from hexgrid.support.errors import BadInput
from routes.clock import Clock, OutOfTime
from titles.model.move import TileLay
from titles.model.position import Position
from titles.rules.fitting import belongs, joins, keeps_printed_track, rotations, waiting

MAX_REPAIRS = 4
"""No more are tried on one hex."""


class LooseEnd(NamedTuple):
    hex: str
    coming_from: list[str]
    """These neighbours' track stops at it."""
    repairs: list[Lay]
    """These would meet more of that track, the best first: rotations of a laid tile, or else new tiles."""


def loose_ends(position: Position, clock: Clock) -> list[Slip]:
    """Return the loose ends, with those that would change the run most first."""
    ends = sorted(_in_network(position), key=lambda end: -len(end.coming_from))  # the likelier slips first
    changes: dict[str, int] = {} if position.trains else {end.hex: 0 for end in ends}
    with suppress(OutOfTime, BadInput):  # a position that cannot be solved is refused when that is asked for
        if len(changes) < len(ends):
            what_if = WhatIf(position, clock=clock)
            changes.update((end.hex, _change(what_if, end)) for end in ends)
    ends.sort(key=lambda end: -abs(changes.get(end.hex, 0)))
    found = [_slip(position, end, changes.get(end.hex, 0)) for end in ends]
    if untried := ", ".join(end.hex for end in ends if end.hex not in changes):
        found.append(Slip(f"there was no time to see whether the loose track ends at {untried} matter"))
    return found


def _in_network(position: Position) -> Iterator[LooseEnd]:
    board = position.board
    if not board.lays:  # the printed map is full of loose ends
        return
    reached = reach(board, position.company)
    network = reached.hexes | {hex for hex, _ in reached.sides}
    near = network.union(*(board.map.links(hex).values() for hex in network))
    colors = position.title.phases[position.phase].colors
    in_phase = [tile for tile, _, _ in position.title.tiles.values() if tile.color in colors]
    for hex in sorted(near, key=board.map.numbers.__getitem__):
        placed = board.tiles[hex]
        links = board.map.links(hex)
        wanted = waiting(board, hex)
        unmet = [links[edge] for edge in sorted(wanted - placed.exits)]
        if board.map.hexes[hex].fixed or not unmet or hex in position.source.checked:
            continue
        if _is_laid(board, hex):
            tiles = [placed.tile]
        else:
            tiles = [tile for tile in in_phase if belongs(position, hex, tile)]
        repairs = [
            new
            for tile in tiles
            for new in rotations(board, hex, tile)
            if len(new.exits & wanted) > len(placed.exits & wanted) and keeps_printed_track(position, new)
        ]
        if repairs:
            repairs.sort(key=lambda new: joins(board, new), reverse=True)
            yield LooseEnd(hex, unmet, repairs[:MAX_REPAIRS])


def _is_laid(board: Board, hex: str) -> bool:
    return board.tiles[hex] is not board.map.printed[hex]


def _change(what_if: WhatIf, end: LooseEnd) -> int:
    """Return the change to the best total, by the first repair that makes any."""
    position = what_if.position
    total = what_if.total
    for new in end.repairs:
        lay = TileLay(end.hex, new.tile.name, new.rotation)
        with suppress(BadInput):  # the tokens there have no place on it
            if _is_laid(position.board, end.hex):
                repaired = what_if.total_after([lay])
            else:
                after = position.lay(lay)
                repaired = what_if.total_if_over(after, what_if.noticed(after, [lay]), total) or total
            if repaired != total:
                return repaired - total
    return 0


def _slip(position: Position, end: LooseEnd, change: int) -> Slip:
    board = position.board
    placed = position.board.tiles[end.hex]
    track = f"the track from {', '.join(end.coming_from)}"
    where = board.describe(end.hex)
    if _is_laid(board, end.hex):
        words = f"tile {placed.tile.name} on {where} misses {track} at rotation {placed.rotation}"
        words += suggestion(end.repairs)
    else:
        words = f"{track} stops at {where}; is a tile missing there?"
    if change:
        direction = "more" if change > 0 else "less"
        words += f" The best run could be {position.title.money(abs(change))} {direction}."
    return Slip(words, end.hex, is_faint=not change, change=change)
