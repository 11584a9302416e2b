"""Small boards on which other route finders go wrong. `support.sketch` explains the notation."""

from dataclasses import replace
from itertools import permutations

import pytest

import bestrun
from hexgrid.coordinates import across, locate
from tests.support import naive
from tests.support.meshes import mesh
from tests.support.sketch import name_of, plain, sketch, under
from titles.formats.title_rules import NeedsTokenRule


@pytest.fixture(params=["search", "cpsat"])
def solve(request):
    def solve_with_engine(position, **options):
        result = bestrun.solve(position, engine=request.param, **options)
        assert result.optimal
        return result

    return solve_with_engine


def around(hex, edge, layout="flat", steps=1):
    point = locate(hex, layout)
    for _ in range(steps):
        point = across(point, edge % 6, layout)
    return name_of(point, layout)


# A legal path is never found


@pytest.mark.parametrize("turn", range(6))
@pytest.mark.parametrize("side", [1, -1])
def test_parallel_lines_with_a_mine_on_one(solve, turn, side):
    a, b, mine = "F13", around("F13", turn, "pointy"), around("F13", turn + side, "pointy")
    stops, markers = {a: "30*", b: "30"}, [f"{mine} mine"]
    tracks = f"{a}-{b} {a}-{mine}-{b}"
    assert solve(under("1817", stops, tracks, ["2"], markers=markers)).total == 70
    assert solve(under("1817", stops, tracks, ["2", "2"], markers=markers)).total == 130
    far = around("F13", turn, "pointy", steps=2)
    for trains in (["2"], ["2", "2"]):
        merged = under("1817", {a: "30*", b: "J", far: "30"}, f"{tracks} {b}-{far}", trains, markers=markers)
        assert solve(merged).total == 70


def test_one_hex_twice(solve):
    stops = {"D6": "20*", "E3": "30", "C5": "t10"}
    board = sketch(stops, "D6-E5-D4-C5 C5-C7-D8-E7-E5-E3")
    tile_43 = bestrun.title("1830").tile("43")
    position = bestrun.Position.from_board(board.lay("E5", tile_43), "US", [bestrun.Train("3", 3)])
    assert solve(position).total == 60


def test_one_junction_twice(solve):
    stops = {"E5": "J", "E7": "30*", "E3": "40", "D2": "20"}
    assert solve(plain(stops, "E7-E5 E3-E5 E5-D6-C5-C3-D2 D2-E1-F2-F4-E5", 3)).total == 90


@pytest.mark.parametrize(("more", "loop"), [({}, "F13-G12-G14-F13"), ({"G14": "J"}, "F13-G12-G14 G14-F13")])
def test_one_leg_may_not_cross_a_junction_twice_even_for_a_mine(solve, more, loop):
    stops = {"F13": "J", "F11": "30*", "F15": "40"} | more
    assert solve(under("1817", stops, f"F11-F13 F15-F13 {loop}", ["2"], markers=["G12 mine"])).total == 70


@pytest.mark.parametrize(
    ("home", "last", "train"),
    [
        ("city=revenue:10,visit_cost:0", "town=revenue:10,visit_cost:0", bestrun.Train("1", 1)),
        ("city=revenue:10", "town=revenue:10", bestrun.Train("1+9", 1, 9, small=["city", "town"])),
    ],
)
def test_a_home_that_takes_no_place_lets_the_route_go_further(solve, home, last, train):
    hexes = {
        "A1": f"{home};path=a:0,b:_0",
        "A3": "pass=revenue:20;path=a:0,b:_0;path=a:3,b:_0",
        "A5": f"{last};path=a:3,b:_0",
    }
    board = bestrun.Board.from_hexes("flat", hexes).place_token("A1", "US")
    assert solve(bestrun.Position.from_board(board, "US", [train])).total == 40


def test_a_town_at_both_ends(solve):
    assert solve(plain({"A1": "t10", "A3": "20*", "A5": "t10"}, "A1-A3 A3-A5", 3)).total == 40


