"""Reviewing a whole game."""

import bestrun
from benchmarks.measure import time_each
from tests.support.corpus import CORPUS, needs_corpus


@needs_corpus
def test_review(benchmark, figures):
    timing = time_each(benchmark, bestrun.review, [CORPUS / "games" / "1817" / "15528.json"] * 3)
    assert [len(review.runs) for review in timing.results] == [109] * 3
    figures.at_most("Reviewing a 1,679-action game of 1817, median of 3", 2, timing.median)
