"""From data to a refereed, proven result. Each position is solved once, so nothing is remembered."""

import statistics
from functools import partial

import pytest

import bestrun
from benchmarks.measure import Timing, show, time_each
from benchmarks.report import SITE_ROUTER
from tests.support.corpus import REAL, ROOT, TITLES, cases, needs_corpus
from tests.support.examples import EXAMPLES, stated_total

BOARDS = {
    "examples": [EXAMPLES[title] for title in TITLES],
    "own hard boards": sorted((ROOT / "benchmarks/boards").glob("*.toml")),
}


def solve(engine, position):
    if engine == "baseline":
        from benchmarks.baseline import best_total

        return best_total(position)
    result = bestrun.solve(position, engine=engine)
    assert result.optimal
    return result.total


def time_cases(benchmark, engine, listed):
    data = [case["position"] for case in listed]
    for title in {each["title"] for each in data}:
        bestrun.title(title)
    timing = time_each(benchmark, lambda each: solve(engine, bestrun.Position.from_dict(each)), data)
    assert timing.results == [case["best"]["total"] for case in listed]
    return timing


@pytest.mark.parametrize(
    ("boards", "engine"),
    [*(("examples", engine) for engine in ("auto", "cpsat", "baseline")), ("own hard boards", "auto")],
)
def test_own_boards(benchmark, figures, boards, engine):
    positions = [bestrun.Position.load(path) for path in BOARDS[boards]]
    figures.solves[boards, engine] = timing = time_each(benchmark, partial(solve, engine), positions)
    assert timing.results == [stated_total(path) for path in BOARDS[boards]]


@needs_corpus
@pytest.mark.parametrize("engine", ["auto", "search", "cpsat", "baseline"])
@pytest.mark.parametrize("name", REAL)
def test_real(benchmark, figures, name, engine):
    figures.solves[name, engine] = time_cases(benchmark, engine, cases(name))
    if engine == "auto":
        recorded = [case["site_router"]["list_s"] for case in cases(name)]
        figures.solves[name, SITE_ROUTER] = Timing(recorded, [], None)


@needs_corpus
@pytest.mark.parametrize("engine", ["auto", "cpsat", "baseline"])
def test_hard(benchmark, figures, engine):
    figures.solves["hard", engine] = timing = time_cases(benchmark, engine, cases("hard"))
    if engine == "baseline":
        recorded = sum(case["baseline_s"] for case in cases("hard"))
        met = recorded / 2 <= timing.total <= recorded * 2
        figures.target(
            "The baseline's own total on the hard boards",
            f"within 2x of {show(recorded)}",
            show(timing.total),
            met,
        )


@needs_corpus
def test_published_1867(benchmark, figures):
    """The boards take turns, so that a slow moment of the machine falls on all alike."""
    limits = {"GWR": 0.009, "C&O": 0.03, "CNR": 0.05}
    by_id = {case["id"]: case for case in cases("published")}
    listed = [by_id[f"1867/published/bc_{company.replace('&', '')}"] for company in limits]
    timing = time_cases(benchmark, "auto", listed * 199)
    for number, (company, limit) in enumerate(limits.items()):
        median = statistics.median(timing.seconds[number :: len(limits)])
        figures.at_most(f"rusty_train's 1867 board, {company}, median of 199", limit, median)
