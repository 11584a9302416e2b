"""Which tiles a company may lay. It needs only a position, so advice and other engines can ask too."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cached_property

from hexgrid.board import Board
from hexgrid.coordinates import EDGES
from hexgrid.errors import BadInput
from hexgrid.placed import PlacedTile
from hexgrid.reach import Reach, reach
from hexgrid.tile import TILE_COLORS, Tile
from hexgrid.upgrade import keeps_track
from titles.model.position import EarlierLay, Position, TileLay
from titles.model.title import Title, facts_of
from titles.play.core.actions import LayTile
from titles.play.core.state import State
from titles.play.core.steps import first_objection

_NEXT_COLOR = dict(zip(("white", *TILE_COLORS), TILE_COLORS, strict=False))


class TrackRules:
    """The rules that all titles share. A family adds its own by extending `misfit`, `unusable` and `cost`."""

    dropped: frozenset[str] = frozenset()
    """Kinds of stop that an upgrade may remove."""

    def __init__(self, position: Position, earlier: tuple[EarlierLay, ...] = ()) -> None:
        self.position, self.earlier = position, earlier
        self.title, self.board, self.facts = position.title, position.board, facts_of(position.title)

    @cached_property
    def reach(self) -> Reach:
        return reach(self.board, self.position.company)

    @cached_property
    def lays_per_turn(self) -> int:
        return 2

    @cached_property
    def ordinary_lays(self) -> list[EarlierLay]:
        return [laid for laid in self.earlier if not laid.extra]

    def lays(self) -> Iterator[TileLay]:
        """Every legal lay, whether or not the company can pay. Rotations that look alike are all listed."""
        colors = self.title.phases[self.position.phase].colors
        for hex in self.hexes_in_reach():
            may_upgrade = _NEXT_COLOR.get(self.board.tiles[hex].tile.color) in colors
            if may_upgrade and (successors := self.successors(hex)) and not self.not_now(hex):
                for new in successors:
                    if not self.unusable(new):
                        yield TileLay(hex, new.tile.name, new.rotation, self.cost(hex, new.tile))

    def after(self, hex: str, tile: str, rotation: int) -> "TrackRules":
        """The rules for the next lay of the same turn."""
        return type(self)(self.position.lay(hex, tile, rotation), (*self.earlier, self.laid(hex)))

    def objection(self, hex: str, name: str, rotation: int, recorded: bool = False) -> str | None:
        """Why a lay is illegal. Of a `recorded` one the site does not check that the company may use it."""
        try:
            tile = self.title.tile(name)
            new = self.board.map.place(hex, tile, rotation)
        except BadInput as error:
            return str(error)
        return (
            self.not_now(hex)
            or self.misfit(hex, tile)
            or self.lacking(tile)
            or self.breaks_track(new)
            or (None if recorded else self.unusable(new))
        )

    def cannot_take(self, action: LayTile, means: int, recorded: bool) -> str | None:
        if objection := self.objection(action.hex, action.tile, action.rotation, recorded):
            return objection
        cost = self.cost(action.hex, self.title.tile(action.tile))
        return f"that costs {cost}, and {self.position.company} can pay {means}" if cost > means else None

    def hexes_in_reach(self) -> list[str]:
        near = self._edges_reached.keys() | {hex for hex, _ in self.reach.stops}
        return sorted(near, key=self.board.map.numbers.__getitem__)

    def successors(self, hex: str) -> list[PlacedTile]:
        """Each tile in the box that fits on the hex, in each rotation that keeps the old track."""
        table, key = self.title.worked_out, (type(self), self.board.tiles[hex], self.circumstances(hex))
        if (fitting := table.get(key)) is None:
            fitting = table.keep(key, list(self._fitting(hex)))
        return [new for tile, rotations in fitting if not self.lacking(tile) for new in rotations]

    def circumstances(self, hex: str) -> Hashable:
        """All that `misfit` and `breaks_track` depend on, besides the title and the tile on the hex."""
        return None

    def _fitting(self, hex: str) -> Iterator[tuple[Tile, list[PlacedTile]]]:
        board_map = self.board.map
        old, links = self.board.tiles[hex].exits, board_map.links(hex).keys()
        for tile, _, _ in () if board_map.hexes[hex].fixed else self.title.tiles.values():
            turns = (
                [] if self.misfit(hex, tile) else [turn for turn in EDGES if old <= tile.exits(turn) <= links]
            )
            placed = [board_map.place(hex, tile, turn) for turn in turns]
            if kept := [new for new in placed if not self.breaks_track(new)]:
                yield tile, kept

    def laid(self, hex: str) -> EarlierLay:
        """How a lay on this hex counts towards the turn."""
        return EarlierLay(hex, upgrade=self.board.tiles[hex].tile.color != "white")

    def is_touched(self, hex: str) -> bool:
        return any(laid.hex == hex for laid in self.earlier)

    def not_now(self, hex: str) -> str | None:
        """Why the turn's earlier lays rule this hex out."""
        if not self.earlier:
            return None
        this, before = self.laid(hex), self.ordinary_lays
        return first_objection(
            self.is_touched(hex) and f"{hex} has already had a tile this turn",
            not this.extra and len(before) >= self.lays_per_turn and "no more tiles may be laid this turn",
            this.upgrade
            and any(laid.upgrade for laid in before)
            and "only one tile may be upgraded in a turn",
        )

    def label(self, hex: str, tile: Tile) -> tuple[str, ...]:
        """The labels that a tile of this colour must have to go on the hex."""
        future = dict(self.board.map.hexes[hex].printed.future_labels)
        return (future[tile.color],) if tile.color in future else self.board.tiles[hex].tile.labels

    def misfit(self, hex: str, tile: Tile) -> str | None:
        """Why the tile cannot follow the one on the hex, in any rotation."""
        old = self.board.tiles[hex].tile
        if tile.color != _NEXT_COLOR.get(old.color):
            return f"tile {tile.name} is {tile.color}, and cannot go on {hex}, which is {old.color}"
        if tile.labels != self.label(hex, tile):
            return f"tile {tile.name} does not have the label of {hex}"
        if tile.count("town") != old.count("town") or (
            not tile.labels and len(tile.cities) != len(old.cities)
        ):
            return f"tile {tile.name} does not have the cities and towns of {hex}"
        return None

    def lacking(self, tile: Tile) -> str | None:
        copies, name = self.title.tiles[tile.name].copies, tile.name
        if copies is None or _out_of_the_box(self.title, self._laid, name) < copies:
            return None
        return f"no tile {name} is left"

    def breaks_track(self, new: PlacedTile) -> str | None:
        if keeps_track(self.board.tiles[new.hex], new, self.dropped):
            return None
        return f"tile {new.tile.name} at rotation {new.rotation} breaks the track on {new.hex}"

    def unusable(self, new: PlacedTile) -> str | None:
        """Why this company may not lay a tile that fits."""
        if new.tile.color not in self.title.phases[self.position.phase].colors:
            return f"{new.tile.color} tiles are not yet available"
        if not self.is_connected(new):
            return f"{self.position.company} has no token on {new.hex}, and no track to an exit of the tile"
        return None

    def is_connected(self, new: PlacedTile) -> bool:
        return new.hex in self._home_hexes or not new.exits.isdisjoint(self._edges_reached.get(new.hex, ()))

    def cost(self, hex: str, tile: Tile) -> int:
        fee = self.facts.second_lay_cost if self.ordinary_lays else 0
        return fee + sum(terrain.cost for terrain in self.board.tiles[hex].tile.terrain)

    @cached_property
    def _home_hexes(self) -> set[str]:
        return {home.hex for home in self.board.homes(self.position.company)}

    @cached_property
    def _edges_reached(self) -> dict[str, list[int]]:
        edges: dict[str, list[int]] = {}
        for hex, edge in self.reach.sides:
            edges.setdefault(hex, []).append(edge)
        return edges

    @cached_property
    def _laid(self) -> Counter[str]:
        return Counter([lay.tile.name for lay in self.board.lays])


def tiles_left(title: Title, board: Board) -> dict[str, int | None]:
    """None where there is no limit."""
    laid = Counter(lay.tile.name for lay in board.lays)
    return {
        name: None if supply.copies is None else max(supply.copies - _out_of_the_box(title, laid, name), 0)
        for name, supply in title.tiles.items()
    }


def _out_of_the_box(title: Title, laid: Counter[str], name: str) -> int:
    """A two-sided tile is out on both faces."""
    return laid.get(name, 0) + laid.get(title.other_faces.get(name, ""), 0)


def lay_tile(state: State, action: LayTile) -> None:
    """Where two cities with one company's tokens merge, it gets a token back."""
    before = Counter(token.company for token in state.board.tokens)
    state.board = state.board.lay(action.hex, state.title.tile(action.tile), action.rotation)
    for company, count in (before - Counter(token.company for token in state.board.tokens)).items():
        state.companies[company or ""].spare_tokens += count
