"""The lowest that each share price can be, which tells who may have closed.

Every fall that the log allows is taken, and only those rises that it proves.
"""

from hexgrid.support.errors import BadInput, quote
from titles.formats.following_rules import Market

CLOSING, GAP = 0, 1


class Prices:
    def __init__(self, market: Market) -> None:
        self.market = market
        self.spaces: dict[str, tuple[int, int]] = {}
        """By company: its row and column."""

    def par(self, company: str, space: str) -> None:
        """`space` is as the site writes it: price, row and column."""
        figures = space.split(",")
        if len(figures) != 3 or not all(each.isascii() and each.isdigit() for each in figures[1:]):
            raise BadInput(f"share_price: expected a price, a row and a column, but got {quote(space)}")
        self.spaces[company] = int(figures[1]), int(figures[2])

    def is_closing(self, company: str) -> bool:
        return company in self.spaces and self._price(*self.spaces[company]) == CLOSING

    def survive(self, company: str) -> None:
        """The company has not closed after all."""
        while self.is_closing(company) and self._move(company, (0, 1), (-1, 0)):
            pass

    def sell(self, company: str, shares: int) -> None:
        step = (1, 0) if len(self.market.rows) > 1 else (0, -1)
        for _ in range(min(shares, len(self.market.rows)) if self.market.falls_per_share else 1):
            self._move(company, step)

    def pay(self, company: str, paid: int, in_full: bool) -> None:
        if company not in self.spaces:
            return
        price, market = self._price(*self.spaces[company]), self.market
        if paid and (in_full or market.rises_at) and 100 * paid >= market.rises_at * price:
            self._move(company, (0, 1), (-1, 0))
        elif not paid or 100 * paid < market.holds_at * price:
            self._move(company, (0, -1), (1, 0))

    def _price(self, row: int, column: int) -> int:
        rows = self.market.rows
        return rows[row][column] if 0 <= row < len(rows) and 0 <= column < len(rows[row]) else GAP

    def _move(self, company: str, *steps: tuple[int, int]) -> bool:
        """By the first of these steps that stays on the market."""
        for down, right in steps if company in self.spaces else ():
            row, column = self.spaces[company]
            if self._price(row + down, column + right) != GAP:
                self.spaces[company] = row + down, column + right
                return True
        return False
