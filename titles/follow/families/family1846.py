"""1846 and 18 Los Angeles: companies with no president, undrafted minors, and two odd tokens."""

from titles.exports.entries import Entry
from titles.follow import actions, rounds
from titles.follow.families.family1846_books import Ledger1846, Steps1846
from titles.follow.hooks import Family, Part
from titles.follow.hypotheses import Hypothesis, Purchase, catch_up_with
from titles.follow.state import PURCHASE, FollowedState
from titles.model.state import Moment
from titles.rules import companies, moves, trains

PASS_DISCOUNT = 10
"""Each pass takes this off the price of the draft's last private."""


class Family1846(Family):
    """A company with no president buys trains with no entry, which is a hypothesis if the books are lost."""

    ledger_type = Ledger1846
    steps_type = Steps1846
    ledger: Ledger1846

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.is_drafting = True
        self.passers: list[str] = []
        """These players have passed since the draft's last pick."""
        self.unattended: list[str] = []
        """A bankruptcy may have left these companies with no president. The one that it names comes first."""
        state.unbought = frozenset()  # only those that are drafted are in the game

    def before(self, entry: Entry) -> Part | None:
        if self.is_drafting and entry.actor == "company":  # these rounds come before the first set
            self.state.stock_rounds = 0
        return Part.TURN if entry.type == "bankrupt" and entry.actor == "company" else None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type != "run_routes" and entry.actor == "company" and entry.entity in self.unattended:
            self.unattended.remove(entry.entity)
        if self.is_drafting and entry.actor == "player":
            self._draft(entry)
        elif entry.type == "buy_train":
            catch_up_with(state, entry.text("train"), self._left_the_bank)
        elif entry.type == "buy_company" and entry.actor == "company":
            self._sell_private(entry)
        elif entry.type == "sell_shares" and entry.actor == "company" and self._is_for_a_train(entry):
            self._come_to_trains()
        elif entry.type == "bankrupt":
            return self._bankrupt(state.acting(entry))
        elif entry.type == "place_token" and entry.private:
            actions.place_token(state, entry)
            self._mark_last_slot(entry, entry.private)
            return True
        return False

    def _draft(self, entry: Entry) -> None:
        """Follow the draft, which the first par ends."""
        state = self.state
        if entry.type == "pass":
            self.passers.append(entry.entity)
        elif entry.type == "bid" and (private := entry.given("company") or "") in state.title.privates:
            self._take(private, entry.entity, PASS_DISCOUNT * len(self.passers))
        elif entry.type == "par":
            self._give_last_private()
            for minor in (state.companies.keys() & state.title.privates.keys()) - set(state.unbought or ()):
                companies.close(state, minor, discarding=False)
            self.is_drafting = False
            state.stock_rounds = 1
            state.round = "SR 1"
            state.operating_rounds = 0  # with two players the minors may have run, but the first is to come

    def _take(self, private: str, player: str, discount: int) -> None:
        state = self.state
        facts = state.title.privates[private]
        self.ledger.draft(private, player, facts.value + facts.debt - discount)
        state.unbought = frozenset([*(state.unbought or ()), private])
        self.passers = []

    def _give_last_private(self) -> None:
        """Give it to the next player, if passes have made it free. No entry says which it is."""
        state = self.state
        seats = self.ledger.seats
        if not self.passers or self.passers[-1] not in seats:
            return
        player = seats[seats.index(self.passers[-1]) - 1]  # the draft goes backwards
        value = PASS_DISCOUNT * len(self.passers)
        privates = state.title.privates
        left = [name for name in privates if not self.ledger.owner(name) and privates[name].value == value]
        certain = [name for name in left if privates[name].always_drafted]
        bought = [name for name in left if state.foresight.lives_on(name, state.ordinal)]
        if not (certain or bought or len(left) == 1):
            self.ledger.knows_purses = False
        for private in (certain or bought or left)[:1]:
            self._take(private, player, value)

    def _sell_private(self, entry: Entry) -> None:
        price = entry.number("price") if entry.given("price") else None
        self.ledger.sell_private(self.state.private(entry.text("company")), entry.entity, price)

    def _is_for_a_train(self, issue: Entry) -> bool:
        """Say whether the issue comes after the dividend, which may have had no entry."""
        if issue.entity != self.state.to_move or not self.ledger.knows_prices:
            return False
        if issue.given("share_price"):
            return issue.number("share_price") < self.ledger.price_to_left(issue.entity, 1)
        return self.state.steps.is_past("dividend")

    def _come_to_trains(self) -> None:
        state = self.state
        rounds.share_out(state)
        state.stage = PURCHASE
        state.steps.reached = state.steps.order.index("trains")
        state.steps.passes = 0

    def _bankrupt(self, id: str) -> bool:
        """Return whether the books can tell what the bankruptcy does."""
        state = self.state
        self.unattended = [
            id,
            *[each for each in state.companies if self.ledger.is_parred(each) and each != id],
        ]
        if id != state.to_move:
            return False
        self._come_to_trains()
        return id not in state.companies or self.ledger.go_bankrupt(id)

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
                self.ledger.lose_all(f"train {train} has left the bank unseen")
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
        if self.ledger.knows_prices:
            return []
        return [id for id in self.unattended if id in in_play and not in_play[id].trains]

    def _left_the_bank(self, train: str) -> None:
        self.ledger.lose_all(f"train {train} has left the bank unseen")
        if buyers := self._buyers():
            Purchase(buyers[0], train).come_true(self.state)
        else:
            moves.export_train(self.state, train)
