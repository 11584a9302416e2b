"""Plays the buying of trains, with the president's help if need be, and the combining of them."""

import math
from collections.abc import Iterator

from titles.model.state import TrainCard
from titles.play.core import depot, market, shares
from titles.play.core.actions import BuyTrain, CombineTrains, LegalAction, Pass, Priced, SellShares
from titles.play.core.holders import Player
from titles.play.core.state import State
from titles.play.core.steps import CompanyStep, first_objection
from titles.play.espana import companies, privates, stock
from titles.rules import trains as train_rules


class BuyingTrains(CompanyStep):
    """A company with no train must buy one. A president who cannot make up the price sells or borrows."""

    last_sale: int = 0
    """This is the price of the last share that the president sold for it, if any."""

    doing = "buy trains"

    def president(self, state: State) -> Player:
        return state.players[self.acting(state).president or ""]

    def must_buy(self, state: State) -> bool:
        return not train_rules.counted(state, self.acting(state))

    def shortfall(self, state: State) -> int:
        """Return what the company and its president together lack for the bank's next train."""
        price = depot.face_value(state, depot.next_train(state))
        return price - self.acting(state).cash - self.president(state).cash

    def has_choice(self, state: State) -> bool:
        return self.must_buy(state) or depot.might_buy(state, self.acting(state), self.acting(state).cash)

    def is_asked_anyway(self, state: State) -> bool:
        return depot.is_asked_in_vain(state, self.acting(state), self.acting(state).cash)

    def check_pass(self, state: State, action: Pass) -> str | None:
        return first_objection(self.must_buy(state) and f"{self.company} must own a train")

    def min_price(self, state: State, card: TrainCard) -> int:
        """After a sale, another company's train must cost enough to need the last share sold."""
        cash = self.acting(state).cash
        if not self.last_sale or depot.face_value(state, card) <= cash:
            return 1
        return max(cash + self.president(state).cash - self.last_sale + 1, 1)

    def max_price(self, state: State, card: TrainCard) -> int:
        """For another company's train, the president helps only up to face value, and with no loan."""
        cash = self.acting(state).cash
        if not self.must_buy(state):
            return max(cash, 0)
        return max(cash, min(cash + self.president(state).cash, depot.face_value(state, card)))

    def candidates(self, state: State) -> Iterator[LegalAction]:
        return depot.bank_offers(state, self.acting(state))

    def choices(self, state: State) -> Iterator[LegalAction]:
        """Trades are many, and what the company may pay is all that there is to check of each."""
        yield from super().choices(state)
        company = self.acting(state)
        if state.has_reached(companies.SOUTH_OPENS) and train_rules.room(state, company) > 0:
            ranges: dict[str, tuple[int, int]] = {}  # by type
            for card in depot.others_trains(state, company):
                if card.type not in ranges:
                    ranges[card.type] = self.min_price(state, card), self.max_price(state, card)
                least, most = ranges[card.type]
                if least <= most and train_rules.may_own(state, self.company, card.base or card.name):
                    yield Priced(BuyTrain(self.company, card.id, least), most)
        if self.must_buy(state) and self.shortfall(state) > 0:
            sales = shares.all_sales(state, self.president(state).id)
            yield from [sale for sale in sales if not self.check_sell_shares(state, sale)]

    def check_buy_train(self, state: State, action: BuyTrain) -> str | None:
        company = self.acting(state)
        trading = state.has_reached(companies.SOUTH_OPENS)
        objection = self.wrong_company(action.company) or depot.cannot_buy(state, company, action, trading)
        if objection:
            return objection
        seller, card = depot.locate(state, action.train)
        version = card.base if seller else action.version
        if not train_rules.may_own(state, self.company, version or card.name):
            return "a minor buys only broad-gauge trains"
        if seller and not state.replaying and action.price < self.min_price(state, card):
            return f"after that sale of shares, it must cost at least {self.min_price(state, card)}"
        if seller or not self.must_buy(state):
            most = self.max_price(state, card)
            return first_objection(action.price > most and f"{self.company} can pay at most {most}")
        if self.last_sale and self.shortfall(state) > 0:
            return "a president who has sold shares may not also borrow"
        return None

    def do_buy_train(self, state: State, action: BuyTrain) -> None:
        company = self.acting(state)
        president = self.president(state)
        help_needed = max(action.price - company.cash, 0)
        loan = max(help_needed - president.cash, 0)
        state.bank.pay(president, loan)
        president.debt += loan + -(-loan // 2)
        president.pay(company, help_needed)
        privates.got_a_train(state, company)
        depot.buy(state, company, action)
        state.schedule(depot.Discarding())

    def check_sell_shares(self, state: State, action: SellShares) -> str | None:
        if not self.must_buy(state) or self.shortfall(state) <= 0:
            return "shares are sold now only to pay for a train that must be bought"
        if objection := self.cannot_sell(state, action, self.shortfall(state)):
            return objection
        if state.replaying or self.can_raise_after(state, action):
            return None
        return "selling would not raise enough; borrow"

    def cannot_sell(self, state: State, action: SellShares, shortfall: float = math.inf) -> str | None:
        seller = self.president(state).id
        objection = stock.cannot_sell(state, seller, action)
        return objection or shares.cannot_sell_for(state, seller, action, shortfall)

    def can_raise_after(self, state: State, action: SellShares) -> bool:
        """Say whether more sales could make up the rest, as they must, since selling rules out a loan."""
        after = state.copy()
        stock.sell(after, self.president(state).id, action)
        proceeds = {}  # of the largest sale of each company, which is listed last
        for sale in shares.all_sales(after, self.president(state).id):
            if not self.cannot_sell(after, sale):
                proceeds[sale.company] = sale.count * market.price(after, after.companies[sale.company])
        return sum(proceeds.values()) >= self.shortfall(after)

    def do_sell_shares(self, state: State, action: SellShares) -> None:
        self.last_sale = market.price(state, state.companies[action.company])
        stock.sell(state, self.president(state).id, action)


class Combining(CompanyStep):
    """A major may join a train to a rusted type, once, for twice that type's price."""

    doing = "combine trains"

    def additions(self, state: State) -> dict[str, int]:
        """Return the cost of each version that could be added."""
        costs = {kind: 2 * (state.title.trains[kind].price or 0) for kind in train_rules.rusted_types(state)}
        return {name: cost for kind, cost in costs.items() for name in state.title.train_versions[kind]}

    def bases(self, state: State) -> list[TrainCard]:
        if companies.is_minor(state, self.acting(state)):
            return []
        counted = train_rules.counted(state, self.acting(state))
        return [card for card in counted if card.name in state.title.trains]

    def candidates(self, state: State) -> list[LegalAction]:
        if not (bases := self.bases(state)):
            return []
        affordable = [name for name, cost in self.additions(state).items() if cost <= self.acting(state).cash]
        return [CombineTrains(card.id, rusted) for card in bases for rusted in affordable]

    def gauges_must_differ(self, state: State) -> bool:
        return not state.replaying  # the site checks that only in its interface

    def check_combine_trains(self, state: State, action: CombineTrains) -> str | None:
        bases = {card.id: card for card in self.bases(state)}
        additions = self.additions(state)
        if action.train not in bases or action.rusted not in additions:
            return "only a major's uncombined train can be combined, and only with a rusted type"
        base = state.title.train(bases[action.train].name)
        if self.gauges_must_differ(state) and base.gauge == state.title.train(action.rusted).gauge:
            return "the two trains must be of different gauges"
        cost = additions[action.rusted]
        return first_objection(cost > self.acting(state).cash and f"that costs {cost}")

    def do_combine_trains(self, state: State, action: CombineTrains) -> None:
        self.acting(state).pay(state.bank, self.additions(state)[action.rusted])
        train_rules.combine(state, action.train, action.rusted)
