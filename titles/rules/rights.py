"""These rules say when a company may buy one of the title's flags, and what track it lacks without one."""

from collections.abc import Collection

from hexgrid.board import Board
from hexgrid.tracing.network import network
from titles.model.state import GameState
from titles.model.title import Title


def open_board(title: Title, board: Board, flags: Collection[str]) -> Board:
    """Return the board without the track that a company with only these flags may not use."""
    for hex, flag in title.opened_by.items():
        if flag not in flags:
            board = board.without_track(hex)
    return board


def board_for(state: GameState, id: str) -> Board:
    return open_board(state.title, state.board, state.companies[id].flags)


def is_on_sale(state: GameState, id: str, name: str) -> bool:
    """Say whether the company could buy the flag, if it had a price and the turn had room."""
    flag = state.title.flags[name]
    if name in state.companies[id].flags | state.sold_out or flag.private in (state.unbought or ()):
        return False
    if flag.count is not None and sum(name in each.flags for each in state.companies.values()) >= flag.count:
        return False
    if not (flag.opens or flag.at_destination):
        return True
    hex = flag.opens or state.title.company_facts(id).destination
    return hex in network(board_for(state, id), id).edges
