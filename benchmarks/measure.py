"""Times work item by item, through pytest-benchmark, and keeps the figures for the report."""

import os
import statistics
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

STATUS, PEAK_RESET = Path("/proc/self/status"), Path("/proc/self/clear_refs")


class Timing(NamedTuple):
    seconds: list[float]
    results: list
    peak_mb: float | None
    start_mb: float | None = None

    @property
    def total(self):
        return sum(self.seconds)

    @property
    def median(self):
        return statistics.median(self.seconds)

    @property
    def mean(self):
        return statistics.mean(self.seconds)

    @property
    def p99(self):
        return sorted(self.seconds)[len(self.seconds) * 99 // 100]

    @property
    def worst(self):
        return max(self.seconds)

    @classmethod
    def join(cls, timings):
        seconds = [each for timing in timings for each in timing.seconds]
        results = [each for timing in timings for each in timing.results]
        return cls(seconds, results, max((timing.peak_mb or 0 for timing in timings), default=0) or None)


def time_each(benchmark, work, items, count=None):
    """Wall time of `work(item)`, once for each item."""
    pending, results = iter(items), []
    with suppress(OSError):
        PEAK_RESET.write_text("5")
    start = peak_mb()
    benchmark.pedantic(
        lambda item: results.append(work(item)),
        setup=lambda: ((next(pending),), {}),
        rounds=count or len(items),
    )
    return Timing(list(benchmark.stats.stats.data), results, peak_mb(), start)


def peak_mb(status=STATUS):
    """The process's peak resident memory since the last reset. Linux only."""
    with suppress(OSError):
        for line in status.read_text().splitlines():
            if line.startswith("VmHWM"):
                return int(line.split()[1]) / 1024
    return None


def as_installed():
    """The environment for a new process, which keeps its bytecode as an installed package does."""
    return {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


def show(seconds):
    if seconds >= 100:
        return f"{seconds:,.0f} s"
    if seconds >= 1:
        return f"{seconds:.3g} s"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else "1 s"
