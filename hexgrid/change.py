"""These functions tell what a change of tiles can mean for routes."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.coordinates import opposite
from hexgrid.map import Map
from hexgrid.placed import Hop, Place, PlacedTile
from hexgrid.tile import End, Tile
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


def joined_track(board: Board, laid: Mapping[str, PlacedTile]) -> frozenset[Hashable]:
    """Return how these tiles, by hex, differ from the board's, but for paths to a side that no track meets.

    For hexes with no tokens it serves as `route_changes` does: far quicker, but finding fewer alike.
    """
    changes = set()
    for hex, new in laid.items():
        met = 0
        for edge, beyond in new.site.neighbors.items():
            facing = (edge + 3) % 6
            if facing in board.tiles[beyond].exits or (beyond in laid and facing in laid[beyond].exits):
                met |= 1 << edge
        joined = _stand_in(board.map, new, met)
        if joined is not _stand_in(board.map, board.tiles[hex], met):
            changes.add(joined)
    return frozenset(changes)


def _stand_in(board_map: Map, placed: PlacedTile, met: int) -> object:
    """Return an object that stands for the tile's hex, stops, and paths to the edges in the bitset."""
    known = board_map.cache
    found = known.get((placed, met))
    if found is None:
        joined = [
            _track(hop) for hop in placed.hops[::2] if _is_met(hop.path.a, met) and _is_met(hop.path.b, met)
        ]
        contents = (placed.hex, _stops(placed), _tally(joined))
        found = known.keep((placed, met), known.get(contents) or known.keep(contents, object()))
    return found


def _is_met(end: End, met: int) -> bool:
    return end.kind != "edge" or bool(met >> end.number & 1)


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
    """Return the stops, and whether each has track, which is all that a local train needs."""
    return tuple([(place.stop, place.groups, bool(place.exits)) for place in tile.places])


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
