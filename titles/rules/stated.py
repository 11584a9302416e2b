"""The lays that a title's `track` section allows."""

from collections.abc import Hashable, Iterable
from functools import cached_property

from hexgrid.coordinates import opposite
from hexgrid.map import FIXED_COLORS
from hexgrid.placed import Lay, PlacedTile
from hexgrid.tile import BOTH_GAUGES, BROAD, DUAL, NARROW, Path, Tile
from hexgrid.tracing.network import Network, network_by_gauge
from hexgrid.upgrade import follow_cities
from titles.formats.track_rules import Allowance, TrackSection, Upgrade
from titles.model.position import EarlierLay, Position
from titles.rules.rules import NEXT_COLOR, TrackRules

_USUAL_RULES, _ONE_LAY = TrackSection(), Allowance()


class StatedTrack(TrackRules):
    def __init__(self, position: Position, earlier: tuple[EarlierLay, ...] = ()) -> None:
        super().__init__(position, earlier)
        self.stated = self.title.track or _USUAL_RULES
        self.token_between_lays = self.stated.token_between_lays

    @cached_property
    def phases_begun(self) -> tuple[str, ...]:
        phases = tuple(self.title.phases)
        return phases[: phases.index(self.position.phase) + 1]

    # The turn

    @cached_property
    def allowance(self) -> Allowance:
        position = self.position
        for each in self.stated.allowances:
            if (
                _allows(each.kind, [position.charter.kind])
                and _allows(each.phases, [position.phase])
                and _allows(each.option, position.options)
                and _allows(each.private, position.privates)
                and each.first_turn in (None, position.turn.first)
            ):
                return each
        return _ONE_LAY

    @cached_property
    def lays_per_turn(self) -> int:
        return self.allowance.tiles

    @cached_property
    def upgrades_made(self) -> int:
        return sum(laid.upgrade for laid in self.ordinary_lays)

    def has_lays_left(self) -> bool:
        return len(self.ordinary_lays) < self.allowance.tiles and (
            self.allowance.mixed or not self.upgrades_made
        )

    def not_now(self, hex: str) -> str | None:
        allowance, is_upgrade = self.allowance, self.is_upgrade(hex)
        if not self.has_lays_left():
            return "no more tiles may be laid this turn"
        if is_upgrade and (
            self.upgrades_made >= allowance.upgrades or (self.ordinary_lays and not allowance.mixed)
        ):
            return "no tile may be upgraded now"
        if not allowance.same_hex and any(laid.hex == hex for laid in self.ordinary_lays):
            return f"{hex} has already had a tile this turn"
        return self._closed(hex)

    def _closed(self, hex: str) -> str | None:
        for private in self.position.unbought or ():
            if hex in self.title.privates[private].blocks:
                return f"{hex} takes no tile while a player owns {private}"
        if self.stated.closed_until.get(hex, self.position.phase) not in self.phases_begun:
            return f"{hex} takes no tile until phase {self.stated.closed_until[hex]}"
        if hex in self.stated.needs_token and not any(token.hex == hex for token in self.board.tokens):
            return f"{hex} takes no tile until a token is there"
        return None

    # What fits

    def may_take_a_tile(self, hex: str) -> bool:
        return bool(self.stated.upgrades) or super().may_take_a_tile(hex)

    def circumstances(self, hex: str) -> Hashable:
        is_printed = self.board.tiles[hex] is self.board.map.printed[hex]
        return hex, is_printed, *(upgrade.from_phase in self.phases_begun for upgrade in self.stated.upgrades)

    def _special_upgrades(self, hex: str, color: str) -> list[Upgrade]:
        """Those that speak of putting a tile of that colour on what is on the hex."""
        old = self.board.tiles[hex].tile
        is_printed = self.board.tiles[hex] is self.board.map.printed[hex]
        return [
            upgrade
            for upgrade in self.stated.upgrades
            if _allows(upgrade.hexes, [hex])
            and upgrade.from_phase in (None, *self.phases_begun)
            and any(self.title.tiles[name].tile.color == color for name in upgrade.to)
            and (
                color == NEXT_COLOR.get(old.color)
                if upgrade.tiles is None
                else old.name in upgrade.tiles or (is_printed and not upgrade.tiles)
            )
        ]

    def _is_special(self, hex: str, tile: Tile) -> bool:
        return any(tile.name in upgrade.to for upgrade in self._special_upgrades(hex, tile.color))

    def label(self, hex: str, tile: Tile) -> tuple[str, ...]:
        return tuple(filter(None, super().label(hex, tile)))

    def misfit(self, hex: str, tile: Tile) -> str | None:
        old = self.board.tiles[hex].tile
        if old.name in self.stated.final_tiles:
            return f"tile {old.name} is never upgraded"
        if self._is_special(hex, tile):
            return None
        if tile.name in self.stated.special_tiles or any(
            each.only for each in self._special_upgrades(hex, tile.color)
        ):
            return f"tile {tile.name} does not belong on {hex}"
        if bool(old.cities) != bool(tile.cities) or old.count("offboard") != tile.count("offboard"):
            return f"tile {tile.name} does not have the cities and towns of {hex}"
        return super().misfit(hex, tile)

    def breaks_track(self, new: Lay) -> str | None:
        old, printed = self.board.tiles[new.hex], self.board.map.hexes[new.hex].printed
        if not printed.stubs <= new.exits:
            return f"the tile on {new.hex} must meet the track that is printed at its edge"
        if self._is_special(new.hex, new.tile):
            keeps = old.exits <= new.exits
        else:
            keeps = not super().breaks_track(new) and _keeps_cities(old, new) and _keeps_gauges(old, new)
        return (
            None
            if keeps
            else f"tile {new.tile.name} at rotation {new.rotation} breaks the track on {new.hex}"
        )

    # What the company may use

    def unusable(self, new: Lay) -> str | None:
        colors = self.allowance.colors
        if colors is not None and new.tile.color not in colors:
            return f"{self.position.company} may not lay {new.tile.color} tiles"
        if objection := super().unusable(new) or self._misjoined(new):
            return objection
        if not self._meets_restriction(new):
            return f"the tile adds nothing that {self.position.company} reaches, as it must"
        rivals = [other for other in self._candidates(new.hex) if other.tile.color == new.tile.color]
        if new.tile.name in self.stated.last_resort and any(
            other.tile.name not in self.stated.last_resort for other in rivals
        ):
            return f"tile {new.tile.name} goes only where no other fits"
        most = (
            max(len(other.exits) for other in (new, *rivals))
            if self.stated.most_exits and new.tile.cities
            else 0
        )
        if len(new.exits) < most:
            return f"a city must take the tile with the most exits that fits, here {most}"
        return None

    def _candidates(self, hex: str) -> list[Lay]:
        if not (self.stated.most_exits or self.stated.last_resort):
            return []
        if hex not in self._known_candidates:
            self._known_candidates[hex] = [
                new for new in self.successors(hex) if self.is_connected(new) and not self._misjoined(new)
            ]
        return self._known_candidates[hex]

    @cached_property
    def _known_candidates(self) -> dict[str, list[Lay]]:
        return {}

    def _misjoined(self, new: Lay) -> str | None:
        """What depends on the neighbours, and on privates."""
        links = self.board.map.links(new.hex)
        for edge in new.exits:
            beyond = self.board.tiles[links[edge]]
            facing = _gauges_at(beyond, opposite(edge))
            if not facing and self.board.map.hexes[beyond.hex].special and beyond.tile.color in FIXED_COLORS:
                return f"the track would run into a side of {beyond.hex} that has none"
            if self.stated.gauges == "apart" and facing and facing != _gauges_at(new, edge):
                return f"the track towards {beyond.hex} is of the wrong gauge"
        river = self.board.map.hexes[new.hex].printed.river
        is_barred = river and not frozenset(self.stated.bridges).isdisjoint(self.position.unbought or ())
        if (
            river
            and is_barred
            and not all(any(side <= bank for bank in river) for side in _joined_edges(new))
        ):
            return f"the river in {new.hex} may not be bridged yet"
        return None

    def is_connected(self, new: Lay) -> bool:
        if not self.stated.gauges or new.hex in self._home_hexes:
            return super().is_connected(new)
        if self.stated.gauges == "apart":
            return any(
                (new.hex, edge) in each.arrivals for each in self._reaches_for(new) for edge in new.exits
            )
        links = self.board.map.links(new.hex)
        for edge in new.exits.intersection(self._edges_reached.get(new.hex, ())):
            arriving = _gauges_at(self.board.tiles[links[edge]], opposite(edge))
            if any(one | other != BOTH_GAUGES for one in arriving for other in _gauges_at(new, edge)):
                return True
        return False

    @cached_property
    def _by_gauge(self) -> tuple[Network, Network]:
        """What the company reaches on broad track, and the narrow lines from the stops there."""
        board, company = self.board, self.position.company
        broad = network_by_gauge(board, board.homes(company), BROAD, company)
        return broad, network_by_gauge(board, sorted(broad.stops, key=lambda stop: stop.code), NARROW, None)

    def _reaches_for(self, new: Lay) -> tuple[Network, ...]:
        """A lay that adds broad track needs broad reach."""
        old = self.board.tiles[new.hex]
        is_narrow = all(_gauges_at(new, edge) == {NARROW} for edge in new.exits - old.exits)
        return self._by_gauge if is_narrow else self._by_gauge[:1]

    @property
    def networks(self) -> tuple[Network, ...]:
        return self._by_gauge if self.stated.gauges == "apart" else super().networks

    def _meets_restriction(self, new: Lay) -> bool:
        old, restriction = self.board.tiles[new.hex], self.stated.restriction
        exempt = {
            "permissive": True,
            "city-permissive": new.tile.cities,
            "station-restrictive": new.tile.stops,
        }
        if exempt.get(restriction) or not old.paths or new.hex in self.stated.unrestricted:
            return True
        if self.stated.gauges == "apart" and new.tile.stops and len(self._reaches_for(new)) > 1:
            return True  # its stop is reached, by one gauge or the other
        adds_track, changes_stop = self.uses_of(new)
        return adds_track or (changes_stop and restriction == "semi-restrictive")

    # What it costs

    def price(self, new: Lay) -> int:
        allowance, is_upgrade = self.allowance, self.is_upgrade(new.hex)
        second = allowance.second_upgrade_cost if is_upgrade else None
        fee = 0 if not self.ordinary_lays else allowance.second_cost if second is None else second
        if self.position.company in self.stated.free_lays.get(new.hex, ()) and not is_upgrade:
            return fee + self._border_cost(new)
        return fee + max(self._terrain_cost(new), self.stated.least_cost) + self._border_cost(new)

    def _terrain_cost(self, new: Lay) -> int:
        old = self.board.tiles[new.hex]
        terrain = (self.board.map.printed[new.hex] if self.stated.lasting_terrain else old).tile.terrain
        cost = sum(self._discounted(each.cost, each.kinds) for each in terrain)
        is_narrow = all(path.gauge == NARROW for path in _added(old, new))
        return cost * self.stated.narrow_percent // 100 if is_narrow else cost

    def _border_cost(self, new: Lay) -> int:
        """A border is paid for when track first meets across it, or in some titles by each tile that comes up
        to it.
        """
        board_map, old = self.board.map, self.board.tiles[new.hex]
        return sum(
            self._discounted(border.cost, (border.kind,))
            for edge in new.exits - old.exits
            if self.stated.early_borders
            or opposite(edge) in self.board.tiles[board_map.links(new.hex)[edge]].exits
            for border in board_map.hexes[new.hex].printed.borders
            if border.edge == edge
        )

    def _discounted(self, cost: int, kinds: tuple[str, ...]) -> int:
        for discount in self.stated.discounts:
            if discount.terrain in kinds and not self.position.privates.isdisjoint(discount.private):
                cost = max(cost * (100 - discount.percent) // 100 - discount.amount, 0)
        return cost


def _allows(listed: Iterable[str] | None, present: Iterable[str]) -> bool:
    return listed is None or not set(listed).isdisjoint(present)


def _gauges_at(placed: PlacedTile | Lay, edge: int) -> set[int]:
    return {
        path.gauge for path in placed.paths for end in path[:2] if end.kind == "edge" and end.number == edge
    }


def _joined_edges(placed: Lay) -> list[frozenset[int]]:
    if placed.tile.stops:
        return [placed.exits]
    return [frozenset(end.number for end in path[:2] if end.kind == "edge") for path in placed.paths]


def _added(old: PlacedTile, new: Lay) -> list[Path]:
    known = {(frozenset(path[:2]), path.gauge) for path in old.paths}
    return [path for path in new.paths if (frozenset(path[:2]), path.gauge) not in known]


def _keeps_cities(old: PlacedTile, new: Lay) -> bool:
    """Where a tile has as many cities as the one before, they stay apart."""
    heirs = follow_cities(old, new) or []
    return len(new.tile.cities) < len(old.cities) or len(set(heirs)) == len(heirs)


def _keeps_gauges(old: PlacedTile, new: Lay) -> bool:
    """Track may become dual, but never the other gauge, nor stop being dual."""
    return all(
        any(after in (before, DUAL) for after in _gauges_at(new, edge))
        for edge in old.exits
        for before in _gauges_at(old, edge)
    )
