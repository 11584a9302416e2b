"""Corners in which 18xx.games plays otherwise than one would expect."""

import pytest

import bestrun
from bestrun import Game, IllegalAction
from bestrun.actions import (
    Bid,
    BuyShare,
    BuyTrain,
    CombineTrains,
    Convert,
    GoBankrupt,
    LayTile,
    Pass,
    PlaceBridge,
    PlaceToken,
    RepayDebt,
    SellShares,
    TakeLoan,
)
from tests.support.scenes import apply, company, scene, start
from titles.model.state import TrainCard
from titles.play.core.steps import NewRound
from titles.play.espana import operating as spanish_operating
from titles.play.espana import stock as spanish_stock
from titles.play.espana import trains as spanish_trains
from titles.play.family1817 import acquisitions, crisis, mergers, operating


def waiting_at(game, *steps):
    return start(game, lambda state: state.schedule(*steps))


def spanish(phase, **more):
    return scene("18ESP", phase, options=["core"], **more)


def test_the_pass_of_an_auctions_winner_counts_as_a_pass():
    game = apply(Game("1877", list("AB")), Bid("CLG", 150), PlaceToken("F1", 1), Pass())
    assert apply(game, Pass(), Pass()).round == "OR 1.1"


def test_a_bankrupts_companies_are_sold_cheapest_first_and_bids_open_on_their_left():
    game = scene("1817", "3", players="ABCD")
    company(game, "A&S", "B", 50, tokens=["C8"])
    company(game, "WC", "B", 100, tokens=["C14"])
    for name, president, home in (("H", "A", "F3"), ("J", "C", "F13")):
        company(game, name, president, 200, cash=500, tokens=[home])
    game.state.players["B"].cash = -5
    zoned = (("A&S", 0), ("WC", 0))
    waiting_at(game, crisis.CashCrisis(), NewRound(acquisitions.begin, (zoned,)))
    game.apply(GoBankrupt())
    assert (game.legal_actions()[0].action.lot, game.actor.id) == ("A&S", "C")


def test_a_buyer_who_takes_the_presidency_after_a_conversion_may_go_on_buying():
    game = scene("1817", "3")
    company(game, "H", "ABBT", 50, cash=200, tokens=["F3"])
    apply(start(game, mergers.begin), Convert(), Pass(), BuyShare("H"))
    assert (game.companies["H"].president, game.actor.id) == ("B", "B")


def test_only_the_first_discard_of_a_type_is_for_sale_and_a_purchase_writes_its_loans():
    game = scene("1817", "3")
    company(game, "H", "ATTT", 100, cash=60, tokens=["F3"])
    game.state.discards = tuple(TrainCard(f"3-{number}", "3", "3") for number in (7, 5))
    waiting_at(game, operating.BuyingTrains("H"), operating.Repaying("H"), operating.OperatingTurn1817("H"))
    with pytest.raises(IllegalAction, match="discarded first"):
        game.apply(BuyTrain("H", "3-5", 250))
    game.apply(BuyTrain("H", "3-7", 250))
    assert game.history[:3] == (TakeLoan("H"), TakeLoan("H"), BuyTrain("H", "3-7", 250))


def test_no_bridge_is_placed_while_loans_are_repaid():
    game = scene("1817", "3")
    company(game, "H", "A", 100, trains=["3-0"], tokens=["F3"], privates=("OBC",))
    waiting_at(game, operating.Repaying("H"), operating.OperatingTurn1817("H"))
    assert game.legal_actions() == [TakeLoan("H"), Pass()]
    with pytest.raises(IllegalAction, match="bridge is placed before"):
        game.apply(PlaceBridge("OBC", "H3"))


def test_an_upgrade_may_not_join_two_cities():
    data = {"title": "18ESP", "phase": 3, "company": "SC", "trains": [], "tiles": ["C31 L129 3"]}
    position = bestrun.Position.from_dict(data | {"tokens": ["C31.0 SC", "C31.1 A"]})
    lays = [lay for lay in bestrun.legal_lays(position) if lay.hex == "C31"]
    assert lays
    assert all(len({token.city for token in position.lay(lay).board.tokens}) == 2 for lay in lays)


def test_combined_trains_are_of_two_gauges():
    game = spanish("4")
    company(game, "N", "AAATTTTTT", 80, cash=500, trains=["3-0"], tokens=["F24.1"], par=80)
    waiting_at(game, spanish_trains.Combining("N"))
    assert game.legal_actions() == [CombineTrains("3-0", "1+2"), Pass()]
    with pytest.raises(IllegalAction, match="different gauges"):
        game.apply(CombineTrains("3-0", "2"))


def test_after_a_sale_another_companys_train_must_need_the_last_share():
    game = spanish("4")
    company(game, "N", "AAATTTTTT", 80, cash=10, tokens=["F24.1"], par=80)
    company(game, "A", "BBATTTTTT", 100, trains=["4-0"], tokens=["E33"], par=80)
    game.state.players["A"].cash = 200
    waiting_at(game, spanish_trains.BuyingTrains("N")).apply(SellShares("A", 1))
    (offer,) = [option for option in game.legal_actions() if hasattr(option, "prices")]
    assert offer.prices == range(211, 301)


def test_a_second_lay_takes_its_fee_in_cash_even_where_it_is_free():
    game = spanish("3")
    company(game, "A", "AAATTTTTT", 80, cash=19, tokens=["E33"], par=80)
    start(game, spanish_operating.begin)
    game.apply(next(option for option in game.legal_actions() if isinstance(option, LayTile)))
    assert not [option for option in game.legal_actions() if isinstance(option, LayTile)]


def test_a_debtor_who_can_do_nothing_else_must_repay():
    game = spanish("3")
    game.state.players["A"].debt = 30
    assert start(game, spanish_stock.begin).legal_actions() == [RepayDebt()]
