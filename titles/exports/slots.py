"""Follows which slot of its city each token stands in, which the site's log names and a board does not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from hexgrid.board import Board, Token
from hexgrid.upgrade import follow_cities

City = tuple[str, int]
NEUTRAL = ""


class SlotOrder:
    """A token takes the first free slot that is not kept, or the slot of the token that it replaces."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._slots: dict[City, list[str | None]] = defaultdict(list)

    def token_in(self, city: City, slot: int) -> Token | None:
        slots = self._slots[city]
        holder = slots[slot] if -len(slots) <= slot < len(slots) else None
        return None if holder is None else Token(*city, holder or None)

    def follow(self, board: Board, kept: Callable[[], Iterable[City]]) -> None:
        """Catch up with the board. `kept` gives a city for each slot that waits for a home token."""
        before = self._board
        self._board = board
        if board.tokens is before.tokens:
            return
        gone = Counter(before.tokens) - Counter(board.tokens)
        came = Counter(board.tokens) - Counter(before.tokens)
        for hex in {
            token.hex for token in before.tokens if board.tiles[token.hex] is not before.tiles[token.hex]
        }:
            heirs = follow_cities(before.tiles[hex], board.tiles[hex]) or []
            old = [(heir, self._slots.pop((hex, city), [])) for city, heir in enumerate(heirs)]
            moved = [
                Token(hex, heir, each or None) for heir, slots in old for each in slots if each is not None
            ]
            now = Counter(token for token in board.tokens if token.hex == hex)
            gone = Counter(token for token in gone.elements() if token.hex != hex)
            came = Counter(token for token in came.elements() if token.hex != hex) + (
                Counter(moved) & now | now
            )
        for token in gone.elements():
            slots = self._slots[token[:2]]
            heir = next((each for each in came.elements() if each[:2] == token[:2]), None)
            slots[slots.index(token.company or NEUTRAL)] = heir and (heir.company or NEUTRAL)
            came -= Counter(filter(None, [heir]))
        waiting = Counter(kept() if came else ())
        for token in came.elements():
            slots = self._slots[token[:2]]
            slots += [None] * (waiting[token[:2]] + 1)
            slots[[n for n, each in enumerate(slots) if each is None][waiting[token[:2]]]] = (
                token.company or NEUTRAL
            )
        for slots in self._slots.values():
            while slots and slots[-1] is None:
                slots.pop()
