"""Where a company may place a token. Like `track`, it needs only a board."""

from hexgrid.board import Board
from hexgrid.errors import BadInput
from hexgrid.placed import Place
from hexgrid.reach import reach
from titles.play.core.actions import PlaceToken


def free_cities(board: Board, company: str) -> list[Place]:
    """Those with a free slot, in hexes where the company has no token."""
    ours = {home.hex for home in board.homes(company)}
    cities = (city for hex, tile in board.tiles.items() if hex not in ours for city in tile.cities)
    return [city for city in cities if board.has_room(city)]


def reachable_cities(board: Board, company: str) -> list[Place]:
    stops = reach(board, company).stops
    return [city for city in free_cities(board, company) if city.key in stops]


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
