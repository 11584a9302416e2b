"""These rules say when a company reaches its destination, and what that brings."""

from hexgrid.board import Board, Token
from hexgrid.placed import Place
from hexgrid.support.limits import UNLIMITED
from hexgrid.tracing.network import network, stops_between
from titles.model.board_facts import destination_city, home_city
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
    return bool(reached_stops(title, board, company, max_stops))


def reached_stops(title: Title, board: Board, company: str, max_stops: int = UNLIMITED) -> list[Place]:
    """Return the stops of the company's destination to which a route of so many stops leads from its home."""
    facts = title.company_facts(company)
    chosen = [city for city in board.homes(company) if city.hex == facts.home]
    home = home_city(board, facts) or next(iter(chosen), None)
    if home is None or facts.destination is None:
        return []
    tile = board.tiles[facts.destination]
    named = destination_city(board, facts)
    goals = [named] if named else tile.cities or tile.places[:1]
    in_reach = network(board, company).stops
    counts = {goal: stops_between(board, company, home, goal) for goal in goals if goal in in_reach}
    return [goal for goal, count in counts.items() if count is not None and count <= max_stops]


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


def capital_is_due(state: GameState, id: str) -> bool:
    """Say whether the company, which has yet to run, is owed the capital for its destination.

    A typed position, which has no depot, need not say that the goal was met long ago.
    """
    if token_rules(state.title).destination != "capital" or state.depot is None or id not in state.companies:
        return False
    return not (id == state.to_move and state.turn.has_run) and is_due(state, id)


def place_token(state: GameState, id: str, city: Place | None = None) -> None:
    """Place the destination token. If the company may choose among cities, it takes the first in reach."""
    city = city or next(iter(reached_stops(state.title, state.board, id)), None)
    events.place_destination(state, id, city=city)
    companies.start(state, id).flags |= {DESTINATION}


def before_token(state: GameState, id: str) -> Board:
    """Return the board without the destination token, which comes after all the lays of its turn."""
    facts = state.title.company_facts(id)
    own = [city for city in state.board.homes(id) if city.hex == facts.destination]
    city = destination_city(state.board, facts) or own[-1]
    board = state.board.without_tokens([Token(city.hex, city.city or 0, id)])
    return with_slots(board, city, board.slots_of(city) - 1)
