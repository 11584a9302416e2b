import itertools
import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import bestrun
from bestrun.batch import json_lines
from hexgrid.support.limits import Limit
from tests.support.cli import run, spawn
from tests.support.examples import EXAMPLES, stated_total

TITLES = ["1877", "1830", "1889", "1846"]
DATA = [bestrun.Position.load(EXAMPLES[title]).to_dict() for title in TITLES]
TOTALS = [stated_total(EXAMPLES[title]) for title in TITLES]


def lines(count):
    return [json.dumps({"id": n, "position": DATA[n % 4]}) + "\n" for n in range(count)]


def totals(output):
    return [(answer["id"], answer.get("total")) for answer in map(json.loads, output.splitlines())]


def expected(count):
    return [(n, TOTALS[n % 4]) for n in range(count)]


@pytest.mark.parametrize(("jobs", "encoding"), [(1, "utf-8"), (1, "utf-16"), (2, "utf-8-sig")])
def test_a_bad_line_gets_an_error_and_the_rest_go_on(jobs, encoding):
    bad = ["{oops\n", "\r\n", json.dumps({"id": "x", "position": DATA[0] | {"phase": "9"}}) + "\n", "[1]\n"]
    text = "".join([*lines(40), *bad, json.dumps(DATA[1])])
    outcome = run("batch", "--jobs", jobs, stdin=text.encode(encoding))
    assert totals(outcome.stdout) == [
        *expected(40),
        (None, None),
        ("x", None),
        (None, None),
        (None, TOTALS[1]),
    ]
    error = json.loads(outcome.stdout.splitlines()[41])
    assert (outcome.exit_code, error["line"], "unknown phase '9'" in error["error"]) == (2, 43, True)


def test_a_line_past_the_limit_is_refused_without_being_kept(monkeypatch):
    monkeypatch.setattr(json_lines, "FILE_SIZE", Limit("bytes in a line", 100_000))
    outcome = run("batch", stdin="x" * 300_000 + "\n" + lines(1)[0])
    assert totals(outcome.stdout) == [(None, None), (0, TOTALS[0])]
    assert "over the limit of 100,000 bytes in a line" in outcome.stdout


@pytest.mark.parametrize("jobs", [1, 2])
def test_it_answers_each_line_before_the_next_and_ends_quietly_on_a_closed_pipe(jobs):
    with spawn("batch", "--jobs", jobs) as child:
        for number, line in enumerate(lines(3)):
            child.stdin.write(line)
            child.stdin.flush()
            assert totals(child.stdout.readline()) == expected(3)[number : number + 1]
        child.stdout.close()
        child.stdin.write(lines(1)[0])
        child.stdin.flush()
        assert (child.wait(timeout=60), child.stderr.read()) == (0, "")


def test_the_api_takes_any_executor_and_reads_no_further_than_its_window():
    taken = itertools.count()
    endless = (DATA[next(taken) % 4] for _ in itertools.count())
    with ThreadPoolExecutor(2) as pool:
        results = itertools.islice(bestrun.solve_batch(endless, pool, chunk_size=2, window=3), 12)
        assert [result.total for result in results] == TOTALS * 3
    assert next(taken) <= 12 + 2 * 3
    good, bad = bestrun.solve_batch([bestrun.Position.from_dict(DATA[0]), {"title": "none"}])
    assert (good.total, type(bad)) == (TOTALS[0], bestrun.BadInput)


class Losing(ThreadPoolExecutor):
    """Fails every task but each n-th."""

    def __init__(self, every):
        super().__init__(1)
        self.fates = itertools.cycle([False] * (every - 1) + [True])

    def submit(self, work, *arguments):
        return super().submit(work, *arguments) if next(self.fates) else super().submit(divmod, 1, 0)


def test_a_failed_task_is_sent_again_but_not_for_ever():
    with Losing(every=3) as executor:
        assert [
            result.total for result in bestrun.solve_batch(DATA, executor, chunk_size=1, window=1)
        ] == TOTALS
    with Losing(every=4) as executor, pytest.raises(ZeroDivisionError):
        list(bestrun.solve_batch(DATA, executor))


def test_a_dask_cluster_loses_no_result_with_a_worker():
    from distributed import Client, LocalCluster

    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        victim = next(iter(client.run(os.getpid).values()))
        results = []
        for result in bestrun.solve_batch(
            DATA * 100, client.get_executor(pure=False), chunk_size=4, window=16
        ):
            results.append(result.total)
            if len(results) == 40:
                os.kill(victim, signal.SIGKILL if hasattr(signal, "SIGKILL") else signal.SIGTERM)
        assert results == TOTALS * 100
        client.wait_for_workers(2)
        assert victim not in client.run(os.getpid).values()
        outcome = run("batch", "--scheduler", cluster.scheduler_address, stdin="".join(lines(50)))
        assert (outcome.exit_code, totals(outcome.stdout)) == (0, expected(50))
