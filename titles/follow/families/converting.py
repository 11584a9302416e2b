"""These rules are common to 18FL, 18GB and 18VA, whose companies grow from five shares to ten."""

from typing import ClassVar

from titles.follow.ledger import Ledger
from titles.follow.steps import Steps
from titles.rules import companies, treasury
from titles.rules.shares import TREASURY, Certificates

TEN_SHARES = (20, *[10] * 8)
LAST_CONVERSION = "5"
"""The first train of this type converts every company that is left."""


class ConvertingLedger(Ledger):
    def is_small(self, id: str) -> bool:
        return self.account(id).percents != TEN_SHARES

    def grow(self, id: str, holder: str = TREASURY) -> None:
        """Halve each certificate, and give that holder five more."""
        account = self.account(id)
        account.percents = TEN_SHARES
        account.holders = Certificates(account.holders | dict.fromkeys(range(4, 9), holder))
        company = companies.start(self.state, id)
        company.books = company.books._replace(shares=10)


class ConvertingSteps(Steps):
    ledger: ConvertingLedger
    order: ClassVar[tuple[str, ...]] = ("convert", *Steps.order)
    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | {"convert": "convert"}

    def convert(self, id: str) -> bool | None:
        state = self.state
        is_open = state.phase in treasury.treasury_rules(state).converts_in
        return is_open and not state.turn.first and self.ledger.is_small(id)
