"""Routes that share a path are drawn as strands, side by side. This module puts them in order."""

from collections.abc import Iterator

from hexgrid.coordinates import opposite
from hexgrid.tile import Path
from routes.model.run import PricedRoute, Run


def strands_of(run: Run) -> dict[tuple[str, Path], list[int]]:
    """Return by hex and path the numbers of the routes on it, in their order across its curve.

    That follows the direction of the first route there, so that strands keep their sides from hex to hex.
    """
    strands: dict[tuple[str, Path], list[int]] = {}
    is_along: dict[tuple[str, Path], bool] = {}
    for number, route in enumerate(run.routes):
        for piece, along in zip(route.track, _directions(route), strict=True):
            strands.setdefault(piece, []).append(number)
            is_along.setdefault(piece, along)
    return {piece: numbers if is_along[piece] else numbers[::-1] for piece, numbers in strands.items()}


def _directions(route: PricedRoute) -> Iterator[bool]:
    """Yield whether the route follows each path as its curve is drawn: from an edge, if it has one."""
    at: tuple[str, int] = ("stop", route.calls[0].stop)
    for _, path in route.track:
        is_from_a = path.a[:2] == at
        end = path.b if is_from_a else path.a
        at = (end.kind, opposite(end.number) if end.kind == "edge" else end.number)
        yield is_from_a == (path.a.kind == "edge")
