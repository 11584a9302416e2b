"""Every result passes its own check at the figures that it states, however early it was cut off."""

from contextlib import contextmanager, suppress
from itertools import count

import pytest
from hypothesis import given

import bestrun
from routes.clock import Clock, OutOfTime
from routes.search import quick
from tests.support.examples import EXAMPLES
from tests.support.sketch import sketch
from tests.support.strategies import later_setups, pick, setups, share_of_examples

MAIL = bestrun.Improvement("mail", rules=[bestrun.EndBonus("mail", bestrun.Stops(), 50, subsidy=True)])
WITH_IMPROVEMENTS = {
    "1822": {"privates": ["P6", "P7"]},
    "1822MX": {},
    "1822NRS": {"privates": ["P6"]},
    "1846": {"privates": ["MAIL"]},
    "18ESP": {"tender": True},
}


@contextmanager
def cut_off_after(looks):
    """Time runs out at that look at the clock, on any machine."""
    looked = count()

    def check(_):
        if next(looked) >= looks:
            raise OutOfTime

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Clock, "check", check)
        yield


def assert_passes(position, result):
    checked = bestrun.check(position, result.to_dict())
    assert (checked.revenue, checked.subsidy, checked.mispriced) == (result.revenue, result.subsidy, ())
    assert result.gap >= 0


def assert_all_pass(position, cuts, **options):
    assert_passes(position, bestrun.solve(position, **options))
    for looks in cuts:
        with cut_off_after(looks), suppress(bestrun.Unreachable):
            assert_passes(position, bestrun.solve(position, time_limit=1000, **options))


@pytest.mark.parametrize("trains", [(2, 3), (3, 2)])
def test_a_cut_off_run_has_the_mail_on_the_train_that_earns_most_by_it(trains):
    board = sketch({"A1": "90", "A3": "20*", "A5": "10", "A7": "30"}, "A1-A3 A3-A5 A5-A7")
    owned = [bestrun.Train(str(length), length) for length in trains]
    position = bestrun.Position.from_board(board, "US", owned, improvement=MAIL)
    with cut_off_after(1):
        result = bestrun.solve(position, time_limit=1000)
    assert (result.revenue, result.subsidy, result.optimal) == (170, 55, False)


def test_a_tied_improvement_goes_where_the_stated_subsidy_puts_it():
    board = sketch({"A1": "40", "A3": "20*", "A5": "40"}, "A1-A3 A3-A5")
    position = bestrun.Position.from_board(board, "US", [bestrun.Train("2", 2)] * 2, improvement=MAIL)
    routes = [
        {"train": train, "revenue": 60, "stops": [["A3", 0], [end, 0]], "legs": [["A3", end]]}
        for train, end in enumerate(["A1", "A5"])
    ]
    for route in routes:
        stated = [each | {"subsidy": 30 * (each is route)} for each in routes]
        assert not bestrun.check(position, stated).mispriced


@share_of_examples(1.5)
@given(
    setups() | later_setups(), pick("total", "revenue"), pick("search", "search", "cpsat"), pick(0, 300_000)
)
def test_on_drawn_boards(setup, objective, engine, allowance):
    with pytest.MonkeyPatch.context() as patch, suppress(bestrun.Unreachable):
        patch.setattr(quick, "ALLOWANCE", allowance)
        try:
            assert_all_pass(setup.position(), (0, 1, 2, 3, 5, 9), objective=objective, engine=engine)
        except bestrun.BadInput as error:
            if "cannot be solved exactly" not in str(error):
                raise


@pytest.mark.parametrize("objective", ["total", "revenue"])
@pytest.mark.parametrize("title", WITH_IMPROVEMENTS)
def test_on_the_examples_with_improvements(title, objective):
    example = bestrun.Position.load(EXAMPLES[title]).to_dict()
    position = bestrun.Position.from_dict(example | WITH_IMPROVEMENTS[title])
    assert any(isinstance(rule, bestrun.Improvement) for rule in position.problem().run_rules)
    assert_all_pass(position, range(6), objective=objective)
    for seconds in (0, 1e-4, 1e-3):
        assert_passes(position, bestrun.solve(position, time_limit=seconds, objective=objective))
