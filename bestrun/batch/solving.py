"""This module solves many positions, in order and in bounded memory, here or on any `Executor`."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, Generic, TypeVar

from bestrun.result import Result
from bestrun.solving import check_options, solve
from hexgrid.support.errors import BadInput, unknown
from hexgrid.support.limits import Limit
from routes.model.arguments import check_count
from routes.model.problem import Objective
from routes.model.run import IllegalRun
from routes.options import Engine, Options
from titles.formats import values
from titles.model.position import Position
from titles.model.state_reader import unwrap
from titles.model.title import Title

T = TypeVar("T")
R = TypeVar("R")

CHUNK = 16  # most positions take less time to solve than a task takes to send
RETRIES = 2
KEYWORDS = ("time_limit", "objective", "engine", "fixed", "reaching", "workers", "start")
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
    """Yield, for each position or its data in turn, its result, or the error that it would raise.

    Each task for the executor holds `chunk_size` positions, and at most `window` tasks are out at once.

    >>> import bestrun
    >>> list(bestrun.solve_batch([bestrun.Position.load("examples/1830.toml")]))
    [<Result: B&O runs for 440>]
    """
    options = check_options(Options(objective, engine, time_limit))
    check_count(chunk_size, "chunk_size", BATCHING, least=1)
    check_count(window, "window", BATCHING, least=1)
    work = partial(attempt, options=options, title=title)
    items = iter(positions)
    if executor is None:
        return map(work, items)
    return in_order(work, lambda _: list(islice(items, chunk_size)) or None, executor, window)


def attempt(item: Position | Mapping[str, Any], options: Options, title: Title | None) -> Result | BadInput:
    """Solve one item of a batch. Whatever goes wrong with it is returned, so that the rest go on."""
    try:
        position, keywords = _request(item, title)
        return solve(position, **options._asdict() | keywords)
    except Exception as error:
        return as_bad_input(error)


def as_bad_input(error: Exception) -> BadInput:
    if isinstance(error, BadInput):
        return error
    return BadInput(str(error) if isinstance(error, IllegalRun) else f"{type(error).__name__}: {error}")


def _request(item: Position | Mapping[str, Any], title: Title | None) -> tuple[Position, dict[str, Any]]:
    """Return an item's position, and the keywords of `solve` that it gives beside or among its keys."""
    if isinstance(item, Position):
        return item, {}
    data = {key: value for key, value in values.mapping(item).items() if key != "id"}
    keywords = {key: value for key in KEYWORDS if (value := data.pop(key, None)) is not None}
    answers = values.items(data.pop("assume", None) or ())
    if "position" in data:
        for key in data.keys() - {"position"}:
            raise unknown("key", key, ["id", "position", "assume", "warnings", *KEYWORDS])
    position = Position.from_dict(unwrap(data), title)
    for answer in answers:
        position = position.assuming(values.text(answer))
    return position, keywords


def in_order(
    work: Callable[[T], R], next_chunk: Callable[[bool], list[T] | None], executor: Executor, window: int
) -> Iterator[R]:
    """Yield the results of the work in order, never holding them behind input that has yet to come.

    `next_chunk(may_wait)` gives more items, none if it would have to wait and may not, or None at the end.
    """
    pending: deque[_Job[T, R]] = deque()
    try:
        while (chunk := next_chunk(not pending)) is not None:
            if chunk:
                pending.append(_Job(executor, work, chunk))
            if pending and (not chunk or len(pending) >= window or pending[0].future.done()):
                yield from pending.popleft().results()
        while pending:
            yield from pending.popleft().results()
    finally:
        for job in pending:
            job.future.cancel()


class _Job(Generic[T, R]):
    """A job is a chunk that is sent again if it fails.

    Dask reruns what a lost worker was doing, but its executor can fail a task whose result was on its way.
    """

    def __init__(self, executor: Executor, work: Callable[[T], R], chunk: list[T]) -> None:
        self._submit = partial(executor.submit, _each, work, chunk)
        self.future: Future[list[R]] = self._submit()

    def results(self) -> list[R]:
        for _ in range(RETRIES):
            with suppress(Exception):
                return self.future.result()
            self.future = self._submit()
        return self.future.result()


def _each(work: Callable[[T], R], chunk: list[T]) -> list[R]:
    return [work(item) for item in chunk]
