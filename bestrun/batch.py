"""Solves many positions, in order and in bounded memory, here or on any `concurrent.futures.Executor`."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from bestrun.position import Position, unwrap
from bestrun.result import Result
from bestrun.solving import check_options, solve
from hexgrid.errors import BadInput
from hexgrid.limits import Limit
from routes.problem import Objective
from routes.rules import check_count
from routes.solver import Engine, Options
from titles.title import Title

T = TypeVar("T")
R = TypeVar("R")

CHUNK = 16  # most positions take less time to solve than a task takes to send
BATCHING = Limit("for a chunk size or window", 100_000)


def solve_batch(
    positions: Iterable[Position | Mapping[str, Any]],
    executor: Executor | None = None,
    *,
    title: Title | None = None,
    time_limit: float | None = None,
    objective: Objective = "total",
    engine: Engine = "auto",
    chunk_size: int = CHUNK,
    window: int = 64,
) -> Iterator[Result | BadInput]:
    """Yields, for each position or its data in turn, its result, or the error that it would raise.

    Each task for the executor holds `chunk_size` positions, and at most `window` tasks are out at once.
    """
    options = Options(objective, engine, time_limit)
    check_options(options)
    check_count(chunk_size, "chunk_size", BATCHING, least=1)
    check_count(window, "window", BATCHING, least=1)
    work, items = partial(attempt, options=options, title=title), iter(positions)
    if executor is None:
        return map(work, items)
    return in_order(work, lambda _: list(islice(items, chunk_size)) or None, executor, window)


def attempt(item: Position | Mapping[str, Any], options: Options, title: Title | None) -> Result | BadInput:
    try:
        position = item if isinstance(item, Position) else Position.from_dict(unwrap(item), title)
        return solve(position, **options._asdict())
    except BadInput as error:
        return error


def in_order(
    work: Callable[[T], R], next_chunk: Callable[[bool], list[T] | None], executor: Executor, window: int
) -> Iterator[R]:
    """`next_chunk(may_wait)` gives more items, none if it would have to wait and may not, or None at the end.

    So results never sit behind input that has yet to come.
    """
    pending: deque[Future[list[R]]] = deque()
    try:
        while (chunk := next_chunk(not pending)) is not None:
            if chunk:
                pending.append(executor.submit(_each, work, chunk))
            if pending and (not chunk or len(pending) >= window or pending[0].done()):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _each(work: Callable[[T], R], chunk: list[T]) -> list[R]:
    return [work(item) for item in chunk]
