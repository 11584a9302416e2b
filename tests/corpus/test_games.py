"""Every reference game replays through the states that the site went through."""

from dataclasses import replace
from functools import cache

import pytest

import bestrun
from bestrun.actions import LayTile
from tests.support.corpus import cases, needs_corpus
from tests.support.traces import GAMES, load, recorded_states, state_of
from titles.export.log import read_export
from titles.export.replay import Replay

pytestmark = [
    needs_corpus,
    pytest.mark.parametrize("path", GAMES or [None], ids=lambda path: path and path.stem),
]


@cache
def reviewed(path):
    return bestrun.review(path)


def test_the_state_matches_after_every_action(path):
    export, states = read_export(load(path)), recorded_states(path)
    replay = Replay(bestrun.Game, export)
    assert state_of(replay.game) == states[0]
    for record in export.actions:
        list(replay.play(record))
        assert state_of(replay.game) == states[record["id"]], record["id"]
    assert (replay.game.finished, replay.game.scores) == (True, load(path)["result"])


def test_each_run_meets_the_recorded_position(path):
    review = reviewed(path)
    prefix = f"{path.parent.name}/{path.stem}/"
    recorded = {
        int(it["id"][len(prefix) :]): it
        for it in cases(f"real/{path.parent.name}")
        if it["id"].startswith(prefix)
    }
    assert review.error is None
    assert [run.action for run in review.runs] == sorted(recorded)
    for run in review.runs:
        case = recorded[run.action]
        ours = replace(
            run.best.position,
            shares=None,
            cash=None,
            spare_tokens=None,
            on_sale=(),
            mines=frozenset(),
            removed=frozenset(),
        )
        assert ours == bestrun.Position.from_dict(case["position"]), case["id"]
        assert run.best.total == case["best"]["total"]
        if "played" in case:
            assert (run.played, run.note) == (
                sum(it["revenue"] + it.get("subsidy", 0) for it in case["played"]),
                None,
            )
    assert [run.action for run in review.runs if run.note] == ([309] if "second_eight" in path.stem else [])
    assert bestrun.position_at(path, review.runs[2].action) == review.runs[2].best.position


def test_it_saves_and_loads_again(path):
    game = reviewed(path).game
    assert state_of(bestrun.Game.load(game.to_export())) == state_of(game)


def test_every_ordinary_lay_is_among_the_legal_ones(path):
    moves = Replay(bestrun.Game, read_export(load(path))).moves()
    lays = [move for move in moves if isinstance(move.action, LayTile) and not move.action.private]
    assert lays
    assert [(move.id, move.action) for move in lays if move.action not in move.before.legal_actions()] == []
