"""18CZ: companies of three sizes, of which the larger buy up the smaller, and a dummy for two players."""

from typing import ClassVar

from titles.exports.entries import Entry
from titles.follow import rounds
from titles.follow.hooks import Family, Part
from titles.follow.ledger import Ledger
from titles.follow.state import FollowedState
from titles.follow.steps import Steps
from titles.model.draws import SiteRandom
from titles.model.state import GameState, Moment, TrainCard
from titles.rules import companies, moves, trains
from titles.rules.shares import MARKET, TREASURY

SIZES = ("small", "medium", "large")
"""A card lists its faces in this order too."""
TOKEN_AFTER_TAKEOVER = 100
PRIVATE_VALUES = (40, 45, 50, 55, 60, 65, 70, 75, 80, 90, 100, 110, 120)
"""The bank pays this for any private, in each operating round of the game."""

DUMMY = "Vaclav"
DUMMY_OPTION = "two_players"
DUMMY_SIZES = {"2b": "medium", "3d": "large"}
"""The first of these cards brings the dummy a company of that size."""
DUMMY_PARS = {"small": 50, "medium": 60, "large": 90}


def _size(state: GameState, id: str) -> int:
    return SIZES.index(state.kind(id))


def _own_face(state: GameState, id: str, card: TrainCard) -> str | None:
    """Return the face of the card that the company can run, if it has one."""
    faces = state.title.train_versions[card.type]
    return next(iter(faces[_size(state, id) :]), None)


def _can_run(state: GameState, id: str) -> bool:
    return any(card.name == _own_face(state, id, card) for card in state.companies[id].trains)


