"""Laying tiles in a game."""

from collections import Counter
from functools import lru_cache

from hexgrid.placed import Lay
from titles.model.position import EarlierLay
from titles.model.title import Marker
from titles.play.core.actions import LayTile
from titles.play.core.holders import Company
from titles.play.core.state import State
from titles.rules.succession import LayName
from titles.rules.track import TrackRules


def layers(state: State, company: Company) -> list[str | None]:
    """Return None, for the company's ordinary lays, and then each of its privates that lays tiles."""
    return [None, *[private for private in company.privates if state.title.privates[private].lays]]


def affordable_lays(rules: TrackRules, means: int) -> list[LayTile]:
    found: list[LayTile] = []
    for names, cost in rules.lays_by_cost():
        if cost <= means:
            found += _actions(names, rules.private)
    return found


@lru_cache(maxsize=16_384)  # a game lists the same groups at every turn
def _actions(names: tuple[LayName, ...], private: str | None) -> list[LayTile]:
    return [_action(*name, private) for name in names]


_action = lru_cache(maxsize=65_536)(LayTile)


def cost_of(rules: TrackRules, action: LayTile) -> int:
    return rules.cost(Lay(action.hex, rules.title.tile(action.tile), action.rotation))


def cannot_lay(state: State, rules: TrackRules, action: LayTile, means: int) -> str | None:
    if reason := rules.objection(action.hex, action.tile, action.rotation, state.replaying):
        return reason
    if cost_of(rules, action) > means:
        return f"that costs {cost_of(rules, action)}, and {rules.company} can pay {means}"
    return None


def lay_tile(state: State, rules: TrackRules, action: LayTile) -> tuple[EarlierLay, ...]:
    """Pay for the tile and lay it, and return the lays that count towards the turn so far."""
    state.companies[rules.company].pay(state.bank, cost_of(rules, action) - rules.income(action.hex))
    before = Counter(token.company for token in state.board.tokens)
    state.board = state.board.lay(action.hex, state.title.tile(action.tile), action.rotation)
    # Where two cities with one company's tokens merge, it gets a token back.
    for company, count in (before - Counter(token.company for token in state.board.tokens)).items():
        state.companies[company or ""].spare_tokens += count
    if rules.power.marker:
        state.markers += (Marker(action.hex, rules.power.marker),)
    if action.private:
        state.used[action.private] = state.used.get(action.private, 0) + 1
        if state.used[action.private] == state.title.privates[action.private].uses:
            state.close_private(action.private)
    if not rules.uses_lay:
        return rules.earlier
    state.progress = state.progress._replace(laid=(*rules.earlier, rules.laid(action.hex)))
    return state.progress.laid
