"""Plays the stock round."""

from collections.abc import Iterator

from titles.play.core import actions as act
from titles.play.core import depot, market, shares
from titles.play.core.actions import LegalAction
from titles.play.core.holders import Company
from titles.play.core.state import State, Step
from titles.play.core.steps import advance, first_objection
from titles.play.core.stock_round import StockRound, StockTurn
from titles.play.family1817 import founding, money, trading
from titles.play.family1817.founding import FoundingAuction, FreeToken
from titles.rules.shares import MARKET, TREASURY


def begin(state: State) -> None:
    for company in state.companies.values():
        _close_market_shorts(state, company)
    state.schedule(StockRound(StockTurn1817, _end, state.seats()[0]))


def _close_market_shorts(state: State, company: Company) -> None:
    if market.in_zones(state, company):
        return
    while shares.held(company, MARKET) < 0 and shares.hand_over(company, TREASURY, MARKET):
        state.bank.pay(company, market.price(state, company))
        shares.cancel_shorts(company, MARKET)


def _end(state: State, next_player: str) -> None:
    state.reseat(state.all_seats(next_player))
    for company in market.operating_order(state):
        owned = sum(max(shares.held(company, player), 0) for player in state.players)
        if company.size > 2 and owned >= company.size:
            is_squeezed = owned > company.size and "short_squeeze" in state.options
            market.move(state, company, 1 + is_squeezed)
        market.move(state, company, -max(shares.held(company, MARKET), 0))
    for company in state.companies.values():
        if company.tokens_owed:
            money.liquidate(state, company)
        founding.close_privates(state, company, "station")


