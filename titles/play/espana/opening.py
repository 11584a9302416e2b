"""The auction of the seven privates, one after another."""

from dataclasses import dataclass

from titles.play import shares
from titles.play.actions import Option, Par
from titles.play.auction import Auction
from titles.play.espana import companies, privates, stock
from titles.play.state import TREASURY, State
from titles.play.steps import Actor, CompanyStep, player_actor

DISCOUNT = 5


def sell_lot(s: State, number: int, least: int) -> None:
    """Each lot opens one seat further on."""
    seats = s.seats()
    bidders = s.seats(seats[number % len(seats)])
    auction = LotAuction(list(s.title.privates)[number], tuple(bidders), least, number)
    if least > 0:
        s.schedule(auction)
    else:
        auction.won(s, bidders[0])


@dataclass
class LotAuction(Auction):
    number: int

    multiple = 1

    def won(self, s: State, winner: str) -> None:
        s.players[winner].pay(s.bank, self.high)
        s.give_private(self.lot, s.players[winner])
        if self.lot == privates.SHARE:
            shares.hand_over(s.companies[s.gifts[0]], TREASURY, winner)
        elif self.lot == privates.PRESIDENCY:
            s.schedule(SettingPar(s.gifts[1], winner))

    def unsold(self, s: State) -> None:
        """The first lot gets cheaper. For any other, the privates already sold pay their owners."""
        if self.number:
            privates.pay_income(s)
        sell_lot(s, self.number, self.least - (0 if self.number else DISCOUNT))


@dataclass
class SettingPar(CompanyStep):
    player: str

    doing = "set the company's par"
    may_pass = False

    def actor(self, s: State) -> Actor:
        return player_actor(self.player)

    def candidates(self, s: State) -> list[Option]:
        return [Par(self.company, par) for par in s.facts.pars]

    def check_par(self, s: State, action: Par) -> str | None:
        return self.wrong_company(action.company) or stock.cannot_par(s, action)

    def do_par(self, s: State, action: Par) -> None:
        companies.start(s, self.it(s), self.player, action.price)
        self.done = True
