"""These are the ids by which 18xx.games knows entities, shares, trains, tiles and cities."""

import re
from collections.abc import Iterable
from itertools import count

from hexgrid.board import Board
from hexgrid.support.errors import BadInput, quote
from routes.model.run import StopKey
from titles.formats.export_file import Record
from titles.model.title import Title

ACTORS = {"player": "player", "corporation": "company", "minor": "company", "company": "private"}
"""The site calls a private a company, and a company a corporation."""


def player_id(key: str) -> int | str:
    """Return a player's id as the site has it, which is as a number if it is one."""
    return int(key) if re.fullmatch(r"0|[1-9][0-9]{0,8}", key) else key


def entity(actor: str, id: str) -> Record:
    """Return the keys of a record that say which player, company or private acts."""
    if actor == "player":
        return {"entity": player_id(id), "entity_type": "player"}
    return {"entity": id, "entity_type": "company" if actor == "private" else "corporation"}


def share_id(company: str, number: int) -> str:
    return f"{company}_{number}"


def split_share(id: str) -> tuple[str, str]:
    company, _, number = id.rpartition("_")
    return company, number


def split_id(id: str, what: str) -> tuple[str, int]:
    """Return a tile's or a train's name and copy, or a city's tile and part."""
    name, _, number = id.rpartition("-")
    if not name or not number.isascii() or not number.isdigit() or len(number) > 9:
        raise BadInput(f"{quote(id)} is not the id of a {what}")
    return name, int(number)


def numbered_trains(title: Title, names: Iterable[str]) -> list[str]:
    """Return ids for trains that have none, counting each type from 0."""
    types = [title.train_type(name) for name in names]
    return [f"{type}-{types[:number].count(type)}" for number, type in enumerate(types)]


def part_of(board: Board, stop: StopKey) -> int:
    """Return the number by which the site knows a stop on its tile."""
    return board.tiles[stop[0]].tile.stop_parts[stop[1]]


def node_id(board: Board, stop: StopKey) -> str:
    return f"{stop[0]}-{part_of(board, stop)}"


class TileCopies:
    """This tracks which copy of a tile lies on each hex, since a city is named after its tile's copy."""

    def __init__(self) -> None:
        self._on_hex: dict[str, str] = {}
        self._lays: dict[str, int] = {}

    def lay(self, hex: str, id: str) -> None:
        self.lift(hex)  # so that the latest lay comes last
        self._on_hex[hex] = id

    def lift(self, hex: str) -> None:
        self._on_hex.pop(hex, None)

    def lay_next(self, title: Title, hex: str, tile: str) -> str:
        """Lay the first copy of the tile that is free, and return its id."""
        if title.tiles[tile].copies is None:  # each lay brings the next copy into being
            copy = self._lays[tile] = self._lays.get(tile, -1) + 1
        else:
            faces = (tile, title.other_faces.get(tile, tile))
            taken = set(self._on_hex.values())
            copy = next(copy for copy in count() if taken.isdisjoint(f"{face}-{copy}" for face in faces))
        self.lay(hex, f"{tile}-{copy}")
        return self._on_hex[hex]

    def city_id(self, board: Board, hex: str, city: int, printed_copy: int) -> str:
        tile = board.tiles[hex].tile
        copy = self._on_hex.get(hex, f"{hex}-{printed_copy}")
        return f"{copy}-{tile.stop_parts[tile.cities[city]]}"

    def find_city(self, board: Board, id: str) -> tuple[str, int]:
        """Return the hex and the number of the city with that id."""
        copy, part = split_id(id, "city")
        hex = next((hex for hex, laid in reversed(self._on_hex.items()) if laid == copy), None)
        if hex is None:  # a printed tile is named after its hex
            hex = split_id(copy, "tile")[0]
            if hex not in board.tiles or hex in self._on_hex:
                raise BadInput(f"no tile {quote(copy)} is on the map")
        tile = board.tiles[hex].tile
        parts = [tile.stop_parts[stop] for stop in tile.cities]
        if part not in parts:
            raise BadInput(f"the tile on {hex} has no city {quote(id)}")
        return hex, parts.index(part)
