"""Board facts are what a title's rules may ask of the board itself."""

from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.placed import Hop, Place
from hexgrid.support.limits import Limit
from hexgrid.tile import NARROW
from hexgrid.upgrade import follow_cities
from titles.formats.title_file import Company
from titles.model.title import Title

FEEDER_STEPS = Limit("steps along narrow track, for a feeder bonus", 200_000)


class BoardFacts(NamedTuple):
    """Each fact is filled in only if the title has a rule that asks for it."""

    home_stop: int | None = None
    """This is the running company's own city, among the stops on its home hex."""
    token_hexes: frozenset[str] = frozenset()
    """The running company has a token on each of these."""
    tokens: frozenset[tuple[str, str]] = frozenset()
    """Each is (hex, company)."""
    feeders: tuple[tuple[str, int, int], ...] = ()
    """Each is (hex, stop, what narrow track adds to it)."""
    values: tuple[tuple[str, int], ...] = ()
    """Each is (hex, what its first stop is worth, with that addition)."""
    tiles: tuple[tuple[str, str], ...] = ()
    """Each is (hex, the name of the tile laid there)."""
    destination_stop: int | None = None
    """This is the running company's destination, among the stops on that hex, if its title names one."""


NO_BOARD_FACTS = BoardFacts()


def board_facts_of(title: Title, board: Board, company: str, phase: str) -> BoardFacts:
    asked = title.board_questions
    if not asked:
        return NO_BOARD_FACTS
    columns = title.phases[phase].columns
    feeders = _feeders(board, columns) if asked.feeders else {}
    twins = [place for hex in asked.values for place in board.tiles[hex].places[:1]]
    facts = title.company_facts(company)
    home = asked.home_city and home_city(board, facts)
    destination = facts.destination_city is not None and destination_city(board, facts)
    return BoardFacts(
        home.index if home else None,
        asked.token_at.intersection([city.hex for city in board.homes(company)]),
        frozenset([(hex, owner) for hex, _, owner in board.tokens if owner in asked.tokens_of and owner]),
        tuple([(*place.key, amount) for place, amount in feeders.items()]),
        tuple([(place.hex, place.stop.value(columns) + feeders.get(place, 0)) for place in twins]),
        _hexes_with(board, asked.tiles),
        destination_stop=destination.index if destination else None,
    )


def _hexes_with(board: Board, tiles: frozenset[str]) -> tuple[tuple[str, str], ...]:
    if not tiles:
        return ()
    return tuple([(hex, tile.name) for hex, tile, _ in board.lays if tile.name in tiles])


def home_city(board: Board, facts: Company) -> Place | None:
    """Return the city that the company's home has become, or None if its title names none of several."""
    return _city_now(board, facts.home, facts.city)


def destination_city(board: Board, facts: Company) -> Place | None:
    """Return the city that the company's destination has become, or None if any of several will do."""
    return _city_now(board, facts.destination, facts.destination_city)


def line_cities(board: Board, facts: Company) -> list[Place]:
    """Return a private railway's cities. Of several on one hex, it has that of its `city`."""
    return [city for hex in facts.line if (city := _city_now(board, hex, facts.city))]


def _city_now(board: Board, hex: str | None, city: int | None) -> Place | None:
    if hex is None or not (placed := board.tiles[hex]).cities:
        return None
    if len(placed.cities) == 1:
        return placed.cities[0]
    printed = board.map.printed[hex]
    number = 0 if len(printed.cities) == 1 else city
    if number is None or number >= len(printed.cities):
        return None
    key = (printed, placed)
    heirs = board.map.cache.get(key) or board.map.cache.keep(key, follow_cities(printed, placed))
    return placed.cities[heirs[number]] if heirs else None


def _feeders(board: Board, columns: tuple[str, ...]) -> dict[Place, int]:
    key = ("feeders", columns)
    if key not in board.cache:
        places = [place for placed in board.tiles.values() for place in placed.places]
        starts = [place for place in places if not _is_feeder(place) and any(map(_is_narrow, place.exits))]
        amounts = {
            start: sum(town.stop.value(columns) for town in _fed_from(board, start)) for start in starts
        }
        board.cache[key] = {start: amount for start, amount in amounts.items() if amount}
    found: dict[Place, int] = board.cache[key]
    return found


def _is_narrow(hop: Hop) -> bool:
    return hop.gauge == NARROW


def _is_feeder(place: Place) -> bool:
    return all(map(_is_narrow, place.exits))


def _fed_from(board: Board, start: Place) -> list[Place]:
    """Any other stop ends a line when the trace first comes to it, and is passed through after that."""
    found: dict[Place, None] = {}
    leads = [(hop, frozenset[object]([start])) for hop in reversed(start.exits)]
    steps = 0
    while leads:
        hop, used = leads.pop()
        FEEDER_STEPS.check(steps := steps + 1)
        marks = {hop.number, hop.node or hop.side}
        if not _is_narrow(hop) or not used.isdisjoint(marks):
            continue
        onward = hop.node.exits if hop.node else []
        if isinstance(hop.node, Place):
            if not _is_feeder(hop.node) and hop.node not in found:
                onward = []
            found[hop.node] = None
        elif hop.next_hex and (inlet := board.tiles[hop.next_hex].inlets[hop.crossing]):
            onward = inlet.hops
            marks.add(inlet.side)
        leads += [(way, used | marks) for way in reversed(onward)]
    return [place for place in found if _is_feeder(place)]
