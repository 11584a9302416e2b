"""This module gathers all that is worth a second look in a position."""

from collections.abc import Iterator
from dataclasses import replace

from bestrun.slips.impossible import impossibilities
from bestrun.slips.loose_ends import loose_ends
from bestrun.slips.slip import Slip, suggestion
from hexgrid.support.errors import expect
from routes.clock import Clock
from titles.model.position import Position
from titles.rules.fitting import keeps_printed_track, rotations, waiting

SECONDS = 2.0
"""This is the time for trying out what would mend the loose ends."""


def warnings(position: Position) -> list[str]:
    """Return lines to show whoever typed the position in. They change no result.

    >>> import bestrun
    >>> bestrun.warnings(bestrun.Position.load("examples/1830.toml").with_trains("2"))[0]
    'a 2-train has rusted by phase 6'
    """
    expect(position, Position)
    found = slips(position)
    lines = [slip.words for slip in found if not slip.is_faint]
    if telling := [slip.hex for slip in found if slip.change and slip.hex]:
        if faint := [slip.hex for slip in found if slip.is_faint and slip.hex]:
            lines.append(f"track also stops at {', '.join(faint)}")
        lines.append(f'if the board is as typed, say so with checked = "{" ".join(telling)}"')
    return lines


def slips(position: Position, clock: Clock | None = None) -> list[Slip]:
    """What cannot be so comes first. A hex that has been named is not named again for its loose ends."""
    found = list(impossibilities(position))
    for more in (_stranded(position), loose_ends(position, clock or Clock(SECONDS))):
        named = {slip.hex for slip in found}
        found += [slip for slip in more if slip.hex not in named]
    return found


def as_checked(position: Position) -> Position:
    """Mark each loose end as really so, for a board that is known to be right, such as an export's."""
    board = position.board
    loose = [hex for hex, placed in board.tiles.items() if waiting(board, hex) - placed.exits]
    checked = frozenset(hex for hex in loose if not board.map.hexes[hex].fixed)
    return replace(position, source=replace(position.source, checked=checked))


def _stranded(position: Position) -> Iterator[Slip]:
    """Yield tiles that join nothing, anywhere on the map, though they could be turned to."""
    board = position.board
    with_tokens = {token.hex for token in board.tokens}
    for hex, tile, rotation in board.lays:
        wanted = waiting(board, hex)
        if hex in with_tokens or hex in position.source.checked or board.tiles[hex].exits & wanted:
            continue
        joining = [new for new in rotations(board, hex, tile) if new.exits & wanted]
        if hint := suggestion(new for new in joining if keeps_printed_track(position, new)):
            where = f"tile {tile.name} on {board.describe(hex)}"
            yield Slip(f"{where} joins no other track at rotation {rotation}{hint}", hex)
