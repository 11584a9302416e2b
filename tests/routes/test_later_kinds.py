"""Hex trains, locals, ends, conditions and whole-run choices: both engines against the oracle."""

import re
from contextlib import contextmanager

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

import bestrun
from routes.compile import task
from routes.options import Options
from routes.search import listing, quick, rounds
from routes.tradeoffs import Tradeoffs
from tests.support import naive
from tests.support.strategies import HEXES, KINDS, later_setups, pick, several, share_of_examples

OBJECTIVES = pick("total", "total", "revenue")


@contextmanager
def unless_refused():
    try:
        yield
    except bestrun.BadInput as error:
        if not re.search("cannot be (solved|worked out) exactly", str(error)):
            raise
        reject()


def assert_best(position, objective, engines, **terms):
    expected = naive.best(position.problem(), objective, **terms)
    for engine in engines:
        with unless_refused():
            if expected is None:
                with pytest.raises(bestrun.Unreachable):
                    bestrun.solve(position, engine=engine, objective=objective, **terms)
                return None
            result = bestrun.solve(position, engine=engine, objective=objective, **terms)
        assert (result.revenue, result.subsidy, result.optimal, result.gap) == (*expected, True, 0), engine
        assert bestrun.check(position, result.to_dict()).total >= result.total
    return result


def test_the_engines_find_the_naive_best():
    runs = []

    @share_of_examples(2, least=400)  # so that the rarest bonus is drawn
    @given(later_setups(), OBJECTIVES)
    def compare(setup, objective):
        position = setup.position()
        if result := assert_best(position, objective, ["search", "cpsat"]):
            runs.append(result)
            assert bestrun.best_total(position, objective=objective) == result.bound
            if not setup.run_rules:
                assert bestrun.solve(position, objective=objective, time_limit=0).bound >= result.bound

    compare()
    routes = [route for run in runs for route in run.routes]
    assert sum(len(run.routes) > 1 for run in runs) > len(runs) / 5
    assert any(len(route.stops) == 1 for route in routes)
    assert {"mail", "end", "again", "best", "scale", "loss"} <= {
        b.name for route in routes for b in route.bonuses
    }


@given(later_setups(), OBJECTIVES, pick(task.MAX_LEGS, 0))
def test_outlooks_prices_and_parts_of_legs_cut_nothing_off(setup, objective, max_legs):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(listing, "STAGES", ((1, 2), (5, 15), (3, 1 << 62)))
        patch.setattr(quick, "ALLOWANCE", 0)
        patch.setattr(rounds, "FIRST_SIZE", 1)
        patch.setattr(rounds, "CHEAP", 0)
        patch.setattr(task, "MAX_LEGS", max_legs)
        assert_best(setup.position(), objective, ["search"] if max_legs else ["search", "cpsat"])


@share_of_examples(0.4)
@given(later_setups(), OBJECTIVES, pick(*KINDS), pick("search", "cpsat"))
def test_reaching_a_kind_of_stop(setup, objective, kind, engine):
    assert_best(setup.position(), objective, [engine], reaching=kind)


@share_of_examples(0.5)
@given(later_setups(), OBJECTIVES, pick("search", "cpsat"))
def test_fixed_routes(setup, objective, engine):
    with unless_refused():
        alone = bestrun.solve(setup._replace(trains=setup.trains[:1], run_rules=()).position())
    try:
        assert_best(setup.position(), objective, [engine], fixed=alone.routes)
    except bestrun.IllegalRun as complaint:  # the route was found without the rules for a whole run
        if "exclude each other" not in str(complaint):
            raise


def test_a_combination_that_cannot_be_solved_exactly_is_refused_by_name():
    board = bestrun.Board.from_hexes("flat", {"A1": "city=revenue:10"}).place_token("A1", "US")
    rules = [bestrun.ScaleRevenue("half", 50), bestrun.Subsidy("mines", bestrun.Stops(kinds=["mine"]))]
    with pytest.raises(
        bestrun.BadInput, match="the rules 'half' and 'mines' cannot be solved exactly together"
    ):
        bestrun.solve(bestrun.Position.from_board(board, "US", [bestrun.Train("2", 2, rules=rules)]))


@given(later_setups(), st.lists(pick(*KINDS), max_size=2, unique=True), pick("search", "cpsat"))
def test_the_choices_are_the_naive_ones(setup, kinds, engine):
    problem, goals = setup.position().problem(), {kind: bestrun.Stops(kinds=[kind]) for kind in kinds}
    with unless_refused():
        search = Tradeoffs(problem, goals, Options("revenue", engine))
        found = [(run.revenue, run.subsidy, met) for run, met in search.undominated()]
    assert (set(found), len(found), search.proven) == (naive.choices(problem, goals), len(set(found)), True)


