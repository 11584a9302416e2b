"""Each run of the real games meets the position and the best total that the corpus has for it."""

import pytest

import bestrun
from tests.support.corpus import CORPUS, cases, needs_corpus
from tests.support.traces import GAMES

WITH_POSITIONS = [path for path in GAMES if path.is_relative_to(CORPUS / "games")]

pytestmark = [
    needs_corpus,
    pytest.mark.parametrize("path", WITH_POSITIONS or [None], ids=lambda path: path and path.stem),
]


def test_each_run_meets_the_recorded_position(path):
    review = bestrun.review(path)
    prefix = f"{path.parent.name}/{path.stem}/"
    recorded = {
        int(case["id"][len(prefix) :]): case
        for case in cases(f"real/{path.parent.name}")
        if case["id"].startswith(prefix)
    }
    assert review.error is None
    assert [run.action for run in review.runs] == sorted(recorded)
    for run in review.runs:
        case = recorded[run.action]
        ours = run.best.position
        assert ours == bestrun.Position.from_dict(case["position"]), case["id"]
        assert run.best.total == case["best"]["total"]
        if "played" in case:
            assert (run.played, run.note) == (
                sum(route["revenue"] + route.get("subsidy", 0) for route in case["played"]),
                None,
            )
    assert [run.action for run in review.runs if run.note] == ([309] if "second_eight" in path.stem else [])
    assert bestrun.position_at(path, review.runs[2].action) == review.runs[2].best.position
