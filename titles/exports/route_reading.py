"""This module reads the routes of a `run_routes` action.

Their legs name hexes, not stops or track, and each may be written in either direction. Where that leaves a
choice, the referee decides: a reading that it accepts is the one meant.
"""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, product

from msgspec.structs import replace

from hexgrid.board import Board
from hexgrid.placed import Hop, Junction, Place
from hexgrid.support.errors import BadInput, at, quote
from hexgrid.support.limits import REVENUE
from routes.model.problem import TRAINS
from routes.model.run import IllegalRun, Route, Run, StopKey
from routes.referee import runs as referee
from routes.referee.halts import halt_bonus
from titles.exports.ids import node_id
from titles.formats import values
from titles.formats.export_file import SiteRoute
from titles.formats.fields import Scope
from titles.formats.reading import read_list, strictly
from titles.formats.run_file import read_own_routes
from titles.formats.title_rules import RiderRule
from titles.model.position import Position
from titles.model.title import Title

_PLAIN_ID = re.compile(r"\S{1,20}")

MAX_READINGS = 256
Leg = tuple[str, ...]
Itinerary = tuple[tuple[StopKey, ...], tuple[Leg, ...]]


def read_routes(position: Position, value: object, *, whole: bool = True) -> tuple[Route, ...]:
    """Read routes in any form that `check` takes: bestrun's own, or the site's action, alone or listed."""
    actions = values.items(value)
    runs = [action for action in actions if isinstance(action, dict) and action.get("type") == "run_routes"]
    if not runs:
        return read_own_routes(value, position.title.map.hexes)
    if len(runs) > 1:
        raise BadInput(f"expected one run_routes action, but got {len(runs)}")
    entity = runs[0].get("entity")
    if entity is not None and str(entity) != position.company:
        raise BadInput(f"the run is by {quote(entity)}, but the position is that of {position.company}")
    with at("routes"):
        routes = read_site_routes(position.title, runs[0].get("routes") or [])
    return _legal_reading(position, routes, whole)[0]


def read_site_routes(title: Title, record: object) -> tuple[SiteRoute, ...]:
    routes = strictly(SiteRoute, values.items(record))
    if routes and all(_is_as_the_site_writes(title, route) for route in routes):
        return routes
    return read_list(SiteRoute, record, Scope({"hex": title.map.hexes}))


def _is_as_the_site_writes(title: Title, route: SiteRoute) -> bool:
    """Say whether the careful reader, which is much slower, would have nothing to mend or refuse."""
    hexes = [*route.hexes, *[hex for leg in route.connections for hex in leg]]
    return (
        len(hexes) + len(route.nodes) <= values.ITEMS.maximum
        and all(hex in title.map.hexes for hex in hexes)
        and all(map(_PLAIN_ID.fullmatch, (route.train, *route.nodes)))
        and all(
            0 <= (figure or 0) <= REVENUE.maximum for figure in (route.revenue, route.subsidy, route.halts)
        )
    )


def price(position: Position, routes: tuple[SiteRoute, ...]) -> Run:
    """Price the routes. Raise `IllegalRun` if no reading is legal."""
    return _legal_reading(position, routes)[1]


def price_and_compare(position: Position, routes: tuple[SiteRoute, ...]) -> tuple[Run, list[tuple[int, int]]]:
    """Return the run, and for each route that does not earn what is recorded, both figures."""
    reading, run = _legal_reading(position, routes)
    return run, _differences(reading, run)


def _differences(reading: tuple[Route, ...], run: Run) -> list[tuple[int, int]]:
    stated = {route.train: route.revenue for route in reading}
    figures = ((stated[route.train], route.revenue + route.forfeit) for route in run.routes)
    return [(recorded, earned) for recorded, earned in figures if recorded is not None and recorded != earned]