@pytest.mark.parametrize("engine", ["search", "cpsat"])
def test_a_local_train_runs_only_at_a_stop_with_track(engine):
    cities = {"A1": "city=revenue:50", "C1": "city=revenue:20;path=a:0,b:_0", "C3": ""}
    board = bestrun.Board.from_hexes("flat", cities).place_token("A1", "US").place_token("C1", "US")
    position = bestrun.Position.from_board(board, "US", [bestrun.Train("L", 1, local=True)])
    assert [route.stops for route in bestrun.solve(position, engine=engine).routes] == [(("C1", 0),)]
    assert naive.best(position.problem(), "total") == (20, 0)
    with pytest.raises(bestrun.IllegalRun, match="A1 has no track"):
        bestrun.check(position, [{"train": 0, "stops": [["A1", 0]], "legs": []}])


def on_a_line(train, rules=()):
    hexes = {
        "A1": "city=revenue:20;path=a:0,b:_0",
        "A3": "path=a:0,b:3",
        "A5": "city=revenue:30;path=a:3,b:_0",
    }
    board = bestrun.Board.from_hexes("flat", hexes).place_token("A1", "US")
    return bestrun.Position.from_board(board, "US", [train], rules=rules)


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize(("toll", "total"), [(-10, 40), (-40, 20)])
def test_a_toll_is_paid_or_avoided(engine, toll, total):
    train = bestrun.Train("2", 2, local=True, rules=[bestrun.CrossingBonus("toll", ["A3"], toll)])
    assert bestrun.solve(on_a_line(train), engine=engine).total == total


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize(
    ("terms", "total"), [({}, 113), ({"multiplied": True}, 126), ({"group": "car"}, 108)]
)
def test_two_improvements_on_one_train(engine, terms, total):
    rules = [
        bestrun.Improvement(name, rules=[bestrun.StopBonus(name, bestrun.Stops(["A5"]), amount)], **terms)
        for name, amount in {"diner": 5, "sleeper": 8}.items()
    ]
    position = on_a_line(bestrun.Train("2", 2, multiplier=2), rules)
    assert bestrun.solve(position, engine=engine).total == total


@given(later_setups(), OBJECTIVES, several(HEXES, 3), pick(0, 1))
def test_free_hexes_and_replaced_rules_give_the_naive_best(setup, objective, free, small_per_stop):
    bonus = bestrun.StopBonus("grain", bestrun.Stops(free), 30)
    trains = [
        bestrun.Train("L", 1, small_stops=1, local=True, rules=[bonus]),
        bestrun.Train("2", 2, rules=[bonus]),
    ]
    cars = (
        bestrun.Improvement("hopper", free_hexes=free, replaces=["grain"], group="car"),
        bestrun.Improvement(
            "Pullman", small_per_stop=small_per_stop, trains=["2"], replaces=["grain"], group="car"
        ),
    )
    position = bestrun.Position.from_board(setup.position().board, "US", trains, rules=cars)
    assert_best(position, objective, ["search", "cpsat"])


@share_of_examples(0.3)
@given(later_setups(), pick(0, 1), pick(1, 2), st.lists(st.sampled_from(HEXES), min_size=3, max_size=3))
def test_a_skipped_stop_a_limit_on_routes_and_a_bonus_for_three_sets(setup, stops, most, hexes):
    first, second, third = (bestrun.Stops([hex, *HEXES[::2]]) for hex in hexes)
    limit = bestrun.Unshared("border", bestrun.Stops(hexes), most)
    bonus = bestrun.RouteBonus("line", first, second, 30, also=[third])
    switcher = bestrun.Improvement("switcher", rules=[bonus], stops=stops, skips=True)
    trains = [bestrun.Train(str(length), length, rules=[limit]) for length in [2] * (most + 1)]
    position = setup._replace(trains=trains, run_rules=(switcher,)).position()
    assert_best(position, "total", ["search", "cpsat"])


def test_a_city_is_skipped_on_a_tile_with_track_that_no_train_can_use():
    hexes = {
        "A1": "city=revenue:20;path=a:0,b:_0",
        "A3": "city=revenue:10;path=a:1,b:2,terminal:1;path=a:3,b:_0;path=a:0,b:_0",
        "A5": "city=revenue:50;path=a:3,b:_0",
    }
    board = bestrun.Board.from_hexes("flat", hexes).place_token("A1", "US").place_token("A3", "THEM")
    switcher = bestrun.Improvement("switcher", skips=True)
    position = bestrun.Position.from_board(board, "US", [bestrun.Train("2", 2)], rules=[switcher])
    assert bestrun.solve(position).total == 70


def test_the_choices_are_refused_where_subsidy_decides_which_train_is_lost():
    board = bestrun.Board.from_hexes("flat", {"A1": "city"}).place_token("A1", "US")
    train = bestrun.Train("2", 2, rules=[bestrun.Subsidy("mines", bestrun.Stops(kinds=["mine"]))])
    position = bestrun.Position.from_board(board, "US", [train] * 2, rules=[bestrun.LoseATrain("war")])
    with pytest.raises(bestrun.BadInput, match="which route is the poorest, for the rule 'war'"):
        bestrun.choices(position)
