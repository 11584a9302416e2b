"""These functions tell what a change of tiles can mean for routes."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.coordinates import opposite
from hexgrid.placed import Hop, Place, PlacedTile
from hexgrid.tile import Tile
from hexgrid.tracing.stretch import stretch_from


def route_changes(before: Board, after: Board, hexes: Iterable[str]) -> frozenset[Hashable]:
    """Return all that routes could notice of how `after` differs, where only these hexes have other tiles.

    New track that does not lie between two stops is left out. So boards with the same changes have the same
    routes, and with none, those of `before`.
    """
    changes: set[Hashable] = set()
    if after.tokens != before.tokens or after.slots != before.slots:
        changes.add((after.tokens, after.slots))
    for hex in hexes:
        old = before.tiles[hex]
        new = after.tiles[hex]
        lost = [_track(hop) for hop in old.hops[::2]]
        added = []
        for hop, back in zip(new.hops[::2], new.hops[1::2], strict=True):
            if (track := _track(hop)) in lost:
                lost.remove(track)
            elif _dead_end(after, hop) is None and _dead_end(after, back) is None:
                added.append(track)
        if lost or added or _stops(old) != _stops(new):
            changes.add((hex, _stops(new), _tally(lost), _tally(added)))
    return frozenset(changes)


class Effect(NamedTuple):
    changes: frozenset[Hashable]  # as `route_changes` gives them
    loose_ends: frozenset[str]  # the hexes, its own too, on which a later tile might make more of it matter


def effect_of(board: Board, hex: str, tile: Tile, rotation: int) -> Effect:
    after = board.lay(hex, tile, rotation)
    known = [_track(hop) for hop in board.tiles[hex].hops]
    hexes = {hex}
    for hop in after.tiles[hex].hops:
        if _track(hop) not in known:
            hexes.update(_dead_end(after, hop) or ())
    return Effect(route_changes(board, after, [hex]), frozenset(hexes))


def at_most_reached(board: Board, company: str, rebuilt: Collection[str]) -> set[str]:
    """Return all the hexes that the company's track could lead into, whatever the `rebuilt` ones held."""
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
    """Return whether all its track ends at one stop that the company cannot pass."""
    is_star = len(tile.places) == 1 and all("stop" in (a.kind, b.kind) for a, b, *_ in tile.paths)
    return is_star and board.blocks(tile.places[0], company)


def _tally(tracks: list[Hashable]) -> Hashable:
    return frozenset(Counter(tracks).items())


def _stops(tile: PlacedTile) -> Hashable:
    return tuple([(place.stop, place.groups) for place in tile.places])


def _track(hop: Hop) -> Hashable:
    """Return what tells a path from others, whichever way round its tile gives the ends."""
    return frozenset(hop.path[:2]), hop.gauge, hop.terminal


def _dead_end(board: Board, first: Hop) -> list[str] | None:
    """Return the hexes that this track runs through or up to, or None if it may lead to a stop."""
    leads = [first]
    hexes: list[str] = []
    for hop in leads:
        stretch = stretch_from(board, hop)
        if isinstance(stretch.hops[-1].node, Place):
            return None
        hexes += [hop.next_hex for hop in stretch.hops if hop.next_hex]
        leads += [hop for hop in stretch.onward if hop.number != stretch.hops[-1].number and hop not in leads]
    return hexes
