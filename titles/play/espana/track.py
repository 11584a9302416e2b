"""18ESP's own rules for laying tiles."""

from functools import cached_property

from hexgrid.change import at_most_reached
from hexgrid.placed import PlacedTile
from hexgrid.tile import BROAD, NARROW, Tile
from hexgrid.upgrade import joins_cities
from titles.model.position import EarlierLay
from titles.model.title import Title
from titles.play.core.steps import first_objection
from titles.play.core.track import GameTrack
from titles.play.espana.companies import SOUTH_OPENS
from titles.play.espana.privates import MINE_LAY


def lays_per_turn(title: Title, company: str, phase: str) -> int:
    charter, phases = title.charter(company), list(title.phases)
    early = phases.index(phase) < phases.index(SOUTH_OPENS)
    return 1 if charter.kind == "minor" or (early and charter.region == "north") else 2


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
            self.of_the_turn[rebuilt] = any(self.laid(hex).extra for hex in hexes)
        return self.of_the_turn[rebuilt]

    def is_mine_hex(self, hex: str) -> bool:
        return self.board.map.hexes[hex].printed.count("mine") > 0

    def laid(self, hex: str) -> EarlierLay:
        """One yellow tile on an empty mine hex comes on top of the turn's lays."""
        upgrade = self.board.tiles[hex].tile.color != "white"
        return EarlierLay(hex, upgrade, extra=not upgrade and self.is_mine_hex(hex))

    def is_touched(self, hex: str) -> bool:
        """The turn's first ordinary lay may upgrade a mine tile just laid."""
        return bool(self.ordinary_lays) and super().is_touched(hex)

    def not_now(self, hex: str) -> str | None:
        if objection := super().not_now(hex):
            return objection
        second_mine = len(self.ordinary_lays) < len(self.earlier) and self.laid(hex).extra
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

    def breaks_track(self, new: PlacedTile) -> str | None:
        goal, links = self.facts.must_face.get(new.hex), self.board.map.links(new.hex)
        if goal and not any(links[edge] == goal for edge in new.exits):
            return f"the tile on {new.hex} must have an exit towards {self.board.describe(goal)}"
        return super().breaks_track(new)

    def unusable(self, new: PlacedTile) -> str | None:
        old = self.board.tiles[new.hex]
        if len(old.cities) == len(new.cities) == 2 and joins_cities(old, new):
            return f"each city of {new.hex} must stay a city of its own"
        return super().unusable(new)

    def cost(self, hex: str, tile: Tile) -> int:
        if not self.is_mine_hex(hex):
            return super().cost(hex, tile)
        old = self.board.tiles[hex].tile
        closing = self.facts.mine_cost if old.color == "yellow" else 0
        return closing + sum(terrain.cost for terrain in old.terrain)


class PrivateLay(SpanishTrack):
    """P1 makes one cheaper lay or upgrade on a mine hex, on top of all others."""

    def not_now(self, hex: str) -> str | None:
        return None if hex in self.title.privates[MINE_LAY].hexes else f"{MINE_LAY} lays only on a mine hex"

    def cost(self, hex: str, tile: Tile) -> int:
        return max(super().cost(hex, tile) - self.title.privates[MINE_LAY].amount, 0)
