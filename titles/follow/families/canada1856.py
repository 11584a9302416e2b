"""1856 and 1836Jr56: the forming of the government railway, and the train that it borrows."""

from hexgrid.board import Token
from titles.exports.entries import Entry
from titles.follow import actions
from titles.follow.accounts import Account
from titles.follow.families.canada1856_books import RECKONING, CanadaLedger, CanadaSteps
from titles.follow.hooks import Family, Part
from titles.follow.state import FollowedState
from titles.model.state import Moment
from titles.rules import companies, trains
from titles.rules.tokens import with_token

TELEPORT = "WSRC"
"""This private closes at the end of the round in which it lays its tile or places its token."""


class Canada1856(Family):
    entry_types = ("merge", "borrow_train")
    ledger_type = CanadaLedger
    steps_type = CanadaSteps
    ledger: CanadaLedger
    steps: CanadaSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.railway = self.ledger.railway
        self.debtors: set[str] = set()
        """These companies have borrowed or, once the loans are called in, have yet to answer."""
        self.is_asking = False
        self.first_player: str | None = None
        """This player's company bought the train that called in the loans."""
        self.parts: dict[str, Account] = {}
        """These are the accounts of the companies that have merged."""
        self.merged_tokens: list[Token] = []
        self.borrowed: str | None = None
        """The government railway has borrowed this train until its turn ends."""

    def before(self, entry: Entry) -> Part | None:
        if self._is_answer(entry):
            return Part.ASIDE
        if self.is_asking and entry.type != "discard_train" and not entry.is_remark:
            self.at_end(None)
        return Part.TURN if entry.type == "borrow_train" else None

    def _is_answer(self, entry: Entry) -> bool:
        return self.is_asking and (
            entry.type == "merge" or (entry.type == "pass" and entry.entity in self.debtors)
        )

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if self._is_answer(entry):
            self._answer(entry)
        elif entry.type == "take_loan":
            self.debtors.add(entry.entity)
        elif entry.type == "borrow_train":
            self.borrowed = entry.text("train")
            trains.give(companies.start(state, state.acting(entry)), trains.take(state, entry.text("train")))
        elif entry.type in actions.HANDLERS:
            actions.HANDLERS[entry.type](state, entry)
        if entry.type == "buy_train":
            self._note_permanent_train()
        if state.to_move in state.companies and state.to_move and not entry.is_remark:
            self._collect(state.to_move, entry)
        return True

    def _collect(self, id: str, entry: Entry) -> None:
        """Take what is due on the company's loans. The site does so only after an entry."""
        ledger = self.ledger
        if ledger.owes_interest and self.steps.has_reached("dividend"):
            ledger.pay_interest(id)
        if entry.type in ("run_routes", "dividend") or not self.steps.has_reached("trains"):
            return
        excess = ledger.loans(id) - ledger.loans_allowed(id)
        if excess > 0 and ledger.knows_holders and not self.is_asking and self.steps.is_past("trains"):
            ledger.call_in(id, excess)

    def _answer(self, entry: Entry) -> None:
        state = self.state
        if entry.type == "merge":
            id = state.title.company(entry.text("corporation"))
            companies.place_home(state, id)
            self.merged_tokens += state.tokens_of(id)
            self.parts[id] = self.ledger.account(id)
            companies.start(state, self.railway).flags |= state.companies[id].flags
            self.ledger.pay(self.railway, self.ledger.cash(id))
            companies.hand_over(state, id, self.railway, resting=id in state.had_turn)
            companies.close(state, id)
            self._note_permanent_train()
        elif entry.entity in state.companies:
            self.ledger.call_in(entry.entity, self.ledger.loans(entry.entity))
        self.debtors.discard(entry.entity)
        if not self.debtors:
            self.at_end(None)

    def _note_permanent_train(self) -> None:
        state = self.state
        cards = state.companies[self.railway].trains if self.railway in state.companies else ()
        if any(card.id != self.borrowed and not state.title.trains[card.type].rusts_on for card in cards):
            self.ledger.is_frozen = False

    def after(self, moment: Moment) -> None:
        if moment.first_of_type == RECKONING:
            self._call_in_loans(moment.company or "")
        if moment.on == "end of round" and TELEPORT in self.state.uses:
            self.state.close_private(TELEPORT)
        if moment.on == "end of turn" and self.borrowed:
            card = trains.take(self.state, self.borrowed)
            self.state.discards += (card,)
            self.borrowed = None

    def _call_in_loans(self, buyer: str) -> None:
        ledger = self.ledger
        ledger.repay_all_possible()
        if ledger.knows_holders:
            self.debtors = set(filter(ledger.loans, self.state.companies))
        self.first_player = ledger.account(buyer).president
        self.is_asking = bool(self.debtors) or not ledger.knows_holders

    def at_end(self, company: str | None) -> None:
        """Form the government railway of the companies that have merged."""
        state = self.state
        if self.is_asking and self.debtors:
            self.ledger.lose_prices(f"not every debtor has said whether it joins {self.railway}")
        if self.parts:
            self.ledger.form_railway(list(self.parts.values()), self.first_player)
            self._exchange_tokens()
            if self.parts.keys().isdisjoint(state.had_turn):
                state.order = (*state.had_turn, self.railway, *state.yet_to_operate())
        self.is_asking = False
        self.parts = {}

    def _exchange_tokens(self) -> None:
        """Give the government railway the tokens of its parts. In a hex, homes come first."""
        state = self.state
        homes = [
            token
            for token in self.merged_tokens
            if state.title.company_facts(token.company or "").home == token.hex
        ]
        home_hexes = {token.hex for token in homes}
        for hex, city, _ in homes + [token for token in self.merged_tokens if token.hex not in home_hexes]:
            if Token(hex, city, self.railway) not in state.board.tokens:
                state.board = with_token(state.board, self.railway, state.board.city(hex, city))
                companies.note_home(state, self.railway)
        self.merged_tokens = []
