"""The moves that a snapshot offers, and what each does, on positions made up for each rule."""

import pytest

from bestrun import BadInput, Move, Snapshot


def load(title, phase, company, tokens, **keys):
    keys.setdefault("trains", [])
    return Snapshot.load({"title": title, "phase": phase, "company": company, "tokens": tokens} | keys)


def offered(snapshot, kind, private=None):
    return [
        move
        for move in snapshot.moves()
        if move.kind == kind and (move.private == private or kind == "private")
    ]


def test_a_move_comes_back_from_its_dictionary():
    moves = [
        Move.lay("F3", "5", 1, cost=20),
        Move.token("F3", 0),
        Move.loan(100),
        Move.improve("tender", cost=80),
    ]
    moves += [
        Move.buy_train("D", trade_in="4"),
        Move.place_marker("D6", "MPC", private="MPC"),
        Move.open_pass("D12"),
    ]
    assert [Move.from_dict(move.to_dict()) for move in moves] == moves
    assert Move.from_dict({"kind": "token", "hex": "F3"}) == Move.token("F3")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"hex": "F3"}, "kind"),
        ({"kind": "tokn"}, "the nearest is 'token'"),
        ({"kind": "tile", "hex": "F3"}, "needs a hex and a tile"),
        ({"kind": "token", "hex": "F3", "citty": 0}, "the nearest is 'city'"),
        ({"kind": "token", "hex": "F3", "city": "0"}, "whole number"),
        ({"kind": "train", "train": 4}, "text"),
    ],
)
def test_a_bad_dictionary_is_refused(data, message):
    with pytest.raises(BadInput, match=message):
        Move.from_dict(data)


def test_a_private_lays_its_tile_and_then_places_a_free_token():
    snapshot = load("1830", "3", "PRR", ["H12 PRR"], privates=["DH"], cash=130, spare_tokens=3)
    lays = offered(snapshot, "tile", "DH")
    assert {(move.hex, move.tile, move.cost) for move in lays} == {("F16", "57", 120)}
    assert not offered(snapshot, "token", "DH")
    laid = snapshot.after(lays[0])
    assert not offered(laid, "tile")
    assert offered(laid, "token", "DH") == [Move.token("F16", 0, private="DH")]
    placed = laid.after(Move.token("F16", 0, private="DH"))
    assert (placed.companies["PRR"].cash, placed.companies["PRR"].spare_tokens) == (10, 2)
    assert not [move for move in placed.moves() if move.kind in ("tile", "token")]
    assert Snapshot.load(laid.to_dict()).moves() == laid.moves()


def test_nothing_is_offered_that_the_company_cannot_pay_for():
    assert not offered(load("1830", "3", "PRR", ["H12 PRR"], privates=["DH"], cash=119), "tile", "DH")


def test_a_bought_private_brings_its_marker():
    snapshot = load("1846", "I", "GT", ["B16 GT"], unbought=["MPC", "MAIL"], cash=100)
    assert offered(snapshot, "private") == [Move.buy_private("MAIL", cost=1), Move.buy_private("MPC", cost=1)]
    bought = snapshot.after(Move.buy_private("MPC", cost=1))
    assert [move.hex for move in offered(bought, "marker", "MPC")] == ["I1", "D6"]
    placed = bought.after(Move.place_marker("D6", "MPC", private="MPC"))
    assert placed.position().markers == (("D6", "MPC", "GT"),)
    assert not offered(placed, "marker", "MPC")


def test_a_reserved_city_takes_a_token_with_no_track_to_it():
    assert offered(load("1846", "I", "B&O", ["G19 B&O"]), "token") == [Move.token("H12", 0, cost=100)]


def test_a_train_is_traded_in_even_at_the_limit():
    snapshot = load("1830", "6", "PRR", ["H12 PRR"], trains=["4", "5"], cash=900, has_run=True)
    moves = offered(snapshot, "train")
    assert moves == [Move.buy_train("D", cost=800, trade_in="4"), Move.buy_train("D", cost=800, trade_in="5")]
    company = snapshot.after(moves[0]).companies["PRR"]
    assert (company.trains, company.cash) == (("5", "D"), 100)


def test_a_discarded_train_is_on_sale():
    snapshot = load("1830", "5", "PRR", ["H12 PRR"], depot=["5-2", "6-0"], discards=["4-1"])
    assert [(move.train, move.cost) for move in offered(snapshot, "train")] == [("5", 450), ("4", 300)]
    assert not snapshot.after(Move.buy_train("4")).state.discards


def test_a_local_train_is_turned_into_a_two():
    snapshot = load("1822", "1", "2", ["E2 2"], trains=["L"])
    move = Move.buy_train("2", cost=80, trade_in="L")
    assert move in snapshot.moves()
    assert (snapshot.after(move).companies["2"].trains, snapshot.after(move).phase) == (("2",), "2")


def test_a_minors_opening_train_leaves_its_turn_to_come():
    snapshot = load("1822", "1", "2", ["E2 2"], first_turn=True, cash=100)
    assert offered(snapshot.after(Move.buy_train("L", cost=60)), "tile") == offered(snapshot, "tile") != []


def test_loans_raise_the_cash_up_to_the_companys_size():
    snapshot = load("1817", "2", "A&S", ["F13 A&S"], cash=0, loans=1, shares=2, price=100)
    assert offered(snapshot, "loan") == [Move.loan(100)]
    richer = snapshot.after(Move.loan(100))
    assert (richer.companies["A&S"].cash, richer.companies["A&S"].loans) == (100, 2)
    assert not offered(richer, "loan")


def test_an_improvement_is_bought_once():
    snapshot = load("1856", "5", "GT", ["P9 GT"], cash=60, unbought=[])
    assert offered(snapshot, "improvement") == [
        Move.improve("tunnel", cost=50),
        Move.improve("bridge", cost=50),
    ]
    bought = snapshot.after(Move.improve("tunnel", cost=50))
    assert (bought.companies["GT"].flags, offered(bought, "improvement")) == ({"tunnel"}, [])


def test_cubes_take_away_the_cost_of_terrain():
    def costs(snapshot):
        return {move.cost for move in offered(snapshot, "tile") if move.hex == "O24" and move.tile != "BC"}

    snapshot = load("1822MX", "3", "IRM", ["N23.5 IRM"], privates=["P10"], flags=[])
    cube = Move.lay("O24", "BC", private="P10")
    assert cube in snapshot.moves()
    assert (costs(snapshot), costs(snapshot.after(cube)), costs(snapshot.after(cube).after(cube))) == (
        {80},
        {80},
        {0},
    )


def test_a_lay_that_reaches_the_destination_brings_its_token():
    snapshot = load("1822", "3", "LYR", ["G22 LYR"], flags=[])
    assert "destination" not in snapshot.after(Move.lay("H23", "57", 2)).companies["LYR"].flags
    arrived = snapshot.after(Move.lay("H23", "6", 2))
    assert "destination" in arrived.companies["LYR"].flags
    assert {token.hex for token in arrived.board.tokens} == {"G22", "I22"}


def test_a_destination_token_that_is_due_is_a_move():
    snapshot = load("1822", "3", "LYR", ["G22 LYR"], tiles=["H23 6 2"], flags=[])
    assert offered(snapshot, "destination") == [Move.destination_token("I22")]
    assert not offered(snapshot.after(Move.destination_token("I22")), "destination")