class BohemiaLedger(Ledger):
    def is_dummys(self, id: str) -> bool:
        return self.account(id).president == DUMMY

    def floats_at(self, id: str) -> int:
        """Shares in the pool do not count."""
        return super().floats_at(id) + self.account(id).held(MARKET)

    def lay_cost(self, id: str, entry: Entry) -> int:
        return 0 if self.is_dummys(id) else super().lay_cost(id, entry)

    def token_cost(self, id: str) -> int:
        if self.is_dummys(id):
            return 0
        return TOKEN_AFTER_TAKEOVER if self.account(id).extra_tokens else super().token_cost(id)

    def buy_train(self, id: str, train: str, price: int | None) -> None:
        """The president also helps a company whose trains are all idle."""
        cash = self.cash(id)
        if price and cash is not None and not _can_run(self.state, id):
            self.pay(id, max(price - cash, 0))
        super().buy_train(id, train, price)

    def take_over(self, id: str, buyer: str, price: int) -> None:
        """Pay the price for each share that a player holds, and add the treasury and the tokens."""
        account = self.account(id)
        self.pay(buyer, self.cash(id))
        self.charge(buyer, price * sum(map(account.held, self.seats)) // account.share)
        count = len(self.state.title.company_facts(id).token_costs) + account.extra_tokens
        self.account(buyer).extra_tokens += count

    def start_for_dummy(self, id: str) -> None:
        self.start_minor(id, DUMMY, space=self.grid.highest(DUMMY_PARS[self.state.kind(id)]))
        account = self.account(id)
        account.hand_over(TREASURY, DUMMY, self.floats_at(id) - account.held(DUMMY))
        self.float(id)


class BohemiaSteps(Steps):
    order: ClassVar[tuple[str, ...]] = ("track", "token", "run", "dividend", "takeover", "trains", "privates")
    of_entry: ClassVar[dict[str, str]] = Steps.of_entry | {"buy_corporation": "takeover"}
    ledger: BohemiaLedger

    def begin(self) -> None:
        super().begin()
        self.taken_over: list[str] = []
        """The company has yet to turn, scrap or keep these trains."""

    def token(self, id: str) -> bool | None:
        """The company is asked if it could pay by selling privates, even those that it has yet to buy."""
        state = self.state
        cash = self.ledger.cash(id)
        if cash is None or state.turn.token_placed or not self.ledger.spare_tokens(id):
            return super().token(id)
        value = PRIVATE_VALUES[min(state.operating_rounds, len(PRIVATE_VALUES)) - 1]
        means = cash + value * len(state.companies[id].privates)
        if cash:
            means += (value - 1) * len(self.privates_on_offer(id))
        return means >= self.ledger.token_cost(id) and self.has_slot(id)

    def run(self, id: str) -> bool | None:
        return _can_run(self.state, id) and super().run(id)

    def dividend(self, id: str) -> bool | None:
        return not self.ledger.is_dummys(id) and super().dividend(id)

    def takeover(self, id: str) -> bool:
        state = self.state
        others = [each for each in self.ledger.operating_order() if not self.ledger.is_dummys(each)]
        is_offered = id in others and any(_size(state, each) < _size(state, id) for each in others)
        return bool(self.taken_over) or is_offered

    def must_buy_train(self, id: str) -> bool:
        return not _can_run(self.state, id)

    def trains(self, id: str) -> bool | None:
        return not self.ledger.is_dummys(id) and super().trains(id)

    def privates_on_offer(self, id: str) -> list[str]:
        return [] if self.ledger.is_dummys(id) else super().privates_on_offer(id)

    def can_buy_lay(self, id: str) -> bool | None:
        return super().privates(id)

    def privates(self, id: str) -> bool | None:
        return bool(self.state.companies[id].privates) or super().privates(id)


class Bohemia(Family):
    entry_types = ("buy_corporation", "swap_train", "sell_company")
    ledger_type = BohemiaLedger
    steps_type = BohemiaSteps
    ledger: BohemiaLedger
    steps: BohemiaSteps

    def __init__(self, state: FollowedState) -> None:
        super().__init__(state)
        self.random = SiteRandom(state.seed or 0)
        if DUMMY_OPTION in state.options:
            self._start_for_dummy(SIZES[0])

    def before(self, entry: Entry) -> Part | None:
        state = self.state
        if entry.type == "pass" and self.steps.taken_over:
            self.steps.taken_over = []
            return Part.ASIDE
        if entry.type == "buy_corporation":
            rounds.share_out(state)
        return Part.TURN if entry.type in self.entry_types else None

    def follow(self, entry: Entry) -> bool:
        state = self.state
        if entry.type == "sell_company":
            state.close_private(state.private(entry.text("company")))
            self.ledger.pay(state.acting(entry), entry.number("price"))
        elif entry.type == "buy_corporation":
            self._take_over(state.title.company(entry.text("corporation")), entry)
        elif entry.type == "swap_train":
            self._turn_over(state.acting(entry), entry.text("train"))
        elif entry.type == "run_routes" and self.ledger.is_dummys(entry.entity):
            rounds.share_out(state, "payout")
        if entry.type in ("swap_train", "discard_train") and entry.text("train") in self.steps.taken_over:
            self.steps.taken_over.remove(entry.text("train"))
            if entry.type == "discard_train":  # it leaves the game
                trains.take(state, entry.text("train"))
                return True
        return False

    def _take_over(self, id: str, entry: Entry) -> None:
        state = self.state
        buyer = state.acting(entry)
        self.steps.taken_over = [card.id for card in companies.start(state, id).trains]
        self.ledger.take_over(id, buyer, entry.number("price"))
        companies.take_over(state, id, buyer)

    def _turn_over(self, id: str, train: str) -> None:
        """Turn a train to the company's own face, for the difference in price."""
        state = self.state
        kinds = state.title.trains
        for card in state.companies[id].trains:
            if card.id == train and (face := _own_face(state, id, card)):
                self.ledger.charge(id, max((kinds[face].price or 0) - (kinds[card.name].price or 0), 0))
                moves.buy_train(state, id, train, face)

    def after(self, moment: Moment) -> None:
        state = self.state
        if moment.on == "start of round" and moment.number == 1:  # the draft has left these over
            state.unbought = frozenset(filter(self.ledger.owner, state.unbought or ()))
        elif moment.on == "end of set":
            for id in filter(self.ledger.is_dummys, list(state.companies)):
                self._renew_train(id)
        elif DUMMY_OPTION in state.options and (size := DUMMY_SIZES.get(moment.first_of_type or "")):
            self._start_for_dummy(size)

    def _start_for_dummy(self, size: str) -> None:
        ids = [id for id, charter in self.state.title.companies.items() if charter.kind == size]
        if ids:
            id = ids[self.random.draw() % len(ids)]
            self.ledger.start_for_dummy(id)
            self._renew_train(id)

    def _renew_train(self, id: str) -> None:
        state = self.state
        state.companies[id].trains = ()
        if card := trains.next_train(state):
            moves.export_train(state, card.id, id, _own_face(state, id, card))
