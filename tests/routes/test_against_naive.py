"""Both engines against an oracle that tries everything, on drawn boards."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bestrun
from routes.search import listing, rounds
from tests.support import naive
from tests.support.strategies import pick, reordered, setups, share_of_examples

ENGINES = ["search", "cpsat"]
OBJECTIVES = pick("total", "total", "revenue")


def assert_best(setup, objective, engines):
    position = setup.position()
    expected = naive.best(position.problem(), objective)
    for engine in engines:
        result = bestrun.solve(position, engine=engine, objective=objective)
        assert (result.revenue, result.subsidy) == expected, engine
        assert result.optimal
        assert result.gap == 0
        assert bestrun.check(position, result.to_dict()).total >= result.total
    return result


def test_the_engines_find_the_naive_best_on_boards_that_are_not_trivial():
    runs = []

    @share_of_examples(1.5)
    @given(setups(), OBJECTIVES)
    def compare(setup, objective):
        runs.append(assert_best(setup, objective, ENGINES))

    compare()
    calls = [call for run in runs for route in run.routes for call in route.calls]
    assert sum(len(run.routes) > 1 for run in runs) > len(runs) / 4
    assert sum(run.subsidy > 0 for run in runs) > len(runs) / 16
    assert sum(not call.paid for call in calls) > len(runs) / 32


@given(setups(), OBJECTIVES)
def test_outlooks_and_prices_cut_nothing_off(setup, objective):
    """Small boards never need them, so bring them in from the first step."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(listing, "STAGES", ((1, 0), (5, 15)))
        patch.setattr(rounds, "FIRST_SIZE", 1)
        patch.setattr(rounds, "CHEAP", 0)
        assert_best(setup, objective, ["search"])


@share_of_examples(0.4)
@given(setups(), OBJECTIVES)
def test_search_is_exact_with_no_room_for_lists(setup, objective):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rounds, "MOST_CELLS", 1)
        assert_best(setup, objective, ["search"])


@share_of_examples(0.25)
@given(setups(), st.data())
def test_order_of_trains_hexes_and_tokens_changes_nothing(setup, data):
    other = data.draw(reordered(setup))
    assert bestrun.solve(other.position()).total == bestrun.solve(setup.position()).total


@share_of_examples(0.4)
@given(setups())
def test_fixing_a_route_of_the_best_run_loses_nothing(setup):
    position = setup.position()
    best = bestrun.solve(position)
    for engine in ENGINES:
        kept = bestrun.solve(position, fixed=best.routes[:1], engine=engine)
        assert (kept.total, kept.optimal) == (best.total, True), engine
        assert all(route.stops in [other.stops for other in kept.routes] for route in best.routes[:1])
