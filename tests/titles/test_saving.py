"""Saved games, and runs as the site's actions."""

import json

import pytest

import bestrun
from bestrun import Game
from bestrun.actions import Bid, Pass, PlaceToken
from tests.support import bots
from tests.support.cli import run, run_json
from tests.support.examples import EXAMPLES
from tests.support.scenes import apply, company, scene

PLAYERS = [{"id": number, "name": name} for number, name in enumerate("ABC", 1)]


def test_a_seed_may_be_a_float():
    export = {"id": 7, "title": "1877", "players": PLAYERS, "settings": {"seed": 3.5e37}, "actions": []}
    assert Game.load(export) == Game("1877", {"1": "A", "2": "B", "3": "C"}, int(3.5e37))


@pytest.mark.parametrize("title", ["1877", "18ESP"])
@pytest.mark.parametrize("seed", [2**53 + 1, 3**50, -(2**70) - 9])
def test_a_saved_seed_survives_as_a_double(title, seed):
    game = Game(title, ["A", "B", "C"], seed)
    in_a_browser = json.loads(json.dumps(game.to_export()), parse_int=lambda digits: int(float(digits)))
    assert Game.load(in_a_browser) == game != Game(title, ["A", "B", "C"], int(float(seed)))


def test_a_seed_that_a_double_holds_is_saved_as_given():
    assert Game("1877", ["A", "B"], 2**40 + 1).to_export()["settings"]["seed"] == 2**40 + 1


def test_a_game_in_which_the_first_private_goes_free_saves_and_says_so(tmp_path):
    game = Game("18ESP", ["A", "B", "C", "D"], seed=5)
    while not any(player.privates for player in game.players.values()):
        assert game.to_export()["bestrun"] == {"format": 2}
        game.apply(Pass())
    with pytest.warns(UserWarning, match="all pass until P1 is free"):
        game.save(tmp_path / "game.json")
    again = Game.load(tmp_path / "game.json")
    assert again == game
    assert "P1 is free" in again.to_export()["bestrun"]["not_for_the_site"][0]


@pytest.mark.parametrize("damage", [("{", "junk {"), ('"title":', '"title"')])
def test_damage_before_the_actions_is_not_blamed_on_them(damage, tmp_path):
    saved = json.dumps(apply(Game("1877", ["A", "B"]), Bid("CLG", 100), PlaceToken("G4")).to_export())
    (tmp_path / "game.json").write_text(saved.replace(*damage, 1))
    with pytest.raises(bestrun.BadInput, match=r"game.json: line 1, column \d+: not valid JSON"):
        Game.load(tmp_path / "game.json")


def test_the_automatic_actions_of_a_message_apply_and_outlive_an_undo():
    def passing(player):
        return {"type": "pass", "entity": player, "entity_type": "player"}

    chat = {"type": "message", "message": "hello", "auto_actions": [passing(1)]}
    actions = [chat, passing(2), {"type": "undo"}]
    assert Game.load({"id": 7, "title": "1817", "players": PLAYERS, "actions": actions}).actor.id == "2"


def test_a_printed_city_has_the_sites_number():
    saved = apply(Game("1877", ["A", "B"]), Bid("CLG", 100), PlaceToken("G4")).to_export()
    assert (saved["actions"][1]["city"], saved["bestrun"]) == ("G4-5-0", {"format": 2})
    assert saved["players"] == [{"name": "A"}, {"name": "B"}]


def test_no_copy_of_a_two_sided_tile_is_on_the_map_twice():
    game, on_map = bots.play("18ESP", 3, 1, most=700), {}
    front = {supply.back: name for name, supply in game.title.tiles.items()}
    lays = [record for record in game.to_export()["actions"] if record["type"] == "lay_tile"]
    for record in lays:
        name, _, copy = record["tile"].rpartition("-")
        card = (front.get(name, name), int(copy))
        assert card not in on_map.values()
        assert int(copy) < game.title.tiles[name].copies
        on_map[record["hex"]] = card
    assert len(lays) > 40


def test_an_option_that_the_site_lacks_saves_and_says_so(tmp_path):
    game = Game("1877", ["A", "B"], options=["five_share_only"])
    with pytest.warns(UserWarning, match="does not have the option five_share_only"):
        game.save(tmp_path / "game.json")
    assert Game.load(tmp_path / "game.json") == game
    assert "five_share_only" in game.to_export()["bestrun"]["not_for_the_site"][0]


def test_the_version_is_never_guessed_from_a_failed_replay():
    saved = bots.play("1877", 3, 2, most=200).to_export()
    del saved["actions"][next(n for n, record in enumerate(saved["actions"]) if record["type"] == "dividend")]
    with pytest.raises(bestrun.ReplayError):
        Game.load(saved)
    with pytest.raises(bestrun.BadInput, match="saved game is in format 3"):
        Game.load(saved | {"bestrun": {"format": 3}})


@pytest.fixture
def with_a_tender():
    """Its first train is of a gauge that it may not run, and its second needs the tender."""
    game = scene("18ESP", "3", options=["core"], tiles=["E3 L81 0", "E5 74 0", "E7 956 0"])
    owner = company(
        game, "CFLG", "AAATTTTTT", 80, trains=["3-0", "2-4"], tokens=["E3"], flags=frozenset({"tender"})
    )
    owner.trains = (owner.trains[0], owner.trains[1]._replace(name="1+2"))
    return game


def test_to_action_takes_all_of_a_companys_trains(with_a_tender):
    result = bestrun.solve(with_a_tender.position("CFLG"))
    action = result.to_action(list(with_a_tender.companies["CFLG"].trains))
    assert ([route["train"] for route in action["routes"]], action) == (["2-4"], result.to_action())


def test_a_run_that_needs_the_tender_is_a_choice_and_then_the_routes():
    position = bestrun.Position.load(EXAMPLES["18ESP"]).with_trains(["3", "2"])
    position = bestrun.Position.from_dict(position.to_dict() | {"tender": True})
    result = bestrun.solve(position)
    (holder,) = [route.train for route in result.routes if route.tender]
    choice, routes = result.to_actions()
    assert (choice["type"], choice["choice"], routes["type"]) == ("choose", str(holder), "run_routes")
    assert bestrun.check(position, [choice, routes]).total == result.total


@pytest.mark.parametrize("title", EXAMPLES)
def test_a_run_routes_action_is_checked(title):
    position = bestrun.Position.load(EXAMPLES[title])
    result = bestrun.solve(position)
    checked = bestrun.check(position, json.loads(json.dumps(result.to_actions())))
    assert (checked.total, checked.mispriced) == (result.total, ())


def test_the_commands_read_a_run_routes_action(tmp_path):
    result = bestrun.solve(bestrun.Position.load(EXAMPLES["1877"]))
    action = result.to_action(["2+-2", "3-4", "3-7"])
    (path := tmp_path / "action.json").write_text(json.dumps(action))
    assert run_json("check", EXAMPLES["1877"], path)["total"] == 280
    assert run_json("solve", EXAMPLES["1877"], "--fixed", path)["fixed"] == [
        route.train for route in result.routes
    ]
    assert run("draw", EXAMPLES["1877"], "--run", path, "-o", tmp_path / "run.svg").exit_code == 0
    path.write_text(json.dumps(action | {"entity": "CLG"}))
    assert "the run is by 'CLG'" in run("check", EXAMPLES["1877"], path).stderr
    action["routes"][0]["train"] = "4-0"
    path.write_text(json.dumps(action))
    assert "has no train '4-0'" in run("check", EXAMPLES["1877"], path).stdout
