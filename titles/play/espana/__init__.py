"""The rules of 18España, as 18xx.games plays them.

After the auction, play is in sets: a stock round, one to three operating rounds, and a train export.
"""

from dataclasses import dataclass, replace

from titles.play import depot, market
from titles.play.actions import Action
from titles.play.chance import Chance
from titles.play.espana import companies, operating, privates, stock
from titles.play.espana.opening import sell_lot
from titles.play.espana.track import SpanishTrack
from titles.play.rulebook import Rulebook
from titles.play.state import TREASURY, Corporation, State
from titles.play.steps import Then
from titles.play.track import Laid, TrackRules
from titles.position import Position

GIFT_SHARE = "CRB"  # comes with P6, if it is in the game


@dataclass(frozen=True)
class Espana(Rulebook):
    stride = operating.STRIDE

    def set_up(self, s: State, seed: int) -> None:
        chance = Chance(seed)
        s.removed = frozenset(s.facts.not_in_core if "core" in s.options else _left_out(s, chance))
        for name, charter in s.title.companies.items():
            if name not in s.removed:
                size = 2 if charter.kind == "minor" else 10
                unissued = dict.fromkeys(range(size - 1), TREASURY)
                s.companies[name] = Corporation(id=name, size=size, shares=unissued, floated=False)
        northern = [name for name in s.companies if s.title.companies[name].region == "north"]
        presidency, share = (northern[chance.draw() // 4096 % len(northern)] for _ in range(2))
        s.gifts = (GIFT_SHARE if GIFT_SHARE in s.companies else share, presidency)
        s.board = replace(s.board, closed=frozenset(s.facts.pass_costs))
        s.sold[privates.FREE_TRAIN.type] = 1  # the first is kept for P2
        s.private_tenders, s.round = s.facts.tenders, "Auction"
        lots = (
            Then(sell_lot, number, s.title.privates[it].value) for number, it in enumerate(s.title.privates)
        )
        s.schedule(*lots, Then(stock.seat_by_cash, False), Then(_begin_set))

    def train_left_bank(self, s: State, train_type: str, new_phase: bool) -> None:
        if new_phase and s.phase == companies.LATE_PHASE:
            privates.close_all(s)
            companies.close_minors(s)
        if train_type == s.facts.last_train and s.sold[train_type] == 2:
            s.last_turn = s.turn + 1

    def track_rules(self, position: Position, earlier: tuple[Laid, ...] = ()) -> TrackRules:
        return SpanishTrack(position, earlier)

    def dividend_move(self, price: int, paid: int, doubled: bool) -> int:
        return operating.dividend_move(paid, doubled)

    def is_last_round(self, s: State) -> bool:
        return s.turn == s.last_turn and s.operating_round == s.stage.operating_rounds

    def automatic(self, s: State) -> Action | None:
        return operating.automatic(s)


def _left_out(s: State, chance: Chance) -> list[str]:
    def of_group(group: str) -> list[str]:
        return [name for name, it in s.title.companies.items() if (it.region or it.kind) == group]

    return [
        name for group, count in s.facts.left_out.items() for name in chance.shuffled(of_group(group))[:count]
    ]


def _begin_set(s: State) -> None:
    s.round, s.operating_round = f"SR {s.turn}", 0
    s.schedule(depot.Discarding(), Then(stock.begin), Then(_next_round, s.stage.operating_rounds))


def _next_round(s: State, rounds: int) -> None:
    """The second 8-train cuts its own set short; one more set follows."""
    if s.operating_round < rounds and s.last_turn != s.turn + 1:
        s.operating_round += 1
        s.round = f"OR {s.turn}.{s.operating_round}"
        s.schedule(Then(operating.begin), Then(_next_round, rounds))
    elif s.turn != s.last_turn:
        if market.operating_order(s):
            depot.release(s)
        s.turn += 1
        _begin_set(s)
