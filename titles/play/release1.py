"""Holds the rules in which release 1 really differed, for the games that it saved.

What it merely left unrecorded is put back as its log is replayed. Each difference here changes who acts, or
the cash, shares or tokens, so that no log under today's rules would give the same game.
"""

from hexgrid.placed import Place
from titles.model.state import Moment
from titles.play.core import depot, market, shares
from titles.play.core.actions import Action, GoBankrupt, TakeLoan
from titles.play.core.auction import Auction
from titles.play.core.holders import Company
from titles.play.core.state import Rulebook, State, Step
from titles.play.espana import building, companies, trains
from titles.play.espana.rulebook import Espana
from titles.play.family1817 import acquisitions, crisis, founding, mergers, money, operating, stock, takeover
from titles.play.family1817.rulebook import Family1817
from titles.rules.companies import vacate
from titles.rules.shares import MARKET, Certificates
from titles.rules.tokens import home_cities, reachable_cities, token_cost


def unrecorded_loans(state: State, action: Action) -> list[Action]:
    """Return the loans that it took in silence to pay for a tile or a train."""
    step = state.steps[-1]
    if not isinstance(step, money.Spending) or not step.handles(action):
        return []
    trial = state.copy()
    trial.replaying = True
    loans: list[Action] = []
    while step.objection(trial, action):
        if money.cannot_borrow(trial, step.acting(trial)):
            return []
        money.borrow(trial, step.acting(trial))
        loans.append(TakeLoan(step.company))
    return loans


class PlacingToken(operating.PlacingToken):
    def waits(self, state: State) -> bool:
        return bool(self.cities(state))


class FreeToken(founding.FreeToken):
    def is_owed_a_second(self, state: State) -> bool:
        return False


class WinnersTurn(stock.StockTurn1817):
    def finish(self, state: State) -> None:
        self.acted = True  # a pass here did not count toward the end of the round
        super().finish(state)


class WinnerPlaysOn(stock.WinnerPlaysOn):
    def finish(self, state: State) -> None:
        super().finish(state)
        state.steps[-1] = WinnersTurn(**vars(state.steps[-1]))


class Growing(mergers.Growing):
    def cancel_shorts(self, company: Company) -> None:
        for holder in dict.fromkeys(company.shorts.values()):
            shares.cancel_shorts(company, holder, newest_first=holder != MARKET)


class Dealing(mergers.Dealing):
    def order(self, state: State) -> list[str]:
        return list(self.players)


class Financing(mergers.Financing):
    def finish(self, state: State) -> None:
        company = self.acting(state)
        if company.tokens_owed and not money.buy_tokens(state, company):
            money.liquidate(state, company)


class CompanyAuction(acquisitions.CompanyAuction):
    def waits(self, state: State) -> bool:
        self.bidders = tuple(bidder for bidder in self.bidders if self.max_bid(state, bidder) >= self.min_bid)
        return Auction.waits(self, state)


class NamingBuyer(acquisitions.NamingBuyer):
    def follow_up(self, state: State, loans: acquisitions.AfterAcquiring) -> None:
        paying = acquisitions.PayingShareholders(self.sale, self.price)
        state.schedule(takeover.LiftingTokens(loans.company), depot.Discarding(), loans, paying)


class PayingShareholders(acquisitions.PayingShareholders):
    def finish(self, state: State) -> None:
        president = state.companies[self.sale.company].president
        super().finish(state)
        state.debtors_from = president


class CashCrisis(crisis.CashCrisis):
    def do_go_bankrupt(self, state: State, action: GoBankrupt) -> None:
        player = self.debtors(state)[0]
        id = player.id
        lost = [company.id for company in state.companies.values() if company.president == id]
        for company in state.companies.values():
            company.shares = Certificates(company.shares | dict.fromkeys(company.shares.of(id), MARKET))
            company.shorts = Certificates(company.shorts | dict.fromkeys(company.shorts.of(id), MARKET))
            shares.cancel_shorts(company, MARKET)
        for name in lost:
            market.put(state, state.companies[name], market.LIQUIDATION)
        player.pay(state.bank, player.cash)
        player.bankrupt = True
        player.privates = ()
        state.cancel_steps_of(lost)
        if len(state.seats()) == 1:
            state.steps.clear()


class Combining(trains.Combining):
    def gauges_must_differ(self, state: State) -> bool:
        return False


class Building(building.Building):
    def waits(self, state: State) -> bool:
        return super().waits(state) or companies.destination_is_due(state, self.acting(state))

    def finish(self, state: State) -> None:
        """It never reopened, since it had stayed open."""

    def lacks_fee(self, state: State) -> None:
        return None

    def cities(self, state: State) -> list[Place]:
        company = self.acting(state)
        board = state.board
        can_pay = company.cash >= token_cost(state.title, board, company.id)
        if state.turn.token_placed or not company.spare_tokens or not can_pay:
            return []
        waiting = [other for other in state.companies if not state.tokens_of(other)]
        kept = [city for other in waiting for city in home_cities(state.title, board, other)]
        cities = reachable_cities(board, self.company)
        return [city for city in cities if len(board.holders(city)) + kept.count(city) < board.slots_of(city)]


_STAND_INS: dict[type, type[Step]] = {
    stand_in.__bases__[0]: stand_in
    for stand_in in (
        *(PlacingToken, FreeToken, WinnerPlaysOn, Growing, Dealing, Financing, CompanyAuction),
        *(NamingBuyer, PayingShareholders, CashCrisis, Combining, Building),
    )
}


class _WithStandIns(Rulebook):
    def variant_of(self, step: Step) -> Step:
        stand_in = _STAND_INS.get(type(step))
        return stand_in(**vars(step)) if stand_in else step


class _Family1817(_WithStandIns, Family1817): ...


class _Espana(_WithStandIns, Espana):
    def automatic(self, state: State) -> Action | None:
        return state.steps[-1].formality(state) or super().automatic(state)

    def notice(self, state: State, moment: Moment) -> None:
        if moment.on == "closing":
            vacate(state, moment.company)
        super().notice(state, moment)


RULEBOOKS: dict[str, Rulebook] = {"1817": _Family1817(), "18ESP": _Espana()}
