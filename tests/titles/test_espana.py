"""Rules of 18ESP that the reference games do not reach."""

import pytest

import bestrun
from bestrun import Game, IllegalAction
from bestrun.actions import (
    Bid,
    BuyPrivate,
    BuyShare,
    BuyTender,
    BuyTrain,
    CombineTrains,
    Dividend,
    KeepToken,
    LayTile,
    Merge,
    OpenPass,
    Par,
    Pass,
    PlaceToken,
    RepayDebt,
    RunTrains,
    SellShares,
)
from tests.support.examples import EXAMPLES
from tests.support.scenes import apply, company, scene, sell, start
from titles.play.core import depot
from titles.play.espana import operating, stock

TO_THE_PASS = ["H8 956 0", "H10 79 0"]


def major(game, name="FdLR", holders="AAATTTTTT", cash=0, **more):
    more = {"tokens": [game.title.companies[name].home], "par": 80, **more}
    return company(game, name, holders, 80, cash, **more)


def core(phase, **more):
    return scene("18ESP", phase, options=["core"], **more)


@pytest.mark.parametrize(
    ("seed", "removed", "gift"),
    [(717663806, "SFVA CFEA ZPB N MCP AC CM MS", "FdLR"), (277341054, "CFLG CFEA N A MZA SC CM CA", "SFVA")],
)
def test_the_seed_removes_companies(seed, removed, gift):
    state = Game("18ESP", list("ABC"), seed).state
    assert (state.removed, state.gifts[1]) == (set(removed.split()), gift)


def test_core_leaves_the_same_eight_out():
    state = Game("18ESP", list("ABC"), 5, ["core"]).state
    assert (state.removed, state.gifts[0]) == (
        {"SFVA", "FdC", "GSSR", "AVT", "TBF", "CSE", "MH", "CA"},
        "CRB",
    )


def test_an_unsold_lot_gets_cheaper_or_pays_income():
    game = apply(Game("18ESP", list("ABC")), *[Pass()] * 3, Bid("P1", 15), Pass(), Pass())
    assert (game.players["A"].cash, game.actor.id) == (845, "B")
    assert apply(game, *[Pass()] * 3).players["A"].cash == 850


def test_par_limits():
    game = start(core("2"), stock.begin)
    for action, complaint in [
        (Par("FdSB", 95), "70 to 90"),
        (Par("N", 70), "from phase 3"),
        (Par("FdC", 70), "not a"),
    ]:
        with pytest.raises(IllegalAction, match=complaint):
            game.apply(action)
    assert apply(game, Par("MS", 100)).companies["MS"].cash == 200


def test_late_majors_float_at_60_percent_with_everything():
    game = apply(start(core("5"), stock.begin), Par("N", 100), *[BuyShare("N")] * 3)
    assert game.companies["N"].cash == 0
    game.apply(BuyShare("N"))
    assert (game.companies["N"].cash, game.companies["N"].spare_tokens) == (1000, 4)


def test_p4_opens_a_pass_for_a_minor_and_the_second_token_pays_the_first():
    game = core("3", tiles=TO_THE_PASS)
    major(game, cash=60, privates=("P4",), spare_tokens=1)
    apply(start(game, operating.begin), OpenPass("H12", "P4"))
    assert (game.companies["FdLR"].cash, game.companies["FdLR"].privates) == (80, ())
    major(game, "N", tokens=["H12"], floated=False)
    assert apply(game, PlaceToken("H12")).companies["N"].cash == 50


def test_buying_p5_gives_a_tender_and_the_rest_to_the_bank():
    game = core("2")
    major(game, cash=300)
    game.state.give_private("P5", game.state.players["B"])
    apply(start(game, operating.begin), BuyTender(from_bank=False))
    with pytest.raises(IllegalAction, match="1 to 130"):
        game.apply(BuyPrivate("P5", 131))
    game.apply(BuyPrivate("P5", 130))
    assert (game.players["B"].cash, game.state.for_sale["bank"], game.state.for_sale["P5"]) == (
        860 + 10 + 20 + 130,
        5,
        0,
    )


@pytest.mark.parametrize(("phase", "trains"), [("3", {"2-0": "2"}), ("4", {})])
def test_p2_gives_a_minor_a_broad_train_that_rests_unless_they_have_rusted(phase, trains):
    game = core(phase)
    company(game, "MS", "A", 80, cash=50, tokens=["C27"], par=80)
    game.state.give_private("P2", game.state.players["B"])
    apply(start(game, operating.begin), BuyPrivate("P2", 1))
    assert (game.companies["MS"].trains, game.companies["MS"].privates, game.position().trains) == (
        trains,
        (),
        (),
    )


def test_mz_and_mza_share_a_city_and_the_token_cannot_be_kept():
    game = core("3")
    major(game, "MZA", cash=500, tokens=[], spare_tokens=1)
    company(game, "MZ", "B", 70, cash=30, tokens=["F24.2"], par=70, flags=frozenset({"tender"}))
    apply(start(game, operating.begin), Pass(), Merge("MZ"))
    assert game.state.board.slots == (("F24", 2, 2, 0),)
    assert KeepToken(replace=True) not in game.legal_actions()
    game.apply(KeepToken(replace=False))
    assert (game.state.board.slots, game.players["B"].shares, game.players["B"].cash) == ((), {"MZA": 1}, 930)
    assert (game.companies["MZA"].cash, game.position("MZA").flags) == (460, {"tender"})


