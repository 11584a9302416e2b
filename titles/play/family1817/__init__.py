"""The rules of 1817, 1817NA, 1817WO and 1877, as 18xx.games plays them.

After the private auction, play is in sets: a stock round, then two operating rounds, each followed by a
train export, mergers and acquisitions.
"""

from dataclasses import dataclass

from titles.play import depot, market
from titles.play.chance import Chance
from titles.play.family1817 import acquisitions, mergers, money, operating, stock
from titles.play.family1817.private_auction import PrivateSale
from titles.play.family1817.track import Track1817
from titles.play.rulebook import Rulebook
from titles.play.state import State
from titles.play.steps import Then
from titles.play.track import Laid, TrackRules
from titles.position import Position

MINES = 2


@dataclass(frozen=True)
class Family1817(Rulebook):
    def set_up(self, s: State, seed: int) -> None:
        if "no_mines" not in s.options:
            s.mines = frozenset(Chance(seed).shuffled(s.facts.mine_cities)[:MINES])
        if s.facts.haven:
            s.board = s.board.place_token(s.facts.haven.hex, None)
        s.round = "Auction"
        s.schedule(PrivateSale(tuple(s.title.privates), s.seats()[0], s.facts.seed_money), Then(_begin_set))

    def train_left_bank(self, s: State, train_type: str, new_phase: bool) -> None:
        if new_phase and s.facts.haven and s.phase == s.facts.haven.phase:
            s.board = s.board.without_tokens([token for token in s.board.tokens if token.company is None])
        if new_phase and train_type == s.facts.last_train:
            s.last_turn = s.turn + (s.operating_round > 0)
            s.last_turn_rounds = 3 if s.operating_round > 1 and s.facts.long_last_set else 2

    def track_rules(self, position: Position, earlier: tuple[Laid, ...] = ()) -> TrackRules:
        return Track1817(position, earlier)

    def dividend_move(self, price: int, paid: int, doubled: bool) -> int:
        return money.dividend_move(price, paid)


def _begin_set(s: State) -> None:
    s.round, s.operating_round = f"SR {s.turn}", 0
    s.schedule(Then(stock.begin), Then(_next_round))


def _next_round(s: State) -> None:
    last = s.turn == s.last_turn
    if s.operating_round < (s.last_turn_rounds if last else s.stage.operating_rounds):
        s.operating_round += 1
        s.round = f"OR {s.turn}.{s.operating_round}"
        s.schedule(Then(operating.begin), Then(_after_operating), Then(_next_round))
    elif not last:
        s.turn += 1
        _begin_set(s)


def _after_operating(s: State) -> None:
    _export(s)
    spaces = {company.id: company.space for company in s.companies.values() if market.in_zones(s, company)}
    s.schedule(depot.Discarding(), Then(mergers.begin), Then(acquisitions.begin, tuple(spaces.items())))


def _export(s: State) -> None:
    """All that are left of the first type, or else the bank's next train."""
    first_type, kind = next(iter(s.title.trains.items()))
    if depot.next_train(s).type == first_type:
        s.sold[first_type] = kind.copies or 0
    else:
        depot.release(s)
