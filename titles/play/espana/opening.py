"""Plays the auction of the seven privates, one after another."""

from titles.play.core import shares
from titles.play.core.actions import LegalAction, Par
from titles.play.core.auction import Auction
from titles.play.core.state import State
from titles.play.core.steps import CompanyStep, PlayerStep
from titles.play.espana import companies, privates, stock
from titles.rules.shares import TREASURY

DISCOUNT = 5


def sell_lot(state: State, number: int, min_bid: int) -> None:
    """Each lot opens one seat further on."""
    seats = state.seats()
    bidders = state.seats(seats[number % len(seats)])
    auction = LotAuction(list(state.title.privates)[number], tuple(bidders), min_bid, number)
    if min_bid > 0:
        state.schedule(auction)
    else:
        obstacle = f"18xx.games fails to load a game in which all pass until {auction.lot} is free"
        state.site_obstacles += (obstacle,)
        auction.won(state, bidders[0])


class LotAuction(Auction):
    number: int

    multiple = 1

    def won(self, state: State, winner: str) -> None:
        state.players[winner].pay(state.bank, self.high)
        state.give_private(self.lot, state.players[winner])
        if self.lot == privates.SHARE:
            shares.hand_over(state.companies[state.gifts[0]], TREASURY, winner)
        elif self.lot == privates.PRESIDENCY:
            state.schedule(SettingPar(state.gifts[1], winner))

    def unsold(self, state: State) -> None:
        """The first lot gets cheaper. For any other, the privates already sold pay their owners."""
        if self.number:
            privates.pay_income(state)
            sell_lot(state, self.number, self.min_bid)
        else:
            sell_lot(state, self.number, self.min_bid - DISCOUNT)


class SettingPar(PlayerStep, CompanyStep):
    doing = "set the company's par"
    may_pass = False

    def candidates(self, state: State) -> list[LegalAction]:
        return [Par(self.company, par) for par in state.facts.pars]

    def check_par(self, state: State, action: Par) -> str | None:
        return self.wrong_company(action.company) or stock.cannot_par(state, action)

    def do_par(self, state: State, action: Par) -> None:
        companies.start(state, self.acting(state), self.player, action.price)
        self.done = True
