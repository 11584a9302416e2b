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
    if not is_left(state, id, name):
        return False
    flag = state.title.flags[name]
    if not (flag.opens or flag.at_destination):
        return True
    return hex_needed(state.title, id, name) in network(board_for(state, id), id).edges


def is_left(state: GameState, id: str, name: str) -> bool:
    """Say whether there is such a flag for the company, wherever its track leads."""
    flag = state.title.flags[name]
    if name in state.companies[id].flags | state.sold_out or flag.private in (state.unbought or ()):
        return False
    return flag.count is None or sum(name in each.flags for each in state.companies.values()) < flag.count


def hex_needed(title: Title, id: str, name: str) -> str | None:
    """Return the hex to which a buyer of the flag needs track, if there is one."""
    flag = title.flags[name]
    if flag.at_destination:
        return flag.opens or title.company_facts(id).destination
    return flag.opens
