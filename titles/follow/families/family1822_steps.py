"""Tells how far a turn has come in the 1822 family."""

from typing import ClassVar

from hexgrid.tracing.network import network
from titles.exports.entries import Entry
from titles.follow.families.family1822_auction import LOCAL
from titles.follow.families.family1822_books import NO_CONCESSIONS, Ledger1822
from titles.follow.ledger import Ledger
from titles.follow.steps import Steps
from titles.model.title import DESTINATION
from titles.rules import tokens, trains
from titles.rules.offers import may_acquire
from titles.rules.shares import MARKET, TREASURY

POOL_LIMIT = 50


class Steps1822(Steps):
    order: ClassVar[tuple[str, ...]] = (
        *("home", "opening_train", "privates", "track", "destination", "token"),
        *("run", "dividend", "trains", "acquisition", "shares"),
    )
    of_entry: ClassVar[dict[str, str]] = {**Steps.of_entry, "acquire_company": "privates"}
    ended_by: ClassVar[dict[str, str]] = {
        "hex_token": "destination",
        "merge": "acquisition",
        "sell_shares": "shares",
        "buy_shares": "shares",
    }
    """An entry of each type is the only one of its step."""
    never_passed = ("home", "run", "dividend")
    acquires_at_once = False
    """If true, a major may acquire in its first turn, and a minor be acquired after its first."""
    ledger: Ledger1822

    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self.passes_itself = False
        """It is true once the site is seen to pass for a company, which it did not do in older games."""

    def begin(self) -> None:
        super().begin()
        self.automatic_passes = 0
        self.sets_of_lays = 0
        """The national railway has made this many sets of lays. It has one for each of its shareholders."""

    def note(self, entry: Entry) -> None:
        if self.ledger.acquiring or self.ledger.is_national(self.state.to_move or ""):
            return
        if entry.actor == "company" and entry.type == "pass" and "id" not in entry.record:
            self.passes_itself = True
            self.automatic_passes += 1
        if entry.entity == self.state.to_move and entry.type in self.ended_by:
            self.end(self.ended_by[entry.type])
        elif entry.type == "place_token" and entry.actor == "company" and self.state.has_home(entry.entity):
            self.end("token")
        else:
            super().note(entry)

    def end(self, step: str) -> None:
        self.reached = self.order.index(step) + 1
        self.passes = 0

    def held_at(self, id: str) -> int | None:
        if self.ledger.acquiring:
            step = "acquisition"
        elif id not in self.state.companies or not self.ledger.is_national(id):
            return super().held_at(id)
        elif self.national_has_lays(id):
            step = "track"
        elif self.run(id):
            step = "run"
        elif self.ledger.is_last_phase:  # its tokens are auctioned
            step = "shares"
        else:
            return len(self.order)
        return self.order.index(step)

    def national_has_lays(self, id: str) -> bool:
        return not self.state.turn.has_run and self.sets_of_lays < self._shareholders(id)

    def _shareholders(self, id: str) -> int:
        return len(self.ledger.account(id).holders.counts.keys() - {MARKET})

    def is_silent(self, id: str) -> bool:
        if not self.ledger.is_national(id) or self.ledger.is_last_phase:
            return False
        return not (self._shareholders(id) or self._can_run(id))

    # The steps

    def home(self, id: str) -> bool:
        return not self.state.has_home(id)

    def opening_train(self, id: str) -> bool | None:
        card = trains.next_train(self.state)
        if not (self.state.turn.first and self.state.kind(id) == "minor" and card and card.type == LOCAL):
            return False
        return self.trains(id)

    def privates(self, id: str) -> bool:
        state = self.state
        return any(may_acquire(state, id, name) for name in state.unbought or () if self.ledger.owner(name))

    def destination(self, id: str) -> bool:
        state = self.state
        return (
            bool(state.title.company_facts(id).destination) and DESTINATION not in state.companies[id].flags
        )

    def token(self, id: str) -> bool | None:
        state = self.state
        if state.turn.token_placed or not self.ledger.spare_tokens(id):
            return False
        free = [hex for hex, ids in tokens.token_rules(state.title).free.items() if id in ids]
        if any(not state.has_token_on(id, hex) for hex in free):  # the site waits even if it is out of reach
            return True
        return self.has_slot(id) and self.affords(id, self.ledger.token_cost(id))

    def run(self, id: str) -> bool:
        return not self.state.turn.has_run and self._can_run(id)

    def _can_run(self, id: str) -> bool:
        """Say whether it has a local train, which needs no track, or else a train and a route."""
        state = self.state
        cards = state.companies[id].trains
        kinds = [kind for card in cards if (kind := state.title.trains[card.name]).stops != 0]
        if state.kind(id) == "minor":  # it may not run an E-train
            kinds = [kind for kind in kinds if kind.stops is not None]
        return any(kind.local for kind in kinds) or (bool(kinds) and self.has_route(id))

    def must_buy_train(self, id: str) -> bool:
        return not trains.counted(self.state, self.state.companies[id])

    def train_prices(self, id: str) -> list[int]:
        prices = super().train_prices(id)
        if any(card.name == LOCAL for card in self.state.companies[id].trains):
            upgrades = self.state.rules.upgrade_prices
            prices.append(upgrades.get(self.state.phase, upgrades.get("", 0)))
        return prices

    def acquisition(self, id: str) -> bool | None:
        """Say whether it could pay for some minor. Whether its track reaches that minor does not matter."""
        state = self.state
        if state.kind(id) != "major" or (state.turn.first and not self.acquires_at_once):
            return False
        answers = []
        if any(map(self.is_for_sale, self.ledger.auction.box)) and state.has_reached(NO_CONCESSIONS):
            answers.append(self.affords(id, self.ledger.unsold_minor_price))
        possible = []
        for minor in state.companies:
            is_new = state.rounds_in_set == 1 and minor in self.ledger.auction.sold
            if self.is_for_sale(minor) and (self.acquires_at_once or not is_new):
                ways = [self._can_pay(id, minor, count) for count in range(min(self._unsold(id), 2) + 1)]
                if None in ways:
                    possible.append(minor)
                answers += ways
        answer = _any_of(answers)
        if answer is None and self.passes_itself:  # the site passes at once if none is in reach
            if self.automatic_passes > self.destination(id):
                return True
            is_in_reach = any(self.reaches(id, minor) for minor in possible)
            return None if is_in_reach or self.ledger.cash(id) is None else False
        return answer

    def is_for_sale(self, id: str) -> bool:
        return self.state.kind(id) == "minor"

    def reaches(self, id: str, minor: str) -> bool:
        stops = network(self.state.board, id).stops
        return any(home in stops for home in self.state.board.homes(minor))

    def _can_pay(self, id: str, minor: str, shares: int) -> bool | None:
        """Say whether the minor can be had for that many shares. Its owner's cash and limit are not known."""
        if not self.ledger.has_floated(minor):
            return self.affords(id, self.ledger.unsold_minor_price)
        balance = self.ledger.balance(minor, shares, self._price_after_run(id))
        if balance and not self.ledger.may_afford(self.ledger.account(minor).president, -balance):
            return False
        if balance is None or balance < 0:
            return None
        affords = self.affords(id, balance)
        return None if affords and shares == 2 else affords

    def shares(self, id: str) -> bool | None:
        if self.state.kind(id) != "major":
            return False
        in_pool = self.ledger.account(id).held(MARKET)
        if self._unsold(id) and in_pool < POOL_LIMIT and not self.state.turn.first:
            return True
        return bool(in_pool) and self.affords(id, self._price_after_run(id))

    def _unsold(self, id: str) -> int:
        return self.ledger.account(id).holders.counts.get(TREASURY, 0)

    def _price_after_run(self, id: str) -> int | None:
        """Return the price, allowing for the fall that has no entry if there is no run."""
        space = self.ledger.account(id).space
        if space and self.ledger.knows_prices and self.state.paid_out is None:
            return self.ledger.grid.prices[self.ledger.grid.left(space)]
        return self.ledger.price(id)


def _any_of(answers: list[bool | None]) -> bool | None:
    if any(answers):
        return True
    return None if None in answers else False
