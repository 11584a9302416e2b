"""This is the printed map: its hexes, and which of them track may join."""

from array import array
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from hexgrid import coordinates
from hexgrid.coordinates import EDGES, OFFSETS, SIDES, Layout, Letters, Point, across, locate, opposite
from hexgrid.language import parse_tile
from hexgrid.placed import PlacedTile, Site
from hexgrid.shape import shape_of
from hexgrid.support import limits, parcels
from hexgrid.support.errors import BadInput, quote, unknown
from hexgrid.support.memo import Memo
from hexgrid.table import Table
from hexgrid.tile import BROAD, Tile

FIXED_COLORS = frozenset({"gray", "red", "blue", "orange", "purple"})


class Hex(NamedTuple):
    id: str
    printed: Tile
    name: str = ""
    special: bool = False  # whether a tile of its own may go there, though its colour takes none

    @property
    def fixed(self) -> bool:
        """Return whether the hex never takes a tile."""
        return self.printed.color in FIXED_COLORS and not self.special

    def impassable(self, edge: int) -> bool:
        return bool(self.printed.borders) and self.has_border(edge, "impassable")

    def has_border(self, edge: int, kind: str) -> bool:
        return any(border.edge == edge and border.kind == kind for border in self.printed.borders)


class Map:
    """A map is immutable. `neighbors[hex][edge]` is the hex across that edge, whatever lies between.

    The company named `neutral`, if any, runs from the neutral tokens. The tiles named in `overhanging` may
    have track that leads where none could go on. `recipe` finds the map in another process, if every
    process has it.
    """

    def __init__(
        self,
        layout: Layout,
        hexes: Iterable[Hex],
        letters: Letters | None = None,
        neutral: str | None = None,
        overhanging: Iterable[str] = (),
        recipe: parcels.Recipe | None = None,
    ) -> None:
        if layout not in OFFSETS:
            raise unknown("layout", layout, OFFSETS)
        listed = tuple(hexes)
        limits.HEXES.check(len(listed))
        self.layout = layout
        self.letters = letters or coordinates.USUAL_LETTERS[layout]
        self.neutral = neutral
        self.overhanging = frozenset(overhanging)
        self.hexes: Mapping[str, Hex] = MappingProxyType({hex.id: hex for hex in listed})
        self.points: Mapping[str, Point] = MappingProxyType(_locate_all(listed, layout, self.letters))
        self.neighbors: Mapping[str, Mapping[int, str]] = _find_neighbors(self.points, layout)
        self._sites = {hex.id: self._site(hex, number) for number, hex in enumerate(listed)}
        self.names = tuple(self.hexes)  # by number, which is how the kernels know a hex
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.gauge_changes = self._find_gauge_changes()  # each is the two sides of a border, as (hex, edge)
        links = [site.neighbors for site in self._sites.values()]
        # The engines put a hex into each such border, so the table keeps a row for its neighbours.
        links += [{opposite(edge): hex for hex, edge in sides} for sides in self.gauge_changes]
        self.table = Table({edge: self.numbers[to] for edge, to in each.items()} for each in links)
        self._placed = Memo()
        self.cache = Memo()  # of what is derived from `table`, whose numbers an equal map need not share
        self._identity = (layout, listed, self.letters, neutral, self.overhanging)
        self._hash = hash(self._identity)
        self._recipe = recipe
        self.printed = {hex.id: self._print(hex) for hex in listed}
        self.printed_rows = array("q", [placed.row for placed in self.printed.values()])

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Map) and self._identity == other._identity)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return self._recipe or (parcels.build_once, (Map, self._parcel))

    @cached_property
    def _parcel(self) -> parcels.Parcel:
        names = ("layout", "hexes", "letters", "neutral", "overhanging")
        return parcels.pack(**dict(zip(names, self._identity, strict=True)))

    def __repr__(self) -> str:
        return f"<{self.layout} map of {len(self.hexes)} hexes>"

    def hex(self, name: str) -> Hex:
        if not isinstance(name, str) or name not in self.hexes:
            raise unknown("hex", name, self.hexes)
        return self.hexes[name]

    def links(self, hex: str) -> Mapping[int, str]:
        """Return the neighbours that track on `hex` may point at, by edge."""
        return self._sites[hex].neighbors

    def distance(self, one: str, other: str) -> int:
        """Return how many hexes apart the two are, in a straight line."""
        return coordinates.distance(self.points[one], self.points[other], self.layout)

    @cached_property
    def span(self) -> int:
        """This is the greatest distance between two of its hexes."""
        points = [coordinates.axial(point, self.layout) for point in self.points.values()]
        axes = zip(*[(one, other, one + other) for one, other in points], strict=True)
        return max([max(axis) - min(axis) for axis in axes], default=0)

    def placed_tile(self, hex: str, tile: Tile, rotation: int) -> PlacedTile:
        """Return the tile as it lies on that hex, or raise `BadInput` if it cannot lie so."""
        # All that tiles are compared by. Text hashes faster than the tile does.
        key = (hex, tile.name, tile.color, tile.code, rotation)
        placed: PlacedTile | None = self._placed.get(key)
        if placed is None:
            self._check_fits(self.hex(hex), tile, rotation)
            placed = self._placed.keep(key, self._put(self._sites[hex], tile, int(rotation)))
        return placed

    def stand_in(self, placed: PlacedTile, tile: Tile) -> PlacedTile:
        """Return a tile with the same exits in place of that one, even on a hex that takes no tile."""
        site = self._sites[placed.hex]
        if placed is self.printed[placed.hex]:
            site = site._replace(city_groups=())
        return self._put(site, tile, placed.rotation)

    def blank(self, hex: str) -> PlacedTile:
        """Return the hex with nothing on it, even if it takes no tile."""
        placed: PlacedTile | None = self._placed.get(hex)
        return placed or self._placed.keep(hex, self._put(self._sites[hex], Tile("", "white", ""), 0))

    def placed_by_keys(self, keys: Iterable[tuple[str, str, str, str, int]]) -> dict[str, PlacedTile]:
        """Return, by hex, the placed tile for each `key` of one on this map or an equal one."""
        known = self._placed
        return {key[0]: known.get(key) or self._place_anew(*key) for key in keys}

    def _place_anew(self, hex: str, name: str, color: str, code: str, rotation: int) -> PlacedTile:
        return self.placed_tile(hex, parse_tile(code, name, color), rotation)

    def obstacle(self, hex: str, edge: int) -> str | None:
        """Say why track may not leave `hex` by `edge`, if it may not."""
        neighbor = self.neighbors[hex].get(edge)
        if neighbor is None:
            return "off the map"
        beyond = self.hexes[neighbor]
        if self.hexes[hex].impassable(edge) or beyond.impassable(opposite(edge)):
            return "over an impassable border"
        if beyond.fixed and opposite(edge) not in beyond.printed.exits():
            return f"into a side of {neighbor} that has no track"
        return None

    def changes_gauge(self, hex: str, edge: int) -> bool:
        """Say whether track that leaves `hex` by `edge` crosses a gauge change, as printed on either side."""
        sides = ((hex, edge), (self.neighbors[hex][edge], opposite(edge)))
        return any(self.hexes[name].has_border(side, "gauge_change") for name, side in sides)

    def _find_gauge_changes(self) -> tuple[tuple[tuple[str, int], tuple[str, int]], ...]:
        if not any(
            each.kind == "gauge_change" for hex in self.hexes.values() for each in hex.printed.borders
        ):
            return ()
        return tuple(
            ((hex, edge), (other, opposite(edge)))
            for hex in self.hexes
            for edge, other in self.links(hex).items()
            if edge < opposite(edge) and hex in self.links(other).values() and self.changes_gauge(hex, edge)
        )

    def _site(self, hex: Hex, number: int) -> Site:
        links = {edge: to for edge, to in self.neighbors[hex.id].items() if not self.obstacle(hex.id, edge)}
        groups = (group for city in hex.printed.cities for group in hex.printed.stops[city].groups)
        return Site(hex.id, number, links, tuple(dict.fromkeys(groups)))

    def _print(self, hex: Hex) -> PlacedTile:
        # Printed cities keep their own groups; only those of a laid tile inherit the hex's.
        return self._put(self._sites[hex.id]._replace(city_groups=()), hex.printed, 0)

    def _put(self, site: Site, tile: Tile, rotation: int) -> PlacedTile:
        if self.gauge_changes and not _is_simple(tile):
            raise BadInput(f"{site.hex}: a map with gauge changes takes no junction, lanes or other gauge")
        return PlacedTile(site, tile, rotation, self.table.shape(tile, rotation, site.city_groups))

    def _check_fits(self, hex: Hex, tile: Tile, rotation: int) -> None:
        if rotation not in EDGES:
            raise BadInput(f"rotation is a number from 0 to 5, not {quote(rotation)}")
        if hex.fixed:
            raise BadInput(f"{hex.id} is a printed {hex.printed.color} hex and takes no tile")
        if tile.name in self.overhanging:
            return
        links = self.links(hex.id).keys()
        for edge in sorted(shape_of(tile, int(rotation)).exits.difference(links)):
            fitting = ", ".join(str(other) for other in EDGES if tile.exits(other) <= links)
            raise BadInput(
                f"tile {tile.name} at rotation {rotation} on {hex.id} runs {self.obstacle(hex.id, edge)} "
                f"to the {SIDES[self.layout][edge]}; "
                + (f"rotations that fit: {fitting}" if fitting else "no rotation fits")
            )


def _is_simple(tile: Tile) -> bool:
    ends = [end for path in tile.paths for end in (path.a, path.b)]
    is_broad = all(path.gauge == BROAD for path in tile.paths)
    return is_broad and all(end.kind != "junction" and end.lanes == 1 for end in ends)


def _locate_all(hexes: tuple[Hex, ...], layout: Layout, letters: Letters) -> dict[str, Point]:
    names: dict[Point, str] = {}
    for hex in hexes:
        point = locate(hex.id, layout, letters)
        if point in names:
            raise BadInput(f"hex {hex.id} is given twice")
        if names and (sum(point) - sum(next(iter(names)))) % 2:
            first = hexes[0].id
            raise BadInput(f"hex {hex.id} is off the grid of {first}: numbers go up in twos along a line")
        names[point] = hex.id
    return {name: point for point, name in names.items()}


def _find_neighbors(points: Mapping[str, Point], layout: Layout) -> dict[str, dict[int, str]]:
    names = {point: name for name, point in points.items()}
    return {
        name: {edge: names[beyond] for edge in EDGES if (beyond := across(point, edge, layout)) in names}
        for name, point in points.items()
    }
