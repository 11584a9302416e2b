"""Single-move advice on the last real position of each title that has a rules layer."""

import pytest

import bestrun
from benchmarks.measure import time_each
from tests.support.corpus import cases, needs_corpus


@needs_corpus
@pytest.mark.parametrize("title", ["1877", "1817", "1817NA", "1817WO", "18ESP"])
def test_advice(benchmark, figures, title):
    import networkx  # noqa: F401  (warm, like the kernels)

    position = bestrun.Position.from_dict(cases(f"real/{title}")[-1]["position"])
    timing = time_each(benchmark, bestrun.advise, [position])
    figures.at_most(
        f"Advice on the last real position of {title} ({len(timing.results[0].moves)} moves)", 2, timing.worst
    )
