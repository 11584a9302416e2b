"""The operating round. A turn is track, token, run, dividend, trains, interest and repayment."""

from collections.abc import Iterator
from dataclasses import dataclass

from hexgrid.placed import Place
from titles.play import depot, market, tokens
from titles.play.actions import (
    BuyTrain,
    LayTile,
    Option,
    PlaceBridge,
    PlaceToken,
    Priced,
    RecordedRun,
    RepayLoan,
    TakeLoan,
)
from titles.play.family1817 import money
from titles.play.family1817.crisis import CashCrisis
from titles.play.family1817.track import PrivateLays, Track1817
from titles.play.running import PayingOut, Running, position_of
from titles.play.state import State
from titles.play.steps import CompanyStep, Then, first
from titles.play.track import Laid, lay_tile
from titles.route_rules import Marker


def begin(s: State) -> None:
    s.rate = money.interest_rate(s.facts, money.loans_out(s))
    for company in s.companies.values():
        contracts = [
            s.title.privates[it].amount for it in company.privates if s.title.privates[it].power == "mail"
        ]
        s.bank.pay(company, sum(contracts) if company.trains else 0)
    s.schedule(*(Then(_operate, company.id) for company in market.operating_order(s)))


def _operate(s: State, name: str) -> None:
    if not market.in_liquidation(s, s.companies[name]):
        steps = (Laying, Tokening, RunningTrains, BuyingTrains, Repaying)
        s.schedule(*(step(name) for step in steps), Turn(name), depot.Discarding())


@dataclass
class Turn(money.Borrowing):
    """What a company may do at any point of its turn."""

    offers_asides = True

    def waits(self, s: State) -> bool:
        return False

    def finish(self, s: State) -> None:
        if not self.it(s).trains:
            money.liquidate(s, self.it(s))

    def candidates(self, s: State) -> Iterator[Option]:
        if not isinstance(s.steps[-1], Repaying):
            yield TakeLoan(self.company)
        for private in self.it(s).privates:
            yield from (PlaceBridge(private, hex) for hex in s.title.privates[private].hexes)

    def check_place_bridge(self, s: State, action: PlaceBridge) -> str | None:
        if action.private not in self.it(s).privates or s.title.privates[action.private].power != "bridge":
            return f"{self.company} has no bridge company {action.private}"
        private = s.title.privates[action.private]
        return first(
            s.used.get(action.private, 0) >= private.uses and f"{private.name} has no bridge left",
            action.hex not in private.hexes and f"a bridge goes on {' or '.join(private.hexes)}",
            Marker(action.hex, "bridge") in s.markers and f"{action.hex} already has a bridge",
        )

    def do_place_bridge(self, s: State, action: PlaceBridge) -> None:
        s.markers += (Marker(action.hex, "bridge"),)
        s.used[action.private] = s.used.get(action.private, 0) + 1


@dataclass
class Laying(CompanyStep):
    earlier: tuple[Laid, ...] = ()

    doing = "lay track"

    def rules(self, s: State, private: str | None = None) -> Track1817:
        rules = Track1817(position_of(s, self.it(s)), self.earlier)
        return PrivateLays(rules, private) if private else rules

    def layers(self, s: State) -> list[str | None]:
        return [None, *(it for it in self.it(s).privates if s.title.privates[it].power in ("mine", "mill"))]

    def waits(self, s: State) -> bool:
        fee = s.facts.second_lay_cost if self.earlier else 0
        return len(self.earlier) < self.rules(s).lays_per_turn and money.buying_power(s, self.it(s)) >= fee

    def choices(self, s: State) -> Iterator[Option]:
        for private in self.layers(s):
            for hex, tile, rotation, cost in self.rules(s, private).lays():
                if cost <= money.buying_power(s, self.it(s)):
                    yield LayTile(hex, tile, rotation, private)

    def check_lay_tile(self, s: State, action: LayTile) -> str | None:
        if action.private not in self.layers(s):
            return f"{self.company} has no private {action.private} that lays tiles"
        return self.rules(s, action.private).cannot_take(
            action, money.buying_power(s, self.it(s)), s.replaying
        )

    def do_lay_tile(self, s: State, action: LayTile) -> None:
        company, rules, tile = self.it(s), self.rules(s, action.private), s.title.tile(action.tile)
        money.borrow_for(s, company, rules.cost(action.hex, tile))
        company.pay(s.bank, rules.cost(action.hex, tile) - rules.income(action.hex))
        self.earlier += (rules.laid(action.hex),)
        lay_tile(s, action)
        if action.private:
            private = s.title.privates[action.private]
            s.markers += (Marker(action.hex, "mine"),) if private.power == "mine" else ()
            s.used[action.private] = s.used.get(action.private, 0) + 1
            if s.used[action.private] == private.uses:
                s.close_private(action.private)


