import json

import pytest

import bestrun
from tests.support.cli import run, run_json
from tests.support.corpus import ROOT
from titles.exports.log import live_actions

GAMES = sorted((ROOT / "examples").glob("generated_*.json"))


@pytest.fixture
def export():
    return json.loads(GAMES[0].read_text(encoding="utf-8"))


def runs_of(export):
    return [action["id"] for action in export["actions"] if action["type"] == "run_routes"]


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_the_generated_examples_review_to_their_result(path):
    data, review = json.loads(path.read_text(encoding="utf-8")), run_json("review", path)
    assert "generated" in data["description"].lower()
    assert (review["scores"], [each["action"] for each in review["runs"]]) == (data["result"], runs_of(data))
    left = sum(each["best"] - each["played"] for each in review["runs"])
    assert (
        sum(review["shortfall"]["by_player"].values())
        == sum(review["shortfall"]["by_company"].values())
        == left
        > 0
    )


def test_an_unfinished_game_is_ordinary_input_and_can_be_played_on(export):
    due = runs_of(export)[4]
    unfinished = export | {"result": {}, "actions": export["actions"][: due - 1]}
    review = bestrun.review(unfinished)
    assert (review.error, len(review.runs), "Score so far" in str(review)) == (None, 4, True)
    assert bestrun.position_at(unfinished) == bestrun.position_at(export, due)
    game = bestrun.Game.load(unfinished)
    game.apply(bestrun.actions.RunTrains())
    assert game.history[-1].revenue == bestrun.review(export).runs[4].best.revenue


def test_a_file_cut_short_still_reports_the_runs_before(export, tmp_path):
    text, cut = GAMES[0].read_text(encoding="utf-8"), runs_of(export)[4]
    (tmp_path / "cut.json").write_text(text[: text.index(f'{{"id": {cut},') + 20], encoding="utf-8")
    outcome = run("review", tmp_path / "cut.json", "--json")
    assert (outcome.exit_code, len(json.loads(outcome.stdout)["runs"])) == (2, 4)
    assert f"cut short or damaged after action {cut - 1}" in outcome.stderr
    assert run_json("solve", tmp_path / "cut.json", "--action", runs_of(export)[0])["optimal"]
    shortened = bestrun.review(export | {"actions": export["actions"][: cut - 1]})
    assert f"cut short after action {cut - 1}" in shortened.error


def test_an_action_that_the_rules_refuse_is_named_with_its_cause(export):
    bought = next(
        record
        for record in export["actions"]
        if record["type"] == "buy_train" and record["id"] > runs_of(export)[0]
    )
    bought["price"] += 5
    review = bestrun.review(export)
    assert (
        f"action {bought['id']} ('buy_train') cannot be replayed: train {bought['train']} costs"
        in review.error
    )
    assert [each.action for each in review.runs] == [each for each in runs_of(export) if each < bought["id"]]
    with pytest.raises(bestrun.ReplayError) as refusal:
        bestrun.Game.load(export)
    assert refusal.value.action == bought["id"]


def test_a_stored_revenue_stands_but_is_reported(export):
    last = next(
        record
        for record in reversed(export["actions"])
        if record["type"] == "run_routes" and record["routes"]
    )
    last["routes"][0]["revenue"] += 500
    (reviewed,) = [each for each in bestrun.review(export).runs if each.note]
    assert (reviewed.action, reviewed.played - reviewed.run.total, reviewed.shortfall) == (last["id"], 500, 0)


def test_old_exports_without_figures_are_priced_whichever_way_their_legs_run(export):
    for route in (route for action in export["actions"] for route in action.get("routes", ())):
        route["connections"] = [leg[::-1] for leg in route["connections"]]
        del route["revenue"], route["hexes"], route["nodes"]
    assert bestrun.Game.load(export).scores == export["result"]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"title": "18MEXX"}, "the nearest is '18MEX'"),
        ({"title": "1873"}, "--title"),
        ({"title": "1888", "settings": {"optional_rules": ["east"]}}, "unsupported option 'east'"),
        ({"settings": {"optional_rules": ["volatility"]}}, "unsupported option 'volatility'"),
    ],
)
def test_an_export_that_cannot_be_started(export, change, complaint):
    outcome = run("review", "-", stdin=json.dumps(export | change))
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert complaint in outcome.stderr


@pytest.mark.parametrize(
    ("log", "live"),
    [
        ("pass pass undo", [1]),
        ("pass pass undo undo redo", [1]),
        ("pass message undo", []),
        ("pass undo pass redo", [3]),
    ],
)
def test_undo_and_redo(log, live):
    assert [
        entry["id"]
        for entry in live_actions([{"id": n, "type": entry} for n, entry in enumerate(log.split(), 1)])
    ] == live


def test_undo_back_to_an_action():
    log = [*({"id": n, "type": "pass"} for n in (1, 2, 5)), {"id": 6, "type": "undo", "action_id": 1}]
    assert (len(live_actions(log)), len(live_actions([*log, {"id": 7, "type": "redo"}]))) == (1, 3)