def test_a_pending_home_keeps_outsiders_off_its_hex():
    game = core("3", tiles=["D6 L132 2", "D4 76 0"])
    major(game, "CFLG", cash=100, tokens=["D4"], spare_tokens=1)
    start(game, operating.begin)
    assert any(key[0] == "D6" for key in bestrun.reach(game.state.board, "CFLG").stops)
    assert not [action for action in game.legal_actions() if isinstance(action, PlaceToken)]


def test_a_president_borrows_or_sells_but_not_both():
    game = core("3")
    major(game, cash=20)
    major(game, "N", "BBBAATTTT", tokens=[], floated=False)
    game.state.players["A"].cash = 49
    apply(start(game, operating.begin), Pass())
    assert Pass() not in game.legal_actions()
    borrowed = apply(game.copy(), BuyTrain("FdLR", "3-1", 200))
    assert (borrowed.players["A"].cash, borrowed.players["A"].debt) == (0, 197)
    game.apply(SellShares("N"))
    with pytest.raises(IllegalAction, match="may not also borrow"):
        game.apply(BuyTrain("FdLR", "3-1", 200))
    assert apply(game, SellShares("N"), BuyTrain("FdLR", "3-1", 200)).players["A"].cash == 49 + 80 + 75 - 180


def test_a_debtor_may_not_buy_until_the_debt_is_repaid():
    game = core("3")
    game.state.players["A"].debt = 150
    assert (start(game, stock.begin).legal_actions(), game.scores["A"]) == ([RepayDebt()], 710)
    assert apply(game, RepayDebt(), Par("N", 70)).players["A"].cash == 570


def test_a_minor_that_buys_the_first_5_train_closes_in_its_own_turn():
    game = core("4")
    sell(game, "4", 7)
    company(game, "MS", "A", 100, cash=500, tokens=["C27"], par=100)
    major(game, privates=("P3",), trains=["4-0"])
    apply(start(game, operating.begin), Pass(), BuyTrain("MS", "5-0", 500))
    assert (list(game.companies), game.actor.id, game.players["A"].cash) == (["FdLR"], "FdLR", 950)
    assert [(card.name, card.first_run) for card in game.state.companies["FdLR"].trains] == [
        ("4", False),
        ("2P", True),
    ]


def test_a_combined_train_adds_up_and_rusts_with_its_base():
    game = core("5")
    major(game, cash=200, trains=["3-0"])
    apply(start(game, operating.begin), Pass(), CombineTrains("3-0", "1+2"))
    assert game.companies["FdLR"].trains == {"3-0": "4+2C"}
    sell(game, "5", 5)
    depot.export(game.state)
    assert game.companies["FdLR"].trains == {}


def test_the_second_8_train_brings_one_more_set_whose_last_round_is_doubled():
    game = core("8", tiles=["J4 73 5"])
    state = game.state
    major(game, "FdSB", trains=["8-0"])
    state.companies["FdSB"].trains = (state.companies["FdSB"].trains[0]._replace(name="6+8"),)
    depot.export(state)
    state.set_number = state.last_set
    state.begin_round(3)
    apply(start(game, operating.begin), Pass(), RunTrains(), Dividend("payout"))
    assert (state.last_set, game.players["A"].cash, game.companies["FdSB"].price) == (2, 860 + 48, 100)


def test_lays_keep_to_the_gauge_the_supply_and_one_mine():
    game = core("3")
    major(game, cash=500)
    start(game, operating.begin)
    with pytest.raises(IllegalAction, match="only narrow-gauge"):
        game.apply(LayTile("H8", "57", 1))
    apply(game, LayTile("H8", "956", 1), LayTile("I7", "L94", 1))
    with pytest.raises(IllegalAction, match="only one mine"):
        game.apply(LayTile("G9", "L94", 1))
    for hex in ("E23", "D24", "G23"):
        game.state.board = game.state.board.lay(hex, game.title.tile("3"), 0)
    assert not [lay for lay in game.legal_actions() if isinstance(lay, LayTile) and lay.tile == "72"]
    assert [lay for lay in game.legal_actions() if isinstance(lay, LayTile) and lay.tile == "73"]


def test_the_best_run_that_reaches_a_goal():
    position = bestrun.Position.load(EXAMPLES["18ESP"]).with_trains(["5"])
    best, harbour = bestrun.solve(position), bestrun.solve(position, reaching="harbour")
    assert ("harbour" not in best.goals, "harbour" in harbour.goals, harbour.optimal) == (True, True, True)
    assert harbour.total == bestrun.solve(position, reaching="harbour", engine="cpsat").total < best.total
    assert "among runs that reach any harbour" in str(harbour)
    with pytest.raises(bestrun.Unreachable, match="no legal run reaches any harbour"):
        bestrun.solve(position.with_trains([]), reaching="harbour")
