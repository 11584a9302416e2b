"""This module solves many positions, in order and in bounded memory, here or on any `Executor`."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import Any

from bestrun.batch import packing
from bestrun.batch.courier import Courier
from bestrun.batch.ordering import Job, each, in_order
from bestrun.batch.requests import Request, as_bad_input
from bestrun.result import Result
from bestrun.solving import check_options, solve
from hexgrid.support.errors import BadInput
from hexgrid.support.limits import Limit
from hexgrid.support.parcels import Recipe
from routes.model.arguments import check_count
from routes.model.problem import Objective
from routes.options import Engine, Options
from titles.model.position import Position
from titles.model.title import Title

Item = Position | Mapping[str, Any]

BATCHING = Limit("for a chunk size or window", 100_000)
MIN_CHUNK = 8
MAX_CHUNK = 256


def solve_batch(
    positions: Iterable[Item],
    executor: Executor | None = None,
    *,
    title: Title | None = None,
    time_limit: float | None = None,
    objective: Objective = "total",
    engine: Engine = "auto",
    chunk_size: int | None = None,
    window: int = 64,
) -> Iterator[Result | BadInput]:
    """Yield, for each position or its data in turn, its result, or the error that it would raise.

    Each task for the executor holds `chunk_size` positions, and at most `window` tasks are out at once. By
    default the tasks grow as the batch goes on.

    >>> import bestrun
    >>> list(bestrun.solve_batch([bestrun.Position.load("examples/1830.toml")]))
    [<Result: B&O runs for 440>]
    """
    options = check_options(Options(objective, engine, time_limit))
    if chunk_size is not None:
        check_count(chunk_size, "chunk_size", BATCHING, least=1)
    check_count(window, "window", BATCHING, least=1)
    work = partial(_attempt, options=options, title=title)
    if executor is None:
        return map(work, positions)
    chunks = _chunks(iter(positions), chunk_size)
    if isinstance(executor, ThreadPoolExecutor):  # threads share their objects, so nothing need be packed
        submit = partial(Job, executor, partial(each, work))
        return chain.from_iterable(in_order(submit, lambda _: next(chunks, None), window))
    return _solve_elsewhere(chunks, executor, options, title, window)


def _attempt(item: Item, options: Options, title: Title | None) -> Result | BadInput:
    """Solve one item of a batch. Whatever goes wrong with it is returned, so that the rest go on."""
    try:
        if isinstance(item, Position):
            return solve(item, **options._asdict())
        return Request(item, title).solve(options)
    except Exception as error:
        return as_bad_input(error)


def _chunks(items: Iterator[Item], size: int | None) -> Iterator[list[Item]]:
    """Yield chunks of that size, or else of an eighth of all that went before.

    Most positions take less time to solve than a task takes to send, so large chunks are cheaper. But one
    that held much of the batch would keep its worker busy long after the others had finished.
    """
    taken = 0
    while chunk := list(islice(items, size or min(max(taken // 8, MIN_CHUNK), MAX_CHUNK))):
        taken += len(chunk)
        yield chunk


def _solve_elsewhere(
    chunks: Iterator[list[Item]], executor: Executor, options: Options, title: Title | None, window: int
) -> Iterator[Result | BadInput]:
    """Solve in other processes."""
    out: deque[list[packing.Kept]] = deque()
    courier = Courier(executor, partial(_serve, options, title))

    def submit(chunk: list[Item]) -> Job[bytes | None]:
        out.append(list(map(packing.keep, chunk)))
        return courier.submit(list(map(packing.pack_item, out[-1])))

    for reply in in_order(submit, lambda _: next(chunks, None), window):
        for kept, outcome in zip(out.popleft(), courier.open(reply), strict=True):
            yield packing.with_position(outcome, kept, title)


def _serve(options: Options, title: Title | None, chunk: list[Recipe]) -> list[Result | BadInput]:
    return [packing.without_position(_attempt(unpack(*parts), options, title)) for unpack, parts in chunk]
