"""The stock round."""

from collections.abc import Iterator
from dataclasses import dataclass

from titles.play import market, shares
from titles.play.actions import BuyShare, Option, Par, RepayDebt, SellShares
from titles.play.espana import companies
from titles.play.state import MARKET, TREASURY, State
from titles.play.steps import first
from titles.play.stock_round import StockRound, StockTurn

POOL_LIMIT = 5


def begin(s: State) -> None:
    s.schedule(StockRound(Turn, _end, s.seats()[0]))


def _end(s: State, _next_player: str) -> None:
    for company in market.operating_order(s):
        if not companies.is_minor(s, company) and not {TREASURY, MARKET} & set(company.shares.values()):
            market.move(s, company, 1)
    seat_by_cash(s, most_first=True)


def seat_by_cash(s: State, most_first: bool) -> None:
    s.reseat(sorted(s.players, key=lambda player: s.players[player].cash, reverse=most_first))


def cannot_par(s: State, action: Par) -> str | None:
    if action.company not in s.companies or s.companies[action.company].par:
        return f"{action.company} is not a company waiting to be started"
    region, early = s.title.companies[action.company].region, not s.has_reached(companies.SOUTH_OPENS)
    most = s.facts.early_northern_par if early and region == "north" else max(s.facts.pars)
    return first(
        early and region == "south" and f"southern majors start from phase {companies.SOUTH_OPENS}",
        (action.price not in s.facts.pars or action.price > most)
        and f"par is {min(s.facts.pars)} to {most}, in fives",
    )


def all_sales(s: State, player: str) -> list[SellShares]:
    return [sale for company in s.companies.values() for sale in shares.sales(company, player)]


def cannot_sell(s: State, player: str, action: SellShares) -> str | None:
    company = s.companies.get(action.company)
    if company is None or not company.operated or companies.is_minor(s, company):
        return f"{action.company} is not a major that has operated"
    crowded = shares.held(company, MARKET) + action.count > POOL_LIMIT
    return shares.cannot_sell(s, company, player, action.count) or (
        "the pool holds at most 50%" if crowded else None
    )


def sell(s: State, player: str, action: SellShares) -> None:
    shares.sell(s, s.companies[action.company], player, action.count, action.numbers)
    market.move(s, s.companies[action.company], -action.count)


@dataclass
class Turn(StockTurn):
    """Any sales, and then one certificate."""

    def room(self, s: State) -> int:
        held = shares.certificates(s, self.player) + len(s.players[self.player].privates)
        return shares.certificate_limit(s) - held

    def must_sell(self, s: State) -> bool:
        return self.room(s) < 0 and any(
            not cannot_sell(s, self.player, it) for it in all_sales(s, self.player)
        )

    def candidates(self, s: State) -> Iterator[Option]:
        yield from (*all_sales(s, self.player), RepayDebt())
        for name in s.companies:
            yield from (BuyShare(name, "treasury"), BuyShare(name, "market"))
            yield from (Par(name, par) for par in s.facts.pars)

    def cannot_pay(self, s: State, cost: int) -> str | None:
        player = s.players[self.player]
        return first(
            player.debt > 0 and "a player in debt may not buy",
            player.cash < cost and f"that costs {cost}",
            self.room(s) <= 0 and "that would pass the certificate limit",
        )

    def cost(self, s: State, action: BuyShare) -> int:
        company = s.companies[action.company]
        return company.par if action.source == "treasury" else market.price(s, company)

    def check_sell_shares(self, s: State, action: SellShares) -> str | None:
        return cannot_sell(s, self.player, action)

    def do_sell_shares(self, s: State, action: SellShares) -> None:
        sell(s, self.player, action)
        self.note_sale(s, action.company)

    def check_par(self, s: State, action: Par) -> str | None:
        return cannot_par(s, action) or self.cannot_pay(s, 2 * action.price)

    def do_par(self, s: State, action: Par) -> None:
        s.players[self.player].pay(s.bank, 2 * action.price)
        companies.start(s, s.companies[action.company], self.player, action.price)
        self.acted = self.done = True

    def check_buy_share(self, s: State, action: BuyShare) -> str | None:
        company = s.companies.get(action.company)
        if company is None or not company.par:
            return f"{action.company} has not been started"
        crowded = shares.is_over_holding_limit(company, shares.held(company, self.player) + 1)
        return (
            shares.cannot_supply(company, action.source)
            or self.has_sold(s, company.id)
            or self.cannot_pay(s, self.cost(s, action))
            or (f"nobody may buy more than 60% of {company.id}" if crowded else None)
        )

    def do_buy_share(self, s: State, action: BuyShare) -> None:
        s.players[self.player].pay(s.bank, self.cost(s, action))
        shares.buy(s, self.player, action)
        companies.float_if_sold(s, s.companies[action.company])
        self.acted = self.done = True

    def check_repay_debt(self, s: State, action: RepayDebt) -> str | None:
        player = s.players[self.player]
        return None if 0 < player.debt <= player.cash else "a debt is repaid only in full"

    def do_repay_debt(self, s: State, action: RepayDebt) -> None:
        player = s.players[self.player]
        player.pay(s.bank, player.debt)
        player.debt, self.acted = 0, True
