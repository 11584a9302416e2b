"""Many positions through `bestrun batch`, by pipes, and through `solve_batch`, on one core and on two."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import pytest

import bestrun
from benchmarks.measure import as_installed, peak_mb, show, time_each
from tests.support.corpus import CORPUS, REAL, cases, needs_corpus
from tests.support.examples import EXAMPLES

COUNT, STRETCHES = 100_000, 10


def source_lines():
    """Real positions with under 1,000 routes; without the corpus, the smaller examples."""
    if CORPUS.is_dir():
        typical = (
            case for name in REAL for case in cases(name) if sum(case["best"]["legal_routes"].values()) < 1000
        )
        positions = [case["position"] for case in typical]
    else:
        positions = [bestrun.Position.load(EXAMPLES[title]).to_dict() for title in ("1877", "1830", "1889")]
    return [json.dumps(position).encode() + b"\n" for position in positions]


def memory(pid):
    """The peaks of the process and its workers, added up."""
    children = Path(f"/proc/{pid}/task/{pid}/children")
    pids = [pid, *(children.read_text().split() if children.exists() else ())]
    return sum(peak_mb(Path(f"/proc/{each}/status")) or 0 for each in pids)


def start(jobs, flags):
    command = [sys.executable, "-m", "bestrun", "batch", "--jobs", str(jobs), *flags]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=as_installed())


def stream(child, lines):
    """Return the child's memory once it has answered them all."""

    def feed():
        child.stdin.writelines(lines)
        child.stdin.flush()

    threading.Thread(target=feed).start()
    assert all(b'"optimal": true' in child.stdout.readline() for _ in lines)
    return memory(child.pid)


@pytest.mark.parametrize("flags", [["--no-warnings"], []], ids=["no warnings", "default"])
def test_batch_on_all_cores(benchmark, figures, flags):
    """The two take turns, a tenth at a time, so that a slow minute of the machine falls on both alike."""
    lines = list(islice(cycle(source_lines()), COUNT // STRETCHES))
    with start(1, flags) as one, start(2, flags) as two:
        timing = time_each(benchmark, lambda child: stream(child, lines), [one, two] * STRETCHES)
    assert one.returncode == two.returncode == 0
    command = " ".join(["batch", *flags])
    seconds = {jobs: sum(timing.seconds[jobs - 1 :: 2]) for jobs in (1, 2)}
    for jobs, took in seconds.items():
        early, *_, late = timing.results[jobs - 1 :: 2]
        work = f"`{command} --jobs {jobs}`, {COUNT:,} in {show(took)}: memory after 10% and 100%"
        figures.target(work, "flat", f"{early:.0f} and {late:.0f} MB", 0 < late <= early * 1.05)
    ratio = seconds[1] / seconds[2]
    figures.target(f"`{command}`, two jobs against one", "≥ 1.7x", f"{ratio:.2f}x", ratio >= 1.7)


@contextmanager
def dask_executor(count):
    from distributed import Client, LocalCluster

    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=count, **settings) as cluster, Client(cluster) as client:
        yield client.get_executor()


@needs_corpus
@pytest.mark.parametrize("form", ["data", "positions"])
@pytest.mark.parametrize(
    ("name", "pool"), [("processes", ProcessPoolExecutor), ("Dask workers", dask_executor)]
)
def test_solve_batch_on_two_cores(benchmark, figures, name, pool, form):
    """Each way is timed three times, in turn, and its best counts, so the workers' start does not."""
    listed = list(islice(cycle(case for folder in REAL for case in cases(folder)), 5000))
    items = [case["position"] for case in listed]
    if form == "positions":
        items = list(map(bestrun.Position.from_dict, items))

    def totals(executor):
        return [result.total for result in bestrun.solve_batch(items, executor)]

    with pool(2) as executor:
        timing = time_each(benchmark, totals, [None, executor] * 3)
    assert timing.results == [[case["best"]["total"] for case in listed]] * 6
    ratio = min(timing.seconds[::2]) / min(timing.seconds[1::2])
    work = f"`solve_batch` of 5,000 real positions, as {form}: two {name} against no pool"
    figures.target(work, "≥ 1.4x", f"{ratio:.2f}x", ratio >= 1.4)
