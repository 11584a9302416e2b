"""Single moves, choices and whole turns, on real positions."""

from itertools import islice

import pytest

import bestrun
from benchmarks.measure import time_each
from benchmarks.workloads import WHOLE
from tests.support.corpus import CORPUS, ROOT, cases, needs_corpus
from tests.support.played_turns import REAL_GAMES, each_turn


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
    """Return for each title a turn 85% of the way through a real game, or else its example."""
    if not CORPUS.is_dir():
        return [bestrun.Position.load(path) for path in sorted((ROOT / "examples").glob("1*.toml"))]
    longest = {}
    for game in sorted(REAL_GAMES, key=lambda game: game.stat().st_size):
        longest[game.parent.name] = game
    return [turn.start for game in longest.values() for turn in islice(each_turn(game, since=0.85), 1)]


def test_whole_turns(benchmark, figures):
    bestrun.warm_up()
    positions = late_positions()
    timing = time_each(benchmark, lambda position: bestrun.best_turns(position, time_limit=60), positions)
    assert not any(advice.cut_short for advice in timing.results)
    slowest = timing.results[timing.seconds.index(timing.worst)]
    figures.at_most(
        f"The best three plans for a late turn of {len(positions)} titles, median", 0.05, timing.median
    )
    figures.at_most(f"The same, worst ({slowest.now.position.title.name})", 3, timing.worst)
