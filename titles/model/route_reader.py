"""Reads routes in bestrun's own shape."""

from hexgrid.support.errors import BadInput, quote
from routes.model.run import PricedRoute, Route, Run
from titles.formats.fields import Scope
from titles.formats.reading import read_list
from titles.formats.run_file import RouteEntry
from titles.model.title import Title


def read_own_routes(title: Title, value: object) -> tuple[Route, ...]:
    """A list of routes, or a whole result with one under "routes"."""
    if isinstance(value, Run):
        value = value.routes
    elif isinstance(value, dict) and "routes" in value:
        value = value["routes"]
    if not isinstance(value, list | tuple):
        raise BadInput(f'expected a list of routes, or a result with "routes", but got {quote(value)}')
    listed = [route.to_dict() if isinstance(route, PricedRoute) else route for route in value]
    return tuple(map(_route, read_list(RouteEntry, listed, Scope({"hex": title.map.hexes}))))


def _route(entry: RouteEntry) -> Route:
    stops = tuple((stop.hex, stop.number) for stop in entry.stops)
    return Route(entry.train, stops, entry.legs, entry.improved, entry.revenue, entry.subsidy)
