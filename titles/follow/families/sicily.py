"""1849 has a last certificate of 20%, companies that start again, and options for bonds and tokens."""

from typing import ClassVar

from titles.exports.entries import Entry
from titles.follow import actions, rounds
from titles.follow.families.incremental import Incremental, IncrementalLedger, IssuingSteps
from titles.follow.hooks import Part
from titles.follow.progress import Progress
from titles.follow.state import FollowedState
from titles.model.draws import SiteRandom
from titles.model.state import Moment
from titles.rules import trains
from titles.rules.shares import PRESIDENTS

LAST_CERTIFICATE = 7
INTEREST = 50
E_TOKEN_PRICES = (1100, 800, 550)
"""The price falls a step once one is sold, and a step in the last phase."""


class SicilyLedger(IncrementalLedger):
    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.swap: tuple[str, str, str] | None = None
        """These are the company, the heir and the receiver of the last certificate, at the last such swap."""
        self.seller: str | None = None
        self.old_order: list[str] = []
        """This was the operating order before the seller's turn."""
        self.moved: set[str] = set()
        """These have started or been sold since the last turn with a sale ended."""
        self.electric: set[str] = set()
        self.has_sold_e_token = False

    def after(self, moment: Moment) -> None:
        super().after(moment)
        if moment.on == "closing":
            self.electric -= {moment.company}
        elif moment.on == "par" and moment.company:
            self.moved.add(moment.company)

    def before(self, entry: Entry) -> None:
        super().before(entry)
        if self.seller and not entry.is_remark:
            is_same_turn = entry.entity == self.seller and entry.type in ("sell_shares", "choose")
            if not is_same_turn:
                self.seller = None
                self.moved = set()
        if entry.type == "buy_token" and entry.given("price"):
            self.charge(entry.entity, entry.number("price"))
        elif entry.type == "choose" and entry.given("choice") == "Two 10% certs" and self.swap:
            id, heir, receiver = self.swap
            self.account(id).hand_over(heir, receiver, 20)
            self.account(id).give([LAST_CERTIFICATE], heir)
        elif _buys_e_token(entry):
            self.charge(entry.entity, self.e_token_price())
            self.electric.add(entry.entity)
            self.has_sold_e_token = True

    def e_token_price(self) -> int:
        return E_TOKEN_PRICES[self.has_sold_e_token + self.state.has_reached("16H")]

    def borrow(self, id: str, count: int) -> None:
        super().borrow(id, count)
        self.move(id, "left" if count > 0 else "right")

    def take_presidency(self, id: str, heir: str, receiver: str) -> None:
        """An heir who has the last certificate gives that, unless the receiver then chooses otherwise."""
        account = self.account(id)
        if account.holders.get(LAST_CERTIFICATE) != heir:
            super().take_presidency(id, heir, receiver)
            return
        account.give([LAST_CERTIFICATE], receiver)
        account.give([PRESIDENTS], heir)
        self.swap = (id, heir, receiver)

    def sell(self, id: str, entry: Entry) -> None:
        """Companies that come to one space in one turn of a stock round keep their earlier order."""
        if self.state.is_operating:
            super().sell(id, entry)
            return
        if not self.seller:
            self.seller = entry.entity
            self.old_order = self.operating_order()
        super().sell(id, entry)
        self.moved.add(id)
        self._arrive_in_order([each for each in self.old_order if each in self.moved])

    def _arrive_in_order(self, ids: list[str]) -> None:
        for id in ids:
            self.arrivals += 1
            self.account(id).arrival = self.arrivals

    def bankrupt(self, entry: Entry) -> None:
        """The president sells all that can be sold."""
        player = self.account(self.state.acting(entry)).president
        if not (self.knows_holders and player):
            super().bankrupt(entry)
            return
        for id in self.operating_order():
            if id != entry.entity:
                self.fall_on_sale(id, "other", self.sell_most(id, player))
        self.sort_again()


