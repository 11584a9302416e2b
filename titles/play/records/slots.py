"""Tracks which slot of a city holds each token, as the site numbers them."""

from hexgrid.board import Board
from hexgrid.upgrade import follow_cities
from titles.play.core.state import State

City = tuple[str, int]
NEUTRAL = ""


class TokenSlots:
    """Follows a game from state to state. A slot that a token has left stays where it is, as None."""

    def __init__(self, board: Board) -> None:
        self._slots = _holders(board)
        self._taken_over: list[tuple[City, str]] = []

    def slot_of(self, city: City, company: str) -> int:
        return self._slots[city].index(company)

    def first_free(self, city: City) -> int:
        return [*self._slots.get(city, ()), None].index(None)

    def follow(self, before: State, after: State) -> None:
        if after.board is not before.board:
            for hex in {hex for hex, _ in self._slots}:
                if after.board.tiles[hex] is not before.board.tiles[hex]:
                    self._upgrade(hex, before.board, after.board)
            now = _holders(after.board)
            for city in self._slots.keys() | now.keys():
                self._update(city, now.get(city, []), before, after)
        # Tokens that are taken over stay in their slots until the buyer has lifted any that it may not keep.
        if self._taken_over and not any(step.lifts_tokens for step in after.steps):
            for city, company in self._taken_over:
                if company in self._slots.get(city, ()):
                    self._slots[city][self.slot_of(city, company)] = None
                    self._place(city, company)
            self._taken_over.clear()

    def _upgrade(self, hex: str, before: Board, after: Board) -> None:
        """The gaps close up, and the order is kept."""
        followed = follow_cities(before.tiles[hex], after.tiles[hex]) or []
        old = [self._slots.pop((hex, number), []) for number in range(len(followed))]
        for holders, number in zip(old, followed, strict=True):
            new = self._slots.setdefault((hex, number), [])
            new += [holder for holder in holders if holder is not None and holder not in new]

    def _update(self, city: City, holders: list[str | None], before: State, after: State) -> None:
        slots = self._slots.setdefault(city, [])
        came = [holder for holder in holders if holder not in slots]
        for slot, holder in enumerate(slots):
            if holder is None or holder in holders:
                continue
            # Where both companies were in the city, the buyer's own token is the one that becomes a spare.
            gainers = (name for name in holders if _gained(name, before, after))
            buyer = came.pop() if came else next(gainers, None)
            if buyer is not None and buyer in slots:
                slots[slots.index(buyer)] = None
            slots[slot] = buyer
            if buyer is not None:
                self._taken_over.append((city, buyer))
        for holder in came:
            self._place(city, holder)

    def _place(self, city: City, company: str | None) -> None:
        slot = self.first_free(city)
        self._slots[city][slot : slot + 1] = [company]


def _holders(board: Board) -> dict[City, list[str | None]]:
    holders: dict[City, list[str | None]] = {}
    for hex, city, company in board.tokens:
        holders.setdefault((hex, city), []).append(company or NEUTRAL)
    return holders


def _gained(company: str | None, before: State, after: State) -> bool:
    """Say whether it has taken another company over."""
    if company not in before.companies or company not in after.companies:
        return False
    return after.companies[company].takeovers > before.companies[company].takeovers
