"""A player whose cash is negative sells shares until solvent, or goes bankrupt."""

from titles.play.core import market, shares
from titles.play.core.actions import GoBankrupt, LegalAction, SellShares
from titles.play.core.holders import Player
from titles.play.core.state import Actor, State, Step, player_actor
from titles.play.core.steps import NewRound, advance
from titles.play.family1817 import money, trading
from titles.rules.shares import MARKET


class CashCrisis(Step):
    doing = "raise cash or go bankrupt"
    may_pass = False
    interrupts = True

    def debtors(self, state: State) -> list[Player]:
        players = [state.players[seat] for seat in state.seats(state.debtors_from)]
        return [player for player in players if player.cash < 0]

    def waits(self, state: State) -> bool:
        return bool(self.debtors(state))

    def actor(self, state: State) -> Actor:
        return player_actor(self.debtors(state)[0].id)

    def candidates(self, state: State) -> list[LegalAction]:
        return [*shares.all_sales(state, self.debtors(state)[0].id), GoBankrupt()]

    def check_sell_shares(self, state: State, action: SellShares) -> str | None:
        debtor = self.debtors(state)[0]
        objection = trading.cannot_sell(state, debtor.id, action, at_any_age=state.round.startswith("OR"))
        return objection or shares.cannot_sell_for(state, debtor.id, action, -debtor.cash)

    def do_sell_shares(self, state: State, action: SellShares) -> None:
        shares.sell(state, self.debtors(state)[0].id, action)

    def do_go_bankrupt(self, state: State, action: GoBankrupt) -> None:
        player = self.debtors(state)[0]
        lost = [company.id for company in market.operating_order(state) if company.president == player.id]
        for company in state.companies.values():
            company.shares = company.shares.given(company.shares.of(player.id), MARKET)
            company.shorts = company.shorts.given(company.shorts.of(player.id), MARKET)
            shares.cancel_shorts(company, MARKET)
        for name in lost:
            money.liquidate(state, state.companies[name])
            state.companies[name].bankrupt_president = player.id
        player.pay(state.bank, player.cash)
        player.bankrupt = True
        state.cancel_steps_of(lost)
        if len(state.seats()) == 1:
            self.end_game(state)

    def end_game(self, state: State) -> None:
        """What needs no decision still happens, up to the end of the round, and counts in the score."""
        state.steps = [step for step in state.steps if not step.interrupts]
        rounds = [at for at, step in enumerate(state.steps) if isinstance(step, NewRound)]
        advance(state, keep=rounds[-1] + 1)
        state.steps.clear()


def call_in_debts(state: State, start: str | None) -> None:
    """Debtors act next, clockwise from that player."""
    state.debtors_from = start
    state.schedule(CashCrisis())