def test_several_tokens_on_one_route(solve):
    position = plain({"A1": "10*", "A3": "20*", "A5": "30*", "A7": "40"}, "A1-A3 A3-A5 A5-A7", 4)
    assert solve(position).total == 100
    assert naive.count_routes(position.problem(), position.problem().trains[0]) == 6


# Track used twice, or reversing


def test_a_fork_carries_one_train(solve):
    assert solve(plain({"C5": "30*", "C1": "20", "D2": "40"}, "C5-C3-C1 C5-C3-D2", 2, 2)).total == 70


def test_no_reversing_at_a_fork_but_a_junction_joins_all(solve):
    stops = {"C1": "20*", "D2": "40", "C5": "10"}
    assert solve(plain(stops, "C5-C3-C1 C5-C3-D2", 2)).total == 30
    assert solve(plain(stops | {"C3": "J"}, "C5-C3 C1-C3 D2-C3", 2)).total == 60


def test_two_trains_share_a_junction(solve):
    stops = {"E5": "J", "E7": "30*", "D6": "30*", "E3": "30", "F4": "30"}
    assert solve(plain(stops, "E7-E5 D6-E5 E3-E5 F4-E5", 2, 2)).total == 120


# The same place twice


def two_city_tiles():
    """Each printed hex, with each tile of several cities that can lie on it."""
    places = {
        True: [
            ("1830", "G19"),
            ("1830", "D10"),
            ("18Chesapeake", "H6"),
            *(("18ESP", h) for h in ("D6", "C31", "J20")),
        ],
        False: [("1817", "E22"), ("1877", "F1"), ("1817WO", "C4"), ("1867", "L12"), ("1867", "F16")],
    }
    places[False] += [("1846", "D6"), ("18ESP", "F24")]
    for both, hexes in places.items():
        for name, hex in hexes:
            title = bestrun.title(name)
            printed = title.map.hexes[hex].printed
            tiles = [
                printed,
                *(stock.tile for stock in title.tiles.values() if stock.tile.labels == printed.labels),
            ]
            for tile in tiles:
                if len(tile.cities) > 1 and tile.paths:
                    yield pytest.param(name, hex, tile, both, id=f"{name}-{hex}-{tile.name}")


@pytest.mark.parametrize(("name", "hex", "tile", "both"), list(two_city_tiles()))
def test_two_cities_of_one_hex(name, hex, tile, both):
    """N* - X20 - N', by a ring round the hex."""
    title = bestrun.title(name)
    layout, printed = title.map.layout, title.map.hexes[hex].printed
    spokes = [(path.a, path.b) if path.a.kind == "edge" else (path.b, path.a) for path in tile.paths]
    (start, ours), (end, other) = next(
        (a, b)
        for a, b in permutations(spokes, 2)
        if a[1] != b[1] and a[0] != b[0] and a[1].kind == b[1].kind == "stop"
    )
    ring = [
        around(hex, edge, layout)
        for edge in range(start.number, start.number + (end.number - start.number) % 6 + 1)
    ]
    others = {around(hex, edge, layout): "" for edge in range(6)}
    sketched = sketch({hex: "0", ring[0]: "20"}, f"{hex}-{ring[0]}:dual {'-'.join(ring)}-{hex}:dual", layout)
    hexes = others | {hex.id: hex.printed for hex in sketched.map.hexes.values()}
    board = bestrun.Board.from_hexes(layout, hexes | {hex: replace(printed, borders=())}).lay(hex, tile)
    narrow = any(path.gauge == 2 for path in tile.paths)
    company = "FdSB" if narrow else next(iter(title.companies))
    data = {"phase": list(title.phases)[-1], "company": company, "trains": ["3+4" if narrow else "4"]}
    position = bestrun.Position.from_dict(data, replace(title, map=board.map, built_in=False))
    rules = [stated for stated in position.title.rules if not isinstance(stated, NeedsTokenRule)]
    position = replace(position, title=replace(position.title, rules=tuple(rules)))
    position = position.with_board(board.place_token(hex, company, tile.cities.index(ours.number)))
    expected = tile.stops[ours.number].revenue + 20 + (tile.stops[other.number].revenue if both else 0)
    assert bestrun.solve(position).total == bestrun.solve(position, engine="cpsat").total == expected


