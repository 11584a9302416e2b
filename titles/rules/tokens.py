"""Where a company may place a token."""

from hexgrid.board import Board
from hexgrid.placed import Place
from hexgrid.tracing.network import network
from titles.model.bearings import home_city
from titles.model.position import Position


def free_cities(board: Board, company: str) -> list[Place]:
    """Those with a free slot, in hexes where the company has no token."""
    ours = {home.hex for home in board.homes(company)}
    cities = (city for hex, tile in board.tiles.items() if hex not in ours for city in tile.cities)
    return [city for city in cities if board.has_room(city)]


def reachable_cities(board: Board, company: str) -> list[Place]:
    """Those of the free cities that its track leads to."""
    ours, reached = {home.hex for home in board.homes(company)}, network(board, company).stops
    cities = [stop for stop in reached if stop.city is not None and stop.hex not in ours]
    return sorted(filter(board.has_room, cities), key=lambda city: city.code)


def unreserved(position: Position, cities: list[Place]) -> list[Place]:
    """Those with room beyond what is kept for companies that have yet to place a token there."""
    board, kept, kept_hexes = position.board, list[Place](), list[str]()
    is_last_phase = position.phase == list(position.title.phases)[-1]
    for name, charter in position.title.companies.items():
        if name == position.company:
            continue
        placed = [home.hex for home in board.homes(name)]
        if charter.home and name not in position.removed and not placed:
            city = home_city(board, charter)
            kept += [city] if city else []
            kept_hexes += [] if city else [charter.home]
        is_out = name in position.removed and not placed
        if charter.reserves and charter.reserves not in placed and not is_last_phase and not is_out:
            kept += board.tiles[charter.reserves].cities[:1]

    def room(city: Place) -> int:
        return max(board.slots_of(city) - len(board.holders(city)) - kept.count(city), 0)

    return [
        city
        for city in cities
        if room(city) and sum(map(room, board.tiles[city.hex].cities)) > kept_hexes.count(city.hex)
    ]
