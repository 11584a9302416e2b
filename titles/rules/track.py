"""These rules say which tiles a company may lay, by the title's `track` section."""

from collections.abc import Collection, Iterable, Iterator
from copy import copy

from msgspec.structs import replace

from hexgrid.coordinates import EDGES
from hexgrid.placed import Lay
from hexgrid.support.errors import BadInput
from hexgrid.tile import NARROW, Tile
from titles.model.move import TileLay
from titles.model.position import Position
from titles.model.state import EarlierLay, GameState
from titles.rules.succession import (
    NEXT_COLOR,
    USUAL_TRACK,
    LayName,
    colors_skipped,
    has_begun,
)
from titles.rules.track_reach import TrackReach


class TrackRules(TrackReach):
    """These are the lays open to a position's company: its ordinary ones, or those of one of its privates."""

    def after(self, hex: str, tile: str, rotation: int) -> "TrackRules":
        """Return the rules for the next lay of the same turn."""
        return self.with_position(
            self.position.lay(hex, tile, rotation), self.laid(hex, self.title.tile(tile))
        )

    def with_position(self, position: Position, *laid: EarlierLay) -> "TrackRules":
        """Return the rules later in the same turn, after those lays."""
        return TrackRules(position, (*self.earlier, *laid), None, self._extra_in_reach)

    def unrestricted(self) -> "TrackRules":
        """Return the rules as if every upgrade were of use. They allow no less, and are quicker to ask."""
        rules = copy(self)
        rules.track = replace(self.track, restriction="permissive")
        return rules

    # Listing and checking

    def lays(self, within: Iterable[str] | None = None) -> Iterator[TileLay]:
        """Yield every legal lay, or those on these hexes, whether or not the company can pay.

        Rotations that look alike are all listed.
        """
        if not self.has_lays_left():  # which spares tracing the company's track
            return
        for names, cost in self.lays_by_cost(within):
            for hex, tile, rotation in names:
                yield TileLay(hex, tile, rotation, cost)

    def lays_by_cost(self, within: Iterable[str] | None = None) -> Iterator[tuple[tuple[LayName, ...], int]]:
        """Yield the same lays in groups of one cost, which come straight from a table where they can."""
        may_follow_token = self.track.token_between_lays or self.turn.further_lay
        if self.turn.token_placed and self.uses_lay and not may_follow_token:
            return
        if self._is_unfounded:
            yield tuple([name for name in self._home_lays() if within is None or name[0] in within]), 0
            return
        if within is None:
            within = self._hexes_in_reach()
        has_limits = self.allowance.colors is not None or self.private or self.early
        for hex in self.open_hexes(within):
            if has_limits or not self.succession.is_whole_rule:
                yield from self._checked_lays(hex)
                continue
            lays, names, tiles = self._succession_on(hex).successors(self.board.tiles[hex], self._sides(hex))
            if not self._sold_out.isdisjoint(tiles):
                names = tuple([name for name in names if name[1] not in self._sold_out])
            if names:
                yield names, self.cost(lays[0])

    @property
    def _is_unfounded(self) -> bool:
        return bool(self.position.company_facts.founding_tile) and not self.board.homes(self.company)

    def _home_lays(self) -> list[LayName]:
        """Return the ways to lay the tile that brings the company's home token."""
        tile = self.title.tile(self.position.company_facts.founding_tile)
        hexes = [hex for hex, placed in self.board.tiles.items() if placed.tile.labels == tile.labels]
        return [
            (hex, tile.name, rotation)
            for hex in hexes
            for rotation in EDGES
            if not self.private and tile.exits(rotation) <= self.board.map.links(hex).keys()
        ]

    def _checked_lays(self, hex: str) -> Iterator[tuple[tuple[LayName, ...], int]]:
        candidates = self._candidates(hex)
        rivals = {new.tile.name: new.tile for new in candidates}.values()
        for new in candidates:
            if not self._use_objection(new, rivals):
                yield ((hex, new.tile.name, new.rotation),), self.cost(new)

    def _candidates(self, hex: str) -> list[Lay]:
        """Return the lays that fit on the hex, are in the box, and join up as they must."""
        sides = None if self.track.adds_towns else self._sides(hex)
        lays = self._succession_on(hex).successors(self.board.tiles[hex], sides).lays
        return [new for new in lays if new.tile.name not in self._sold_out and not self._join_objection(new)]

    def objection(self, hex: str, name: str, rotation: int, recorded: bool = False) -> str | None:
        """Say why a lay is illegal. Of a `recorded` one, 18xx.games checks only the turn and that it fits."""
        try:
            new = self.board.map.placed_tile(hex, self.title.tile(name), rotation).lay
        except BadInput as error:
            return str(error)
        if self._is_unfounded:
            is_home = (hex, new.tile.name, new.rotation) in self._home_lays()
            return (
                None if is_home else f"{self.company} must first lay its home tile, on a hex with its label"
            )
        old = self.board.tiles[hex]
        succession = self._succession_on(hex)
        if reason := self._hex_objection(hex) or succession.tile_objection(old, new.tile):
            return reason
        if self.is_scarce(new.tile, 1):
            return f"no tile {new.tile.name} is left"
        if (reason := succession.rotation_objection(old, new)) or recorded:
            return reason
        if succession.merges_cities(old, new):
            return f"each city of {hex} must stay a city of its own"
        rivals = []
        if self.track.most_exits or self.track.most_exits_for_track or self.track.last_resort:
            rivals = [other.tile for other in self._candidates(hex)]
        return self._join_objection(new) or self._use_objection(new, rivals)

    # Choosing a tile

    @property
    def minds_direction(self) -> bool:
        """Say whether it can matter by which sides the company comes to the track on a hex."""
        return not self.succession.is_whole_rule

    def _use_objection(self, new: Lay, rivals: Collection[Tile]) -> str | None:
        """Say why the company may not choose this tile among the `rivals` that fit there too."""
        tile = new.tile
        is_early = self.is_early_track(tile) or tile.name in self.early.get(new.hex, ())
        if tile.color not in self.colors and not (is_early or self._is_own_tile(tile)):
            return f"{tile.color} tiles are not yet available"
        if not self.private and (reason := self._tile_objection(new) or self._own_lay_objection(new)):
            return reason
        if (
            self.allowance.colors is not None
            and tile.color not in self.allowance.colors
            and not self._is_own_tile(tile)
        ):
            return f"{self.company} may not lay {tile.color} tiles"
        if new.hex in self.track.leapfrog and tile.color != self._leapfrog_color(new.hex):
            return f"{' and '.join(self.track.leapfrog)} each take the next colour that no other has"
        if tile.name in self.track.last_resort:
            others = [rival.name for rival in rivals if rival.color == tile.color]
            no_better = self.track.last_resort[self.track.last_resort.index(tile.name) :]
            if not set(others).issubset(no_better):
                return f"tile {tile.name} goes only where no other fits"
        takes_most = self.track.most_exits if tile.cities else self.track.most_exits_for_track
        if takes_most and not (tile.labels and self.track.labels_exempt):
            max_exits = max([len(each.exits()) for each in rivals if each.color == tile.color], default=0)
            if len(new.exits) < max_exits:
                what = "a city" if tile.cities else "track"
                return f"{what} must take the tile with the most exits that fits, here {max_exits}"
        if not self._meets_restriction(new):
            who = f"a train of {self.company}" if self.track.train_must_reach else self.company
            return f"the upgrade adds no track, and changes no city, that {who} reaches"
        return None

    def is_early_track(self, tile: Tile) -> bool:
        """Say whether the company's allowance lets it lay this tile a colour ahead of the phase."""
        is_next = tile.color == NEXT_COLOR.get(self.colors[-1])
        return self.allowance.early_track and is_next and not tile.cities

    def _tile_objection(self, new: Lay) -> str | None:
        """Say why the phase or the company's flags rule the tile out."""
        phase = self.track.narrow_from
        is_too_early = not has_begun(self.title, phase, self.phase)
        if is_too_early and any(path.gauge == NARROW for path in new.tile.paths):
            return f"narrow track is not laid until phase {phase}"
        for upgrade in self.succession.upgrades_to(self.board.tiles[new.hex], new.tile):
            if not self.position.flags.isdisjoint(upgrade.barred_by):
                return f"{self.company} may not lay tile {new.tile.name} again, nor one like it"
        return None

    def _own_lay_objection(self, new: Lay) -> str | None:
        """Say why the company lacks the tile's resources, or may not skip colours to it."""
        if self.track.resources and self._suppliers(new) is None:
            return f"{self.company} has no private that supplies tile {new.tile.name}"
        if not self.succession.may_skip:
            return None
        laid = self.laid(new.hex, new.tile)
        if laid.extra:
            return None
        if new.tile.cities and colors_skipped(self.board.tiles[new.hex].tile, new.tile) > 1:
            return "only a new company's home goes straight to brown"
        return self._allowance_objection(new.hex, laid.upgrade)

    def _suppliers(self, new: Lay) -> list[str] | None:
        return suppliers(self.position.source, self.privates, self.board.tiles[new.hex].tile, new.tile)

    def _leapfrog_color(self, hex: str) -> str | None:
        color = NEXT_COLOR.get(self.board.tiles[hex].tile.color)
        while color and any(self.board.tiles[other].tile.color == color for other in self.track.leapfrog):
            color = NEXT_COLOR.get(color)
        return color

    def _is_own_tile(self, tile: Tile) -> bool:
        """Say whether it is a tile that only the private lays, whatever its colour."""
        return tile.name in self.power.tiles and tile.name in self.track.special_tiles

    def cube_hexes(self) -> list[str]:
        """Return the hexes that could take a builder cube in place of a tile."""
        cubes = self.position.source.cubes
        if self.uses_lay and (self.turn.token_placed or not self.has_ordinary_lay()):
            return []
        return [hex for hex in self._hexes_in_reach() if cubes.count(hex) < self.costs.max_cubes(hex)]


def suppliers(state: GameState, privates: Collection[str], old: Tile, new: Tile) -> list[str] | None:
    """Return one of these privates for each resource that the lay adds, or None if one is lacking."""
    facts = state.title.privates
    resources = (state.title.track or USUAL_TRACK).resources
    found: list[str] = []
    for resource in [label for label in new.labels if label in resources and label not in old.labels]:
        able = [name for name in facts if name in privates and resource in facts[name].supplies]
        able = [name for name in able if [*state.uses, *found].count(name) < facts[name].uses]
        if not able:
            return None
        found.append(min(able, key=lambda name: len(facts[name].supplies)))
    return found
