"""Laying tiles in a game."""

from collections import Counter

from titles.formats.game_facts import GameFacts
from titles.model.title import facts_of
from titles.play.core.actions import LayTile
from titles.play.core.state import State
from titles.rules.rules import TrackRules


class GameTrack(TrackRules):
    """For a title with a rules layer."""

    @property
    def facts(self) -> GameFacts:
        return facts_of(self.title)

    def cost(self, hex: str) -> int:
        return super().cost(hex) + (self.facts.second_lay_cost if self.ordinary_lays else 0)

    def cannot_take(self, action: LayTile, means: int, recorded: bool) -> str | None:
        if objection := self.objection(action.hex, action.tile, action.rotation, recorded):
            return objection
        cost = self.cost(action.hex)
        return f"that costs {cost}, and {self.position.company} can pay {means}" if cost > means else None


def lay_tile(state: State, action: LayTile) -> None:
    """Where two cities with one company's tokens merge, it gets a token back."""
    before = Counter(token.company for token in state.board.tokens)
    state.board = state.board.lay(action.hex, state.title.tile(action.tile), action.rotation)
    for company, count in (before - Counter(token.company for token in state.board.tokens)).items():
        state.companies[company or ""].spare_tokens += count
