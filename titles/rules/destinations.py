"""These rules say when a company reaches its destination, and what that brings."""

from hexgrid.board import Board, Token
from hexgrid.support.limits import UNLIMITED
from hexgrid.tracing.network import network, stops_between
from titles.model.board_facts import home_city
from titles.model.state import GameState
from titles.model.title import DESTINATION, Title
from titles.rules import companies, events, treasury
from titles.rules.tokens import token_rules, with_slots


def is_connected(title: Title, board: Board, company: str, max_stops: int = UNLIMITED) -> bool:
    """Say whether the company's track leads to its destination as its title asks, within so many stops."""
    facts = title.company_facts(company)
    hex = facts.destination
    if hex is None or not board.tiles[hex].paths:
        return False
    if token_rules(title).destination in ("capital", None):
        return network(board, company, blocking=False).has_track_on(hex)
    home = home_city(board, facts)
    goal = next(iter(board.tiles[hex].places), None)
    if home is None or goal is None or goal not in network(board, company).stops:
        return False
    count = stops_between(board, company, home, goal)
    return count is not None and count <= max_stops


def has_reached(state: GameState, id: str) -> bool:
    """Say whether the company is connected and, where that brings a run, has a train that could make it."""
    title = state.title
    max_stops = UNLIMITED
    if token_rules(title).destination == "run":
        owned = [card.custom or title.train(card.name) for card in state.companies[id].trains]
        max_stops = max([train.stops for train in owned], default=0)
    return is_connected(title, state.board, id, max_stops)


def is_due(state: GameState, id: str) -> bool:
    """Say whether the company is connected to a destination for which it has had nothing yet."""
    company = state.companies[id]
    if not token_rules(state.title).destination or DESTINATION in company.flags | company.goals_met:
        return False
    hex = state.title.company_facts(id).destination
    if not hex or (not company.flags_known and state.has_token_on(id, hex)):
        return False
    return has_reached(state, id)


def token_is_due(state: GameState, id: str) -> bool:
    """Say whether the company to move places its destination token before it runs."""
    turn = state.turn
    is_in_time = id == state.to_move and not (turn.has_run or turn.token_placed)
    return is_in_time and token_rules(state.title).destination == "token" and is_due(state, id)


def arrive(state: GameState, id: str) -> None:
    """Give the company what its destination brings in this turn, and record the goal as met."""
    company = state.companies[id]
    company.goals_met |= {DESTINATION}
    reward = token_rules(state.title).destination
    if reward == "capital":
        treasury.pay(state, id, len(company.goals_met) * company.par or None)
        if company.spare_tokens is not None:
            company.spare_tokens += 1
    elif reward == "token":
        place_token(state, id)
        state.turn = state.turn._replace(over=(*state.turn.over, "destination"))


def place_token(state: GameState, id: str) -> None:
    events.place_destination(state, id)
    companies.start(state, id).flags |= {DESTINATION}


def before_token(state: GameState, id: str) -> Board:
    """Return the board without the destination token, which comes after all the lays of its turn."""
    city = state.board.city(state.title.company_facts(id).destination or "", 0)
    board = state.board.without_tokens(
        [each for each in state.tokens_of(id) if each == Token(city.hex, 0, id)]
    )
    return with_slots(board, city, board.slots_of(city) - 1)
