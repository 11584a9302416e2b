"""Reads a position, in full or short form, as docs/positions.md describes it."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from hexgrid.board import Board, Lay, Slots, Token
from hexgrid.errors import BadInput, expect, quote
from titles import catalogue, values
from titles.position import FORMAT, OwnedTrain, Position, read_train
from titles.route_rules import Marker
from titles.title import Title
from titles.values import Reader, Table, flag, list_of, names_of, number, one_of

T = TypeVar("T")
P = TypeVar("P", bound=Position)

POSITION_KEYS = (
    *("$schema", "format", "title", "phase", "company", "trains", "tiles", "tokens", "slots", "closed"),
    *("markers", "privates", "options", "tender", "last_round", "mines", "removed"),
    *("shares", "cash", "spare_tokens", "on_sale"),
)


def read_position(kind: type[P], data: object, title: Title | None = None) -> P:
    """Raises `BadInput` with every mistake found. `title` stands in for a built-in one."""
    if title is not None:
        expect(title, Title, "see load_title")
    given = Table(data, POSITION_KEYS)
    values.check_format(given, "position", FORMAT)
    if title is None or "title" in given:
        title = given.need("title", partial(_title, own=title), None)
    if title is None:
        raise BadInput(*given.mistakes.found)
    reader = _Reader(title, given)

    def names(key: str, what: str, valid: Collection[str]) -> tuple[str, ...]:
        return given.get(key, names_of(what, valid), ())

    fields: dict[str, Any] = {
        "phase": given.need("phase", one_of("phase", title.phases), ""),
        "company": given.need("company", title.company, ""),
        "trains": given.need("trains", reader.trains, ()),
        "board": reader.board(),
        "markers": given.get("markers", _entries(reader.marker), ()),
        "privates": frozenset(names("privates", "private", title.privates)),
        "options": frozenset(names("options", "option", title.options)),
        "mines": frozenset(names("mines", "hex", title.map.hexes)),
        "removed": frozenset(names("removed", "company", title.companies)),
        "tender": given.get("tender", reader.tender, False),
        "last_round": given.get("last_round", flag, False),
        "shares": given.get("shares", number, None) or None,
        "cash": given.get("cash", number, None),
        "spare_tokens": given.get("spare_tokens", number, None),
        "on_sale": names("on_sale", "train", title.trains),
    }
    given.check()
    return kind(title, **fields)


def _title(name: object, own: Title | None) -> Title:
    if own and not catalogue.is_called(own, values.text(name)):
        raise BadInput(f"the position is of {quote(name)}, but the title given is {quote(own.name)}")
    return own or catalogue.title(name)


def _entries(read: Reader[T]) -> Reader[tuple[T, ...]]:
    """Reads a list of entries, or a table of them by hex: `{F3 = "57 1"}` means `["F3 57 1"]`."""

    def read_all(value: object) -> tuple[T, ...]:
        if not isinstance(value, dict) or any(values.fold(str(key)) == "hex" for key in value):
            return list_of(read)(value)
        by_hex = values.table_of(lambda hex, entry: [read(line) for line in _lines(hex, entry)])(value)
        return tuple(entry for entries in by_hex.values() for entry in entries)

    return read_all


def _lines(hex: str, entry: object) -> Iterator[str]:
    # In TOML, the key `F1.1` (city 1 of F1) makes a table within a table.
    cities = {f"{hex}.{city}": it for city, it in entry.items()} if isinstance(entry, dict) else {hex: entry}
    for place, listed in cities.items():
        yield from (f"{place} {values.text(item)}" for item in values.items(listed))


def _spelt_out(value: object, pattern: str, example: str) -> object:
    """A short form as the table that it stands for."""
    if not isinstance(value, str):
        return value
    match = re.fullmatch(pattern, values.text(value))
    if not match:
        raise BadInput(f"{quote(value)} should read like {example}")
    return match.groupdict()


_HEX = r"(?P<hex>[^\s:,.]+)"
_GAP = r"[\s:,]+"
_LAY = rf"{_HEX}{_GAP}(?P<tile>[^\s:,/]+)[\s:,/]+(?P<rotation>[^\s:,/]+)"
_TOKEN = rf"{_HEX}(?:\.(?P<city>\d+))?{_GAP}(?P<company>[^\s:,].*)"
_MARKER = rf"{_HEX}{_GAP}(?P<marker>[^\s:,]+)(?:{_GAP}(?P<company>[^\s:,].*))?"


def read_lay(title: Title, value: object) -> Lay:
    short = _spelt_out(value, _LAY, '"F3 57 1": hex, tile and rotation')
    with Table(short, ("hex", "tile", "rotation")) as given:
        hex, tile = given.need("hex", title.hex, ""), given.need("tile", title.tile, None)
        rotation = given.need("rotation", number, 0)
    assert tile is not None
    return Lay(hex, tile, rotation)


def read_token(title: Title, value: object) -> tuple[str, int | None, str | None]:
    """The hex, the city if one is named, and the company (None for a neutral token)."""
    short = _spelt_out(value, _TOKEN, '"F3 CLG", or "F1.1 CLG" for city 1 of F1')
    with Table(short, ("hex", "city", "company", "neutral")) as given:
        hex, city = given.need("hex", title.hex, ""), given.get("city", number, None)
        neutral = given.get("neutral", flag, False)
        if neutral and "company" in given:
            raise BadInput("a token is neutral or a company's, not both")
        company = None if neutral else given.need("company", title.token_owner, None)
    return hex, city, company


class _Reader:
    def __init__(self, title: Title, given: Table) -> None:
        self.title, self.given = title, given
        self.lays: dict[str, Lay] = {}
        self.tiles_in_doubt = False

    def trains(self, value: object) -> tuple[OwnedTrain, ...]:
        listed = values.words(value) if isinstance(value, str) and value not in self.title.trains else value
        return list_of(lambda it: read_train(self.title, it))(listed)

    def tender(self, value: object) -> bool:
        if flag(value) and not self.title.has_tenders:
            raise BadInput(f"{self.title.name} has no tenders")
        return flag(value)

    def marker(self, value: object) -> Marker:
        title = self.title
        short = _spelt_out(value, _MARKER, '"B25 mine", or "D6 MPC GT" with its company')
        with Table(short, ("hex", "marker", "company")) as given:
            hex = given.need("hex", title.hex, "")
            marker = given.need("marker", one_of("marker", title.markers), "")
            return Marker(hex, marker, given.get("company", title.company, None))

    def board(self) -> Board:
        given = self.given
        self.tiles_in_doubt = "tiles" in given and given.get("tiles", _entries(self._lay), None) is None
        board = Board(self.title.map, tuple(self.lays.values()))
        slots = given.get("slots", list_of(lambda it: self._slots(board, it)), ())
        closed = given.get("closed", lambda it: self._closed(board, it), frozenset[str]())
        with given.mistakes.at("slots"):
            board = replace(board, closed=closed, slots=tuple(filter(None, slots)))
        tokens = given.get("tokens", _entries(lambda it: self._token(board, it)), ())
        with given.mistakes.at("tokens"):
            board = replace(board, tokens=tuple(filter(None, tokens)))
        return board

    def _lay(self, value: object) -> None:
        lay = read_lay(self.title, value)
        if lay.hex in self.lays:
            raise BadInput(f"{lay.hex} is given a second tile; list only the one on top")
        self.title.map.place(*lay)
        self.lays[lay.hex] = lay

    def _in_city(self, board: Board, hex: str, city: int | None, make: Callable[[int], T]) -> T | None:
        """None where a mistake in `tiles` leaves it open what cities the hex has."""
        if self.tiles_in_doubt and hex not in self.lays and board.map.hexes[hex].printed.cities:
            return None
        number = board.only_city(hex) if city is None else city
        board.city(hex, number)
        return make(number)

    def _token(self, board: Board, value: object) -> Token | None:
        hex, city, company = read_token(self.title, value)
        return self._in_city(board, hex, city, lambda city: Token(hex, city, company))

    def _slots(self, board: Board, value: object) -> Slots | None:
        with Table(value, ("hex", "city", "slots")) as given:
            hex, city = given.need("hex", self.title.hex, ""), given.get("city", number, None)
            slots = given.need("slots", number, 0)
        return self._in_city(board, hex, city, lambda city: Slots(hex, city, slots))

    def _closed(self, board: Board, value: object) -> frozenset[str]:
        passes = [hex for hex, tile in board.tiles.items() if tile.tile.count("pass")]
        return frozenset(names_of("mountain pass", passes)(value))
