"""Placing tokens in a game."""

from hexgrid.board import Board
from hexgrid.placed import Place
from hexgrid.support.errors import BadInput
from titles.play.core.actions import PlaceToken
from titles.play.core.holders import Company, Purse
from titles.play.core.state import State
from titles.rules import moves
from titles.rules.tokens import open_cities, token_cost


def cities_for(state: State, company: Company) -> list[Place]:
    """Return the cities where the company may place a token, if it has one and can pay for it."""
    if not company.spare_tokens or max(company.cash, 0) < token_cost(state.title, state.board, company.id):
        return []
    return open_cities(state.title, state.board, state.phase, company.id, state.removed)


def place_token(state: State, company: Company, action: PlaceToken, payee: Purse) -> None:
    company.pay(payee, token_cost(state.title, state.board, company.id))
    moves.place_token(state, company.id, state.board.city(action.hex, action.city))


def placings(cities: list[Place]) -> list[PlaceToken]:
    return [PlaceToken(city.hex, city.city or 0) for city in cities]


def cannot_place(board: Board, company: str, action: PlaceToken, allowed: list[Place]) -> str | None:
    try:
        city = board.city(action.hex, action.city)
    except BadInput as error:
        return str(error)
    if city in allowed:
        return None
    if any(home.hex == city.hex for home in board.homes(company)):
        return f"{company} already has a token on {city.hex}"
    if not board.has_room(city):
        return f"city {action.city} of {city.hex} has no free slot"
    return f"city {action.city} of {city.hex} is out of reach of {company}, or reserved"
