"""These rules say how a price moves on a stock market of one row or of several."""

from collections.abc import Callable
from functools import lru_cache

from titles.formats.money_rules import CLOSING, SPACE, Market

Space = tuple[int, int]
"""This is a row and a column, counted from 0 at the top left."""


class Grid:
    """This is a market's spaces. A move that has nowhere to go returns the space that it started from."""

    def __init__(self, rows: tuple[str, ...], top_goes_right: bool, is_zigzag: bool) -> None:
        self.prices: dict[Space, int] = {}
        self.zones: dict[Space, str] = {}
        for row, line in enumerate(rows):
            for column, text in enumerate(line.split()):
                if match := SPACE.fullmatch(text):
                    self.prices[row, column] = int(match[1])
                    self.zones[row, column] = match[2]
        self.is_one_row = len(rows) == 1
        self.top_goes_right = top_goes_right
        self.stride = 2 if is_zigzag else 1
        self.can_close = any(map(self.closes, self.zones))

    def is_in(self, space: Space, zone: str | None) -> bool:
        return zone is not None and zone in self.zones.get(space, "")

    def closes(self, space: Space) -> bool:
        return self.is_in(space, CLOSING)

    def highest(self, amount: int, zones: str = "") -> Space:
        """Return the best space not above the amount, or else the lowest, in any of those zones if given."""
        spaces = [space for space, its in self.zones.items() if not zones or set(zones) & set(its)]
        within = [space for space in spaces if self.prices[space] <= amount]
        return min(within, key=self.rank) if within else max(spaces, key=self.rank)

    def rank(self, space: Space) -> tuple[int, int, int]:
        """Return what sorts spaces in operating order: by price, then furthest right, then highest."""
        return -self.prices[space], -space[1], space[0]

    def up(self, space: Space) -> Space:
        row, column = space
        if self.is_one_row:
            return self._first((row, column + 1), space)
        if self.top_goes_right:
            return self._first((row - 1, column), (row + 1, column + 1), space)
        return self._first((row - 1, column), space)

    def down(self, space: Space) -> Space:
        row, column = space
        return self._first((row, column - 1) if self.is_one_row else (row + 1, column), space)

    def left(self, space: Space) -> Space:
        row, column = space
        return self._first((row, column - self.stride), (row + 1, column), space)

    def right(self, space: Space, is_barred: Callable[[Space], bool] = lambda space: False) -> Space:
        row, column = space
        beside = (row, column + self.stride)
        if beside in self.prices and not is_barred(beside):
            return beside
        return self._first((row - 1, column), space)

    def _first(self, *spaces: Space) -> Space:
        return next(space for space in spaces if space in self.prices)


@lru_cache(maxsize=64)
def grid_of(rows: tuple[str, ...], top_goes_right: bool = False, is_zigzag: bool = False) -> Grid:
    return Grid(rows, top_goes_right, is_zigzag)


def dividend_steps(market: Market, kind: str, price: int, paid: int, is_whole: bool) -> int:
    """Return how many spaces right a dividend moves the price, or -1 for one left."""
    if kind in market.never_move:
        return 0
    if not paid:
        return -1
    if kind in market.always_rise:
        return 1
    if 100 * paid < market.holds_at * price:
        return -1
    if 100 * paid < market.rises_at * price or not (is_whole or market.rises_at):
        return 0
    jumps = [jump for jump in market.jumps if jump.kind is None or kind in jump.kind]
    jumps = [jump for jump in jumps if jump.from_price <= price <= (jump.to_price or price)]
    return 1 + sum(100 * paid >= jump.at * price for jump in jumps)


def sale_steps(market: Market, seller: str, shares: int) -> int:
    """Return how many spaces a price falls on a sale by the "president", an "other" or the "company"."""
    fall = {"president": market.president_sale, "other": market.other_sale, "company": market.issue}[seller]
    if fall is None and market.falls_per_share:
        return shares
    if fall is None:
        return int(seller != "company")
    return {"per share": shares, "once": 1, "none": 0}[fall]
