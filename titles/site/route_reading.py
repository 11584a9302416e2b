"""Reads the routes of a `run_routes` action.

Their legs name hexes, not stops or track, and each may be written in either direction. Where that leaves a
choice, the referee decides: the first reading that it accepts is the one meant.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from msgspec.structs import replace

from hexgrid.board import Board
from hexgrid.errors import quote
from routes.model.run import IllegalRun, Route, Run, StopKey
from routes.referee import runs as referee
from titles.formats.export_file import SiteRoute
from titles.formats.fields import Scope
from titles.formats.reading import read_list
from titles.model.position import Position
from titles.model.title import Title
from titles.site.route_writing import part_of

MOST_READINGS = 256
Leg = tuple[str, ...]


def read_site_routes(title: Title, record: object) -> tuple[SiteRoute, ...]:
    return read_list(SiteRoute, record, Scope({"hex": title.map.hexes}))


def price(position: Position, ids: Sequence[str], routes: tuple[SiteRoute, ...]) -> Run:
    """`ids` are those of the position's trains. Raises `IllegalRun` if no reading is legal."""
    problem = position.problem()
    choices = []
    for route in routes:
        if route.train not in ids:
            raise IllegalRun(f"{position.company} has no train {quote(route.train)} to run")
        readings = list(islice(_readings(position.board, route, ids.index(route.train)), MOST_READINGS))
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
    return tuple(replace(route, nodes=()) if len(route.connections) == 1 else route for route in routes)


def _readings(board: Board, route: SiteRoute, train: int) -> Iterator[Route]:
    for legs in _end_to_end(route.connections):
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
        chains = [(*chain, way) for chain in chains for way in turned if not chain or chain[-1][-1] == way[0]]
        del chains[MOST_READINGS:]
    return chains


def _stops_between(board: Board, route: SiteRoute, before: Leg | None, after: Leg | None) -> list[StopKey]:
    """The stops that could join two legs: those with track the right way, and named in `nodes` if any is."""
    hex = after[0] if after else before[-1] if before else ""
    towards = {leg[1] for leg in (before[::-1] if before else (), after or ()) if len(leg) > 1}
    places = board.tiles[hex].places
    facing = [place for place in places if towards <= {hop.next_hex for hop in place.exits}] or places
    named = [place for place in facing if f"{hex}-{part_of(board, place.key)}" in route.nodes]
    return [place.key for place in named or facing]
