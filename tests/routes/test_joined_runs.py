"""Worked examples of the words that join routes, from a title's file to its report, picture and actions."""

import subprocess
import sys
from dataclasses import replace
from itertools import count, pairwise
from xml.etree import ElementTree

import pytest

import bestrun
from bestrun.render.symbols import ROUTE_COLORS
from routes.clock import Clock, OutOfTime
from routes.joined import catalogue, pooled
from tests.support.examples import EXAMPLES
from tests.support.sketch import sketch

TRAINS = {
    "2": {"stops": 2},
    "3": {"stops": 3},
    "P": {"stops": 1},
    "2E": {"stops": 2, "small_stops": "any"},
    "2/3E": {"stops": 3, "small_stops": "any", "pays": 2},
    "2L": {"stops": 2, "small_stops": "any"},
    **{f"{edges}F": {"hexes": edges} for edges in (1, 2, 6)},
}
LINKED = [{"rule": "home"}, {"rule": "meeting"}, {"rule": "one_pass", "name": "pass"}]
POOLED = [
    {"rule": "shared_track"},
    {"rule": "paid_once"},
    {"rule": "pays_only", "stops": {"kinds": ["city", "offboard"]}, "when": {"trains": "2E 2/3E"}},
    {"rule": "covered_hexes", "name": "local", "trains": "2L", "amount": 10, "subsidy": True},
    {"rule": "chains", "name": "freight", "trains": "1F 2F 6F", "short": "1F 2F", "per_hex": 20},
]
RIDER = [{"rule": "rider", "trains": "P", "stops": {"kinds": ["city", "offboard"]}}]
LATE_1862 = EXAMPLES["1862"]


def position(rules, stops, tracks, trains):
    board = sketch(stops, tracks)
    data = {"name": "Joined", "layout": "flat", "hexes": dict.fromkeys(board.tiles, "city"), "rules": rules}
    data |= {"phases": {"1": {"colors": ["yellow", "green"]}}, "trains": TRAINS}
    data |= {"companies": {"US": {"home": next(iter(stops))}, "THEM": {}}}
    title = replace(bestrun.load_title(data), map=board.map)
    return bestrun.Position.from_dict({"company": "US", "phase": "1", "trains": trains}, title).with_board(
        board
    )


def routes(*lines):
    """Routes for the trains in order, each through neighbouring hexes that all have a stop."""
    hexes = [line.split("-") for line in lines]
    return [
        {
            "train": train,
            "stops": [[hex, 0] for hex in own],
            "legs": list(map(list, pairwise(own))),
        }
        for train, own in enumerate(hexes)
    ]


def solved(position):
    """The best run, once its actions are seen to earn just what they state."""
    result = bestrun.solve(position)
    checked = bestrun.check(position, result.to_actions())
    assert (result.optimal, checked.total, checked.mispriced) == (True, result.total, ())
    return result


def listed(result):
    return [(route["train"], route["revenue"]) for route in result.to_action()["routes"]]


ROW = ({"A1": "10*", "A3": "20", "A5": "30*", "A7": "90"}, "A1-A3 A3-A5 A5-A7")


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (("A1-A3", "A5-A7"), "no common stops join .* rule: meeting"),
        (("A5-A7",), "no route meets the rule: home"),
    ],
)
def test_routes_must_meet_and_visit_the_home(lines, complaint):
    with pytest.raises(bestrun.IllegalRun, match=complaint):
        bestrun.check(position(LINKED, *ROW, "2 2"), routes(*lines))


def test_the_best_run_gives_up_the_richest_route_to_meet():
    result = solved(position(LINKED, *ROW, "2 2"))
    assert result.total == 30 + 50
    assert "The 2-train no. 1 meets the 2-train no. 2 at A3." in str(result)


def test_fixed_routes_that_no_run_completes_are_named_as_the_reason():
    with pytest.raises(bestrun.Unreachable, match="no legal run keeps the fixed routes"):
        bestrun.solve(position(LINKED, *ROW, "2"), fixed=routes("A5-A7"))


def test_running_nothing_needs_no_home():
    assert bestrun.check(position(LINKED, *ROW, "2"), []).total == 0


def test_only_one_route_passes_a_full_city():
    stops = {"B4": "10*", "B2": "[20]", "A1": "50", "B6": "[30]", "A7": "60"}
    both = position(LINKED, stops, "B4-B2 B2-A1 B4-B6 B6-A7", "3 3")
    assert solved(both).total == 100 + 30
    assert "with the pass: 100" in str(solved(both))
    with pytest.raises(bestrun.IllegalRun, match="blocks the way"):
        bestrun.check(both, routes("B4-B2-A1", "B4-B6-A7"))


