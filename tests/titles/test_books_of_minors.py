"""The books of made-up games of 1867, 1861 and 18Ireland, against figures worked out by hand."""

import pytest

import bestrun


def by(entity, type, **keys):
    kind = "player" if entity in ("a", "b", "c") else "corporation"
    return {"type": type, "entity": entity, "entity_type": kind, **keys}


def passes(entity, count):
    return [by(entity, "pass")] * count


def buy(company, train, price):
    return by(company, "buy_train", train=train, price=price)


def after(title, *actions, options=()):
    players = [{"id": id, "name": id} for id in "abc"]
    settings = {"seed": 1, "optional_rules": list(options)}
    export = {"title": title, "players": players, "settings": settings, "actions": list(actions)}
    return bestrun.Snapshot.load(export)


def books(snapshot, id):
    company = snapshot.companies[id]
    return company.cash, company.price, company.president, company.loans


def minor(player, id, price, hex):
    return [by(player, "bid", corporation=id, price=price), by(id, "place_token", city=f"{hex}-0-0", slot=0)]


def test_a_minor_gets_the_winning_bid_and_a_price_of_half_of_it():
    bids = [*minor("a", "AE", 100, "E15"), by("b", "bid", corporation="AE", price=175)]
    snapshot = after("1867", *bids, *minor("c", "BO", 400, "J12"))
    assert books(snapshot, "AE") == (175, 80, "b", 0)
    assert books(snapshot, "BO") == (400, 135, "c", 0)
    assert snapshot.to_move == "BO"


@pytest.mark.parametrize(("options", "space"), [((), "200,0,17"), (["grid_market"], "200,0,8")])
def test_an_option_chooses_the_market(options, space):
    snapshot = after("1867", by("a", "par", corporation="CPR", share_price=space), options=options)
    assert books(snapshot, "CPR") == (400, 200, "a", 0)


def lay(company, hex, tile, rotation):
    return by(company, "lay_tile", hex=hex, tile=tile, rotation=rotation)


# RO pays 20 for its second tile, and so needs a loan for its train.
IN_DEBT = [
    by("a", "bid", corporation="RO", price=100),
    lay("RO", "B6", "9-0", 0),
    lay("RO", "C3", "9-1", 1),
    buy("RO", "2-0", 100),
]


def test_a_loan_brings_45_and_costs_5_from_the_next_turn():
    assert books(after("1861", *IN_DEBT), "RO") == (25, 45, "a", 1)
    assert books(after("1861", *IN_DEBT, by("RO", "pass")), "RO") == (20, 40, "a", 1)


def test_a_stock_round_with_no_entry_is_counted():
    rounds = [after("1861", *IN_DEBT, *passes("RO", count)).state.round for count in range(3)]
    assert rounds == ["OR 1.2", "OR 2.1", "OR 2.2"]


def test_a_minor_that_cannot_pay_its_interest_is_nationalised():
    # The 25 lasts five turns. A second loan brings 45, which lasts that turn and four more at 10.
    assert books(after("1861", *IN_DEBT, *passes("RO", 10)), "RO") == (0, 35, "a", 2)
    failed = after("1861", *IN_DEBT, *passes("RO", 11))
    assert "RO" not in failed.companies
    assert [(token.hex, token.company) for token in failed.board.tokens] == [("B4", "RSR")]
    assert not failed.state.doubts


def test_a_token_costs_its_price_for_each_hex_to_the_nearest():
    major = [
        by("a", "par", corporation="CPR", share_price="200,0,17"),
        by("CPR", "place_token", city="E15-0-0", slot=0),
    ]
    snapshot = after("1867", *major, by("CPR", "pass"), by("CPR", "place_token", city="I15-0-0", slot=0))
    assert snapshot.companies["CPR"].cash == 400 - 4 * 20


def test_merged_minors_give_the_major_their_cash_and_the_sum_of_their_prices():
    minors = [*minor("a", "AE", 200, "E15"), *minor("b", "BO", 160, "J12")]
    turns = [
        by("AE", "pass"),
        buy("AE", "2-0", 100),
        by("AE", "pass"),
        by("BO", "pass"),
        buy("BO", "2-1", 100),
    ]
    merger = [by("AE", "merge", corporation="BO"), by("AE", "merge", corporation="CPR")]
    snapshot = after("1867", *minors, *turns, *merger, by("b", "buy_shares", shares=["CPR_1"]))
    assert books(snapshot, "CPR") == (100 + 60 + 150, 150, "b", 0)  # 90 and 70 make 160


def test_the_state_railway_takes_a_failed_minors_cash_and_borrows_for_a_train():
    bids = [by("a", "bid", corporation="RO", price=3000), by("b", "bid", corporation="OK", price=200)]
    older = [f"2-{copy}" for copy in range(10)] + [f"3-{copy}" for copy in range(7)]
    turn = [by("RO", "pass"), *[buy("RO", train, 100) for train in older], buy("RO", "4-0", 350)]
    snapshot = after("1861", *bids, *turn, *passes("OK", 3))
    # OK's 200 and four loans pay for a 4-train. The player after the last to bid runs the railway.
    assert books(snapshot, "RSR") == (200 + 4 * 45 - 350, None, "c", 4)
    assert (snapshot.companies["RSR"].trains, snapshot.state.doubts) == (("4",), ())


def test_a_stock_round_is_counted_when_the_books_are_lost():
    snapshot = after(
        "1861",
        by("a", "bid", corporation="RO"),
        *[by("RO", "run_routes", routes=[]), buy("RO", "2-0", 1)],
        *[by("RO", "run_routes", routes=[])] * 2,
    )
    assert (snapshot.state.round, snapshot.companies["RO"].cash) == ("OR 2.1", None)


IRISH_AUCTION = [by("a", "bid", company="DAR", price=20), by("b", "bid", company="DK", price=175)]


def test_the_first_irish_minor_gets_its_privates_bid_and_buys_a_train():
    snapshot = after("18Ireland", *IRISH_AUCTION, by("c", "buy_shares", shares=["DKR_1"]))
    assert books(snapshot, "DKR") == (175 - 80 + 85, 85, "b", 0)
    assert snapshot.companies["DKR"].trains == ("2H",)


def test_an_irish_merger_takes_the_highest_row_and_the_leftmost_column():
    stock_round = [by("c", "bid", corporation="WLR", price=120), by("c", "buy_shares", shares=["WLR_1"])]
    merger = [by("b", "merge", corporation=id) for id in ("DKR", "WLR", "GSWR")]
    snapshot = after("18Ireland", *IRISH_AUCTION, *stock_round, *merger)
    assert books(snapshot, "GSWR") == (95 + 180, 70, "c", 0)


def test_a_bankrupts_companies_close_and_other_shares_are_sold():
    bids = [by("a", "bid", corporation=id, price=price) for id, price in (("WLR", 200), ("UR", 100))]
    purchase = by("a", "buy_shares", shares=["DKR_1"])
    snapshot = after("18Ireland", *IRISH_AUCTION, *bids, purchase, *passes("WLR", 2), by("WLR", "bankrupt"))
    assert (list(snapshot.companies), snapshot.companies["DKR"].price) == (["DKR"], 78)
    assert (snapshot.to_move, snapshot.state.doubts) == ("DKR", ())
