"""100,000 positions through `bestrun batch`, by pipes, with one job and with two."""

import json
import os
import subprocess
import sys
import threading
from itertools import cycle, islice
from pathlib import Path

import bestrun
from benchmarks.measure import peak_mb, show, time_each
from tests.support.corpus import CORPUS, REAL, cases
from tests.support.examples import EXAMPLES

COUNT = 100_000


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


def stream(lines, jobs):
    """Returns the memory after a tenth of the input, and after all of it."""
    command = [sys.executable, "-m", "bestrun", "batch", "--jobs", str(jobs)]
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as child:

        def feed():
            child.stdin.writelines(islice(cycle(lines), COUNT))
            child.stdin.flush()

        threading.Thread(target=feed).start()
        peaks = []
        for share in (COUNT // 10, COUNT - COUNT // 10):
            assert all(b'"optimal": true' in child.stdout.readline() for _ in range(share))
            peaks.append(memory(child.pid))
    assert child.returncode == 0
    return peaks


def test_batch_on_all_cores(benchmark, figures):
    lines = source_lines()
    timing = time_each(benchmark, lambda jobs: stream(lines, jobs), [1, 2])
    for jobs, seconds, (early, late) in zip((1, 2), timing.seconds, timing.results, strict=True):
        work = (
            f"{COUNT:,} positions through `batch --jobs {jobs}` in {show(seconds)}: memory after 10% and 100%"
        )
        figures.target(work, "flat", f"{early:.0f} and {late:.0f} MB", 0 < late <= early * 1.05)
    ratio = timing.seconds[0] / timing.seconds[1]
    figures.target("Two jobs against one", "≥ 1.7x", f"{ratio:.2f}x", ratio >= 1.7)
