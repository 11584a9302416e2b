"""18GB: privates that serve once closed, conversion, insolvency, receivership, and a train's export."""

from dataclasses import dataclass
from typing import ClassVar

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.families.converting import ConvertingLedger
from titles.follow.hooks import Family, Part
from titles.follow.hypotheses import Hypothesis, Purchase, Wording
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.state import CompanyState, GameState, Moment
from titles.rules import moves, tokens, trains
from titles.rules.shares import MARKET, TREASURY

INSOLVENT = "insolvent"
RECEIVERSHIP = "receivership"
LAST_TRAINS = "last_trains"
"""The game has this flag once a round ends with no more than `FEW_TRAINS` in the bank."""
FEW_TRAINS = 2
LATER_FLOAT = 60
"""After the first phase, this percentage must be sold to float a company."""
ALL_TEN_SHARES = "5+2"
"""The first train of this type converts each company that has yet to float."""
ONLY_PRESIDENTS = "6X"
"""From this phase, only its president's sale lowers a price."""
FALL, EMERGENCY_FALL = 2, 3
"""A conversion lowers the price by this many spaces: in a stock round, and for want of a train."""


@dataclass(frozen=True)
class Holding(Hypothesis):
    """The company's president holds a closed private."""

    company: str
    private: str

    @property
    def wording(self) -> Wording:
        subject = f"{self.company}'s president"
        key = f"holds:{self.company}:{self.private}"
        return Wording(
            key, f"{subject} holds {self.private}", f"{subject} lacks {self.private}", "the players"
        )

    def is_open(self, state: GameState) -> bool:
        return self.company in state.companies

    def come_true(self, state: GameState) -> None:
        state.companies[self.company].privates += (self.private,)


class BritainLedger(ConvertingLedger):
    def convert(self, id: str, fall: int = 0) -> None:
        """Give the company ten shares. If it has floated, the bank buys the five new ones after the fall."""
        if not self.is_small(id):
            return
        account = self.account(id)
        self.grow(id, MARKET if account.floated else TREASURY)
        title = self.state.title
        account.later_tokens = (tokens.token_rules(title).cost,) * title.company_facts(id).conversion_tokens
        self.move(id, "down", fall)
        if account.floated:
            self._pay_for(id, 50, self.price(id))

    def floats_at(self, id: str) -> int:
        return LATER_FLOAT if self.state.title.phase_numbers[self.state.phase] else super().floats_at(id)

    def float(self, id: str) -> None:
        super().float(id)
        if not self.is_small(id):
            self.account(id).give(self.account(id).holders.of(TREASURY), MARKET)

    def update(self, id: str) -> None:
        if self.is_parred(id) and not self.account(id).president and (heir := self.heir(id, "")):
            self.take_presidency(id, heir, MARKET)
        super().update(id)

    def fall_on_sale(self, id: str, seller: str, percent: int) -> None:
        if seller == "president" or not self.state.has_reached(ONLY_PRESIDENTS):
            super().fall_on_sale(id, seller, percent)

    def lacks_price_of_train(self, id: str) -> bool | None:
        """Say whether the company has no train, and too little for the bank's cheapest."""
        state = self.state
        if state.companies[id].trains or not state.depot:
            return False
        cash = self.cash(id)
        return None if cash is None else cash < (state.title.trains[state.depot[0].type].price or 0)


class BritainSteps(Steps):
    ledger: BritainLedger
    order = ("track", "run", "dividend", "trains", "share")
    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | {"place_token": "track", "convert": "trains"}

    def begin(self) -> None:
        super().begin()
        self.may_buy_share = False
        """The company has converted in this turn, and its president has yet to say if they buy a share."""

    def moves_over(self) -> list[str]:
        return ["tile", "token"] if self.passes and self.is_past("track") else []

    def is_silent(self, id: str) -> bool:
        return not (self._is_sound(id) or self.has_route(id)) and self.trains(id) is False

    def has_power_in(self, id: str, step: str) -> bool:
        """The step for track waits for a closed private's extra lay, and for an open one that says so."""
        company = self.state.companies[id]
        facts = self.state.title.privates
        closed = [name for name in company.privates if facts[name].lays and not facts[name].uses_lay]
        still_open = [name for name in company.at_hand or () if step in facts[name].waits_in]
        return step == "track" and self._is_sound(id) and bool(closed or still_open)

    def _is_sound(self, id: str) -> bool:
        """Say whether the company builds, and chooses its dividend."""
        return self.state.companies[id].flags.isdisjoint((INSOLVENT, RECEIVERSHIP))

    def track(self, id: str) -> bool | None:
        return self._is_sound(id) and (super().track(id) or self.token(id))

    def has_slot(self, id: str) -> bool:
        return bool(tokens.cities_for(self.state, id))

    def run(self, id: str) -> bool | None:
        if INSOLVENT in self.state.companies[id].flags:
            return not self.state.turn.has_run and self.has_route(id)
        return super().run(id)

    def dividend(self, id: str) -> bool | None:
        return self._is_sound(id) and super().dividend(id)

    def trains(self, id: str) -> bool | None:
        company = self.state.companies[id]
        if RECEIVERSHIP in company.flags and company.trains:
            return False
        may_convert = self.ledger.is_small(id) and self.ledger.lacks_price_of_train(id)
        return may_convert or self.affords(id, min(self.train_prices(id), default=None))

    def share(self, id: str) -> bool | None:
        """The step waits only if the president has the cash, which the books do not show."""
        return None if self.may_buy_share else False


