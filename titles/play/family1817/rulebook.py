"""Plays the rules of the 1817 family, as 18xx.games plays them.

After the private auction, play is in sets: a stock round, then two operating rounds, each followed by a
train export, mergers and acquisitions.
"""

from titles.model.state import Moment
from titles.play.core import depot, market
from titles.play.core.state import Rulebook, State
from titles.play.core.steps import Automatic, NewRound
from titles.play.family1817 import acquisitions, mergers, operating, stock
from titles.play.family1817.private_auction import PrivateSale, PyramidSale, SeededSale
from titles.rules import draws, moves

ZONE_PRICE = 40  # what a dividend is measured against in the acquisition zone


class Family1817(Rulebook):
    def set_up(self, state: State, seed: int) -> None:
        state.mines = draws.mines(state)
        state.round = "Auction"
        state.schedule(_private_sale(state), Automatic(_begin_set))

    def notice(self, state: State, moment: Moment) -> None:
        if moment.first_of_type == state.facts.last_train:
            state.last_set = state.set_number + (state.operating_round > 0)
            state.last_set_rounds = 3 if state.operating_round > 1 and state.facts.long_last_set else 2

    def dividend_move(self, price: int, paid: int, doubled: bool) -> int:
        return min(paid // (price or ZONE_PRICE), 2) if paid else -1


def _private_sale(state: State) -> PrivateSale:
    first = state.seats()[0]
    if "volatility" in state.options and state.facts.pyramid_tops:
        return PyramidSale(first, draws.pyramid(state, state.facts.pyramid_tops))
    privates = () if "no_privates" in state.options else tuple(state.title.privates)
    return SeededSale(first, privates, state.facts.seed_money)


def _begin_set(state: State) -> None:
    state.begin_round(0)
    state.schedule(Automatic(stock.begin), NewRound(_next_round))


def _next_round(state: State) -> None:
    last = state.set_number == state.last_set
    if state.operating_round < (state.last_set_rounds if last else state.stage.operating_rounds):
        state.begin_round(state.operating_round + 1)
        state.schedule(Automatic(operating.begin), NewRound(_after_operating), NewRound(_next_round))
    elif not last:
        state.set_number += 1
        _begin_set(state)


def _after_operating(state: State) -> None:
    state.begin_turn(None)
    moves.export_after_round(state)
    zoned = tuple((each.id, each.space) for each in state.companies.values() if market.in_zones(state, each))
    state.schedule(depot.Discarding(), Automatic(mergers.begin), Automatic(acquisitions.begin, (zoned,)))
