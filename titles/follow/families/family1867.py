"""1867 and 1861: who is nationalised and when, and the trains that 1861's state railway buys."""

from titles.exports.entries import Entry
from titles.exports.ids import split_id
from titles.follow.families.mergers import WithMergers
from titles.follow.families.state_railway import (
    Default,
    OtherOrder,
    nationalise,
    runs_trains,
    state_railway,
)
from titles.follow.layout import HOME, City, Piece
from titles.follow.ledger import Happening
from titles.follow.rounds import RUN
from titles.follow.suspicions import Closure, Purchase, Suspicion

REVIEWS, LAST_TRAIN = ("4", "6", "8"), "8"
"""The trains whose first copy has the state look for companies with none."""
STATE_PHASES = ("4", "5", "6", "7")
MOST_INTEREST = {"minor": 10, "major": 25}
MOST_PURCHASES = 3  # by the state railway in one turn, that are looked into


class Family1867(WithMergers):
    buys_in_silence = True

    def set_up(self) -> None:
        self.state = state_railway(self.ledger)
        self.asked: list[str] = []
        """Majors with no train, which have yet to say whether they give up."""
        self.order: list[str] = []
        """The latest order of turns, which stands in for that of share prices."""
        self.ended_turn = False
        self.may_have_bought = False
        super().set_up()

    def has_mergers(self) -> bool:
        return super().has_mergers() and self.ledger.phase != LAST_TRAIN

    def happen(self, happening: Happening) -> None:
        ledger, train = self.ledger, split_id(happening.train or "none-0", "train")[0]
        is_first = happening.on == "train" and happening.number == 1
        if is_first and train == "6" and runs_trains(ledger):
            ledger.owners = dict.fromkeys(ledger.owners, self.state)
        super().happen(happening)
        if is_first and train in REVIEWS:
            self._review(train == LAST_TRAIN)
        if happening.on == "lay_tile" and (hex := happening.hex):
            awaited = self.rules.state_hexes.get(hex) == ledger.layout.tiles.tiles[hex].tile.name
            if awaited and not ledger.layout.is_in(self.state, hex):
                ledger.layout.place(ledger.layout.cities[hex][0], Piece(self.state), adding=True)

    def _review(self, is_last: bool) -> None:
        firms = self.ledger.firms
        minors = [
            id
            for id, firm in firms.items()
            if self.ledger.kind(id) == "minor" and (is_last or (firm.turns and not firm.trains))
        ]
        self._nationalise_together(minors)
        self.asked = [
            id
            for id, firm in firms.items()
            if self.ledger.kind(id) == "major" and firm.turns and not firm.trains
        ]

    def _nationalise_together(self, minors: list[str]) -> None:
        layout = self.ledger.layout
        latest = [*self.had_turn, *self.order]
        ranked = sorted(minors, key=lambda id: latest.index(id) if id in latest else len(latest))
        cities = [
            city
            for id in ranked
            for city, _ in layout.tokens_of(id)
            if not layout.is_in(self.state, city.hex)
        ]
        for minor in ranked:
            nationalise(self.ledger, minor, minor in self.had_turn)
        taken = [city.hex for city in cities if layout.is_in(self.state, city.hex)]
        for city in cities if taken else ():
            if not layout.is_in(self.state, city.hex):
                swap = OtherOrder(taken[-1], (city.hex, city.number), self.state)
                self.suspicions[swap.key] = swap

    def make_room(self, city: City) -> None:
        swaps = [
            key
            for key, each in self.suspicions.items()
            if isinstance(each, OtherOrder) and each.taken == city.hex
        ]
        if swaps:
            self.settle(swaps[0])
        super().make_room(city)

    def is_aside(self, action: Entry) -> bool:
        if action.entity not in self.asked or action.type not in ("choose", "pass"):
            self.asked = [] if action.type in ("lay_tile", "run_routes") else self.asked
            return False
        self.asked.remove(action.entity)
        if action.type == "choose":
            nationalise(self.ledger, action.entity)
        return True

    def found(self, major: str) -> None:
        if major in self.ledger.firms:  # so it has failed
            nationalise(self.ledger, major)
        super().found(major)

    def on_par(self, action: Entry) -> None:
        self.found(self.title.company(action.text("corporation")))
        super().on_par(action)

    def apply(self, action: Entry) -> None:
        if action.actor == "company" and action.entity == self.current:
            self.ended_turn = action.type in ("pass", "buy_train") and self.stage >= RUN
            self.suspicions.pop(Closure(action.entity).key, None)
        super().apply(action)

    def begin_round(self) -> None:
        self.order = self.had_turn
        super().begin_round()

    def begin_turn(self, company: str) -> None:
        super().begin_turn(company)
        self.ended_turn = False
        if company == self.state:
            self._place_state_home()

    def end_turn(self) -> None:
        company = self.current
        super().end_turn()
        if company == self.state:
            self._buy_for_the_state()
        elif company in self.ledger.firms and company and not self.ledger.firms[company].trains:
            nationalise(self.ledger, company)
        elif (
            company
            and not self.ended_turn
            and self._kept(company) < MOST_INTEREST.get(self.ledger.kind(company), 0)
        ):
            self.suspect(Default(company))  # its turn stopped where interest falls due

    def _kept(self, company: str) -> int:
        return self.takings // 2 if self.ledger.kind(company) == "minor" else self.takings - self.paid_out

    def end_round(self) -> None:
        if self.operating and self._state_is_to_run():
            self.begin_turn(self.state)
        super().end_round()

    def wind_up(self, company: str | None) -> None:
        if company == self.state and self.operating and self._state_is_to_run():
            self.begin_turn(self.state)

    # The state railway's own trains

    def _state_is_to_run(self) -> bool:
        return (
            runs_trains(self.ledger) and self.ledger.phase in STATE_PHASES and self.state not in self.had_turn
        )

    def _place_state_home(self) -> None:
        layout, home = self.ledger.layout, self.title.charter(self.state).home or ""
        self.ledger.firm(self.state).has_home = True
        if not layout.is_in(self.state, home):
            layout.place(layout.cities[home][-1], Piece(self.state, HOME), adding=True)

    def _buy_for_the_state(self) -> None:
        """It buys while its cash lasts. The next trains to be named show how far that was."""
        ledger = self.ledger
        if not ledger.firm(self.state).trains and (cheapest := ledger.bank.next_train()):
            ledger.gain_train(self.state, cheapest)
        self.may_have_bought = True
        next_run = self.foresight.next_run(self.state, self.index - 1)
        for index, train, runner in self.foresight.trains_to_come(self.index - 1):
            if next_run is not None and index > next_run:
                break
            ledger.catch_up_with(train, self.left_the_bank)
            if runner == self.state and train not in ledger.bank.gone:
                ledger.gain_train(self.state, train)
            elif runner is None and train not in ledger.bank.gone:
                self.may_have_bought = False
                break

    def before_run(self, action: Entry) -> None:
        if action.entity == self.state:
            self.may_have_bought = False

    def left_the_bank(self, train: str) -> None:
        self.ledger.gain_train(self.state if runs_trains(self.ledger) else None, train)

    def on_buy_train(self, action: Entry) -> None:
        self.may_have_bought &= action.text("train") in self.ledger.bank.gone
        super().on_buy_train(action)

    def open_questions(self, company: str) -> list[Suspicion]:
        ledger = self.ledger
        questions = super().open_questions(company)
        if self.may_have_bought and self.foresight.next_run(self.state, self.index) is None:
            questions += [Purchase(self.state, train) for train in ledger.bank.upcoming(MOST_PURCHASES)]
        return questions
