"""18CZ's three sizes of train and company, its homes abroad, privates and dummy, on inputs of our own."""

import pytest

import bestrun
from tests.support.logs import export_of, untrue


def in_a_row(train, *stops):
    """Returns a position on a line of stops, with a token at the first."""
    hexes = {f"A{2 * n + 1}": f"{stop};path=a:3,b:_0;path=a:0,b:_0" for n, stop in enumerate(stops)}
    board = bestrun.Board.from_hexes("flat", hexes).place_token("A1", "X")
    return bestrun.Position.from_board(board, "X", [bestrun.title("18CZ").train(train)])


def city(value):
    return f"city=revenue:{value}"


def town(value):
    return f"town=revenue:{value}"


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize(
    ("train", "stops", "total"),
    [
        ("2+2b", [city(40), town(10), town(10), city(30)], 90),
        ("3Ed", [city(40), town(10), town(10), city(30)], 80),
        ("3c", [city(40), town(10), town(10), city(30)], 60),
        ("5Eh", [city(30), *[town(10)] * 5], 30 + 3 * 10),
        ("3Ed", [city(20), town(30), town(30), city(40)], 30 + 30 + 40),
    ],
)
def test_what_each_size_of_train_is_paid(train, stops, total, engine):
    assert bestrun.solve(in_a_row(train, *stops), engine=engine).total == total


def snapshot_of(company, **keys):
    data = {"title": "18CZ", "phase": "d", "company": company, "trains": []} | keys
    return bestrun.Snapshot(bestrun.Position.from_dict(data).state)


@pytest.mark.parametrize(("train", "total"), [("3Ed", 10 + 30 + 50), ("3+3d", 0), ("3d", 0)])
def test_a_large_company_runs_only_e_trains_and_earns_50_at_home(train, total):
    snapshot = snapshot_of("PR", trains=[train], tiles=["B19 8897 0", "B17 4 1"], tokens=["B19 PR"])
    assert bestrun.solve(snapshot.position()).total == total


def test_a_large_company_first_lays_its_red_tile_and_then_has_its_own_lay():
    start = snapshot_of("PR")
    lays = [move for move in start.moves() if move.kind == "tile"]
    assert {(move.hex, move.tile) for move in lays} == {("A22", "8897"), ("B19", "8897")}
    after = start.after(bestrun.Move.lay("B19", "8897", 0))
    assert [home.hex for home in after.position().board.homes("PR")] == ["B19"]
    assert {move.hex for move in after.moves() if move.kind == "tile"} == {"B17", "C18"}


def test_a_company_with_no_train_is_advised_for_one_that_it_can_run():
    start = snapshot_of("KFN", tokens=["G20 KFN"], on_sale=["3d", "3+3d"])
    assert bestrun.advise(start).supposed.position.train_names == ("3+3d",)


def test_a_private_lays_a_purple_tile_besides_or_pays_for_a_river_instead():
    start = snapshot_of("BCB", tiles=["E16 6 1"], tokens=["E16 BCB"], privates=["S1"], cash=0)
    assert {move.private for move in start.moves() if move.tile == "15p"} == {"S1"}
    river = next(move for move in start.moves() if move.hex == "D17")
    assert (river.private, river.cost) == ("S1", 0)
    assert not [move for move in start.after(river).moves() if move.kind == "tile"]
    purple = next(move for move in start.moves() if move.tile == "15p")
    assert {move.private for move in start.after(purple).moves() if move.kind == "tile"} == {None}


@pytest.mark.parametrize(("face", "left"), [("4e", ["4e"]), ("3+3e", ["2b", "3+3e"])])
def test_rust_goes_by_the_face_that_is_bought(face, left):
    start = snapshot_of("KFN", trains=["2b"], tokens=["G20 KFN"], on_sale=["4e", "3+3e"])
    assert list(start.after(bestrun.Move.buy_train(face)).companies["KFN"].trains) == left


def test_a_forecast_rusts_what_any_face_of_the_next_card_would():
    tiles = ["G20 201 4", "G22 4 1"]
    start = snapshot_of("KFN", phase="e", trains=["2+2b"], tokens=["G20 KFN"], tiles=tiles)
    forecast = bestrun.forecast(start)
    (line,) = forecast.companies
    assert (forecast.next_train, line.total, line.total_after_rust) == ("4f", 30 + 10, 0)


def test_an_export_rusts_as_all_its_faces_do():
    script = """
    player par KFN; KFN buy 2b-0 variant=2+2b; KFN buy 4e-3 variant=3+3e; ? KFN trains 2+2b 3+3e
    player pass; ? KFN trains 3+3e, phase f"""
    assert untrue("18CZ", script) == []


MERGER = """
player par BCB 65,0,8; player par KFN 60,0,6; player shares KFN 1
BCB pass; BCB buy 2a-0 price=70; BCB buy 2b-0 price=70; BCB pass
KFN pass; KFN buy_corporation corporation=BCB price=50
"""


def after_takeover(script):
    export = export_of("18CZ", MERGER + script)
    export["actions"][2]["shares"] = ["KFN_1"]
    return bestrun.Snapshot.load(export)


def test_a_takeover_brings_cash_tokens_and_trains_to_turn_or_scrap():
    snapshot = after_takeover("KFN discard 2a-0; KFN swap_train train=2b-0")
    books = snapshot.companies["KFN"]
    assert (list(snapshot.companies), books.trains, snapshot.state.discards) == (["KFN"], ("2+2b",), ())
    assert (books.cash, books.spare_tokens) == (300 + (260 - 140) - 2 * 50 - 10, 4)
    assert snapshot.state.companies["KFN"].token_cost == 100


def test_a_price_falls_two_spaces_on_the_zigzag():
    assert after_takeover("").companies["KFN"].price == 55


def test_the_dummy_gets_companies_by_the_seed_and_a_new_train_after_each_set():
    script = """
    player par BCB 65,0,8; ? EKJ trains 2a
    BCB pass; BCB buy 2b-0 price=70; ? BTE trains 2+2b, phase b
    BCB pass; EKJ pass; player pass; ? EKJ trains 2b"""
    assert untrue("18CZ", script, players=2) == []
    title = bestrun.Snapshot.load(export_of("18CZ", "player pass", players=2)).state.title
    assert "C26" not in title.map.hexes
    assert "OFE" not in title.companies
