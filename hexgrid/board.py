"""A board is a map with tiles and tokens on it."""

import operator
from array import array
from bisect import insort
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, Self

from hexgrid.company import owner_id
from hexgrid.coordinates import Layout
from hexgrid.language import parse_tile
from hexgrid.map import Hex, Map
from hexgrid.placed import CODES_PER_HEX, Hop, Lay, Place, PlacedTile
from hexgrid.standard import read_tile
from hexgrid.support import limits
from hexgrid.support.errors import BadInput, at
from hexgrid.support.parcels import Recipe
from hexgrid.tile import Tile
from hexgrid.upgrade import follow_cities

_HEX = operator.attrgetter("hex")

Holders = tuple[str | None, ...]
TileKey = tuple[str, str, str, str, int]


class Token(NamedTuple):
    """`city` counts the tile's cities from 0. A token of no company is neutral: it never blocks."""

    hex: str
    city: int
    company: str | None


class Slots(NamedTuple):
    """This city has more slots than its tile shows."""

    hex: str
    city: int
    slots: int
    outside: int = 0  # how many hold a token that stands beside the city, and so takes no slot of its tile


@dataclass(frozen=True)
class Board:
    """A board is immutable, and is checked when made. The order of its lays and tokens means nothing.

    >>> import bestrun
    >>> board = bestrun.Board.from_hexes("flat", {"A1": "city", "A3": ""})
    >>> board.place_token("A1", "VR").lay("A1", "city=revenue:20;path=a:0,b:_0").tokens
    (Token(hex='A1', city=0, company='VR'),)
    """

    map: Map
    lays: tuple[Lay, ...] = ()
    tokens: tuple[Token, ...] = ()
    closed: frozenset[str] = frozenset()
    """The cities of these hexes, such as mountain passes yet to be opened, count as full."""
    slots: tuple[Slots, ...] = ()
    tiles: Mapping[str, PlacedTile] = field(init=False, compare=False, repr=False)
    rows: "array[int]" = field(init=False, compare=False, repr=False)
    """The kernels read the board as this: by hex, the row of its shape in the map's table."""
    cache: dict[object, Any] = field(init=False, compare=False, repr=False)
    """This keeps what has been derived from the board for some company, such as its network."""
    inherited: dict[object, Any] = field(init=False, compare=False, repr=False)
    """A trace starts from these, the networks last traced on this board or one that it was made from."""
    _holders: dict[Place, Holders] = field(init=False, compare=False, repr=False)
    _slots: dict[Place, int] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        lays = sorted(self.lays, key=_HEX)
        laid = {hex: self.map.placed_tile(hex, tile, rotation) for hex, tile, rotation in lays}
        if len(laid) < len(lays):
            counts = Counter(map(_HEX, lays))
            raise BadInput(*(f"{hex} is given two tiles" for hex in laid if counts[hex] > 1))
        self._set_tiles(laid)
        self._set_pieces(_read_tokens(self.tokens), self.closed, self.slots)

    @classmethod
    def with_tiles(cls, board_map: Map, laid: dict[str, PlacedTile]) -> Self:
        """Return a board with nothing on it but these tiles, by hex, which the map has checked already."""
        board = object.__new__(cls)
        vars(board).update(map=board_map, tokens=(), closed=cls.closed, slots=(), _holders={}, _slots={})
        board._set_tiles(laid)
        return board

    @classmethod
    def from_keys(
        cls,
        board_map: Map,
        keys: Iterable[TileKey],
        tokens: Iterable[Token],
        closed: Iterable[str],
        slots: Iterable[Slots],
    ) -> Self:
        """Return the board whose laid tiles have these keys, which may come from another process."""
        board = cls.with_tiles(board_map, board_map.placed_by_keys(keys))
        board._set_pieces(tokens, closed, slots)
        return board

    def _set_tiles(self, laid: dict[str, PlacedTile]) -> None:
        rows = self.map.printed_rows[:]
        for placed in laid.values():
            rows[placed.number] = placed.row
        lays = tuple([laid[hex].lay for hex in sorted(laid)])
        vars(self).update(lays=lays, tiles=self.map.printed | laid, rows=rows, cache={}, inherited={})

    def _set_pieces(self, tokens: Iterable[Token], closed: Iterable[str], slots: Iterable[Slots]) -> None:
        """Finish making a board, once its tiles lie. In one city, neutral tokens come first."""
        own = vars(self)
        listed = list(tokens)
        try:
            listed.sort()
        except TypeError:  # a neutral token shares a city
            listed.sort(key=lambda token: (token.hex, token.city, token.company or ""))
        own["tokens"] = tuple(listed)
        own["closed"] = frozenset(closed) or Board.closed
        own["slots"] = tuple(sorted(slots))
        own["_slots"] = {self.city(hex, city): count for hex, city, count, _ in self.slots}
        own["_holders"] = self._find_holders()
        for hex in self.closed:
            self.city(hex, 0)

    def _copy(self) -> Self:
        """Copy it with no checks, which would be most of the cost of a lay."""
        board = object.__new__(type(self))
        vars(board).update(vars(self), cache={}, inherited=self.inherited.copy())
        return board

    def __reduce__(self) -> Recipe:
        """Plain tuples pickle several times as fast as tiles and named tuples do."""
        keys = [self.tiles[lay[0]].key for lay in self.lays]
        return _unpickled, (self.map, keys, list(map(tuple, self.tokens)), self.closed, self.slots)

    @classmethod
    def from_hexes(
        cls, layout: Layout, hexes: Mapping[str, str | Tile], names: Mapping[str, str] | None = None
    ) -> Self:
        """Return an empty board, from what is printed on each hex: a tile string, or a `Tile`."""
        printed = []
        for hex, tile in hexes.items():
            with at(f"hex {hex}"):
                parsed = tile if isinstance(tile, Tile) else parse_tile(tile, hex, "white")
            printed.append(Hex(hex, parsed, (names or {}).get(hex, "")))
        return cls(Map(layout, printed))

    def lay(self, hex: str, tile: Tile | str | int, rotation: int = 0) -> Self:
        """Return a board with a `Tile`, a standard tile or a tile string on the hex.

        Tokens follow their city's track.
        """
        new = self.map.placed_tile(hex, read_tile(tile), rotation)
        lays = [lay for lay in self.lays if lay.hex != hex]
        insort(lays, new.lay, key=_HEX)
        return self._with_tile(new, lays)

    def lift(self, hex: str) -> Self:
        """Return a board with the hex as it is printed."""
        printed = self.map.printed[self.map.hex(hex).id]
        return self._with_tile(printed, [lay for lay in self.lays if lay.hex != hex])

    def without_track(self, hex: str) -> Self:
        """Return a board on which to trace a company that may not use that hex, which has no city."""
        key = ("without track", hex)
        if key not in self.cache:
            self.cache[key] = self._with_tile(self.map.blank(hex), list(self.lays))
        board: Self = self.cache[key]
        return board

    def _with_tile(self, new: PlacedTile, lays: list[Lay]) -> Self:
        board = self._copy()
        hex = new.hex
        vars(board).update(lays=tuple(lays), tiles={**self.tiles, hex: new}, rows=self.rows[:])
        board.rows[new.number] = new.row
        if self.tiles[hex].cities and hex in self.hexes_with_pieces():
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
            board._set_pieces([*staying, *moved], self.closed, slots)
        return board

    def hexes_with_pieces(self) -> set[str]:
        """Return the hexes that have a token or an added slot, or are closed."""
        return {*map(_HEX, self.tokens), *map(_HEX, self.slots), *self.closed}

    def for_kernels(self, laid: Iterable[PlacedTile]) -> Self:
        """Return a stand-in for the board with these tiles laid, on hexes that have no pieces.

        Only what the kernels read is true of it: `rows`, `homes` and `blocked`.
        """
        board = object.__new__(type(self))
        vars(board).update(map=self.map, rows=self.rows[:], cache=self.cache, _holders=self._holders)
        vars(board).update(tiles=self.tiles, closed=self.closed, _slots=self._slots)
        for placed in laid:
            board.rows[placed.number] = placed.row
        return board

    def with_pieces(
        self,
        tokens: Iterable[Token] | None = None,
        closed: Iterable[str] | None = None,
        slots: Iterable[Slots] | None = None,
    ) -> Self:
        """Return a board with the same tiles, and with these in place of its own."""
        board = self._copy()
        board._set_pieces(
            self.tokens if tokens is None else tokens,
            self.closed if closed is None else closed,
            self.slots if slots is None else slots,
        )
        return board

    def place_token(self, hex: str, company: str | int | None, city: int | None = None) -> Self:
        """Return a board with one more token. `city` is needed only where the hex has several."""
        if city is None:
            city = self.only_city(hex)
        return self.with_pieces((*self.tokens, Token(hex, operator.index(city), owner_id(company))))

    def without_tokens(self, tokens: Iterable[tuple[str, int, str | int | None]]) -> Self:
        gone = set(_read_tokens(tokens))
        return self.with_pieces(token for token in self.tokens if token not in gone) if gone else self

    def add_slot(self, hex: str, city: int | None = None) -> Self:
        """Return a board on which the city has one more slot, which it keeps when its tile is upgraded."""
        if city is None:
            city = self.only_city(hex)
        place = self.city(hex, city)
        others = [each for each in self.slots if (each.hex, each.city) != (hex, city)]
        return self.with_pieces(
            slots=[*others, Slots(hex, city, self.slots_of(place) + 1, self.beside(place) + 1)]
        )

    def close_pass(self, hex: str) -> Self:
        """Return a board on which the hex's pass or city counts as full, so that no route runs through it."""
        return self.with_pieces(closed=self.closed | {hex})

    def open_pass(self, hex: str) -> Self:
        self.city(hex, 0)
        return self.with_pieces(closed=self.closed - {hex})

    def city(self, hex: str, number: int) -> Place:
        cities = (self.tiles.get(hex) or self.tiles[self.map.hex(hex).id]).cities
        if 0 <= number < len(cities):
            return cities[number]
        if not cities:
            raise BadInput(f"{hex} has no city{self._nearest_city(hex)}")
        have = "only city 0" if len(cities) == 1 else f"cities 0 to {len(cities) - 1}"
        raise BadInput(f"{hex} has no city {number}; it has {have}")

    def only_city(self, hex: str) -> int:
        """Return the number of the hex's one city. Refuses to guess between several."""
        self.city(hex, 0)
        cities = self.tiles[hex].cities
        if len(cities) > 1:
            choices = ", ".join(f"{city.city} ({_track_from(city)})" for city in cities)
            raise BadInput(f"{hex} has {len(cities)} cities; say which: {choices}")
        return 0

    def hops(self, codes: Iterable[int]) -> list[Hop]:
        """Return the hops that the kernels name by these codes."""
        names = self.map.names
        return [self.tiles[names[code // CODES_PER_HEX]].hops[code % CODES_PER_HEX] for code in codes]

    def places(self, codes: Iterable[int]) -> list[Place]:
        """Return the stops that the kernels name so, but for those that stand for a change of gauge."""
        names = self.map.names
        keys = [divmod(code, CODES_PER_HEX) for code in codes]
        return [self.tiles[names[hex]].places[stop] for hex, stop in keys if hex < len(names)]

    def holders(self, place: Place) -> Holders:
        return self._holders.get(place, ())

    def homes(self, company: str) -> Sequence[Place]:
        """Return the cities that hold the company's token."""
        homes: list[Place] | None = self.cache.get(key := ("homes", company))
        if homes is None:  # one solve asks for every route and rule
            homes = self.cache[key] = [place for place, held in self._holders.items() if company in held]
            if company == self.map.neutral:
                homes += [city for city, held in self._holders.items() if None in held and city not in homes]
        return homes

    def slots_of(self, place: Place) -> int:
        return self._slots.get(place, place.stop.slots)

    def beside(self, place: Place) -> int:
        """Return how many of the city's tokens stand beside it."""
        return sum(each.outside for each in self.slots if each[:2] == (place.hex, place.city))

    def has_room(self, place: Place) -> bool:
        return place.hex not in self.closed and len(self.holders(place)) < self.slots_of(place)

    def blocks(self, place: Place, company: str) -> bool:
        """Return whether the company's routes may only end at this stop."""
        if place.city is None:
            return place.kind == "offboard"
        held = self._holders.get(place)
        is_full = held and company not in held and None not in held and len(held) >= self.slots_of(place)
        return bool(is_full) or place.hex in self.closed

    def blocked(self, company: str) -> Sequence[Place]:
        """Return the cities at which the company's routes may only end."""
        full: list[Place] | None = self.cache.get(key := ("blocked", company))
        if full is None:
            holders = self._holders
            full = [
                place
                for place, held in holders.items()
                if len(held) >= place.stop.slots and company not in held and None not in held
            ]
            if self._slots:
                full = [place for place in full if len(holders[place]) >= self.slots_of(place)]
            for hex in self.closed:
                full += self.tiles[hex].cities
            self.cache[key] = full
        return full

    def describe(self, hex: str) -> str:
        """Name the hex as a player would: "F24 Madrid"."""
        return f"{hex} {self.map.hexes[hex].name}".rstrip()

    def _find_holders(self) -> dict[Place, Holders]:
        holders: dict[Place, Holders] = {}
        in_doubt = {}
        tiles = self.tiles
        for hex, city, company in self.tokens:
            cities = tiles[hex].cities if hex in tiles else ()
            place = cities[city] if 0 <= city < len(cities) else self.city(hex, city)
            if place not in holders and place.stop.slots:
                holders[place] = _alone(company)
                continue
            others = holders.get(place, ())
            holders[place] = (*others, company)
            if len(others) >= place.stop.slots or company in others:
                in_doubt[place] = holders[place]
        for place, slots in self._slots.items():
            if limits.SLOTS.check(slots) < (shown := place.stop.slots):
                raise BadInput(f"city {place.city} of {place.hex} shows {shown} slots, not {slots}")
        if mistakes := list(filter(None, map(self._crowding, in_doubt, in_doubt.values()))):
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


def _unpickled(board_map: Map, keys: list[TileKey], tokens: list[Any], *rest: Any) -> Board:
    return Board.from_keys(board_map, keys, map(Token._make, tokens), *rest)


@lru_cache(maxsize=1024)
def _alone(company: str | None) -> Holders:
    """Return one tuple for all boards, which would otherwise give the garbage collector one for each city."""
    return (company,)


def _read_tokens(tokens: Iterable[tuple[str, int, object]]) -> list[Token]:
    return [Token(hex, city, owner_id(company)) for hex, city, company in tokens]


def _track_from(city: Place) -> str:
    neighbors = [hop.next_hex for hop in city.exits if hop.next_hex]
    if not neighbors:
        return "no track"
    return f"track to {' and '.join(neighbors)}"
