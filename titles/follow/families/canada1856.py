"""1856: the forming of the government railway, and the train that it borrows."""

from titles.exports.entries import Entry
from titles.follow.families.state_railway import state_railway
from titles.follow.follower import Follower
from titles.follow.layout import HOME, City, Piece
from titles.follow.ledger import Happening

RECKONING = "6"
"""The train whose first copy calls in the loans."""


class Canada1856(Follower):
    def set_up(self) -> None:
        self.state = state_railway(self.ledger)
        self.debtors: set[str] = set()
        self.asking = False
        self.homes: list[City] = []
        self.other_tokens: list[City] = []
        """Of the companies that have merged."""
        self.borrowed: str | None = None
        super().set_up()

    def on_take_loan(self, action: Entry) -> None:
        self.debtors.add(action.entity)

    def happen(self, happening: Happening) -> None:
        super().happen(happening)
        self.asking |= happening.on == "train" and happening.train == f"{RECKONING}-0"

    def notice(self, action: Entry) -> None:
        is_answer = action.type == "merge" or (action.type == "pass" and action.entity in self.debtors)
        if self.asking and is_answer:
            self.debtors.discard(action.entity)
            return
        if action.type not in ("discard_train", "message", "log") and not action.type.startswith("program_"):
            self.wind_up(None)
        super().notice(action)

    def on_merge(self, action: Entry) -> None:
        ledger, company = self.ledger, self.title.company(action.text("corporation"))
        ledger.place_home(company)
        for city, slot in ledger.layout.tokens_of(company):
            (self.homes if city.slots[slot] == Piece(company, HOME) else self.other_tokens).append(city)
        ledger.firm(self.state).flags |= ledger.firm(company).flags
        ledger.hand_over(company, self.state, resting=company in self.had_turn)
        ledger.close(company)

    def wind_up(self, company: str | None) -> None:
        """Once all have answered, the government railway gets its tokens."""
        layout, home_hexes = self.ledger.layout, {city.hex for city in self.homes}
        for city in self.homes + [city for city in self.other_tokens if city.hex not in home_hexes]:
            if city.slot_of(self.state) is None:
                layout.place(city, Piece(self.state))
                self.ledger.firm(self.state).has_home = True
        self.asking, self.homes, self.other_tokens = False, [], []

    def on_borrow_train(self, action: Entry) -> None:
        self.borrowed = action.text("train")
        self.ledger.gain_train(self.acting(action), self.borrowed, silently=True)

    def is_in_turn(self, action: Entry) -> bool:
        return action.type == "borrow_train" or super().is_in_turn(action)

    def pass_dividend(self) -> None:
        super().pass_dividend()
        if self.borrowed:
            self.ledger.take_train(self.borrowed)
            self.ledger.bank.gone.discard(self.borrowed)
            self.borrowed = None
