"""Solving every run of the real games of the titles that have no file of positions."""

import pytest

import bestrun
from benchmarks.measure import time_each
from tests.support.corpus import TITLES, needs_corpus
from tests.support.followed import FOLDERS, PATHS, PLAYED_FOLDERS, followed_runs, games

LAST = {"1858", "1858Switzerland", "1860", "1862", "1877StockholmTramways", "1880", "18CZ", "18EU", "18GB"}
MORE = {folder for folder in FOLDERS + PLAYED_FOLDERS if PATHS[folder].parent.name == "more"}

GROUPS = {
    "the classics and the 1822 family": (set(FOLDERS) - MORE - set(TITLES), {"median": 0.0005, "worst": 0.5}),
    "18USA and the other variants": (MORE - LAST, {"median": 0.001, "worst": 1}),
    "1860, 1862, 18GB and six more": (MORE & LAST, {"median": 0.02, "p99": 2, "worst": 30}),
}
"""Each group of titles has its targets, in seconds."""


@needs_corpus
@pytest.mark.parametrize("group", GROUPS, ids=["classics", "variants", "joined, with cpsat"])
def test_real_runs(benchmark, figures, group):
    folders, targets = GROUPS[group]
    runs = [run for folder in sorted(folders) for game in games(folder) for run in followed_runs(game)]
    positions = [bestrun.Position.from_dict(run.position.to_dict()) for run in runs]
    timing = time_each(benchmark, bestrun.solve, positions)
    assert all(result.optimal or result.doubts for result in timing.results)
    slowest = positions[timing.seconds.index(timing.worst)].title.name
    for measure, limit in targets.items():
        work = f"Solving {len(runs):,} runs of {group}, {measure}"
        figures.at_most(
            f"{work} ({slowest})" if measure == "worst" else work, limit, getattr(timing, measure)
        )
