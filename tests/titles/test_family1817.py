"""Rules of the 1817 family that the reference games do not reach."""

import pytest

import bestrun
from bestrun import Game, IllegalAction
from bestrun.actions import (
    Bid,
    BuyShare,
    BuyTrain,
    ChooseSize,
    Convert,
    EndGame,
    GoBankrupt,
    LayTile,
    Merge,
    Pass,
    PlaceToken,
    RemoveToken,
    RunTrains,
    SellShares,
    Short,
    TakeLoan,
)
from tests.support.scenes import apply, company, scene, sell, start
from titles.play.core import depot
from titles.play.family1817 import acquisitions, mergers, money, operating, stock


@pytest.mark.parametrize(("seed", "mines"), [(830677713, {"B5", "H3"}), (482534196, {"G4", "C4"})])
def test_the_seed_places_the_mines(seed, mines):
    assert Game("1877", ["A", "B"], seed).state.mines == mines
    assert not Game("1877", ["A", "B"], seed, ["no_mines"]).state.mines


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("1817NA", ["ABC"] * 3, 0, ["volatility"]), "unsupported option 'volatility'"),
        (("1877", ["A", "B"], 0, ["modern_trains"]), "unsupported option 'modern_trains'"),
        (("1877", ["A"]), "2 to 7 players, not 1"),
        (("1877", ["A", "A"]), "of their own"),
        (("1830", ["A", "B"]), "1830 has no rules layer"),
    ],
)
def test_a_game_that_cannot_be_set_up(arguments, complaint):
    with pytest.raises(bestrun.BadInput, match=complaint):
        Game(*arguments)


def test_a_bid_is_listed_as_a_range_and_checked():
    game = Game("1877", ["A", "B"])
    assert game.legal_actions()[0].prices == range(100, 401, 5)
    for action, complaint in [
        (Bid("CLG", 102), "multiples of 5"),
        (Bid("CLG", "100"), "price"),
        (Convert(), "A is to"),
    ]:
        with pytest.raises(IllegalAction, match=complaint):
            game.apply(action)
    assert game.history == ()
    assert apply(game, EndGame()).scores == {"A": 420, "B": 420}


@pytest.mark.parametrize(("options", "price"), [((), 110), (("short_squeeze",), 120)])
def test_short_squeeze(options, price):
    game = scene("1817", "3", options=options)
    company(game, "A&S", "AABBB", 100, shorts="C")
    assert apply(start(game, stock.begin), Pass(), Pass(), Pass()).companies["A&S"].price == price


@pytest.mark.parametrize(("options", "allowed"), [((), True), (("five_shorts",), False)])
def test_five_shorts(options, allowed):
    game = scene("1817", "6", options=options)
    company(game, "A&S", "B" + "M" * 13, 100, shorts="CCCCC")
    assert (Short("A&S") in start(game, stock.begin).legal_actions()) == allowed


def test_a_player_over_60_percent_must_sell():
    game = scene("1817", "3")
    company(game, "A&S", "AAAT", 100)
    assert set(start(game, stock.begin).legal_actions()) == {SellShares("A&S", 1), SellShares("A&S", 2)}


def test_selling_the_presidency():
    game = scene("1817", "3")
    company(game, "A&S", "ABBT", 100)
    apply(start(game, stock.begin), SellShares("A&S", 1))
    assert (game.companies["A&S"].president, game.players["A"].shares, game.players["A"].cash) == (
        "B",
        {"A&S": 1},
        520,
    )
    with pytest.raises(IllegalAction, match="after selling"):
        game.apply(BuyShare("A&S"))


def test_nieuw_zeeland():
    game = scene("1817WO", "2+")
    sell(game, "2+", 2)
    assert not game.state.board.has_room(game.state.board.city("L9", 0))
    depot.export(game.state)
    apply(start(game, stock.begin), Bid("A&S", 240), PlaceToken("L9"))
    with pytest.raises(IllegalAction, match="five or ten"):
        game.apply(ChooseSize(2))
    apply(game, ChooseSize(5), PlaceToken("F1"))
    state, borrower = game.state, game.state.companies["A&S"]
    assert (game.companies["A&S"].tokens, borrower.cash, borrower.spare_tokens) == (("F1", "L9"), 190, 0)
    state.rate = 10
    money.pay_interest(state, borrower)
    assert borrower.cash == 210
    borrower.loans = 3
    money.pay_interest(state, borrower)
    assert borrower.cash == 190


def test_a_company_that_never_buys_its_tokens_is_liquidated():
    game = start(scene("1817", "6"), stock.begin)
    apply(game, Bid("A&S", 100), PlaceToken("E22", 0), Pass(), Pass())
    funded = apply(game.copy(), Pass(), Pass(), TakeLoan("A&S"))
    assert (funded.companies["A&S"].spare_tokens, funded.companies["A&S"].cash) == (3, 50)
    assert apply(game, Pass(), Pass(), Pass()).companies["A&S"].price == 0


def test_twos_of_different_presidents_merge_and_lift_a_token_from_new_york():
    game = scene("1817", "3")
    company(game, "A&S", "A", 65, tokens=["E22.0"])
    company(game, "Belt", "B", 60, tokens=["E22.1"])
    apply(start(game, mergers.begin), Merge("Belt"))
    assert game.legal_actions() == [RemoveToken("E22", 0), RemoveToken("E22", 1)]
    game.apply(RemoveToken("E22", 0))
    merged = game.companies["A&S"]
    assert (merged.price, merged.cash, merged.tokens, merged.spare_tokens) == (120, 120, ("E22",), 1)
    assert (game.players["A"].cash, game.players["B"].shares) == (300, {"A&S": 1})


