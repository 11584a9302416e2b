"""These rules are common to 1849, 18Neb, 18NewEngland and 18Texas, whose companies trade their own shares."""

from typing import ClassVar

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.hooks import Family, Part
from titles.follow.ledger import Ledger
from titles.follow.steps import Steps
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY

POOL_LIMIT = 50


class IncrementalLedger(Ledger):
    def least_certificate(self, id: str, holder: str) -> int:
        """Return the percentage of the holder's smallest certificate, or 0 if it has none."""
        account = self.account(id)
        return min([account.percents[number] for number in account.holders.of(holder)], default=0)

    def may_issue(self, id: str) -> bool:
        return 0 < self.least_certificate(id, TREASURY) <= POOL_LIMIT - self.account(id).held(MARKET)

    def sell_most(self, id: str, player: str) -> int:
        """Move to the pool as much as the player may sell, and return that percentage."""
        account = self.account(id)
        if not self.state.companies[id].operated:
            return 0
        room = POOL_LIMIT - account.held(MARKET)
        if account.president == player and self.heir(id, player) and account.held(player) - room < 20:
            numbers = account.holders.of(player)
            percent = min(account.held(player), room)
        else:
            numbers = []
            for number in sorted(account.holders.of(player), key=lambda number: -account.percents[number]):
                if number != PRESIDENTS and account.worth([*numbers, number]) <= room:
                    numbers.append(number)
            percent = account.worth(numbers)
        self.to_pool(id, player, numbers, percent)
        return percent


class IssuingSteps(Steps):
    """After its trains, a company past its first turn may issue or redeem, once."""

    order: ClassVar[tuple[str, ...]] = ("track", "token", "run", "dividend", "trains", "shares")
    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | {"sell_shares": "shares", "buy_shares": "shares"}
    ledger: IncrementalLedger

    def begin(self) -> None:
        super().begin()
        self.done: tuple[str, ...] = ()
        """The company has made entries of these types in this turn."""

    def note(self, entry: Entry) -> None:
        super().note(entry)
        if entry.actor == "company" and entry.entity == self.state.to_move:
            self.done += (entry.type,)

    def shares(self, id: str) -> bool | None:
        if self.state.turn.first or "sell_shares" in self.done or "buy_shares" in self.done:
            return False
        return self.ledger.may_issue(id) or self.may_redeem(id)

    def may_redeem(self, id: str) -> bool | None:
        percent = self.ledger.least_certificate(id, MARKET)
        price = self.ledger.price(id)
        if percent and price:
            return self.affords(id, price * percent // 10)
        if percent:
            return None
        return False


class Incremental(Family):
    ledger_type: ClassVar[type[Ledger]] = IncrementalLedger

    def before(self, entry: Entry) -> Part | None:
        """A company with no run has had its price moved by the time that it trades in shares or bonds."""
        state = self.state
        is_trade = entry.type in ("buy_shares", "sell_shares", "take_loan", "payoff_loan")
        if is_trade and entry.entity == state.to_move and state.steps.is_past("dividend"):
            rounds.share_out(state)
        return None
