"""18NY's rules, against figures worked out by hand and an oracle that tries everything."""

from dataclasses import replace
from itertools import product

import pytest

import bestrun
from tests.support import naive
from tests.titles.test_books_1870_1856_18mex import after, books, by, train

# Toronto (D0) is joined to Niagara Falls directly, and to both that and Buffalo by way of E1.
WEST = {"tiles": ["D2 15 4", "E3 15 1", "D4 15 4", "E5 5 1"], "tokens": ["E3 ERIE"]}
SPRINGFIELD = {"tiles": ["E21 14 1", "E23 9 1", "F22 8 2", "F24 9 1"], "tokens": ["E21 ERIE"]}


def position(trains, **keys):
    return bestrun.Position.from_dict(
        {"title": "18NY", "phase": "4H", "company": "ERIE", "trains": trains, **keys}
    )


def best_by_trying_all(typed):
    """Toronto is the only place with a connection marker on these boards."""
    problem = typed.problem()
    options = []
    for each in problem.trains:
        found = {(0, frozenset(), frozenset())}
        for free in ((), ("E1",), ("E25",)):
            longer = replace(each, hexes=each.hexes + len(free))
            for stops, hexes, track in naive.routes(problem, longer):
                places = frozenset(stop.hex for stop in stops) & {"D0"}
                if set(free) <= set(hexes):
                    found |= {(pay, track, places) for pay, _ in naive.payments(problem, each, stops, hexes)}
        options.append(found)
    totals = []
    for run in product(*options):
        pays, tracks, places = zip(*run, strict=True)
        if sum(map(len, tracks)) == len(frozenset().union(*tracks)):
            totals.append(sum(pays) + 10 * len(frozenset().union(*places)))
    return max(totals)


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize("trains", [["2H"], ["4H"], ["2H", "2H"], ["2H", "4H"]])
@pytest.mark.parametrize(
    "board",
    [
        WEST,
        WEST | {"tokens": ["D4 ERIE"]},
        WEST | {"tokens": ["E5 ERIE"]},
        WEST | {"tokens": ["D2 ERIE"]},
        SPRINGFIELD,
    ],
)
def test_free_edges_and_first_calls_agree_with_the_oracle(board, trains, engine):
    typed = position(trains, **board)
    result = bestrun.solve(typed, engine=engine)
    assert (result.total, result.optimal) == (best_by_trying_all(typed), True)


def test_a_2h_crosses_three_edges_to_springfield():
    assert bestrun.solve(position(["2H"], **SPRINGFIELD)).total == 30 + 40


def test_markers_pay_their_owner_once_and_a_taken_place_pays_no_other():
    def total(*markers):
        return bestrun.solve(position(["2H", "2H"], markers=list(markers), **WEST)).total

    taken = total("D0 connection 8")
    assert total() == total("D0 connection ERIE") == taken + 10
    assert total("D0 connection 8", "G1 coal ERIE", "B12 connection ERIE") == taken + 20


def test_advice_is_not_proven_while_a_takeover_could_raise_the_run():
    with_a_rival = SPRINGFIELD | {"tokens": ["E21 ERIE", "E21 7"]}
    assert not bestrun.advise(position(["2H"], **with_a_rival), plans=1).proven
    assert bestrun.advise(position(["2H"], **SPRINGFIELD), plans=1).proven


def test_a_loan_for_a_train_brings_45_and_lowers_the_price():
    opening = [
        by("a", "bid", corporation="1", price=100),
        by("1", "lay_tile", hex="G19", tile="4-0", rotation=0),
    ]
    snapshot = after("18NY", *opening, by("1", "pass"), by("1", "take_loan"), train("1", "2H-0", 100))
    assert books(snapshot, "1") == (100 - 20 + 45 - 100, 30)
    assert snapshot.companies["1"].loans == 1
