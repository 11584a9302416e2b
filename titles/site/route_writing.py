"""Routes as 18xx.games writes them in a `run_routes` action."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from hexgrid.board import Board
from hexgrid.errors import BadInput
from routes.model.run import PricedRoute, Run, StopKey
from titles.model.position import Position


def run_routes_action(position: Position, run: Run, train_ids: Sequence[str] | None) -> dict[str, Any]:
    ids = _numbered(position) if train_ids is None else train_ids
    if len(ids) != len(position.trains):
        raise BadInput(f"{len(ids)} train ids were given for {len(position.trains)} trains")
    return {
        "type": "run_routes",
        "entity": position.company,
        "entity_type": "minor" if position.charter.kind == "independent" else "corporation",
        "routes": [site_route(position.board, route, ids[route.train]) for route in run.routes],
    }


def site_route(board: Board, route: PricedRoute, train_id: str) -> dict[str, Any]:
    hexes = [call.hex for call in route.calls]
    legs = zip(route.legs, pairwise(route.stops), strict=True)
    return {
        "train": train_id,
        "connections": [list(leg) if len(leg) > 1 else [_inner_leg(board, *ends)] for leg, ends in legs],
        "hexes": hexes,
        "revenue": route.revenue,
        "revenue_str": "-".join(call.hex if call.paid else f"({call.hex})" for call in route.calls),
        **({"subsidy": route.subsidy} if route.subsidy else {}),
        "nodes": [f"{hex}-{part_of(board, (hex, index))}" for hex, index in route.stops],
    }


def part_of(board: Board, stop: StopKey) -> int:
    """The number by which the site knows a stop."""
    return board.tiles[stop[0]].tile.stop_parts[stop[1]]


def _inner_leg(board: Board, start: StopKey, end: StopKey) -> str:
    """The hex alone, unless it has several paths from stop to stop."""
    inner = [path for path in board.tiles[start[0]].paths if path.a.kind == path.b.kind == "stop"]
    return start[0] if len(inner) < 2 else f"{start[0]} {part_of(board, start)}.{part_of(board, end)}"


def _numbered(position: Position) -> list[str]:
    counts: Counter[str] = Counter()
    ids = []
    for name in position.train_names:
        kind = position.title.trains.get(name)
        card = (kind and kind.version_of) or name
        ids.append(f"{card}-{counts[card]}")
        counts[card] += 1
    return ids
