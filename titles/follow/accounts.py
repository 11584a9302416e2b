"""Holds what is known of each company's books, and gives up whatever the log contradicts.

A company's cash and loans are in its `books`, where events can reach them. The rest is in its `Account`.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from titles.exports.stream import Payment
from titles.follow.progress import Progress
from titles.formats.money_rules import Market
from titles.model.state import Books
from titles.rules import market, treasury
from titles.rules.market import Space
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY, Certificates

NO_MARKET = Market(())


@dataclass
class Account:
    """This is a company's stock."""

    percents: tuple[int, ...]
    """This is what each certificate is worth, by its number."""
    holders: Certificates
    capitalisation: str
    space: Space | None = None
    arrival: int = 0
    par: int | None = None
    floated: bool = False
    extra_tokens: int = 0
    """It has had this many tokens besides its charter's."""
    later_tokens: tuple[int, ...] = ()
    """These are the prices of any more that it has gained as spares, to place after the others."""

    @property
    def share(self) -> int:
        """This is the percentage that a price is quoted for."""
        return self.percents[1] if len(self.percents) > 1 else self.percents[0]

    @property
    def president(self) -> str | None:
        holder = self.holders.get(PRESIDENTS)
        return None if holder in (TREASURY, MARKET) else holder

    def worth(self, numbers: Iterable[int]) -> int:
        return sum([self.percents[number] for number in numbers])

    def held(self, holder: str) -> int:
        if holder not in self.holders.counts:
            return 0
        return sum([self.percents[number] for number, owner in self.holders.items() if owner == holder])

    def give(self, numbers: Iterable[int], holder: str) -> None:
        self.holders = self.holders.given(numbers, holder)

    def hand_over(self, giver: str, taker: str, percent: int) -> None:
        """Move ordinary certificates worth that much."""
        for number in self.in_order_of_giving(giver):
            if number != PRESIDENTS and self.percents[number] <= percent:
                self.give([number], taker)
                percent -= self.percents[number]

    def in_order_of_giving(self, giver: str) -> list[int]:
        """Return the holder's certificates, the longest held first."""
        return self.holders.of(giver)


class Accounts:
    """These are all the companies' accounts."""

    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        self.state = state
        self.market = state.rules.market or NO_MARKET
        self.grid = market.grid_of(self.market.rows, self.market.top_goes_right, self.market.zigzag)
        self.seats = seats
        self.accounts: dict[str, Account] = {}
        self.bids: dict[str, tuple[int, str]] = {}
        """This is the highest bid for each private or company, with its bidder."""
        self.knows_prices = self.knows_holders = state.rules.books
        self.arrivals = 0

    # What is known

    def account(self, id: str) -> Account:
        if id not in self.accounts:
            percents = self.certificates(id)
            holders = Certificates(dict.fromkeys(range(len(percents)), TREASURY))
            if count := self.state.title.company_facts(id).in_pool:
                holders = holders.given(list(holders)[1:][-count:], MARKET)
            self.accounts[id] = Account(percents, holders, self.state.rules.treasury.capitalisation)
        return self.accounts[id]

    def certificates(self, id: str) -> tuple[int, ...]:
        charter = self.state.title.company_facts(id)
        count = min(charter.shares or 10, 100)
        if count == 1:
            return (100,)
        return charter.certificates or (200 // count, *[100 // count] * (count - 2))

    def cash(self, id: str) -> int | None:
        return self.state.companies[id].books.cash if id in self.state.companies else None

    def price(self, id: str) -> int | None:
        space = self.account(id).space
        return self.grid.prices[space] if space and self.knows_prices else None

    def spare_tokens(self, id: str) -> int:
        charter = self.state.title.company_facts(id)
        account = self.account(id)
        count = (
            (charter.tokens or len(charter.token_costs)) + account.extra_tokens + len(account.later_tokens)
        )
        return max(count - len(self.state.tokens_of(id)), 0)

    def is_parred(self, id: str) -> bool:
        return self.account(id).par is not None

    def has_floated(self, id: str) -> bool:
        return self.account(id).floated

    def owner(self, private: str) -> str | None:
        """Return the player who won or last bought the private."""
        return self.bids[private][1] if private in self.bids else None

    def privates_at_hand(self, id: str) -> tuple[str, ...] | None:
        """Return the privates that the company's president holds, if that is known."""
        president = self.account(id).president
        if not (self.knows_holders and president):
            return None
        return tuple(sorted(name for name in self.state.unbought or () if self.owner(name) == president))

    def loan_limit(self, id: str) -> int | None:
        """Return how many loans the company may hold, if it takes them by an action and that is known."""
        return None

    def books(self, id: str) -> Books:
        account = self.account(id)
        president = account.president if self.knows_holders else None
        known = self.state.companies[id].books
        count = self.state.title.company_facts(id).shares if account.share == 10 else 100 // account.share
        return Books(known.cash, self.price(id), president, known.loans, known.shares or count)

    def payment(self, id: str, revenue: int, subsidy: int) -> Payment | None:
        account = self.account(id)
        if not (self.knows_holders and account.president):
            return None
        payout = self.state.title.company_facts(id).payout
        stakes = {seat: held * payout / 100**2 for seat in self.seats if (held := account.held(seat))}
        return Payment(revenue, subsidy, account.president, stakes)

    # Checks

    def lose_cash(self, id: str, reason: str) -> None:
        if self.cash(id) is not None:
            treasury.pay(self.state, id, None)
            self._note_lapse(reason, f"{id}'s treasury is")

    def lose_prices(self, reason: str) -> None:
        if self.knows_prices:
            self.knows_prices = False
            self._note_lapse(reason, "share prices and the operating order are")

    def lose_all(self, reason: str) -> None:
        if self.knows_holders:
            self.knows_holders = self.knows_prices = False
            for id in self.state.companies:
                treasury.pay(self.state, id, None)
            self._note_lapse(reason, "the companies' books are")

    def _note_lapse(self, reason: str, subject: str) -> None:
        self.state.lapses += (f"At action {self.state.action}, {reason}, so {subject} not known from there.",)

    def pay(self, id: str | None, amount: int | None) -> None:
        """Add to a treasury or take from it, and check that it is not overdrawn."""
        if id and amount is None:
            self.lose_cash(id, "a sum changes hands that the log does not show")
        treasury.pay(self.state, id, amount)
        if id and (self.cash(id) or 0) < 0:
            self.lose_cash(id, f"{id} spends more than its books show")

    def charge(self, id: str, price: int | None) -> None:
        self.pay(id, None if price is None else -price)