def test_both_hexes_of_canada(solve):
    data = {"title": "1830", "phase": "5", "company": "PRR", "trains": ["3"], "tokens": ["B10 PRR"]}
    assert (
        solve(
            bestrun.Position.from_dict(data).lay("B10", "city=revenue:20;path=a:2,b:_0;path=a:3,b:_0")
        ).total
        == 70
    )


def test_a_ring_does_not_pay_its_start_twice(solve):
    assert solve(plain({"A1": "30*", "A3": "20", "B2": "20"}, "A1-A3 A3-B2 B2-A1", 4)).total == 70


# Blocking


@pytest.mark.parametrize(
    ("end", "tracks"), [("A5", "A1-A3 A3-A5"), ("C3", "A1-B2-A3 A3-B2-C3")], ids=["straight", "one-neighbour"]
)
def test_a_full_city_blocks(solve, end, tracks):
    if end == "C3":  # both of the city's tracks run into B2, on two lanes
        hexes = {
            "A1": "city=revenue:20;path=a:5,b:_0",
            "B2": "path=a:2,b:1,b_lane:2.0;path=a:1,b:5,a_lane:2.1",
            "A3": "city=revenue:30;path=a:4,b:_0,lanes:2",
            "C3": "city=revenue:50;path=a:2,b:_0",
        }
        board = bestrun.Board.from_hexes("flat", hexes).place_token("A1", "US")
    else:
        board = sketch({"A1": "20*", "A3": "30", end: "50"}, tracks)
    open_city = bestrun.Position.from_board(board, "US", [bestrun.Train("3", 3)])
    assert solve(open_city).total == 100
    assert solve(open_city.place_token("A3", "THEM")).total == 50
    assert solve(open_city.with_board(board.place_token("A3", None))).total == 100


def test_both_ends_may_be_full(solve):
    assert solve(plain({"A1": "[30]", "A3": "20*", "A5": "[40]"}, "A1-A3 A3-A5", 3)).total == 90


# Trains and routes must be chosen together


@pytest.mark.parametrize("lengths", sorted(set(permutations((2, 2, 3)))))
def test_trains_and_routes_together(solve, lengths):
    result = solve(plain({"A1": "O30", "A3": "20*", "A5": "20", "A7": "20"}, "A1-A3 A3-A5 A5-A7", *lengths))
    assert (result.total, len(result.idle)) == (110, 1)


# Caps and time-outs that lose the best run


def test_six_trains_on_six_exits(solve):
    ring = [around("E5", edge) for edge in range(6)]
    stops = {"E5": "30*"} | dict.fromkeys(ring, "20")
    assert solve(plain(stops, " ".join(f"E5-{hex}" for hex in ring), *[2] * 6)).total == 300


def test_the_best_run_needs_a_diesel_route_far_down_its_list(solve):
    """Ten towns in a row, with three tracks from each to the next, make over 10,000 paths worth up to 90."""
    onward = "path=a:0,b:_0,lanes:3"
    towns = {f"A{7 + 2 * n}": f"town=revenue:9;path=a:3,b:_0,lanes:3;{onward}" for n in range(9)}
    start = {
        "A1": "offboard=revenue:100;path=a:0,b:_0",
        "A3": "city=revenue:10;path=a:3,b:_0;path=a:0,b:_0",
        "A5": f"town=revenue:9;path=a:3,b:_0;{onward}",
    }
    board = bestrun.Board.from_hexes("flat", start | towns).place_token("A3", "US")
    position = bestrun.Position.from_board(board, "US", [bestrun.Train("D"), bestrun.Train("2", 2)])
    assert solve(position).total == 120 + 90


@pytest.mark.parametrize("engine", ["auto", "search"])
def test_a_large_mesh_returns_a_legal_run_marked_unproven(engine):
    position = mesh(14, 14, [bestrun.Train("D"), bestrun.Train("12", 12)], junctions=0.6)
    result = bestrun.solve(position, time_limit=1, engine=engine)
    assert not result.optimal
    assert 0 < bestrun.check(position, result).total == result.total < result.bound


