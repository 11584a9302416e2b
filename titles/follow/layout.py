"""The tiles on the map, and what stands in each slot of their cities."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from hexgrid.board import Board, Slots, Token
from hexgrid.support.errors import BadInput
from hexgrid.upgrade import follow_cities
from titles.exports.ids import TileCopies
from titles.model.title import Title

HOME, DESTINATION = "home", "destination"


class Piece(NamedTuple):
    """A token. One of no company is neutral."""

    company: str | None
    origin: str = ""
    """HOME, DESTINATION, or the private that placed it."""


@dataclass(eq=False)
class City:
    hex: str
    number: int
    slots: list[Piece | None]
    reserved: dict[int, str] = field(default_factory=dict)
    """By slot, the company or private that it is kept for."""
    beside: list[Piece] = field(default_factory=list)
    """Tokens that fill no slot."""
    least_slots: int = 0
    """That it keeps through any upgrade."""

    def free_slot(self, company: str | None) -> int | None:
        """The one that is kept for the company, or else the first that is kept for nobody."""
        free = [slot for slot, piece in enumerate(self.slots) if piece is None]
        own = [slot for slot in free if company and self.reserved.get(slot) == company]
        return next(iter(own or [slot for slot in free if slot not in self.reserved]), None)

    def slot_of(self, company: str | None) -> int | None:
        return next(
            (slot for slot, piece in enumerate(self.slots) if piece and piece.company == company), None
        )


class Layout:
    def __init__(self, title: Title) -> None:
        self.title, self.tiles = title, Board(title.map)
        self.cities = {
            hex: [City(hex, number, [None] * city.stop.slots) for number, city in enumerate(placed.cities)]
            for hex, placed in title.map.printed.items()
            if placed.cities
        }
        self.copies = TileCopies()
        self.lifted: list[Piece] = []
        """Tokens that a lay has taken up, and that the next actions put back in this order."""
        self._board: Board | None = None

    def board(self) -> Board:
        if self._board is None:
            tokens, slots = list[Token](), list[Slots]()
            for city in self.every_city():
                owners = self._owners(city)
                outside = dict.fromkeys(piece.company for piece in city.beside if piece.company not in owners)
                tokens += [Token(city.hex, city.number, owner) for owner in (*owners, *outside)]
                if (count := len(city.slots) + len(outside)) > self.printed_slots(city):
                    slots.append(Slots(city.hex, city.number, count, len(outside)))
            self._board = self.tiles.with_pieces(tokens, slots=slots)
        return self._board

    def _owners(self, city: City) -> list[str | None]:
        """A board has one token of a company in a city. A second only fills a slot."""
        owners: list[str | None] = []
        for piece in filter(None, city.slots):
            if piece.company is None or piece.company not in owners:
                owners.append(piece.company)
            else:
                fillers = [id for id, charter in self.title.companies.items() if charter.kind == "filler"]
                owners += [filler for filler in fillers if filler not in owners][:1]
        return owners

    def printed_slots(self, city: City) -> int:
        return self.tiles.tiles[city.hex].cities[city.number].stop.slots

    def every_city(self) -> Iterator[City]:
        return (city for cities in self.cities.values() for city in cities)

    def tokens_of(self, company: str | None) -> list[tuple[City, int]]:
        """Each with its slot."""
        every = ((city, slot, piece) for city in self.every_city() for slot, piece in enumerate(city.slots))
        return [(city, slot) for city, slot, piece in every if piece and piece.company == company]

    def is_in(self, company: str | None, hex: str) -> bool:
        return any(city.slot_of(company) is not None for city in self.cities.get(hex, ()))

    def city(self, hex: str, number: int) -> City:
        return self.cities[hex][self.tiles.city(hex, number).city or 0]

    def city_called(self, id: str) -> City:
        """By the site's id, which names the tile and the city's place among the tile's parts."""
        hex, number = self.copies.find_city(self.tiles, id)
        return self.cities[hex][number]

    def reserve(self, city: City, owner: str) -> None:
        if (slot := city.free_slot(None)) is not None:
            city.reserved[slot] = owner

    def release(self, owner: str) -> None:
        for city in self.every_city():
            city.reserved = {slot: kept_for for slot, kept_for in city.reserved.items() if kept_for != owner}

    def place(self, city: City, piece: Piece, *, adding: bool = False) -> int:
        """Returns the slot. With no room, `adding` adds a slot, and otherwise it is an error."""
        slot = city.free_slot(piece.company)
        if (
            slot is None and not adding and None in city.slots
        ):  # the site let it, so the reservation has lapsed
            slot = city.slots.index(None)
        if slot is None and not adding:
            raise BadInput(f"city {city.number} of {city.hex} has no free slot on the board as followed")
        self.put(city, len(city.slots) if slot is None else slot, piece)
        return len(city.slots) - 1 if slot is None else slot

    def put(self, city: City, slot: int, piece: Piece | None) -> None:
        """In place of whatever is there. One past the last slot is a new one."""
        city.slots[slot : slot + 1] = [piece]
        if piece:
            city.reserved.pop(slot, None)
        self._board = None

    def put_beside(self, city: City, piece: Piece) -> None:
        city.beside.append(piece)
        self._board = None

    def take(self, city: City, slot: int) -> Piece:
        piece = city.slots[slot] if slot < len(city.slots) else None
        if piece is None:
            raise BadInput(f"slot {slot} of city {city.number} of {city.hex} has no token")
        self.put(city, slot, None)
        return piece

    def drop_added_slot(self, city: City) -> None:
        """If the city has one, and a slot is free."""
        slot = city.free_slot(None)
        if slot is not None and len(city.slots) > max(self.printed_slots(city), city.least_slots):
            del city.slots[slot]
            city.reserved = {
                each - 1 if each > slot else each: owner for each, owner in city.reserved.items()
            }
            self._board = None

    def clear(self, unwanted: Callable[[City, Piece], bool]) -> None:
        for city in self.every_city():
            city.slots = [None if piece and unwanted(city, piece) else piece for piece in city.slots]
            city.beside = [piece for piece in city.beside if not unwanted(city, piece)]
        self._board = None

    def lay(self, hex: str, id: str, name: str, rotation: int) -> None:
        self._change(hex, self.tiles.lay(hex, self.title.tile(name), rotation))
        self.copies.lay(hex, id)

    def lift_tile(self, hex: str) -> None:
        self._change(hex, self.tiles.lift(hex))

    def _change(self, hex: str, tiles: Board) -> None:
        old, new, before = self.tiles.tiles[hex], tiles.tiles[hex], self.cities.get(hex, [])
        heirs = follow_cities(old, new)
        if heirs is None and any(any(city.slots) for city in before):
            raise BadInput(f"tile {new.tile.name} has no city for the tokens on {hex}")
        after = [City(hex, number, [None] * city.stop.slots) for number, city in enumerate(new.cities)]
        self.tiles, self._board, self.cities[hex] = tiles, None, after
        self.copies.lift(hex)
        pairs = [(city, after[heir]) for city, heir in zip(before, heirs or (), strict=False)]
        for city, heir in pairs:
            heir.beside += city.beside
            heir.least_slots = max(heir.least_slots, city.least_slots)
            heir.slots += [None] * (heir.least_slots - len(heir.slots))
            for slot, owner in sorted(city.reserved.items()):
                free = (each for each in range(len(heir.slots)) if each not in heir.reserved)
                kept = (
                    slot
                    if slot < len(heir.slots) and slot not in heir.reserved
                    else next(free, len(heir.slots))
                )
                heir.slots += [None] * (kept + 1 - len(heir.slots))
                heir.reserved[kept] = owner
        for city, heir in pairs:
            for piece in filter(None, city.slots):
                if not old.paths and new.paths and len(after) > 1:
                    self.lifted.append(piece)
                else:
                    self.place(heir, piece, adding=True)
