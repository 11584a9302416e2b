"""The rules that `volatility`, 18DE and 18 Hiawatha add to 1817. The figures are worked out by hand."""

import pytest

import bestrun
from bestrun import Game, IllegalAction, Move
from bestrun.actions import (
    Bid,
    BuyTrain,
    Convert,
    HandIn,
    LayTile,
    Pass,
    PlaceBridge,
    PlaceToken,
    RepayLoan,
    Short,
    TakeLoan,
)
from tests.support.scenes import apply, company, scene, sell, start
from titles.play.family1817 import acquisitions, mergers, money, operating, stock


def volatile(phase, tiles=()):
    return scene("1817", phase, options=["volatility"], tiles=tiles)


def lots(game):
    return [offer.action.lot for offer in game.legal_actions()]


def hexes_of(game, private):
    return {
        each.hex for each in game.legal_actions() if isinstance(each, LayTile) and each.private == private
    }


def found(game, private, home, bid=200):
    """A founds H with that private, and the others pass."""
    game.state.players["A"].privates = (private,)
    return apply(start(game, stock.begin), Bid("H", bid), PlaceToken(home), Pass(), Pass(), HandIn(private))


def test_the_pyramid_is_sold_from_below_and_a_private_left_alone_goes():
    game = Game("1817", ["A", "B", "C"], 1917565315, ["volatility"])
    assert lots(game) == ["P14", "MINM", "MAJM", "P12", "P19", "P15"]
    with pytest.raises(IllegalAction):
        game.apply(Pass())
    apply(game, Bid("MINM", 0), Bid("MINM", 5), Pass(), Pass())
    assert (game.actor.id, game.players["B"].cash, lots(game)) == ("C", 415, ["MAJM", "P12", "P19", "P15"])
    apply(game, Bid("P12", 0), Pass(), Pass(), Bid("P15", 0), Pass(), Pass())
    assert lots(game) == ["P21", "MAIL", "UBC", "P23", "MINC"]


def test_the_loan_shark_lends_60_and_takes_10_a_round():
    game = found(volatile("2"), "P12", "B5")
    assert game.companies["H"].cash == 200
    money.pay_interest(game.state, game.state.companies["H"])
    assert game.companies["H"].cash == 190


def test_the_ponzi_scheme_closes_with_the_founding():
    game = found(volatile("2"), "P13", "B5")
    assert (game.companies["H"].cash, game.companies["H"].privates) == (100, ())


def test_the_first_4_pays_the_inventor_and_the_scrapper():
    game = volatile("3")
    sell(game, "3", 12)
    company(game, "H", "A", 100, 1000, ["2-0", "2-1"], ["B5"], privates=("P14", "P15"))
    apply(start(game, operating.begin), Pass())
    foreseen = game.snapshot().after(Move.buy_train("4", cost=400)).companies["H"].cash
    game.apply(BuyTrain("H", "4-0", 400))
    assert game.companies["H"].cash == foreseen == 600 + 40 + 20 + 2 * 30
    game.apply(BuyTrain("H", "4-1", 400))
    assert game.companies["H"].cash == 320


@pytest.mark.parametrize(
    ("privates", "fees"), [((), [0, 20]), (("P18",), [10, 0]), (("P19",), [0, 10]), (("P18", "P19"), [0, 0])]
)
def test_the_fees_of_two_lays(privates, fees):
    game = volatile("2")
    company(game, "H", "A", 100, 100, tokens=["B5"], privates=privates)
    first = apply(start(game, operating.begin), LayTile("B5", "57", 1)).companies["H"].cash
    second = apply(game, LayTile("B7", "8", 5)).companies["H"].cash
    assert [100 - first, first - second] == fees


def test_a_ranch_goes_when_x00_comes_beside_it_and_none_may_follow():
    game = volatile("2", ["B17 5 5"])
    company(game, "H", "A", 100, 100, tokens=["B17"], privates=("P16", "P23"))
    start(game, operating.begin)
    assert "C16" in hexes_of(game, "P23")
    assert "C16" not in hexes_of(apply(game.copy(), LayTile("C14", "X00", 1, "P16")), "P23")
    assert apply(game, LayTile("C16", "8", 1, "P23")).position().markers == (("C16", "ranch", None),)
    assert apply(game, LayTile("C14", "X00", 1, "P16")).state.markers == ()


