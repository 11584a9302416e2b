"""These rules say which tiles may follow which on a hex, whoever lays them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from msgspec.structs import asdict

from hexgrid.board import Board
from hexgrid.coordinates import EDGES, opposite
from hexgrid.placed import Lay, PlacedTile
from hexgrid.support.memo import Memo
from hexgrid.tile import DUAL, GAUGES, NARROW, TILE_COLORS, Tile
from hexgrid.upgrade import joins_cities, joins_stops, keeps_lines, keeps_track
from titles.formats.track_rules import Area, PrivateLays, TrackSection, Upgrade
from titles.model.state import GameState
from titles.model.title import Title

NEXT_COLOR = dict(zip(("white", *TILE_COLORS), TILE_COLORS, strict=False))
USUAL_TRACK = TrackSection()
NO_POWER = PrivateLays()

LayName = tuple[str, str, int]
"""A lay is named by its hex, its tile's name and its rotation."""


class Successors(NamedTuple):
    """These are the lays that fit on one hex, in the three forms in which a listing needs them."""

    lays: tuple[Lay, ...]
    names: tuple[LayName, ...]
    tiles: frozenset[str]


def succession_of(
    title: Title,
    phase: str,
    is_mine: bool = False,
    private: str | None = None,
    early: Mapping[str, tuple[str, ...]] | None = None,
) -> "Succession":
    """Return the succession for a mine or any other hex, and for a private's lays or ordinary ones.

    `early` are the company's `early_tiles`.
    """
    upgrades = (title.track or USUAL_TRACK).upgrades
    if upgrades:
        begun = [each for each in upgrades if has_begun(title, each.from_phase, phase)]
        upgrades = tuple([each for each in begun if each.private in (None, private)])
    if early:
        upgrades += tuple([Upgrade(to=tiles, tiles=(), hexes=(hex,)) for hex, tiles in early.items()])
    skipping = (title.track or USUAL_TRACK).skipping
    may_skip = bool(skipping and has_begun(title, skipping.from_phase, phase))
    return title.cached(Succession, upgrades, is_mine, private, may_skip)


def early_tiles(state: GameState, company: str) -> dict[str, tuple[str, ...]]:
    """Return, by hex, the tiles that the company may lay in any phase, and with no tile before them."""
    facts = state.title.company_facts(company)
    found = {facts.home: facts.home_tiles} if facts.home and facts.home_tiles else {}
    for private, token in state.private_tokens:
        power = state.title.privates[private].places
        if power and power.tiles and token.company == company:
            found[token.hex] = power.tiles
    return found


def has_begun(title: Title, phase: str | None, now: str) -> bool:
    """Say whether the game has come to that phase. A phase that the title lacks began with the game."""
    return title.phase_numbers.get(phase or "", 0) <= title.phase_numbers[now]


def holds_hexes(title: Title, private: str, phase: str) -> bool:
    """Say whether the private still blocks and reserves in this phase, as far as the phase decides that."""
    until = title.privates[private].until
    return until is None or not has_begun(title, until, phase)


