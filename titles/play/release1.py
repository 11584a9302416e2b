"""The rules as release 1 played them, for the games that it saved. No other game meets this module.

Each class stands in for the step that it extends, and undoes one later correction.
"""

from dataclasses import dataclass, replace

from hexgrid.placed import Place
from titles.play.core import depot, market, shares, stock_round
from titles.play.core.actions import Action, BuyTrain, GoBankrupt, Pass
from titles.play.core.auction import Auction
from titles.play.core.holders import MARKET, Certificates, Company, TrainCard
from titles.play.core.state import Rulebook, State, Step
from titles.play.core.steps import CompanyStep
from titles.play.espana import building, companies, privates, trains
from titles.play.espana import operating as spanish_operating
from titles.play.espana import stock as spanish_stock
from titles.play.espana.rulebook import Espana
from titles.play.family1817 import acquisitions, crisis, founding, mergers, money, operating, stock, takeover
from titles.play.family1817.rulebook import Family1817
from titles.rules.tokens import home_cities, reachable_cities, token_cost
from titles.rules.track import TrackRules

SITE_OBSTACLE = "the game was begun under the rules of bestrun 1.0, which differ from the site's"


class _Unasked(Step):
    """It passed over a step with nothing to decide, where the site asks all the same."""

    def waits(self, state: State) -> bool:
        return super().waits(state) and not self.formality(state)


class _Unrecorded(money.Spending):
    """It wrote no loan for a tile or a train."""

    def means(self, state: State) -> int:
        return money.buying_power(state, self.acting(state))

    def take(self, state: State, action: Action) -> None:
        for _ in self.preparations(state, action):
            money.borrow(state, self.acting(state))
        super().take(state, action)


# The 1817 family


class Laying(_Unrecorded, operating.Laying): ...


class StockTurn(_Unasked, stock.StockTurn1817): ...


class BuyingTrains(_Unasked, _Unrecorded, operating.BuyingTrains):
    def is_held_back(self, state: State, action: BuyTrain) -> None:
        return None


class OperatingTurn(operating.OperatingTurn1817):
    def is_past_bridges(self, state: State) -> bool:
        return False


class PlacingToken(operating.PlacingToken):
    def waits(self, state: State) -> bool:
        return bool(self.cities(state))


class FreeToken(founding.FreeToken):
    def is_owed_a_second(self, state: State) -> bool:
        return False


class WinnersTurn(StockTurn):
    def finish(self, state: State) -> None:
        self.acted = True
        super().finish(state)


class WinnerPlaysOn(stock.WinnerPlaysOn):
    def turn_of(self, winner: str) -> stock.StockTurn1817:
        return WinnersTurn(winner)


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
        self.bidders = tuple(bidder for bidder in self.bidders if self.most(state, bidder) >= self.least)
        return Auction.waits(self, state)


class NamingBuyer(acquisitions.NamingBuyer):
    def follow_up(self, state: State, loans: acquisitions.AfterAcquiring) -> None:
        settling = acquisitions.PayingShareholders(self.sale, self.price)
        state.schedule(takeover.LiftingTokens(loans.company), depot.Discarding(), loans, settling)


class PayingShareholders(acquisitions.PayingShareholders):
    def finish(self, state: State) -> None:
        president = state.companies[self.sale.company].president
        super().finish(state)
        state.debtors_from = president


class CashCrisis(crisis.CashCrisis):
    def do_go_bankrupt(self, state: State, action: GoBankrupt) -> None:
        player = self.debtors(state)[0]
        lost = [company.id for company in state.companies.values() if company.president == player.id]
        for company in state.companies.values():
            company.shares, company.shorts = (
                Certificates(held | dict.fromkeys(held.of(player.id), MARKET))
                for held in (company.shares, company.shorts)
            )
            shares.cancel_shorts(company, MARKET)
        for name in lost:
            market.put(state, state.companies[name], market.LIQUIDATION)
        player.pay(state.bank, player.cash)
        player.bankrupt, player.privates = True, ()
        state.steps = [
            step for step in state.steps if not (isinstance(step, CompanyStep) and step.company in lost)
        ]
        if len(state.seats()) == 1:
            state.steps.clear()


# 18ESP


class PlacingHome(_Unasked, building.PlacingHome): ...


class RunningTrains(_Unasked, spanish_operating.RunningTrains): ...


class BuyingPrivates(_Unasked, privates.BuyingPrivates): ...


class TakingTrain(_Unasked, privates.TakingTrain): ...


class SpanishStockTurn(spanish_stock.SpanishStockTurn):
    def check_pass(self, state: State, action: Pass) -> str | None:
        return stock_round.StockTurn.check_pass(self, state, action)


class SpanishBuyingTrains(_Unasked, trains.BuyingTrains):
    def least_for(self, state: State, card: TrainCard) -> int:
        return 1


class Combining(trains.Combining):
    def gauges_must_differ(self, state: State) -> bool:
        return False


class Building(building.Building):
    def waits(self, state: State) -> bool:
        return super().waits(state) or companies.destination_is_due(state, self.acting(state))

    def finish(self, state: State) -> None:
        """It never reopened, since it had stayed open."""

    def lacks_fee(self, state: State, rules: TrackRules) -> None:
        return None

    def cities(self, state: State) -> list[Place]:
        company, board = self.acting(state), state.board
        if (
            self.tokened
            or not company.spare_tokens
            or company.cash < token_cost(state.title, board, company.id)
        ):
            return []
        waiting = [other for other in state.companies if not state.tokens_of(other)]
        kept = [city for other in waiting for city in home_cities(state.title, board, other)]
        cities = reachable_cities(board, self.company)
        return [city for city in cities if len(board.holders(city)) + kept.count(city) < board.slots_of(city)]


_STAND_INS = {
    stand_in.__bases__[-1]: stand_in
    for stand_in in (
        *(Laying, StockTurn, BuyingTrains, OperatingTurn, PlacingToken, FreeToken, WinnerPlaysOn, Growing),
        *(Dealing, Financing, CompanyAuction, NamingBuyer, PayingShareholders, CashCrisis),
        *(PlacingHome, RunningTrains, BuyingPrivates, TakingTrain, SpanishBuyingTrains, Building),
        *(SpanishStockTurn, Combining),
    )
}


class _WithStandIns(Rulebook):
    def variant_of(self, step: Step) -> Step:
        stand_in = _STAND_INS.get(type(step))
        return stand_in(**vars(step)) if stand_in else step


@dataclass(frozen=True)
class _Family1817(_WithStandIns, Family1817): ...


@dataclass(frozen=True)
class _Espana(_WithStandIns, Espana):
    def train_left_bank(self, state: State, train_type: str, new_phase: bool) -> None:
        before = set(state.board.tokens)
        super().train_left_bank(state, train_type, new_phase)
        if vacated := {token[:2] for token in before.difference(state.board.tokens)}:
            slots = tuple(extra for extra in state.board.slots if extra[:2] not in vacated)
            state.board = replace(state.board, slots=slots)


RULEBOOKS: dict[str, Rulebook] = {"1817": _Family1817(), "18ESP": _Espana()}
