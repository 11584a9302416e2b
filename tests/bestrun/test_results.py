"""`solve`, `check` and `solve_batch`, and what they return."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice, repeat

import pytest

import bestrun
from bestrun import Board, Position, Stops, Subsidy, Train, check, solve
from tests.support.stored import RUNS, TITLES, fields, figures, position, read, route


def test_a_result():
    start = position("short.toml")
    result = solve(start)
    assert isinstance(result, bestrun.Result)
    assert figures(result) == figures(result.to_dict()) == (60, 60, 0)
    assert fields(result, "optimal bound gap objective reaching") == (True, 60, 0, "total", None)
    assert fields(result.to_dict(), "optimal bound") == (True, 60)
    assert not {"fixed", "reaching"} & set(result.to_dict())
    assert not result.fixed
    assert result.position == start
    assert set(result.idle) == {1 - result.routes[0].train}
    assert "Caracas" in str(result)


def test_a_checked_run_and_its_parts():
    given = route(0, "A1 A3", "A3 A5", "A5 A7 A9") | {"revenue": 1}
    run = check(position("line.toml").with_trains(["2/4"]).place_token("A9"), [given])
    (priced,), (wrong,) = run.routes, run.mispriced
    assert isinstance(run, bestrun.CheckedRun)
    assert isinstance(priced, bestrun.PricedRoute)
    assert figures(run) == figures(run.to_dict()) == (77, 77, 0)
    assert fields(wrong, "train figure stated actual") == (0, "revenue", 1, 77)
    assert fields(priced, "train revenue subsidy improved tender") == (0, 77, 0, False, False)
    assert [list(stop) for stop in priced.stops] == given["stops"]
    assert [list(leg) for leg in priced.legs] == given["legs"]
    assert fields(priced.to_dict(), "train revenue stops legs") == (0, 77, given["stops"], given["legs"])
    assert [fields(call, "hex stop kind paid revenue subsidy") for call in priced.calls] == [
        ("A1", 0, "offboard", True, 40, 0),
        ("A3", 0, "city", False, 0, 0),
        ("A5", 0, "town", False, 0, 0),
        ("A9", 0, "city", True, 30, 0),
    ]
    (extra,) = priced.bonuses
    assert (extra.name, list(extra.hexes), extra.revenue, extra.subsidy) == ("market day", ["A9"], 7, 0)


def test_subsidy_shows_in_calls_bonuses_and_routes():
    run = check(position("line_tender.toml"), read(RUNS / "line_tender.json"))
    hills, coast = run.routes
    assert ("A19", 0, 30) in [fields(call, "hex revenue subsidy") for call in coast.calls]
    assert ("post", 0, 4) in [fields(extra, "name revenue subsidy") for extra in hills.bonuses]
    assert [route["subsidy"] for route in run.to_dict()["routes"]] == [4, 30]
    assert (hills.improved, coast.improved) == (True, False)
    assert sorted(run.goals) == ["harbour", "offboard"]
    assert "Hilltop" in str(run)


def test_check_takes_a_result_in_each_form():
    result = solve(position("line.toml"))
    for routes in (result, result.to_dict(), result.to_dict()["routes"], list(result.routes)):
        assert check(result.position, routes).total == 127


def test_an_illegal_run_differs_from_bad_input():
    start = position("short.toml")
    with pytest.raises(bestrun.IllegalRun):
        check(start, [route(0, "F1 E2"), route(1, "F1 E2")])
    with pytest.raises(bestrun.BadInput):
        check(start, [{"train": "many"}])
    with pytest.raises(TypeError):
        solve(start.board)


@pytest.mark.parametrize("engine", ["auto", "search", "cpsat"])
def test_every_engine_gives_the_same_total(engine):
    result = solve(position("line.toml"), engine=engine, workers=2, time_limit=120)
    assert (result.total, result.optimal) == (127, True)
    assert engine in ("auto", result.engine)


def test_objectives():
    hexes = {
        "A1": "mine=revenue:50;path=a:0,b:_0",
        "A3": "city=revenue:20;path=a:3,b:_0;path=a:_0,b:0",
        "A5": "town=revenue:10;path=a:3,b:_0",
    }
    train = Train("2", 2, rules=[Subsidy("mines", Stops(kinds=["mine"]))])
    start = Position.from_board(Board.from_hexes("flat", hexes).place_token("A3", "VR"), "VR", [train])
    assert figures(solve(start)) == (70, 20, 50)
    assert fields(solve(start, objective="revenue"), "total bound objective") == (30, 30, "revenue")
    assert [result.total for result in bestrun.solve_batch([start], objective="revenue")] == [30]


def test_fixed_routes_are_kept():
    result = solve(position("line.toml"), fixed=[route(1, "A3 A5")])
    assert (result.total, result.optimal, list(result.fixed), result.to_dict()["fixed"]) == (
        90,
        True,
        [1],
        [1],
    )


def test_reaching():
    start = position("line.toml").place_token("A9").with_trains(["2"])
    result = solve(start, reaching="town")
    assert (solve(start).total, result.total, result.bound) == (67, 47, 47)
    assert result.reaching == result.to_dict()["reaching"] == "town"
    with pytest.raises(bestrun.Unreachable):
        solve(start, reaching="harbour")


def test_a_run_becomes_an_action_of_the_site():
    run = check(position("short.toml"), [route(1, "F1 E2")])
    for subject in (run, solve(run.position, fixed=run)):
        action = subject.to_action(["2-4", "2-7"])
        (sent,) = action["routes"]
        assert fields(action, "type entity") == ("run_routes", "CLG")
        assert fields(sent, "train revenue") == ("2-7", 60)
        assert [sorted(leg) for leg in sent["connections"]] == [["E2", "F1"]]


def test_a_batch_keeps_its_order_and_yields_errors():
    start = position("short.toml")
    items = [start, {"title": "no such title"}, position("full.json").to_dict()]
    with ThreadPoolExecutor(2) as pool:
        for executor in (None, pool):
            first, bad, last = bestrun.solve_batch(items, executor, chunk_size=1, window=2, time_limit=120)
            assert (first.total, last.total) == (60, 140)
            assert isinstance(bad, bestrun.BadInput)


def test_a_batch_reads_lazily_and_takes_an_own_title():
    data = {"phase": "1", "company": "X", "trains": ["2"], "tokens": ["A1 X"]}
    source = repeat(data, 5000)
    results = bestrun.solve_batch(source, title=bestrun.load_title(TITLES / "18Post.json"), engine="search")
    assert [next(results).total, *(result.total for result in islice(results, 1))] == [50, 50]
    assert next(source, None) is data
