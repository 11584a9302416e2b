"""What all the tasks on one graph share: its arrays, the clock, and the allowance of work."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from typing import Protocol

from routes.clock import Clock
from routes.compile.fares import Fares, Tariff
from routes.compile.task import Runner, Trail
from routes.search.arrays import FINE, Layout
from routes.search.listing import Walker
from routes.search.walk import Rules

SLICE = 100_000  # steps between looks at the clock: a few milliseconds


class OutOfWork(Exception):
    """The search has used the steps it was allowed."""


class Job(Protocol):
    done: bool

    def advance(self, work: int) -> int: ...


class Workshop:
    """Work is counted in steps, never seconds, so that results repeat."""

    def __init__(self, tariff: Tariff, clock: Clock, workers: int) -> None:
        self.layout = Layout(tariff.graph, tariff.crossed)
        self.step, self.clock, self.workers = tariff.step * FINE, clock, workers
        self.spent, self.allowed = 0, math.inf
        self._rules: dict[Fares, Rules] = {}

    def walker(self, runner: Runner) -> Walker:
        if runner.fares not in self._rules:
            self.clock.check()
            self._rules[runner.fares] = self.layout.rules(runner.fares)
        return Walker(self.layout, runner, self._rules[runner.fares], self.step, self.clock)

    def pieces(self, trail: Trail | None) -> frozenset[int]:
        links = self.layout.graph.links
        return frozenset([links[link].piece for arm in trail or () for link in arm])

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
