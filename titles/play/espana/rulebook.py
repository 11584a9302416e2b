"""The rules of 18España, as 18xx.games plays them.

After the auction, play is in sets: a stock round, one to three operating rounds, and a train export.
"""

from dataclasses import dataclass, replace

from titles.exports.random import SiteRandom
from titles.play.core import depot, market
from titles.play.core.actions import Action
from titles.play.core.holders import TREASURY, Certificates, Company
from titles.play.core.state import Rulebook, State
from titles.play.core.steps import Event
from titles.play.espana import companies, operating, privates, stock
from titles.play.espana.opening import sell_lot

GIFT_SHARE = "CRB"  # comes with P6, if it is in the game


@dataclass(frozen=True)
class Espana(Rulebook):
    stride = operating.STRIDE

    def set_up(self, state: State, seed: int) -> None:
        generator = SiteRandom(seed)
        state.removed = frozenset(
            state.facts.not_in_core if "core" in state.options else _left_out(state, generator)
        )
        for name, charter in state.title.companies.items():
            if name not in state.removed:
                size = 2 if charter.kind == "minor" else 10
                unissued = Certificates(dict.fromkeys(range(size - 1), TREASURY))
                state.companies[name] = Company(id=name, size=size, shares=unissued, floated=False)
        northern = [name for name in state.companies if state.title.companies[name].region == "north"]
        presidency, share = (northern[generator.draw() // 4096 % len(northern)] for _ in range(2))
        state.gifts = (GIFT_SHARE if GIFT_SHARE in state.companies else share, presidency)
        state.board = replace(state.board, closed=frozenset(state.facts.pass_costs))
        state.sold[privates.FREE_TRAIN.type] = 1  # the first is kept for P2
        state.for_sale = {privates.TENDERS: state.facts.tenders, privates.BANK: 0}
        state.round = "Auction"
        lots = (
            Event(sell_lot, number, state.title.privates[private].value)
            for number, private in enumerate(state.title.privates)
        )
        state.schedule(*lots, Event(stock.seat_by_cash, False), Event(_begin_set))

    def train_left_bank(self, state: State, train_type: str, new_phase: bool) -> None:
        if new_phase and state.phase == companies.LATE_PHASE:
            privates.close_all(state)
            companies.close_minors(state)
        if train_type == state.facts.last_train and state.sold[train_type] == 2:
            state.last_turn = state.turn + 1

    def dividend_move(self, price: int, paid: int, doubled: bool) -> int:
        return operating.dividend_move(paid, doubled)

    def game_flags(self, state: State) -> frozenset[str]:
        return frozenset({operating.LAST_ROUND} if operating.is_last_round(state) else ())

    def automatic(self, state: State) -> Action | None:
        return operating.automatic(state) or super().automatic(state)


def _left_out(state: State, generator: SiteRandom) -> list[str]:
    def of_group(group: str) -> list[str]:
        return [
            name
            for name, charter in state.title.companies.items()
            if (charter.region or charter.kind) == group
        ]

    return [
        name
        for group, count in state.facts.left_out.items()
        for name in generator.shuffled(of_group(group))[:count]
    ]


def _begin_set(state: State) -> None:
    state.round, state.operating_round = f"SR {state.turn}", 0
    state.schedule(depot.Discarding(), Event(stock.begin), Event(_next_round, state.stage.operating_rounds))


def _next_round(state: State, rounds: int) -> None:
    """The second 8-train cuts its own set short; one more set follows."""
    if state.operating_round < rounds and state.last_turn != state.turn + 1:
        state.operating_round += 1
        state.round = f"OR {state.turn}.{state.operating_round}"
        state.schedule(Event(operating.begin), Event(_next_round, rounds))
    elif state.turn != state.last_turn:
        if market.operating_order(state):
            depot.release(state)
        state.turn += 1
        _begin_set(state)
