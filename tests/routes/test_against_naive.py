"""Both engines against an oracle that tries everything, on drawn boards."""

from contextlib import suppress
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bestrun
from routes.compile import task
from routes.search import listing, quick, rounds
from tests.support import naive
from tests.support.strategies import (
    EDGE_PAIRS,
    HEXES,
    KINDS,
    STOP_SETS,
    TILES,
    chance,
    pick,
    reordered,
    setups,
    several,
    share_of_examples,
)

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
    assert bestrun.best_total(position, objective=objective) == result.bound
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
def test_completion_bounds_and_prices_cut_nothing_off(setup, objective):
    """Small boards never need them, so bring them in from the first step."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(listing, "STAGES", ((1, 2), (5, 15), (3, 1 << 62)))
        patch.setattr(quick, "ALLOWANCE", 0)
        patch.setattr(rounds, "FIRST_SIZE", 1)
        patch.setattr(rounds, "CHEAP", 0)
        assert_best(setup, objective, ["search"])


@share_of_examples(0.4)
@given(setups(), OBJECTIVES)
def test_search_is_exact_with_no_room_for_lists(setup, objective):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(quick, "ALLOWANCE", 0)
        patch.setattr(rounds, "MAX_CELLS", 1)
        assert_best(setup, objective, ["search"])


@share_of_examples(0.5)
@given(setups(), OBJECTIVES, pick(0, 1, quick.ALLOWANCE))
def test_the_engines_are_exact_with_no_room_for_whole_legs(setup, objective, allowance):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(task, "MAX_LEGS", 0)
        patch.setattr(quick, "ALLOWANCE", allowance)
        patch.setattr(listing, "STAGES", ((1, 2), (5, 15), (3, 1 << 62)))
        assert_best(setup, objective, ENGINES)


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


def some_legal_run(setup, data):
    """The best run for other fares, which is legal for these, and seldom their best."""
    doubled = bestrun.StopBonus("lure", data.draw(STOP_SETS), 100, visited=True)
    lured = setup._replace(trains=[train.with_rules([doubled]) for train in setup.trains], improvement=None)
    return bestrun.solve(lured.position()).routes


@share_of_examples(0.5)
@given(setups(), OBJECTIVES, pick(*KINDS), pick(*ENGINES))
def test_reaching_a_kind_of_stop(setup, objective, kind, engine):
    position = setup.position()
    expected = naive.best(position.problem(), objective, reaching=kind)
    if expected is None:
        with pytest.raises(bestrun.Unreachable, match="no legal run"):
            bestrun.solve(position, objective=objective, reaching=kind, engine=engine)
        return
    result = bestrun.solve(position, objective=objective, reaching=kind, engine=engine)
    assert (result.revenue, result.subsidy, result.optimal) == (*expected, True)
    assert any(call.kind == kind for route in result.routes for call in route.calls)


@share_of_examples(0.5)
@given(setups(), OBJECTIVES, pick(*ENGINES), st.data())
def test_fixed_routes(setup, objective, engine, data):
    position, fixed = setup.position(), some_legal_run(setup, data)[:1]
    result = bestrun.solve(position, objective=objective, fixed=fixed, engine=engine)
    expected = naive.best(position.problem(), objective, fixed=fixed)
    assert (result.revenue, result.subsidy, result.optimal) == (*expected, True)


@share_of_examples(0.3)
@given(setups(), OBJECTIVES, pick(*ENGINES), st.data())
def test_a_run_to_beat(setup, objective, engine, data):
    position, start = setup.position(), some_legal_run(setup, data)
    result = bestrun.solve(position, objective=objective, start=start, engine=engine)
    assert (result.revenue, result.subsidy, result.optimal) == (
        *naive.best(position.problem(), objective),
        True,
    )
    hurried = bestrun.solve(position, start=start, time_limit=0, engine=engine)
    assert hurried.total == bestrun.check(position, start).total


@share_of_examples(0.4)
@given(setups(), st.data())
def test_totals_after_more_track_or_another_tile(setup, data):
    position, lays = setup.position(), []
    for hex in data.draw(several(HEXES, 3)):
        ends = data.draw(EDGE_PAIRS)
        more_track = f"{setup.hexes[hex]};path=a:{ends[0]},b:{ends[1]}".lstrip(";")
        lays.append(bestrun.TileLay(hex, data.draw(TILES) if data.draw(chance(25)) else more_track, 0))
    lays = [lay for lay in lays if can_lay(position, lay)]
    options = [*([lay] for lay in lays), lays]
    expected = [sum(naive.best(reduce(bestrun.Position.lay, each, position).problem())) for each in options]
    assert bestrun.totals_after(position, options) == expected


def can_lay(position, lay):
    with suppress(bestrun.BadInput):
        return bool(position.lay(lay))
    return False
