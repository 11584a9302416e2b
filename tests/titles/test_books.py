"""The books of made-up 1830 games, against figures worked out by hand."""

import pytest

import bestrun


def by(entity, type, **keys):
    kind = "player" if entity in ("a", "b") else "corporation"
    return {"type": type, "entity": entity, "entity_type": kind, **keys}


def floating(player, company, space):
    buys = [by(player, "buy_shares", shares=[f"{company}_{number}"]) for number in range(1, 5)]
    return [by(player, "par", corporation=company, share_price=space), *buys]


STOCK_ROUND = [*floating("a", "PRR", "90,1,6"), *floating("b", "B&O", "100,0,6")]
FIRST_TURN = [by("B&O", "pass"), by("B&O", "buy_train", train="2-0", price=80), by("B&O", "pass")]


def after(*actions, action=None, **more):
    players = [{"id": id, "name": id} for id in "ab"]
    return bestrun.Snapshot.load(
        {"title": "1830", "players": players, "actions": list(actions), **more}, action
    )


def test_in_a_stock_round_the_highest_price_is_to_move_with_its_home_down():
    snapshot = after(*STOCK_ROUND)
    state = snapshot.state
    assert (state.to_move, state.order, state.waiting_in) == ("B&O", ("B&O", "PRR"), "SR 1")
    assert [token.company for token in snapshot.board.tokens] == ["B&O"]
    company = snapshot.companies["PRR"]
    assert (company.cash, company.price, company.president, company.spare_tokens) == (900, 90, "a", 4)


def test_a_turn_lasts_until_its_last_step_is_passed():
    buying = after(*STOCK_ROUND, *FIRST_TURN[:2])
    assert (buying.to_move, buying.state.to_run) == ("B&O", "PRR")
    assert (buying.companies["B&O"].cash, buying.companies["B&O"].price) == (920, 90)
    assert after(*STOCK_ROUND, *FIRST_TURN).to_move == "PRR"
    assert after(*STOCK_ROUND, *FIRST_TURN, by("PRR", "pass"), action=14).to_move == "PRR"


def test_a_sale_moves_the_price_and_the_presidency():
    buys = [by("b", "buy_shares", shares=[f"PRR_{number}"]) for number in (5, 6, 7)]
    sale = by("a", "sell_shares", shares=[f"PRR_{number}" for number in (1, 2, 3, 4)], percent=40)
    company = after(*STOCK_ROUND, *buys, sale).companies["PRR"]
    assert (company.price, company.president) == (67, "b")


@pytest.mark.parametrize(
    ("action", "lost", "kept"),
    [
        (by("PRR", "pass"), "price", "cash"),
        (by("B&O", "buy_company", company="SV", price=1001), "cash", "price"),
    ],
)
def test_what_the_log_contradicts_is_unknown_from_there(action, lost, kept):
    snapshot = after(*STOCK_ROUND, action)
    company = snapshot.companies["B&O"]._asdict()
    assert (company[lost], company[kept] is None) == (None, False)
    assert [lapse.partition(",")[0] for lapse in snapshot.state.lapses] == ["At action 11"]


def test_a_download_tells_that_a_stock_round_has_ended():
    assert after(*STOCK_ROUND, round="Operating Round").state.waiting_in == "OR 1.1"
