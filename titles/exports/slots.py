"""Follows which slot of its city each token stands in, which the site's log names and a board does not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from hexgrid.board import Board, Token
from hexgrid.upgrade import follow_cities

City = tuple[str, int]
NEUTRAL = ""


class SlotOrder:
    """A token takes the first free slot that is not kept, or the slot of the token that it replaces."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._slots: dict[City, list[str | None]] = defaultdict(list)
        self._put_off: list[tuple[Board, Callable[[], Iterable[City]]]] = []

    def token_in(self, city: City, slot: int) -> Token | None:
        slots = self._slots[city]
        holder = slots[slot] if -len(slots) <= slot < len(slots) else None
        return None if holder is None else Token(*city, holder or None)

    def slot_of(self, city: City, company: str | None) -> int:
        """Return the slot of the company's token, or for None the first that is free."""
        return [*self._slots[city], None].index(company)

    def move_up(self, token: Token) -> None:
        """Put the token, if it is still there, in the first free slot of its city."""
        if token in self._board.tokens:
            self._slots[token[:2]][self.slot_of(token[:2], token.company or NEUTRAL)] = None
            self._place(token, 0)

    def follow_later(self, board: Board, kept: Callable[[], Iterable[City]]) -> None:
        """Keep the board for the next `follow`, which most games never need."""
        self._put_off.append((board, kept))

    def follow(self, board: Board, kept: Callable[[], Iterable[City]] = tuple) -> list[Token]:
        """Catch up with the board, and return the tokens that have replaced others.

        `kept` gives a city for each slot that waits for a home token.
        """
        for earlier in self._put_off:
            self._step(*earlier)
        self._put_off.clear()
        return self._step(board, kept)

    def _step(self, board: Board, kept: Callable[[], Iterable[City]]) -> list[Token]:
        before = self._board
        self._board = board
        if board.tokens is before.tokens:
            return []
        hexes = {
            token.hex for token in before.tokens if board.tiles[token.hex] is not before.tiles[token.hex]
        }
        stayed = Counter(token for token in before.tokens if token.hex not in hexes)
        now = Counter(board.tokens)
        moved = Counter(token for hex in hexes for token in self._lift(before, hex))
        came = list(((moved & now | now) - stayed).elements())  # those that an upgrade moved keep their order
        heirs = []
        for token in (stayed - now).elements():
            slot = self.slot_of(token[:2], token.company or NEUTRAL)
            self._slots[token[:2]][slot] = None
            if heir := next((each for each in came if each[:2] == token[:2]), None):
                self._slots[token[:2]][slot] = heir.company or NEUTRAL
                came.remove(heir)
                heirs.append(heir)
        waiting = Counter(kept() if came else ())
        for token in came:
            self._place(token, waiting[token[:2]])
        for slots in self._slots.values():
            while slots and slots[-1] is None:
                slots.pop()
        return heirs

    def _lift(self, before: Board, hex: str) -> Iterator[Token]:
        """Empty the slots of an upgraded hex, and yield its tokens in order, each in its new city."""
        for city, heir in enumerate(follow_cities(before.tiles[hex], self._board.tiles[hex]) or []):
            holders = self._slots.pop((hex, city), [])
            yield from [Token(hex, heir, each or None) for each in holders if each is not None]

    def _place(self, token: Token, kept: int) -> None:
        slots = self._slots[token[:2]]
        slots += [None] * (kept + 1)
        free = [slot for slot, holder in enumerate(slots) if holder is None]
        slots[free[kept]] = token.company or NEUTRAL
