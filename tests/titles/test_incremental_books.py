"""The books of made-up games of 1849, 18Neb, 18NewEngland and 18Texas, against figures worked out by hand."""

import pytest

import bestrun
from titles.rules.tokens import open_cities


def by(entity, type, **keys):
    kind = "player" if entity in ("a", "b", "c") else "company" if entity[0] == "*" else "corporation"
    return {"type": type, "entity": entity.lstrip("*"), "entity_type": kind, **keys}


def par(player, company, space):
    return by(player, "par", corporation=company, share_price=space)


def buys(buyer, company, *numbers):
    return [by(buyer, "buy_shares", shares=[f"{company}_{number}"]) for number in numbers]


def sale(seller, company, *numbers):
    return by(seller, "sell_shares", shares=[f"{company}_{number}" for number in numbers])


def train(company, id, price):
    return by(company, "buy_train", train=id, price=price)


def lay(entity, hex, tile, rotation=0):
    return by(entity, "lay_tile", hex=hex, tile=f"{tile}-0", rotation=rotation)


def passes(entity, count=1):
    return [by(entity, "pass")] * count


def after(title, *actions, options=()):
    export = {
        "title": title,
        "players": [{"id": id, "name": id} for id in "abc"],
        "settings": {"seed": 1, "optional_rules": list(options)},
        "actions": list(actions),
    }
    snapshot = bestrun.Snapshot.load(export)
    assert snapshot.state.lapses == ()
    return snapshot


def money(snapshot, id):
    return snapshot.companies[id].cash, snapshot.companies[id].price


# 18Texas

TEXAS = [par("a", "MP", "100,2,4"), *buys("a", "MP", 1, 2, 3)]


def test_texas_floats_a_space_up_and_pays_for_its_tokens():
    assert money(after("18Texas", *TEXAS), "MP") == (5 * 100 - 100, 110)


def test_texas_issues_from_its_second_turn_at_the_price_after_its_dividend():
    turns = [*passes("MP", 2), *passes("a"), *passes("MP", 2), sale("MP", "MP", 4, 5)]
    assert money(after("18Texas", *TEXAS, *turns), "MP") == (400 + 2 * 90, 75)


def test_a_players_private_opens_the_next_turn_at_that_companys_cost():
    rival = [par("b", "SP", "90,3,4"), *buys("b", "SP", 1, 2, 3)]
    turn = [*passes("MP"), train("MP", "3-0", 200), *passes("MP")]
    snapshot = after("18Texas", *TEXAS, *rival, *turn, lay("*GRRRC", "I14", "511", 1))
    assert (snapshot.to_move, snapshot.companies["SP"].cash) == ("SP", 5 * 90 - 140 - 60)


# 1849

SICILY = [par("a", "SFA", "68,4,2"), *buys("a", "SFA", 1, 2, 3), par("b", "CTL", "100,3,5")]
FIRST_ROUND = [*passes("CTL", 2), *passes("SFA", 2)]
BONDED = [*SICILY, *passes("CTL"), train("CTL", "8H-0", 350), *passes("CTL"), by("CTL", "take_loan")]


def test_a_bond_brings_500_and_moves_the_price_left():
    snapshot = after("1849", *BONDED[:-2], BONDED[-1], options=["bonds"])
    assert (money(snapshot, "CTL"), snapshot.companies["CTL"].loans) == ((500, 80), 1)


def test_a_bond_costs_interest_and_a_president_pays_what_is_lacking():
    first = [*BONDED[:-2], BONDED[-1], *passes("CTL"), *passes("SFA", 4), *passes("a")]
    second = [*first, *passes("CTL"), train("CTL", "8H-1", 350), *passes("CTL", 2)]
    assert after("1849", *second, options=["bonds"]).companies["CTL"].cash == 500 - 350 - 50
    short = [*first, *passes("CTL"), train("CTL", "10H-0", 480), *passes("CTL"), by("b", "payoff_debt")]
    snapshot = after("1849", *short, options=["bonds"])
    assert (snapshot.to_move, snapshot.companies["CTL"].cash) == ("SFA", 0)


def test_a_company_closes_when_a_bond_takes_its_price_to_the_corner():
    rounds = [*FIRST_ROUND, sale("a", "SFA", 1, 2, 3), *passes("CTL"), train("CTL", "8H-0", 350)]
    last = [*SICILY, *rounds, *passes("CTL", 2), *passes("SFA", 3)]
    assert money(after("1849", *last, options=["bonds"]), "SFA") == (5 * 68 - 40, 27)
    snapshot = after("1849", *last, by("SFA", "take_loan"), options=["bonds"])
    assert [token.company for token in snapshot.board.tokens] == ["CTL"]
    assert not snapshot.state.doubts


@pytest.mark.parametrize(("choice", "certificates"), [("One 20% cert", [7]), ("Two 10% certs", [1, 2])])
def test_an_old_president_chooses_between_the_last_certificate_and_two_others(choice, certificates):
    takeover = [par("a", "SFA", "100,3,5"), *buys("a", "SFA", 5), *buys("c", "SFA", 3, 4, 6)]
    takeover += [*buys("b", "SFA", 1, 2, 7), by("a", "choose", choice=choice)]
    company = after("1849", *takeover, sale("a", "SFA", *certificates)).companies["SFA"]
    assert (company.cash, company.president) == (10 * 100 - 40, "b")