class StockTurn1817(StockTurn):
    """A player sells and shorts, and then buys or opens an auction; or else acts for one company."""

    shorted: bool = False
    acting_for: str | None = None
    bought_back: bool = False

    def must_sell(self, state: State) -> bool:
        if self.acting_for or not shares.is_over_a_limit(state, self.player):
            return False
        sales = shares.all_sales(state, self.player)
        return any(not trading.cannot_sell(state, self.player, sale) for sale in sales)

    def is_asked_anyway(self, state: State) -> bool:
        """With `cross_train`, the site asks as if a new company could buy another's train."""
        return "cross_train" in state.options and any(
            not company.operated
            and not self.cannot_act_for(state, company.id)
            and depot.might_buy(state, company, company.cash)
            for company in state.companies.values()
        )

    def candidates(self, state: State) -> Iterator[LegalAction]:
        cash = state.players[self.player].cash
        must_sell = self.must_sell(state)
        may_buy = not must_sell and not self.acting_for
        for name, company in state.companies.items():
            if may_buy and market.price(state, company) <= cash:
                yield from shares.purchases(company)
            if not self.acting_for:
                yield from (sales := shares.sales(company, self.player))
                if not sales and not self.shorted and company.size > 2:
                    yield act.Short(name)
            is_free_for_it = not must_sell and (not self.acted or self.acting_for == name)
            if is_free_for_it and company.president == self.player:
                yield from self._for_company(state, company)
        for name in state.title.companies:
            if may_buy and name not in state.companies:
                yield from FoundingAuction.opened_by(state, self.player, name).candidates(state)

    def _for_company(self, state: State, company: Company) -> Iterator[LegalAction]:
        yield act.TakeLoan(company.id)
        for count in range(1, len(shares.ordinary(company, MARKET)) + 1):
            if count * market.price(state, company) <= company.cash:
                yield act.BuyBack(company.id, count)
        if state.facts.early_trains and not company.operated:
            yield from depot.bank_offers(state, company)

    # For oneself

    def busy(self, state: State, selling: bool = False) -> str | None:
        return first_objection(
            self.acting_for is not None and f"this turn is spent acting for {self.acting_for}",
            not selling and self.is_over_the_limit(state),
        )

    def check_sell_shares(self, state: State, action: act.SellShares) -> str | None:
        return self.busy(state, selling=True) or trading.cannot_sell(state, self.player, action)

    def do_sell_shares(self, state: State, action: act.SellShares) -> None:
        shares.sell(state, self.player, action)
        self.note_sale(state, action.company)

    def check_short(self, state: State, action: act.Short) -> str | None:
        if self.shorted:
            return "only one share may be shorted in a turn"
        return trading.cannot_short(state, self.player, action.company) or self.busy(state, selling=True)

    def do_short(self, state: State, action: act.Short) -> None:
        trading.short(state, self.player, state.companies[action.company])
        self.note_sale(state, action.company)
        self.shorted = True

    def check_buy_share(self, state: State, action: act.BuyShare) -> str | None:
        objection = trading.cannot_buy(state, self.player, action)
        return objection or self.has_sold(state, action.company) or self.busy(state)

    def do_buy_share(self, state: State, action: act.BuyShare) -> None:
        trading.buy(state, self.player, action)
        self.acted = self.done = True
        founding.try_to_buy_tokens(state, state.companies[action.company])

    def check_bid(self, state: State, action: act.Bid) -> str | None:
        charter = state.title.companies.get(action.lot)
        if not charter or charter.kind == "filler" or action.lot in state.companies:
            return f"{action.lot} is not a company waiting to be founded"
        if not any(state.board.has_room(city) for tile in state.board.tiles.values() for city in tile.cities):
            return "no city has room for a home"
        auction = FoundingAuction.opened_by(state, self.player, action.lot)
        return auction.check_bid(state, action) or self.busy(state)

    def do_bid(self, state: State, action: act.Bid) -> None:
        auction = FoundingAuction.opened_by(state, self.player, action.lot)
        auction.do_bid(state, action)
        self.acted = self.done = True
        if state.facts.winner_plays_on:
            state.schedule(WinnerPlaysOn(action.lot))
        state.schedule(auction)
        # A bid that nobody can raise wins before the home is chosen.
        advance(state, keep=len(state.steps) - 1)
        state.schedule(FreeToken(action.lot, self.player))

    # For a company

    def cannot_act_for(self, state: State, name: str) -> str | None:
        if name not in state.companies or state.companies[name].president != self.player:
            return f"{state.players[self.player].name} does not preside over {name}"
        return first_objection(
            self.acted and self.acting_for != name and "a turn is for oneself or for one company, not both",
            self.is_over_the_limit(state),
        )

    def act_for(self, company: str, bought_back: bool = False) -> None:
        self.acted = True
        self.acting_for = company
        self.bought_back = bought_back

    def check_take_loan(self, state: State, action: act.TakeLoan) -> str | None:
        return self.cannot_act_for(state, action.company) or first_objection(
            self.bought_back and "loans come before buying back shares",
            money.cannot_borrow(state, state.companies[action.company]),
        )

    def do_take_loan(self, state: State, action: act.TakeLoan) -> None:
        money.borrow(state, state.companies[action.company])
        self.act_for(action.company)
        founding.try_to_buy_tokens(state, state.companies[action.company])

    def check_buy_back(self, state: State, action: act.BuyBack) -> str | None:
        if objection := self.cannot_act_for(state, action.company):
            return objection
        company = state.companies[action.company]
        on_offer = shares.count_ordinary(company, MARKET)
        return trading.cannot_trade(state, company.id) or first_objection(
            not 0 < action.count <= on_offer and "the market does not have those shares",
            action.count * market.price(state, company) > company.cash
            and f"{company.id} cannot pay for them",
        )

    def do_buy_back(self, state: State, action: act.BuyBack) -> None:
        company = state.companies[action.company]
        company.pay(state.bank, action.count * market.price(state, company))
        shares.hand_over(company, MARKET, TREASURY, action.count, action.numbers)
        self.act_for(action.company, bought_back=True)

    def check_buy_train(self, state: State, action: act.BuyTrain) -> str | None:
        if objection := self.cannot_act_for(state, action.company):
            return objection
        company = state.companies[action.company]
        if company.operated or not state.facts.early_trains:
            return f"{company.id} may not buy trains in a stock round"
        objection = depot.cannot_buy(state, company, action, trading=False)
        is_too_dear = action.price > company.cash
        return first_objection(objection, is_too_dear and f"{company.id} has only {company.cash}")

    def do_buy_train(self, state: State, action: act.BuyTrain) -> None:
        depot.buy(state, state.companies[action.company], action)
        self.act_for(action.company)
        state.schedule(depot.Discarding())


class WinnerPlaysOn(Step):
    """The winner takes an ordinary turn, and play goes on from there."""

    company: str

    def finish(self, state: State) -> None:
        turn = state.steps.pop()
        assert isinstance(turn, StockTurn1817)
        winner = state.companies[self.company].president or ""
        state.enclosing(StockRound).passed -= {turn.player, winner}
        state.schedule(StockTurn1817(winner))
