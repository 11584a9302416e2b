"""A private railway is both a private and a company with a `line`, from which it builds with no token."""

from collections.abc import Iterator

from hexgrid.board import Board
from hexgrid.placed import Place, PlacedTile
from hexgrid.tile import End, Path, Stop, Tile
from titles.model.board_facts import line_cities
from titles.model.state import GameState
from titles.model.title import Title


def open_railways(state: GameState) -> dict[str, str]:
    """Return each private railway that is still open, with the company that may use its hexes and slots."""
    lines = state.title.lines
    if not lines:
        return {}
    held = {name: name for name in (*(state.unbought or ()), *state.companies) if name in lines}
    owned = {name: id for id, each in state.companies.items() for name in each.privates if name in lines}
    return dict(sorted((held | owned).items()))


def is_before_a_run(state: GameState) -> bool:
    """Say whether the one to move is a private railway, which never runs, while some company does."""
    lines = state.title.lines
    return state.to_move in lines and any(
        id not in lines and each.has_home for id, each in state.companies.items()
    )


def kept_hexes(state: GameState, board: Board, company: str) -> dict[str, str]:
    """Return the empty hexes that are kept from the company, each with the railway that it waits for."""
    lines = state.title.lines
    railways = open_railways(state)
    own = {hex for name, user in railways.items() if user == company for hex in lines[name]}
    kept = {hex: name for name in railways for hex in lines[name] if hex not in own}
    return {hex: name for hex, name in kept.items() if not board.tiles[hex].paths}


def stubs(state: GameState, hex: str) -> set[int]:
    """Return the edges that a first tile must have, to join up the railways that no company has taken."""
    lines = [state.title.lines[name] for name, user in open_railways(state).items() if user == name]
    links = state.title.map.links(hex).items()
    return {edge for line in lines if hex in line for edge, beyond in links if beyond in line}


def kept_cities(state: GameState, company: str) -> Iterator[Place]:
    """Yield a city for each slot that a railway keeps from the company."""
    for name, user in open_railways(state).items():
        if user != company:
            cities = line_cities(state.board, state.title.companies[name])
            yield from [city for city in cities if user not in state.board.holders(city)]


def starts(title: Title, board: Board, company: str) -> tuple[Board, list[Place]]:
    """Return the stops that a company's track is traced from, and the board on which to trace it.

    Plain track on a railway's line is given a town, since a trace starts only at a stop.
    """
    facts = title.company_facts(company)
    if not facts.line:
        return board, list(board.homes(company))
    plain = [placed for hex in facts.line if (placed := board.tiles[hex]).paths and not placed.places]
    if plain:
        laid = {hex: board.tiles[hex] for hex, _, _ in board.lays}
        laid |= {placed.hex: title.cached(_with_town, placed) for placed in plain}
        board = Board.with_tiles(board.map, laid).with_pieces(board.tokens, board.closed, board.slots)
    towns = [stop for hex in facts.line for stop in board.tiles[hex].places if stop.city is None]
    return board, [*line_cities(board, facts), *towns]


def _with_town(title: Title, placed: PlacedTile) -> PlacedTile:
    ends = {(end, path.gauge) for path in placed.paths for end in path[:2] if end.kind == "edge"}
    paths = tuple([Path(end, End("stop", 0), gauge) for end, gauge in sorted(ends)])
    tile = Tile("line", placed.tile.color, repr(paths), (Stop("town", 0, 0, (), 1),), paths)
    return title.map.placed_tile(placed.hex, tile, 0)
