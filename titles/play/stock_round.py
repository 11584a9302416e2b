"""The frame of a stock round: turns go clockwise until every player's last one was empty."""

from collections.abc import Callable
from dataclasses import dataclass

from titles.play.actions import Pass
from titles.play.state import State
from titles.play.steps import Actor, Step, player_actor


@dataclass
class StockTurn(Step):
    player: str
    acted: bool = False
    extra: bool = False
    """An extra turn does not count as a pass if it goes unused."""

    doing = "take a stock turn"

    def must_sell(self, s: State) -> bool:
        raise NotImplementedError

    def actor(self, s: State) -> Actor:
        return player_actor(self.player)

    def round(self, s: State) -> "StockRound":
        return next(step for step in reversed(s.steps) if isinstance(step, StockRound))

    def note_sale(self, s: State, company: str) -> None:
        self.acted = True
        self.round(s).sales |= {(self.player, company)}

    def has_sold(self, s: State, company: str) -> str | None:
        sold = (self.player, company) in self.round(s).sales
        return f"{company} cannot be bought after selling it in the same round" if sold else None

    def check_pass(self, s: State, action: Pass) -> str | None:
        return "shares over the limit must be sold first" if self.must_sell(s) else None

    def finish(self, s: State) -> None:
        stock_round = self.round(s)
        others = stock_round.passed - {self.player}
        stock_round.passed = others if self.acted or self.extra else others | {self.player}
        stock_round.player = s.seats_after(self.player)[0]


@dataclass
class StockRound(Step):
    turn: type[StockTurn]
    end: Callable[[State, str], None]
    """Told whose turn would have been next."""
    player: str
    passed: frozenset[str] = frozenset()
    sales: frozenset[tuple[str, str]] = frozenset()

    def finish(self, s: State) -> None:
        if self.passed >= set(s.seats()):
            self.end(s, self.player)
        else:
            s.schedule(self.turn(self.player), self)
