"""1856's money: capital by the date of par, loans, and the shares of the government railway."""

from collections import Counter
from typing import ClassVar

from titles.exports.entries import Entry
from titles.follow.accounts import Account
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.steps import Steps
from titles.model.state import Moment
from titles.rules import trains
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY, Certificates
from titles.rules.state_railway import state_railway

RECKONING = "6"
"""The first train of this type calls in the loans, and begins the phase of the same name."""
TO_START = {"2": 20, "3": 30, "4": 40, "5": 50}
"""While the bank's next train is of this type, a company starts with this percentage sold."""
ESCROW_TRAINS = ("2", "3", "4")
RIGHTS = {"Tunnel Token": "SCFTC", "Bridge Token": "NFSBC"}
"""The price of each right goes to the owner of that private."""
RIGHT_PRICE = 50
SECOND_ISSUE = range(20, 30)
"""The site gives these numbers to the government railway's further certificates."""


class CanadaLedger(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.railway = state_railway(state)
        self.escrow: dict[str, int] = {}
        """The bank holds this for each company that waits to reach its destination."""
        self.connected: set[str] = set()
        self.owes_interest = False
        self.may_borrow = False
        self.is_frozen = True
        """The government railway has yet to own a permanent train."""

    def after(self, moment: Moment) -> None:
        super().after(moment)
        state = self.state
        if moment.on == "start of turn" and moment.company:
            self.owes_interest = True
            self.may_borrow = True
            self.account(moment.company).floated |= self.is_parred(moment.company)
        elif moment.on == "train" and self.knows_prices:  # a company that had sold enough may now fall short
            state.order = tuple(id for id in state.order if id in state.had_turn or self.has_floated(id))

    def before(self, entry: Entry) -> None:
        super().before(entry)
        if entry.type == "destination_connection":
            for id in entry.companies():
                self.connected.add(id)
                self.pay(id, self.escrow.pop(id, 0))
        elif entry.type == "special_buy":
            self.charge(entry.entity, RIGHT_PRICE)
            self.pay(self.state.private_owner(RIGHTS.get(entry.given("description") or "", "")), RIGHT_PRICE)

    # Capital

    def _next_type(self) -> str:
        card = trains.next_train(self.state)
        return card.type if card else ""

    def par(self, id: str, entry: Entry) -> None:
        if self._next_type() in TO_START:
            self.account(id).capitalisation = "incremental"
        if self._next_type() in ESCROW_TRAINS and id not in self.connected:
            self.escrow[id] = 0
        super().par(id, entry)

    def pay_for_unsold(self, id: str, percent: int) -> None:
        account = self.account(id)
        if id in self.escrow and account.held(TREASURY) <= 50:
            self.escrow[id] += (account.par or 0) * percent // account.share
        else:
            super().pay_for_unsold(id, percent)

    def has_floated(self, id: str) -> bool:
        """Say whether the company has started, or would if its turn came now."""
        account = self.account(id)
        needed = TO_START.get(self._next_type(), self.floats_at(id))
        return account.floated or (self.is_parred(id) and 100 - account.held(TREASURY) >= needed)

    # Loans

    def loans(self, id: str) -> int:
        return self.state.companies[id].books.loans or 0

    def loans_allowed(self, id: str) -> int:
        account = self.account(id)
        return (100 - account.held(TREASURY) - account.held(MARKET)) // account.share

    def loan_limit(self, id: str) -> int | None:
        if not self.knows_holders:
            return None
        if self.state.has_reached(RECKONING):
            return 0
        return self.loans_allowed(id)

    def credit(self, id: str) -> int:
        """Return what a loan would bring the company to move, or 0 if it may take none."""
        if (
            not self.may_borrow
            or self.state.has_reached(RECKONING)
            or self.loans(id) >= self.loans_allowed(id)
        ):
            return 0
        return self.state.rules.treasury.loan - self.state.rules.treasury.interest * (not self.owes_interest)

    def borrow(self, id: str, count: int) -> None:
        super().borrow(id, count)
        self.may_borrow = False
        if count > 0 and not self.owes_interest:
            self.charge(id, self.state.rules.treasury.interest)

    def pay_interest(self, id: str) -> None:
        """Take the interest from the treasury in whole tens, and then from the revenue."""
        self.owes_interest = False
        owed = self.state.rules.treasury.interest * self.loans(id)
        if (cash := self.cash(id)) is not None:
            paid = min(owed, cash - cash % 10)
            self.charge(id, paid)
            self.state.revenue = max(self.state.revenue - (owed - paid), 0)
        elif owed:
            self.lose_prices(f"{id}'s interest may take all its revenue")

    def call_in(self, id: str, count: int) -> None:
        """Repay that many loans. The president adds what the treasury lacks."""
        if count > 0:
            self.pay(id, max(count * self.state.rules.treasury.loan - (self.cash(id) or 0), 0))
            self.borrow(id, -count)

    def repay_all_possible(self) -> None:
        for id in self.state.companies:
            cash = self.cash(id)
            if cash is None and self.loans(id):
                self.lose_all(f"{id} repays what it can of its loans")
            self.call_in(id, min(self.loans(id), (cash or 0) // self.state.rules.treasury.loan))

    # The government railway

    def move(self, id: str, way: str, steps: int = 1) -> None:
        if id != self.railway or not self.is_frozen:
            super().move(id, way, steps)

    def buy(self, id: str, entry: Entry) -> None:
        """If the president has only half the certificate, the first holder to buy gets the whole instead."""
        account = self.account(id)
        buyer = self.buyer(entry)
        if account.percents[PRESIDENTS] > account.share or not account.held(buyer):
            super().buy(id, entry)
            return
        account.hand_over(buyer, account.president or MARKET, account.share)
        account.give([PRESIDENTS], buyer)
        account.percents = (2 * account.share, *account.percents[1:])

    def form_railway(self, parts: list[Account], first: str | None) -> None:
        """Exchange the parts' shares two for one, round the table from that player, and set the price."""
        seat = self.seats.index(first) if first in self.seats else 0
        counts: Counter[str] = Counter()
        odd = sum(part.held(MARKET) for part in parts)
        for player in (*self.seats[seat:], *self.seats[:seat]):
            pairs, rest = divmod(sum(part.held(player) for part in parts), 20)
            counts[player] = min(pairs, 20 - counts.total())
            odd += rest
        president = max(counts, key=counts.__getitem__, default=MARKET)
        if not counts[president]:
            self.lose_all(f"no player gets a share of {self.railway}")
        counts[MARKET] = min(odd // 20, 20 - counts.total())

        account = self.account(self.railway)
        if counts.total() > 10:
            account.percents = (10, *[5] * SECOND_ISSUE[-1])
            account.holders = Certificates(account.holders | dict.fromkeys(SECOND_ISSUE, TREASURY))
        if counts[president] == 1:
            account.percents = (account.share, *account.percents[1:])
        account.give([PRESIDENTS], president)
        counts[president] -= 2
        for holder in counts.elements():
            account.give(account.holders.of(TREASURY)[-1:], holder)
        account.floated = True
        price = _railway_price([self.grid.prices[part.space] for part in parts if part.space])
        self.set_par(
            self.railway, min(self.grid.prices, key=lambda to: (to[0], abs(self.grid.prices[to] - price)))
        )


def _railway_price(prices: list[int]) -> int:
    """Return the mean of the parts' prices, as it is rounded before the nearest in the top row is taken."""
    if len(prices) > 2:
        prices = sorted(prices)[1:]
    mean = sum(prices) // max(len(prices), 1) // 5 * 5
    if mean == 105:  # it lies halfway between two prices
        return 110
    return max(mean, 100)


class CanadaSteps(Steps):
    ledger: CanadaLedger
    order = ("track", "token", "borrow", "run", "dividend", "trains", "loans", "privates")
    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | {
        "destination_connection": "token",
        "borrow_train": "borrow",
        "payoff_loan": "loans",
    }

    def note(self, entry: Entry) -> None:
        """Record the entry and the step that it comes in, since a loan does not reopen earlier ones."""
        if entry.type not in self.of_entry:
            self.come_to(self.order[-1])
        super().note(entry)

    def has_reached(self, step: str) -> bool:
        """Say whether the latest entry came in that step or a later one."""
        return self.reached >= self.order.index(step)

    def _is_frozen(self, id: str) -> bool:
        return id == self.ledger.railway and self.ledger.is_frozen

    def affords(self, id: str, price: int | None) -> bool | None:
        """Count a loan that the company could take. For a train, the site does not."""
        return super().affords(id, price and max(price - self.ledger.credit(id), 0))

    def track(self, id: str) -> bool | None:
        """Wait for the entry that checks destinations, which follows every track step."""
        return True

    def borrow(self, id: str) -> bool | None:
        return self._is_frozen(id) and not self.state.companies[id].trains

    def dividend(self, id: str) -> bool | None:
        return not self._is_frozen(id) and super().dividend(id)

    def must_buy_train(self, id: str) -> bool:
        return not self._is_frozen(id) and super().must_buy_train(id)

    def trains(self, id: str) -> bool | None:
        return self.must_buy_train(id) or super().affords(id, min(self.train_prices(id), default=None))

    def loans(self, id: str) -> bool | None:
        ledger = self.ledger
        if self.state.has_reached(RECKONING):
            return False
        if not ledger.knows_holders:
            return None
        if ledger.credit(id) or ledger.loans(id) > ledger.loans_allowed(id):
            return True
        return ledger.loans(id) > 0 and super().affords(id, self.state.rules.treasury.loan)
