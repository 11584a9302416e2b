"""Made-up games and boards of 1822CA, against figures worked out by hand."""

import pytest

import bestrun
from bestrun import Move
from tests.titles.test_books1822 import after, bid, by, holders, passes, run

# Regina (30), three elevators (10 each) and Winnipeg (20) in a line.
PRAIRIE = ["K15 201 5", "K17 3 3", "L16 58 5", "M17 58 2"]


def typed(trains, tiles=PRAIRIE, tokens=("K15 PGE",), **keys):
    position = {"title": "1822CA", "phase": "5", "company": "PGE", "trains": trains, "flags": []}
    return bestrun.Position.from_dict({**position, "tiles": tiles, "tokens": list(tokens), **keys})


@pytest.mark.parametrize(
    ("trains", "total"),
    [
        ("2P", 30 + 10 + 10),
        ("2P G", 30 + 30 + 20),
        ("2P P", 30 + 30 + 20),
        ("LP G", 30 + 30),
        ("5 P G", 30 + 30 + 20 + 30),
    ],
)
def test_grain_pays_only_a_train_with_no_car(trains, total):
    assert bestrun.solve(typed(trains)).total == total


def test_a_minor_earns_nothing_for_grain():
    assert bestrun.solve(typed("2P", tokens=["K15 24"], company="24")).total == 30 + 10


def test_the_site_is_told_of_the_pullman_and_the_grain_train_but_not_of_mail():
    actions = bestrun.solve(typed("5 P G", privates=["P24"])).to_actions()
    assert [action.get("choice") for action in actions] == ["None", "None", None]


@pytest.mark.parametrize(("trains", "subsidy"), [("LP", 30), ("2P", 30), ("2P LP", 30 + 20)])
def test_each_route_carries_one_mail_contract(trains, subsidy):
    assert bestrun.solve(typed(trains, privates=["P22", "P24"])).subsidy == subsidy


@pytest.mark.parametrize(
    ("marker", "bonus"), [("K17 sawmill", 20), ("K17 closed-sawmill PGE", 10), ("K17 closed-sawmill CPR", 0)]
)
def test_a_closed_sawmill_pays_its_owner_alone(marker, bonus):
    assert bestrun.solve(typed("2P", markers=[marker])).total == 50 + bonus


def test_a_company_may_have_tokens_in_two_cities_of_a_hex():
    snapshot = bestrun.Snapshot(typed("2P", ["O15 7 0", "O17 7 2"], ["N16.2 PGE"]).state)
    assert ("N16", 3) in [(move.hex, move.city) for move in snapshot.moves() if move.kind == "token"]


def test_a_big_city_keeps_to_its_line_of_tiles():
    snapshot = bestrun.Snapshot(typed("2P", ["AF12 M2 0"], ["AF12.0 PGE"]).state)
    lays = {(move.tile, move.rotation) for move in snapshot.moves() if move.hex == "AF12"}
    assert lays == {("M4", 0), ("M5", 0)}


def test_a_further_lay_comes_once_after_the_run():
    snapshot = bestrun.Snapshot(typed("2P", has_run=True, token_placed=True, further_lay=True).state)
    lay = next(move for move in snapshot.moves() if move.kind == "tile")
    assert "tile" not in {move.kind for move in snapshot.after(lay).moves()}


def test_the_winnipeg_station_fills_no_slot():
    snapshot = bestrun.Snapshot(typed("2P", privates=["P10"]).state)
    board = snapshot.after(Move.token("N16", 1, private="P10")).board
    assert board.has_room(board.city("N16", 1))


def test_minor_6_opens_while_the_line_to_duluth_is_shut():
    turn = [by("6", "buy_train", train="L-0", price=60), *passes("6"), run("6", "L-3", 30)]
    snapshot = after(bid("a", "M6", 100), *passes("b", "a"), *turn, title="1822CA")
    assert (holders(snapshot, "AG13"), holders(snapshot, "Q19")) == (["6"], ["DD"])