def _legal_reading(
    position: Position, routes: tuple[SiteRoute, ...], whole: bool = True
) -> tuple[tuple[Route, ...], Run]:
    """Return the first legal reading that earns what the routes say, or else the first legal one."""
    problem = position.problem()
    legal = []
    complaints = []
    for reading in islice(_whole_readings(position, routes), MAX_READINGS):
        try:
            run = referee.price_as_stated(problem, reading, whole=whole)
        except IllegalRun as complaint:
            complaints.append(complaint)
            continue
        if not _differences(reading, run):
            return reading, run
        legal.append((reading, run))
    if legal:
        return legal[0]
    raise complaints[0]


def _whole_readings(position: Position, routes: tuple[SiteRoute, ...]) -> Iterator[tuple[Route, ...]]:
    routes = tuple(route for route in routes if not _is_void(position.board, route))
    tracks = [list(islice(_readings(position, route), MAX_READINGS)) for route in routes]
    for route, readings in zip(routes, tracks, strict=True):
        if not readings:
            raise IllegalRun(f"the legs of train {route.train} do not join stops end to end")
    for trains in _assignments(position, [route.train for route in routes]):
        subsidies = [_subsidy(position, *pair) for pair in zip(routes, trains, strict=True)]
        for reading in product(*tracks):
            parts = zip(reading, trains, subsidies, strict=True)
            yield tuple(route._replace(train=train, subsidy=subsidy) for route, train, subsidy in parts)


def _subsidy(position: Position, route: SiteRoute, train: int) -> int | None:
    """Return the subsidy that the record states, itself or by its number of halts."""
    if route.subsidy is None and route.halts is not None:
        bonus = halt_bonus(position.problem().trains[train])
        return bonus.amount * route.halts if bonus else None
    return route.subsidy


def _is_void(board: Board, route: SiteRoute) -> bool:
    """Tell whether it is one stop without track, which is no route and which the site records at 0."""
    return route.revenue == 0 and len(route.hexes) == 1 and not board.tiles[route.hexes[0]].paths


def _assignments(position: Position, ids: list[str]) -> list[tuple[int, ...]]:
    """Return each way to tell which of the position's trains the ids mean."""
    TRAINS.check(len(ids))
    if len(set(ids)) < len(ids):
        raise IllegalRun("a train runs two routes; it may run at most one")
    ways: list[tuple[int, ...]] = [()]
    for id in ids:
        fitting = _trains_called(position, id)
        ways = [(*way, train) for way in ways for train in _unlike(position, fitting, way)][:MAX_READINGS]
        if not ways:
            raise IllegalRun(f"{position.company} has no train {quote(id)} to run")
    return ways


def _trains_called(position: Position, id: str) -> list[int]:
    """A typed position has no ids, so there any train of the id's type will do, and any combined one."""
    if position.train_ids is not None:
        return [number for number, known in enumerate(position.train_ids) if known == id]
    card = id.rpartition("-")[0]
    names = position.train_names
    alike = [number for number, name in enumerate(names) if position.title.train_type(name) == card]
    combined = [number for number, name in enumerate(names) if name not in position.title.trains]
    return list(dict.fromkeys(alike + combined))


def _unlike(position: Position, trains: list[int], taken: tuple[int, ...]) -> list[int]:
    """Of equal trains that are not taken, the first stands for all."""
    free = {position.trains[train]: train for train in reversed(trains) if train not in taken}
    return [train for train in trains if train in free.values()]


def as_the_site_reads(routes: tuple[SiteRoute, ...]) -> tuple[SiteRoute, ...]:
    """For a route of one leg the site ignores `nodes`, and takes the first track that fits."""
    unpriced = (replace(route, revenue=None) for route in routes)
    return tuple(replace(route, nodes=()) if len(route.connections) == 1 else route for route in unpriced)


