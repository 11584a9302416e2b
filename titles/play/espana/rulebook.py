"""Plays the rules of 18España, as 18xx.games plays them.

After the auction, play is in sets: a stock round, one to three operating rounds, and a train export.
"""

from dataclasses import replace

from titles.model.draws import SiteRandom
from titles.model.state import Moment
from titles.play.core import depot, market
from titles.play.core.actions import Action
from titles.play.core.holders import Company
from titles.play.core.state import Rulebook, Split, State
from titles.play.core.steps import Automatic
from titles.play.espana import companies, operating, privates, stock
from titles.play.espana.opening import sell_lot
from titles.rules import draws, trains
from titles.rules.shares import TREASURY, Certificates

GIFT_SHARE = "CRB"  # comes with P6, if it is in the game


class Espana(Rulebook):
    stride = 2  # the market is a zigzag, on which left and right are two spaces, and up and down one
    dividends = ("payout", "withhold")

    def set_up(self, state: State, seed: int) -> None:
        generator = SiteRandom(seed)
        state.removed = draws.left_out(state, generator)
        for name, company in state.title.companies.items():
            if name not in state.removed:
                size = 2 if company.kind == "minor" else 10
                unissued = Certificates(dict.fromkeys(range(size - 1), TREASURY))
                waiting = Company(id=name, size=size, shares=unissued, floated=False, has_home=False)
                state.companies[name] = waiting
        northern = [name for name in state.companies if state.title.companies[name].region == "north"]
        presidency, share = (northern[generator.draw() // 4096 % len(northern)] for _ in range(2))
        state.gifts = (GIFT_SHARE if GIFT_SHARE in state.companies else share, presidency)
        state.board = replace(state.board, closed=frozenset(state.facts.pass_costs))
        trains.take(state, privates.FREE_TRAIN.id)  # it is kept for P2
        state.for_sale = {privates.TENDERS: state.facts.tenders, privates.BANK: 0}
        state.round = "Auction"
        values = [private.value for private in state.title.privates.values()]
        lots = [Automatic(sell_lot, lot) for lot in enumerate(values)]
        state.schedule(*lots, Automatic(stock.seat_by_cash, (False,)), Automatic(_begin_set))

    def notice(self, state: State, moment: Moment) -> None:
        if moment.on == "closing" and moment.company:
            companies.wind_up(state, state.companies[moment.company])
        elif moment.on == "train" and state.has_reached(companies.LATE_PHASE):
            state.for_sale[privates.TENDERS] = 0
        if moment.on == "train" and moment.train == f"{state.facts.last_train}-1":
            state.last_set = state.last_set or state.set_number + 1

    def dividend_move(self, price: int, paid: int, doubled: bool) -> int:
        return self.stride * (1 + doubled) if paid else -self.stride

    def split(self, revenue: int, size: int, how: str) -> Split:
        """Divide revenue. A minor, which counts as one share, pays out half."""
        return super().split(revenue, size, "half" if size == 1 and how == "payout" else how)

    def game_flags(self, state: State) -> frozenset[str]:
        return frozenset({operating.LAST_ROUND} if operating.is_last_round(state) else ())

    def automatic(self, state: State) -> Action | None:
        return operating.automatic(state) or super().automatic(state)


def _begin_set(state: State) -> None:
    state.begin_round(0)
    rounds = state.stage.operating_rounds
    state.schedule(depot.Discarding(), Automatic(stock.begin), Automatic(_next_round, (rounds,)))


def _next_round(state: State, rounds: int) -> None:
    """The second 8-train cuts its own set short; one more set follows."""
    if state.operating_round < rounds and state.last_set != state.set_number + 1:
        state.begin_round(state.operating_round + 1)
        state.schedule(Automatic(operating.begin), Automatic(_next_round, (rounds,)))
    elif state.set_number != state.last_set:
        if market.operating_order(state):
            depot.export(state)
        state.set_number += 1
        _begin_set(state)
