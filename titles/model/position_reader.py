"""Reads a position's data against its title, and sets up its board."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from hexgrid.board import Board, Lay, Slots, Token
from hexgrid.coordinates import EDGES
from hexgrid.errors import BadInput, Mistakes, expect, quote
from hexgrid.map import Map
from hexgrid.shape import shape_of
from hexgrid.tile import Tile
from titles.formats import released, values
from titles.formats.fields import Scope
from titles.formats.files import FileName
from titles.formats.position_file import LayEntry, PositionFile, SlotsEntry, TokenEntry
from titles.formats.reading import known_keys, read, read_key
from titles.model import catalogue
from titles.model.title import Title
from titles.model.title_reader import with_options

TITLE_SUFFIXES = (".toml", ".json")
NEUTRAL = ""  # no company has an empty name


class PositionParts(NamedTuple):
    title: Title
    file: PositionFile
    board: Board


def read_position(data: object, own_title: Title | None) -> PositionParts:
    """Raises `BadInput` with every mistake found. `own_title` stands in for a built-in one."""
    if own_title is not None:
        expect(own_title, Title, "see load_title")
    mistakes = Mistakes()
    given = known_keys(PositionFile, data, mistakes)
    read_key(PositionFile, given, "format")
    title = _title(given.get("title"), own_title, mistakes)
    if title.variants:
        with suppress(BadInput):  # it is reported below, with the rest
            title = with_options(
                title, values.choose_all("option", given.get("options") or (), title.options)
            )
    builder = _BoardBuilder(title)
    with mistakes.at():
        file = read(PositionFile, given | {"title": title.name}, builder.scope)
    board = builder.board(mistakes)
    released.check_flag_keys(given, title.name, title.flags, mistakes)
    mistakes.raise_any()
    return PositionParts(title, file, board.with_pieces(closed=file.closed) if file.closed else board)


def scope_of(title: Title) -> Scope:
    """For reading the names in a position, or in a part of one."""
    names = {
        "hex": title.map.hexes,
        "tile": title.tiles,
        "train": title.trains,
        "phase": title.phases,
        "company": title.companies,
        "owner of a token": title.companies,
        "marker": title.markers,
        "private": title.privates,
        "option": title.options,
        "flag": title.flags,
        "goal": title.goals,
    }
    finders = {
        "hex": title.hex,
        "train": lambda name: title.train(name).name,
        "type of train": lambda name: values.choose("train", name, title.trains),
        "company": title.company,
        "charter": lambda name: values.choose("company", name, title.companies),
        "owner of a token": lambda name: title.token_owner(name) or NEUTRAL,
    }
    return Scope(names, finders)


def lay_of(title: Title, entry: LayEntry) -> Lay:
    tile = title.tiles[entry.tile].tile
    return Lay(
        entry.hex,
        tile,
        _rotation_to(title.map, entry.hex, tile, entry.to) if entry.rotation is None else entry.rotation,
    )


def _rotation_to(board_map: Map, hex: str, tile: Tile, goals: tuple[str, ...]) -> int:
    """The one at which the tile has track to all these hexes. Refuses to guess between several."""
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
    return None if token.company == NEUTRAL else token.company


def unwrap(data: Any) -> Any:
    """A position may come as `{"id": …, "position": …}`."""
    return data["position"] if isinstance(data, dict) and "position" in data else data


def title_file_named(data: Any, path: FileName) -> Path | None:
    """The title file that the position file at `path` names, if it names one."""
    table = data if isinstance(data, dict) else {}
    names = [value for key, value in table.items() if values.fold(key) == "title"]
    if len(names) == 1 and isinstance(names[0], str) and names[0].strip().lower().endswith(TITLE_SUFFIXES):
        return Path(path).parent / names[0].strip().replace("\0", "")
    return None


def name_in_file(title: Title, path: FileName) -> str:
    """The title as a position file at `path` should name it."""
    if title.built_in:
        return title.name
    if not title.source.lower().endswith(TITLE_SUFFIXES):
        raise BadInput(f"to be named in a position file, {title.name} must come from a .toml or .json file")
    return Path(os.path.relpath(title.source, Path(path).absolute().parent)).as_posix()


def _title(name: object, own: Title | None, mistakes: Mistakes) -> Title:
    """Without it nothing else can be read, so a mistake here ends the reading."""
    if name is None:
        if own:
            return own
        raise BadInput(*mistakes.found, "key 'title' is missing")
    with mistakes.at("title"):
        if own and not catalogue.is_called(own, values.text(name)):
            raise BadInput(f"the position is of {quote(name)}, but the title given is {quote(own.name)}")
        return own or catalogue.title(name)
    raise BadInput(*mistakes.found)


class _BoardBuilder:
    """Takes each tile, slot and token as it is read, so that one that does not fit is reported in place."""

    def __init__(self, title: Title) -> None:
        self.title = title
        self.lays: dict[str, Lay] = {}
        self.slots: list[Slots] = []
        self.tokens: list[Token] = []
        self.scope = scope_of(title)
        self.scope.finders = {**self.scope.finders, "mountain pass": self._mountain_pass}
        self.scope.checks = {LayEntry: self._lay, SlotsEntry: self._add_slots, TokenEntry: self._add_token}

    def board(self, mistakes: Mistakes) -> Board:
        board = self._tiled
        if self.slots:
            with mistakes.at("slots"):
                board = board.with_pieces(slots=self.slots)
        with mistakes.at("tokens"):
            return board.with_pieces(self.tokens)
        return board

    @cached_property
    def _tiled(self) -> Board:
        """Tiles are read before all that stands on them."""
        return Board(self.title.map, tuple(self.lays.values()))

    def _lay(self, entry: LayEntry) -> None:
        if entry.hex in self.lays:
            raise BadInput(f"{entry.hex} is given a second tile; list only the one on top")
        lay = self.title.worked_out.get(entry)
        if lay is None:
            lay = lay_of(self.title, entry)
            self.title.map.place(*lay)
            self.title.worked_out.keep(entry, lay)  # it is known to fit
        self.lays[entry.hex] = lay

    def _add_slots(self, entry: SlotsEntry) -> None:
        if (city := self._city(entry.hex, entry.city)) is not None:
            self.slots.append(Slots(entry.hex, city, entry.slots, entry.outside))

    def _add_token(self, entry: TokenEntry) -> None:
        hex, city = entry.hex, entry.city
        if city is None or city >= len(self._tiled.tiles[hex].cities):
            city = self._city(hex, city)
        if city is not None:
            self.tokens.append(Token(hex, city, owner_of(entry)))

    def _city(self, hex: str, city: int | None) -> int | None:
        """None where a mistake in `tiles` leaves it open what cities the hex has."""
        if (
            "tiles" in self.scope.mistaken
            and hex not in self.lays
            and self.title.map.hexes[hex].printed.cities
        ):
            return None
        return self._tiled.only_city(hex) if city is None else self._tiled.city(hex, city).city

    def _mountain_pass(self, name: object) -> str:
        tiles = self._tiled.tiles
        if isinstance(name, str) and name in tiles and tiles[name].tile.count("pass"):
            return name
        passes = [hex for hex, placed in tiles.items() if placed.tile.count("pass")]
        return values.choose("mountain pass", name, passes)
