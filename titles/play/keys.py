"""Makes a state's key: all that bears on the rest of the game, and nothing of how it came about."""

from collections.abc import Hashable

from titles.play.core import market
from titles.play.core.holders import Company
from titles.play.core.state import State
from titles.rules.shares import PRESIDENTS

_FIXED = {"title", "facts", "seed"}
_HOW_IT_CAME_ABOUT = {"bank", "moves", "replaying", "arrival", "takeovers", "site_obstacles"}
_PARTS = {"board", "players", "companies", "steps", "turn"}
_UNORDERED = {"shares", "shorts", "privates", "markers", "uses"}
_NOT_AS_THEY_ARE = _FIXED | _HOW_IT_CAME_ABOUT | _PARTS | _UNORDERED


def key_of(state: State) -> tuple[object, ...]:
    board = state.board
    return (
        state.title.name,
        _fields(state),
        tuple((hex, tile.name, rotation) for hex, tile, rotation in board.lays),
        (board.tokens, board.closed, board.slots, frozenset(state.markers)),
        (tuple(sorted(state.uses)), state.turn.has_run or state.turn),
        tuple((_fields(player), frozenset(player.privates)) for player in state.players.values()),
        frozenset(map(_company, state.companies.values())),
        tuple(company.id for company in market.operating_order(state)),
        tuple((type(step), frozenset(vars(step).items())) for step in state.steps),
    )


def _company(company: Company) -> Hashable:
    """Which certificates a holder has matters only to an export."""
    holdings = (frozenset(held.counts.items()) for held in (company.shares, company.shorts))
    return _fields(company), frozenset(company.privates), company.shares.get(PRESIDENTS), *holdings


def _fields(owner: object) -> Hashable:
    kept = {name: value for name, value in vars(owner).items() if name not in _NOT_AS_THEY_ARE}
    tables = {name: frozenset(value.items()) for name, value in kept.items() if isinstance(value, dict)}
    return frozenset((kept | tables).items())
