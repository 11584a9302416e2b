"""18GB's bonuses, scenarios, privates and insolvent companies, on inputs of our own."""

import pytest

import bestrun
from bestrun import Move, Snapshot
from tests.support.logs import export_of, untrue

DERBY_TO_LONDON = ["H19 G41 1", "G20 9 1", "F21 G02 4", "F23 58 3", "G24 8 0"]
ROUND_THE_HUMBER = ["J15 8 0", "I14 G39 5", "I16 4 0", "I18 8 3", "J19 7 2"]


def data_of(company, trains, tiles, tokens, phase="4X", **more):
    data = {"title": "18GB", "phase": phase, "company": company, "trains": trains}
    return data | {"tiles": tiles, "tokens": tokens} | more


def solved(*parts, engine="search", **more):
    result = bestrun.solve(bestrun.Position.from_dict(data_of(*parts, **more)), engine=engine)
    assert result.optimal
    return result


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize(("train", "total"), [("4X", 10 + 30 + 60 + 40), ("4+2", 10 + 30 + 10 + 60)])
def test_an_x_train_earns_for_distance_and_not_for_towns(train, total, engine):
    assert solved("MR", [train], DERBY_TO_LONDON, ["H19 MR"], engine=engine).total == total


def test_two_routes_that_meet_earn_east_west():
    tiles = ["D23 G19 5", "C24 58 4", "C26 7 2", "B25 9 2", "A24 8 5", "E24 9 2", "F25 4 2"]
    assert solved("GWR", ["2+1", "2+1"], tiles, ["D23.0 GWR"], phase="3+1").total == 50 + 70 + 20


@pytest.mark.parametrize("engine", ["search", "cpsat"])
def test_the_humber_pays_a_route_once(engine):
    assert solved("NBR", ["4+2"], ROUND_THE_HUMBER, ["I14 NBR"], engine=engine).total == 40 + 10 + 10


def test_the_site_is_given_the_humbers_better_side_first():
    position = bestrun.Position.from_dict(data_of("NBR", ["4+2"], ROUND_THE_HUMBER, ["I14 NBR"]))
    stops = [["J17", 1], ["I16", 0], ["I14", 0], ["J17", 0]]
    legs = [["J17", "J19", "I18", "I16"], ["I16", "I14"], ["I14", "J15", "J17"]]
    result = bestrun.solve(position, fixed=[{"train": 0, "stops": stops, "legs": legs}])
    (route,) = result.to_action()["routes"]
    assert (route["connections"][0], route["revenue"]) == (["J17", "J15", "I14"], 60)


@pytest.mark.parametrize(("beyond", "total"), [("B21 G18 2", 20 + 20 + 30), ("C24 4 0", 20 + 10)])
def test_only_the_severn_tunnel_earns_its_bonus(beyond, total):
    assert solved("GWR", ["4+2"], ["D23 G18 2", "C22 G33 0", beyond], ["D23.0 GWR"]).total == total


def test_closing_a_private_earns_its_bonus():
    data = data_of("NER", ["3+1"], ["J13 G41 1", "I14 G41 1"], ["J13 NER"], phase="3+1")
    snapshot = Snapshot(bestrun.Position.from_dict(data | {"unbought": ["SD"], "at_hand": ["SD"]}).state)
    assert Move.buy_private("SD") in snapshot.moves()
    closed = snapshot.after(Move.buy_private("SD"))
    assert [bestrun.best_total(each.position()) for each in (snapshot, closed)] == [20, 30]


@pytest.mark.parametrize(
    ("players", "options", "there", "absent"),
    [
        (2, "", "G4 CR", "D23 GWR"),
        (2, "two_player_ew", "D23 GWR", "G4 CR"),
        (4, "two_player_ew", "A20 SWR", "F5 GSWR"),
        (4, "four_player_alt", "F5 GSWR", "A20 SWR"),
    ],
)
def test_the_players_and_options_choose_the_companies(players, options, there, absent):
    script = f"player par MR 80,0,6; ? MR token {there}, no token {absent}"
    assert untrue("18GB", script, players=players, options=options) == []


def test_three_players_get_one_of_three_companies():
    script = "player par MR 80,0,6; ? MR token F5 GSWR, no token D23 GWR, no token H17 MSLR"
    assert untrue("18GB", script, players=3, seed=2) == []


def test_a_first_tile_leaves_anothers_token_without_track():
    script = "player par MR 80,0,6; MR lay F21 G03 0; MR lay G4 G03 0; ? MR token F21.1 LNWR"
    assert untrue("18GB", script) == []
    assert untrue("18GB", "player par LNWR 80,0,6; LNWR lay F21 G03 0; ? LNWR token F21.0 LNWR") == []


def test_a_company_may_start_with_green_on_its_home_and_one_city_a_turn():
    snapshot = Snapshot.load(export_of("18GB", "player par MR 80,0,6"))
    assert Move.lay("H19", "G36", 0) in snapshot.moves()
    later = snapshot.after(Move.lay("H19", "G36", 0)).moves()
    assert {move.hex for move in later if move.tile} == {"G20"}  # H17 and H21 have cities, and GN blocks I18


def test_a_round_without_a_sale_exports_a_train():
    snapshot = Snapshot.load(export_of("18GB", "player par MR 70,0,4; MR pass; MR pass"))
    assert snapshot.state.depot[0].id == "2+1-1"


def test_an_insolvent_company_runs_the_banks_train_and_builds_nothing():
    data = data_of("MR", [], DERBY_TO_LONDON, ["H19 MR"], flags=["insolvent"], depot=["4X-2", "5X-0"])
    position = bestrun.Position.from_dict(data | {"privates": ["GN", "LS"]})
    assert bestrun.solve(position).total == 140
    assert {move.kind for move in Snapshot(position.state).moves()} == {"train"}


def test_a_private_forced_on_a_player_leaves_its_bonus_in_doubt():
    script = "player par NER 80,0,6; *SD ability close; NER lay J13 G41 1; ? NER doubt holds:NER:SD"
    assert untrue("18GB", script) == []
    export = export_of("18GB", "player bid SD; player par NER 80,0,6; *SD ability close")
    export["actions"][0]["price"] = 35
    position = bestrun.position_at(export, None, "NER")
    assert (position.privates, position.doubts) == ({"SD"}, ())


def test_an_insolvent_company_that_can_afford_a_train_neither_builds_nor_leases():
    snapshot = Snapshot.load(export_of("18GB", "player par MR 70,0,4; MR pass; MR pass"))
    assert ({move.kind for move in snapshot.moves()}, snapshot.position().trains) == ({"train"}, ())


def test_a_plan_runs_through_the_city_that_a_rivals_token_leaves():
    tiles = [tile for tile in DERBY_TO_LONDON if not tile.startswith("F21")]
    data = data_of("MR", ["3+1"], tiles, ["H19 MR", "F21.0 LNWR"], phase="2+1", spare_tokens=0)
    advice = bestrun.best_turns(bestrun.Position.from_dict(data), 1)
    assert (advice.proven, advice.now.total + advice.plans[0].gain) == (True, 10 + 30 + 10 + 30)
