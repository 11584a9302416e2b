"""This module packs a batch's items and results for the way to another process and back.

A solve is so short that plain pickles would cost more than a second core gains. So only what decides the
run goes out, only what was found comes back, and both go as plain tuples, which pickle fastest.
"""

import pickle
from collections.abc import Mapping
from dataclasses import fields
from functools import partial
from operator import attrgetter
from typing import Any, cast

from bestrun.batch.requests import Request
from bestrun.result import Result
from hexgrid.support.errors import BadInput
from hexgrid.support.parcels import Recipe
from routes.model.run import Call, PricedRoute
from titles.model.position import OwnedTrain, Position
from titles.model.state import GameState
from titles.model.title import Title

Kept = Position | bytes

_FINDINGS = [field.name for field in fields(Result) if field.name not in ("position", "routes")]
_findings_of = attrgetter(*_FINDINGS)
_holdings_of = attrgetter("markers", "privates", "options", "flags")


def keep(item: Position | Mapping[str, Any]) -> Kept:
    """Return the item in a form that lasts until its result is read, whatever the caller does to its data."""
    if isinstance(item, Position):
        return item
    return pickle.dumps(dict(item) if isinstance(item, Mapping) else item)


def pack_item(kept: Kept) -> Recipe:
    """Return a function and its arguments, with which a worker makes the item as it comes to it."""
    if isinstance(kept, bytes):
        return pickle.loads, (kept,)
    title = kept.title
    if kept.doubts or not all(title.has_train(train) for train, _ in kept.trains):
        return pickle.loads, (pickle.dumps(kept),)
    trains = tuple([(train.name, first_run) for train, first_run in kept.trains])
    return _bare_position, (
        title,
        kept.phase,
        kept.company,
        trains,
        kept.board.__reduce__(),
        _holdings_of(kept),
    )


def _bare_position(
    title: Title,
    phase: str,
    company: str,
    trains: tuple[tuple[str, bool], ...],
    board_recipe: Recipe,
    holdings: Any,
) -> Position:
    """Return a position that knows nothing of the game around it."""
    build, parts = board_recipe
    board = build(*parts)
    markers, privates, options, flags = holdings
    source = GameState(title=title, board=board, phase=phase)
    return Position(
        title, phase, company, title.cached(_owned, trains), board, markers, privates, options, flags, source
    )


def _owned(title: Title, trains: tuple[tuple[str, bool], ...]) -> tuple[OwnedTrain, ...]:
    return tuple([OwnedTrain(title.train(name), first_run) for name, first_run in trains])


def pack_outcome(outcome: Result | BadInput) -> object:
    if isinstance(outcome, BadInput):
        return outcome
    routes = [
        (train, revenue, subsidy, list(map(tuple, calls)), bonuses, rest)
        for train, revenue, subsidy, calls, bonuses, *rest in outcome.routes
    ]
    return routes, _findings_of(outcome)


def unpack_outcome(packed: Any, kept: Kept, title: Title | None) -> Result | BadInput:
    if isinstance(packed, BadInput):
        return packed
    routes, findings = packed
    priced = [
        PricedRoute(train, revenue, subsidy, tuple(map(Call._make, calls)), bonuses, *rest)
        for train, revenue, subsidy, calls, bonuses, rest in routes
    ]
    position = kept
    if isinstance(kept, bytes):
        position = cast(Position, partial(_read_position, kept, title))  # a result calls it when it is needed
    return Result(tuple(priced), cast(Position, position), **dict(zip(_FINDINGS, findings, strict=True)))


def _read_position(data: bytes, title: Title | None) -> Position:
    return Request(pickle.loads(data), title).position
