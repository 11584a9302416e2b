"""Placing tokens in a game."""

from hexgrid.board import Board
from hexgrid.placed import Place
from hexgrid.support.errors import BadInput
from titles.play.core.actions import PlaceToken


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