def _readings(position: Position, route: SiteRoute) -> Iterator[Route]:
    """Yield each route that the record could mean, with its train and subsidy yet to be filled in."""
    board = position.board
    if not route.connections:
        itineraries = _lone_stops(position, route) if len(route.hexes) < 2 else _walks(board, route.hexes)
        for stops, legs in itineraries:
            yield Route(-1, stops, legs, revenue=route.revenue)
        return
    for listed in _end_to_end(route.connections):
        legs = _at_unlisted_stops(position, listed)
        options = [_stops_between(board, route, *pair) for pair in pairwise(((), *legs, ()))]
        for stops in product(*options):
            yield Route(-1, stops, legs, revenue=route.revenue)


def _at_unlisted_stops(position: Position, legs: tuple[Leg, ...]) -> tuple[Leg, ...]:
    """Cut the legs at each stop that the site counts as plain track."""
    following = position.title.following
    if not (following and following.unlisted_stops):
        return legs
    tiles = position.board.tiles
    unlisted = set(following.unlisted_stops)
    parts = []
    for leg in legs:
        cuts = [at for at in range(1, len(leg) - 1) if unlisted.intersection(tiles[leg[at]].tile.kinds)]
        parts += [leg[start : end + 1] for start, end in pairwise((0, *cuts, len(leg) - 1))]
    return tuple(parts)


def _lone_stops(position: Position, route: SiteRoute) -> list[Itinerary]:
    board = position.board
    homes = [home.key for home in board.homes(position.company) if route.hexes in ((), (home.hex,))]
    if route.hexes and position.title.stated(RiderRule):  # a rider needs no token
        homes += [place.key for place in board.tiles[route.hexes[0]].places if place.key not in homes]
    named = [home for home in homes if node_id(board, home) in route.nodes]
    return [((home,), ()) for home in named or homes if named or route.hexes]


def _walks(board: Board, hexes: tuple[str, ...]) -> Iterator[Itinerary]:
    """The oldest records list every hex crossed, and each stop on the way is visited."""
    tries: list[tuple[int, list[Hop], tuple[StopKey, ...], tuple[Leg, ...]]]
    tries = [(0, place.exits, (place.key,), ((place.hex,),)) for place in board.tiles[hexes[0]].places]
    for _ in range(MAX_READINGS * len(hexes)):
        if not tries:
            return
        at, ways, stops, legs = tries.pop()
        for hop in ways:
            onward = [way for way in hop.node.exits if way.number != hop.number] if hop.node else []
            if isinstance(hop.node, Place) and hop.node.key not in stops:
                if at + 1 == len(hexes):
                    yield (*stops, hop.node.key), legs
                tries.append((at, onward, (*stops, hop.node.key), (*legs, (hop.hex,))))
            elif isinstance(hop.node, Junction):
                tries.append((at, onward, stops, legs))
            elif hop.next_hex and hexes[at + 1 : at + 2] == (hop.next_hex,):
                inlet = board.tiles[hop.next_hex].inlets[hop.crossing]
                if inlet:
                    tries.append((at + 1, inlet.hops, stops, (*legs[:-1], (*legs[-1], hop.next_hex))))


def _end_to_end(legs: tuple[Leg, ...]) -> list[tuple[Leg, ...]]:
    """Return each way to turn the legs so that one begins where the last ended."""
    if len(legs) == 1:
        return [legs]
    chains: list[tuple[Leg, ...]] = [()]
    for leg in legs:
        turned = dict.fromkeys((leg, leg[::-1]))
        chains = [(*chain, way) for chain in chains for way in turned if not chain or chain[-1][-1] == way[0]]
        del chains[MAX_READINGS:]
    return chains


def _stops_between(board: Board, route: SiteRoute, before: Leg, after: Leg) -> list[StopKey]:
    """Return the stops that could join two legs, preferring those that face them and are in `nodes`."""
    hex = (after or before[::-1])[0]
    towards = {leg[1] for leg in (before[::-1], after) if len(leg) > 1}
    places = board.tiles[hex].places
    facing = [place for place in places if towards <= {hop.next_hex for hop in place.exits}] or places
    named = [place for place in facing if node_id(board, place.key) in route.nodes]
    return [place.key for place in named or facing]
