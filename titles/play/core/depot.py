"""Trains: what the bank sells, phases, rusting, and the train limit."""

from collections.abc import Iterator

from titles.play.core import market
from titles.play.core.actions import BuyTrain, DiscardTrain, LegalAction
from titles.play.core.holders import Company, TrainCard
from titles.play.core.state import Actor, State, Step


def next_train(state: State) -> TrainCard:
    """The last type is unlimited, so there always is one."""
    for name, kind in state.title.trains.items():
        sold = state.sold.get(name, 0)
        if kind.price and not kind.version_of and (kind.count is None or sold < kind.count):
            return TrainCard(f"{name}-{sold}", name, name)
    raise AssertionError("the title has no unlimited train")


def on_sale(state: State) -> list[TrainCard]:
    """The bank's next train, and of each type the one that was discarded first."""
    discards: dict[str, TrainCard] = {}
    for card in state.discards:
        discards.setdefault(card.type, card)
    return [next_train(state), *discards.values()]


def face_value(state: State, card: TrainCard) -> int:
    return state.title.trains[card.type].price or 0


def versions(state: State, train_type: str) -> tuple[str, ...]:
    return state.title.train_versions[train_type]


def find(state: State, train: str) -> tuple[Company | None, TrainCard] | None:
    """The card with that id and the company that has it, which is None if the bank has it."""
    for company in state.companies.values():
        for card in company.trains:
            if card.id == train:
                return company, card
    return next(((None, card) for card in (next_train(state), *state.discards) if card.id == train), None)


def locate(state: State, train: str) -> tuple[Company | None, TrainCard]:
    """As `find`, for a train that is known to exist."""
    found = find(state, train)
    assert found is not None
    return found


def rusted(state: State) -> list[str]:
    return [
        name for name, kind in state.title.trains.items() if kind.rusts_on and state.sold.get(kind.rusts_on)
    ]


def counted(state: State, company: Company) -> list[TrainCard]:
    """The trains that count against the limit: all but those that the bank never sells."""
    kinds = state.title.trains
    return [card for card in company.trains if kinds[card.type].price]


def room(state: State, company: Company) -> int:
    return (state.stage.train_limit_for(state.definition(company).kind) or 0) - len(counted(state, company))


def take_from(company: Company, card: TrainCard) -> None:
    company.trains = tuple(each for each in company.trains if each.id != card.id)


def bank_offers(state: State, company: Company) -> Iterator[BuyTrain]:
    for card in on_sale(state):
        named = versions(state, card.type)
        for version in named:
            yield BuyTrain(company.id, card.id, face_value(state, card), version if len(named) > 1 else None)


def others_trains(state: State, company: Company) -> list[TrainCard]:
    kinds, others = state.title.trains, [other for other in state.companies.values() if other is not company]
    return [card for other in others for card in other.trains if kinds[card.type].price and not card.obsolete]


def might_buy(state: State, company: Company, means: int, trading: bool = True) -> bool:
    """The site asks while any other company has a train to sell for 1, even one that may not sell it."""
    if room(state, company) <= 0 or means <= 0:
        return False
    if trading and others_trains(state, company):
        return True
    return any(means >= face_value(state, card) for card in on_sale(state))


def is_asked_in_vain(state: State, company: Company, means: int) -> bool:
    """The site also asks for the sake of closed companies' trains."""
    return bool(state.lost_trains) and means > 0 and room(state, company) > 0


def lose_trains(state: State, company: Company) -> None:
    state.lost_trains += tuple(card for card in counted(state, company) if not card.obsolete)
    company.trains = ()


def cannot_buy(state: State, company: Company, action: BuyTrain, trading: bool) -> str | None:
    """What stands in the way of any title's purchase, money aside."""
    found = find(state, action.train)
    if found is None:
        return f"train {action.train} is not for sale; the bank's next is {next_train(state).id}"
    seller, card = found
    if room(state, company) <= 0:
        return f"{company.id} is at its train limit"
    if seller is None:
        if action.version not in (None, *versions(state, card.type)):
            return f"train {card.id} has no version {action.version}"
        return (
            None
            if action.price == face_value(state, card)
            else f"train {card.id} costs {face_value(state, card)}"
        )
    if seller is company or not trading:
        return f"{company.id} may not buy a train from {seller.id}"
    if card.obsolete or not face_value(state, card) or market.in_liquidation(state, seller):
        return f"{seller.id} may not sell train {card.id}"
    return None if action.price >= 1 else "a train costs at least 1"


def is_held_back(state: State, action: BuyTrain) -> str | None:
    discarded = any(card.id == action.train for card in state.discards)
    if discarded and all(card.id != action.train for card in on_sale(state)):
        return "of each type of train, only the one that was discarded first is for sale"
    return None


def buy(state: State, company: Company, action: BuyTrain) -> None:
    seller, card = locate(state, action.train)
    company.pay(seller or state.bank, action.price)
    if seller:
        take_from(seller, card)
        company.trains += (card,)
        return
    company.trains += (card._replace(name=action.version or card.name),)
    if card in state.discards:
        state.discards = tuple(each for each in state.discards if each != card)
    else:
        release(state)


def release(state: State) -> None:
    """The bank's next train leaves it, bought or exported."""
    train_type = next_train(state).type
    state.sold[train_type] = state.sold.get(train_type, 0) + 1
    phase = next((name for name, stage in state.title.phases.items() if stage.on == train_type), None)
    new_phase = phase is not None and not state.has_reached(phase)
    if phase and new_phase:
        state.phase = phase
        state.discards = tuple(card for card in _aged(state, state.discards, train_type) if not card.obsolete)
        state.lost_trains = tuple(
            card for card in _aged(state, state.lost_trains, train_type) if not card.obsolete
        )
        for company in state.companies.values():
            company.trains = _aged(state, company.trains, train_type)
    state.rules.train_left_bank(state, train_type, new_phase)


def _aged(state: State, cards: tuple[TrainCard, ...], newcomer: str) -> tuple[TrainCard, ...]:
    kinds = state.title.trains
    kept = [card for card in cards if kinds[card.type].rusts_on != newcomer]
    return tuple(
        card._replace(obsolete=True) if kinds[card.type].obsolete_on == newcomer else card for card in kept
    )


class Discarding(Step):
    """Companies over the limit discard, unpaid and in any order."""

    doing = "discard a train"
    may_pass = False
    interrupts = True

    def crowded(self, state: State) -> list[Company]:
        return [
            company for company in state.companies.values() if company.trains and room(state, company) < 0
        ]

    def actor(self, state: State) -> Actor:
        company = self.crowded(state)[0]
        return Actor("company", company.id, company.president)

    def candidates(self, state: State) -> list[LegalAction]:
        return [
            DiscardTrain(card.id) for company in self.crowded(state)[:1] for card in counted(state, company)
        ]

    def check_discard_train(self, state: State, action: DiscardTrain) -> str | None:
        cards = [card.id for company in self.crowded(state) for card in counted(state, company)]
        return None if action.train in cards else f"no company over the limit has train {action.train}"

    def do_discard_train(self, state: State, action: DiscardTrain) -> None:
        company, card = locate(state, action.train)
        assert company is not None
        take_from(company, card)
        if state.facts.keep_discards and not card.obsolete:
            state.discards += (card,)
