"""Seeded games of random legal actions. The bots check money, shares and trains after each one."""

import json
import pickle
import random
from collections import Counter
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bestrun
from bestrun import actions
from tests.support import bots
from tests.support.strategies import share_of_examples
from titles.play.espana.building import Building
from titles.play.espana.trains import BuyingTrains

GAMES = [
    *(("1877", 4, seed, ()) for seed in range(3)),
    ("1877", 3, 3, ("cross_train", "no_mines", "five_share_only", "mine_upgrade_bonus")),
    *(("1817WO", 3, seed, ()) for seed in range(4)),
    *(("1817NA", 4, seed, ()) for seed in range(4)),
    *(("1817", 5, seed, ()) for seed in range(4)),
    ("1817", 12, 4, ("short_squeeze", "five_shorts", "modern_trains")),
    *(("1817", 4, seed, ("volatility",)) for seed in range(2)),
    *(("18DE", players, 0, ()) for players in (3, 6)),
    ("18Hiawatha", 4, 0, ()),
    ("18Hiawatha", 3, 1, ("no_privates",)),
    ("18ESP", 4, 0, ()),
    ("18ESP", 3, 1, ("core",)),
]
played = cache(bots.play)


@pytest.mark.parametrize("setup", GAMES, ids=str)
def test_a_game_ends_and_loads_again_to_the_same_state(setup):
    game = played(*setup)
    assert game.finished
    again = bestrun.Game.load(json.loads(json.dumps(game.to_export())))
    assert (again.state, again.scores) == (game.state, game.scores)


@share_of_examples(0.02, least=4)
@pytest.mark.parametrize("title", ["1877", "1817", "1817NA", "1817WO", "18DE", "18Hiawatha", "18ESP"])
@given(data=st.data())
def test_any_seeded_game_ends_saves_and_loads_again_to_an_equal_game(title, data):
    options = data.draw(st.sets(st.sampled_from(bestrun.title(title).options)))
    game = bots.play(title, data.draw(st.integers(3, 5)), data.draw(st.integers(0, 2**32)), sorted(options))
    saved = json.loads(json.dumps(game.to_export()))
    again = bestrun.Game.load(saved)
    assert (game.finished, again, again.to_export()) == (True, game, saved)


def test_between_them_they_reach_the_last_phase_and_use_every_action():
    games = [played(*setup) for setup in GAMES]
    assert {game.title.name for game in games if game.phase == list(game.title.phases)[-1]} == {
        setup[0] for setup in GAMES
    }
    used = {type(action).__name__ for game in games for action in game.history}
    # A run is kept in the history as what it came to, and ending a game by hand is never listed.
    kinds = [each for each in vars(actions).values() if isinstance(each, type)]
    assert {kind.__name__ for kind in kinds} - used == {"Action", "Priced", "RunTrains", "EndGame"}
    assert {"RecordedRun", "AttachImprovement", "ReachDestination"} <= used


@pytest.mark.parametrize("title", ["1817WO", "1877", "18ESP"])
def test_an_action_from_another_moment_is_legal_or_changes_nothing(title):
    game, rng = bestrun.Game(title, ["A", "B", "C"], 5), random.Random(5)
    elsewhere = [action for setup in GAMES for action in played(*setup).history[::7]]
    refused = 0
    while not game.finished and len(game.history) < 250:
        for action in rng.sample(elsewhere, 8):
            trial = game.copy()
            try:
                trial.apply(action)
                bots.check_consistent(trial.state)
            except bestrun.IllegalAction:
                refused += 1
                assert (trial.state, trial.history) == (game.state, game.history)
        before, kept = pickle.dumps(game), game.copy()
        game.apply(bots.choose(game, rng))
        assert pickle.loads(before).state == kept.state != game.state
    assert refused > 100


def test_18esp_lists_exactly_the_lays_and_trades_that_pass_their_check():
    """Those two are listed from tables and price ranges, not by checking each."""
    game, rng, seen = bestrun.Game("18ESP", ["A", "B", "C", "D"], 3), random.Random(3), Counter()
    while not game.finished:
        state, legal = game.state, game.legal_actions()
        step = state.steps[-1]
        if isinstance(step, Building) and step.may_lay(state):
            lays = [
                actions.LayTile(*lay[:3], private)
                for private in (None, *step.laying_privates(state))
                for lay in step.rules(state, private).lays()
                if lay.cost <= step.acting(state).cash
            ]
            assert [action for action in legal if isinstance(action, actions.LayTile)] == lays
            seen["lays"] += len(lays)
        if isinstance(step, BuyingTrains):
            ranges = [each for each in legal if isinstance(each, actions.Priced)]
            prices = {each.action.train: each.prices for each in ranges if each.action.kind == "buy_train"}
            for card in [card for company in state.companies.values() for card in company.trains]:
                listed = prices.get(card.id, range(1, 1))
                for price in {1, listed.start - 1, listed.start, listed.stop - 1, listed.stop}:
                    purchase = actions.BuyTrain(step.company, card.id, price)
                    assert (not step.objection(state, purchase)) == (price in listed)
            seen["trades"] += len(prices)
        game.apply(bots.choose(game, rng))
    assert seen["lays"] > 1000
    assert seen["trades"] > 100