def test_a_rider_changes_the_best_route():
    stops, tracks = {"A1": "50*", "A3": "50", "C1": "20*", "C3": "70"}, "A1-A3 C1-C3"
    assert solved(position(RIDER, stops, tracks, "2")).total == 100
    result = solved(position(RIDER, stops, tracks, "P 2"))
    assert listed(result) == [("2-0", 90), ("P-0", 70)]
    assert "The P-train rides with the 2-train to C3." in str(result)
    with pytest.raises(bestrun.IllegalRun, match="no other route visits its stop in C3"):
        bestrun.check(result.position, routes("C3", "A1-A3"))


def compass(first, second):
    sides = {"first": {"hexes": first}, "second": {"hexes": second}}
    return [
        {"rule": "group_bonus", "name": "coast to coast", "by_color": {"yellow": 10, "green": 20}} | sides
    ]


def test_a_group_is_listed_so_that_each_route_meets_an_earlier_one():
    line = position(compass("A1", "A7"), *ROW, "2 2 2")
    run = bestrun.check(line, routes("A1-A3", "A5-A7", "A3-A5"))
    assert listed(run) == [("2-0", 30 + 20), ("2-2", 50), ("2-1", 120)]
    assert "Enter the routes in this order: 2-train no. 1, 2-train no. 3, 2-train no. 2." in str(run)


def test_a_recorded_group_earns_what_its_order_gave_it():
    line = position(compass("A1", "A7"), *ROW, "2 2 2")
    stated = zip(routes("A1-A3", "A5-A7", "A3-A5"), (30, 120, 50), strict=True)
    assert bestrun.check(line, [route | {"revenue": revenue} for route, revenue in stated]).total == 200


def test_routes_make_no_group_at_an_offboard():
    apart = position(compass("A1", "A5"), {"A1": "10*", "A3": "O20", "A5": "30*"}, "A1-A3 A3-A5", "2 2")
    assert solved(apart).total == 80


TOWN_BETWEEN = ({"A1": "30*", "A3": "t20", "A5": "40"}, "A1-A3 A3-A5")


def test_a_stop_is_credited_to_the_first_route_that_counts_it():
    shared = position(POOLED, *TOWN_BETWEEN, "2E 2L")
    run = bestrun.check(shared, routes("A1-A3-A5", "A1-A3-A5"))
    assert [(route.revenue, route.subsidy) for route in run.routes] == [(70, 0), (20, 30)]
    assert str(run).count("paid to the 2E-train") == 2
    assert solved(shared).total == 120
    express, local = routes("A1-A3-A5", "A1-A3-A5")
    local_first = bestrun.check(shared, [local | {"revenue": 90}, express | {"revenue": 0}])
    assert (local_first.mispriced, listed(local_first)) == ((), [("2L-0", 90), ("2E-0", 0)])


def test_a_train_drops_the_stop_that_another_earns():
    row = position(POOLED, {"A1": "90*", "A3": "20", "A5": "30"}, "A1-A3 A3-A5", "2E 2/3E")
    assert bestrun.check(row, routes("A1-A3", "A1-A3-A5")).total == 140


def test_a_route_is_found_that_meets_though_a_richer_one_counts_the_same_stops():
    stops = {"A1": "10*", "A3": "10", "A5": "50*", "A7": "50", "A9": "t10", "A11": "90"}
    rules = [*POOLED, *LINKED[:2], {"rule": "ends_at", "stops": {"kinds": ["city"]}}]
    row = position(rules, stops, "A1-A3 A3-A5 A5-A7 A7-A9 A9-A11", "2E 2/3E")
    assert solved(row).total == 120


def test_shared_track_is_drawn_side_by_side():
    shared = position(POOLED, *TOWN_BETWEEN, "2E 2L")
    picture = ElementTree.fromstring(bestrun.draw(bestrun.check(shared, routes("A1-A3-A5", "A5-A3-A1"))))
    across = []
    for color in ROUTE_COLORS[:2]:
        lines = [
            each for each in picture.iter() if each.get("stroke") == color and each.get("stroke-width") == "7"
        ]
        assert len(lines) == 4
        across.append({float(line.get("d")[1:].split(",")[0]) for line in lines})
    assert sorted(map(sorted, across)) == [[-3.5], [3.5]]


def test_freight_routes_fuse_and_leave_their_joint_to_others():
    stops, tracks = {"A1": "20*", "A3": "50*", "A5": "O100"}, "A1-A3 A3-A5"
    run = bestrun.check(position(POOLED, stops, tracks, "1F 1F"), routes("A1-A3", "A3-A5"))
    assert run.total == 20 + 100 + 20
    assert "fused at A3, runs from A1 to A5: freight, 1 hex at 20." in str(run)
    assert solved(position(POOLED, stops, tracks, "1F 1F 2E")).total == 190