class Succession:
    """A succession says what fits on a hex, and keeps its answers in tables that all positions share."""

    def __init__(
        self, title: Title, upgrades: tuple[Upgrade, ...], is_mine: bool, private: str | None, may_skip: bool
    ) -> None:
        self.title = title
        self.track = title.track or USUAL_TRACK
        self.upgrades = upgrades
        self.is_mine = is_mine
        self.may_skip = may_skip
        self.power = (private and title.privates[private].lays) or NO_POWER
        self.areas = {hex: self._area(hex) for hex in title.map.hexes}
        self.extra_hexes = frozenset(hex for hex, area in self.areas.items() if area.extra_lay)
        self.temporary_stops = frozenset([*self.track.temporary_stops, *self.power.removes])
        if self.track.halts_are_towns:
            self.temporary_stops |= {"halt"}  # since `mismatch` counts them, one can only turn into a town
        self._followers = Memo()
        self._fits = Memo()
        self._successors = Memo()

    def _area(self, hex: str) -> Area:
        """Return all that the title's areas say of the hex. A later one overrules an earlier."""
        stated: dict[str, Any] = {}
        for area in self.track.areas:
            if (
                (area.hexes is None or hex in area.hexes)
                and (area.region is None or hex in self.title.regions.get(area.region, ()))
                and (area.stop is None or area.stop in self.title.map.hexes[hex].printed.kinds)
            ):
                stated |= {key: value for key, value in asdict(area).items() if value is not None}
        return Area(**stated)

    @cached_property
    def is_whole_rule(self) -> bool:
        """Say whether a company may make every lay that fits and that it reaches, at one cost for a hex."""
        track = self.track
        hexes = self.title.map.hexes.values()
        return (
            track.restriction == "permissive"
            and track.narrow_percent == 100
            and not (track.train_must_reach or any(each.city_alone for each in track.allowances))
            and not (track.most_exits_for_track or track.skipping or track.resources or track.adds_towns)
            and not (track.most_exits or track.last_resort or track.gauges or track.bridges or track.upgrades)
            and not any(hex.special or any(border.cost for border in hex.printed.borders) for hex in hexes)
        )

    def successors(self, old: PlacedTile, sides: frozenset[int] | None) -> Successors:
        """Return the lays that fit on that tile. If `sides` are given, each has an exit at one of them."""
        found: Successors | None = self._successors.get((old, sides))
        if found is None:
            lays = tuple(self._fitting(old, sides))
            names = tuple([(hex, tile.name, rotation) for hex, tile, rotation in lays])
            found = Successors(lays, names, frozenset([name[1] for name in names]))
            self._successors.keep((old, sides), found)
        return found

    def _fitting(self, old: PlacedTile, sides: frozenset[int] | None) -> Iterable[Lay]:
        if sides is not None:
            return [lay for lay in self.successors(old, None).lays if not sides.isdisjoint(lay.exits)]
        links = frozenset(self.title.map.links(old.hex))
        hex = old.hex if self.areas[old.hex].must_face else None
        key = (self._likeness(old), old.rotation, links, hex)
        found: list[Lay] | None = self._fits.get(key)
        if found is None:
            found = self._fits.keep(key, list(self._fitting_within(old, links)))
        return [Lay(old.hex, tile, rotation) for _, tile, rotation in found]

    def _fitting_within(self, old: PlacedTile, links: frozenset[int]) -> Iterator[Lay]:
        kept = frozenset() if self._is_first_tile(old) else old.exits
        for tile in self.followers(old):
            allowed = frozenset(EDGES) if tile.name in self.track.overhanging else links
            for rotation in _rotations_within(tile.exits(), kept, allowed):
                new = Lay(old.hex, tile, rotation)
                if not (self.rotation_objection(old, new) or self.merges_cities(old, new)):
                    yield new

    def _likeness(self, old: PlacedTile) -> Hashable:
        """Return all that the rules ask of a tile and its hex, so that hexes that are alike share answers."""
        hex = self.title.map.hexes[old.hex]
        area = self.areas[old.hex]
        is_nameless = old.tile.name == old.hex and old.hex not in self.title.tiles
        return (
            None if is_nameless else old.tile.name,
            old.tile.color,
            old.tile.code,
            old is self.title.map.printed[old.hex],
            hex.fixed and old.hex not in self.power.hexes,
            hex.printed.future_labels,
            hex.printed.stubs,
            area.gauge,
            area.final,
            tuple([each for each in self.upgrades if old.hex in (each.hexes or ())]),
            self._resources_on(old.hex),
        )

    def followers(self, old: PlacedTile) -> list[Tile]:
        """Return the tiles that may follow that one in some rotation."""
        if self.title.map.hexes[old.hex].fixed and old.hex not in self.power.hexes:
            return []
        key = self._likeness(old)
        found: list[Tile] | None = self._followers.get(key)
        if found is None:
            tiles = [supply.tile for supply in self.title.tiles.values()]
            found = self._followers.keep(key, [tile for tile in tiles if not self.tile_objection(old, tile)])
        return found

    def tile_objection(self, old: PlacedTile, tile: Tile) -> str | None:
        """Say why the tile cannot follow the old one, in any rotation."""
        power = self.power
        if power.tiles and tile.name not in power.tiles:
            return f"the private lays only {', '.join(power.tiles)}"
        if power.removes or (power.tiles and not power.must_fit):
            return self._power_objection(old, tile)
        if tile.name in self.track.private_tiles and tile.name not in power.tiles:
            return f"only a private lays tile {tile.name}"
        if old.tile.name in self.track.final_tiles:
            return f"tile {old.tile.name} is never upgraded"
        if tile.name in self.track.barred.get(old.tile.name, ()):
            return f"tile {tile.name} may not follow tile {old.tile.name}"
        upgrades = self._special_upgrades(old, tile)
        if upgrades and any(tile.name in each.to for each in upgrades):
            return None
        if self.areas[old.hex].final and old.paths:
            return f"the track on {old.hex} is never upgraded"
        if tile.name in self.track.special_tiles or (upgrades and any(each.only for each in upgrades)):
            return f"tile {tile.name} does not belong on {old.hex}"
        return self._usual_objection(old, tile)

    def _usual_objection(self, old: PlacedTile, tile: Tile) -> str | None:
        """Do as `tile_objection` does, by colour, label and stops alone."""
        if old.tile.color == "white" and tile.color == "yellow" and self.track.resources.keys() & tile.labels:
            fits = self._resources_on(old.hex).issuperset(tile.labels)
            return None if fits else f"{old.hex} lacks the resources of tile {tile.name}"
        if self.adds_town(old.tile, tile):
            return None
        if self.may_skip and (skipped := colors_skipped(old.tile, tile)) >= 0:
            if not old.cities or (old.tile.color == "white" and skipped in (1, 2)):
                return self.mismatch(old.hex, old.tile, tile)
            if old.tile.color == "white":
                return f"the empty city on {old.hex} now goes straight to green"
        skips_yellow = self.power.skips_yellow and (old.tile.color, tile.color) == ("white", "green")
        if tile.color != NEXT_COLOR.get(old.tile.color) and not skips_yellow:
            return f"tile {tile.name} is {tile.color}, and cannot go on {old.hex}, which is {old.tile.color}"
        return self.mismatch(old.hex, old.tile, tile)

    def adds_town(self, old: Tile, new: Tile) -> bool:
        """Say whether the new tile is one with a town more, where the title lets that follow the old."""
        is_alike = self.track.adds_towns and new.color == old.color and not (old.cities or new.cities)
        return is_alike and new.count("town") == old.count("town") + 1

    def _resources_on(self, hex: str) -> frozenset[str]:
        return frozenset([name for name, hexes in self.track.resources.items() if hex in hexes])

    def _power_objection(self, old: PlacedTile, tile: Tile) -> str | None:
        """Do as `tile_objection` does, for a private whose tiles need not fit as ordinary ones do."""
        power = self.power
        if power.removes:
            is_removable = old.tile.stops and set(old.tile.kinds).issubset(power.removes)
            if is_removable and not tile.stops and tile.color == NEXT_COLOR.get(old.tile.color):
                return None
            return f"the private only replaces a {' or a '.join(power.removes)} with plain track"
        if power.adds:
            is_next = tile.color == NEXT_COLOR.get(old.tile.color)
            if is_next and tile.stops and set(tile.kinds).issubset(power.adds) and not old.tile.stops:
                return None
            return f"the private only adds a {' or a '.join(power.adds)} to a hex with no stop"
        if power.replaces:
            return (
                None if old.tile.name in power.replaces else f"the private cannot replace what {old.hex} has"
            )
        is_bare = old.tile.color not in TILE_COLORS or power.covers
        is_empty = is_bare and old is self.title.map.printed[old.hex]
        return None if is_empty else f"the private lays {', '.join(power.tiles)} only on an empty hex"

    def _special_upgrades(self, old: PlacedTile, tile: Tile) -> list[Upgrade]:
        """Return the upgrades that speak of putting a tile of this one's colour on the old one."""
        found = []
        for upgrade in self.upgrades:
            if upgrade.tiles is None:
                replaces = tile.color == NEXT_COLOR.get(old.tile.color)
            elif upgrade.tiles:
                replaces = old.tile.name in upgrade.tiles
            else:
                replaces = old.tile == self.title.map.hexes[old.hex].printed
            if not replaces or (upgrade.hexes is not None and old.hex not in upgrade.hexes):
                continue
            if any(each.color == tile.color for each in tiles_named(self.title, upgrade.to)):
                found.append(upgrade)
        return found

    def mismatch(self, hex: str, old: Tile, tile: Tile) -> str | None:
        """Say why the label, stops or gauge of a tile rule it out after the old one, however long after."""
        if tile.labels != self._labels(hex, old, tile.color):
            return f"tile {tile.name} does not have the label of {hex}"
        kinds = ["offboard"]
        if old.color == "white" and tile.color == "yellow":
            kinds += self.track.temporary_stops
        if (
            any(tile.count(kind) != old.count(kind) for kind in kinds)
            or self._count_towns(tile) != self._count_towns(old)
            or bool(tile.cities) != bool(old.cities)
            or (not tile.labels and len(tile.cities) != len(old.cities))
        ):
            return f"tile {tile.name} does not have the cities, towns and other stops of {hex}"
        gauge = self.areas[hex].gauge
        if gauge and any(path.gauge not in (GAUGES[gauge], DUAL) for path in tile.paths):
            return f"{hex} takes only {gauge}-gauge tiles"
        return None

    def _count_towns(self, tile: Tile) -> int:
        return tile.count("town") + self.track.halts_are_towns * tile.count("halt")

    def _labels(self, hex: str, old: Tile, color: str) -> tuple[str, ...]:
        """Return the labels that the hex has by the time it takes a tile of that colour."""
        if self.is_mine and self.track.mines:
            return (self.track.mines.label,)
        labels = old.labels
        future = dict(self.title.map.hexes[hex].printed.future_labels)
        age = old.color
        while future and age != color and age in NEXT_COLOR:
            age = NEXT_COLOR[age]
            if age in future:
                labels = tuple(filter(None, [future[age]]))
        return labels

    def rotation_objection(self, old: PlacedTile, new: Lay) -> str | None:
        """Say why a tile that may follow the old one cannot lie that way round."""
        board_map = self.title.map
        if not board_map.hexes[new.hex].printed.stubs <= new.exits:
            return f"the tile on {new.hex} must meet the track that is printed at its edge"
        if new.rotation in self.track.barred_rotations.get(new.tile.name, ()):
            return f"tile {new.tile.name} may not lie at rotation {new.rotation}"
        goal = self.areas[new.hex].must_face
        if goal in board_map.hexes and all(board_map.links(new.hex)[edge] != goal for edge in new.exits):
            return f"the tile on {new.hex} must have an exit towards {goal}"
        if self._is_first_tile(old) and (self.power.covers or (old.paths and new.exits <= old.exits)):
            keeps = True
        elif self.adds_town(old.tile, new.tile):
            keeps = new.exits == old.exits and keeps_lines(old, new)
        elif self.power.replaces or self.power.adds or (self.upgrades and self._is_special(old, new.tile)):
            keeps = old.exits <= new.exits
        else:
            rotation = (new.rotation - old.rotation) % 6
            keeps = keeps_track(old, new, self.temporary_stops)
            keeps = keeps and _keeps_gauges(old.tile, new.tile, rotation)
            keeps = keeps and not (self.track.halts_are_towns and joins_stops(old, new))
        if keeps:
            return None
        return f"tile {new.tile.name} at rotation {new.rotation} breaks the track on {new.hex}"

    def _is_first_tile(self, old: PlacedTile) -> bool:
        """Say whether a private's own tile goes on the hex as printed, where it may keep only some track."""
        return bool(self.power.tiles) and not self.power.must_fit and old is self.title.map.printed[old.hex]

    def merges_cities(self, old: PlacedTile, new: Lay) -> bool:
        """Say whether two cities become one on a tile that has enough of them to keep them apart."""
        has_enough = 1 < len(old.cities) <= len(new.tile.cities)
        return has_enough and joins_cities(old, new) and not self._is_special(old, new.tile)

    def upgrades_to(self, old: PlacedTile, tile: Tile) -> list[Upgrade]:
        """Return the title's upgrades by which this tile may follow the old one."""
        return [each for each in self._special_upgrades(old, tile) if tile.name in each.to]

    def _is_special(self, old: PlacedTile, tile: Tile) -> bool:
        return bool(self.upgrades_to(old, tile))