@dataclass
class Tokening(CompanyStep):
    doing = "place a token"

    def cities(self, s: State) -> list[Place]:
        return tokens.reachable_cities(s.board, self.company) if self.it(s).spare_tokens else []

    def choices(self, s: State) -> Iterator[Option]:
        return iter(tokens.placings(self.cities(s)))

    def check_place_token(self, s: State, action: PlaceToken) -> str | None:
        return tokens.cannot_place(s.board, self.company, action, self.cities(s))

    def do_place_token(self, s: State, action: PlaceToken) -> None:
        s.board = s.board.place_token(action.hex, self.company, action.city)
        self.it(s).spare_tokens -= 1
        self.done = True


@dataclass
class RunningTrains(Running):
    def earned(self, s: State, run: RecordedRun) -> None:
        s.schedule(Paying(self.company, run.revenue))


@dataclass
class Paying(PayingOut):
    ways = money.DIVIDENDS

    def finish(self, s: State) -> None:
        money.pay_dividend(s, self.it(s), self.revenue, self.how)
        s.schedule(CashCrisis(self.it(s).president))


@dataclass
class BuyingTrains(CompanyStep):
    doing = "buy trains"

    def trading(self, s: State) -> bool:
        return s.facts.train_trading or "cross_train" in s.options

    def waits(self, s: State) -> bool:
        return depot.might_buy(s, self.it(s), money.buying_power(s, self.it(s)), self.trading(s))

    def finish(self, s: State) -> None:
        money.pay_interest(s, self.it(s))
        s.schedule(CashCrisis(self.it(s).president))

    def candidates(self, s: State) -> Iterator[Option]:
        yield from depot.bank_offers(s, self.it(s))
        for card in depot.others_trains(s, self.it(s)):
            yield Priced(BuyTrain(self.company, card.id, 1), money.buying_power(s, self.it(s)))

    def check_buy_train(self, s: State, action: BuyTrain) -> str | None:
        company = self.it(s)
        return (
            self.wrong_company(action.company)
            or depot.cannot_buy(s, company, action, self.trading(s))
            or first(
                action.price > money.buying_power(s, company) and f"{company.id} cannot raise {action.price}"
            )
        )

    def do_buy_train(self, s: State, action: BuyTrain) -> None:
        money.borrow_for(s, self.it(s), action.price)
        depot.buy(s, self.it(s), action)
        if self.waits(s):  # otherwise discards wait until the turn is over
            s.schedule(depot.Discarding())


@dataclass
class Repaying(money.Borrowing):
    """Each loan repaid moves the price right. The company may then borrow again, but not repay after that."""

    borrowed: bool = False

    doing = "repay or take loans"

    def candidates(self, s: State) -> list[Option]:
        return [RepayLoan(self.company), TakeLoan(self.company)]

    def check_repay_loan(self, s: State, action: RepayLoan) -> str | None:
        company = self.it(s)
        return self.wrong_company(action.company) or first(
            not company.loans and f"{self.company} has no loan",
            company.cash < s.facts.loan and f"{self.company} cannot pay {s.facts.loan}",
            self.borrowed and "no loan may be repaid after borrowing again",
        )

    def do_repay_loan(self, s: State, action: RepayLoan) -> None:
        money.repay(s, self.it(s))
        market.move(s, self.it(s), 1)

    def do_take_loan(self, s: State, action: TakeLoan) -> None:
        money.borrow(s, self.it(s))
        self.borrowed = True
