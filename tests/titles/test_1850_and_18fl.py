"""The moves and the books of 1850 and 18FL, against figures worked out by hand."""

from itertools import combinations

import pytest

import bestrun
from bestrun import Move, Snapshot
from tests.support import naive
from tests.support.lines import on_lines
from tests.titles.test_books_1870_1856_18mex import after, books, by, run, start, trade, train


def typed(title, company, phase="2", **keys):
    return Snapshot.load({"title": title, "phase": phase, "company": company, "trains": [], **keys})


def offered(snapshot, kind, private=None):
    return [move for move in snapshot.moves() if move.kind == kind and move.private == private]


def hexes(moves):
    return {move.hex for move in moves}


# 1850

DULUTH = {"tiles": ["B11 5 1"], "tokens": ["B11 NP"]}


def test_the_mesabi_right_takes_a_lay_and_opens_the_track_beyond():
    snapshot = typed("1850", "NP", **DULUTH)
    assert offered(snapshot, "improvement") == [Move.improve("mesabi", cost=80)]
    assert hexes(offered(snapshot, "tile")) == {"B9"}
    assert offered(snapshot.after(Move.improve("mesabi", cost=80)), "tile") == []
    assert hexes(offered(typed("1850", "NP", flags=["mesabi"], **DULUTH), "tile")) == {"A8", "A12", "B9"}


def test_an_edge_token_needs_track_to_the_companys_own_edge():
    track = ["K4 6 4", "K6 6 1", "L3 9 0"]
    assert offered(typed("1850", "KATY", tiles=track, tokens=["K6 KATY"]), "improvement") == [
        Move.improve("edge_token", cost=50)
    ]
    assert offered(typed("1850", "KATY", tiles=track[:2], tokens=["K6 KATY"]), "improvement") == []
    assert offered(typed("1850", "UP", tiles=track, tokens=["K6 UP"]), "improvement") == []


def test_the_builders_lay_one_tile_for_a_fee_after_the_companys_own():
    snapshot = typed("1850", "RI", tokens=["H11 RI"], privates=["GBC"])
    assert offered(snapshot, "tile", "GBC") == []
    snapshot = snapshot.after(Move.lay("H9", "57", 1))
    extra = offered(snapshot, "tile", "GBC")
    assert {(move.hex, move.cost) for move in extra} == {("H7", 30), ("H13", 30 + 40)}
    assert offered(snapshot.after(extra[0]), "tile", "GBC") == []


def test_chicago_may_not_face_the_lake():
    lays = offered(typed("1850", "CBQ", tokens=["I18.1 CBQ"]), "tile")
    assert {move.rotation for move in lays} == {0, 4, 5}


def test_half_the_price_of_the_right_goes_to_the_mines_owner():
    snapshot = after(
        "1850",
        *start("a", "NP", "100,0,6"),
        *start("b", "GN", "90,1,6"),
        by("NP", "buy_company", company="MRC", price=80),
        by("NP", "pass"),
        by("NP", "pass"),
        by("GN", "choose", choice="Buy Mesabi Token"),
    )
    assert (books(snapshot, "NP")[0], books(snapshot, "GN")[0]) == (1000 - 80 + 40, 900 - 80)


# 18FL

PANHANDLE = {"tiles": ["C14 3 2", "B13 58 5"], "tokens": ["B15 Plant"]}
"""Both towns lie next to the token, but the track reaches B13 by way of C14."""


def test_a_hotel_is_the_turns_token_at_a_price_by_track():
    snapshot = typed("18FL", "Plant", **PANHANDLE)
    hotels = offered(snapshot, "marker")
    assert {move.hex: move.cost for move in hotels} == {"C14": 20, "B13": 40}
    assert offered(snapshot.after(hotels[0]), "marker") == []
    assert hexes(offered(typed("18FL", "Plant", markers=["C14 hotel SR"], **PANHANDLE), "marker")) == {"B13"}


def test_hotels_use_up_tokens():
    markers = [f"{hex} hotel Plant" for hex in ("B7", "B19", "C24")]
    assert offered(typed("18FL", "Plant", markers=markers, **PANHANDLE), "marker") == []


@pytest.mark.parametrize("pair", list(combinations(["B1", "B23", "G20", "N23"], 2)))
def test_any_two_cities_will_do_for_a_3e(pair):
    position = on_lines("18FL", "{}=30* t10 {}=20".format(*pair), "6", "3E")
    assert bestrun.solve(position).total == 100


@pytest.mark.parametrize("engine", ["search", "cpsat"])
def test_a_3e_takes_the_only_way_to_a_second_city_from_another_train(engine):
    position = on_lines("18FL", "B7=t10 B5=90* B13=t40 B15=10", "6", "3E 4")
    assert bestrun.solve(position, engine=engine).total == sum(naive.best(position.problem())) == 200 + 100


def turn(company, *trains):
    return [by(company, "pass"), by(company, "pass"), *[train(company, *each) for each in trains]]


FIRST_SET = [*start("a", "LN", "100,0,6", 1), *turn("LN", ("3-0", 200)), by("LN", "pass"), by("a", "pass")]


def test_a_conversion_brings_five_shares_money_and_room_for_trains():
    before = after("18FL", *FIRST_SET)
    converted = after("18FL", *FIRST_SET, by("LN", "convert"))
    assert (books(before, "LN"), books(converted, "LN")) == ((300, 90), (300 + 5 * 90, 90))
    assert [each.state.companies["LN"].books.shares for each in (before, converted)] == [5, 10]


@pytest.mark.parametrize(("shares", "may_buy"), [(5, False), (10, True)])
def test_the_train_limit_goes_by_size(shares, may_buy):
    snapshot = typed("18FL", "LN", "4", trains=["3"], shares=shares, on_sale=["4"])
    assert bool(offered(snapshot, "train")) == may_buy


def test_a_company_may_start_with_ten_shares():
    opening = [*start("a", "LN", "100,0,6", 0), by("a", "choose", choice=10)]
    shares = [trade("a", "buy_shares", "LN", number) for number in (1, 2, 4)]
    assert books(after("18FL", *opening, *shares[:2]), "LN")[0] == 0
    assert books(after("18FL", *opening, *shares, by("LN", "pass")), "LN")[0] == 1000


def test_the_price_of_five_shares_stops_at_200():
    actions = [*start("a", "LN", "110,0,7", 1)]
    for _ in range(4):
        actions += [*turn("LN"), *run("LN", 500, "payout"), by("a", "pass")]
    assert books(after("18FL", *actions), "LN")[1] == 200
