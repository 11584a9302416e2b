"""What a change of tiles can mean for routes."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.coordinates import opposite
from hexgrid.placed import Hop, Junction, Place, PlacedTile
from hexgrid.tile import Tile
from hexgrid.tracing.stretch import stretch_from


def route_changes(before: Board, after: Board, hexes: Iterable[str]) -> frozenset[Hashable]:
    """All that routes could notice of how `after` differs, where only these hexes have other tiles.

    New track that does not lie between two stops is left out. So boards with the same changes have the same
    routes, and with none, those of `before`.
    """
    changes: set[Hashable] = set()
    if after.tokens != before.tokens or after.slots != before.slots:
        changes.add((after.tokens, after.slots))
    for hex in hexes:
        old, new = before.tiles[hex], after.tiles[hex]
        lost, added = [_track(hop) for hop in old.hops[::2]], []
        for hop, back in zip(new.hops[::2], new.hops[1::2], strict=True):
            if (track := _track(hop)) in lost:
                lost.remove(track)
            elif _dead_end(after, hop) is None and _dead_end(after, back) is None:
                added.append(track)
        if lost or added or _stops(old) != _stops(new):
            changes.add((hex, _stops(new), _tally(lost), _tally(added)))
    return frozenset(changes)


class Effect(NamedTuple):
    """Of one new tile."""

    changes: frozenset[Hashable]
    """As `route_changes` gives them."""
    loose_ends: frozenset[str]
    """The hexes on which a later tile might make more of it matter, its own among them."""


def effect_of(board: Board, hex: str, tile: Tile, rotation: int) -> Effect:
    after = board.lay(hex, tile, rotation)
    known, hexes = [_track(hop) for hop in board.tiles[hex].hops], {hex}
    for hop in after.tiles[hex].hops:
        if _track(hop) not in known:
            hexes.update(_dead_end(after, hop) or ())
    return Effect(route_changes(board, after, [hex]), frozenset(hexes))


def at_most_reached(board: Board, company: str, rebuilt: Collection[str]) -> set[str]:
    """All the hexes that the company's track could lead into, whatever tiles these hexes had."""
    entered = {home.hex for home in board.homes(company)}
    passed = list(entered)
    for hex in passed:
        for edge, beyond in board.map.links(hex).items():
            if hex in rebuilt or edge in board.tiles[hex].exits:
                entered.add(beyond)
                there = board.tiles[beyond]
                goes_on = opposite(edge) in there.exits and not _is_shut(board, there, company)
                if (beyond in rebuilt or goes_on) and beyond not in passed:
                    passed.append(beyond)
    return entered


def _is_shut(board: Board, tile: PlacedTile, company: str) -> bool:
    """Whether all its track ends at one stop that the company cannot pass."""
    is_star = len(tile.places) == 1 and all("stop" in (a.kind, b.kind) for a, b, *_ in tile.paths)
    return is_star and board.blocks(tile.places[0], company)


def _tally(tracks: list[Hashable]) -> Hashable:
    return frozenset(Counter(tracks).items())


def _stops(tile: PlacedTile) -> Hashable:
    return tuple([(place.stop, place.groups) for place in tile.places])


def _track(hop: Hop) -> Hashable:
    """A path, whichever way round its tile gives the ends."""
    return frozenset(hop.path[:2]), hop.gauge, hop.terminal


def _dead_end(board: Board, first: Hop) -> list[str] | None:
    """The hexes that this track runs through or up to, or None if it may lead to a stop."""
    leads, hexes = [first], list[str]()
    for hop in leads:
        stretch = stretch_from(board, hop)
        if isinstance(stretch.end, Place):
            return None
        hexes += [hop.next_hex for hop in stretch.hops if hop.next_hex]
        way_back = stretch.hops[-1].number if isinstance(stretch.end, Junction) else None
        leads += [onward for onward in stretch.onward if onward.number != way_back and onward not in leads]
    return hexes
