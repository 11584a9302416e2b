import itertools
import json
import multiprocessing
import os
import pickle
import signal
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import bestrun
from bestrun.batch import courier, json_lines
from bestrun.batch.ordering import Job
from hexgrid.support.limits import Limit
from tests.support.cli import run, spawn
from tests.support.corpus import ROOT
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


def test_a_lost_task_is_sent_once_more():
    with Losing(every=2) as executor:
        results = bestrun.solve_batch(DATA, executor, chunk_size=1, window=1)
        assert [result.total for result in results] == TOTALS
    with Losing(every=3) as executor, pytest.raises(ZeroDivisionError):
        list(bestrun.solve_batch(DATA, executor))


def test_a_task_that_raises_is_not_sent_again():
    calls = []
    with ThreadPoolExecutor(1) as executor, pytest.raises(ZeroDivisionError):
        Job(executor, lambda number: calls.append(number) or 1 / number, 0).result()
    assert calls == [0]


def test_results_from_another_process_are_those_of_this_one():
    own = bestrun.Position.load(ROOT / "examples" / "own_position.toml")
    bare = bestrun.Position.from_board(own.board, own.company, [bestrun.Train("long", 9)])
    spain = bestrun.Position.load(EXAMPLES["18ESP"])
    doubted = bestrun.Position.from_dict(
        {key: value for key, value in spain.to_dict().items() if key != "closed"}
    )
    played = bestrun.position_at(ROOT / "examples" / "generated_1877.json", 224)
    data = {"position": dict(DATA[1]), "objective": "revenue"}
    items = [own, bare, spain, doubted, played, data, {"title": "none"}]
    expected = list(bestrun.solve_batch(items))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        results = list(bestrun.solve_batch(items, pool))
    data["position"].clear()
    assert results[:-1] == expected[:-1]
    assert list(map(str, results)) == list(map(str, expected))
    assert all(result.position is item for result, item in zip(results[:5], items, strict=False))
    assert (bool(doubted.doubts), type(results[-1])) == (True, bestrun.BadInput)


def test_a_built_in_map_travels_by_name_and_any_other_is_built_once():
    position = bestrun.Position.load(EXAMPLES["1830"])
    assert pickle.loads(pickle.dumps(position)).board.map is position.title.map
    assert len(pickle.dumps(position.title.map)) < 200
    own = bestrun.Position.load(ROOT / "examples" / "own_position.toml")
    first, second = (pickle.loads(pickle.dumps(each)) for each in (own, own.with_trains([])))
    assert first == own
    assert first.title is second.title
    assert first.board.map is second.board.map is first.title.map


class Forgetful(Executor):
    """Does each task at once and notes its size. Its worker is a new one from the n-th task on."""

    def __init__(self, replaced_at):
        self.replaced_at = replaced_at
        self.sizes = []

    def submit(self, work, *arguments):
        if len(self.sizes) in (0, self.replaced_at):
            courier._received.clear()
        self.sizes.append(len(pickle.dumps(arguments)))
        future = Future()
        future.set_result(work(*arguments))
        return future


@pytest.mark.parametrize(("replaced_at", "resent"), [(None, 0), (10, 1)])
def test_a_title_of_ones_own_goes_with_the_first_tasks_and_to_a_worker_that_lacks_it(replaced_at, resent):
    own = bestrun.Position.load(ROOT / "examples" / "own_position.toml")
    items = [own, own.with_trains([]), own.to_dict()] * 10
    executor = Forgetful(replaced_at)
    results = bestrun.solve_batch(items, executor, title=own.title, chunk_size=1)
    total = stated_total(ROOT / "examples" / "own_position.toml")
    assert [result.total for result in results] == [total, 0, total] * 10
    with_title = [size > len(pickle.dumps(own.title)) for size in executor.sizes]
    assert (len(with_title), sum(with_title)) == (30 + resent, courier.FIRST_TASKS + resent)


def ask(position, **keys):
    line = {"position": position.to_dict(), "warnings": False} | keys
    reply = json.loads(run("batch", stdin=json.dumps(line)).stdout)
    assert reply.pop("id") is None
    return reply


TABLE = bestrun.Position.load(ROOT / "examples" / "at_the_table.toml").with_trains(["3"])
LAY = {"kind": "tile", "hex": "F3", "tile": "5", "rotation": 2}


def test_a_line_asks_for_moves_and_what_ifs():
    assert LAY | {"gain": 0, "cost": 0} in ask(TABLE, ask="moves")["moves"]
    assert ask(TABLE, ask="totals", what_ifs=[[], LAY, [LAY]]) == {"totals": [60, 80, 80]}
    assert ask(TABLE, after=[LAY])["total"] == 80
    assert ask(ask_for_position(TABLE, LAY))["total"] == 80
    assert ask(TABLE, ask="advise")["moves"][0]["gain"] == 20
    assert [each["total"] for each in ask(TABLE, ask="forecast")["companies"]] == [60]


def ask_for_position(position, move):
    return bestrun.Position.from_dict(ask(position, ask="position", after=move)["position"])


def test_a_line_asks_for_a_check_of_routes_that_carry_their_calls():
    routes = ask(TABLE, calls=True)["routes"]
    assert [(call["hex"], call["revenue"]) for call in routes[0]["calls"]] == [("F1", 40), ("E2", 20)]
    reply = ask(TABLE, ask="check", routes=routes, after=LAY)
    assert reply == {"legal": True, "total": 60, "revenue": 60, "subsidy": 0, "best": 80}
    assert ask(TABLE, ask="check", routes=routes * 2)["legal"] is False
    assert ask(TABLE, fixed=routes, after=LAY)["total"] == 60
    spain = ask(bestrun.Position.load(EXAMPLES["18ESP"]), calls=True)
    parts = [part for route in spain["routes"] for part in route["calls"] + route["bonuses"]]
    assert sum(part["revenue"] + part["subsidy"] for part in parts) == stated_total(EXAMPLES["18ESP"])


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"ask": "advice"}, "the nearest is 'advise'"),
        ({"ask": "check"}, "key 'routes' is missing"),
        ({"ask": "moves", "fixed": []}, "unknown key 'fixed'"),
        ({"ask": "totals", "what_ifs": [[], LAY | {"hex": "Z9"}]}, "what_ifs[1]: unknown hex"),
        ({"after": ["F3"]}, "after: expected a move"),
        ({"ask": "forecast", "time_limit": "soon"}, "time limit"),
    ],
)
def test_a_bad_question_gets_an_error(keys, complaint):
    assert complaint in ask(TABLE, **keys)["error"]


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
        for result in bestrun.solve_batch(DATA * 100, client.get_executor(), chunk_size=4, window=16):
            results.append(result.total)
            if len(results) == 40:
                os.kill(victim, signal.SIGKILL if hasattr(signal, "SIGKILL") else signal.SIGTERM)
        assert results == TOTALS * 100
        client.wait_for_workers(2)
        assert victim not in client.run(os.getpid).values()
        outcome = run("batch", "--scheduler", cluster.scheduler_address, stdin="".join(lines(50)))
        assert (outcome.exit_code, totals(outcome.stdout)) == (0, expected(50))
