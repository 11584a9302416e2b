"""Buying trains, with the president's help if need be, and combining them."""

from collections.abc import Iterator
from dataclasses import dataclass

from titles.play import depot, market, shares
from titles.play.actions import BuyTrain, CombineTrains, Option, Pass, Priced, SellShares
from titles.play.espana import companies, privates, stock
from titles.play.state import Player, State, TrainCard
from titles.play.steps import CompanyStep, first
from titles.title import combined_train


@dataclass
class BuyingTrains(CompanyStep):
    """A company with no train must buy one. A president who cannot make up the price sells or borrows."""

    sold: bool = False

    doing = "buy trains"

    def president(self, s: State) -> Player:
        return s.players[self.it(s).president or ""]

    def must_buy(self, s: State) -> bool:
        return not depot.counted(s, self.it(s))

    def shortfall(self, s: State) -> int:
        """What the company and its president together lack for the bank's next train."""
        return depot.face_value(s, depot.next_train(s)) - self.it(s).cash - self.president(s).cash

    def waits(self, s: State) -> bool:
        return self.must_buy(s) or depot.might_buy(s, self.it(s), self.it(s).cash)

    def check_pass(self, s: State, action: Pass) -> str | None:
        return f"{self.company} must own a train" if self.must_buy(s) else None

    def most_for(self, s: State, card: TrainCard) -> int:
        """For another company's train, the president helps only up to face value, and with no loan."""
        helped = min(self.it(s).cash + self.president(s).cash, depot.face_value(s, card))
        return max(self.it(s).cash, helped if self.must_buy(s) else 0)

    def candidates(self, s: State) -> Iterator[Option]:
        yield from depot.bank_offers(s, self.it(s))
        for card in depot.others_trains(s, self.it(s)):
            yield Priced(BuyTrain(self.company, card.id, 1), self.most_for(s, card))
        yield from stock.all_sales(s, self.president(s).id)

    def check_buy_train(self, s: State, action: BuyTrain) -> str | None:
        company, trading = self.it(s), s.has_reached(companies.SOUTH_OPENS)
        if objection := self.wrong_company(action.company) or depot.cannot_buy(s, company, action, trading):
            return objection
        seller, card = depot.locate(s, action.train)
        gauge = s.title.train(card.name if seller else action.version or card.name).gauge
        if companies.is_minor(s, company) and gauge != "broad":
            return "a minor buys only broad-gauge trains"
        if seller or not self.must_buy(s):
            most = self.most_for(s, card)
            return f"{self.company} can pay at most {most}" if action.price > most else None
        if self.sold and self.shortfall(s) > 0:
            return "a president who has sold shares may not also borrow"
        return None

    def do_buy_train(self, s: State, action: BuyTrain) -> None:
        company, president = self.it(s), self.president(s)
        help_needed = max(action.price - company.cash, 0)
        loan = max(help_needed - president.cash, 0)
        s.bank.pay(president, loan)
        president.debt += loan + -(-loan // 2)
        president.pay(company, help_needed)
        privates.got_a_train(s, company)
        depot.buy(s, company, action)
        s.schedule(depot.Discarding())

    def check_sell_shares(self, s: State, action: SellShares) -> str | None:
        if not self.must_buy(s) or self.shortfall(s) <= 0:
            return "shares are sold now only to pay for a train that must be bought"
        if objection := self.cannot_sell(s, action):
            return objection
        if (action.count - 1) * market.price(s, s.companies[action.company]) >= self.shortfall(s):
            return "that is more than is needed"
        if s.replaying or self.can_raise_after(s, action):
            return None
        return "selling would not raise enough; borrow"

    def cannot_sell(self, s: State, action: SellShares) -> str | None:
        seller = self.president(s).id
        return stock.cannot_sell(s, seller, action) or first(
            shares.would_lose_presidency(s, s.companies[action.company], seller, action.count)
            and "no presidency may change hands"
        )

    def can_raise_after(self, s: State, action: SellShares) -> bool:
        """Selling rules out a loan, so a sale that cannot be followed through would leave no legal action."""
        after = s.copy()
        stock.sell(after, self.president(s).id, action)
        sales = [
            sale for sale in stock.all_sales(after, self.president(s).id) if not self.cannot_sell(after, sale)
        ]
        largest = {
            sale.company: sale.count * market.price(after, after.companies[sale.company]) for sale in sales
        }
        return sum(largest.values()) >= self.shortfall(after)

    def do_sell_shares(self, s: State, action: SellShares) -> None:
        stock.sell(s, self.president(s).id, action)
        self.sold = True


@dataclass
class Combining(CompanyStep):
    """A major may join a train to a rusted type, once, for twice that type's price."""

    doing = "combine trains"

    def additions(self, s: State) -> dict[str, int]:
        """The cost of each version that could be added."""
        return {
            it: 2 * (s.title.trains[kind].price or 0)
            for kind in depot.rusted(s)
            for it in depot.versions(s, kind)
        }

    def bases(self, s: State) -> list[TrainCard]:
        own = [] if companies.is_minor(s, self.it(s)) else depot.counted(s, self.it(s))
        return [card for card in own if card.name in s.title.trains]

    def candidates(self, s: State) -> list[Option]:
        return [CombineTrains(card.id, rusted) for card in self.bases(s) for rusted in self.additions(s)]

    def check_combine_trains(self, s: State, action: CombineTrains) -> str | None:
        if action not in self.candidates(s):
            return "only a major's uncombined train can be combined, and only with a rusted type"
        cost = self.additions(s)[action.rusted]
        return f"that costs {cost}" if cost > self.it(s).cash else None

    def do_combine_trains(self, s: State, action: CombineTrains) -> None:
        company, (_, base) = self.it(s), depot.locate(s, action.train)
        one, other = s.title.train(base.name), s.title.train(action.rusted)
        name = combined_train(one.stops + other.stops, one.small_stops + other.small_stops).name
        company.pay(s.bank, self.additions(s)[action.rusted])
        company.trains = tuple(card._replace(name=name) if card == base else card for card in company.trains)