# Bonuses that belong to the whole run


def test_the_mail_contract_changes_the_best_route_and_pays_once(solve):
    stops = {"C1": "20*", "B4": "O50", "C5": "10", "C7": "10", "C9": "20"}
    tracks = "C1-C3-B4 C1-C3-C5 C5-C7 C7-C9"
    assert solve(under("1846", stops, tracks, ["4"])).total == 70
    assert solve(under("1846", stops, tracks, ["4"], privates=["MAIL"])).total == 100
    more = under("1846", stops | {"G1": "20*", "G3": "20"}, f"{tracks} G1-G3", ["4", "2"], privates=["MAIL"])
    assert solve(more).total == 140


# Which stops pay


def test_a_3_of_5_must_be_paid_for_its_token(solve):
    stops = {"C5": "O40", "D6": "70", "D10": "30*", "C15": "50", "B18": "O50"}
    tracks = "C5-D6 D6-D8-D10 D10-D12-D14-C15 C15-B16-B18"
    assert solve(under("1846", stops, tracks, ["3/5"], phase="III")).total == 190


def test_timmins_is_doubled_and_a_town_skipped(solve):
    stops, tracks = {"D2": "40*", "D8": "t10", "F16": "60"}, "D2-D4-D6-D8 D8-D10-D12-D14-E15-F16"
    assert solve(under("1867", stops, tracks, ["2+2"])).total == 280
    assert solve(under("1867", stops, tracks, ["3"])).total == 150


def north(stops, tracks, trains, **keys):
    narrow = " ".join(track if ":" in track else f"{track}:narrow" for track in tracks.split())
    return under("18ESP", stops, narrow, trains, **{"company": "FdSB", **keys})


@pytest.mark.parametrize("home", [0, 4])
def test_a_town_may_fill_a_citys_place(solve, home):
    line = ["B2", "B4", "B6", "B8", "B10"]
    stops = dict.fromkeys(line, "t10") | {line[home]: "20*"}
    assert solve(north(stops, "B2-B4 B4-B6 B6-B8 B8-B10", ["2+3"])).total == 60


def test_the_solver_places_the_tender(solve):
    stops = {"F16": "40", "F18": "t10", "F20": "30*", "F22": "20", "G23": "20"}
    result = solve(under("18ESP", stops, "F16-F18 F18-F20 F20-F22 F22-G23", ["2", "3"], tender=True))
    assert (result.total, [route.tender for route in result.routes]) == (150, [True, False])


# Two kinds of income


def test_a_tie_on_revenue_goes_to_the_subsidy(solve):
    position = north({"B2": "20*", "B4": "20", "B6": "m30"}, "B2-B4 B4-B6", ["2+3"], phase="2")
    for objective in ("total", "revenue"):
        result = solve(position, objective=objective)
        assert (result.revenue, result.subsidy) == (40, 30)


def test_the_output_says_what_was_maximised(solve):
    position = north({"B2": "20*", "B6": "t10", "C5": "m30"}, "B2-B4-B6 B2-B4-C5", ["1+2"], phase="2")
    by_total, by_revenue = solve(position), solve(position, objective="revenue")
    assert (by_total.revenue, by_total.subsidy, by_revenue.revenue, by_revenue.subsidy) == (20, 30, 30, 0)
    assert str(by_total).endswith("the most revenue plus subsidy.")
    assert str(by_revenue).endswith("the most revenue.")


def test_a_harbour_earns_the_east_west_bonus(solve):
    stops = {"B34": "h40", "E33": "20*", "I33": "h30"}
    result = solve(under("18ESP", stops, "B34-C33-D34-E33 E33-F32-G33-H32-I33", ["3"]))
    assert (result.revenue, result.subsidy) == (120, 70)


# Limits that depend on the train or company


