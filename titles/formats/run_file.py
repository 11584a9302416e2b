"""This module reads routes in the shape that `Result.to_dict` writes them."""

from collections.abc import Collection

import msgspec

from hexgrid.support.errors import BadInput, quote
from routes.model.run import IMPROVED_KEY, PricedRoute, Route, Run
from titles.formats import fields
from titles.formats.fields import Count, Names, Section
from titles.formats.reading import read_list


class StopEntry(Section, frozen=True):
    hex: fields.HexName
    number: Count

    @classmethod
    def spelt_out(cls, value: object) -> object:
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise BadInput(
                f'a stop is a hex and the number of the stop on it, like ["F3", 0], not {quote(value)}'
            )
        return {"hex": value[0], "number": value[1]}


class RouteEntry(Section, frozen=True):
    train: Count
    stops: tuple[StopEntry, ...]
    legs: tuple[Names[fields.HexName], ...]
    revenue: fields.Takings | None = None
    subsidy: Count | None = None
    improved: bool = msgspec.field(default=False, name=IMPROVED_KEY)


def read_own_routes(value: object, hexes: Collection[str]) -> tuple[Route, ...]:
    """Read a list of routes, or a whole result with one under "routes"."""
    if isinstance(value, Run):
        value = value.routes
    elif isinstance(value, dict) and "routes" in value:
        value = value["routes"]
    if not isinstance(value, list | tuple):
        raise BadInput(f'expected a list of routes, or a result with "routes", but got {quote(value)}')
    listed = list(map(_as_stated, value))
    return tuple(map(_route, read_list(RouteEntry, listed, fields.Scope({"hex": hexes}))))


def _as_stated(route: object) -> object:
    """Return a route's data without its calls and bonuses, which the referee works out afresh."""
    if isinstance(route, PricedRoute):
        return route.to_dict()
    if isinstance(route, dict):
        return {key: value for key, value in route.items() if key not in ("calls", "bonuses")}
    return route


def _route(entry: RouteEntry) -> Route:
    stops = tuple((stop.hex, stop.number) for stop in entry.stops)
    return Route(entry.train, stops, entry.legs, entry.improved, entry.revenue, entry.subsidy)
