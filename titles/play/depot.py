"""Trains: what the bank sells, phases, rusting, and the train limit."""

from collections.abc import Iterator
from dataclasses import dataclass

from titles.play import market
from titles.play.actions import BuyTrain, DiscardTrain, Option
from titles.play.state import Corporation, State, TrainCard
from titles.play.steps import Actor, Step


def next_train(s: State) -> TrainCard:
    """The last type is unlimited, so there always is one."""
    for name, kind in s.title.trains.items():
        sold = s.sold.get(name, 0)
        if kind.price and not kind.version_of and (kind.copies is None or sold < kind.copies):
            return TrainCard(f"{name}-{sold}", name, name)
    raise AssertionError("the title has no unlimited train")


def on_sale(s: State) -> list[TrainCard]:
    return [next_train(s), *s.discards]


def face_value(s: State, card: TrainCard) -> int:
    return s.title.trains[card.type].price or 0


def versions(s: State, train_type: str) -> list[str]:
    return [train_type, *(name for name, kind in s.title.trains.items() if kind.version_of == train_type)]


def find(s: State, train: str) -> tuple[Corporation | None, TrainCard] | None:
    """The card with that id and the company that has it, which is None if the bank has it on sale."""
    for company in s.companies.values():
        for card in company.trains:
            if card.id == train:
                return company, card
    return next(((None, card) for card in on_sale(s) if card.id == train), None)


def locate(s: State, train: str) -> tuple[Corporation | None, TrainCard]:
    """As `find`, for a train that is known to exist."""
    found = find(s, train)
    assert found is not None
    return found


def rusted(s: State) -> list[str]:
    return [name for name, kind in s.title.trains.items() if kind.rusts_on and s.sold.get(kind.rusts_on)]


def counted(s: State, company: Corporation) -> list[TrainCard]:
    """The trains that count against the limit: all but those that the bank never sells."""
    return [card for card in company.trains if face_value(s, card)]


def room(s: State, company: Corporation) -> int:
    return (s.stage.train_limit(s.charter(company).kind) or 0) - len(counted(s, company))


def take_from(company: Corporation, card: TrainCard) -> None:
    company.trains = tuple(each for each in company.trains if each.id != card.id)


def bank_offers(s: State, company: Corporation) -> Iterator[BuyTrain]:
    for card in on_sale(s):
        named = versions(s, card.type)
        for version in named:
            yield BuyTrain(company.id, card.id, face_value(s, card), version if len(named) > 1 else None)


def others_trains(s: State, company: Corporation) -> list[TrainCard]:
    return [
        card
        for it in s.companies.values()
        if it is not company
        for card in counted(s, it)
        if not card.obsolete
    ]


def might_buy(s: State, company: Corporation, means: int, trading: bool = True) -> bool:
    """The site asks while any other company has a train to sell for 1, even one that may not sell it."""
    prices = [face_value(s, card) for card in on_sale(s)] + [1] * (
        trading and bool(others_trains(s, company))
    )
    return room(s, company) > 0 and means >= min(prices)


def cannot_buy(s: State, company: Corporation, action: BuyTrain, trading: bool) -> str | None:
    """What stands in the way of any title's purchase, money aside."""
    found = find(s, action.train)
    if found is None:
        return f"train {action.train} is not for sale; the bank's next is {next_train(s).id}"
    seller, card = found
    if room(s, company) <= 0:
        return f"{company.id} is at its train limit"
    if seller is None:
        if action.version not in (None, *versions(s, card.type)):
            return f"train {card.id} has no version {action.version}"
        return None if action.price == face_value(s, card) else f"train {card.id} costs {face_value(s, card)}"
    if seller is company or not trading:
        return f"{company.id} may not buy a train from {seller.id}"
    if card.obsolete or not face_value(s, card) or market.in_liquidation(s, seller):
        return f"{seller.id} may not sell train {card.id}"
    return None if action.price >= 1 else "a train costs at least 1"


def buy(s: State, company: Corporation, action: BuyTrain) -> None:
    seller, card = locate(s, action.train)
    company.pay(seller or s.bank, action.price)
    if seller:
        take_from(seller, card)
        company.trains += (card,)
        return
    company.trains += (card._replace(name=action.version or card.name),)
    if card in s.discards:
        s.discards = tuple(each for each in s.discards if each != card)
    else:
        release(s)


def release(s: State) -> None:
    """The bank's next train leaves it, bought or exported."""
    train_type = next_train(s).type
    s.sold[train_type] = s.sold.get(train_type, 0) + 1
    phase = next((name for name, it in s.title.phases.items() if it.on == train_type), None)
    new_phase = phase is not None and not s.has_reached(phase)
    if phase and new_phase:
        s.phase = phase
        s.discards = tuple(card for card in _aged(s, s.discards, train_type) if not card.obsolete)
        for company in s.companies.values():
            company.trains = _aged(s, company.trains, train_type)
    s.rules.train_left_bank(s, train_type, new_phase)


def _aged(s: State, cards: tuple[TrainCard, ...], newcomer: str) -> tuple[TrainCard, ...]:
    kinds = s.title.trains
    kept = [card for card in cards if kinds[card.type].rusts_on != newcomer]
    return tuple(
        card._replace(obsolete=True) if kinds[card.type].obsolete_on == newcomer else card for card in kept
    )


@dataclass
class Discarding(Step):
    """Companies over the limit discard, unpaid and in any order."""

    doing = "discard a train"
    may_pass = False
    interrupts = True

    def crowded(self, s: State) -> list[Corporation]:
        return [company for company in s.companies.values() if company.trains and room(s, company) < 0]

    def actor(self, s: State) -> Actor:
        company = self.crowded(s)[0]
        return Actor("company", company.id, company.president)

    def candidates(self, s: State) -> list[Option]:
        return [DiscardTrain(card.id) for company in self.crowded(s)[:1] for card in counted(s, company)]

    def check_discard_train(self, s: State, action: DiscardTrain) -> str | None:
        cards = [card.id for company in self.crowded(s) for card in counted(s, company)]
        return None if action.train in cards else f"no company over the limit has train {action.train}"

    def do_discard_train(self, s: State, action: DiscardTrain) -> None:
        company, card = locate(s, action.train)
        assert company is not None
        take_from(company, card)
        if s.facts.keep_discards and not card.obsolete:
            s.discards += (card,)
