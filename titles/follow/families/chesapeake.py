"""18Chesapeake has rules of its own for the shares of two players."""

from titles.exports.entries import Entry
from titles.follow.hooks import Family
from titles.follow.ledger import Ledger
from titles.rules.shares import MARKET, OUT_OF_PLAY, TREASURY

LARGE_PRESIDENCY = (30, *[10] * 7)


class ChesapeakeLedger(Ledger):
    @property
    def is_for_two(self) -> bool:
        return len(self.seats) == 2

    def certificates(self, id: str) -> tuple[int, ...]:
        """The first company to start is the one that comes with a private, and is as usual."""
        if self.is_for_two and any(account.par for account in self.accounts.values()):
            return LARGE_PRESIDENCY
        return super().certificates(id)

    def float(self, id: str) -> None:
        super().float(id)
        account = self.account(id)
        if self.is_for_two:
            account.give(account.holders.of(TREASURY), MARKET)

    def buy(self, id: str, entry: Entry) -> None:
        """A purchase from the pool by anyone but the president takes another share out of play."""
        account = self.account(id)
        holders = [account.holders[number] for number in self.numbers(id, entry)]
        takes_another = self.is_for_two and account.floated and entry.entity != account.president
        super().buy(id, entry)
        # The log does not say which share went out, so one that is named after all stands for another.
        account.hand_over(MARKET, OUT_OF_PLAY, account.share * (takes_another + holders.count(OUT_OF_PLAY)))


class Chesapeake(Family):
    ledger_type = ChesapeakeLedger
