"""A player whose cash is negative sells shares until solvent, or goes bankrupt."""

from dataclasses import dataclass

from titles.play import market, shares
from titles.play.actions import GoBankrupt, Option, SellShares
from titles.play.family1817 import money, trading
from titles.play.state import MARKET, Player, State
from titles.play.steps import Actor, CompanyStep, Step, first, player_actor


@dataclass
class CashCrisis(Step):
    start: str | None
    """Debtors act clockwise from this player."""

    doing = "raise cash or go bankrupt"
    may_pass = False
    interrupts = True

    def debtors(self, s: State) -> list[Player]:
        return [s.players[player] for player in s.seats(self.start) if s.players[player].cash < 0]

    def waits(self, s: State) -> bool:
        return bool(self.debtors(s))

    def actor(self, s: State) -> Actor:
        return player_actor(self.debtors(s)[0].id)

    def candidates(self, s: State) -> list[Option]:
        debtor = self.debtors(s)[0].id
        return [
            *(sale for company in s.companies.values() for sale in shares.sales(company, debtor)),
            GoBankrupt(),
        ]

    def check_sell_shares(self, s: State, action: SellShares) -> str | None:
        debtor = self.debtors(s)[0]
        if objection := trading.cannot_sell(s, debtor.id, action):
            return objection
        company = s.companies[action.company]
        return first(
            shares.would_lose_presidency(s, company, debtor.id, action.count)
            and "no presidency may change hands",
            (action.count - 1) * market.price(s, company) >= -debtor.cash and "that is more than is needed",
        )

    def do_sell_shares(self, s: State, action: SellShares) -> None:
        shares.sell(s, s.companies[action.company], self.debtors(s)[0].id, action.count, action.numbers)

    def do_go_bankrupt(self, s: State, action: GoBankrupt) -> None:
        player = self.debtors(s)[0]
        lost = [company.id for company in s.companies.values() if company.president == player.id]
        for company in s.companies.values():
            for holders in (company.shares, company.shorts):
                holders.update({number: MARKET for number, it in holders.items() if it == player.id})
            shares.cancel_shorts(company, MARKET)
        for name in lost:
            money.liquidate(s, s.companies[name])
        player.pay(s.bank, player.cash)
        player.bankrupt, player.privates = True, ()
        s.steps = [step for step in s.steps if not (isinstance(step, CompanyStep) and step.company in lost)]
        if len(s.seats()) == 1:
            s.steps.clear()
