"""This module packs a batch's items and results for the way to another process and back.

A solve is so short that plain pickles would cost more than a second core gains. So only what decides the
run goes out, and only what was found comes back. Both are mostly made of parts that a map or a title keeps,
such as tokens and calls, and each of those is pickled once for a whole task.
"""

import pickle
from collections.abc import Mapping
from functools import partial
from operator import attrgetter
from typing import Any

from bestrun.batch.requests import Request
from bestrun.result import Result
from hexgrid.board import Board
from hexgrid.support.errors import BadInput
from hexgrid.support.parcels import Recipe
from titles.model.position import OwnedTrain, Position
from titles.model.state import GameState
from titles.model.title import Title

Kept = Position | bytes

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
        return _itself, (kept,)
    trains = tuple([(train.name, first_run) for train, first_run in kept.trains])
    board = kept.board
    keys = [board.tiles[lay[0]].key for lay in board.lays]
    on_map = (board.map, keys, board.tokens, board.closed, board.slots)
    return _bare_position, (title, kept.phase, kept.company, trains, on_map, *_holdings_of(kept))


def _itself(position: Position) -> Position:
    return position


def _bare_position(
    title: Title, phase: str, company: str, trains: tuple[tuple[str, bool], ...], on_map: Any, *holdings: Any
) -> Position:
    """Return a position that knows nothing of the game around it."""
    board = Board.from_keys(*on_map)
    markers, privates, options, flags = holdings
    source = GameState(title=title, board=board, phase=phase)
    return Position(
        title, phase, company, title.cached(_owned, trains), board, markers, privates, options, flags, source
    )


def _owned(title: Title, trains: tuple[tuple[str, bool], ...]) -> tuple[OwnedTrain, ...]:
    return tuple([OwnedTrain(title.train(name), first_run) for name, first_run in trains])


def without_position(outcome: Result | BadInput) -> Result | BadInput:
    """Take the position out of a result that nothing else holds."""
    if isinstance(outcome, Result):
        vars(outcome)["position"] = None
    return outcome


def with_position(outcome: Result | BadInput, kept: Kept, title: Title | None) -> Result | BadInput:
    """Put the position back. In place of data goes a function, which the result calls if it needs to."""
    if isinstance(outcome, Result):
        vars(outcome)["position"] = partial(_read_position, kept, title) if isinstance(kept, bytes) else kept
    return outcome


def _read_position(data: bytes, title: Title | None) -> Position:
    return Request(pickle.loads(data), title).position
