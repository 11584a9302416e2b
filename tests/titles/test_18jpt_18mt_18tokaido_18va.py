"""The routes, moves and books of 18JP-T, 18MT, 18Tokaido and 18VA, against figures worked out by hand."""

import pytest

import bestrun
from bestrun import Move
from tests.support import naive
from tests.support.lines import on_lines
from tests.titles.test_1850_and_18fl import offered, typed
from tests.titles.test_books_1870_1856_18mex import after, books, by, run, start, trade, train


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize(
    ("title", "lines", "phase", "trains", "keys", "total"),
    [
        ("18JP-T", "A81=30 20*", "2", "2", {"company": "SER"}, 80),
        ("18JP-T", "A81=30 20*", "2", "2", {"company": "OER"}, 50),
        ("18MT", "t10 20* t10 t10 30 t10", "2", "2", {}, 70),
        ("18MT", "t10 20* t10 t10 30 t10", "3", "3", {}, 80),
        ("18MT", "t10 20* t10 t10 30 t10", "4", "4", {}, 90),
        ("18MT", "t40 20* t40", "2", "2", {}, 60),
        ("18Tokaido", "20 t10 20* 20", "3", "3 2", {"privates": ["ST"]}, 90 + 20),
        ("18Tokaido", "C13=30 20*", "3", "2", {"privates": ["FM"], "markers": ["C13 FM"]}, 60),
        ("18VA", "C4=20* t10", "2", "2", {}, 0),
        ("18VA", "C4=20* t10", "2", "1G", {}, 30),
        ("18VA", "H1=40* t10 C4=20", "4D", "4D", {}, 4 * 40 + 2 * 20),
        ("18VA", "A6=20* C4=30", "3", "2G", {}, 2 * 20 + 30 + 40),
        ("18VA", "A6=20* C4=30", "3", "3", {}, 0),
        ("18VA", "I4=30 H3=20* G4=10", "4", "3G", {}, 2 * 30 + 2 * 20 + 10),
        ("18VA", "I4=30 H3=20 G4=10*", "4", "3G", {}, 20 + 10),
        ("18VA", "I4=30 H3=20*", "4", "3G", {}, 0),
    ],
)
def test_the_best_run(title, lines, phase, trains, keys, total, engine):
    position = on_lines(title, lines, phase, trains, **keys)
    assert bestrun.solve(position, engine=engine).total == sum(naive.best(position.problem())) == total


def passes(company, count):
    return [by(company, "pass")] * count


# 18JP-T


def test_tobu_lays_twice_with_a_token_in_asakusa():
    for tokens, has_second in ((["H76 TR"], False), (["H76 TR", "H84.0 TR"], True)):
        snapshot = typed("18JP-T", "TR", tokens=tokens).after(Move.lay("H78", "9", 0))
        assert bool(offered(snapshot, "tile")) == has_second


def test_a_town_earns_tokyu_another_lay():
    snapshot = typed("18JP-T", "TC", tokens=["H76 TC"])
    assert offered(snapshot.after(Move.lay("H78", "9", 0)), "tile") == []
    assert offered(snapshot.after(Move.lay("I77", "58", 0)), "tile") != []


@pytest.mark.parametrize(("tokens", "price"), [([], 80), (["A93 TC"], 64)])
def test_tokyu_pays_less_for_trains_with_a_token_in_nagatsuta(tokens, price):
    snapshot = typed("18JP-T", "TC", tokens=tokens, on_sale=["2"])
    assert [move.cost for move in offered(snapshot, "train")] == [price]


@pytest.mark.parametrize(("company", "cost"), [("TM", 0), ("TX", 80)])
def test_the_metro_builds_in_tokyo_for_nothing(company, cost):
    snapshot = typed("18JP-T", company, "3", tokens=[f"G87.0 {company}"])
    assert {move.cost for move in offered(snapshot, "tile") if move.hex == "G87"} == {cost}


def test_the_bank_pays_seibu_for_a_town():
    lay = by("SER", "lay_tile", hex="D84", tile="4-0", rotation=2)
    assert books(after("18JP-T", *start("a", "SER", "100,0,3"), lay), "SER")[0] == 1000 + 100


def test_three_shares_of_tobu_start_in_the_pool_and_count_towards_floating():
    assert books(after("18JP-T", *start("a", "TR", "100,0,3", 1)), "TR")[0] == 1000


# 18MT


def test_a_brown_city_takes_the_tile_with_the_most_exits():
    snapshot = typed("18MT", "MC", "5", tiles=["C9 14 0"], tokens=["C9 MC"])
    assert {move.tile for move in offered(snapshot, "tile") if move.hex == "C9"} == {"63"}


def test_a_company_takes_over_one_that_it_comes_to_preside_over():
    opening = [*start("a", "CBQ", "135,1,6", 3), *start("a", "MR", "40,6,2", 3)]
    first_round = [train("CBQ", "2-0", 100), train("MR", "2-1", 100)]
    stakes = [trade("CBQ", "corporate_buy_shares", "MR", number) for number in (1, 2, 3)]
    snapshot = after("18MT", *opening, *first_round, *stakes, by("CBQ", "place_token", city="E9-0-0"))
    state = snapshot.state
    assert (list(state.companies), state.to_move) == (["CBQ"], "CBQ")
    assert [card.id for card in state.companies["CBQ"].trains] == ["2-0", "2-1"]
    assert {token.hex for token in state.tokens_of("CBQ")} == {"G15", "E9"}
    # MR's 100 goes to its holders, but for the player's 20%.
    assert books(snapshot, "CBQ")[0] == 5 * 135 - 100 - 3 * 30 + 80


def test_a_dividend_of_twice_the_price_also_moves_it_up():
    actions = [*start("a", "MR", "70,4,4", 3), *run("MR", 140, "payout")]
    assert books(after("18MT", *actions), "MR")[1] == 90


# 18Tokaido


def test_the_stationmaster_is_a_further_token():
    actions = [*start("a", "YSL", "70,4,2"), by("YSL", "buy_company", company="SMT", price=60)]
    company = after("18Tokaido", *actions).state.companies["YSL"]
    assert (company.spare_tokens, company.token_cost, company.privates) == (2, 40, ())


def test_the_first_diesel_is_exported_too():
    actions = [*start("a", "YSL", "95,2,4"), train("YSL", "6-2", 630), by("a", "pass")]
    assert after("18Tokaido", *actions).state.phase == "D"


# 18VA


def test_the_sixth_share_brings_the_price_of_the_rest():
    assert books(after("18VA", *start("a", "B&O", "100,2,4", 3)), "B&O")[0] == 500
    assert books(after("18VA", *start("a", "B&O", "100,2,4", 4)), "B&O")[0] == 1000


def test_a_conversion_brings_two_tokens_and_no_money():
    actions = [*start("a", "VR", "100,2,4", 1), train("VR", "3-0", 200), by("a", "pass"), by("VR", "convert")]
    company = after("18VA", *actions).state.companies["VR"]
    assert (company.books.cash, company.books.shares, company.spare_tokens) == (100, 10, 3)


def test_a_bankrupts_company_closes_unless_another_can_preside():
    heir = [trade("b", "buy_shares", "SR", number) for number in (1, 2)]
    actions = [*start("a", "VR", "100,2,4", 0), *start("a", "SR", "70,4,2", 0), *heir]
    state = after("18VA", *actions, *passes("VR", 1), by("VR", "bankrupt")).state
    assert {id: each.books.president for id, each in state.companies.items()} == {"SR": "b"}
