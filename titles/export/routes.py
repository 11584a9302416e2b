"""Reads the routes of a `run_routes` action.

Their legs name hexes, not stops or track, and each may be written in either direction. Where that leaves a
choice, the referee decides: the first reading that it accepts is the one meant.
"""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.errors import BadInput, quote
from routes import referee
from routes.run import IllegalRun, Route, Run, StopKey
from titles.play.actions import RecordedRun
from titles.play.running import position_of, runnable
from titles.play.state import Corporation, State
from titles.site_routes import part_of
from titles.values import Table, list_of, number, text

MOST_READINGS = 256
Leg = tuple[str, ...]


class SiteRoute(NamedTuple):
    train: str
    legs: tuple[Leg, ...]
    hexes: tuple[str, ...]
    nodes: tuple[str, ...]
    revenue: int | None
    subsidy: int


def recorded_run(s: State, company: Corporation, record: object) -> RecordedRun:
    """Stored figures stand. Where an old export has none, the routes are priced."""
    routes = read_site_routes(s, record)
    if any(route.revenue is None for route in routes):
        run = price(s, company, routes)
        revenue, subsidy = run.revenue, run.subsidy
    else:
        revenue, subsidy = sum(route.revenue or 0 for route in routes), sum(route.subsidy for route in routes)
    ends = (hex for route in routes for leg in route.legs for hex in (leg[0], leg[-1]))
    hexes = (*ends, *(hex for route in routes for hex in route.hexes))
    return RecordedRun(revenue, subsidy, tuple(route.train for route in routes), hexes, record)


def read_site_routes(s: State, record: object) -> tuple[SiteRoute, ...]:
    def leg(value: object) -> Leg:
        hexes = list_of(lambda hex: s.title.hex(text(hex).partition(" ")[0]))(value)  # "H8 0.1" is inside H8
        if not hexes:
            raise BadInput("a leg needs at least one hex")
        return hexes

    def route(value: object) -> SiteRoute:
        with Table(
            value, ("train", "connections", "hexes", "nodes", "revenue", "subsidy"), others=True
        ) as given:
            return SiteRoute(
                given.need("train", text, ""),
                given.get("connections", list_of(leg), ()),
                given.get("hexes", list_of(s.title.hex), ()),
                given.get("nodes", list_of(text), ()),
                given.get("revenue", number, None),
                given.get("subsidy", number, 0),
            )

    return list_of(route)(record)


def price(s: State, company: Corporation, routes: tuple[SiteRoute, ...]) -> Run:
    """Raises `IllegalRun` if no reading is legal."""
    problem, ids = position_of(s, company).problem(), [card.id for card in runnable(s, company)]
    choices = []
    for route in routes:
        if route.train not in ids:
            raise IllegalRun(f"{company.id} has no train {quote(route.train)} to run")
        readings = list(islice(_readings(s.board, route, ids.index(route.train)), MOST_READINGS))
        if not readings:
            raise IllegalRun(f"the legs of train {route.train} do not join stops end to end")
        choices.append(readings)
    complaints = []
    for reading in islice(product(*choices), MOST_READINGS):
        try:
            return referee.price_run(problem, reading)
        except IllegalRun as complaint:
            complaints.append(complaint)
    raise complaints[0]


def as_the_site_reads(routes: tuple[SiteRoute, ...]) -> tuple[SiteRoute, ...]:
    """For a route of one leg the site ignores `nodes`, and takes the first track that fits."""
    return tuple(route._replace(nodes=()) if len(route.legs) == 1 else route for route in routes)


def _readings(board: Board, route: SiteRoute, train: int) -> Iterator[Route]:
    for legs in _end_to_end(route.legs):
        options = [
            _stops_between(board, route, *pair) for pair in zip((None, *legs), (*legs, None), strict=True)
        ]
        for stops in product(*options):
            yield Route(train, stops, legs, revenue=route.revenue, subsidy=route.subsidy)


def _end_to_end(legs: tuple[Leg, ...]) -> list[tuple[Leg, ...]]:
    """Each way to turn the legs so that one begins where the last ended."""
    chains: list[tuple[Leg, ...]] = [()] if legs else []
    for leg in legs:
        turned = dict.fromkeys((leg, leg[::-1]) if len(legs) > 1 else (leg,))
        chains = [(*chain, it) for chain in chains for it in turned if not chain or chain[-1][-1] == it[0]]
        del chains[MOST_READINGS:]
    return chains


def _stops_between(board: Board, route: SiteRoute, before: Leg | None, after: Leg | None) -> list[StopKey]:
    """The stops that could join two legs: those with track the right way, and named in `nodes` if any is."""
    hex = after[0] if after else before[-1] if before else ""
    towards = {leg[1] for leg in (before[::-1] if before else (), after or ()) if len(leg) > 1}
    places = board.tiles[hex].places
    facing = [place for place in places if towards <= {step.next_hex for step in place.exits}] or places
    named = [place for place in facing if f"{hex}-{part_of(board, place.key)}" in route.nodes]
    return [place.key for place in named or facing]
