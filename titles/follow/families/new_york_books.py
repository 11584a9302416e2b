"""Keeps 18NY's books, with its loans and salvage, and tells which steps of a turn wait."""

from typing import ClassVar

from titles.exports.entries import Entry
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.steps import Steps
from titles.model.position import Position
from titles.rules import trains, treasury
from titles.rules.shares import MARKET, TREASURY
from titles.rules.track import TrackRules

NYC = "NYC"
LAST_12H = "12H-2"
FLOAT_PERCENTS = {"2H": 20, "4H": 30, "6H": 40, "12H": 50, "4DE": 60, "D": 60}


class NewYorkLedger(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.is_capitalising = False
        """It is true in the round in which companies issue shares with no fall in price."""

    def floats_at(self, id: str) -> int:
        return FLOAT_PERCENTS[self.state.phase]

    def borrow(self, id: str, count: int) -> None:
        super().borrow(id, count)
        self.move(id, "left" if count > 0 else "right", abs(count))

    def loan_limit(self, id: str) -> int | None:
        return self.most_loans(id) if self.knows_holders else None

    def before(self, entry: Entry) -> None:
        id = entry.entity
        if entry.type == "take_loan":  # it comes after the interest is paid, so its own is kept back
            self.borrow(id, 1)
            self.charge(id, self.state.rules.treasury.interest)
        elif entry.type == "lay_tile" and entry.private:
            self.lose_cash(self.state.acting(entry), "a private takes its discount off a lay")
        elif entry.type == "lay_tile" and self.cash(id) is not None:
            self.spend(id, self.lay_cost(id, entry))
        else:
            super().before(entry)

    def spend(self, id: str, price: int) -> None:
        """Pay for a tile, with the loans that it needs."""
        if count := treasury.loans_needed(self.state, id, price):
            self.borrow(id, count)
        self.charge(id, price)

    def buy_token(self, id: str, entry: Entry) -> None:
        if entry.given("cost"):
            self.charge(id, entry.number("cost"))
        else:
            super().buy_token(id, entry)

    def may_issue(self, id: str) -> bool:
        account = self.account(id)
        return bool(account.held(TREASURY)) and self.most_loans(id) > account.held(MARKET) // 10

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        if id != NYC or self.state.companies[id].operated:
            super().fall_on_sale(id, seller, percent)

    def update(self, id: str) -> None:
        """Once the last 12H is bought, a new company has its full capital as its sixth share is sold."""
        super().update(id)
        account = self.account(id)
        is_late = not trains.is_in_depot(self.state, LAST_12H) and not self.state.companies[id].has_home
        if is_late and account.held(TREASURY) == 40 and account.par:
            self.pay(id, 10 * account.par - (self.cash(id) or 0))
            account.give(account.holders.of(TREASURY), MARKET)

    def issue(self, id: str, numbers: list[int], percent: int, entry: Entry) -> None:
        self._pay_for(id, percent, self.price(id))
        self.account(id).give(numbers, MARKET)
        if not self.is_capitalising:
            self.fall_on_sale(id, "company", percent)

    def pay_out(self, id: str, revenue: int, how: str) -> int:
        """Share out the revenue, and then pay interest and repay what loans the company can."""
        paid = super().pay_out(id, revenue, how)
        rules = self.state.rules.treasury
        while self.is_short(id) and self.loans(id) < self.most_loans(id):
            self.borrow(id, 1)
        if self.is_short(id):  # the president makes up the rest
            self.charge(id, self.cash(id))
        else:
            self.charge(id, self.loans(id) * rules.interest)
        if self.loans(id) and self.cash(id) is None:
            self.lose_all(f"{id} may repay loans")
        while self.loans(id) and self.knows_holders:
            lack = rules.loan - (self.cash(id) or 0)
            if lack > 0 and self.loans(id) <= self.most_loans(id):
                break
            self.pay(id, max(lack, 0))
            self.borrow(id, -1)
        return paid

    def move_on_dividend(self, id: str, revenue: int, paid: int) -> None:
        super().move_on_dividend(id, revenue, revenue if self.state.kind(id) == "minor" else paid)

    def loans(self, id: str) -> int:
        company = self.state.companies.get(id)
        return (company and company.books.loans) or 0

    def most_loans(self, id: str) -> int:
        """Return how many shares the players hold. A minor has two."""
        account = self.account(id)
        if self.state.kind(id) == "minor":
            return 2
        return (100 - account.held(TREASURY) - account.held(MARKET)) // 10

    def is_short(self, id: str) -> bool:
        """Say whether the company is known to lack the cash for its interest."""
        cash = self.cash(id)
        return cash is not None and cash < self.loans(id) * self.state.rules.treasury.interest

    def salvage(self, id: str, name: str) -> None:
        self.pay(id, (self.state.title.trains[name].price or 0) // 4)

    def buy_train(self, id: str, train: str, price: int | None) -> None:
        super().buy_train(id, train, price)
        kinds = self.state.title.trains
        for company in self.state.companies.values():
            for card in company.trains:
                if kinds[card.type].rusts_on == train.rpartition("-")[0]:
                    self.salvage(company.id, card.name)


class NewYorkSteps(Steps):
    """Each turn has an automatic pass for its claims to coal, and always waits at its trains."""

    ledger: NewYorkLedger
    order: ClassVar[tuple[str, ...]] = ("track", "token", "coal", "run", "dividend", "trains", "privates")
    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | dict.fromkeys(
        ("scrap_train", "take_loan"), "trains"
    )

    def begin(self) -> None:
        super().begin()
        self.is_issuing = False
        """It is true if the company is to issue shares, in a round that has no other step."""

    def can_lay(self, id: str) -> bool | None:
        rules = TrackRules(Position.of(self.state, id), self.state.turn.laid)
        return rules.has_ordinary_lay() and self.can_raise(id, rules.track.least_cost)

    def is_over(self) -> bool | None:
        return not self.is_issuing and super().is_over()

    def can_raise(self, id: str, price: int) -> bool | None:
        return self.ledger.loans(id) < self.ledger.most_loans(id) or self.affords(id, price)

    def coal(self, id: str) -> bool | None:
        return True

    def trains(self, id: str) -> bool | None:
        return True