def test_the_station_subsidy_pays_for_a_conversions_token():
    game = volatile("3")
    company(game, "H", "A", 100, tokens=["B5"], privates=("P21",))
    game.state.players["A"].cash = game.state.players["B"].cash = game.state.players["C"].cash = 0
    apply(start(game, mergers.begin), Convert(), Pass())
    assert (game.companies["H"].spare_tokens, game.companies["H"].price) == (1, 100)


def test_the_parachute_pays_the_president_of_a_company_that_is_wound_up():
    game = volatile("3")
    money.liquidate(game.state, company(game, "H", "A", 100, tokens=["B5"], privates=("P20",)))
    start(game, acquisitions.begin, (("H", 0),))
    assert (game.companies, game.players["A"].cash) == ({}, 520)


def test_18de_has_no_shorts():
    game = scene("18DE", "3")
    company(game, "BD", "BTTT", 100, tokens=["D10"])
    with pytest.raises(IllegalAction, match="no shorts"):
        start(game, stock.begin).apply(Short("BD"))


def test_18de_lifts_both_tokens_and_the_builder_puts_them_back():
    game = scene("18DE", "3")
    company(game, "BD", "A", 100, tokens=["C13.0"])
    company(game, "BY", "B", 90, tokens=["C13.1"])
    apply(start(game, operating.begin), LayTile("C13", "59", 0))
    assert game.legal_actions()[:2] == [PlaceToken("C13", 0), PlaceToken("C13", 1)]
    apply(game, PlaceToken("C13", 1), PlaceToken("C13", 0))
    assert set(game.state.board.tokens) == {("C13", 1, "BD"), ("C13", 0, "BY")}


def test_hiawathas_receivership_railroad_brings_the_train_that_the_bank_never_sells():
    assert Game("18 Hiawatha", ["A", "B", "C"]).bank_trains["2"].on_sale == ("2-1",)
    sheet = found(scene("18Hiawatha", "2"), "RR", "C3").companies["H"]
    assert (sheet.trains, sheet.privates, sheet.size) == ({"2-0": "2"}, (), 5)


def test_hiawathas_brewery_lays_green_on_an_empty_home_once():
    game = found(scene("18Hiawatha", "2"), "JLBC", "C3")
    game.state.steps = []
    assert hexes_of(start(game, operating.begin), "JLBC") == {"C3"}
    assert hexes_of(apply(game, LayTile("C3", "14", 0, "JLBC")), "JLBC") == set()


def test_hiawatha_trades_at_face_value_and_repays_only_older_loans():
    game = scene("18Hiawatha", "2")
    company(game, "H", "ATTT", 100, 400, tokens=["C3"], loans=1)
    company(game, "J", "BTTT", 50, trains=["2-1"], tokens=["D2"])
    apply(start(game, operating.begin), TakeLoan("H"), Pass())
    with pytest.raises(IllegalAction, match="costs 100"):
        game.apply(BuyTrain("H", "2-1", 1))
    apply(game, BuyTrain("H", "2-1", 100), Pass(), RepayLoan("H"))
    assert game.legal_actions() == [TakeLoan("H"), Pass()]


def test_hiawatha_plays_on_when_the_bank_has_no_train_left():
    game = scene("18Hiawatha", "4")
    sell(game, "4", 8)
    company(game, "H", "ATTT", 100, 400, tokens=["C3"])
    company(game, "J", "BTTT", 50, trains=["4-1"], tokens=["D2"])
    assert BuyTrain("H", "4-1", 400) in apply(start(game, operating.begin), Pass()).legal_actions()


@pytest.mark.parametrize(
    ("private", "hex", "total"),
    [(None, "", 0), ("GLS", "D10", 30), ("GLS", "A9", 0), ("FC", "D10", 30), ("FC", "A1", 20)],
)
def test_hiawathas_great_lakes_open_early_only_to_a_marker(private, hex, total):
    game = scene("18Hiawatha", "2", tiles=["D6 57 1"])
    company(game, "H", "ATTT", 100, trains=["2-1"], tokens=["D6"], privates=("GLS", "FC"))
    start(game, operating.begin)
    if private:
        game.apply(PlaceBridge(private, hex))
    assert bestrun.solve(game.position()).total == total
