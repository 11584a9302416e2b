"""These rules say who may open a mountain pass, and what that costs."""

from hexgrid.tracing.network import network
from titles.formats.game_facts import GameFacts
from titles.model.state import GameState
from titles.model.title import facts_of


def in_reach(state: GameState, company: str) -> list[str]:
    """Return the closed passes that the company reaches, once passes can be opened."""
    board = state.board
    if not (board.closed and state.title.game and state.has_reached(state.title.game.passes_from)):
        return []
    stops = network(board, company).stops
    return sorted([hex for hex in board.closed if board.tiles[hex].cities[0] in stops])


def objection(state: GameState, company: str, private: str | None) -> str | None:
    """Say why the company may open no pass now, by itself or with that private."""
    facts = facts_of(state.title)
    if private is not None and (
        private != facts.pass_private or private not in state.companies[company].privates
    ):
        return f"{company} has no private that opens a pass"
    if not state.has_reached(facts.passes_from):
        return f"passes open from phase {facts.passes_from}"
    if not private and state.kind(company) == "minor":
        return "a minor may not open a pass"
    if not private and "pass" in state.turn.over:
        return "only one pass may be opened in a turn"
    return None


def cost(facts: GameFacts, hex: str, private: str | None) -> int:
    if not private:
        return facts.pass_costs[hex]
    return 0 if hex == facts.free_pass else facts.pass_costs[hex] - facts.pass_discount


def open_pass(state: GameState, hex: str, private: str | None) -> None:
    state.board = state.board.with_pieces(closed=state.board.closed - {hex})
    if private:
        state.close_private(private)
    else:
        state.turn = state.turn._replace(over=(*state.turn.over, "pass"))
