"""18NewEngland: minors that are reserved before they are formed, and that close without a train."""

from typing import ClassVar

from titles.exports.entries import Entry
from titles.follow import actions, rounds
from titles.follow.families.incremental import Incremental, IncrementalLedger, IssuingSteps
from titles.follow.families.mergers import MergerRound
from titles.follow.hooks import Part
from titles.follow.progress import Progress
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.state import Moment
from titles.rules import companies, trains
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY

LEAST_PAR = 100


class NewEnglandLedger(IncrementalLedger):
    """A major's unsold shares go at its par, and those that it has redeemed at its price."""

    def __init__(self, state: Progress, seats: tuple[str, ...]) -> None:
        super().__init__(state, seats)
        self.redeemed: set[tuple[str, int]] = set()
        self.issued = 0
        """The price falls for this percentage once the turn is over."""

    def after(self, moment: Moment) -> None:
        super().after(moment)
        if moment.on == "end of turn" and moment.company and self.issued:
            self.fall_on_sale(moment.company, "company", self.issued)
            self.issued = 0

    def par(self, id: str, entry: Entry) -> None:
        """A minor's one certificate costs twice its price."""
        super().par(id, entry)
        self.pay(id, self.account(id).par)

    def start_major(self, id: str, minors: list[str]) -> None:
        """Give a major its price, its president and its cash, from minors that are about to close."""
        companies.start(self.state, id)
        worth = sum([self.account(minor).par or 0 for minor in minors])
        self.set_par(id, self.grid.highest(worth, "p"))
        self.account(id).give([PRESIDENTS], self.account(minors[0]).president or MARKET)
        self.update(id)
        self.pay(id, 2 * max(LEAST_PAR - worth, 0))
        for minor in minors:
            self.pay(id, self.cash(minor))

    def buy(self, id: str, entry: Entry) -> None:
        numbers = self.numbers(id, entry)
        if entry.actor == "company":
            self.redeemed |= {(id, number) for number in numbers}
        else:
            self._release(id, numbers)
        super().buy(id, entry)

    def issue(self, id: str, numbers: list[int], percent: int, entry: Entry) -> None:
        self._release(id, numbers)
        self.issued += percent

    def _release(self, id: str, numbers: list[int]) -> None:
        """Pay the company for those of the certificates that are its own, which go to the pool."""
        account = self.account(id)
        for number in numbers:
            if account.holders[number] == TREASURY:
                self.pay(id, self.price(id) if (id, number) in self.redeemed else account.par)
                account.give([number], MARKET)

    def move(self, id: str, way: str, steps: int = 1) -> None:
        """The majors have a row to themselves, on which down is left."""
        super().move(id, "left" if way == "down" else way, steps)

    def bankrupt(self, entry: Entry) -> None:
        player = self.account(self.state.acting(entry)).president
        if not (self.knows_holders and player):
            super().bankrupt(entry)
            return
        for id in list(self.state.companies):
            if self.account(id).president == player:
                companies.close(self.state, id)


class NewEnglandSteps(IssuingSteps):
    """A major may redeem at any point of its turn, or else issue at its end, more than once."""

    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | {"sell_shares": "shares"}

    def must_buy_train(self, id: str) -> bool:
        return not self.state.companies[id].trains

    def shares(self, id: str) -> bool | None:
        return "buy_shares" not in self.done and self.ledger.may_issue(id)


class NewEngland(Incremental):
    entry_types = ("convert", "merge")
    ledger_type = NewEnglandLedger
    steps_type = NewEnglandSteps
    ledger: NewEnglandLedger

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.mergers = MergerRound(state)
        self.reserved: set[tuple[str, str]] = set()
        """Each of these players has reserved that minor."""
        self.doubled: list[tuple[str, int]] = []
        """A merger has left two tokens of one company in these cities, of which the board shows one."""

    def before(self, entry: Entry) -> Part | None:
        super().before(entry)
        state = self.state
        is_last_turn = state.ledger.knows_prices and state.is_operating and not state.yet_to_operate()
        if is_last_turn and entry.actor == "company" and entry.type == "pass" and state.steps.is_over():
            rounds.end_round(state)
        self.mergers.begin_if_shown(entry)
        return self.mergers.part_of(entry)

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if major := self.mergers.major_named(entry):
            cities = [token[:2] for minor in self.mergers.merging for token in state.tokens_of(minor)]
            self.doubled = [city for city in set(cities) if cities.count(city) > 1]
            if state.ledger.grid.prices:
                self.ledger.start_major(major, self.mergers.merging)
            self.mergers.merge(major)
        elif entry.type == "remove_token" and (city := actions.token_named(state, entry)[:2]) in self.doubled:
            self.doubled.remove(city)
            return True
        elif entry.type == "run_routes" and state.kind(entry.entity) == "minor":  # it has no choice to make
            rounds.share_out(state)
        elif entry.type == "par" and not state.operating_rounds:
            reservation = (entry.entity, state.title.company(entry.text("corporation")))
            is_new = reservation not in self.reserved
            self.reserved.add(reservation)
            return is_new
        return False

    def after(self, moment: Moment) -> None:
        state = self.state
        self.mergers.after(moment)
        company = state.companies.get(moment.company or "")
        if moment.on == "start of round" and moment.number == 1:
            for id in state.ledger.operating_order():
                if card := trains.next_train(state):
                    trains.give(state.companies[id], trains.take(state, card.id))
                    state.ledger.charge(id, state.title.trains[card.type].price)
        elif (
            company
            and moment.on == "end of turn"
            and not company.trains
            and state.kind(company.id) == "minor"
        ):
            companies.close(state, company.id)
