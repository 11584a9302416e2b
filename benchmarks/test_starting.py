"""New processes: the first call in a clone, a warm cache, the command line, and Ctrl-C."""

import subprocess
import sys

import pytest

from benchmarks.measure import as_installed, show, time_each
from tests.support.endless import interrupt, solving_for
from tests.support.examples import EXAMPLES

SCRIPT = """
import sys, bestrun
bestrun.solve(bestrun.Position.load(sys.argv[1]))
assert "ortools" not in sys.modules
"""
POSITION = str(EXAMPLES["1830"])


def run(arguments, **variables):
    environment = as_installed() | variables
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)


def test_first_call_in_a_clone(benchmark, figures, tmp_path):
    caches = [str(tmp_path / name) for name in "abc"]
    timing = time_each(benchmark, lambda cache: run(["-c", SCRIPT, POSITION], NUMBA_CACHE_DIR=cache), caches)
    figures.at_most("Start-up: the first call in a clone, with the build, median of 3", 30, timing.median)


@pytest.mark.parametrize(
    ("work", "arguments", "limit"),
    [
        ("a new process with a warm cache", ["-c", SCRIPT, POSITION], None),
        ("`bestrun solve`, warm cache", ["-m", "bestrun", "solve", POSITION], 1),
        ("`bestrun --help`", ["-m", "bestrun", "--help"], 0.15),
    ],
    ids=["library", "solve", "help"],
)
def test_new_process(benchmark, figures, work, arguments, limit):
    run(arguments)
    timing = time_each(benchmark, run, [arguments] * 9)
    if limit:
        figures.at_most(f"Start-up: {work}, median of 9", limit, timing.median)
    else:
        figures.target(f"Start-up: {work}, median of 9", "none", show(timing.median), True)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("engine", ["search", "cpsat"])
def test_ctrl_c(benchmark, figures, engine):
    moments = (0.05, 0.3, 1, 2, 5)
    timing = time_each(
        benchmark, interrupt, (solving_for(moment, engine) for moment in moments), len(moments)
    )
    assert timing.results == ["stopped\n"] * len(moments)
    figures.at_most(f"From Ctrl-C to the end of the process, `{engine}`, worst of 5", 1, timing.worst)
