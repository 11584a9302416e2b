"""18EU: fifteen minors that are auctioned, and later exchanged for shares of the corporations."""

from typing import ClassVar

from hexgrid.placed import Place
from titles.exports.entries import Entry
from titles.follow.families.incremental import Incremental, IncrementalLedger, IssuingSteps
from titles.follow.hooks import Part
from titles.follow.state import FollowedState
from titles.model.state import Moment
from titles.rules import companies, trains
from titles.rules.shares import MARKET, PRESIDENTS, TREASURY

LAST_MINORS = "5"
"""From this phase no minor outlasts the set, and a corporation that floats is paid for all its shares."""


class EuropeLedger(IncrementalLedger):
    def note_bid(self, entry: Entry) -> None:
        """A minor for which nobody offers anything goes to the player who put it up, with a bid of 0."""
        super().note_bid(entry)
        for id, (_, bidder) in self.bids.items():
            if id in self.state.companies:
                self.account(id).give([PRESIDENTS], bidder)

    def float(self, id: str) -> None:
        super().float(id)
        if self.state.has_reached(LAST_MINORS):
            account = self.account(id)
            self.pay_for_unsold(id, account.held(TREASURY))
            account.give(account.holders.of(TREASURY), MARKET)

    def exchange(self, minor: str, id: str, numbers: list[int]) -> None:
        """Give the minor's owner those certificates of the corporation."""
        self.account(id).give(numbers, self.account(minor).president or MARKET)
        self.update(id)

    def bankrupt(self, entry: Entry) -> None:
        """The player sells what can be sold and loses the rest. A company with no new president closes."""
        state = self.state
        player = self.account(state.acting(entry)).president
        if not (self.knows_holders and player):
            super().bankrupt(entry)
            return
        for id in list(state.companies):
            account = self.account(id)
            if account.president == player and not self.heir(id, player):
                companies.close(state, id)
            elif account.held(player):
                self.fall_on_sale(id, "other", self.sell_most(id, player))
                self.to_pool(id, player, account.holders.of(player), account.held(player))
        self.lose_cash(entry.entity, f"{entry.entity} gets a bankrupt's cash")
        self.sort_again()


class EuropeSteps(IssuingSteps):
    """Before it buys trains, a company is asked whether it gives up its Pullman."""

    order: ClassVar[tuple[str, ...]] = ("track", "token", "run", "dividend", "pullman", "trains", "shares")

    def note(self, entry: Entry) -> None:
        super().note(entry)
        if entry.type == "discard_train" and entry.text("train") in self._pullmans(self.state.to_move or ""):
            self.reached = self.order.index("trains")
            self.passes = 0

    def _pullmans(self, id: str) -> list[str]:
        state = self.state
        cards = state.companies[id].trains if id in state.companies else ()
        return [card.id for card in cards if state.title.trains[card.type].needs_train]

    def pullman(self, id: str) -> bool:
        return bool(self._pullmans(id))


class Europe(Incremental):
    ledger_type = EuropeLedger
    steps_type = EuropeSteps
    ledger: EuropeLedger

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.heir: str | None = None
        """This corporation has taken a minor, and has yet to say whether it takes the token's slot."""
        for id in self._minors():
            self.ledger.start_minor(id, None)

    def _minors(self) -> list[str]:
        return [id for id in self.state.companies if self.state.kind(id) == "minor"]

    def _minors_of(self, player: str | None) -> list[str]:
        return [id for id in self._minors() if self.ledger.account(id).president == player]

    def _is_exchange(self, entry: Entry) -> bool:
        return entry.type == "buy_shares" and entry.actor == "company" and entry.entity in self._minors()

    def _answers_exchange(self, entry: Entry) -> bool:
        return entry.entity == self.heir and entry.type in ("place_token", "pass")

    def before(self, entry: Entry) -> Part | None:
        if self._is_exchange(entry):
            return Part.STOCK_ROUND
        if self._answers_exchange(entry):
            return Part.ASIDE
        return super().before(entry)

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if self._is_exchange(entry):
            self._exchange(entry)
            return True
        if self._answers_exchange(entry):
            self.heir = None
            return entry.type == "pass" or entry.entity in state.board.holders(state.city_named(entry))
        if entry.type == "place_token" and not state.has_home(entry.entity):
            self._start_from_minor(state.acting(entry), state.city_named(entry))
        elif entry.type == "pass" and entry.actor == "player" and state.has_reached(LAST_MINORS):
            for id in self._minors_of(entry.entity):
                companies.close(state, id)
        return False

    def _exchange(self, entry: Entry) -> None:
        """Only for a share of its treasury does the corporation get what the minor has."""
        minor = entry.entity
        for id in map(self.state.title.company, dict(entry.shares()[:1])):
            numbers = self.ledger.numbers(id, entry)
            if set(numbers) <= set(self.ledger.account(id).holders.of(TREASURY)):
                self._absorb(minor, id, numbers)
                self.heir = id
            else:
                self.ledger.exchange(minor, id, numbers)
                companies.close(self.state, minor)

    def _start_from_minor(self, id: str, city: Place) -> None:
        """The president's first minor in the home city, if there is one, is exchanged for a share."""
        account = self.ledger.account(id)
        there = self.state.board.holders(city)
        if minors := [minor for minor in self._minors_of(account.president) if minor in there]:
            self._absorb(minors[0], id, account.holders.of(TREASURY)[:1])

    def _absorb(self, minor: str, id: str, numbers: list[int]) -> None:
        self.ledger.exchange(minor, id, numbers)
        self.ledger.pay(id, self.ledger.cash(minor))
        companies.absorb(self.state, minor, id, replacing=False)
        trains.discard_strays(self.state)

    def after(self, moment: Moment) -> None:
        state = self.state
        if moment.on == "start of round" and state.rounds_in_set == 1 and state.has_reached(LAST_MINORS):
            for id in self._minors():  # the log has ended before their exchange
                companies.close(state, id)