def is_upgrade(track: TrackSection, board: Board, hex: str) -> bool:
    return board.tiles[hex].tile.color != "white" or hex in track.leapfrog or hex in track.as_upgrades


def adds_only_narrow(old: Tile, new: Tile) -> bool:
    """Say whether the new tile has more narrow paths than the old one, and no more of any other gauge."""
    added = Counter(path.gauge for path in new.paths) - Counter(path.gauge for path in old.paths)
    return added.keys() == {NARROW}


def colors_skipped(old: Tile, new: Tile) -> int:
    """Return how many colours lie between the two tiles, or a negative number if the new one is not later."""
    ages = ("white", *TILE_COLORS)
    if old.color not in ages or new.color not in ages:
        return -1
    return ages.index(new.color) - ages.index(old.color) - 1


def tiles_named(title: Title, names: Iterable[str]) -> list[Tile]:
    """Return those of the tiles that the title has, since one that extends another may lack some."""
    return [title.tiles[name].tile for name in names if name in title.tiles]


def gauges_at(placed: PlacedTile | Lay, edge: int) -> set[int]:
    return _gauges_by_edge(placed.tile)[(edge - placed.rotation) % 6]


def gauges_facing(board: Board, hex: str, edge: int) -> set[int]:
    """Return the gauges of the neighbour's track at that side of the hex."""
    return gauges_at(board.tiles[board.map.links(hex)[edge]], opposite(edge))


@lru_cache(maxsize=4096)
def _gauges_by_edge(tile: Tile) -> list[set[int]]:
    return [{gauge for a, b, gauge, *_ in tile.paths if ("edge", edge) in (a[:2], b[:2])} for edge in EDGES]


@lru_cache(maxsize=16_384)
def _keeps_gauges(old: Tile, new: Tile, rotation: int) -> bool:
    """Say whether all track keeps its gauge or becomes dual, with `rotation` counted from the old tile's."""
    after = _gauges_by_edge(new)
    for edge, before in enumerate(_gauges_by_edge(old)):
        if DUAL not in after[edge - rotation] and not before <= after[edge - rotation]:
            return False
    return True


@lru_cache(maxsize=16_384)
def _rotations_within(exits: frozenset[int], kept: frozenset[int], links: frozenset[int]) -> list[int]:
    return [rotation for rotation, turned in enumerate(_rotated(exits)) if kept <= turned <= links]


@cache
def _rotated(exits: frozenset[int]) -> list[set[int]]:
    return [{(edge + rotation) % 6 for edge in exits} for rotation in EDGES]
