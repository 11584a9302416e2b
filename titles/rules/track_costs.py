"""These rules say what a lay costs, whatever its place in the turn, and what it brings in."""

import math

from hexgrid.placed import Lay
from hexgrid.tile import NARROW
from titles.formats.track_rules import Income
from titles.model.position import Position
from titles.rules.succession import NEXT_COLOR, Succession, colors_skipped, gauges_facing, is_upgrade


class TrackCosts:
    """These are the costs of a company's ordinary lays, or of those of one of its privates."""

    def __init__(self, position: Position, succession: Succession, private: str | None) -> None:
        self.position = position
        self.board = position.board
        self.company = position.company
        self.privates = position.privates
        self.mines = position.source.mines
        self.succession = succession
        self.track = succession.track
        self.power = succession.power
        self.private = private

    def cost(self, new: Lay, fee: int) -> int:
        """Return the cost of a lay whose place in the turn has that fee."""
        old = self.board.tiles[new.hex].tile
        area = self.succession.areas[new.hex]
        cost = 0
        if self.succession.may_skip and self.track.skipping and not new.tile.cities and not self.private:
            cost += self.track.skipping.cost * max(colors_skipped(old, new.tile), 0)
        if not (self.power.free or (self.track.resources and self.track.resources.keys() & new.tile.labels)):
            borders = self._border_cost(new)
            cost += self._terrain_cost(new) + borders
            if borders or old.terrain:
                cost = self._discounted(cost, new.hex, (None,))
            cost -= self.track.cube_value * self.position.source.cubes.count(new.hex)
            if new.hex in self.track.leapfrog and new.tile.color != NEXT_COLOR.get(old.color):
                cost *= 2
        if area.upgrade_costs:
            cost += area.upgrade_costs.get(old.color, 0)
        return max(cost + fee + self.power.fee - self.power.discount, 0)

    def _terrain_cost(self, new: Lay) -> int:
        track = self.track
        old = self.board.tiles[new.hex]
        if not (old.tile.terrain or track.lasting_terrain or track.least_cost):
            return 0
        if self.company in track.free_lays.get(new.hex, ()) and not is_upgrade(
            self.track, self.board, new.hex
        ):
            return 0
        if new.hex in self.position.company_facts.line:
            return 0
        for upgrade in self.succession.upgrades_to(old, new.tile):
            if upgrade.cost is not None:
                return upgrade.cost
        paid_for = self.board.map.printed[new.hex] if track.lasting_terrain else old
        cost = 0
        cubes = self.position.source.cubes.count(new.hex)
        for terrain in sorted(paid_for.tile.terrain, key=lambda each: -each.cost):
            if 0 < (needed := self._cubes_to_clear(terrain.kinds)) <= cubes:
                cubes -= needed
            else:
                cost += self._discounted(terrain.cost, new.hex, terrain.kinds)
        if track.narrow_percent != 100:
            known = {(frozenset(path[:2]), path.gauge) for path in old.paths}
            if all(path.gauge == NARROW or (frozenset(path[:2]), path.gauge) in known for path in new.paths):
                cost = cost * track.narrow_percent // 100
        return max(cost, track.least_cost)

    def _cubes_to_clear(self, kinds: tuple[str, ...]) -> int:
        return sum([self.track.cubes.get(kind, 0) for kind in kinds])

    def max_cubes(self, hex: str) -> int:
        placed = self.board.tiles[hex]
        if not self.track.cube_value:
            return sum([self._cubes_to_clear(each.kinds) for each in placed.tile.terrain])
        borders = self.board.map.hexes[hex].printed.borders
        cost = sum([each.cost for each in placed.tile.terrain if each.kinds])
        cost += sum([each.cost for each in borders if each.edge not in placed.exits])
        return math.ceil(cost / self.track.cube_value)

    def _border_cost(self, new: Lay) -> int:
        """Return the cost of the borders that track first meets across or, in some titles, comes up to."""
        cost = 0
        for border in self.board.map.hexes[new.hex].printed.borders:
            is_new = border.edge in new.exits and border.edge not in self.board.tiles[new.hex].exits
            if is_new and (self.track.early_borders or gauges_facing(self.board, new.hex, border.edge)):
                cost += self._discounted(border.cost, new.hex, (border.kind,))
        return cost

    def _discounted(self, cost: int, hex: str, kinds: tuple[str | None, ...]) -> int:
        for discount in self.track.discounts:
            held = self.privates
            if discount.for_lay:
                held = held.intersection(self.position.source.uses)
            if (
                (discount.private is None or not held.isdisjoint(discount.private))
                and (discount.companies is None or self.company in discount.companies)
                and (discount.flag is None or discount.flag in self.position.flags)
                and (discount.hexes is None or hex in discount.hexes)
                and discount.terrain in kinds
                and cost >= discount.from_cost
            ):
                cost = max(cost * (100 - discount.percent) // 100 - discount.amount, 0)
        return cost

    def income(self, hex: str) -> int:
        """Return what the bank pays the company for a lay on this hex."""
        if not self.track.income:
            return 0
        old = self.board.tiles[hex].tile
        kinds = [kind for terrain in old.terrain for kind in terrain.kinds]
        return sum(
            each.amount * self._times_paid(each, hex)
            for each in self.track.income
            if (each.private is None or not self.privates.isdisjoint(each.private))
            and (each.option is None or not self.position.options.isdisjoint(each.option))
            and (each.companies is None or self.company in each.companies)
            and (each.hexes is None or hex in each.hexes)
            and each.color in (None, old.color)
            and (each.stop is None or each.stop in old.kinds)
            and (each.terrain is None or each.terrain in kinds)
            and (not each.mine_upgrade or (hex in self.mines and is_upgrade(self.track, self.board, hex)))
        )

    def _times_paid(self, income: Income, hex: str) -> int:
        if not income.from_hex:
            return 1
        if self.private not in (income.private or ()):
            return 0
        return self.board.map.distance(hex, income.from_hex) - 1
