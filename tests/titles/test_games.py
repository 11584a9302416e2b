"""Playing a game, and reading and reviewing an export."""

import pytest

import bestrun
from bestrun import Game
from bestrun.actions import Bid, EndGame, Pass, PlaceToken, Priced, RunTrains
from tests.support.saved_games import GAMES, game_with_a_short_run
from tests.support.stored import fields, read

PLAYERS = ["Ana", "Ben", "Cai"]
FAMILY = ["short_squeeze", "five_shorts", "modern_trains"]
OPTIONS = {
    **dict.fromkeys(["1817", "1817NA", "1817WO"], FAMILY),
    "18DE": ["modern_trains"],
    "18Hiawatha": ["no_privates"],
    "1877": ["cross_train", "no_mines", "mine_upgrade_bonus", "five_share_only"],
    "18ESP": ["core"],
}


@pytest.fixture
def game():
    return Game("1877", PLAYERS, seed=7, options=["no_mines"])


def test_a_new_game(game):
    assert fields(game.actor, "kind id player") == ("player", "Ana", "Ana")
    assert fields(game, "phase finished due_to_run scores") == ("2", False, None, dict.fromkeys(PLAYERS, 315))
    assert not game.companies
    offers = [option for option in game.legal_actions() if isinstance(option, Priced)]
    (offer,) = (offer for offer in offers if offer.action == Bid("BPC", 100))
    assert (list(offer.prices), offer.at(120)) == (list(range(100, 316, 5)), Bid("BPC", 120))
    assert Pass() in game.legal_actions()


def test_founding_a_company_in_a_copy(game):
    line = game.copy()
    for action in (Bid("BPC", 120), PlaceToken("F1", 0), Pass(), Pass()):
        line.apply(action)
    ana, company = line.players["Ana"], line.companies["BPC"]
    assert fields(ana, "name cash shares debt bankrupt") == ("Ana", 195, {"BPC": 2}, 0, False)
    assert fields(company, "price size president trains loans") == (60, 5, "Ana", {}, 0)
    assert fields(company, "treasury_shares market_shares") == (0, 3)
    assert (list(company.tokens), list(company.privates), list(ana.privates)) == (["F1"], [], [])
    assert line.position("BPC").company == "BPC"
    assert game.players["Ana"].cash == 315


def test_an_illegal_action_changes_nothing(game):
    before = game.to_export()["actions"]
    with pytest.raises(bestrun.IllegalAction):
        game.apply(Bid("BPC", 999))
    assert (game.to_export()["actions"], game.actor.id) == (before, "Ana")


def test_ending_a_game_scores_at_once(game):
    assert EndGame() not in game.legal_actions()
    game.apply(EndGame())
    assert (game.finished, game.scores) == (True, dict.fromkeys(PLAYERS, 315))


@pytest.mark.parametrize("title", OPTIONS)
def test_options_are_known_by_name(title):
    export = Game(title, PLAYERS, 5, OPTIONS[title]).to_export()
    assert (export["settings"]["seed"], set(export["settings"]["optional_rules"])) == (5, set(OPTIONS[title]))
    with pytest.raises(bestrun.BadInput):
        Game(title, PLAYERS, options=["no_such_option"])


def test_the_best_run_is_run_unless_another_is_given():
    game = Game.load(GAMES / "1877.json", before=113)
    assert (game.due_to_run, game.round) == ("SMB", "OR 3.2")
    assert fields(game.actor, "kind id player") == ("company", "SMB", "Bot 1")
    assert sorted(game.companies["SMB"].trains.values()) == sorted(game.position().train_names)
    for action in (RunTrains(), RunTrains(bestrun.solve(game.position()))):
        line = game.copy()
        line.apply(action)
        assert line.due_to_run != "SMB"
        assert bestrun.review(line.to_export()).runs[-1].played == 210


def test_a_position_in_an_export():
    export = read(GAMES / "1877.json")
    assert bestrun.position_at(export, 187, "M&M").company == "M&M"
    assert bestrun.position_at(export).company == "CLG"


def test_a_review():
    game, played = game_with_a_short_run()
    calls = []
    review = bestrun.review(game.to_export(), time_limit=120, progress=lambda *counts: calls.append(counts))
    last, short = review.runs[-1], 210 - played
    assert isinstance(review, bestrun.Review)
    assert isinstance(last, bestrun.ReviewedRun)
    assert fields(last, "round company player played note") == ("OR 3.2", "SMB", "Bot 1", played, None)
    assert (last.best.total, last.run.total) == (210, played)
    assert (
        last.shortfall == review.shortfall_by_company["SMB"] == review.shortfall_by_player["Bot 1"] == short
    )
    assert short > 0
    assert review.scores == review.game.scores == review.to_dict()["scores"]
    assert fields(review.to_dict()["runs"][-1], "action company played best") == (
        last.action,
        "SMB",
        played,
        210,
    )
    assert "<svg" in review.to_html()
    assert calls[-1][0] == calls[-1][1] > 0


def test_a_run_that_does_not_earn_what_is_recorded_gets_a_note():
    export = read(GAMES / "1877.json")
    export = export | {"actions": export["actions"][:71], "result": {}, "status": "active"}
    export["actions"][-1]["routes"][0]["revenue"] += 10
    (run,) = bestrun.review(export).runs
    assert (run.played, run.run.total) == (50, 40)
    assert run.note


def test_an_export_that_breaks_a_rule():
    export = read(GAMES / "1877.json")
    export["actions"][87] = export["actions"][0] | {"id": 88}
    with pytest.raises(bestrun.ReplayError):
        Game.load(export)
    review = bestrun.review(export)
    assert [run.action for run in review.runs] == [71]
    assert "88" in review.error