def test_companies_sold_down_to_one_space_keep_their_order():
    start = [
        par("a", "SFA", "100,3,5"),
        par("b", "CTL", "100,3,5"),
        *buys("c", "SFA", 1),
        *buys("c", "CTL", 1),
    ]
    assert after("1849", *start, sale("c", "CTL", 1), sale("c", "SFA", 1)).state.order == ("SFA", "CTL")


@pytest.mark.parametrize(("options", "count"), [([], 4), (["reduced_4p_corps"], 3)])
def test_four_players_with_fewer_companies_have_fewer_trains(options, count):
    players = [{"id": id, "name": id} for id in "abcd"]
    export = {"title": "1849", "players": players, "settings": {"optional_rules": options}, "actions": SICILY}
    assert [card.type for card in bestrun.Snapshot.load(export).state.depot].count("6H") == count


def test_a_bankrupts_other_shares_are_sold():
    start = [*SICILY, *buys("a", "CTL", 1, 2), *passes("CTL", 2), *passes("SFA"), by("SFA", "bankrupt")]
    snapshot = after("1849", *start)
    assert (list(snapshot.companies), snapshot.state.doubts) == (["CTL"], ())
    assert snapshot.companies["CTL"].price == 68  # left once, down twice, and down for shares in the pool


# 18Neb

NEBRASKA = [par("a", "UP", "100,1,3"), *passes("UP"), train("UP", "5/7-0", 450), *passes("UP")]


@pytest.mark.parametrize(
    "earlier", [[], [lay("UP", "J8", "4")], [lay("UP", "J8", "4"), lay("UP", "J8", "X01")]]
)
def test_a_locals_token_comes_with_its_home_tile(earlier):
    actions = [NEBRASKA[0], *earlier, *NEBRASKA[1 + len(earlier) // 2 :], par("b", "OLB", "70,5,3")]
    board = after("18Neb", *actions, by("b", "message"), lay("OLB", "J8", "X12", 2)).board
    city = board.city("J8", 0)
    assert (list(board.holders(city)), board.slots_of(city)) == (["OLB"], 2)


def test_no_slot_is_kept_for_a_local_on_a_green_tile():
    snapshot = after("18Neb", NEBRASKA[0], lay("UP", "J8", "X01", 4))
    state = snapshot.state
    assert "J8" in [city.hex for city in open_cities(state.title, state.board, "3", "UP", state.removed)]


def test_a_late_company_gets_the_rest_of_its_capital_at_half_sold():
    late = [*NEBRASKA, par("b", "MP", "90,2,3"), *buys("b", "MP", 1, 2)]
    assert after("18Neb", *late).companies["MP"].cash == 4 * 90
    assert after("18Neb", *late, *buys("c", "MP", 3, 4)).companies["MP"].cash == 10 * 90


def test_the_credit_mobilier_earns_on_every_lay():
    turn = [by("MP", "buy_company", company="P5", price=65), lay("MP", "K11", "9", 2), *passes("MP", 2)]
    snapshot = after("18Neb", NEBRASKA[0], par("b", "MP", "90,2,3"), *turn, lay("UP", "J6", "9", 2))
    assert snapshot.companies["MP"].cash == 2 * 90 - 65 + 2 * 5


def test_a_nebraskan_bankrupt_closes_what_cannot_be_sold():
    start = [par("a", "MP", "70,5,3"), par("b", "CBQ", "75,4,3"), *buys("a", "CBQ", 1), NEBRASKA[0]]
    snapshot = after(
        "18Neb", *start, *passes("MP", 2), *passes("CBQ", 2), *passes("UP"), by("UP", "bankrupt")
    )
    assert (list(snapshot.companies), snapshot.state.doubts) == (["CBQ"], ())


# 18NewEngland

MINORS = [par("a", "CV", "70,0,7")] * 2 + [par("b", "NYW", "60,0,5")] * 2
CONVERTED = [
    *MINORS,
    *passes("CV"),
    train("CV", "3-0", 40),
    *passes("NYW", 2),
    by("CV", "convert"),
    by("CV", "merge", corporation="NYC"),
]


def test_a_minor_gets_twice_its_price_and_buys_a_train():
    snapshot = after("18NewEngland", *MINORS)
    assert (snapshot.to_move, money(snapshot, "CV"), money(snapshot, "NYW")) == ("CV", (40, 70), (20, 60))


def test_a_reservation_by_another_player_forms_nothing():
    assert list(after("18NewEngland", *MINORS[1:], par("c", "CV", "50,0,3")).companies) == ["NYW"]


def test_a_major_sells_at_its_par_and_falls_once_it_has_issued():
    assert money(after("18NewEngland", *CONVERTED), "NYC") == (2 * 30, 100)
    turns = [*passes("NYW", 3), *passes("NYC", 2), sale("NYC", "NYC", 1), sale("NYC", "NYC", 2)]
    assert money(after("18NewEngland", *CONVERTED, *turns), "NYC") == (260, 90)
    assert money(after("18NewEngland", *CONVERTED, *turns, *passes("NYC")), "NYC") == (260, 70)
