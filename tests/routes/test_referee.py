"""An illegal run is refused with the rule that it breaks, and where."""

import pytest

import bestrun
from tests.support.sketch import plain, sketch, under


def route(*legs, train=0, **more):
    """Legs are chains such as "A1-A3", and end at each hex's first stop."""
    chains = [leg.split("-") for leg in legs]
    return {
        "train": train,
        "stops": [[chains[0][0], 0], *([c[-1], 0] for c in chains)],
        "legs": chains,
        **more,
    }


LINE = {"A1": "20*", "A3": "[30]", "A5": "t10", "A7": "40"}, "A1-A3 A3-A5 A5-A7"
FORK = {"C1": "20*", "D2": "40", "C5": "10*"}, "C5-C3-C1 C5-C3-D2"
RING = {"A1": "30*", "A3": "20@E", "B2": "20@E"}, "A1-A3 A3-B2 B2-A1"


@pytest.mark.parametrize(
    ("board", "routes", "complaint"),
    [
        (LINE, [route("A1-A3", "A3-A5")], "runs through A3, which is full"),
        (LINE, [route("A1-A3-A5")], "runs through the city in A3"),
        (LINE, [route("A5-A7")], "none of its stops holds a token of US"),
        (LINE, [route("A1-A5")], "no track runs from the stop in A1 to A5"),
        (LINE, [route("A1-A3"), route("A1-A3")], "runs two routes"),
        (LINE, [route("A1-A3"), route("A3-A1", train=1)], "both use the track between A3 and A1"),
        (LINE, [route("A1-A3", tender=True)], "US has none"),
        (LINE, [{"train": 0, "stops": [["A1", 0]], "legs": []}], "at least two stops"),
        (LINE, [{"train": 0, "stops": [["A1", 0], ["A3", 2]], "legs": [["A1", "A3"]]}], "A3 has no stop 2"),
        (FORK, [route("C1-C3-D2")], "from C1 through C3 to D2 .* reverse"),
        (FORK, [route("C1-C3-C5", "C5-C3-D2")], "twice uses the track between C5 and C3"),
        (RING, [route("A1-A3", "A3-B2", "B2-A1")], "visits A1 twice"),
        (RING, [route("A1-A3", "A3-B2")], r"both A3 and B2, against the rule: one stop of a group \(E\)"),
        (RING, [route("A3-A1", "A1-B2", train=1)], "too long: its stops count 3"),
    ],
)
def test_illegal_runs(board, routes, complaint):
    with pytest.raises(bestrun.IllegalRun, match=complaint):
        bestrun.check(plain(*board, 4, 2), routes)


@pytest.mark.parametrize(
    ("routes", "complaint"),
    [
        ([route("A1-A3", train=5)], "there is no train 5"),
        ([route("A1-Z9")], "unknown hex 'Z9'"),
        ([route("A1-A3") | {"legs": []}], "2 stops take 1 legs"),
        ([route("A1-A3") | {"stop": 1}], "unknown key 'stop'; the nearest is 'stops'"),
        ("A1-A3", "expected a list of routes"),
    ],
)
def test_malformed_runs(routes, complaint):
    with pytest.raises(bestrun.BadInput, match=complaint):
        bestrun.check(plain(*LINE, 4), routes)


def test_a_title_rule_is_named():
    position = under("18ESP", {"C21": "O50", "C23": "20*"}, "C21-C23", ["2", "1+2"], company="MS")
    with pytest.raises(
        bestrun.IllegalRun, match="stops at C21, against the rule: minors may not visit off-boards"
    ):
        bestrun.check(position, [route("C21-C23")])
    with pytest.raises(bestrun.IllegalRun, match="not narrow gauge"):
        bestrun.check(position, [route("C21-C23", train=1)])


def test_only_one_train_takes_the_tender():
    stops = {"F16": "t10", "F18": "t10", "F20": "30*", "F22": "t10", "G23": "t10"}
    position = under("18ESP", stops, "F16-F18 F18-F20 F20-F22 F22-G23", ["2", "2"], tender=True)
    long = [route("F20-F18", "F18-F16"), route("F20-F22", "F22-G23", train=1)]
    assert bestrun.check(position, long[:1]).routes[0].tender
    with pytest.raises(bestrun.IllegalRun, match="too long"):
        bestrun.check(position, long)
    with pytest.raises(bestrun.IllegalRun, match="only one train may"):
        bestrun.check(position, [each | {"tender": True} for each in long])


def test_legs_that_fit_two_lanes_are_read_so_that_the_run_is_legal():
    hexes = {"A1": "city=revenue:20;path=a:0,b:_0,lanes:2", "A3": "city=revenue:30;path=a:3,b:_0,lanes:2"}
    board = bestrun.Board.from_hexes("flat", hexes).place_token("A1", "US")
    position = bestrun.Position.from_board(board, "US", [bestrun.Train("2", 2)] * 3)
    assert bestrun.check(position, [route("A1-A3", train=n) for n in range(2)]).total == 100
    with pytest.raises(bestrun.IllegalRun, match="both use"):
        bestrun.check(position, [route("A1-A3", train=n) for n in range(3)])


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize(("home", "total"), [("A1", 30), ("A3", 60), ("A5", 60)])
def test_terminal_track_only_begins_or_ends_a_route(engine, home, total):
    hexes = {
        "A1": "city=revenue:10;path=a:0,b:_0",
        "A3": "city=revenue:20;path=a:3,b:_0,terminal:1;path=a:0,b:_0",
        "A5": "city=revenue:40;path=a:3,b:_0",
    }
    board = bestrun.Board.from_hexes("flat", hexes).place_token(home, "US")
    position = bestrun.Position.from_board(board, "US", [bestrun.Train("3", 3)])
    assert bestrun.solve(position, engine=engine).total == total
    with pytest.raises(bestrun.IllegalRun, match="A3 is terminal"):
        bestrun.check(position, [route("A1-A3", "A3-A5")])


def test_gauges_must_meet_at_a_side():
    board = sketch({"A1": "20*", "A3": "20"}, "A1-A3").lay("A3", "city=revenue:20;path=a:3,b:_0,track:narrow")
    position = bestrun.Position.from_board(board, "US", [bestrun.Train("2", 2)])
    assert bestrun.solve(position).total == 0
    with pytest.raises(bestrun.IllegalRun, match="do not join between A1 and A3"):
        bestrun.check(position, [route("A1-A3")])
