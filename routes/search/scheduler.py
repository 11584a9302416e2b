"""The scheduler runs kernels in slices, between which it looks at the clock and the budget of work."""

import math
from collections.abc import Callable, Iterable, Sequence

from routes.clock import Clock
from routes.search.listing import Listing
from routes.search.packer import Packer

SLICE = 100_000  # steps between looks at the clock: a few milliseconds


class OutOfWork(Exception):
    """The search has used the steps it was allowed."""


Job = Listing | Packer


class Scheduler:
    """Work is counted in steps, never seconds, so that results repeat."""

    def __init__(self, clock: Clock, workers: int, allowed: float) -> None:
        self.clock = clock
        self.workers = workers
        self.allowed = allowed
        self.spent = 0

    def run(self, jobs: Sequence[Job], work: float = math.inf) -> bool:
        """Advance the jobs side by side, for up to `work` steps each, and return whether all are done."""
        jobs = self._slice(jobs, min(SLICE, work), map)
        if jobs and work > SLICE:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(self.workers) as pool:  # it starts a thread only when given a job
                apply = pool.map if min(self.workers, len(jobs)) > 1 else map
                while jobs and (work := work - SLICE) > 0:
                    jobs = self._slice(jobs, SLICE, apply)
        return not jobs

    def _slice(self, jobs: Sequence[Job], work: float, apply: Callable[..., Iterable[int]]) -> list[Job]:
        def advance(job: Job) -> int:
            self.clock.check()
            return job.advance(int(work))

        if self.spent >= self.allowed:
            raise OutOfWork
        self.spent += sum(apply(advance, jobs))
        return [job for job in jobs if not job.done]
