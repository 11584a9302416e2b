"""The frame of a stock round: turns go clockwise until every player's last one was empty."""

from collections.abc import Callable
from dataclasses import dataclass

from titles.play.core.actions import Pass
from titles.play.core.state import Actor, State, Step, player_actor


@dataclass
class StockTurn(Step):
    player: str
    acted: bool = False

    doing = "take a stock turn"

    def must_sell(self, state: State) -> bool:
        raise NotImplementedError

    def actor(self, state: State) -> Actor:
        return player_actor(self.player)

    def round(self, state: State) -> "StockRound":
        return next(step for step in reversed(state.steps) if isinstance(step, StockRound))

    def note_sale(self, state: State, company: str) -> None:
        self.acted = True
        self.round(state).sales |= {(self.player, company)}

    def has_sold(self, state: State, company: str) -> str | None:
        sold = (self.player, company) in self.round(state).sales
        return f"{company} cannot be bought after selling it in the same round" if sold else None

    def check_pass(self, state: State, action: Pass) -> str | None:
        return "shares over the limit must be sold first" if self.must_sell(state) else None

    def finish(self, state: State) -> None:
        stock_round = self.round(state)
        others = stock_round.passed - {self.player}
        stock_round.passed = others if self.acted else others | {self.player}
        stock_round.player = state.seats_after(self.player)[0]


@dataclass
class StockRound(Step):
    turn: type[StockTurn]
    end: Callable[[State, str], None]
    """Told whose turn would have been next."""
    player: str
    passed: frozenset[str] = frozenset()
    sales: frozenset[tuple[str, str]] = frozenset()

    def finish(self, state: State) -> None:
        if self.passed >= set(state.seats()):
            self.end(state, self.player)
        else:
            state.schedule(self.turn(self.player), self)
