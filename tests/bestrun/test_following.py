"""Exports of followed titles, through the commands."""

import json

import pytest

import bestrun
from tests.support.cli import run, run_json
from tests.support.corpus import ROOT
from tests.support.logs import export_of

OPENING = "player par B&O; player par PRR; B&O lay J14 57 0; B&O buy 2-0; PRR buy 2-1; B&O lay I17 9 1"


def with_run(export, **route):
    action = {
        "type": "run_routes",
        "entity": "B&O",
        "entity_type": "corporation",
        "id": 100,
        "routes": [route],
    }
    return export | {"actions": [*export["actions"], action]}


@pytest.fixture
def played():
    route = {"train": "2-0", "connections": [["I15", "J14"]], "hexes": ["I15", "J14"], "revenue": 50}
    return with_run(export_of("1830", OPENING), **route)


def test_the_run_to_come_and_the_last_of_a_game_that_is_over(played):
    waiting = run("solve", "-", stdin=json.dumps(export_of("1830", OPENING)))
    assert waiting.stdout.startswith("B&O is in its turn in OR 2.1, and has yet to run.")
    over = json.dumps(played | {"result": {"0": 1}})
    assert "last run: B&O's, at action 100" in run("solve", "-", stdin=over).stdout
    assert bestrun.position_at(played, company="PRR").train_ids == ("2-1",)


@pytest.mark.parametrize("command", ["solve", "advise"])
def test_where_the_books_are_lost_each_company_that_may_be_next_is_answered_for(played, command):
    answer = run_json(command, "-", stdin=json.dumps(played))
    assert answer["company"] is None
    assert [(each["company"], each["total"]) for each in answer["candidates"]] == [("B&O", 50), ("PRR", 0)]
    assert "it may be B&O or PRR" in run(command, "-", stdin=json.dumps(played)).stdout.splitlines()[0]
    with pytest.raises(bestrun.BadInput, match="it may be B&O or PRR"):
        bestrun.position_at(played)


def test_every_command_takes_it(played, tmp_path):
    (file := tmp_path / "game.json").write_text(json.dumps(played | {"result": {"0": 1}}), "utf-8")
    assert run_json("solve", file, "--save", tmp_path / "a.toml")["total"] == 50
    assert run_json("solve", tmp_path / "a.toml")["total"] == 50
    assert run_json("check", file, "-", stdin=json.dumps(played["actions"][-1]))["total"] == 50
    assert run("draw", file, "-o", tmp_path / "a.svg").exit_code == 0
    assert run_json("advise", file)["total"] == 50
    (reviewed,) = run_json("review", file)["runs"]
    assert reviewed == {"action": 100, "company": "B&O", "played": 50, "best": 50, "short": 0, "doubts": []}


def test_a_recorded_run_that_does_not_fit_is_a_doubt(played):
    played["actions"][-1]["routes"][0]["revenue"] = 70
    (doubt,) = bestrun.solve(bestrun.position_at(played, company="B&O")).doubts
    assert "action 100" in doubt
    review = bestrun.review(played)
    assert (review.runs[0].doubts, "in doubt" in review.to_html(), "action 100" in str(review)) == (
        (doubt,),
        True,
        True,
    )


def test_review_takes_the_answer_to_a_doubt(played):
    played["actions"][-1]["routes"][0]["revenue"] = 70
    (reviewed,) = run_json("review", "-", "--assume", "as-followed", stdin=json.dumps(played))["runs"]
    assert (reviewed["doubts"], reviewed["best"], "optimal" in reviewed) == ([], 50, False)
    refusal = run("review", "-", "--assume", "as-folowed", stdin=json.dumps(played))
    assert (refusal.exit_code, "the nearest is 'as-followed'" in refusal.stderr) == (2, True)


def test_a_doubt_is_told_only_if_the_answer_depends_on_it():
    script = "player par GT; player par IC; IC buy 2-7; IC token D14; IC lay D14 5 2; GT bankrupt; IC pass"
    export = export_of("1846", script, seed=799819)
    assert bestrun.position_at(export, company="IC").doubts
    assert bestrun.solve(bestrun.position_at(export, company="IC")).doubts == ()

    export = export_of("1846", f"{script}; MS lay B16 6 0", seed=799819)
    (doubt,) = run_json("solve", "-", "--company", "GT", stdin=json.dumps(export))["doubts"]
    assert "--assume bought:GT:4-0" in doubt
    assumed = run_json("solve", "-", "--company", "GT", "--assume", "bought:GT:4-0", stdin=json.dumps(export))
    assert (assumed["total"] > 0, assumed.get("doubts", [])) == (True, [])


def test_an_action_that_cannot_be_followed_keeps_the_runs_before_it(played):
    played["actions"].append({"type": "teleport", "entity": "PRR", "entity_type": "corporation", "id": 101})
    outcome = run("review", "-", "--json", stdin=json.dumps(played))
    assert (outcome.exit_code, len(json.loads(outcome.stdout)["runs"])) == (2, 1)
    assert "action 101" in outcome.stderr


def test_undo_takes_a_lay_back():
    assert [
        lay.hex
        for lay in bestrun.position_at(export_of("1830", f"{OPENING}; B&O undo"), company="B&O").board.lays
    ] == ["J14"]


def test_game_says_what_does_work(played):
    with pytest.raises(bestrun.BadInput, match="position_at"):
        bestrun.Game.load(played)


def test_a_title_of_ones_own(played, tmp_path):
    house = 'format = 2\nname = "1830"\nextends = "1830"\n[[rules]]\nrule = "multiply"\namount = 2\n'
    (title := tmp_path / "house.toml").write_text(house, "utf-8")
    assert (
        run_json("solve", "-", "--title", title, "--company", "B&O", stdin=json.dumps(played))["total"] == 100
    )


@pytest.mark.parametrize("name", bestrun.title_names())
def test_each_built_in_title_is_sound_with_each_of_its_options(name):
    title = bestrun.load_title(ROOT / "titles" / "data" / f"{name}.toml")
    assert title.following or title.game
    assert all(placed.exits <= title.map.neighbors[hex].keys() for hex, placed in title.map.printed.items())
    assert name in (ROOT / "docs" / "titles.md").read_text("utf-8")


def test_a_recorded_run_is_checked_on_the_board_at_its_id(played, tmp_path):
    upgrade = export_of("1830", "PRR buy 3-0; B&O lay J14 14 0")["actions"]
    later = [action | {"id": 100 + action["id"]} for action in upgrade]
    (file := tmp_path / "game.json").write_text(
        json.dumps(played | {"actions": played["actions"] + later}), "utf-8"
    )
    checked = run_json("check", file, "-", stdin=json.dumps(played["actions"][-1]))
    assert (checked["total"], "mispriced" in checked) == (50, False)


def test_an_older_record_with_no_revenue_still_counts_as_a_dividend():
    export = export_of("1846", "player par IC; player par PRR; IC lay J4 9 0; IC buy 2-2")
    route = {"train": "2-2", "connections": [["K3", "J4", "I5"]]}
    turn = export_of("1846", "IC run; IC pay payout")["actions"]
    turn[0]["routes"] = [route]
    for action in (turn + export_of("1846", "player pass")["actions"]) * 12:
        export["actions"].append(action | {"id": len(export["actions"]) + 1})
    assert bestrun.position_at(export, company="PRR").doubts == ()
