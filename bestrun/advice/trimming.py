"""This module takes from a bound the track that would need more lays than the turn has left.

New track carries a route only if track meets it at each end. Without this, neighbouring unions make a mesh,
which is slow to search and has runs far better than any turn's.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, product

from bestrun.advice.options import Option, unions_for
from bestrun.advice.unions import Openings, trimmed
from hexgrid.coordinates import opposite
from hexgrid.tile import Tile
from titles.model.position import Position

Uses = tuple[str, ...]
Ways = frozenset[Uses]
"""A hex could get its tile for any one of these."""
_PAID: Ways = frozenset([()])


def usable_unions(
    position: Position, picked: Sequence[Option], spare: Sequence[Option], fits: Callable[[Uses], bool]
) -> dict[str, Tile]:
    """Return the unions with only such track. `fits` says whether the turn has room for spare options."""
    unions = unions_for(position, picked, spare)
    asked = position.title.board_questions
    if asked and asked.feeders:  # even a dead end can decide whether a stop is a feeder
        return unions
    tiles = position.board.tiles
    settled = [option.lays[0] for option in picked if len(option.lays) == 1]
    exits = {lay.hex: lay.exits for option in picked for lay in option.benefit.lays}
    exits |= {lay.hex: lay.exits for lay in settled}
    exits |= {option.hex: unions[option.hex].exits() for option in picked if not option.is_settled}
    ways: dict[str, Ways] = defaultdict(frozenset)
    for option in spare:
        if option.lays:
            ways[option.hex] |= {option.uses}

    @cache
    def may_have(*hexes: Ways) -> bool:
        return any(fits(sum(uses, ())) for uses in product(*hexes))

    usable = {}
    for hex, union in unions.items():
        own = ways.get(hex, _PAID)
        links = position.title.map.links(hex)
        met = []
        awaited = {}
        for edge in union.exits():
            beyond = links[edge]
            side = opposite(edge)
            if side in tiles[beyond].exits or side in exits.get(beyond, ()):
                met.append(edge)
            elif beyond in ways and side in unions[beyond].exits() and may_have(own, ways[beyond]):
                awaited[edge] = ways[beyond]
        may_await_two = any(may_have(own, *pair) for pair in combinations(awaited.values(), 2))
        openings = Openings(frozenset(met), frozenset(awaited), may_await_two)
        if tile := trimmed(union, tiles[hex].tile, tiles[hex].rotation, openings):
            usable[hex] = tile
    return usable
