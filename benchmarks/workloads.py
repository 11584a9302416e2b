"""Timed work for `compare`. Each is run in a new process, on whichever bestrun is first on the path.

    python -m benchmarks.workloads NAME

prints the seconds that each item took, as JSON. Only the public API is used, so that any release can run it.
"""

import gc
import json
import os
import subprocess
import sys
import time

import bestrun
from tests.support.corpus import REAL, ROOT, cases

EXAMPLE = str(ROOT / "examples" / "18ESP.toml")


def timed(work, items):
    """The seconds for each item, and what the work gave."""
    gc.collect()
    gc.freeze()  # or each full collection would walk the corpus, which a user's process does not hold
    seconds, results = [], []
    for item in items:
        start = time.perf_counter()
        results.append(work(item))
        seconds.append(time.perf_counter() - start)
    return seconds, results


def cases_of(*names):
    return [case for name in names for case in cases(name)]


def solved(position):
    result = bestrun.solve(position)
    assert result.optimal
    assert all(route.stops for route in result.routes)
    return result.total


def time_totals(work, listed):
    solved(bestrun.Position.load(EXAMPLE))
    seconds, totals = timed(work, [bestrun.Position.from_dict(case["position"]) for case in listed])
    assert totals == [case["best"]["total"] for case in listed]
    return seconds


def solve_real():
    return time_totals(solved, cases_of(*REAL))


def command(*arguments, repeats=5):
    def run(_):
        subprocess.run([sys.executable, "-P", "-m", "bestrun", *arguments], check=True, capture_output=True)

    run(None)
    return timed(run, range(repeats))[0]


def command_help():
    return command("--help")


def command_solve():
    return command("solve", EXAMPLE)


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(json.dumps(globals()[sys.argv[1]]()))
