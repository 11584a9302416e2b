"""A board: a map with tiles and tokens on it."""

import operator
from array import array
from bisect import insort
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from hexgrid.company import owner_id
from hexgrid.coordinates import Layout
from hexgrid.language import parse_tile
from hexgrid.map import Hex, Map
from hexgrid.placed import CODES_PER_HEX, Hop, Lay, Place, PlacedTile
from hexgrid.support import limits
from hexgrid.support.errors import BadInput, at
from hexgrid.tile import Tile
from hexgrid.upgrade import follow_cities

_HEX, _COMPANY = operator.attrgetter("hex"), operator.attrgetter("company")

Holders = tuple[str | None, ...]


class Token(NamedTuple):
    """`city` counts the tile's cities from 0. A token of no company is neutral: it never blocks."""

    hex: str
    city: int
    company: str | None


class Slots(NamedTuple):
    """A city with more slots than its tile shows."""

    hex: str
    city: int
    slots: int
    outside: int = 0
    """How many of them hold a token that stands beside the city, and so never takes a slot of its tile."""


@dataclass(frozen=True)
class Board:
    """Immutable, and checked when made. The order of lays and tokens means nothing."""

    map: Map
    lays: tuple[Lay, ...] = ()
    tokens: tuple[Token, ...] = ()
    closed: frozenset[str] = frozenset()
    """Hexes, such as mountain passes yet to be opened, whose cities count as full."""
    slots: tuple[Slots, ...] = ()
    tiles: Mapping[str, PlacedTile] = field(init=False, compare=False, repr=False)
    rows: "array[int]" = field(init=False, compare=False, repr=False)
    """By hex, the row of its shape in the map's table: the board as the kernels read it."""
    cache: dict[object, Any] = field(init=False, compare=False, repr=False)
    """What has been derived from this board, such as a company's network."""
    inherited: dict[object, Any] = field(init=False, compare=False, repr=False)
    """The networks last traced on this board or on those that it was made from, for a trace to start from."""
    _holders: dict[Place, Holders] = field(init=False, compare=False, repr=False)
    _slots: dict[Place, int] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        laid = {
            hex: self.map.placed_tile(hex, tile, rotation)
            for hex, tile, rotation in sorted(self.lays, key=_HEX)
        }
        if len(laid) < len(self.lays):
            counts = Counter(hex for hex, *_ in self.lays)
            raise BadInput(*(f"{hex} is given two tiles" for hex in laid if counts[hex] > 1))
        self._settle_tiles(laid)
        self._settle_pieces(_read_tokens(self.tokens), self.closed, self.slots)

    @classmethod
    def with_tiles(cls, board_map: Map, laid: dict[str, PlacedTile]) -> Self:
        """A board with nothing on it but these tiles, by hex, which the map has placed."""
        board = object.__new__(cls)
        vars(board).update(map=board_map, tokens=(), closed=cls.closed, slots=(), _holders={}, _slots={})
        board._settle_tiles(laid)
        return board

    def _settle_tiles(self, laid: dict[str, PlacedTile]) -> None:
        rows = self.map.printed_rows[:]
        for placed in laid.values():
            rows[placed.number] = placed.row
        lays = tuple([laid[hex].lay for hex in sorted(laid)])
        vars(self).update(lays=lays, tiles=self.map.printed | laid, rows=rows, cache={}, inherited={})

    def _settle_pieces(self, tokens: Iterable[Token], closed: Iterable[str], slots: Iterable[Slots]) -> None:
        """The last step in making a board, once its tiles lie."""
        own = vars(self)
        own.update(
            tokens=_in_order(tokens), closed=frozenset(closed) or Board.closed, slots=tuple(sorted(slots))
        )
        own["_slots"] = {self.city(hex, city): count for hex, city, count, _ in self.slots}
        own["_holders"] = self._place_tokens()
        for hex in self.closed:
            self.city(hex, 0)

    def _copy(self) -> Self:
        board = object.__new__(type(self))
        vars(board).update(vars(self), cache={}, inherited=self.inherited.copy())
        return board

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.map, self.lays, self.tokens, self.closed, self.slots)

    @classmethod
    def from_hexes(
        cls, layout: Layout, hexes: Mapping[str, str | Tile], names: Mapping[str, str] | None = None
    ) -> Self:
        """An empty board, from what is printed on each hex: a tile string, or a `Tile` with its colour."""
        printed = []
        for hex, tile in hexes.items():
            with at(f"hex {hex}"):
                parsed = tile if isinstance(tile, Tile) else parse_tile(tile, hex, "white")
            printed.append(Hex(hex, parsed, (names or {}).get(hex, "")))
        return cls(Map(layout, printed))

    def lay(self, hex: str, tile: Tile | str, rotation: int = 0) -> Self:
        """A new board with that tile (or tile string) on the hex. Tokens follow their city's track."""
        tile = tile if isinstance(tile, Tile) else parse_tile(tile)
        new = self.map.placed_tile(hex, tile, rotation)
        lays = [lay for lay in self.lays if lay.hex != hex]
        insort(lays, new.lay, key=_HEX)
        return self._with_tile(new, lays)

    def lift(self, hex: str) -> Self:
        """A new board with the hex as it is printed."""
        return self._with_tile(
            self.map.printed[self.map.hex(hex).id], [lay for lay in self.lays if lay.hex != hex]
        )

    def _with_tile(self, new: PlacedTile, lays: list[Lay]) -> Self:
        board, hex = self._copy(), new.hex
        vars(board).update(lays=tuple(lays), tiles={**self.tiles, hex: new}, rows=self.rows[:])
        board.rows[new.number] = new.row
        if self.tiles[hex].cities:
            moved = self._follow([token for token in self.tokens if token.hex == hex], new)
            slots = [each for each in self.slots if each.hex != hex]
            beside = [each for each in self.slots if each.hex == hex and each.outside]
            heirs = follow_cities(self.tiles[hex], new) if beside else None
            for number, city in enumerate(new.cities):
                outside = sum(each.outside for each in beside if heirs and heirs[each.city] == number)
                count = max(sum(token.city == number for token in moved), city.stop.slots + outside)
                if count > city.stop.slots:
                    slots.append(Slots(hex, number, count, outside))
            staying = [token for token in self.tokens if token.hex != hex]
            board._settle_pieces([*staying, *moved], self.closed, slots)
        return board

    def with_pieces(
        self,
        tokens: Iterable[Token] | None = None,
        closed: Iterable[str] | None = None,
        slots: Iterable[Slots] | None = None,
    ) -> Self:
        """A new board with the same tiles, and with these in place of its own."""
        board = self._copy()
        board._settle_pieces(
            self.tokens if tokens is None else tokens,
            self.closed if closed is None else closed,
            self.slots if slots is None else slots,
        )
        return board

    def place_token(self, hex: str, company: str | int | None, city: int | None = None) -> Self:
        """A new board with one more token. `city` is needed only where the hex has several."""
        token = Token(hex, self.only_city(hex) if city is None else operator.index(city), owner_id(company))
        return self.with_pieces((*self.tokens, token))

    def without_tokens(self, tokens: Iterable[tuple[str, int, str | int | None]]) -> Self:
        gone = set(_read_tokens(tokens))
        return self.with_pieces(token for token in self.tokens if token not in gone) if gone else self

    def city(self, hex: str, number: int) -> Place:
        cities = (self.tiles.get(hex) or self.tiles[self.map.hex(hex).id]).cities
        if 0 <= number < len(cities):
            return cities[number]
        if not cities:
            raise BadInput(f"{hex} has no city{self._nearest_city(hex)}")
        have = "only city 0" if len(cities) == 1 else f"cities 0 to {len(cities) - 1}"
        raise BadInput(f"{hex} has no city {number}; it has {have}")

    def only_city(self, hex: str) -> int:
        """The number of the hex's one city. Refuses to guess between several."""
        self.city(hex, 0)
        cities = self.tiles[hex].cities
        if len(cities) > 1:
            choices = ", ".join(f"{city.city} ({_track_from(city)})" for city in cities)
            raise BadInput(f"{hex} has {len(cities)} cities; say which: {choices}")
        return 0

    def hop(self, code: int) -> Hop:
        return self.hops([code])[0]

    def hops(self, codes: Iterable[int]) -> list[Hop]:
        """Those that the kernels name so."""
        tiles, names = self.tiles, self.map.names
        return [tiles[names[code // CODES_PER_HEX]].hops[code % CODES_PER_HEX] for code in codes]

    def holders(self, place: Place) -> Holders:
        """The companies with a token in that city."""
        return self._holders.get(place, ())

    def homes(self, company: str) -> list[Place]:
        """The cities that hold the company's token."""
        homes: list[Place] | None = self.cache.get(key := ("homes", company))
        if homes is None:  # one solve asks for every route and rule
            homes = [place for place, held in self._holders.items() if company in held]
            if company == self.map.neutral:
                homes += [
                    place for place, held in self._holders.items() if None in held and company not in held
                ]
            self.cache[key] = homes
        return homes.copy()

    def slots_of(self, place: Place) -> int:
        return self._slots.get(place, place.stop.slots)

    def beside(self, place: Place) -> int:
        """How many of the city's tokens stand beside it."""
        return sum(each.outside for each in self.slots if each[:2] == (place.hex, place.city))

    def has_room(self, place: Place) -> bool:
        return place.hex not in self.closed and len(self.holders(place)) < self.slots_of(place)

    def blocks(self, place: Place, company: str) -> bool:
        """Whether the company's routes may only end at this stop."""
        if place.city is None:
            return place.kind == "offboard"
        if place.hex in self.closed:
            return True
        holders = self._holders.get(place)
        if not holders or company in holders or None in holders:
            return False
        return len(holders) >= self.slots_of(place)

    def blocked(self, company: str) -> list[Place]:
        """The cities at which the company's routes may only end."""
        full = [
            place
            for place, holders in self._holders.items()
            if company not in holders and len(holders) >= place.stop.slots and None not in holders
        ]
        if self._slots:
            full = [place for place in full if len(self._holders[place]) >= self.slots_of(place)]
        for hex in self.closed:
            full += self.tiles[hex].cities
        return full

    def describe(self, hex: str) -> str:
        """The hex as a player would say it: "F24 Madrid"."""
        return f"{hex} {self.map.hexes[hex].name}".rstrip()

    def _place_tokens(self) -> dict[Place, Holders]:
        holders: dict[Place, Holders] = {}
        in_doubt = []
        for hex, city, company in self.tokens:
            place = self.city(hex, city)
            others = holders.get(place, ())
            holders[place] = (*others, company)
            if len(others) >= place.stop.slots or company in others:
                in_doubt.append(place)
        for place, slots in self._slots.items():
            limits.SLOTS.check(slots)
            if slots < place.stop.slots:
                raise BadInput(
                    f"city {place.city} of {place.hex} shows {place.stop.slots} slots, not {slots}"
                )
        if in_doubt and (
            mistakes := [
                each for place in dict.fromkeys(in_doubt) if (each := self._crowding(place, holders[place]))
            ]
        ):
            raise BadInput(*mistakes)
        return holders

    def _crowding(self, place: Place, holders: Holders) -> str | None:
        slots = self.slots_of(place)
        if len(holders) > slots:
            names = ", ".join(company or "neutral" for company in holders)
            return f"too many tokens in city {place.city} of {place.hex}: {names}, with room for {slots}"
        for company in holders:
            if company is not None and holders.count(company) > 1:
                return f"{company} has two tokens in city {place.city} of {place.hex}"
        return None

    def _follow(self, tokens: list[Token], new: PlacedTile) -> list[Token]:
        if not tokens:
            return []
        cities = follow_cities(self.tiles[new.hex], new)
        if cities is None:
            raise BadInput(f"tile {new.tile.name} has no city for the tokens on {new.hex}")
        moved = [token._replace(city=cities[token.city]) for token in tokens]
        # Where two of a company's cities merge, it keeps one token there.
        return [t for index, t in enumerate(moved) if t.company is None or t not in moved[:index]]

    def _nearest_city(self, hex: str) -> str:
        x, y = self.map.points[hex]
        cities = [(name, point) for name, point in self.map.points.items() if self.tiles[name].cities]
        if not cities:
            return ""
        name, _ = min(cities, key=lambda city: abs(city[1][0] - x) + abs(city[1][1] - y))
        return f"; the nearest is {self.describe(name)}"


def _read_tokens(tokens: Iterable[tuple[str, int, object]]) -> list[Token]:
    return [Token(hex, city, owner_id(company)) for hex, city, company in tokens]


def _in_order(tokens: Iterable[Token]) -> tuple[Token, ...]:
    """In one city, neutral tokens come first."""
    listed = list(tokens)
    has_neutral = None in map(_COMPANY, listed)
    listed.sort(key=(lambda token: (token.hex, token.city, token.company or "")) if has_neutral else tuple)
    return tuple(listed)


def _track_from(city: Place) -> str:
    neighbors = [hop.next_hex for hop in city.exits if hop.next_hex]
    return f"track to {' and '.join(neighbors)}" if neighbors else "no track"