@pytest.mark.parametrize("junction", [False, True])
def test_a_train_keeps_to_its_gauge(solve, junction):
    stops = {"D12": "p20*", "D8": "50", "D16": "20"} | ({"D10": "J", "D14": "J"} if junction else {})
    beyond = "D12-D10:dual D10-D8:narrow D12-D14:dual D14-D16:broad"
    tracks = beyond if junction else "D12-D10-D8:narrow D12-D14-D16:broad"
    bonus = 50  # for our token on the pass, which is what lets one company run both gauges
    assert solve(north(stops, tracks, ["2"])).total == 40 + bonus
    assert solve(north(stops, tracks, ["2+3"])).total == 70 + bonus


def test_a_minor_may_not_visit_an_off_board(solve):
    stops = {"C21": "O50", "C23": "20*", "C25": "20"}
    assert solve(under("18ESP", stops, "C21-C23 C23-C25", ["2"], company="MS")).total == 40


def test_a_combined_train_needs_one_pass_and_both_maps(solve):
    stops, tracks = {"D8": "20*", "D10": "20", "D12": "p", "D14": "30"}, "D8-D10 D10-D12 D12-D14"
    assert solve(north(stops, tracks, ["4+2C"])).total == 70
    assert solve(north(stops, "D8-D10 D10-D12", ["4+2C"])).total == 0
    assert solve(north(stops | {"D12": "t10"}, tracks, ["4+2C"])).total == 0
    assert solve(north(stops | {"D10": "p"}, tracks, ["4+2C"])).total == 0


def test_the_2p_first_runs_to_aranjuez(solve):
    stops, tracks = {"F22": "60", "F24": "30*", "F26": "t10"}, "F22-F24 F24-F26"
    assert solve(under("18ESP", stops, tracks, ["2P:first"])).total == 40
    assert solve(under("18ESP", stops, tracks, ["2P"])).total == 90


def test_only_a_diesel_takes_the_diesel_value(solve):
    result = solve(under("1889", {"F3": "30*", "F1": "Oyellow_30|brown_60|diesel_100"}, "F3-F1", ["5", "D"]))
    assert (result.total, [route.train for route in result.routes]) == (130, [1])


# Rebuilding the board from a game record


def test_an_upgrade_keeps_both_tokens_of_caracas(solve):
    data = {"title": "1877", "phase": "4", "company": "CLG", "trains": ["3"]}
    tiles = ["F1 X1 0", "E2 441 1", "G2 8 0", "G4 441 0"]
    position = bestrun.Position.from_dict(
        data | {"tiles": tiles, "tokens": ["E2 CLG", "F1.0 BPC", "F1.1 BSC"]}
    )
    brown = position.lay("F1", "X3")
    assert brown.board.holders(brown.board.city("F1", 0)) == ("BPC", "BSC")
    assert solve(brown).total == 90
    assert solve(brown.with_board(brown.board.without_tokens([("F1", 0, "BSC")]))).total == 120


def test_a_stated_revenue_is_never_trusted():
    position = plain({"A1": "20*", "A3": "20"}, "A1-A3", 2)
    route = {"train": 0, "stops": [["A1", 0], ["A3", 0]], "legs": [["A1", "A3"]], "revenue": 500}
    run = bestrun.check(position, [route])
    assert (run.total, run.mispriced) == (40, (bestrun.Mispricing(0, "revenue", 500, 40),))
    assert bestrun.solve(position, fixed=[route]).total == 40


# Fixed routes


def test_fixed_routes(solve):
    stops, tracks = {"A1": "20", "A3": "20*", "A5": "40"}, "A1-A3 A3-A5"
    route = {"train": 0, "stops": [["A3", 0], ["A1", 0]], "legs": [["A3", "A1"]]}
    assert solve(plain(stops, tracks, 2)).total == 60
    constrained = solve(plain(stops, tracks, 2), fixed=[route])
    assert (constrained.total, constrained.to_dict()["fixed"]) == (40, [0])
    assert "among runs that keep the fixed routes" in str(constrained)
    assert solve(plain(stops, tracks, 2, 2), fixed=[route]).total == 100
    with pytest.raises(bestrun.IllegalRun):
        solve(plain(stops, "A3-A5", 2), fixed=[route])
