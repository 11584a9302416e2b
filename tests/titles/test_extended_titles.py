"""A title file that extends a played title is played by its data, whatever it is called."""

import json

import pytest

import bestrun
from bestrun import Game
from tests.support import bots
from tests.support.cli import run_json

PLAYED = ["1817", "1817NA", "1817WO", "1877", "18DE", "18Hiawatha", "18ESP"]


def extending(folder, parent, more="", name=None):
    path = folder / "own.toml"
    path.write_text(f'format = 2\nname = "{name or parent}"\nextends = "{parent}"\n{more}', encoding="utf-8")
    return bestrun.load_title(path)


@pytest.mark.parametrize("parent", PLAYED)
def test_a_file_that_only_extends_a_title_plays_and_replays_as_it(parent, tmp_path):
    own = extending(tmp_path, parent)
    export = bots.play(parent, 3, 4, most=250).to_export()
    assert bots.play(own, 3, 4, most=250).to_export() == export
    loaded = Game.load(export, title=own)
    assert (loaded, loaded.title.built_in) == (Game.load(export), False)
    review = bestrun.review(export)
    assert bestrun.review(export, title=own).to_dict() == review.to_dict()
    (saved := tmp_path / "game.json").write_text(json.dumps(export), encoding="utf-8")
    assert run_json("review", saved, "--title", own.source) == run_json("review", saved)
    for action in [run.action for run in review.runs[:3]]:
        ours = bestrun.position_at(export, action, title=own)
        assert bestrun.legal_lays(ours) == bestrun.legal_lays(bestrun.position_at(export, action))


def test_a_changed_title_plays_by_its_changes_and_is_not_for_the_site(tmp_path):
    own = extending(tmp_path, "1877", "[game]\nstarting_cash = { 2 = 999 }", name="Rich")
    game = Game(own, ["A", "B"])
    with pytest.warns(UserWarning, match="its title is not one of 18xx.games"):
        game.save(tmp_path / "game.json")
    assert Game.load(tmp_path / "game.json", title=own).scores == {"A": 999, "B": 999}


@pytest.mark.parametrize(
    ("parent", "more", "is_played"),
    [
        ("1817", 'without = { hexes = ["B3"], tiles = ["57"], companies = ["H"] }', True),
        ("1817", 'without = { hexes = ["I10"] }', True),
        ("1817", 'without = { tiles = ["9"] }', True),
        ("1817", "[trains]\n8 = { count = 2 }", False),
        ("1817WO", 'without = { hexes = ["L9"] }', False),
        ("1877", 'without = { hexes = ["F5"] }', False),
        ("18ESP", 'without = { companies = ["CSE"] }', False),
        ("18ESP", 'without = { trains = ["6+8"] }', False),
    ],
)
def test_a_title_that_takes_things_out_opens_and_is_played_if_the_game_fits(
    parent, more, is_played, tmp_path
):
    own = extending(tmp_path, parent, more, name="Less")
    if is_played:
        assert bots.play(own, 3, 1, most=150).round != "Auction"
    else:
        with pytest.raises(bestrun.BadInput, match="has no rules layer"):
            Game(own, ["A", "B", "C"])
