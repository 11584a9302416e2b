"""What a title's rules may ask of the board itself."""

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
    """Each is filled in only if the title has a rule that asks."""

    home_stop: int | None = None
    """Of the stops on its home hex, the running company's own city."""
    tokens: frozenset[tuple[str, str]] = frozenset()
    """As (hex, company)."""
    feeders: tuple[tuple[str, int, int], ...] = ()
    """As (hex, stop, what narrow track adds to it)."""
    values: tuple[tuple[str, int], ...] = ()
    """As (hex, what its first stop is worth, with that addition)."""


NO_BOARD_FACTS = BoardFacts()


def board_facts_of(title: Title, board: Board, company: str, columns: tuple[str, ...]) -> BoardFacts:
    asked = title.board_questions
    if not asked:
        return NO_BOARD_FACTS
    feeders = _feeders(board, columns) if asked.feeders else {}
    twins = [place for hex in asked.values for place in board.tiles[hex].places[:1]]
    return BoardFacts(
        home_stop(board, title.company_facts(company)) if asked.home_city else None,
        frozenset([(hex, owner) for hex, _, owner in board.tokens if owner in asked.tokens_of and owner]),
        tuple([(*place.key, amount) for place, amount in feeders.items()]),
        tuple([(place.hex, place.stop.value(columns) + feeders.get(place, 0)) for place in twins]),
    )


def home_stop(board: Board, charter: Company) -> int | None:
    city = home_city(board, charter)
    return city.index if city else None


def home_city(board: Board, charter: Company) -> Place | None:
    """The city that the charter's has become. None if it names none of several."""
    if charter.home is None or not (placed := board.tiles[charter.home]).cities:
        return None
    if len(placed.cities) == 1:
        return placed.cities[0]
    printed = board.map.printed[charter.home]
    number = 0 if len(printed.cities) == 1 else charter.city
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
            onward = onward if _is_feeder(hop.node) or hop.node in found else []
            found[hop.node] = None
        elif hop.next_hex and (inlet := board.tiles[hop.next_hex].inlets[hop.crossing]):
            onward = inlet.hops
            marks.add(inlet.side)
        leads += [(way, used | marks) for way in reversed(onward)]
    return [place for place in found if _is_feeder(place)]
