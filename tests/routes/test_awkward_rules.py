"""Boards on which work could explode, or on which the engines and the referee could mean different things."""

import pytest

import bestrun
from bestrun import Board, Position, RouteBonus, Stops, Subsidy, Train
from tests.support.examples import EXAMPLES

ENGINES = ["search", "cpsat"]


def row_of(stops, trains, track="lanes:1"):
    """Stops in a straight line, with a token on the first."""
    paths = ";".join(f"path=a:{edge},b:_0,{each}" for edge in (0, 3) for each in track.split())
    hexes = {hex_at(number): f"{stop};{paths}" for number, stop in enumerate(stops)}
    return Position.from_board(Board.from_hexes("flat", hexes).place_token("A1", "US"), "US", trains)


def hex_at(number):
    return f"A{2 * number + 1}"


def cities(*values):
    return [f"city=revenue:{value}" for value in values]


def hexes(numbers):
    return Stops([hex_at(number) for number in numbers])


@pytest.mark.parametrize("engine", ENGINES)
def test_a_stop_is_reached_even_if_it_is_not_paid(engine):
    position = row_of([*cities(50, 20), "town=revenue:10"], [Train("2/3", 3, pays=2)])
    (route,) = bestrun.solve(position, reaching="town", engine=engine).routes
    assert (route.revenue, [call.paid for call in route.calls if call.kind == "town"]) == (70, [False])


def test_an_express_reaches_a_town_in_1867():
    position = Position.load(EXAMPLES["1867"]).with_trains(["5+5E"])
    results = [bestrun.solve(position, reaching="town", engine=engine) for engine in ENGINES]
    assert results[0].total == results[1].total
    assert any(call.kind == "town" for call in results[0].routes[0].calls)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_most_route_bonuses_with_a_stop_to_reach(engine):
    rules = [RouteBonus(f"bonus {n}", hexes(range(3)), hexes([3 + n % 4]), 5) for n in range(24)]
    stops = [*cities(10, 20, 30, 40, 50, 60, 70), "town=revenue:10"]
    result = bestrun.solve(
        row_of(stops, [Train("4/8", 8, pays=4, rules=rules)]), reaching="town", engine=engine
    )
    assert (result.total, result.optimal) == (10 + 50 + 60 + 70 + 18 * 5, True)


def test_a_long_route_that_skips_stops_for_several_bonuses():
    rules = [
        RouteBonus(f"bonus {n}", hexes(range(n, 12, 4)), hexes(range(12 + n, 24, 4)), 500) for n in range(4)
    ]
    position = row_of(cities(*range(10, 250, 10)), [Train("8/24", 24, pays=8, rules=rules)])
    route = {
        "train": 0,
        "stops": [[hex_at(number), 0] for number in range(24)],
        "legs": [[hex_at(number), hex_at(number + 1)] for number in range(23)],
    }
    best = 10 + 100 + 110 + 120 + 210 + 220 + 230 + 240 + 4 * 500
    assert bestrun.check(position, [route]).total == bestrun.solve(position).total == best


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("track", ["lanes:2", "a_lane:2.0 a_lane:2.1,track:dual"])
def test_a_fixed_route_along_double_track(engine, track):
    position = row_of(cities(*[10] * 40), [Train("D"), Train("3", 3)], track)
    stops, legs = [[hex_at(n), 0] for n in range(40)], [[hex_at(n), hex_at(n + 1)] for n in range(39)]
    result = bestrun.solve(position, fixed=[{"train": 0, "stops": stops, "legs": legs}], engine=engine)
    assert (result.total, result.optimal) == (430, True)


def test_a_fixed_route_leaves_the_lane_that_only_another_train_can_use():
    hexes = {
        "A1": "city=revenue:10;path=a:0,b:_0,a_lane:2.0,track:dual;path=a:0,b:_0,a_lane:2.1",
        "A3": "city=revenue:20;path=a:3,b:_0,a_lane:2.1,track:dual;path=a:3,b:_0,a_lane:2.0",
    }
    board = Board.from_hexes("flat", hexes).place_token("A1", "US")
    position = Position.from_board(board, "US", [Train("2", 2), Train("2n", 2, gauge="narrow")])
    fixed = [{"train": 0, "stops": [["A1", 0], ["A3", 0]], "legs": [["A1", "A3"]]}]
    assert bestrun.solve(position, fixed=fixed).total == 60


def test_check_accepts_the_paid_stops_of_either_objective():
    train = Train("2/3", 3, pays=2, rules=[Subsidy("mines", Stops(kinds=["mine"]))])
    position = row_of(["city=revenue:10", "mine=revenue:60", "city=revenue:30"], [train])
    for objective, figures in (("total", (10, 60)), ("revenue", (40, 0))):
        checked = bestrun.check(position, bestrun.solve(position, objective=objective).to_dict())
        assert (checked.revenue, checked.subsidy, checked.mispriced) == (*figures, ())


def test_a_run_that_is_demanded_may_make_a_loss_by_every_way_of_asking():
    tolled = Train("2", 2, rules=[bestrun.StopBonus("toll", Stops(), -30)])
    board = row_of(cities(10, 20), []).board
    demand = bestrun.OneRoute("demand", [bestrun.Require("demand", hexes([1]), visited=True)])
    position = Position.from_board(board, "US", [tolled], rules=[demand])
    richer = bestrun.TileLay("A3", "city=revenue:40;path=a:3,b:_0", 0)
    assert (bestrun.solve(position).total, bestrun.best_total(position)) == (-30, -30)
    assert bestrun.totals_after(position, [richer]) == [-10]
