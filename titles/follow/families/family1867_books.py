"""The money of 1867 and 1861: loans that leave no entry, mergers, and the state railway's treasury."""

from titles.exports.entries import Entry
from titles.follow.ledger import Ledger
from titles.follow.progress import Progress
from titles.follow.steps import Steps
from titles.model.position import Position
from titles.model.state import Books
from titles.rules import companies, moves, trains, treasury
from titles.rules.shares import PRESIDENTS, TREASURY
from titles.rules.state_railway import REVIEWS, nationalise, state_railway
from titles.rules.track import TrackRules

MINOR_PARS = "px"
MAJOR_PARS = "pz"
LEAST_MERGED_PRICE = 100


class Ledger1867(Ledger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.railway = state_railway(state)
        self.priority: str | None = None
        """This player has the priority deal, and so runs the state railway."""
        self.interest_due: int | None = None
        """The company to move has yet to pay this."""

    def lose_cash(self, id: str, reason: str) -> None:
        """Give up all the books, since cash decides who is nationalised."""
        self.lose_all(reason)

    def books(self, id: str) -> Books:
        books = super().books(id)
        if not self.knows_holders:
            return books._replace(loans=None)
        return books._replace(president=self.priority) if id == self.railway else books

    # Loans

    def before(self, entry: Entry) -> None:
        id = entry.entity
        if entry.type == "lay_tile" and entry.actor == "company" and self.cash(id) is not None:
            self.spend_on_credit(id, self.lay_cost(id, entry))
        else:
            super().before(entry)

    def spend_on_credit(self, id: str, price: int) -> None:
        self.borrow(id, treasury.loans_needed(self.state, id, price) or 0)
        self.charge(id, price)

    def buy_train(self, id: str, train: str, price: int | None) -> None:
        seller = trains.holder(self.state, train)
        if seller:
            self.pay(seller.id, price)
        if seller or price is None or self.state.companies[id].trains:
            self.charge(id, price)
        else:
            self.spend_on_credit(id, price)

    def begin_turn(self, id: str) -> None:
        """Fix the interest, which loans that are taken in the turn do not raise."""
        self.interest_due = (self.state.companies[id].books.loans or 0) * self.state.rules.treasury.interest

    def pay_interest(self, id: str) -> None:
        """Pay the turn's interest and repay loans, unless that is done. One that cannot is nationalised."""
        state = self.state
        due = self.interest_due
        self.interest_due = None
        if due is None or self.cash(id) is None:
            return
        while (self.cash(id) or 0) < due and treasury.loans_needed(state, id, (self.cash(id) or 0) + 1):
            self.borrow(id, 1)
        if (self.cash(id) or 0) < due:
            nationalise(state, id)
        else:
            self.charge(id, due)
            treasury.repay_loans(state, id)

    def buy_for_the_state(self) -> None:
        """Buy the cheapest train if the state railway has none, and then new ones while its cash lasts."""
        state = self.state
        prices = {name: kind.price or 0 for name, kind in state.title.trains.items()}
        card = trains.next_train(state)
        if not state.companies[self.railway].trains:
            card = min(trains.on_sale(state), key=lambda each: prices[each.type], default=None)
        while card and (
            prices[card.type] <= (self.cash(self.railway) or 0) or not state.companies[self.railway].trains
        ):
            self.spend_on_credit(self.railway, prices[card.type])
            moves.export_train(state, card.id, self.railway)
            card = trains.next_train(state)

    # Mergers

    def merge(self, minors: list[str], major: str) -> None:
        """Give the major its price, and the minors' cash and loans. Their owners get its shares."""
        state = self.state
        prices = [self.price(minor) or 0 for minor in minors]
        owners = [owner for minor in minors if (owner := self.account(minor).president) in self.seats]
        if not minors or not all(prices) or len(owners) < len(minors):
            self.lose_all(f"{major} is formed of minors that the books do not have")
            return
        company = companies.start(state, major)
        books = [state.companies[minor].books for minor in minors]
        company.books = Books(
            sum(each.cash or 0 for each in books), loans=sum(each.loans or 0 for each in books)
        )
        self.account(major).floated = True
        if len(minors) == 1:
            self.set_par(major, self.grid.highest(prices[0], MAJOR_PARS))
            self.account(major).give([PRESIDENTS], owners[0])
            return
        price = max(min(prices) + max(prices), LEAST_MERGED_PRICE)
        self.set_par(major, self.grid.highest(price, MAJOR_PARS))
        first = self.seats.index(owners[0])
        for owner in sorted(owners, key=lambda seat: (self.seats.index(seat) - first) % len(self.seats)):
            self._give_share(major, owner)

    def _give_share(self, major: str, owner: str) -> None:
        """Give the last unsold share. A player's second brings the presidency, if that is still to be had."""
        account = self.account(major)
        if not account.president and account.held(owner):
            account.hand_over(owner, TREASURY, account.share)
            account.give([PRESIDENTS], owner)
        else:
            account.give(account.holders.of(TREASURY)[-1:], owner)
            self.update(major)

    def update(self, id: str) -> None:
        """Give the presidency of a merged major that has none to the first player with two shares."""
        account = self.account(id)
        if not account.president and self.seats and (heir := self.heir(id, "")):
            account.hand_over(heir, TREASURY, account.percents[PRESIDENTS])
            account.give([PRESIDENTS], heir)
        super().update(id)


class Steps1867(Steps):
    order = ("redeem", "track", "token", "run", "dividend", "privates_before_interest", "trains", "privates")
    of_entry = Steps.of_entry | {"buy_shares": "redeem"}
    taken_once = ("redeem",)

    def waits(self, id: str, step: str) -> bool | None:
        if self.state.kind(id) == "national" and step != "run":
            return False
        return super().waits(id, step)

    def is_silent(self, id: str) -> bool:
        if self.state.kind(id) != "national":
            return False
        return all(card.resting for card in self.state.companies[id].trains) or not self.has_route(id)

    def can_raise(self, id: str, price: int) -> bool | None:
        """Say whether the company can pay the price, with all the loans that it may take."""
        if price and self.ledger.cash(id) is None:
            return None
        return treasury.loans_needed(self.state, id, price) is not None

    def track(self, id: str) -> bool | None:
        rules = TrackRules(Position.of(self.state, id), self.state.turn.laid)
        return rules.has_ordinary_lay() and self.can_raise(id, rules.fee())

    def privates_before_interest(self, id: str) -> bool | None:
        return super().privates(id)

    def privates(self, id: str) -> bool | None:
        """Leave the step out for a company with no train, which is nationalised first."""
        return bool(self.state.companies[id].trains) and super().privates(id)

    def must_buy_train(self, id: str) -> bool:
        state = self.state
        if state.companies[id].trains:
            return False
        prices = [state.title.trains[card.type].price or 0 for card in trains.on_sale(state)]
        return bool(prices and self.can_raise(id, min(prices)))

    def train_prices(self, id: str) -> list[int]:
        """Allow no trade-in before the last phase."""
        state = self.state
        if state.phase != REVIEWS[-1] and trains.room(state, state.companies[id]) <= 0:
            return []
        return super().train_prices(id)
