"""1846 and 18 Los Angeles: companies with no president, undrafted minors, and two odd tokens."""

from titles.exports.entries import Entry
from titles.follow.follower import Follower
from titles.follow.layout import City, Piece
from titles.follow.suspicions import Purchase, Suspicion


class Family1846(Follower):
    buys_in_silence = True

    def set_up(self) -> None:
        self.drafted: set[str] = set()
        self.draft_is_over = False
        self.unattended: list[str] = []
        """The companies that a bankruptcy may have left with no president.

        The one that it names comes first.
        """
        super().set_up()
        self.ledger.owners = {}  # only those that are drafted are in the game

    def on_bid(self, action: Entry) -> None:
        if private := action.given("company"):
            self.drafted.add(private)
            if private in self.title.privates:
                self.ledger.owners.setdefault(private, None)

    def on_par(self, action: Entry) -> None:
        if not self.draft_is_over:
            self.draft_is_over = True
            for minor in [
                id for id in self.ledger.firms if id in self.title.privates and id not in self.drafted
            ]:
                self.ledger.firms[minor].trains = []
                self.ledger.close(minor)
        super().on_par(action)

    def place(self, action: Entry, city: City, piece: Piece, adding: bool) -> None:
        """The site marks the token in the city's last filled slot, though that may not be the new one."""
        layout = self.ledger.layout
        timed = {event.remove_tokens.placed_by for event in self.rules.events if event.remove_tokens}
        is_marked = piece.company and (piece.company != self.behind(action) or piece.origin in timed)
        if action.actor != "private" or not is_marked:
            layout.place(city, piece, adding=adding)
            return
        layout.place(city, Piece(self.acting(action)))
        slot, last = max((slot, held) for slot, held in enumerate(city.slots) if held)
        layout.put(
            city, slot, piece if piece.company != self.behind(action) else last._replace(origin=piece.origin)
        )

    # A company with no president buys the cheapest train as soon as it can pay.

    def on_bankrupt(self, action: Entry) -> None:
        super().on_bankrupt(action)
        others = [id for id, firm in self.ledger.firms.items() if firm.percent_sold and id != action.entity]
        self.unattended = [self.acting(action), *others]

    def apply(self, action: Entry) -> None:
        if action.type != "run_routes" and action.actor == "company" and action.entity in self.unattended:
            self.unattended.remove(action.entity)
        super().apply(action)

    def _buyers(self) -> list[str]:
        return [id for id in self.unattended if id in self.ledger.firms and not self.ledger.firms[id].trains]

    def before_run(self, action: Entry) -> None:
        for train in action.trains_run() if action.entity in self.unattended else ():
            if train not in self.ledger.bank.gone:
                self.ledger.catch_up_with(train, self.left_the_bank)
                Purchase(action.entity, train).come_true(self.ledger)
            elif self.ledger.holder(train) != action.entity:
                self.ledger.gain_train(action.entity, train)

    def left_the_bank(self, train: str) -> None:
        if buyers := self._buyers():
            Purchase(buyers[0], train).come_true(self.ledger)
        else:
            super().left_the_bank(train)

    def open_questions(self, company: str) -> list[Suspicion]:
        questions, buyers, train = (
            super().open_questions(company),
            self._buyers(),
            self.ledger.bank.next_train(),
        )
        _, *next_named = next(iter(self.foresight.trains_to_come(self.index)), (0,))
        if buyers and train and next_named != [train, None]:
            questions.append(Purchase(company if company in buyers else buyers[0], train))
        return questions
