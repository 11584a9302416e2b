"""18ESP's own rules for laying tiles."""

from collections.abc import Hashable
from functools import cached_property, lru_cache
from typing import NamedTuple

from hexgrid.change import at_most_reached
from hexgrid.placed import Lay
from hexgrid.tile import BROAD, NARROW, Tile
from hexgrid.upgrade import joins_cities
from titles.model.title import Title
from titles.play.core.actions import LayTile
from titles.play.core.steps import first_objection
from titles.play.core.track import GameTrack
from titles.play.espana.companies import SOUTH_OPENS
from titles.play.espana.privates import MINE_LAY
from titles.rules.rules import NEXT_COLOR


def lays_per_turn(title: Title, company: str, phase: str) -> int:
    charter, early = title.charter(company), title.phase_numbers[phase] < title.phase_numbers[SOUTH_OPENS]
    return 1 if charter.kind == "minor" or (early and charter.region == "north") else 2


class _Offers(NamedTuple):
    """What a hex may take, if the tiles are in the box."""

    lays: tuple[LayTile, ...]
    tiles: tuple[str, ...]


_NO_OFFERS = _Offers((), ())
_lay_tile = lru_cache(maxsize=65_536)(LayTile)  # the table has each many times over


class SpanishTrack(GameTrack):
    dropped = frozenset({"mine"})
    token_between_lays = True
    minds_direction = False

    @cached_property
    def lays_per_turn(self) -> int:
        return lays_per_turn(self.title, self.position.company, self.position.phase)

    def has_lays_left(self) -> bool:
        if super().has_lays_left():
            return True
        if len(self.ordinary_lays) < len(self.earlier):
            return False
        rebuilt = frozenset([laid.hex for laid in self.earlier])
        if rebuilt not in self.of_the_turn:
            hexes = at_most_reached(self.board, self.position.company, rebuilt)
            self.of_the_turn[rebuilt] = any(map(self.is_extra, hexes))
        return self.of_the_turn[rebuilt]

    def actions(self, cash: int, private: str | None) -> list[LayTile]:
        """Those of `lays` that cost no more than that, as a game lists them at every turn.

        What a hex may take depends only on its tile and the sides reached, so it is tabulated.
        """
        colors, tiles = self.title.phases[self.position.phase].colors, self.board.tiles
        table, homes, edges = self.title.cache, self._home_hexes, self._edges_reached
        hexes, sold_out, found = self.hexes_in_reach(), self.sold_out(), list[LayTile]()
        is_first = not self.earlier and not private
        for hex in hexes:
            placed = tiles[hex]
            if NEXT_COLOR.get(placed.tile.color) not in colors:
                continue
            key = (placed, None if hex in homes else edges[hex], private)
            lays, names = table.get(key) or table.keep(key, self._offers(hex, key[1], private))
            if lays and (is_first or not self.not_now(hex)) and self.cost(hex) <= cash:
                found += (
                    lays if sold_out.isdisjoint(names) else [lay for lay in lays if lay.tile not in sold_out]
                )
        return found

    def _offers(self, hex: str, sides: frozenset[int] | None, private: str | None) -> _Offers:
        lays = [
            _lay_tile(hex, tile.name, new.rotation, private)
            for tile, rotations in self.on_the_map(hex, sides)
            for new in rotations
            if not (self.breaks_track(new) or self._joins_cities(new))
        ]
        return _Offers(tuple(lays), tuple({lay.tile for lay in lays})) if lays else _NO_OFFERS

    def circumstances(self, hex: str) -> Hashable:
        return self.board.map.hexes[hex].printed.future_labels, hex in self.title.regions["north"]

    def is_mine_hex(self, hex: str) -> bool:
        return "mine" in self.board.map.printed[hex].tile.kinds

    def is_extra(self, hex: str) -> bool:
        """One yellow tile on an empty mine hex comes on top of the turn's lays."""
        return self.is_mine_hex(hex) and not self.is_upgrade(hex)

    def is_touched(self, hex: str) -> bool:
        """The turn's first ordinary lay may upgrade a mine tile just laid."""
        return bool(self.ordinary_lays) and super().is_touched(hex)

    def not_now(self, hex: str) -> str | None:
        if objection := super().not_now(hex):
            return objection
        second_mine = len(self.ordinary_lays) < len(self.earlier) and self.is_extra(hex)
        return "only one mine may be opened in a turn" if second_mine else None

    def misfit(self, hex: str, tile: Tile) -> str | None:
        if objection := super().misfit(hex, tile):
            return objection
        old, northern = self.board.tiles[hex].tile, hex in self.title.regions["north"]
        wrong_gauge = any(path.gauge == (BROAD if northern else NARROW) for path in tile.paths)
        return first_objection(
            wrong_gauge and f"{hex} takes only {'narrow' if northern else 'broad'}-gauge tiles",
            old.color == "white"
            and tile.count("mine") != old.count("mine")
            and f"the mines of {hex} and the tile differ",
        )

    def breaks_track(self, new: Lay) -> str | None:
        goal, links = self.facts.must_face.get(new.hex), self.board.map.links(new.hex)
        if goal and not any(links[edge] == goal for edge in new.exits):
            return f"the tile on {new.hex} must have an exit towards {self.board.describe(goal)}"
        return super().breaks_track(new)

    def unusable(self, new: Lay) -> str | None:
        if self._joins_cities(new):
            return f"each city of {new.hex} must stay a city of its own"
        return super().unusable(new)

    def _joins_cities(self, new: Lay) -> bool:
        old = self.board.tiles[new.hex]
        return len(old.cities) == len(new.tile.cities) == 2 and joins_cities(old, new)

    def cost(self, hex: str) -> int:
        if not self.is_mine_hex(hex):
            return super().cost(hex)
        old = self.board.tiles[hex].tile
        closing = self.facts.mine_cost if old.color == "yellow" else 0
        return closing + old.terrain_cost


class PrivateLay(SpanishTrack):
    """P1 makes one cheaper lay or upgrade on a mine hex, on top of all others."""

    def not_now(self, hex: str) -> str | None:
        return None if hex in self.title.privates[MINE_LAY].hexes else f"{MINE_LAY} lays only on a mine hex"

    def cost(self, hex: str) -> int:
        return max(super().cost(hex) - self.title.privates[MINE_LAY].amount, 0)
