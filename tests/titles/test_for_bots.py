"""What a bot can ask of a game."""

import pickle

import pytest

import bestrun
from bestrun import Game
from bestrun.actions import Bid, BuyShare, Par, Pass, PlaceToken, SellShares
from tests.support import bots
from tests.support.corpus import ROOT
from tests.support.scenes import apply, company, scene, start
from titles.play.core.steps import after as after_action
from titles.play.espana import stock


def test_the_banks_trains():
    trains = Game("18ESP", list("ABC")).bank_trains
    assert list(trains) == ["2", "3", "4", "5", "6", "8"]
    assert (trains["2"], trains["8"]) == ((100, 10, ("2-1",), ("2", "1+2")), (800, None, (), ("8", "6+8")))


def test_the_tile_supply_counts_both_faces():
    supply = scene("18ESP", "2", tiles=["E7 956 0"]).tile_supply
    assert (supply["57"], supply["956"], supply["5"], Game("1877", list("AB")).tile_supply["5"]) == (
        4,
        4,
        5,
        None,
    )


def test_a_companys_open_goals():
    game = apply(
        start(scene("18ESP", "2", options=["core"]), stock.begin), Par("FdSB", 70), *[BuyShare("FdSB")] * 2
    )
    assert game.companies["FdSB"].goals == ("destination", "offboard", "harbour")


def test_who_sells_a_train():
    game = scene("1817", "3")
    company(game, "H", "A", 100, trains=["3-0"])
    assert (game.seller("3-0"), game.seller("3-1")) == ("H", None)
    with pytest.raises(bestrun.BadInput, match="no train '8-0'"):
        game.seller("8-0")


def test_the_company_being_founded():
    game = Game("1877", list("AB"))
    assert game.founding is None
    assert apply(game, Bid("CLG", 100)).founding == ("CLG", 100, "A", None)
    assert apply(game, PlaceToken("F1", 0), Bid("CLG", 120)).founding == ("CLG", 120, "B", "F1")
    assert apply(game, Pass()).founding is None


def test_games_are_equal_by_state_however_they_came_to_it():
    def after(*sales):
        game = scene("18ESP", "3", options=["core"])
        company(game, "N", "BBAATTTTT", 80, par=80)
        company(game, "A", "BBATTTTTT", 120, par=80)
        return apply(start(game, stock.begin), *sales)

    one, other = after(SellShares("N"), SellShares("A")), after(SellShares("A"), SellShares("N"))
    assert (one, {one.key(): "seen"}.get(other.key())) == (other, "seen")
    assert one != after(SellShares("N", 2), SellShares("A"))


@pytest.mark.parametrize("title", ["1817WO", "18ESP"])
def test_every_action_changes_the_key_and_a_pickle_keeps_it(title):
    finished, game, keys = (
        bots.play(title, 3, 4, most=300),
        Game(title, [f"Bot {n}" for n in (1, 2, 3)], 4),
        set(),
    )
    for action in finished.history:
        keys.add(game.key())
        game.state = after_action(game.state, action, replaying=True)
    assert len(keys) == len(finished.history)
    assert pickle.loads(pickle.dumps(finished)).key() == game.key()


def test_a_position_lays_a_tile_lay():
    position = bestrun.Position.load(ROOT / "examples" / "at_the_table.toml")
    lay = bestrun.legal_lays(position)[0]
    assert position.lay(lay) == position.lay(lay.hex, lay.tile, lay.rotation) != position
