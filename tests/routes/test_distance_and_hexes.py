"""A bonus for distance, a hex that pays once and a bonus for track of one gauge, against the oracle."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bestrun
from bestrun import CrossingBonus, DistanceBonus, HexPaysOnce, Stops, Train
from tests.support import naive
from tests.support.strategies import HEXES, Setup, boards, pick, share_of_examples

RULES = [
    DistanceBonus("distance", 35),
    HexPaysOnce(),
    CrossingBonus("estuary", HEXES, 15, "dual"),
    CrossingBonus("any track", HEXES[:5], 5),
    bestrun.PaysOnly("no towns", Stops(kinds=["city", "offboard", "pass"])),
    bestrun.Subsidy("mines", Stops(kinds=["mine"])),
]


def test_the_engines_find_the_naive_best():
    seen = set()

    @share_of_examples(0.5, least=100)  # so that a route has two stops in one hex
    @given(boards(), st.sets(st.sampled_from(RULES), min_size=3), pick(3, 2, 4), pick(9, 0), pick(1, 2))
    def compare(board, rules, stops, small_stops, count):
        train = Train("X", stops, small_stops, rules=sorted(rules, key=RULES.index))
        position = Setup(*board, [train] * count, None).position()
        expected = naive.best(position.problem())
        for engine in ("search", "cpsat"):
            result = bestrun.solve(position, engine=engine)
            assert (result.revenue, result.subsidy, result.optimal) == (*expected, True), engine
        for route in result.routes:
            seen.update(bonus.name for bonus in route.bonuses)
            if HexPaysOnce() in rules and len({call.hex for call in route.calls}) < len(route.calls):
                seen.add("twice in a hex")

    compare()
    assert seen >= {"distance", "estuary", "twice in a hex"}


@pytest.mark.parametrize("engine", ["search", "cpsat"])
def test_distance_is_from_end_to_end_but_not_from_a_town(engine):
    hexes = {
        "A1": "town=revenue:10;path=a:4,b:_0",
        "A3": "city=revenue:20;path=a:1,b:_0;path=a:4,b:_0",
        "A5": "city=revenue:20;path=a:1,b:_0;path=a:4,b:_0",
        "A7": "city=revenue:20;path=a:1,b:_0;path=a:0,b:_0",
        "B6": "city=revenue:20;path=a:3,b:_0",
    }
    board = bestrun.Board.from_hexes("pointy", hexes).place_token("A5", "US")
    train = Train("4X", 4, 9, rules=[DistanceBonus("distance", 100)])
    result = bestrun.solve(bestrun.Position.from_board(board, "US", [train]), engine=engine)
    assert result.total == 290
    assert [sorted(bonus.hexes) for bonus in result.routes[0].bonuses] == [["A3", "B6"]]


def test_a_train_that_chooses_its_paid_stops_is_refused():
    board = bestrun.Board.from_hexes("flat", {"A1": "city"}).place_token("A1", "US")
    position = bestrun.Position.from_board(board, "US", [Train("2/3", 3, pays=2, rules=[HexPaysOnce()])])
    with pytest.raises(bestrun.BadInput, match="cannot be solved exactly"):
        bestrun.solve(position)
