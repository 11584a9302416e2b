"""The rules of 1817, 1817NA, 1817WO and 1877, as 18xx.games plays them.

After the private auction, play is in sets: a stock round, then two operating rounds, each followed by a
train export, mergers and acquisitions.
"""

from dataclasses import dataclass

from titles.exports.random import SiteRandom
from titles.play.core import depot, market
from titles.play.core.state import Rulebook, State
from titles.play.core.steps import Event, NewRound
from titles.play.family1817 import acquisitions, mergers, money, operating, stock
from titles.play.family1817.private_auction import PrivateSale
from titles.rules.fitting import possible_mines

MINES = 2


@dataclass(frozen=True)
class Family1817(Rulebook):
    def set_up(self, state: State, seed: int) -> None:
        state.mines = frozenset(SiteRandom(seed).shuffled(possible_mines(state.title, state.options))[:MINES])
        if state.facts.haven:
            state.board = state.board.place_token(state.facts.haven.hex, None)
        state.round = "Auction"
        state.schedule(
            PrivateSale(tuple(state.title.privates), state.seats()[0], state.facts.seed_money),
            Event(_begin_set),
        )

    def train_left_bank(self, state: State, train_type: str, new_phase: bool) -> None:
        if new_phase and state.facts.haven and state.phase == state.facts.haven.phase:
            state.board = state.board.without_tokens(
                [token for token in state.board.tokens if token.company is None]
            )
        if new_phase and train_type == state.facts.last_train:
            state.last_turn = state.turn + (state.operating_round > 0)
            state.last_turn_rounds = 3 if state.operating_round > 1 and state.facts.long_last_set else 2

    def dividend_move(self, price: int, paid: int, doubled: bool) -> int:
        return money.dividend_move(price, paid)


def _begin_set(state: State) -> None:
    state.round, state.operating_round = f"SR {state.turn}", 0
    state.schedule(Event(stock.begin), NewRound(_next_round))


def _next_round(state: State) -> None:
    last = state.turn == state.last_turn
    if state.operating_round < (state.last_turn_rounds if last else state.stage.operating_rounds):
        state.operating_round += 1
        state.round = f"OR {state.turn}.{state.operating_round}"
        state.schedule(Event(operating.begin), NewRound(_after_operating), NewRound(_next_round))
    elif not last:
        state.turn += 1
        _begin_set(state)


def _after_operating(state: State) -> None:
    _export(state)
    spaces = {
        company.id: company.space for company in state.companies.values() if market.in_zones(state, company)
    }
    state.schedule(depot.Discarding(), Event(mergers.begin), Event(acquisitions.begin, tuple(spaces.items())))


def _export(state: State) -> None:
    """All that are left of the first type, or else the bank's next train."""
    first_type, kind = next(iter(state.title.trains.items()))
    if depot.next_train(state).type == first_type:
        state.sold[first_type] = kind.count or 0
    else:
        depot.release(state)
