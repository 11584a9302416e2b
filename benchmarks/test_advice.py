"""Single moves, choices and whole turns, on real positions."""

from dataclasses import replace

import pytest

import bestrun
from benchmarks.measure import time_each
from benchmarks.workloads import WHOLE
from tests.support.corpus import cases, needs_corpus
from tests.support.followed import FOLDERS, followed_runs, games
from titles.model.position import Position
from titles.model.state import START_OF_TURN


@needs_corpus
@pytest.mark.parametrize("title", WHOLE)
def test_advice(benchmark, figures, title):
    import networkx  # noqa: F401  (warm, like the kernels)

    position = bestrun.Position.from_dict(cases(f"real/{title}")[-1]["position"])
    timing = time_each(benchmark, bestrun.advise, [position])
    figures.at_most(
        f"Advice on the last real position of {title} ({len(timing.results[0].moves)} moves)", 2, timing.worst
    )


@needs_corpus
def test_choices(benchmark, figures):
    positions = [bestrun.Position.from_dict(case["position"]) for case in cases("real/18ESP")]
    timing = time_each(benchmark, bestrun.choices, positions)
    figures.at_most(f"The choices of {len(positions)} positions of 18ESP, median", 0.01, timing.median)


def late_positions():
    """Nine tenths of the way through each title's runs, as a turn begins."""
    for folder in FOLDERS:
        runs = max(map(followed_runs, games(folder)), key=len)
        yield Position.of(replace(runs[len(runs) * 9 // 10].position.source, turn=START_OF_TURN, doubts=()))
    for title in WHOLE:
        listed = cases(f"real/{title}")
        yield bestrun.Position.from_dict(listed[len(listed) * 9 // 10]["position"])


@needs_corpus
def test_whole_turns(benchmark, figures):
    positions = list(late_positions())
    timing = time_each(benchmark, lambda position: bestrun.best_turns(position, time_limit=60), positions)
    slowest = timing.results[timing.seconds.index(timing.worst)]
    figures.at_most(
        f"The best turns on a late position of {len(positions)} titles, median", 0.5, timing.median
    )
    which = f"{slowest.now.position.title.name}, {'proven' if slowest.proven else 'not proven'}"
    figures.at_most(f"The same, worst ({which})", 5, timing.worst)
