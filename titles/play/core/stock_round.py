"""Frames a stock round: turns go clockwise until every player's last one was empty."""

from collections.abc import Callable

from titles.play.core.actions import Pass
from titles.play.core.state import State, Step
from titles.play.core.steps import PlayerStep


class StockTurn(PlayerStep):
    acted: bool = False

    doing = "take a stock turn"

    def must_sell(self, state: State) -> bool:
        raise NotImplementedError

    def note_sale(self, state: State, company: str) -> None:
        self.acted = True
        state.enclosing(StockRound).sales |= {(self.player, company)}

    def has_sold(self, state: State, company: str) -> str | None:
        sold = (self.player, company) in state.enclosing(StockRound).sales
        if sold:
            return f"{company} cannot be bought after selling it in the same round"
        return None

    def is_over_the_limit(self, state: State) -> str | None:
        if self.must_sell(state):
            return "shares over the limit must be sold first"
        return None

    def check_pass(self, state: State, action: Pass) -> str | None:
        return self.is_over_the_limit(state)

    def finish(self, state: State) -> None:
        stock_round = state.enclosing(StockRound)
        if self.acted:
            stock_round.passed -= {self.player}
        else:
            stock_round.passed |= {self.player}
        stock_round.player = state.seats_after(self.player)[0]


class StockRound(Step):
    turn: type[StockTurn]
    end: Callable[[State, str], None]
    """This is called with the player whose turn would have been next."""
    player: str
    passed: frozenset[str] = frozenset()
    sales: frozenset[tuple[str, str]] = frozenset()

    def finish(self, state: State) -> None:
        if self.passed >= set(state.seats()):
            self.end(state, self.player)
        else:
            state.schedule(self.turn(self.player), self)
