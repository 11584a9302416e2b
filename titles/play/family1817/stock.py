"""The stock round."""

from collections.abc import Iterator
from dataclasses import dataclass

from titles.play import depot, market, shares
from titles.play.actions import Bid, BuyBack, BuyShare, BuyTrain, Option, SellShares, Short, TakeLoan
from titles.play.family1817 import founding, money, trading
from titles.play.family1817.founding import FoundingAuction, FreeToken
from titles.play.state import MARKET, TREASURY, Corporation, State
from titles.play.steps import Then, advance, first
from titles.play.stock_round import StockRound, StockTurn


def begin(s: State) -> None:
    for company in s.companies.values():
        _close_market_shorts(s, company)
    s.schedule(StockRound(Turn, _end, s.seats()[0]))


def _close_market_shorts(s: State, company: Corporation) -> None:
    while (
        shares.held(company, MARKET) < 0
        and shares.ordinary(company, TREASURY)
        and not market.in_zones(s, company)
    ):
        s.bank.pay(company, market.price(s, company))
        shares.hand_over(company, TREASURY, MARKET)
        shares.cancel_shorts(company, MARKET)


def _end(s: State, next_player: str) -> None:
    s.reseat(s.seats(next_player))
    for company in market.operating_order(s):
        owned = sum(max(shares.held(company, player), 0) for player in s.players)
        if company.size > 2 and owned >= company.size:
            market.move(s, company, 2 if owned > company.size and "short_squeeze" in s.options else 1)
        market.move(s, company, -max(shares.held(company, MARKET), 0))
    for company in s.companies.values():
        if company.tokens_owed:
            money.liquidate(s, company)
        company.privates = tuple(it for it in company.privates if s.title.privates[it].power != "station")