class Britain(Family):
    entry_types = ("convert",)
    ledger_type = BritainLedger
    steps_type = BritainSteps
    ledger: BritainLedger
    steps: BritainSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.has_train_left_bank = False

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        self._follow_presidents()
        if entry.is_remark:
            return None
        if entry.private:  # it names no company, though its lay or token may be the first entry of a turn
            is_between_turns = entry.type != "choose_ability" and state.steps.is_over()
            if is_between_turns and self.ledger.knows_prices and (id := rounds.come_to_next_turn(state)):
                rounds.begin_turn(state, id)
            return Part.ASIDE
        if entry.actor == "player" and self._answers_conversion(entry):
            self.steps.may_buy_share = False
            self.steps.reached = len(self.steps.order)
            return Part.ASIDE
        return {"convert": Part.TURN, "choose": Part.STOCK_ROUND}.get(entry.type)

    def _answers_conversion(self, entry: Entry) -> bool:
        id = self.state.to_move
        if not (id and self.steps.may_buy_share and entry.entity == self.ledger.account(id).president):
            return False
        return entry.type == "pass" or (entry.type == "buy_shares" and id in dict(entry.shares()))

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "choose_ability" and entry.private:
            moves.close_for_holder(state, state.private(entry.private))
            return True
        if entry.type == "discard_train":  # it leaves the game
            trains.take(state, entry.text("train"))
            return True
        if entry.type == "choose":
            self.ledger.convert(state.title.company(entry.text("choice").removeprefix("convert_")), FALL)
        elif entry.type == "convert":
            rounds.share_out(state)
            self.ledger.convert(state.acting(entry), EMERGENCY_FALL)
            self.steps.may_buy_share = True
        elif entry.trains_run() and {INSOLVENT, RECEIVERSHIP} <= state.companies[state.acting(entry)].flags:
            rounds.share_out(state)
            self._buy_for_receiver(entry.entity)
            self.steps.reached = len(self.steps.order)
        return False

    def at_end(self, company: str | None) -> None:
        self._follow_presidents()

    def after(self, moment: Moment) -> None:
        state = self.state
        company = state.companies.get(moment.company or "")
        if moment.on == "train":
            self._after_sale(moment)
        elif moment.on == "start of round":
            self.has_train_left_bank = False
        elif moment.on == "end of round":
            self._end_round()
        elif moment.on == "start of turn" and company:
            self._check_solvency(company)
        elif moment.on == "run" and company and moment.words and not company.trains:
            company.flags |= {INSOLVENT}  # which the run shows, where the books do not
        elif moment.on == "end of turn" and company:
            company.flags = company.flags - {INSOLVENT} if company.trains else company.flags | {INSOLVENT}

    def _check_solvency(self, company: CompanyState) -> None:
        """An insolvent company that can now afford a train leases none, though it has lost its lays."""
        state = self.state
        is_short = self.ledger.lacks_price_of_train(company.id)
        if is_short and RECEIVERSHIP in company.flags:
            company.flags |= {INSOLVENT}
        elif is_short is False and INSOLVENT in company.flags and state.depot:
            company.flags -= {INSOLVENT}
            state.turn = state.turn._replace(over=("tile", "token"))
            self.steps.reached = self.steps.order.index("run")

    def _after_sale(self, moment: Moment) -> None:
        self.has_train_left_bank = True
        if moment.first_of_type == ALL_TEN_SHARES:
            for id in self.state.companies:
                if not self.ledger.has_floated(id):
                    self.ledger.convert(id)

    def _end_round(self) -> None:
        state = self.state
        if state.depot and not self.has_train_left_bank:
            moves.export_train(state, state.depot[0].id)
        if len(state.depot or ()) <= FEW_TRAINS:
            state.flags |= {LAST_TRAINS}

    def _buy_for_receiver(self, id: str) -> None:
        """Buy the dearest train that costs less than the company has, converting first if none would."""
        state = self.state
        if self.ledger.lacks_price_of_train(id):
            self.ledger.convert(id, EMERGENCY_FALL)
        cash = self.ledger.cash(id)
        prices = {card.id: state.title.trains[card.type].price or 0 for card in trains.on_sale(state)}
        if cash is None:
            state.hypotheses |= {(each := Purchase(id, train)).key: each for train in list(prices)[:1]}
        elif within := [train for train, price in prices.items() if price < cash]:
            train = max(within, key=prices.__getitem__)
            self.ledger.charge(id, prices[train])
            moves.export_train(state, train, id)

    def _follow_presidents(self) -> None:
        """Give each company its president's privates, or put it in receivership if it has no president."""
        state = self.state
        ledger = self.ledger
        closed = self._closed_privates()
        for id, company in state.companies.items():
            president = ledger.account(id).president
            held = [name for name in closed if president and ledger.owner(name) == president]
            company.privates = tuple(held) if ledger.knows_holders else ()
            company.at_hand = ledger.privates_at_hand(id) if president else ()
            company.flags -= {RECEIVERSHIP}
            if ledger.is_parred(id) and not president:
                company.flags |= {RECEIVERSHIP}

    def _closed_privates(self) -> list[str]:
        """Return the closed privates, but for those that have had their lay."""
        state = self.state
        spent = [name for name in state.uses if state.title.privates[name].lays]
        return [name for name in state.title.privates if name not in (*(state.unbought or ()), *spent)]

    def hypotheses(self, company: str | None) -> list[Hypothesis]:
        """No bid shows who holds a private that was forced on a player for nothing."""
        ledger = self.ledger
        asked = self.state.title.conditions_asked
        paying = [name for name in self._closed_privates() if ("private", name) in asked]
        unknown = [name for name in paying if not (ledger.knows_holders and ledger.owner(name))]
        return [Holding(company, name) for name in unknown] if company else []
