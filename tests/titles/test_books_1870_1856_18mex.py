"""The books of made-up games of 1870, 1856 and 18MEX, against figures worked out by hand."""

import pytest

import bestrun

PLAYERS = "abc"


def by(entity, type, **keys):
    kind = "player" if entity in tuple(PLAYERS) else "corporation"
    return {"type": type, "entity": entity, "entity_type": kind, **keys}


def trade(entity, type, company, *numbers, **keys):
    return by(entity, type, shares=[f"{company}_{number}" for number in numbers], **keys)


def start(player, company, space, shares=4):
    buys = [trade(player, "buy_shares", company, number) for number in range(1, shares + 1)]
    return [by(player, "par", corporation=company, share_price=space), *buys]


def train(company, id, price):
    return by(company, "buy_train", train=id, price=price)


def run(company, revenue, how):
    routes = [{"train": "2-0", "revenue": revenue}]
    return [by(company, "run_routes", routes=routes), by(company, "dividend", kind=how)]


def check(company, *connected):
    return by(company, "destination_connection", corporations=list(connected))


def after(title, *actions):
    players = [{"id": id, "name": id} for id in PLAYERS]
    return bestrun.Snapshot.load({"title": title, "players": players, "actions": list(actions)})


def books(snapshot, id):
    return snapshot.companies[id].cash, snapshot.companies[id].price


# 1870

OPENING = [*start("a", "TP", "100,0,6"), *start("b", "FW", "90,1,6")]
TP_BUYS_A_TRAIN = [check("TP"), by("TP", "pass"), train("TP", "2-0", 80), by("TP", "pass")]
ONE_SET = [
    *OPENING,
    *TP_BUYS_A_TRAIN,
    check("TP"),
    check("FW"),
    by("FW", "pass"),
    by("FW", "pass"),
    check("FW"),
]


@pytest.mark.parametrize("marks", [[check("TP", "TP")], []])
@pytest.mark.parametrize(("how", "expected"), [("payout", (960, 100)), ("withhold", (1020, 90))])
def test_a_connection_run_after_the_companys_own_turn_is_no_new_round(marks, how, expected):
    connection = [*marks, by("TP", "choose", choice="Charter"), *run("TP", 100, how)]
    snapshot = after("1870", *OPENING, *TP_BUYS_A_TRAIN, *connection)
    assert (snapshot.state.round, snapshot.to_move, snapshot.state.lapses) == ("OR 1.1", "FW", ())
    assert books(snapshot, "TP") == expected
    assert snapshot.companies["TP"].spare_tokens == 2


def test_a_company_that_has_connected_is_to_move():
    assert after("1870", *OPENING, *TP_BUYS_A_TRAIN, check("TP", "TP")).to_move == "TP"


@pytest.mark.parametrize(
    ("answer", "price"),
    [(trade("a", "buy_shares", "TP", 5), 90), (by("a", "pass"), 82), (by("b", "pass"), 82)],
)
def test_a_president_may_protect_the_price(answer, price):
    sale = [trade("c", "buy_shares", "TP", 5), trade("c", "sell_shares", "TP", 5), by("c", "pass")]
    assert after("1870", *ONE_SET, *sale, answer).companies["TP"].price == price


def test_a_reissued_share_brings_its_new_par():
    redeem = trade("TP", "buy_shares", "TP", 4)
    reissue = trade("TP", "sell_shares", "TP", 4, share_price=110)
    assert books(after("1870", *ONE_SET, redeem, reissue), "TP") == (830, 90)
    assert books(after("1870", *ONE_SET, redeem, reissue, trade("c", "buy_shares", "TP", 4)), "TP") == (
        940,
        90,
    )


# 1856


def track(company):
    return [by(company, "pass"), check(company)]


def test_capital_above_half_waits_for_the_destination():
    opening = [*start("a", "GW", "100,0,4"), by("GW", "pass")]
    assert after("1856", *opening, check("GW")).companies["GW"].cash == 500
    assert after("1856", *opening, check("GW", "GW")).companies["GW"].cash == 600


def test_a_loan_bears_interest_whenever_in_the_turn_it_is_taken():
    opening = start("a", "LPS", "100,0,4", shares=0)
    buy = train("LPS", "2-0", 100)
    loan = by("LPS", "take_loan")
    assert after("1856", *opening, loan, *track("LPS")).companies["LPS"].cash == 300
    assert after("1856", *opening, loan, *track("LPS"), buy).companies["LPS"].cash == 190
    assert after("1856", *opening, *track("LPS"), buy, loan).companies["LPS"].cash == 190


def test_a_company_that_has_sold_too_little_by_its_turn_does_not_start():
    opening = [*start("a", "LPS", "100,0,4"), *start("b", "CA", "90,1,4", 0), *start("c", "WR", "80,2,4", 1)]
    buys = [train("LPS", f"2-{copy}", 1) for copy in range(6)]
    assert after("1856", *opening, *track("LPS"), *buys[:5]).state.order == ("LPS", "CA", "WR")
    assert after("1856", *opening, *track("LPS"), *buys).state.order == ("LPS", "WR")


def test_debtors_form_the_government_railway():
    opening = [*start("a", "LPS", "100,0,4", 2), *start("b", "CA", "90,1,4", 0)]
    first = [by("LPS", "take_loan"), *track("LPS"), train("LPS", "2-0", 460), by("LPS", "pass")]
    second = [by("CA", "take_loan"), *track("CA"), train("CA", "6-0", 250)]
    answers = [by("CA", "pass"), by("LPS", "merge", corporation="LPS")]
    assert after("1856", *opening, *first, *second, answers[0]).to_move is None
    companies = after("1856", *opening, *first, *second, *answers).companies
    railway = companies["CGR"]
    assert (railway.cash, railway.price, railway.president, railway.spare_tokens) == (30, 100, "a", 9)
    assert (companies["CA"].cash, "LPS" in companies) == (0, False)


# 18MEX


def auction(*pause):
    first = [("a", "MCAR", 20), ("b", "KCMO", 40), ("c", "A", 50)]
    rest = [("a", "B", 50), ("b", "C", 50), ("c", "MIR", 100), ("a", "MNR", 140)]
    bids = [by(player, "bid", company=lot, price=price) for player, lot, price in first + rest]
    return [*bids[:3], *pause, *bids[3:], by("a", "par", corporation="NdM", share_price="90,0,5")]


def test_a_minor_that_is_bought_earns_when_all_pass_in_the_auction():
    companies = after("18MEX", *auction(*(by(player, "pass") for player in PLAYERS))).companies
    assert [(companies[id].cash, companies[id].president) for id in "AB"] == [(15, "c"), (0, "a")]


def test_minors_leave_their_cash_and_a_company_with_a_train_gets_mail():
    minors = [by("A", "pass"), run("A", 40, "")[0], by("B", "pass"), by("C", "pass")]
    turn = [by("UdY", "pass"), train("UdY", "3'-0", 180), by("UdY", "pass")]
    snapshot = after("18MEX", *auction(), *start("b", "UdY", "60,2,2", 3), *minors, *turn, by("a", "pass"))
    assert (snapshot.to_move, snapshot.companies["UdY"].cash) == ("UdY", 600 - 180 + 10)
    assert snapshot.companies["NdM"].cash == 20
