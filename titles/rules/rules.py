"""Which tiles a company may lay."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import cast

from hexgrid.board import Board
from hexgrid.coordinates import EDGES
from hexgrid.placed import Lay
from hexgrid.support.errors import BadInput
from hexgrid.tile import TILE_COLORS, End, Tile
from hexgrid.tracing.network import Network, network, runs_into
from hexgrid.upgrade import keeps_track
from titles.model.position import EarlierLay, Position, TileLay
from titles.model.title import Title

NEXT_COLOR = dict(zip(("white", *TILE_COLORS), TILE_COLORS, strict=False))
_TILE_NAME = attrgetter("tile.name")


class TrackRules:
    """The rules that all titles share. A family adds its own by extending `misfit`, `unusable` and `cost`."""

    dropped: frozenset[str] = frozenset()
    """Kinds of stop that an upgrade may remove."""
    token_between_lays = False
    """Whether the turn's token may come before a lay."""
    minds_direction = True
    """Whether an upgrade's legality can depend on the sides by which the company comes into the hex."""

    def __init__(self, position: Position, earlier: tuple[EarlierLay, ...] = ()) -> None:
        self.position, self.earlier = position, earlier
        self.title, self.board = position.title, position.board
        self.ordinary_lays = [laid for laid in earlier if not laid.extra]
        self.touched = [laid.hex for laid in earlier]
        self.has_upgraded = True in [laid.upgrade for laid in self.ordinary_lays]
        self.of_the_turn: dict[Hashable, bool] = {}
        """What has been worked out that holds whichever tiles the turn's lays are. `after` hands it on."""

    @property
    def networks(self) -> tuple[Network, ...]:
        """All that the company reaches."""
        return (network(self.board, self.position.company),)

    @cached_property
    def lays_per_turn(self) -> int:
        return 2

    def lays(self, within: Iterable[str] | None = None) -> Iterator[TileLay]:
        """Every legal lay, or those on these hexes, whether or not the company can pay.

        Rotations that look alike are all listed.
        """
        if not self.has_lays_left() or (self.position.turn.token_placed and not self.token_between_lays):
            return
        for hex in self.hexes_in_reach() if within is None else within:
            for new in self.successors(hex) if self.is_open(hex) else ():
                if not self.unusable(new):
                    yield TileLay(hex, new.tile.name, new.rotation, self.price(new))

    def is_open(self, hex: str) -> bool:
        """Whether the phase and the turn so far would let some tile go there."""
        return self.may_take_a_tile(hex) and not self.not_now(hex)

    def has_lays_left(self) -> bool:
        """If not, that spares tracing the company's track."""
        return len(self.ordinary_lays) < self.lays_per_turn

    def may_take_a_tile(self, hex: str) -> bool:
        """A quick test, which `misfit` and `unusable` bear out."""
        return (
            NEXT_COLOR.get(self.board.tiles[hex].tile.color) in self.title.phases[self.position.phase].colors
        )

    def price(self, new: Lay) -> int:
        return self.cost(new.hex)

    def after(self, hex: str, tile: str, rotation: int) -> "TrackRules":
        """The rules for the next lay of the same turn."""
        return self.with_position(self.position.lay(hex, tile, rotation), self.laid(hex))

    def with_position(self, position: Position, *laid: EarlierLay) -> "TrackRules":
        """The rules later in the same turn, after those lays."""
        rules = type(self)(position, (*self.earlier, *laid))
        rules.of_the_turn = self.of_the_turn
        return rules

    def objection(self, hex: str, name: str, rotation: int, recorded: bool = False) -> str | None:
        """Why a lay is illegal. Of a `recorded` one the site does not check that the company may use it."""
        try:
            tile = self.title.tile(name)
            new = self.board.map.placed_tile(hex, tile, rotation).lay
        except BadInput as error:
            return str(error)
        return (
            self.not_now(hex)
            or self.misfit(hex, tile)
            or self.lacking(tile)
            or self.breaks_track(new)
            or (None if recorded else self.unusable(new))
        )

    def hexes_in_reach(self) -> list[str]:
        return sorted(self._home_hexes.union(self._edges_reached), key=self.board.map.numbers.__getitem__)

    def successors(self, hex: str) -> list[Lay]:
        """Each tile in the box that fits on the hex, in each rotation that keeps the old track."""
        table, key = self.title.cache, (type(self), self.board.tiles[hex], self.circumstances(hex))
        if (fitting := table.get(key)) is None:
            fitting = table.keep(key, self._fitting(hex))
        return [new for tile, rotations in fitting if not self.lacking(tile) for new in rotations]

    def circumstances(self, hex: str) -> Hashable:
        """All that `misfit` depends on, besides the title and the tile on the hex. With the hex and that
        tile's rotation, it is all that `breaks_track` depends on.
        """
        return hex

    def _fitting(self, hex: str) -> list[tuple[Tile, list[Lay]]]:
        fitting = []
        for tile, rotations in self.on_the_map(hex):
            if kept := [new for new in rotations if not self.breaks_track(new)]:
                fitting.append((tile, kept))
        return fitting

    def on_the_map(self, hex: str, sides: frozenset[int] | None = None) -> Iterator[tuple[Tile, list[Lay]]]:
        """Each tile that can follow the one on the hex, in each rotation that keeps its exits and stays on
        the map. If `sides` are given, it must have an exit at one of them.
        """
        board_map, old = self.board.map, self.board.tiles[hex]
        links = frozenset(board_map.links(hex))
        for tile in () if board_map.hexes[hex].fixed else self._followers(hex):
            if turns := _turns_within(tile.exits(), old.exits, links, sides):
                yield tile, [Lay(hex, tile, turn) for turn in turns]

    def _followers(self, hex: str) -> list[Tile]:
        table, key = self.title.cache, (type(self), self.board.tiles[hex].tile, self.circumstances(hex))
        if (followers := table.get(key)) is None:
            tiles = [tile for tile, _, _ in self.title.tiles.values()]
            followers = table.keep(key, [tile for tile in tiles if not self.misfit(hex, tile)])
        return cast(list[Tile], followers)

    def laid(self, hex: str) -> EarlierLay:
        """How a lay on this hex counts towards the turn."""
        return EarlierLay(hex, self.is_upgrade(hex), self.is_extra(hex))

    def is_upgrade(self, hex: str) -> bool:
        return self.board.tiles[hex].tile.color != "white"

    def is_extra(self, hex: str) -> bool:
        """Whether a lay there is besides the turn's ordinary ones."""
        return False

    def is_touched(self, hex: str) -> bool:
        return hex in self.touched

    def not_now(self, hex: str) -> str | None:
        """Why the turn's earlier lays rule this hex out."""
        if not self.earlier:
            return None
        if self.is_touched(hex):
            return f"{hex} has already had a tile this turn"
        if len(self.ordinary_lays) >= self.lays_per_turn and not self.is_extra(hex):
            return "no more tiles may be laid this turn"
        if self.has_upgraded and self.is_upgrade(hex):
            return "only one tile may be upgraded in a turn"
        return None

    def label(self, hex: str, tile: Tile) -> tuple[str, ...]:
        """The labels that a tile of this colour must have to go on the hex."""
        future = dict(self.board.map.hexes[hex].printed.future_labels)
        return (future[tile.color],) if tile.color in future else self.board.tiles[hex].tile.labels

    def misfit(self, hex: str, tile: Tile) -> str | None:
        """Why the tile cannot follow the one on the hex, in any rotation."""
        old = self.board.tiles[hex].tile
        if tile.color != NEXT_COLOR.get(old.color):
            return f"tile {tile.name} is {tile.color}, and cannot go on {hex}, which is {old.color}"
        if tile.labels != self.label(hex, tile):
            return f"tile {tile.name} does not have the label of {hex}"
        if tile.count("town") != old.count("town") or (
            not tile.labels and len(tile.cities) != len(old.cities)
        ):
            return f"tile {tile.name} does not have the cities and towns of {hex}"
        return None

    def lacking(self, tile: Tile) -> str | None:
        return f"no tile {tile.name} is left" if self.is_scarce(tile, 1) else None

    def sold_out(self) -> set[str]:
        """The names of the tiles that are `lacking`."""
        out = self._out_of_the_box.get
        return {name for name, copies in self.title.limited_tiles.items() if out(name, 0) >= copies}

    def is_scarce(self, tile: Tile, wanted: int) -> bool:
        """Whether the box has fewer copies left than that."""
        copies = self.title.limited_tiles.get(tile.name)
        return copies is not None and copies - self._out_of_the_box[tile.name] < wanted

    def breaks_track(self, new: Lay) -> str | None:
        if keeps_track(self.board.tiles[new.hex], new, self.dropped):
            return None
        return f"tile {new.tile.name} at rotation {new.rotation} breaks the track on {new.hex}"

    def unusable(self, new: Lay) -> str | None:
        """Why this company may not lay a tile that fits."""
        if new.tile.color not in self.title.phases[self.position.phase].colors:
            return f"{new.tile.color} tiles are not yet available"
        if not self.is_connected(new):
            return f"{self.position.company} has no token on {new.hex}, and no track to an exit of the tile"
        return None

    def is_connected(self, new: Lay) -> bool:
        return new.hex in self._home_hexes or not new.exits.isdisjoint(self._edges_reached.get(new.hex, ()))

    def uses_of(self, lay: Lay) -> tuple[bool, bool]:
        """Whether the company would reach new track, and whether a stop whose value has changed.

        It follows track across the new tile alone, from the sides and cities at which the company arrives.
        """
        old, new, company = self.board.tiles[lay.hex], self.board.map.placed_tile(*lay), self.position.company
        board = self.board.lay(new.hex, new.tile, new.rotation) if new.cities else self.board
        homes = [End("stop", city.index) for city in new.cities if company in board.holders(city)]
        ways_in = network(self.board, company).edges.get(new.hex, ())
        ends = {End("edge", edge) for edge in new.exits.intersection(ways_in)}.union(homes)
        touched = {end for path in new.paths if ends & {path.a, path.b} for end in (path.a, path.b)} | ends
        stops = [place for place in new.places if End("stop", place.index) in touched]
        ends |= {end for end in touched if end.kind == "junction"}
        ends |= {End("stop", place.index) for place in stops if not board.blocks(place, company)}
        known = {frozenset(path[:2]) for path in old.paths}
        added = [path for path in new.paths if frozenset(path[:2]) not in known]
        return (
            any(
                start in ends and self._can_go_on(new.hex, start, end)
                for a, b, *_ in added
                for start, end in ((a, b), (b, a))
            ),
            any(place.stop.revenue not in [before.stop.revenue for before in old.places] for place in stops),
        )

    def _can_go_on(self, hex: str, start: End, end: End) -> bool:
        """Track that leads round from a side cannot leave by that side again."""
        if start.kind != "edge" or end.kind != "edge" or end.number not in self.board.tiles[hex].exits:
            return True
        return runs_into(self.board, self.position.company, hex, start.number, sparing=end.number)

    def cost(self, hex: str) -> int:
        return self.board.tiles[hex].tile.terrain_cost

    @cached_property
    def _out_of_the_box(self) -> Counter[str]:
        return _out_of_the_box(self.title, self.board)

    @cached_property
    def _home_hexes(self) -> set[str]:
        return {home.hex for home in self.board.homes(self.position.company)}

    @cached_property
    def _edges_reached(self) -> dict[str, frozenset[int]]:
        edges, *others = [each.edges for each in self.networks]
        for more in others:
            edges = edges | {hex: found.union(edges.get(hex, ())) for hex, found in more.items()}
        return edges


@lru_cache(maxsize=16_384)
def _turns_within(
    exits: frozenset[int], kept: frozenset[int], links: frozenset[int], sides: frozenset[int] | None
) -> list[int]:
    turned = _turned(exits)
    return [
        turn
        for turn in EDGES
        if kept <= turned[turn] <= links and (sides is None or not sides.isdisjoint(turned[turn]))
    ]


@cache
def _turned(exits: frozenset[int]) -> list[set[int]]:
    return [{(edge + turn) % 6 for edge in exits} for turn in EDGES]


def tiles_left(title: Title, board: Board) -> dict[str, int | None]:
    """None where there is no limit."""
    out = _out_of_the_box(title, board)
    return {
        name: None if supply.copies is None else max(supply.copies - out[name], 0)
        for name, supply in title.tiles.items()
    }


def _out_of_the_box(title: Title, board: Board) -> Counter[str]:
    """A two-sided tile is out on both faces."""
    out: Counter[str] | None = board.cache.get(title)
    if out is None:
        laid = list(map(_TILE_NAME, board.lays))
        out = board.cache[title] = Counter([*laid, *filter(None, map(title.other_faces.get, laid))])
    return out
