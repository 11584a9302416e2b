"""Trains and rules as objects, on one line of track with the company's token in A3."""

import pytest

import bestrun
from bestrun import (
    AtMostOne,
    CrossingBonus,
    Forbid,
    Improvement,
    NeedsToken,
    OnePerHex,
    Require,
    RouteBonus,
    StopBonus,
    Stops,
    Subsidy,
    Train,
)

HEXES = {
    "A1": "offboard=revenue:yellow_40|diesel_90;path=a:0,b:_0",
    "A3": "city=revenue:20;path=a:3,b:_0;path=a:_0,b:0",
    "A5": "town=revenue:10;path=a:3,b:_0;path=a:_0,b:0",
    "A7": "path=a:3,b:0",
    "A9": "city=revenue:30;halt=revenue:5;path=a:3,b:_0;path=a:_0,b:_1",
}
TOWNS, CITIES, WEST, EAST = Stops(kinds=["town"]), Stops(kinds=["city"]), Stops(["A1"]), Stops(["A9"])


def solve(*trains, improvement=None):
    board = bestrun.Board.from_hexes("flat", HEXES).place_token("A3", "VR")
    return bestrun.solve(bestrun.Position.from_board(board, "VR", trains, improvement=improvement))


@pytest.mark.parametrize(
    ("keywords", "total"),
    [
        ({}, 105),
        ({"stops": bestrun.UNLIMITED}, 105),
        ({"stops": 2}, 60),
        ({"stops": 3, "small_stops": 1}, 100),
        ({"stops": 3, "small_stops": 1, "small": ["halt"]}, 70),
        ({"pays": 3}, 90),
        ({"pays": 3, "small_pays": 1}, 100),
        ({"pays": 4, "most_small_paid": 0}, 90),
        ({"pays": 2, "unpaid_token": True}, 70),
        ({"pays": 3, "must_pay": ["town"]}, 70),
        ({"gauge": "broad"}, 105),
        ({"gauge": "narrow"}, 0),
        ({"multiplier": 2}, 210),
        ({"column": "diesel"}, 155),
        ({"multiplier": 2, "rules": [StopBonus("b", TOWNS, 1), CrossingBonus("c", ["A7"], 2)]}, 213),
        ({"multiplier": 2, "rules": [RouteBonus("b", WEST, EAST, 1)]}, 211),
        ({"pays": 3, "rules": [StopBonus("b", TOWNS, 1)]}, 90),
        ({"pays": 3, "rules": [StopBonus("b", TOWNS, 1, visited=True)]}, 91),
    ],
)
def test_a_train(keywords, total):
    assert solve(Train("T", **keywords)).total == total


@pytest.mark.parametrize(
    ("rule", "revenue", "subsidy"),
    [
        (StopBonus("r", CITIES, 1), 107, 0),
        (StopBonus("r", Stops(tokened=False), 1), 110, 0),
        (StopBonus("r", Stops(tokened=True), 1), 106, 0),
        (StopBonus("r", Stops(["A9"], ["halt"]), 1, subsidy=True), 105, 1),
        (CrossingBonus("r", ["A5", "A7"], 1), 107, 0),
        (RouteBonus("r", CITIES, amount=1), 106, 0),
        (RouteBonus("r", WEST, EAST, 1, {"A1": 2, "A9": 4}), 112, 0),
        (RouteBonus("r", WEST, Stops(kinds=["mine"]), 1), 105, 0),
        (Subsidy("r", TOWNS), 95, 10),
        (Forbid("r", WEST), 65, 0),
        (AtMostOne("r", CITIES), 70, 0),
        (OnePerHex("r"), 100, 0),
        (OnePerHex("r", ["A9"]), 105, 0),
        (Require("r", TOWNS), 105, 0),
        (Require("r", Stops(kinds=["mine"])), 0, 0),
        (NeedsToken("r", CITIES), 105, 0),
        (NeedsToken("r", EAST), 0, 0),
    ],
)
def test_a_rule(rule, revenue, subsidy):
    result = solve(Train("T", rules=[rule]))
    assert (result.revenue, result.subsidy) == (revenue, subsidy)


@pytest.mark.parametrize(
    ("improvement", "total", "tender"),
    [
        (Improvement("tender", 1), 120, True),
        (Improvement("mail", rules=[StopBonus("mail", TOWNS, 1)]), 91, False),
    ],
)
def test_an_improvement_goes_to_one_train(improvement, total, tender):
    result = solve(Train("2", 2), Train("2", 2), improvement=improvement)
    assert result.total == total
    assert [route.tender for route in result.routes if route.improved] == [tender]