@dataclass
class Turn(StockTurn):
    """Sales and at most one short, then a purchase or an auction; or else acting for one company."""

    shorted: bool = False
    acting_for: str | None = None
    bought_back: bool = False

    def must_sell(self, s: State) -> bool:
        crowded = any(
            shares.is_over_holding_limit(it, shares.held(it, self.player)) for it in s.companies.values()
        )
        over = crowded or shares.certificates(s, self.player) > shares.certificate_limit(s)
        sales = (sale for company in s.companies.values() for sale in shares.sales(company, self.player))
        return (
            over
            and not self.acting_for
            and any(not trading.cannot_sell(s, self.player, sale) for sale in sales)
        )

    def candidates(self, s: State) -> Iterator[Option]:
        for name, company in s.companies.items():
            yield from (BuyShare(name, "treasury"), BuyShare(name, "market"), Short(name))
            yield from shares.sales(company, self.player)
            if company.president == self.player:
                yield TakeLoan(name)
                yield from (
                    BuyBack(name, count + 1) for count in range(len(shares.ordinary(company, MARKET)))
                )
                yield from depot.bank_offers(s, company) if s.facts.early_trains else ()
        for name in s.title.companies:
            if name not in s.companies:
                yield from FoundingAuction.opened_by(s, self.player, name).candidates(s)

    # For oneself

    def busy(self, s: State, selling: bool = False) -> str | None:
        return first(
            self.acting_for is not None and f"this turn is spent acting for {self.acting_for}",
            not selling and self.must_sell(s) and "shares over the limit must be sold first",
        )

    def check_sell_shares(self, s: State, action: SellShares) -> str | None:
        return self.busy(s, selling=True) or trading.cannot_sell(s, self.player, action)

    def do_sell_shares(self, s: State, action: SellShares) -> None:
        shares.sell(s, s.companies[action.company], self.player, action.count, action.numbers)
        self.note_sale(s, action.company)

    def check_short(self, s: State, action: Short) -> str | None:
        once = "only one share may be shorted in a turn" if self.shorted else None
        return once or trading.cannot_short(s, self.player, action.company) or self.busy(s, selling=True)

    def do_short(self, s: State, action: Short) -> None:
        trading.short(s, self.player, s.companies[action.company])
        self.note_sale(s, action.company)
        self.shorted = True

    def check_buy_share(self, s: State, action: BuyShare) -> str | None:
        return trading.cannot_buy(s, self.player, action) or self.has_sold(s, action.company) or self.busy(s)

    def do_buy_share(self, s: State, action: BuyShare) -> None:
        trading.buy(s, self.player, action)
        self.acted = self.done = True
        founding.try_to_buy_tokens(s, s.companies[action.company])

    def check_bid(self, s: State, action: Bid) -> str | None:
        if action.lot not in s.title.companies or action.lot in s.companies:
            return f"{action.lot} is not a company waiting to be founded"
        if not any(s.board.has_room(city) for tile in s.board.tiles.values() for city in tile.cities):
            return "no city has room for a home"
        return FoundingAuction.opened_by(s, self.player, action.lot).check_bid(s, action) or self.busy(s)

    def do_bid(self, s: State, action: Bid) -> None:
        auction = FoundingAuction.opened_by(s, self.player, action.lot)
        auction.do_bid(s, action)
        self.acted = self.done = True
        s.schedule(auction, *([Then(_winner_plays_on, action.lot)] if s.facts.winner_plays_on else []))
        advance(s, keep=len(s.steps) - 1)  # a bid that nobody can raise wins before the home is chosen
        s.schedule(FreeToken(action.lot, self.player))

    # For a company

    def cannot_act_for(self, s: State, name: str) -> str | None:
        if name not in s.companies or s.companies[name].president != self.player:
            return f"{s.players[self.player].name} does not preside over {name}"
        return first(
            self.acted and self.acting_for != name and "a turn is for oneself or for one company, not both",
            self.must_sell(s) and "shares over the limit must be sold first",
        )

    def check_take_loan(self, s: State, action: TakeLoan) -> str | None:
        late = "loans come before buying back shares" if self.bought_back else None
        return (
            self.cannot_act_for(s, action.company)
            or late
            or money.cannot_borrow(s, s.companies[action.company])
        )

    def do_take_loan(self, s: State, action: TakeLoan) -> None:
        money.borrow(s, s.companies[action.company])
        self.acted, self.acting_for = True, action.company
        founding.try_to_buy_tokens(s, s.companies[action.company])

    def check_buy_back(self, s: State, action: BuyBack) -> str | None:
        if objection := self.cannot_act_for(s, action.company) or trading.cannot_trade(s, action.company):
            return objection
        company = s.companies[action.company]
        return first(
            not 0 < action.count <= len(shares.ordinary(company, MARKET))
            and "the market does not have those shares",
            action.count * market.price(s, company) > company.cash and f"{company.id} cannot pay for them",
        )

    def do_buy_back(self, s: State, action: BuyBack) -> None:
        company = s.companies[action.company]
        company.pay(s.bank, action.count * market.price(s, company))
        shares.hand_over(company, MARKET, TREASURY, action.count, action.numbers)
        self.acted, self.acting_for, self.bought_back = True, action.company, True

    def check_buy_train(self, s: State, action: BuyTrain) -> str | None:
        if objection := self.cannot_act_for(s, action.company):
            return objection
        company = s.companies[action.company]
        if company.operated or not s.facts.early_trains:
            return f"{company.id} may not buy trains in a stock round"
        poor = f"{company.id} has only {company.cash}" if action.price > company.cash else None
        return depot.cannot_buy(s, company, action, trading=False) or poor

    def do_buy_train(self, s: State, action: BuyTrain) -> None:
        depot.buy(s, s.companies[action.company], action)
        self.acted, self.acting_for, self.bought_back = True, action.company, False
        s.schedule(depot.Discarding())


def _winner_plays_on(s: State, company: str) -> None:
    """The winner takes a full turn, and play goes on from there."""
    turn = s.steps.pop()
    assert isinstance(turn, Turn)
    stock_round, winner = turn.round(s), s.companies[company].president or ""
    stock_round.passed -= {turn.player, winner}
    s.schedule(Turn(winner, acted=False, extra=True))
