"""The 1817 family's own rules for laying tiles, with and without a private."""

from collections.abc import Hashable
from functools import cached_property

from hexgrid.coordinates import opposite
from hexgrid.placed import Lay
from hexgrid.tile import Tile
from titles.play.core.track import GameTrack
from titles.rules.fitting import MINE_LABEL
from titles.rules.rules import TrackRules


class Track1817(GameTrack):
    def has_power(self, power: str) -> bool:
        return any(self.title.privates[private].power == power for private in self.position.privates)

    def is_mountain(self, hex: str) -> bool:
        return any(self.facts.mountain in terrain.kinds for terrain in self.board.tiles[hex].tile.terrain)

    def label(self, hex: str, tile: Tile) -> tuple[str, ...]:
        return (MINE_LABEL,) if hex in self.position.mines else super().label(hex, tile)

    def has_coal_mine(self, hex: str) -> bool:
        return any(marker[:2] == (hex, "mine") for marker in self.position.markers)

    def circumstances(self, hex: str) -> Hashable:
        return (
            self.board.map.hexes[hex].printed.future_labels,
            self.has_coal_mine(hex),
            hex in self.position.mines,
        )

    def misfit(self, hex: str, tile: Tile) -> str | None:
        if self.has_coal_mine(hex):
            return f"{hex} has a coal mine, and is never upgraded"
        if tile.name == self.facts.mill_tile:
            return f"tile {tile.name} is laid only by its private"
        return super().misfit(hex, tile)

    def unusable(self, new: Lay) -> str | None:
        if objection := super().unusable(new):
            return objection
        if self.is_upgrade(new.hex) and not any(self.uses_of(new)):
            return f"the upgrade adds no track, and changes no city, that {self.position.company} reaches"
        if new.tile.cities and len(new.exits) < self._most_exits(new.hex):
            return (
                f"a city must take the tile with the most exits that fits, here {self._most_exits(new.hex)}"
            )
        return None

    def cost(self, hex: str) -> int:
        rivers = [terrain.cost for terrain in self.board.tiles[hex].tile.terrain if "water" in terrain.kinds]
        return super().cost(hex) - (sum(rivers) if self.has_power("bridge") else 0)

    def income(self, hex: str) -> int:
        """What the bank pays for a lay on this hex."""
        privates = (self.title.privates[private] for private in self.position.privates)
        income = sum(
            private.amount for private in privates if private.power == "engineers" and self.is_mountain(hex)
        )
        rewarded = "mine_upgrade_bonus" in self.position.options and hex in self.position.mines
        return income + (self.facts.mine_upgrade_bonus if rewarded and self.is_upgrade(hex) else 0)

    @cached_property
    def _exits_known(self) -> dict[str, int]:
        return {}

    def _most_exits(self, hex: str) -> int:
        if hex not in self._exits_known:
            self._exits_known[hex] = max(
                (len(new.exits) for new in self.successors(hex) if self.is_connected(new)), default=0
            )
        return self._exits_known[hex]


class PrivateLays(Track1817):
    """Lays by a coal mine or a steel mill. Each uses up one of the turn's lays."""

    def __init__(self, rules: TrackRules, private: str) -> None:
        super().__init__(rules.position, rules.earlier)
        self.private = self.title.privates[private]
        mine = self.private.power == "mine"
        self.hexes = self.facts.mine_hexes if mine else self.private.hexes
        self.tiles = self.facts.mine_tiles if mine else (self.facts.mill_tile,)

    def hexes_in_reach(self) -> list[str]:
        return list(self.hexes)

    def circumstances(self, hex: str) -> Hashable:
        return self.private.name, hex

    def lacking(self, tile: Tile) -> str | None:
        return None

    def misfit(self, hex: str, tile: Tile) -> str | None:
        if hex not in self.hexes or tile.name not in self.tiles or self.is_upgrade(hex):
            return (
                f"{self.private.name} lays only {', '.join(self.tiles)} on an empty {', '.join(self.hexes)}"
            )
        return None

    def unusable(self, new: Lay) -> str | None:
        if self.private.power != "mine":
            return None
        if not any(self._faces_a_stop(new.hex, edge) for edge in new.exits):
            return "a mine must face a city, town or off-board that has track on that side, or may yet get it"
        return super().unusable(new)

    def cost(self, hex: str) -> int:
        return self.facts.second_lay_cost if self.ordinary_lays else 0

    def _faces_a_stop(self, hex: str, edge: int) -> bool:
        beyond = self.board.tiles[self.board.map.links(hex)[edge]]
        tiles = (supply.tile for supply in self.title.tiles.values())
        upgradable = not self.board.map.hexes[beyond.hex].fixed and any(
            not (Track1817.misfit(self, beyond.hex, tile) or Track1817.lacking(self, tile)) for tile in tiles
        )
        return bool(beyond.places) and (opposite(edge) in beyond.exits or upgradable)
