"""Plays the stock round."""

from collections.abc import Iterator

from titles.play.core import market, shares
from titles.play.core.actions import BuyShare, LegalAction, Par, Pass, RepayDebt, SellShares
from titles.play.core.state import State
from titles.play.core.steps import first_objection
from titles.play.core.stock_round import StockRound, StockTurn
from titles.play.espana import companies
from titles.rules.shares import MARKET

POOL_LIMIT = 5


def begin(state: State) -> None:
    state.schedule(StockRound(SpanishStockTurn, _end, state.seats()[0]))


def _end(state: State, _next_player: str) -> None:
    for company in market.operating_order(state):
        if not companies.is_minor(state, company) and shares.is_sold_out(company):
            market.move(state, company, 1)
    seat_by_cash(state, most_first=True)


def seat_by_cash(state: State, most_first: bool) -> None:
    state.reseat(sorted(state.players, key=lambda player: state.players[player].cash, reverse=most_first))


def cannot_par(state: State, action: Par) -> str | None:
    if action.company not in state.companies or state.companies[action.company].par:
        return f"{action.company} is not a company waiting to be started"
    region = state.title.companies[action.company].region
    early = not state.has_reached(companies.SOUTH_OPENS)
    max_par = state.facts.early_northern_par if early and region == "north" else max(state.facts.pars)
    return first_objection(
        early and region == "south" and f"southern majors start from phase {companies.SOUTH_OPENS}",
        (action.price not in state.facts.pars or action.price > max_par)
        and f"par is {min(state.facts.pars)} to {max_par}, in fives",
    )


def cannot_sell(state: State, player: str, action: SellShares) -> str | None:
    company = state.companies.get(action.company)
    if company is None or not company.operated or companies.is_minor(state, company):
        return f"{action.company} is not a major that has operated"
    crowded = shares.held(company, MARKET) + action.count > POOL_LIMIT
    objection = shares.cannot_sell(state, company, player, action.count)
    return first_objection(objection, crowded and "the pool holds at most 50%")


def sell(state: State, player: str, action: SellShares) -> None:
    shares.sell(state, player, action)
    market.move(state, state.companies[action.company], -action.count)


class SpanishStockTurn(StockTurn):
    """A player makes any sales, and then buys one certificate."""

    def room(self, state: State) -> int:
        held = shares.certificates(state, self.player) + len(state.players[self.player].privates)
        return shares.certificate_limit(state) - held

    def must_sell(self, state: State) -> bool:
        sales = shares.all_sales(state, self.player) if self.room(state) < 0 else []
        return any(not cannot_sell(state, self.player, sale) for sale in sales)

    def candidates(self, state: State) -> Iterator[LegalAction]:
        for company in state.companies.values():
            if company.operated and self.player in company.shares.counts:
                yield from shares.sales(company, self.player)
        if state.players[self.player].debt:
            yield RepayDebt()
        if self.cannot_pay(state, 0):
            return
        cash = state.players[self.player].cash
        pars = [par for par in state.facts.pars if 2 * par <= cash]
        for name, company in state.companies.items():
            if company.par:
                yield from [share for share in shares.purchases(company) if self.cost(state, share) <= cash]
            elif pars and not cannot_par(state, Par(name, min(state.facts.pars))):
                yield from (Par(name, par) for par in pars)

    def check_pass(self, state: State, action: Pass) -> str | None:
        is_in_debt = state.players[self.player].debt > 0
        if is_in_debt and not state.replaying and list(self.choices(state)) == [RepayDebt()]:
            return "a debtor who can repay, and can do nothing else, must repay"
        return super().check_pass(state, action)

    def cannot_pay(self, state: State, cost: int) -> str | None:
        player = state.players[self.player]
        return first_objection(
            player.debt > 0 and "a player in debt may not buy",
            player.cash < cost and f"that costs {cost}",
            self.room(state) <= 0 and "that would pass the certificate limit",
        )

    def cost(self, state: State, action: BuyShare) -> int:
        company = state.companies[action.company]
        return company.par if action.source == "treasury" else market.price(state, company)

    def check_sell_shares(self, state: State, action: SellShares) -> str | None:
        return cannot_sell(state, self.player, action)

    def do_sell_shares(self, state: State, action: SellShares) -> None:
        sell(state, self.player, action)
        self.note_sale(state, action.company)

    def check_par(self, state: State, action: Par) -> str | None:
        return cannot_par(state, action) or self.cannot_pay(state, 2 * action.price)

    def do_par(self, state: State, action: Par) -> None:
        state.players[self.player].pay(state.bank, 2 * action.price)
        companies.start(state, state.companies[action.company], self.player, action.price)
        self.acted = self.done = True

    def check_buy_share(self, state: State, action: BuyShare) -> str | None:
        company = state.companies.get(action.company)
        if company is None or not company.par:
            return f"{action.company} has not been started"
        crowded = shares.is_over_holding_limit(company, shares.held(company, self.player) + 1)
        return (
            shares.cannot_supply(company, action.source)
            or self.has_sold(state, company.id)
            or self.cannot_pay(state, self.cost(state, action))
            or first_objection(crowded and f"nobody may buy more than 60% of {company.id}")
        )

    def do_buy_share(self, state: State, action: BuyShare) -> None:
        state.players[self.player].pay(state.bank, self.cost(state, action))
        shares.buy(state, self.player, action)
        companies.float_if_sold(state, state.companies[action.company])
        self.acted = self.done = True

    def check_repay_debt(self, state: State, action: RepayDebt) -> str | None:
        player = state.players[self.player]
        return first_objection(not 0 < player.debt <= player.cash and "a debt is repaid only in full")

    def do_repay_debt(self, state: State, action: RepayDebt) -> None:
        player = state.players[self.player]
        player.pay(state.bank, player.debt)
        player.debt = 0
        self.acted = True
