"""1846 and 18 Los Angeles: companies with no president, undrafted minors, and two odd tokens."""

from titles.exports.entries import Entry
from titles.follow import actions
from titles.follow.hooks import Family
from titles.follow.hypotheses import Hypothesis, Purchase, catch_up_with
from titles.follow.state import FollowedState
from titles.model.state import Moment
from titles.rules import companies, moves, trains


class Family1846(Family):
    """A company with no president buys the cheapest train as soon as it can pay, with no entry."""

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.drafted: set[str] | None = set()
        self.unattended: list[str] = []
        """A bankruptcy may have left these companies with no president. The one that it names comes first."""
        state.unbought = frozenset()  # only those that are drafted are in the game

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type != "run_routes" and entry.actor == "company" and entry.entity in self.unattended:
            self.unattended.remove(entry.entity)
        if entry.type in ("bid", "par"):
            self._draft(entry)
        elif entry.type == "buy_train":
            catch_up_with(state, entry.text("train"), self._left_the_bank)
        elif entry.type == "bankrupt":
            others = [id for id in state.companies if state.ledger.is_parred(id) and id != entry.entity]
            self.unattended = [state.acting(entry), *others]
        elif entry.type == "place_token" and entry.private:
            actions.place_token(state, entry)
            self._mark_last_slot(entry, entry.private)
            return True
        return False

    def _draft(self, entry: Entry) -> None:
        """Follow the draft, which the first par ends."""
        state = self.state
        if self.drafted is None:
            return
        if entry.type == "par":
            for minor in (state.companies.keys() & state.title.privates.keys()) - self.drafted:
                companies.close(state, minor, discarding=False)
            self.drafted = None
        elif private := entry.given("company"):
            self.drafted.add(private)
            state.unbought = frozenset(self.drafted & state.title.privates.keys())

    def _mark_last_slot(self, entry: Entry, private: str) -> None:
        """Take the token in the city's last filled slot for the private's, as the site does by mistake."""
        state = self.state
        placed = state.private_tokens[-1][1]
        last = state.follow_slots().token_in(placed[:2], -1)
        if last is None or last == placed or placed.company is None:
            return
        if placed.company != state.acting(entry):
            companies.replace_token(state, last, state.acting(entry))
        else:
            state.private_tokens = (*state.private_tokens[:-1], (private, last))

    def after(self, moment: Moment) -> None:
        state = self.state
        if moment.on != "run" or not moment.company or moment.company not in self.unattended:
            return
        for train in map(str, moment.words):
            if trains.is_in_depot(state, train):
                catch_up_with(state, train, self._left_the_bank)
                Purchase(moment.company, train).come_true(state)
            elif trains.holder(state, train) is not state.companies.get(moment.company):
                moves.export_train(state, train, moment.company)

    def hypotheses(self, company: str | None) -> list[Hypothesis]:
        buyers = self._buyers()
        card = trains.next_train(self.state)
        _, *next_named = next(iter(self.state.foresight.trains_to_come(self.state.ordinal)), (0,))
        if buyers and card and next_named != [card.id, None]:
            return [Purchase(company if company and company in buyers else buyers[0], card.id)]
        return []

    def _buyers(self) -> list[str]:
        in_play = self.state.companies
        return [id for id in self.unattended if id in in_play and not in_play[id].trains]

    def _left_the_bank(self, train: str) -> None:
        if buyers := self._buyers():
            Purchase(buyers[0], train).come_true(self.state)
        else:
            moves.export_train(self.state, train)
