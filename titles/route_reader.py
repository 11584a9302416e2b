"""Reads routes in the shape that `Result.to_dict` writes them."""

from hexgrid.errors import BadInput, quote
from routes.run import PricedRoute, Route, Run, StopKey
from titles import values
from titles.title import Title
from titles.values import Table, flag, list_of, number

ROUTE_KEYS = ("train", "stops", "legs", "revenue", "subsidy", "tender")


def read_routes(title: Title, value: object) -> tuple[Route, ...]:
    """A list of routes, or a whole result with one under "routes"."""
    if isinstance(value, Run):
        value = value.routes
    elif isinstance(value, dict) and "routes" in value:
        value = value["routes"]
    if not isinstance(value, list | tuple):
        raise BadInput(f'expected a list of routes, or a result with "routes", but got {quote(value)}')
    return list_of(lambda route: _route(title, route))(value)


def _route(title: Title, value: object) -> Route:
    if isinstance(value, Route):
        return value
    with Table(value.to_dict() if isinstance(value, PricedRoute) else value, ROUTE_KEYS) as given:
        return Route(
            given.need("train", number, 0),
            given.need("stops", list_of(lambda stop: _stop(title, stop)), ()),
            given.need("legs", list_of(values.names_of("hex", title.map.hexes)), ()),
            improved=given.get("tender", flag, False),
            revenue=given.get("revenue", number, None),
            subsidy=given.get("subsidy", number, None),
        )


def _stop(title: Title, value: object) -> StopKey:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise BadInput(
            f'a stop is a hex and the number of the stop on it, like ["F3", 0], not {quote(value)}'
        )
    return title.hex(value[0]), number(value[1])
