"""Buying and discarding trains in a whole game: who may sell what to whom, and when the site asks."""

from collections.abc import Iterator

from titles.model.state import TrainCard
from titles.play.core import market
from titles.play.core.actions import BuyTrain, DiscardTrain, LegalAction
from titles.play.core.holders import Company
from titles.play.core.state import Actor, State, Step
from titles.rules import moves, trains


def next_train(state: State) -> TrainCard:
    """Return the bank's next train. It is for titles whose last type is unlimited."""
    card = trains.next_train(state)
    assert card is not None
    return card


def face_value(state: State, card: TrainCard) -> int:
    return state.title.trains[card.type].price or 0


def find(state: State, train: str) -> tuple[Company | None, TrainCard] | None:
    """Return the card with that id and the company that has it, which is None if the bank has it."""
    for company in state.companies.values():
        for card in company.trains:
            if card.id == train:
                return company, card
    cards = (trains.next_train(state), *state.discards)
    return next(((None, card) for card in cards if card and card.id == train), None)


def locate(state: State, train: str) -> tuple[Company | None, TrainCard]:
    """Do as `find` does, for a train that is known to exist."""
    found = find(state, train)
    assert found is not None
    return found


def bank_offers(state: State, company: Company) -> Iterator[BuyTrain]:
    for card in trains.on_sale(state):
        named = state.title.train_versions[card.type]
        for version in named:
            yield BuyTrain(company.id, card.id, face_value(state, card), version if len(named) > 1 else None)


def others_trains(state: State, company: Company) -> list[TrainCard]:
    kinds = state.title.trains
    others = [other for other in state.companies.values() if other is not company]
    return [card for other in others for card in other.trains if kinds[card.type].price and not card.obsolete]


def might_buy(state: State, company: Company, means: int, trading: bool = True) -> bool:
    """Say whether the site asks. It does while another company has a train, even one that may not sell it."""
    if trains.room(state, company) <= 0 or means <= 0:
        return False
    if trading and others_trains(state, company):
        return True
    return any(means >= face_value(state, card) for card in trains.on_sale(state))


def is_asked_in_vain(state: State, company: Company, means: int) -> bool:
    """Say whether the site asks only for the sake of closed companies' trains."""
    return bool(state.lost_trains) and means > 0 and trains.room(state, company) > 0


def lose_trains(state: State, company: Company) -> None:
    state.lost_trains += tuple(card for card in trains.counted(state, company) if not card.obsolete)
    company.trains = ()


def cannot_buy(state: State, company: Company, action: BuyTrain, trading: bool) -> str | None:
    """Say what stands in the way of any title's purchase, money aside."""
    found = find(state, action.train)
    if found is None:
        if coming := trains.next_train(state):
            return f"train {action.train} is not for sale; the bank's next is {coming.id}"
        return f"train {action.train} is not for sale; the bank has no new train left"
    seller, card = found
    if trains.room(state, company) <= 0:
        return f"{company.id} is at its train limit"
    if seller is None:
        if action.version not in (None, *state.title.train_versions[card.type]):
            return f"train {card.id} has no version {action.version}"
        price = face_value(state, card)
        return None if action.price == price else f"train {card.id} costs {price}"
    if seller is company or not trading:
        return f"{company.id} may not buy a train from {seller.id}"
    if card.obsolete or not face_value(state, card) or market.in_liquidation(state, seller):
        return f"{seller.id} may not sell train {card.id}"
    if state.facts.trains_at_face_value and action.price != face_value(state, card):
        return f"train {card.id} costs {face_value(state, card)}"
    return None if action.price >= 1 else "a train costs at least 1"


def is_held_back(state: State, action: BuyTrain) -> str | None:
    discarded = any(card.id == action.train for card in state.discards)
    if discarded and all(card.id != action.train for card in trains.on_sale(state)):
        return "of each type of train, only the one that was discarded first is for sale"
    return None


def buy(state: State, company: Company, action: BuyTrain) -> None:
    seller, card = locate(state, action.train)
    company.pay(seller or state.bank, action.price)
    moves.buy_train(state, company.id, card.id, action.version)


def export(state: State) -> None:
    moves.export_train(state, next_train(state).id)


class Discarding(Step):
    """Companies over the limit discard, unpaid and in any order."""

    doing = "discard a train"
    may_pass = False
    interrupts = True

    def crowded(self, state: State) -> list[Company]:
        return [
            company
            for company in state.companies.values()
            if company.trains and trains.room(state, company) < 0
        ]

    def actor(self, state: State) -> Actor:
        company = self.crowded(state)[0]
        return Actor("company", company.id, company.president)

    def candidates(self, state: State) -> list[LegalAction]:
        return [
            DiscardTrain(card.id)
            for company in self.crowded(state)[:1]
            for card in trains.counted(state, company)
        ]

    def check_discard_train(self, state: State, action: DiscardTrain) -> str | None:
        cards = [card.id for company in self.crowded(state) for card in trains.counted(state, company)]
        return None if action.train in cards else f"no company over the limit has train {action.train}"

    def do_discard_train(self, state: State, action: DiscardTrain) -> None:
        card = trains.take(state, action.train)
        trains.pay_royalty(state, card.type)
        if state.facts.keep_discards and not card.obsolete:
            state.discards += (card,)
