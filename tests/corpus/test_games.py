"""Every reference game replays through the states that the site went through."""

from dataclasses import replace
from functools import cache

import pytest

import bestrun
from bestrun.actions import LayTile
from tests.support.corpus import cases, needs_corpus
from tests.support.traces import GAMES, load, recorded_states, state_of
from titles.play.replay import Replay
from titles.site.log import read_export

pytestmark = [
    needs_corpus,
    pytest.mark.parametrize("path", GAMES or [None], ids=lambda path: path and path.stem),
]


@cache
def reviewed(path):
    return bestrun.review(path)


def test_the_state_matches_after_every_action(path):
    export, states = read_export(load(path)), recorded_states(path)
    replay = Replay(export)
    assert state_of(bestrun.Game.replayed(replay)) == states[0]
    for record in export.actions:
        list(replay.play(record))
        assert state_of(bestrun.Game.replayed(replay)) == states[record["id"]], record["id"]
    assert (bestrun.Game.replayed(replay).finished, bestrun.Game.replayed(replay).scores) == (
        True,
        load(path)["result"],
    )


def test_each_run_meets_the_recorded_position(path):
    review = reviewed(path)
    prefix = f"{path.parent.name}/{path.stem}/"
    recorded = {
        int(case["id"][len(prefix) :]): case
        for case in cases(f"real/{path.parent.name}")
        if case["id"].startswith(prefix)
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
                sum(route["revenue"] + route.get("subsidy", 0) for route in case["played"]),
                None,
            )
    assert [run.action for run in review.runs if run.note] == ([309] if "second_eight" in path.stem else [])
    assert bestrun.position_at(path, review.runs[2].action) == review.runs[2].best.position


def test_it_saves_and_loads_again(path):
    game = reviewed(path).game
    assert state_of(bestrun.Game.load(game.to_export())) == state_of(game)


def test_every_ordinary_lay_is_among_the_legal_ones(path):
    export = read_export(load(path))
    replay, lays = Replay(export), 0
    for record in export.actions:
        before = bestrun.Game.replayed(replay)
        for played in replay.play(record):
            if isinstance(played.action, LayTile) and not played.action.private:
                assert played.action in before.legal_actions(), played.id
                lays += 1
    assert lays
