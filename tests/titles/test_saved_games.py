"""Saved games of format 1 can be reviewed and played on, and each action does what it did."""

import random

import pytest

import bestrun
from bestrun import Game, actions
from tests.support import bots
from tests.support.saved_games import EXPECTED, GAMES
from tests.support.stored import read


@pytest.mark.parametrize("title", EXPECTED["games"])
def test_a_game_can_be_played_on_and_saved_again(title):
    game = Game.load(GAMES / f"{title}.json", before=EXPECTED["games"][title]["runs"][0][0])
    rng = random.Random(1)
    for _ in range(200):
        if not game.finished:
            game.apply(bots.choose(game, rng))
    assert Game.load(game.to_export()) == game


@pytest.mark.parametrize("title", EXPECTED["games"])
def test_a_review_finds_each_run_under_its_id(title):
    review, expected = bestrun.review(read(GAMES / f"{title}.json")), EXPECTED["games"][title]
    assert review.error is None
    assert review.scores == expected["scores"]
    assert [[run.action, run.company, run.played] for run in review.runs] == expected["runs"]
    assert [run.run.total for run in review.runs] == [total for _, _, total in expected["runs"]]


@pytest.mark.parametrize("title", EXPECTED["games"])
def test_an_action_id_finds_its_position(title):
    action, company, total = next(run for run in EXPECTED["games"][title]["runs"] if run[2])
    position = bestrun.position_at(GAMES / f"{title}.json", action)
    assert (position.title.name, position.company, bestrun.solve(position).total) == (title, company, total)


def is_listed(action, game):
    return any(
        any(option.at(price) == action for price in option.prices)
        if isinstance(option, actions.Priced)
        else option == action
        for option in game.legal_actions()
    )


@pytest.mark.parametrize("moment", EXPECTED["moments"], ids=lambda moment: moment["action"])
def test_an_action_is_listed_and_has_its_effect(moment):
    game = Game.load(GAMES / f"{moment['game']}.json", before=moment["before"])
    action = getattr(actions, moment["action"])(**moment["fields"])
    assert game.actor.id == moment["actor"]
    assert is_listed(action, game)
    game.apply(action)
    for group in ("players", "companies"):
        for name, changes in moment[group].items():
            for key, expected in changes.items():
                value = getattr(getattr(game, group)[name], key)
                assert (sorted(value) if isinstance(expected, list) else value) == expected, (name, key)
