"""One task's search: its tables, the clock, and the allowance of work."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from typing import Protocol

from routes.clock import Clock
from routes.compile.tables import Tables

SLICE = 100_000  # steps between looks at the clock: a few milliseconds


class OutOfWork(Exception):
    """The search has used the steps it was allowed."""


class Job(Protocol):
    done: bool

    def advance(self, work: int) -> int: ...


class Session:
    """Work is counted in steps, never seconds, so that results repeat."""

    def __init__(self, tables: Tables, clock: Clock, workers: int, allowed: float) -> None:
        self.tables, self.clock, self.workers = tables, clock, workers
        self.spent, self.allowed = 0, allowed

    def run(self, jobs: Sequence[Job], work: float = math.inf) -> bool:
        """Advance the jobs side by side, for up to `work` steps each. Returns whether all are done."""
        jobs = self._slice(jobs, min(SLICE, work), map)
        if jobs and work > SLICE:
            from concurrent.futures import ThreadPoolExecutor

            threads = min(self.workers, len(jobs))
            with ThreadPoolExecutor(threads) if threads > 1 else nullcontext() as pool:
                while jobs and (work := work - SLICE) > 0:
                    jobs = self._slice(jobs, SLICE, pool.map if pool else map)
        return not jobs

    def _slice(self, jobs: Sequence[Job], work: float, apply: Callable[..., Iterable[int]]) -> list[Job]:
        def advance(job: Job) -> int:
            self.clock.check()
            return job.advance(int(work))

        if self.spent >= self.allowed:
            raise OutOfWork
        self.spent += sum(apply(advance, jobs))
        return [job for job in jobs if not job.done]
