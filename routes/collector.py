"""Puts off Python's full garbage collections while a time limit runs.

One such pass over a large heap cannot be interrupted, and can outlast the whole limit. Collections of young
objects go on as usual.
"""

import gc
import threading

NEVER = 2**30


class _Postponement:
    """A context manager that any number of threads may be in at once."""

    def __init__(self) -> None:
        self._lock, self._solves, self._threshold = threading.Lock(), 0, 0

    def __enter__(self) -> None:
        with self._lock:
            self._solves += 1
            if self._solves == 1:
                young, middle, self._threshold = gc.get_threshold()
                gc.set_threshold(young, middle, NEVER)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._solves -= 1
            young, middle, full = gc.get_threshold()
            if self._solves == 0 and full == NEVER:  # otherwise the host has set its own meanwhile
                gc.set_threshold(young, middle, self._threshold)


no_full_collections = _Postponement()
