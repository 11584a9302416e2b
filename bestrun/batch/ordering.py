"""This module runs tasks on any `Executor`, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_order(
    submit: Callable[[list[T]], "Job[R]"], next_chunk: Callable[[bool], list[T] | None], window: int
) -> Iterator[R]:
    """Yield the results of each chunk's job in order, never holding them behind input that has yet to come.

    `next_chunk(may_wait)` gives more items, none if it would have to wait and may not, or None at the end.
    """
    pending: deque[Job[R]] = deque()
    try:
        while (chunk := next_chunk(not pending)) is not None:
            if chunk:
                pending.append(submit(chunk))
            if pending and (not chunk or len(pending) >= window or pending[0].future.done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for job in pending:
            job.future.cancel()


class Job(Generic[R]):
    """A job is a task that is sent once more if the executor loses it, but not if the task itself raises.

    Dask reruns what a lost worker was doing, but its executor can fail a task whose result was on its way.
    """

    def __init__(self, executor: Executor, work: Callable[[T], R], argument: T) -> None:
        self._executor = executor
        self._work: Callable[[Any], R] = work
        self.send(argument)

    def send(self, argument: object) -> None:
        """Start the task anew, with this argument."""
        self._argument = argument
        self.future: Future[R | Exception] = self._executor.submit(_outcome, self._work, argument)

    def has_returned(self, result: R) -> bool:
        future = self.future
        return future.done() and not (future.cancelled() or future.exception()) and future.result() == result

    def result(self) -> R:
        outcome = self._wait()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _wait(self) -> R | Exception:
        with suppress(Exception):
            return self.future.result()
        self.send(self._argument)
        return self.future.result()


def each(work: Callable[[T], R], chunk: list[T]) -> list[R]:
    return [work(item) for item in chunk]


def _outcome(work: Callable[[T], R], argument: T) -> R | Exception:
    try:
        return work(argument)
    except Exception as error:
        return error
