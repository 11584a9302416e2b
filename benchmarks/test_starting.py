"""New processes: the first call ever, a warm cache, and the command line."""

import os
import subprocess
import sys

import pytest

from benchmarks.measure import show, time_each
from tests.support.examples import EXAMPLES

SCRIPT = """
import sys, bestrun
bestrun.solve(bestrun.Position.load(sys.argv[1]))
assert "ortools" not in sys.modules
"""
POSITION = str(EXAMPLES["1830"])


def run(arguments, **variables):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    subprocess.run([sys.executable, *arguments], env=environment | variables, check=True, capture_output=True)


def test_first_call_ever(benchmark, figures, tmp_path):
    caches = [str(tmp_path / name) for name in "abc"]
    timing = time_each(benchmark, lambda cache: run(["-c", SCRIPT, POSITION], NUMBA_CACHE_DIR=cache), caches)
    figures.at_most("The first call ever, whole process, median of 3", 15, timing.median)


@pytest.mark.parametrize(
    ("work", "arguments", "limit"),
    [
        ("A new process with a warm cache", ["-c", SCRIPT, POSITION], None),
        ("`bestrun solve`, warm cache", ["-m", "bestrun", "solve", POSITION], 1),
        ("`bestrun --help`", ["-m", "bestrun", "--help"], 0.15),
    ],
    ids=["library", "solve", "help"],
)
def test_new_process(benchmark, figures, work, arguments, limit):
    run(arguments)
    timing = time_each(benchmark, run, [arguments] * 9)
    if limit:
        figures.at_most(f"{work}, median of 9", limit, timing.median)
    else:
        figures.target(f"{work}, median of 9", "none", show(timing.median), True)