def test_a_converted_company_that_cannot_pay_for_its_token_is_liquidated():
    game = scene("1817", "3")
    company(game, "A&S", "A", 100, tokens=["E22.0"])
    assert apply(start(game, mergers.begin), Convert(), *[Pass()] * 4).companies["A&S"].price == 0


def test_five_share_only_has_no_merger_round():
    for options, finished in [((), False), (("five_share_only",), True)]:
        game = scene("1877", "3", options=options)
        company(game, "CLG", "AMMM", 100)
        assert start(game, mergers.begin).finished == finished


def test_an_unsold_liquidation_falls_on_the_president_who_may_go_bankrupt():
    game = scene("1817", "3")
    company(game, "A&S", "ATTT", 0, cash=30, loans=5, space=0)
    start(game, acquisitions.begin, (("A&S", 0),))
    assert (game.players["A"].cash, game.legal_actions(), game.companies) == (-50, [GoBankrupt()], {})


@pytest.mark.parametrize("options", [(), ("cross_train",)])
def test_cross_train(options):
    game = scene("1877", "3", options=options)
    company(game, "CLG", "AMMM", 100, cash=300, tokens=["B1"])
    company(game, "BPC", "BMMM", 50, trains=["2-0"], tokens=["F1.0"])
    apply(start(game, operating.begin), Pass())
    if options:
        assert apply(game, BuyTrain("CLG", "2-0", 7)).companies["BPC"].cash == 7
    else:
        with pytest.raises(IllegalAction, match="may not buy a train from BPC"):
            game.apply(BuyTrain("CLG", "2-0", 7))


@pytest.mark.parametrize(("options", "cash"), [((), 0), (("mine_upgrade_bonus",), 20)])
def test_mine_upgrade_bonus(options, cash):
    game = scene("1877", "3", options=options, tiles=["H3 X5 2"], seed=830677713)
    game.state.board = game.state.board.lay("H3", game.title.tile("X5"), 1)
    company(game, "CLG", "AMMM", 100, tokens=["H3"])
    assert apply(start(game, operating.begin), LayTile("H3", "X6", 1)).companies["CLG"].cash == cash


@pytest.mark.parametrize(("train", "total"), [("7", 110), ("8", 130), ("6", 90)])
def test_modern_trains(train, total):
    data = {"title": "1817WO", "phase": "8", "company": "H", "trains": [train], "options": ["modern_trains"]}
    position = bestrun.Position.from_dict(data).lay("E2", "path=a:4,b:1")
    position = position.lay("D3", "path=a:4,b:1").lay("C4", "city=revenue:40;path=a:4,b:_0")
    assert bestrun.solve(position.place_token("F1").place_token("C4")).total == total


def test_given_routes_are_refereed():
    game = scene("1877", "2", tiles=["E2 5 4"])
    company(game, "CLG", "AMMM", 100, trains=["2-0"], tokens=["F1.0"])
    apply(start(game, operating.begin), Pass())
    with pytest.raises(IllegalAction, match="no track runs"):
        game.apply(RunTrains([{"train": 0, "stops": [["F1", 1], ["E2", 0]], "legs": [["F1", "E2"]]}]))
    assert apply(game, RunTrains([])).companies["CLG"].price == 90


@pytest.mark.parametrize(
    ("title", "when", "last"),
    [("1817", 1, (2, 2)), ("1817", 2, (2, 3)), ("1877", 2, (2, 2)), ("1877", 0, (1, 2))],
)
def test_when_the_game_ends(title, when, last):
    game = scene(title, "7" if title == "1817" else "3")
    state = game.state
    sell(game, state.phase, state.title.trains[state.phase].count)
    state.operating_round = when
    depot.export(state)
    assert (state.last_set, state.last_set_rounds) == last


def test_the_plain_functions():
    assert bestrun.dividend("1817", 130, "half", 10) == (70, 60, 7)
    assert bestrun.dividend("1817", 130, "half", 2) == (65, 65, 32)
    assert bestrun.dividend("18ESP", 50, shares=1) == (25, 25, 25)
    assert [bestrun.price_after_dividend("1817", 50, paid) for paid in (0, 40, 50, 100)] == [45, 50, 55, 60]
    assert [
        bestrun.price_after_dividend("18ESP", *case) for case in ((90, 0), (55, 0), (80, 10), (380, 10))
    ] == [
        80,
        55,
        90,
        380,
    ]
    assert bestrun.price_after_dividend("18ESP", 80, 10, doubled=True) == 100
    assert [
        bestrun.interest_rate(*case) for case in (("1817", 0), ("1817", 6), ("1817NA", 5), ("1817WO", 39))
    ] == [5, 10, 10, 65]


def test_legal_lays():
    data = {"title": "1877", "phase": "3", "company": "CLG", "trains": [], "tokens": ["F1.0 CLG"]}
    position = bestrun.Position.from_dict(data)
    assert {lay[:2] for lay in bestrun.legal_lays(position)} == {("E2", "5"), ("F1", "X1")}
    second = bestrun.legal_lays(position, after=[("F1", "X1", 0)])
    assert {(lay.hex, lay.cost) for lay in second} == {("E2", 20)}
