"""What a change of tiles can mean for routes."""

from collections import Counter
from collections.abc import Hashable, Iterable

from hexgrid.board import Board
from hexgrid.placed import Hop, Junction, Place, PlacedTile
from hexgrid.reach import stretch_from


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
            elif _leads_to_a_stop(after, hop) and _leads_to_a_stop(after, back):
                added.append(track)
        if lost or added or _stops(old) != _stops(new):
            changes.add((hex, _stops(new), _tally(lost), _tally(added)))
    return frozenset(changes)


def _tally(tracks: list[Hashable]) -> Hashable:
    return frozenset(Counter(tracks).items())


def _stops(tile: PlacedTile) -> Hashable:
    return tuple([(place.stop, place.groups) for place in tile.places])


def _track(hop: Hop) -> Hashable:
    """A path, whichever way round its tile gives the ends."""
    return frozenset(hop.path[:2]), hop.gauge, hop.terminal


def _leads_to_a_stop(board: Board, first: Hop) -> bool:
    """It may say yes of track that no train could follow, but never no of track that one could."""
    leads = [first]
    for hop in leads:
        stretch = stretch_from(board, hop)
        if isinstance(stretch.end, Place):
            return True
        way_back = stretch.hops[-1].number if isinstance(stretch.end, Junction) else None
        leads += [onward for onward in stretch.onward if onward.number != way_back and onward not in leads]
    return False
