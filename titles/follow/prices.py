"""The shares that have been sold, and the lowest that each price can be, which tells who may have closed.

Every fall that the log allows is taken, and only those rises that it proves.
"""

from collections import defaultdict

from hexgrid.support.errors import BadInput, quote
from titles.exports.entries import Entry
from titles.formats.following_rules import Following, Market

CLOSING, GAP = 0, 1
SHARE, PRESIDENCY = 10, 20  # percent


class Prices:
    MAX_FALL = 100

    def __init__(self, rules: Following) -> None:
        self.float_percent = rules.float_percent
        self.market = rules.market or Market(())
        self.spaces: dict[str, tuple[int, int]] = {}
        self.sold_at_par: dict[str, int] = {}
        self.certificates: dict[str, set[str]] = defaultdict(set)
        self.in_market: dict[str, None] = {}

    def forget(self, company: str | None) -> None:
        for known in (self.sold_at_par, self.certificates, self.in_market):
            known.pop(company or "", None)

    def is_parred(self, company: str) -> bool:
        return company in self.sold_at_par

    def has_floated(self, company: str) -> bool:
        sold = self.sold_at_par.get(company, 0) + SHARE * len(self.certificates[company])
        return self.is_parred(company) and sold >= self.float_percent

    def par(self, company: str, entry: Entry, first_par_shares: int) -> None:
        self.sold_at_par[company] = PRESIDENCY + (0 if self.sold_at_par else SHARE * first_par_shares)
        if self.market.rows:
            figures = entry.text("share_price").split(",")
            if len(figures) != 3 or not all(each.isascii() and each.isdigit() for each in figures[1:]):
                raise BadInput(
                    f"share_price: expected price,row,column, not {quote(entry.text('share_price'))}"
                )
            self.spaces[company] = int(figures[1]), int(figures[2])

    def buy(self, company: str, certificate: str) -> None:
        self.certificates[company].add(certificate)

    def sell(self, company: str, entry: Entry) -> None:
        self.in_market[company] = None
        percent = entry.number("percent") if entry.given("percent") else 0
        if entry.actor == "player" or self.market.falls_per_share:
            self.fall(company, max(len(entry.shares()), percent // SHARE))

    def end_stock_round(self) -> list[str]:
        """Return the companies whose price falls for having shares in the market."""
        falling = list(self.in_market) if self.market.falls_in_market else []
        for company in falling:
            self.fall(company, 1)
        return falling

    def is_closing(self, company: str) -> bool:
        return company in self.spaces and self._price(*self.spaces[company]) == CLOSING

    def survive(self, company: str) -> None:
        """Move the price off the closing spaces, since the company has not closed after all."""
        while self.is_closing(company) and self._move(company, (0, 1), (-1, 0)):
            pass

    def fall(self, company: str, shares: int) -> None:
        step = (1, 0) if len(self.market.rows) > 1 else (0, -1)
        for _ in range(min(shares, len(self.market.rows)) if self.market.falls_per_share else 1):
            self._move(company, step)

    def pay(self, company: str, paid: int, in_full: bool) -> None:
        if company not in self.spaces:
            return
        price = self._price(*self.spaces[company])
        if paid and (in_full or self.market.rises_at) and 100 * paid >= self.market.rises_at * price:
            self._move(company, (0, 1), (-1, 0))
        elif not paid or 100 * paid < self.market.holds_at * price:
            self._move(company, (0, -1), (1, 0))

    def _price(self, row: int, column: int) -> int:
        rows = self.market.rows
        return rows[row][column] if 0 <= row < len(rows) and 0 <= column < len(rows[row]) else GAP

    def _move(self, company: str, *steps: tuple[int, int]) -> bool:
        """Take the first of these steps that stays on the market."""
        if company not in self.spaces:
            return False
        row, column = self.spaces[company]
        for down, right in steps:
            if self._price(row + down, column + right) != GAP:
                self.spaces[company] = row + down, column + right
                return True
        return False
