"""18ESP's own rules for laying tiles."""

from collections.abc import Hashable
from functools import cached_property
from itertools import filterfalse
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


def lays_per_turn(title: Title, company: str, phase: str) -> int:
    charter, early = title.charter(company), title.phase_numbers[phase] < title.phase_numbers[SOUTH_OPENS]
    return 1 if charter.kind == "minor" or (early and charter.region == "north") else 2


class _Offer(NamedTuple):
    """A tile for a hex, in each legal rotation."""

    tile: Tile
    name: str
    copies: int | None
    lays: list[LayTile]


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

        What a hex may take depends only on its tile, the sides reached and the phase, so it is tabulated.
        """
        colors, tiles = self.title.phases[self.position.phase].colors, self.board.tiles
        table, homes, edges = self.title.worked_out, self._home_hexes, self._edges_reached
        out, found = self.out_of_the_box, list[LayTile]()
        hexes = self.hexes_in_reach()
        for hex in filterfalse(self.not_now, hexes) if self.earlier or private else hexes:
            key = (tiles[hex], None if hex in homes else edges[hex], colors, private)
            if (offers := table.get(key)) is None:
                offers = table.keep(key, self._offers(hex, key[1], private))
            if offers and self.cost(hex, offers[0].tile) <= cash:
                for _, name, copies, lays in offers:
                    if copies is None or out.get(name, 0) < copies:
                        found += lays
        return found

    def _offers(self, hex: str, sides: frozenset[int] | None, private: str | None) -> list[_Offer]:
        offers = []
        for tile, rotations in self.on_the_map(hex, sides) if self.may_take_a_tile(hex) else ():
            usable = [new for new in rotations if not (self.breaks_track(new) or self._joins_cities(new))]
            if usable:
                lays = [LayTile(hex, tile.name, new.rotation, private) for new in usable]
                offers.append(_Offer(tile, tile.name, self.title.tiles[tile.name].copies, lays))
        return offers

    def circumstances(self, hex: str) -> Hashable:
        return self.board.map.hexes[hex].printed.future_labels, hex in self.title.regions["north"]

    def is_mine_hex(self, hex: str) -> bool:
        return self.board.map.hexes[hex].printed.count("mine") > 0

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

    def cost(self, hex: str, tile: Tile) -> int:
        if not self.is_mine_hex(hex):
            return super().cost(hex, tile)
        old = self.board.tiles[hex].tile
        closing = self.facts.mine_cost if old.color == "yellow" else 0
        return closing + old.terrain_cost


class PrivateLay(SpanishTrack):
    """P1 makes one cheaper lay or upgrade on a mine hex, on top of all others."""

    def not_now(self, hex: str) -> str | None:
        return None if hex in self.title.privates[MINE_LAY].hexes else f"{MINE_LAY} lays only on a mine hex"

    def cost(self, hex: str, tile: Tile) -> int:
        return max(super().cost(hex, tile) - self.title.privates[MINE_LAY].amount, 0)
