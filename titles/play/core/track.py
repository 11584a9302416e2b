"""Laying tiles in a game."""

from functools import lru_cache

from hexgrid.board import Token
from hexgrid.placed import Lay
from titles.model.position import Position
from titles.play.core.actions import Action, LayTile, LegalAction
from titles.play.core.state import State
from titles.play.core.steps import CompanyStep
from titles.rules import moves
from titles.rules.succession import LayName
from titles.rules.track import TrackRules


class LayingTrack(CompanyStep):
    """In this step a company makes its ordinary lays, and those of its privates."""

    def rules(self, state: State, private: str | None = None) -> TrackRules:
        return TrackRules(Position.of(state, self.company), private=private)

    def laying_privates(self, state: State) -> list[str]:
        privates = state.title.privates
        laying = [name for name in self.acting(state).privates if privates[name].lays]
        return [name for name in laying if state.uses.count(name) < privates[name].uses]

    def lays(self, state: State, means: int) -> list[LegalAction]:
        found: list[LegalAction] = []
        for private in (None, *self.laying_privates(state)):
            for names, cost in self.rules(state, private).lays_by_cost():
                if cost <= means:
                    found += _actions(names, private)
        return found

    def cost_of(self, state: State, action: Action) -> int:
        if not isinstance(action, LayTile):
            return 0
        return self.rules(state, action.private).cost(_lay_of(state, action))

    def cannot_lay(self, state: State, action: LayTile, means: int) -> str | None:
        if action.private not in (None, *self.laying_privates(state)):
            return f"{self.company} has no private {action.private} that lays tiles"
        rules = self.rules(state, action.private)
        if reason := rules.objection(action.hex, action.tile, action.rotation, state.replaying):
            return reason
        if (cost := rules.cost(_lay_of(state, action))) > means:
            return f"that costs {cost}, and {self.company} can pay {means}"
        return None

    def do_lay_tile(self, state: State, action: LayTile) -> None:
        self.lay(state, action)

    def lay(self, state: State, action: LayTile) -> list[Token]:
        """Pay for the tile and lay it. Return the tokens that must now choose between its cities."""
        rules = self.rules(state, action.private)
        new = _lay_of(state, action)
        self.acting(state).pay(state.bank, rules.cost(new) - rules.costs.income(new.hex))
        return moves.lay_tile(state, self.company, new.hex, new.tile.name, new.rotation, action.private)


def _lay_of(state: State, action: LayTile) -> Lay:
    return Lay(action.hex, state.title.tile(action.tile), action.rotation)


@lru_cache(maxsize=16_384)  # a game lists the same groups at every turn
def _actions(names: tuple[LayName, ...], private: str | None) -> list[LayTile]:
    return [_action(*name, private) for name in names]


_action = lru_cache(maxsize=65_536)(LayTile)
