"""Following exports."""

import json
import tracemalloc

import pytest

import bestrun
from benchmarks.measure import time_each
from tests.support.corpus import needs_corpus
from tests.support.followed import FOLDERS, PATHS, games
from tests.support.logs import export_of

FIRST = [folder for folder in FOLDERS if PATHS[folder].parent.name == "followed"]


def longest_game(folders):
    exports = [json.loads(game.read_text("utf-8")) for folder in folders for game in games(folder)]
    return max(exports, key=lambda export: len(export["actions"]))


@needs_corpus
def test_review_of_the_longest_game(benchmark, figures):
    longest = longest_game(FIRST)
    bestrun.review(longest)
    timing = time_each(benchmark, bestrun.review, [longest] * 3)
    assert timing.results[0].error is None
    work = f"Reviewing a {len(longest['actions']):,}-action game of {longest['title']}, median of 3"
    figures.at_most(work, 1, timing.median)


@needs_corpus
@pytest.mark.parametrize("folders", [FIRST, FOLDERS], ids=["older titles", "all titles"])
def test_forecast_of_the_longest_game(benchmark, figures, folders):
    longest = longest_game(folders)
    works = [
        lambda: bestrun.solve(bestrun.position_at(longest)),
        lambda: bestrun.forecast(bestrun.Snapshot.load(longest)),
    ]
    seconds = time_each(benchmark, lambda work: work(), works * 4).seconds
    ratio = min(seconds[1::2]) / min(seconds[::2])
    work = (
        f"A forecast of a {len(longest['actions']):,}-action game of {longest['title']}, against solving it"
    )
    figures.target(work, "2x", f"{ratio:.1f}x", ratio <= 2)


def test_a_log_ten_times_as_long(benchmark, figures):
    def log(rounds):
        turn = "B&O run; B&O pay; B&O pass; PRR run; PRR pay; PRR pass; player pass;"
        return export_of("1830", "B&O lay J14 57 0; B&O buy 2-0; PRR buy 2-1;" + turn * rounds)

    def peak(export):
        tracemalloc.start()
        bestrun.review(export)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    short, long = log(200), log(2000)
    bestrun.review(short)
    seconds = time_each(benchmark, bestrun.review, [short, long] * 2).seconds
    ratios = {"Time": min(seconds[1::2]) / min(seconds[::2]), "Memory": peak(long) / peak(short)}
    for what, ratio in ratios.items():
        figures.target(f"{what} to review 14,000 actions, against 1,400", "13x", f"{ratio:.1f}x", ratio <= 13)