def test_short_freight_trains_make_one_chain():
    with pytest.raises(bestrun.IllegalRun, match="no legal chains, against the rule: freight"):
        bestrun.check(position(POOLED, *ROW, "1F 1F"), routes("A1-A3", "A5-A7"))
    assert bestrun.check(position(POOLED, *ROW, "6F 6F"), routes("A1-A3", "A5-A7")).total == 150


@pytest.mark.parametrize("first", ["A1-A3", "A3-A1"])
def test_a_ring_is_listed_from_the_stop_that_it_earns(first):
    run = bestrun.check(position(POOLED, *ROW, "6F 6F"), routes(first, "A1-A3"))
    assert (run.total, run.to_action()["routes"][0]["hexes"]) == (20, ["A3", "A1"])


def test_the_order_decides_which_two_of_three_routes_fuse():
    stops = {"B4": "10*", "B2": "20", "B6": "30", "A3": "40"}
    star = position(POOLED, stops, "B4-B2 B4-B6 B4-A3", "6F 6F 6F")
    run = bestrun.check(star, routes("B4-B2", "B4-A3", "B4-B6"))
    assert listed(run) == [("6F-0", 20 + 20), ("6F-2", 30), ("6F-1", 10 + 40)]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ([{"rule": "paid_once"}], "no two routes use the same track"),
        ([POOLED[0], POOLED[3]], "needs the rule that a stop is paid once"),
        ([*POOLED, {"rule": "multiply", "amount": 2}], "multiplier"),
        ([*POOLED, {"rule": "stop_bonus", "name": "mail", "stops": {}, "amount": 10}], "mail"),
        ([*POOLED, {"rule": "one_pass"}], "one pass"),
    ],
)
def test_what_cannot_be_pooled_is_refused_by_name(rules, words):
    with pytest.raises(bestrun.BadInput, match=words):
        bestrun.solve(position(rules, *ROW, "2 2"))


def test_too_many_routes_to_list_prove_nothing(monkeypatch):
    monkeypatch.setattr(catalogue, "SIZES", (2,))
    result = bestrun.solve(position(POOLED, *ROW, "3 3"))
    assert not result.optimal
    assert 0 < result.total <= 150 <= result.bound
    with pytest.raises(bestrun.BadInput, match="too many routes for a proof"):
        bestrun.best_total(result.position)


def test_the_search_alone_solves_them():
    program = (
        "import sys; from tests.routes.test_joined_runs import *;"
        "print(solved(position(POOLED + LINKED[:2], *ROW, '2E 1F')).total, 'ortools' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split()[1] == "False"


def late_1862(trains):
    return bestrun.Position.load(LATE_1862).with_trains(trains.split())


@pytest.mark.parametrize("trains", ["2/3E 3F", "4/5E 3L 9F", "1F 2F 3F 6F"])
def test_both_engines_agree_on_a_real_board(trains):
    position = late_1862(trains)
    assert solved(position).total == bestrun.solve(position, engine="cpsat", time_limit=60).total


def test_a_solve_that_is_cut_short_anywhere_has_a_legal_run_and_a_true_bound(monkeypatch):
    position = late_1862("4/5E 3L 2F 9F")
    best = bestrun.best_total(position)
    for allowed in (1, 5, 9, 14, 25):
        looks = count()

        def check(clock, looks=looks, allowed=allowed):
            if next(looks) >= allowed:
                raise OutOfTime

        monkeypatch.setattr(Clock, "check", check)
        result = bestrun.solve(position)
        assert bestrun.check(position, result.routes).total == result.total <= best <= result.bound
        assert result.optimal == (result.bound == result.total)
    assert result.total > 0


def test_time_can_run_out_while_chains_are_laid_out(monkeypatch):
    listed_layouts = []

    def layouts(*arguments, every=pooled.layouts):
        for layout in every(*arguments):
            listed_layouts.append(layout)
            yield layout

    def check(clock):
        if listed_layouts:
            raise OutOfTime

    position = late_1862("6F 7F 8F 9F")
    best = bestrun.best_total(position)
    monkeypatch.setattr(pooled, "layouts", layouts)
    monkeypatch.setattr(Clock, "check", check)
    result = bestrun.solve(position)
    assert (len(listed_layouts), result.optimal) == (1, False)
    assert result.bound >= best


def test_what_ifs_are_priced_as_joined_runs():
    position = late_1862("2E 3L")
    lays = [move for move in bestrun.Snapshot.load(LATE_1862).moves() if move.kind == "tile"][::4]
    expected = [bestrun.solve(position.lay(lay.hex, lay.tile, lay.rotation)).total for lay in lays]
    assert bestrun.totals_after(position, [[lay] for lay in lays]) == expected
    assert len(set(expected)) > 1
