"""Plays the rules of 1817, 1817NA, 1817WO and 1877, as 18xx.games plays them.

After the private auction, play is in sets: a stock round, then two operating rounds, each followed by a
train export, mergers and acquisitions.
"""

from titles.exports.random import SiteRandom
from titles.play.core import depot, market
from titles.play.core.state import Rulebook, State
from titles.play.core.steps import Event, NewRound
from titles.play.family1817 import acquisitions, mergers, operating, stock
from titles.play.family1817.private_auction import PrivateSale
from titles.rules.fitting import possible_mines

MINES = 2
ZONE_PRICE = 40  # what a dividend is measured against in the acquisition zone


class Family1817(Rulebook):
    def set_up(self, state: State, seed: int) -> None:
        state.mines = frozenset(SiteRandom(seed).shuffled(possible_mines(state.title, state.options))[:MINES])
        if state.facts.haven:
            state.board = state.board.place_token(state.facts.haven.hex, None)
        state.round = "Auction"
        sale = PrivateSale(tuple(state.title.privates), state.seats()[0], state.facts.seed_money)
        state.schedule(sale, Event(_begin_set))

    def train_left_bank(self, state: State, train_type: str, new_phase: bool) -> None:
        if new_phase and state.facts.haven and state.phase == state.facts.haven.phase:
            neutral = [token for token in state.board.tokens if token.company is None]
            state.board = state.board.without_tokens(neutral)
        if new_phase and train_type == state.facts.last_train:
            state.last_turn = state.turn + (state.operating_round > 0)
            state.last_turn_rounds = 3 if state.operating_round > 1 and state.facts.long_last_set else 2

    def dividend_move(self, price: int, paid: int, doubled: bool) -> int:
        return min(paid // (price or ZONE_PRICE), 2) if paid else -1


def _begin_set(state: State) -> None:
    state.begin_round(0)
    state.schedule(Event(stock.begin), NewRound(_next_round))


def _next_round(state: State) -> None:
    last = state.turn == state.last_turn
    if state.operating_round < (state.last_turn_rounds if last else state.stage.operating_rounds):
        state.begin_round(state.operating_round + 1)
        state.schedule(Event(operating.begin), NewRound(_after_operating), NewRound(_next_round))
    elif not last:
        state.turn += 1
        _begin_set(state)


def _after_operating(state: State) -> None:
    _export(state)
    zoned = tuple((each.id, each.space) for each in state.companies.values() if market.in_zones(state, each))
    state.schedule(depot.Discarding(), Event(mergers.begin), Event(acquisitions.begin, (zoned,)))


def _export(state: State) -> None:
    """Export all that are left of the first type, or else the bank's next train."""
    first_type, kind = next(iter(state.title.trains.items()))
    if depot.next_train(state).type == first_type:
        state.sold[first_type] = kind.count or 0
    else:
        depot.release(state)
