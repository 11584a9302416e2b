"""Halts, the order of payment, a share of each stop and no return: both engines against the oracle."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bestrun
from routes.compile import task
from tests.routes.test_later_kinds import OBJECTIVES, assert_best
from tests.support import naive
from tests.support.strategies import Setup, boards, chance, pick, share_of_examples

HALTS = bestrun.Stops(kinds=["halt"])
CHANGES = st.sampled_from(
    [
        {},
        {},
        {"pays_last": ["halt"]},
        {"must_pay": ["city", "offboard", "town"]},
        {"percent": 50},
        {"small_pays": 0},
    ]
)


@st.composite
def halt_setups(draw):
    hexes, tokens = draw(boards())
    for hex, code in hexes.items():
        is_halt = ("mine", "pass", "offboard")
        hexes[hex] = ";".join("halt" if part.startswith(is_halt) else part for part in code.split(";"))
    rules = [bestrun.StopBonus("halt", HALTS, draw(pick(10, 25)), subsidy=True)]
    rules += [bestrun.NoReturn()] * draw(chance(60))
    rules += [bestrun.Require("two", bestrun.Stops(kinds=["town", "city"]), True, 2)] * draw(chance(20))
    keys = {"small_stops": bestrun.UNLIMITED, "small_pays": 1, "must_pay": ["city", "offboard"]} | draw(
        CHANGES
    )
    sizes = draw(pick((2,), (1, 2), (2, 2), (3,)))
    return Setup(hexes, tokens, [bestrun.Train(f"T{n}", n, pays=n, rules=rules, **keys) for n in sizes], None)


@share_of_examples(0.25)
@given(halt_setups(), OBJECTIVES, pick(task.MAX_LEGS, 0))
def test_the_engines_find_the_naive_best(setup, objective, max_legs):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(task, "MAX_LEGS", max_legs)
        assert_best(setup.position(), objective, ["search", "cpsat"])


def test_the_choices_are_the_naive_ones():
    counts = []

    @share_of_examples(0.25)
    @given(halt_setups(), pick("search", "search", "cpsat"))
    def compare(setup, engine):
        position = setup.position()
        found = bestrun.choices(position, engine=engine)
        expected = sorted([each[:2] for each in naive.choices(position.problem(), {})], reverse=True)
        assert [(run.revenue, run.subsidy) for run in found] == expected
        checked = [bestrun.check(position, run.to_dict()) for run in found]
        assert [(run.revenue, run.subsidy) for run in checked] == expected
        counts.append(len(found))

    compare()
    assert max(counts) > 1


@pytest.mark.parametrize("engine", ["search", "cpsat"])
def test_a_route_may_not_cross_its_own_track_in_a_hex(engine):
    hexes = {
        "B2": "city=revenue:10;path=a:0,b:_0",
        "B4": "path=a:3,b:0;path=a:5,b:2",
        "B6": "town=revenue:20;path=a:3,b:_0;path=a:4,b:_0",
        "C5": "path=a:1,b:2",
        "A3": "city=revenue:40;path=a:5,b:_0",
    }
    board = bestrun.Board.from_hexes("flat", hexes).place_token("B2", "US")
    free, bound = (
        bestrun.Position.from_board(board, "US", [bestrun.Train("3", 3, rules=rules)])
        for rules in ([], [bestrun.NoReturn()])
    )
    crossing = bestrun.solve(free, engine=engine)
    assert (crossing.total, bestrun.solve(bound, engine=engine).total) == (70, 30)
    with pytest.raises(bestrun.IllegalRun, match="comes back to B4"):
        bestrun.check(bound, crossing.to_dict())
