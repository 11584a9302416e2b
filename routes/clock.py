"""A clock keeps the time limit of one solve."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class OutOfTime(Exception):
    """This unwinds a solve whose time is up. It never reaches the caller."""


class Clock:
    def __init__(self, seconds: float | None) -> None:
        self._deadline = math.inf if seconds is None else time.perf_counter() + seconds

    @property
    def left(self) -> float:
        return self._deadline - time.perf_counter()

    def check(self) -> None:
        if time.perf_counter() >= self._deadline:
            raise OutOfTime

    def keeping_back(self, share: float) -> Callable[[], None]:
        """Return a `check` that brings the deadline forward by that share of the time since the last."""
        if self._deadline == math.inf:
            return self.check
        last = time.perf_counter()

        def check() -> None:
            nonlocal last
            self._deadline -= share * ((now := time.perf_counter()) - last)
            last = now
            self.check()

        return check

    def wait_for(self, load: Callable[[], T]) -> T:
        """Stop the clock for imports and compilation, which happen once and are no part of the solve."""
        if self._deadline == math.inf:
            return load()
        start = time.perf_counter()
        loaded = load()
        self._deadline += time.perf_counter() - start
        return loaded
