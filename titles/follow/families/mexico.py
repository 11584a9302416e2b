"""18MEX: mail, the minors' end, and the one company that merges into the national railway."""

from hexgrid.board import Token
from titles.exports.entries import Entry
from titles.follow.families.mexico_books import MexicoLedger, MexicoSteps
from titles.follow.hooks import Family, Part
from titles.follow.state import FollowedState
from titles.model.state import Moment
from titles.model.state_reader import new_card
from titles.rules import companies
from titles.rules.state_railway import state_railway
from titles.rules.tokens import with_token

MERGER = "5"
CANDIDATES = ("CHI", "MC", "MEX", "SPM", "UdY")
EXCHANGE_TOKENS = 2
MERGER_SHARE = 9
"""This certificate of the national railway is kept for the president of the company that merges."""


class Mexico(Family):
    entry_types = ("merge",)
    ledger_type = MexicoLedger
    steps_type = MexicoSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.railway = state_railway(state)
        self.to_ask: list[str] = []
        """These floated companies have yet to say whether they merge."""
        self.unfloated: list[str] = []
        """If none does, the national railway must take one of these, and is offered them in this order."""
        self.to_choose_from: list[Token] = []

    def before(self, entry: Entry) -> Part | None:
        if self._is_answer(entry):
            return Part.ASIDE
        if entry.type != "discard_train" and not entry.is_remark:
            self._take_last()
        return None

    def _is_answer(self, entry: Entry) -> bool:
        if entry.type != "pass":
            return entry.type == "merge"
        return entry.entity in self.to_ask or (entry.entity == self.railway and bool(self.unfloated))

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "merge":
            self._merge(state.title.company(entry.text("corporation")))
        elif self._is_answer(entry):
            if entry.entity in self.to_ask:
                self.to_ask.remove(entry.entity)
            elif len(self.unfloated) > 1:
                del self.unfloated[0]
            self._take_only_one()
        elif entry.type == "assign":
            for hex, city, _ in self.to_choose_from:
                if hex == entry.text("target"):
                    state.board = with_token(state.board, self.railway, state.board.city(hex, city))
        return entry.type == "assign"

    def after(self, moment: Moment) -> None:
        if moment.first_of_type == MERGER and self._has_floated(self.railway):
            self._offer_merger()
        if moment.on == "train":
            self._keep_minors_trains()

    def at_end(self, company: str | None) -> None:
        if self.to_ask or self.unfloated:
            self.state.ledger.lose_prices(f"it is still open which company merges into {self.railway}")
        self._take_last()

    def _keep_minors_trains(self) -> None:
        """Give back the trains of minors that close late, which do not rust."""
        for event in self.state.rules.events:
            for id, train in event.give_trains.items():
                if id in self.state.companies and not self.state.companies[id].trains:
                    self.state.companies[id].trains = (new_card(self.state.title, train),)

    def _has_floated(self, id: str) -> bool:
        company = self.state.companies.get(id)
        return company is not None and (company.operated or self.state.ledger.has_floated(id))

    def _offer_merger(self) -> None:
        """List the candidates. A company with the national railway's president is none."""
        ledger = self.state.ledger
        president = ledger.account(self.railway).president
        candidates = list(CANDIDATES)
        if ledger.knows_holders:
            candidates = [id for id in candidates if ledger.account(id).president != president]
        self.to_ask = [id for id in candidates if self._has_floated(id)]
        unfloated = [id for id in candidates if id not in self.to_ask]
        self.unfloated = [id for id in unfloated if not ledger.is_parred(id)] or unfloated
        self._take_only_one()

    def _take_only_one(self) -> None:
        if not self.to_ask and len(self.unfloated) == 1:
            self._take_last()

    def _take_last(self) -> None:
        """Merge the last company that has not floated, as happens with no entry if no other does."""
        self.to_ask = []
        if self.unfloated:
            self._merge(self.unfloated[-1])

    def _merge(self, id: str) -> None:
        state = self.state
        ledger = state.ledger
        self.to_ask = []
        self.unfloated = []
        companies.place_home(state, id)
        companies.hand_over(state, id, self.railway, resting=id in state.had_turn)
        ledger.pay(self.railway, ledger.cash(id))
        if president := ledger.account(id).president:
            ledger.account(self.railway).give([MERGER_SHARE], president)
            ledger.update(self.railway)
        self._exchange_tokens(id)
        companies.close(state, id)

    def _exchange_tokens(self, id: str) -> None:
        """Replace the company's tokens or, if there are too many, only its home until another is chosen."""
        state = self.state
        home = state.title.company_facts(id).home
        tokens = sorted(state.tokens_of(id), key=lambda token: token.hex != home)
        wanted = [token for token in tokens if token._replace(company=self.railway) not in state.board.tokens]
        taken = wanted
        if len(wanted) > EXCHANGE_TOKENS:
            taken = [token for token in wanted if token.hex == home]
        for token in taken:
            companies.replace_token(state, token, self.railway)
        self.to_choose_from = wanted[len(taken) :]

        account = state.ledger.account(self.railway)
        account.extra_tokens += min(len(wanted), EXCHANGE_TOKENS, len(taken) + 1)
        last_price = state.title.company_facts(self.railway).token_costs[-1:]
        account.later_tokens += last_price * (EXCHANGE_TOKENS - account.extra_tokens)
