"""This module sets up a position's board from its entries, as they are read."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from hexgrid.board import Board, Slots, Token
from hexgrid.coordinates import EDGES
from hexgrid.map import Map
from hexgrid.placed import Lay, PlacedTile
from hexgrid.shape import shape_of
from hexgrid.support.errors import BadInput, Mistakes
from hexgrid.tile import Tile
from titles.formats import values
from titles.formats.fields import Scope
from titles.formats.position_file import LayEntry, SlotsEntry, TokenEntry
from titles.formats.reading import S, T, strictly
from titles.model.title import Title

NEUTRAL = ""  # no company has an empty name


def lay_of(title: Title, entry: LayEntry) -> Lay:
    tile = title.tiles[entry.tile].tile
    if entry.rotation is None:
        return Lay(entry.hex, tile, _rotation_to(title.map, entry.hex, tile, entry.to))
    return Lay(entry.hex, tile, entry.rotation)


def _rotation_to(board_map: Map, hex: str, tile: Tile, goals: tuple[str, ...]) -> int:
    """Return the rotation at which the tile has track to all these hexes. Never guess between several."""
    edges = {beyond: edge for edge, beyond in board_map.links(hex).items()}
    for goal in goals:
        if goal not in edges:
            raise BadInput(f"track on {hex} cannot lead to {goal}; it can to {', '.join(edges) or 'no hex'}")
    looks: dict[object, int] = {}
    for rotation in EDGES:
        if {edges[goal] for goal in goals} <= tile.exits(rotation) <= set(edges.values()):
            looks.setdefault(shape_of(tile, rotation).look, rotation)
    if len(looks) == 1:
        return next(iter(looks.values()))
    if not looks:
        raise BadInput(f"at no rotation does tile {tile.name} on {hex} lead to {', '.join(goals)}")
    fitting = " or ".join(map(str, looks.values()))
    raise BadInput(
        f"tile {tile.name} on {hex} leads there at rotation {fitting}; name more hexes, or give the rotation"
    )


def owner_of(token: TokenEntry) -> str | None:
    return token.company or None


class BoardBuilder:
    """A builder takes each tile, slot and token as it is read, so as to report a mistake in its place."""

    def __init__(self, title: Title, scope: Scope) -> None:
        """Have the scope call on this builder."""
        self.title = title
        self.mistaken = scope.mistaken
        self.lays: dict[str, PlacedTile] = {}
        self.slots: list[Slots] = []
        self.tokens: list[Token] = []
        self._board: Board | None = None
        scope.finders = {**scope.finders, "mountain pass": self._mountain_pass}
        scope.checks = {LayEntry: self._add_lay, SlotsEntry: self._add_slots, TokenEntry: self._add_token}
        scope.takers = {**scope.takers, "tiles": self._take_lays, "tokens": self._take_tokens}

    def board(self, closed: tuple[str, ...], mistakes: Mistakes) -> Board:
        board = self._tiled
        if self.slots:
            with mistakes.at("slots"):
                board = board.with_pieces(slots=self.slots)
        with mistakes.at("tokens"):
            return board.with_pieces(self.tokens, closed)
        return board

    @property
    def _tiled(self) -> Board:
        """Tiles are read before all that stands on them."""
        self._board = self._board or Board.with_tiles(self.title.map, self.lays)
        return self._board

    # Entry by entry

    def _add_lay(self, entry: LayEntry) -> None:
        if entry.hex in self.lays:
            raise BadInput(f"{entry.hex} is given a second tile; list only the one on top")
        self.lays[entry.hex] = self.title.map.placed_tile(*lay_of(self.title, entry))

    def _add_slots(self, entry: SlotsEntry) -> None:
        if (city := self._city(entry.hex, entry.city)) is not None:
            self.slots.append(Slots(entry.hex, city, entry.slots, entry.outside))

    def _add_token(self, entry: TokenEntry) -> None:
        if (city := self._city(entry.hex, entry.city)) is not None:
            self.tokens.append(Token(entry.hex, city, owner_of(entry)))

    def _city(self, hex: str, city: int | None) -> int | None:
        """Return the city, or None where a mistake in `tiles` leaves it open what cities the hex has."""
        if "tiles" in self.mistaken and hex not in self.lays and self.title.map.hexes[hex].printed.cities:
            return None
        return self._tiled.only_city(hex) if city is None else self._tiled.city(hex, city).city

    def _mountain_pass(self, name: object) -> str:
        tiles = self._tiled.tiles
        if isinstance(name, str) and name in tiles and tiles[name].tile.count("pass"):
            return name
        passes = [hex for hex, placed in tiles.items() if placed.tile.count("pass")]
        return values.choose("mountain pass", name, passes)

    # Whole lists, as a program writes them. The title keeps what each exact entry stands for.

    def _take_lays(self, listed: list[Any]) -> tuple[LayEntry, ...] | None:
        entries = strictly(LayEntry, listed)
        lays = {placed.hex: placed for placed in self._meanings(entries, self._exact_lay)}
        if len(lays) < len(listed):
            return None
        self.lays = lays
        return entries

    def _take_tokens(self, listed: list[Any]) -> tuple[TokenEntry, ...] | None:
        entries = strictly(TokenEntry, listed)
        tiles = self._tiled.tiles
        exact = self._meanings(entries, self._exact_token)
        tokens = [token for token in exact if token.city < len(tiles[token.hex].cities)]
        if len(tokens) < len(listed):
            return None
        self.tokens = tokens
        return entries

    def _meanings(self, entries: tuple[S, ...], read: Callable[[S], T | None]) -> list[T]:
        """Return what each entry stands for, leaving out those that `read` finds inexact."""
        cache = self.title.cache
        known: list[Any] = list(map(cache.get, entries))
        if all(known):
            return known
        for number, entry in enumerate(entries):
            if not known[number] and (found := read(entry)):
                known[number] = cache.keep(entry, found)
        return list(filter(None, known))

    def _exact_lay(self, entry: LayEntry) -> PlacedTile | None:
        if entry.tile in self.title.tiles and entry.rotation is not None and not entry.to:
            with suppress(BadInput):
                return self.title.map.placed_tile(*lay_of(self.title, entry))
        return None

    def _exact_token(self, entry: TokenEntry) -> Token | None:
        is_owned = entry.company in self.title.companies and not entry.neutral
        is_neutral = entry.neutral and entry.company is None
        if (is_owned or is_neutral) and entry.hex in self.title.map.hexes and entry.city is not None:
            return Token(entry.hex, entry.city, entry.company)
        return None