def _buys_e_token(entry: Entry) -> bool:
    return entry.type == "special_buy" or (entry.type == "choose" and "E-Token" in str(entry.record))


class SicilySteps(IssuingSteps):
    order = (
        *("track", "token", "run", "dividend", "others_tokens", "e_token"),
        *("trains", "shares", "bond", "privates"),
    )
    of_entry: ClassVar[dict[str, str]] = IssuingSteps.of_entry | {
        "buy_token": "others_tokens",
        "take_loan": "bond",
        "payoff_loan": "bond",
        "payoff_debt": "bond",
    }
    ledger: SicilyLedger

    def begin(self) -> None:
        super().begin()
        company = self.state.companies.get(self.state.to_move or "")
        self.owes_interest = bool(company and company.books.loans)
        self.reaches_coast = False

    def note(self, entry: Entry) -> None:
        super().note(entry)
        if entry.type == "choose" and entry.given("choice") == "Close SMS":
            self.reaches_coast = True
        elif _buys_e_token(entry):
            self.reached = self.order.index("e_token")
            self.passes = 0

    def pay_interest(self, id: str) -> None:
        """Pay what is owed, with the president adding what the company lacks."""
        if self.owes_interest:
            self.owes_interest = False
            self.reached = self.order.index("bond")
            self.passes = 0
            self.ledger.pay(id, -min(INTEREST, self.ledger.cash(id) or 0))

    def has_slot(self, id: str) -> bool:
        return self.reaches_coast or super().has_slot(id)

    def others_tokens(self, id: str) -> bool | None:
        return "acquiring_station_tokens" in self.state.options

    def e_token(self, id: str) -> bool | None:
        state = self.state
        is_on_sale = "electric_dreams" in state.options and state.has_reached("12H")
        return is_on_sale and id not in self.ledger.electric and self.affords(id, self.ledger.e_token_price())

    def bond(self, id: str) -> bool | None:
        state = self.state
        if "bonds" not in state.options or "take_loan" in self.done or "payoff_loan" in self.done:
            return False
        if state.companies[id].books.loans:
            return self.affords(id, state.rules.treasury.loan)
        return state.has_reached("8H")


class Sicily(Incremental):
    ledger_type = SicilyLedger
    steps_type = SicilySteps
    steps: SicilySteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        is_short = state.player_count == 3 or (
            state.player_count == 4 and "reduced_4p_corps" in state.options
        )
        if is_short and state.seed is not None:  # the last company is out of the game, and its home is free
            state.removed |= {SiteRandom(state.seed).shuffled(state.title.companies)[-1]}

    def before(self, entry: Entry) -> Part | None:
        super().before(entry)
        self._pay_interest_if_due()
        if entry.actor == "company" and entry.type in ("choose", "buy_token", "payoff_loan"):
            return Part.TURN
        return None

    def _pay_interest_if_due(self) -> None:
        if self.state.to_move and self.steps.owes_interest and self.steps.is_past("shares"):
            rounds.share_out(self.state)
            self.steps.pay_interest(self.state.to_move)

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "buy_token" and entry.given("price"):
            state.ledger.pay(actions.token_named(state, entry).company, entry.number("price"))
        elif entry.type == "buy_train" and trains.is_in_depot(state, entry.text("train")):
            placed = state.board.tokens
            actions.buy_train(state, entry)
            for token in set(placed) - set(state.board.tokens):  # the earthquake destroys them
                if token.company and token.company in state.companies:
                    state.ledger.account(token.company).extra_tokens -= 1
            return True
        return False

    def after(self, moment: Moment) -> None:
        if moment.on == "closing":  # it can start again, so its home is kept
            self.state.removed -= {moment.company}
        elif moment.on == "end of turn" and moment.company:
            self.steps.pay_interest(moment.company)

    def at_end(self, company: str | None) -> None:
        """A company with no run may close as its price falls, which ends its turn."""
        if self.state.to_move and self.steps.is_past("dividend"):
            rounds.share_out(self.state)
        self._pay_interest_if_due()
