"""The books of made-up games of the 1846 family, against figures worked out by hand."""

import pytest

import bestrun


def by(entity, type, **keys):
    kind = "player" if entity in ("a", "b", "c") else "corporation"
    return {"type": type, "entity": entity, "entity_type": kind, **keys}


def par(player, company, space):
    return by(player, "par", corporation=company, share_price=space)


def after(*actions, title="1846"):
    players = [{"id": id, "name": id} for id in "abc"]
    data = {"title": title, "players": players, "settings": {"seed": 1}, "actions": list(actions)}
    snapshot = bestrun.Snapshot.load(data)
    assert not snapshot.state.lapses
    return snapshot


def books(snapshot, id):
    company = snapshot.companies[id]
    return company.cash, company.price, company.president


STOCK_ROUND = [par("a", "GT", "100,0,10"), par("b", "IC", "150,0,14")]
ISSUE = by("GT", "sell_shares", shares=["GT_1", "GT_2"], percent=20)
BUY = by("GT", "buy_train", train="2-2", price=80)


def test_the_first_round_runs_lowest_price_first_and_ic_has_a_subsidy():
    snapshot = after(*STOCK_ROUND)
    assert snapshot.state.order == ("GT", "IC")
    assert (books(snapshot, "GT"), books(snapshot, "IC")) == ((200, 100, "a"), (450, 150, "b"))


def test_an_issue_opens_a_turn_and_moves_the_price_only_if_it_is_for_a_train():
    early = after(*STOCK_ROUND, ISSUE)
    assert (early.state.to_run, books(early, "GT")) == ("GT", (200 + 2 * 90, 100, "a"))
    assert books(after(*STOCK_ROUND, by("GT", "pass"), ISSUE), "GT") == (200 + 2 * 60, 70, "a")


@pytest.mark.parametrize(
    ("revenue", "kind", "cash", "price"),
    [(40, "payout", 32, 80), (50, "payout", 40, 90), (170, "half", 80 + 72, 100), (270, "payout", 216, 112)],
)
def test_a_dividend_moves_the_price_by_its_size(revenue, kind, cash, price):
    first = [par("a", "GT", "100,0,10"), by("GT", "pass"), BUY, by("GT", "pass")]
    run = by("GT", "run_routes", routes=[{"train": "2-2", "revenue": revenue}])
    snapshot = after(*first, by("GT", "pass"), run, by("GT", "dividend", kind=kind))
    assert books(snapshot, "GT") == (120 + cash, price, "a")


def test_passes_that_make_the_last_private_free_give_it_to_the_next_player():
    passes = [by(player, "pass") for player in "bacb"]
    snapshot = after(by("c", "bid", company="MS"), *passes, *STOCK_ROUND)
    assert (snapshot.state.order[:2], books(snapshot, "BIG4")) == (("MS", "BIG4"), (40, None, "a"))


def test_a_minor_brings_its_cash_and_an_extra_token():
    actions = [by("c", "bid", company="MS"), *STOCK_ROUND, by("MS", "pass")]
    company = after(*actions, by("GT", "buy_company", company="MS", price=1)).companies["GT"]
    assert (company.cash, company.spare_tokens) == (200 - 1 + 60, 2)


def test_a_token_in_a_reserved_city_has_its_own_price():
    token = by("B&O", "place_token", city="H12-0-0", slot=0)
    assert after(par("a", "B&O", "100,0,10"), token).companies["B&O"].cash == 200 - 100


def test_a_bankrupts_cash_goes_to_the_company_which_buys_a_train_and_operates_in_silence():
    actions = [*STOCK_ROUND, by("GT", "pass"), by("GT", "bankrupt")]
    snapshot = after(*actions)
    issued, sold, kept = 2 * 60, 2 * 70, 400 - 200
    assert books(snapshot, "GT") == (200 + issued + sold + kept - 80, 70, None)
    assert (snapshot.to_move, snapshot.position("GT").train_names) == ("IC", ("2",))
    assert snapshot.position("GT").doubts == ()

    turn = [by("IC", "pass"), by("IC", "buy_train", train="2-3", price=80), by("IC", "pass")]
    later = after(*actions, *turn, by("IC", "pass"), by("IC", "pass"))
    assert (later.to_move, later.companies["GT"].price) == ("IC", 50)  # it has no route, and is in the pool


def test_chino_hills_takes_20_off_a_lay_with_terrain():
    actions = [by("c", "bid", company="CHE2"), par("a", "ELA", "100,0,10")]
    actions += [by("ELA", "buy_company", company="CHE2", price=1)]
    actions += [by("ELA", "lay_tile", hex="C12", tile="57-0", rotation=1)]
    assert after(*actions, title="18LosAngeles2").companies["ELA"].cash == 200 - 1 - (40 - 20)
