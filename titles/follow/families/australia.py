"""1848 has the Bank of England, whose loans lower a price, and which takes over a company that reaches 0."""

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.hooks import Family, Part
from titles.follow.ledger import Ledger
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.state import Books, Moment
from titles.rules import companies, receivership, trains
from titles.rules.market import Space
from titles.rules.shares import MARKET, PRESIDENTS

BANK = "BOE"
COMPANY_LOANS = 5
LOAN_PHASE = "3"
COMMONWEALTH = "COM"
COMMONWEALTH_HOMES = ("F17", "G6")
COMMONWEALTH_PHASE = "6"
TASMANIA = "P3"
PRIVATES_CLOSE = "5"


class AustraliaLedger(Ledger):
    is_connected = False
    """Track has joined the Commonwealth's two homes."""

    def may_operate(self, id: str) -> bool:
        if id == COMMONWEALTH:
            return self.is_connected or self.state.has_reached(COMMONWEALTH_PHASE)
        return id != BANK

    def open_bank(self) -> None:
        """Start the Bank at the left of the market's last row, with all its shares in the pool."""
        self.start_minor(BANK, None, space=(len(self.market.rows) - 1, 0))
        account = self.account(BANK)
        account.give(list(account.holders), MARKET)

    def start_with(self, private: str, player: str) -> None:
        """Start at the highest par price the company whose presidency comes with the private."""
        for id in self.state.title.companies:
            if f"{id}_{PRESIDENTS}" in self.state.title.privates[private].shares:
                companies.start(self.state, id)
                self.set_par(id, self.grid.highest(max(self.grid.prices.values()), "p"))
                self.account(id).give([PRESIDENTS], player)

    def books(self, id: str) -> Books:
        books = super().books(id)
        return books._replace(president=None) if id == BANK else books

    def heir(self, id: str, president: str) -> str | None:
        return None if id == BANK else super().heir(id, president)

    def earning_percent(self, id: str) -> int:
        return 0

    def move_on_dividend(self, id: str, revenue: int, paid: int) -> None:
        if self.may_operate(id):
            super().move_on_dividend(id, revenue, paid)

    def loans_of(self, id: str) -> int:
        return self.state.companies[id].books.loans or 0

    def loan_limit(self, id: str) -> int | None:
        if id == BANK or not (self.knows_holders and self.state.has_reached(LOAN_PHASE)):
            return None
        return min(COMPANY_LOANS, self.loans_of(id) + receivership.loans_left(self.state))

    def put(self, id: str, space: Space) -> None:
        if id != BANK and self.knows_prices:
            self.state.companies[id].spaces_to_close = space[1]
        super().put(id, space)

    def borrow(self, id: str, count: int) -> None:
        self._lend(id, count, count * receivership.FALL)

    def _lend(self, id: str, count: int, spaces: int) -> None:
        super().borrow(id, count)
        receivership.note_loans(self.state, count)
        self.move(BANK, "right", count)
        self.move(id, "left", spaces)

    def buy_train(self, id: str, train: str, price: int | None) -> None:
        """A company that cannot pay takes loans with no entry, and buys nothing if they sink it."""
        state = self.state
        if self.cash(id) is None and not trains.counted(state, state.companies[id]):
            self.lose_all(f"{id} may be forced to take loans")
        if self.knows_prices:
            self._lend(id, *receivership.forced_loans(state, id, price or 0))
        if id in state.companies:
            super().buy_train(id, train, price)


class AustraliaSteps(Steps):
    ledger: AustraliaLedger
    order = ("track", "token", "run", "last_loan", "dividend", "trains", "privates")

    def is_silent(self, id: str) -> bool:
        return not self.ledger.may_operate(id)

    def may_borrow(self, id: str) -> bool:
        return self.ledger.loans_of(id) < (self.ledger.loan_limit(id) or 0)

    def last_loan(self, id: str) -> bool | None:
        """Say whether a company that is about to fall into receivership is asked to take a loan first."""
        space = self.ledger.account(id).space
        if self.state.companies[id].trains or "loan" in self.state.turn.over:
            return False
        return bool(space and self.ledger.grid.closes(self.ledger.grid.left(space))) and self.may_borrow(id)

    def must_buy_train(self, id: str) -> bool:
        return not trains.counted(self.state, self.state.companies[id]) and self.has_route(id)

    def train_prices(self, id: str) -> list[int]:
        state = self.state
        company = state.companies[id]
        held = [*company.privates, *(self.ledger.privates_at_hand(id) or ())]
        powers = [power for name in held if (power := state.title.privates[name].buys)]
        prices = super().train_prices(id)
        for card in trains.on_sale(state):
            kind = state.title.trains[card.type]
            if kind.outside_limit and trains.has_room_for(state, company, card.type):
                prices.append((kind.price or 0) - sum(power.amount for power in powers))
        return prices

    def privates(self, id: str) -> bool | None:
        return self.may_borrow(id) or super().privates(id)


class Australia(Family):
    ledger_type = AustraliaLedger
    steps_type = AustraliaSteps
    ledger: AustraliaLedger

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.ledger.open_bank()

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        state.discards = ()
        if entry.entity == TASMANIA and state.has_reached(PRIVATES_CLOSE):  # it is laid at once, out of turn
            return Part.ASIDE
        is_lent = entry.private and not state.private_owner(entry.private) and entry.type == "lay_tile"
        opens_turn = is_lent and self.ledger.knows_prices and (not state.to_move or state.steps.is_over())
        if opens_turn and (id := rounds.come_to_next_turn(state)):
            rounds.begin_turn(state, id)
        return None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "bid":
            self.ledger.start_with(state.private(entry.text("company")), entry.entity)
        elif entry.type == "destination_connection":
            self.ledger.is_connected = True
        return entry.type == "buy_train" and state.acting(entry) not in state.companies

    def at_end(self, company: str | None) -> None:
        self.state.discards = ()
        if not self.ledger.knows_prices:
            for each in self.state.companies.values():
                each.spaces_to_close = None

    def after(self, moment: Moment) -> None:
        if moment.on == "closing" and moment.company:
            receivership.take_over(self.state, moment.company)
        elif moment.on == "start of turn" and moment.company == COMMONWEALTH:
            self._place_homes()

    def _place_homes(self) -> None:
        state = self.state
        if self.ledger.may_operate(COMMONWEALTH) and not state.has_home(COMMONWEALTH):
            companies.note_home(state, COMMONWEALTH)
            for hex in COMMONWEALTH_HOMES:
                companies.add_token(state, COMMONWEALTH, state.board.city(hex, 0))
