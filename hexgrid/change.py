"""What a change of tiles can mean for routes."""

from collections import Counter
from collections.abc import Hashable, Iterable

from hexgrid.board import Board
from hexgrid.placed import Hop, Junction, Place, PlacedTile
from hexgrid.reach import stretch_from


def adds_only_dead_ends(before: Board, after: Board, hexes: Iterable[str]) -> bool:
    """Whether boards that differ only in the tiles on these hexes are proven to have the same routes.

    That is so if each tile keeps its stops, their tokens and its track, and no new path lies between two
    stops.
    """
    if after.tokens != before.tokens or after.slots != before.slots:
        return False
    for hex in hexes:
        old, new = before.tiles[hex], after.tiles[hex]
        if _stops(old) != _stops(new):
            return False
        unmatched = Counter(map(_track, old.hops[::2]))
        for hop in new.hops[::2]:
            if unmatched[_track(hop)] > 0:
                unmatched[_track(hop)] -= 1
            elif _leads_to_a_stop(after, hop) and _leads_to_a_stop(after, _reverse(new, hop)):
                return False
        if unmatched.total():
            return False
    return True


def _stops(tile: PlacedTile) -> list[object]:
    return [(place.stop, place.groups) for place in tile.places]


def _track(hop: Hop) -> Hashable:
    """A path, whichever way round its tile gives the ends."""
    return frozenset(hop.path[:2]), hop.gauge, hop.terminal


def _reverse(tile: PlacedTile, hop: Hop) -> Hop:
    return tile.hops[tile.hops.index(hop) ^ 1]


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
