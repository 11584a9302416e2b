"""Time limits, handing over, repeatability, threads and Ctrl-C."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import bestrun
from routes import proving
from routes.clock import Clock, OutOfTime
from routes.search import quick
from tests.support.corpus import ROOT
from tests.support.endless import interrupt, solving_for
from tests.support.examples import EXAMPLES, stated_total
from tests.support.listed import listed_routes
from tests.support.naive import count_routes

HARD = ROOT / "benchmarks" / "boards" / "1817NA-7-8.toml"


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize("objective", ["total", "revenue"])
@pytest.mark.parametrize("looks", [0, 1, 2, 3, 5, 8, 13, 21])
def test_wherever_time_runs_out_the_run_is_legal_and_the_bound_true(engine, objective, looks, monkeypatch):
    position = bestrun.Position.load(ROOT / "benchmarks" / "boards" / "18ESP-4+5-5-6+5C.toml")
    best = bestrun.solve(position, objective=objective)
    left = iter(range(looks))

    def check(_):
        if next(left, None) is None:
            raise OutOfTime

    monkeypatch.setattr(Clock, "check", check)
    result = bestrun.solve(position, engine=engine, objective=objective)
    assert result.bound - result.gap <= best.bound <= result.bound
    assert not result.optimal or result.bound == best.bound
    assert bestrun.check(position, result).total == result.total


@pytest.mark.parametrize("seconds", [0, 0.01, 0.3])
def test_cpsat_cut_short_gives_a_true_bound(seconds):
    result = bestrun.solve(bestrun.Position.load(HARD), engine="cpsat", time_limit=seconds)
    assert result.total <= stated_total(HARD) <= result.bound


def test_cpsat_giving_up_by_itself_leaves_a_run_unproven(monkeypatch):
    monkeypatch.setattr(proving, "HANDOVER", 1)
    monkeypatch.setattr(quick, "ALLOWANCE", 0)
    monkeypatch.setattr("routes.cpsat.running.Attempt.run", lambda _: None)
    path = EXAMPLES["1817WO"]
    result = bestrun.solve(bestrun.Position.load(path))
    assert not result.optimal
    assert result.total <= stated_total(path) <= result.bound


def test_auto_hands_over_with_its_best_run(monkeypatch):
    monkeypatch.setattr(proving, "HANDOVER", 1)
    monkeypatch.setattr(quick, "ALLOWANCE", 0)
    path = EXAMPLES["1817WO"]
    result = bestrun.solve(bestrun.Position.load(path))
    assert (result.engine, result.total, result.optimal) == ("cpsat", stated_total(path), True)


@pytest.mark.parametrize("engine", ["search", "cpsat"])
def test_threads_and_repeats_give_the_same_routes(engine):
    names = ["1877", "1889", "1830"] if engine == "cpsat" else list(EXAMPLES)
    positions = [bestrun.Position.load(EXAMPLES[name]) for name in names] * 3
    with ThreadPoolExecutor(6) as pool:
        together = list(
            pool.map(lambda position: bestrun.solve(position, engine=engine).to_dict(), positions)
        )
    assert together == [bestrun.solve(position, engine=engine).to_dict() for position in positions]


def test_a_timed_solve_never_touches_the_garbage_collector(monkeypatch):
    before, seen, check = (gc.get_threshold(), gc.isenabled()), set(), Clock.check

    def look(clock):
        seen.add((gc.get_threshold(), gc.isenabled()))
        check(clock)

    monkeypatch.setattr(Clock, "check", look)
    bestrun.solve(bestrun.Position.load(HARD), time_limit=0.05)
    assert seen == {before}


def test_more_workers_give_the_same_routes():
    position = bestrun.Position.load(HARD)
    assert bestrun.solve(position, workers=2).to_dict() == bestrun.solve(position).to_dict()
    small = bestrun.Position.load(EXAMPLES["1889"])
    assert bestrun.solve(small, workers=2, engine="cpsat").total == stated_total(EXAMPLES["1889"])


@pytest.mark.parametrize(
    ("name", "train", "count"), [("1877", "3", 11), ("1830", "6", 67), ("1889", "4", 58)]
)
def test_counts_of_legal_routes(name, train, count):
    position = bestrun.Position.load(EXAMPLES[name]).with_trains([train])
    problem = position.problem()
    assert listed_routes(position) == count_routes(problem, problem.trains[0]) == count


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("engine", ["search", "cpsat"])
def test_ctrl_c_ends_a_solve_that_would_never_finish(engine):
    assert interrupt(solving_for(1, engine)) == "stopped\n"
