import json
import re

import pytest

import bestrun
from tests.support.cli import run, run_json
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES, stated_total

TABLE = ROOT / "examples" / "at_the_table.toml"
GAME = ROOT / "examples" / "generated_1877.json"
POSITIONS = [path for path in sorted((ROOT / "examples").glob("*.toml")) if path.name != "own_title.toml"]


@pytest.mark.parametrize("path", POSITIONS, ids=lambda path: path.stem)
def test_each_example_solves_to_its_stated_total_without_a_warning(path, tmp_path):
    result = run_json("solve", path)
    goals = ["goals"] * (path.stem == "18ESP")
    income = ["income"] * (path.stem in ("1858", "1858Switzerland", "1880"))
    assert set(result) == {"total", "revenue", "subsidy", "optimal", "bound", "routes", *goals, *income}
    assert (result["total"], result["bound"], result["optimal"]) == (
        stated_total(path),
        stated_total(path),
        True,
    )
    (tmp_path / "run.json").write_text(json.dumps(result))
    figures = {key: result[key] for key in ("total", "revenue", "subsidy")}
    checked = run_json("check", path, tmp_path / "run.json")
    assert checked.pop("short", 0) == 0
    assert checked == {"legal": True, **figures, "best": result["total"]}
    assert run("solve", path).stderr == ""


def test_the_report_explains_the_run():
    report = run("solve", EXAMPLES["18ESP"], "--trains", "5 8 1+2 2P:first").stdout
    for line in (
        r"8-train with the tender: ₧\d+ \+ ₧60 subsidy",
        r"  F24 +Madrid +city +80",
        r"  \+ +east-west +bonus +100 ",
        r"1\+2-train stays idle: a southern major runs narrow gauge only with a token in the north",
        r"Dividend per share: ₧\d+ with 10 shares",
        r"Goals that this run reaches: off-board and harbour",
        r"Proven best",
    ):
        assert re.search(f"^{line}", report, re.MULTILINE), line
    assert re.search(r"G7 +Terre Haute +city +- +skipped", run("solve", EXAMPLES["1846"]).stdout)
    assert "no. 2 stays idle: the other trains use the track" in run("solve", TABLE).stdout
    assert re.search(
        r"Not proven best: .* at most \$\d+, a gap", run("solve", EXAMPLES["1817"], "--time-limit", 0).stdout
    )


def test_check_names_the_rule_or_the_shortfall():
    route = {"train": 0, "stops": [["F1", 0], ["E2", 0]], "legs": [["F1", "E2"]], "revenue": 70}
    illegal = run("check", TABLE, "-", "--json", stdin=json.dumps([route, route | {"train": 1}]))
    assert (illegal.exit_code, json.loads(illegal.stdout)["legal"]) == (1, False)
    assert "both use the track between F1 and E2" in json.loads(illegal.stdout)["reason"]
    assert (
        "stated to earn Bs.70 revenue, but earns Bs.60"
        in run("check", TABLE, "-", stdin=json.dumps([route])).stdout
    )
    assert "falls Bs.60 short of the proven best" in run("check", TABLE, "-", stdin="[]").stdout
    assert run("solve", TABLE, "--fixed", "-", stdin=json.dumps([route, route])).exit_code == 2
    assert run_json("solve", TABLE, "--fixed", "-", stdin=json.dumps([route | {"train": 1}]))["fixed"] == [1]


@pytest.mark.parametrize("title", ["1860", "1862", "18EU"])
def test_a_fixed_route_may_be_legal_only_with_those_that_are_filled_in(title):
    path = EXAMPLES[title]
    parts = [json.dumps([route]) for route in run_json("solve", path)["routes"]]
    part = next(part for part in parts if run("check", path, "-", stdin=part).exit_code == 1)
    assert run_json("solve", path, "--fixed", "-", stdin=part)["total"] == stated_total(path)


@pytest.mark.parametrize("name", ["saved.toml", "saved.json"])
def test_flags_try_a_change_and_save_it(tmp_path, name):
    changes = ["--lay", "F3:5:2", "--token", "F3", "--token", "F1.1:BPC", "--trains", "2,2+"]
    assert run_json("solve", TABLE, *changes, "--save", tmp_path / name)["total"] == 100
    assert run_json("solve", tmp_path / name)["total"] == 100
    assert run_json("solve", tmp_path / name, "--company", "bpc")["total"] == 0


def test_a_saved_position_still_finds_its_own_title(tmp_path):
    run_json(
        "solve", ROOT / "examples" / "own_position.toml", "--trains", "2/4", "--save", tmp_path / "p.toml"
    )
    assert run_json("solve", tmp_path / "p.toml")["total"] == 100


@pytest.mark.parametrize("command", [["solve", "--save"], ["draw", "-o"]])
def test_no_command_writes_over_its_input(tmp_path, command):
    (source := tmp_path / "position.svg").write_bytes(TABLE.read_bytes())
    (alias := tmp_path / "alias.svg").symlink_to(source)
    outcome = run(command[0], source, command[1], alias)
    assert (outcome.exit_code, source.read_bytes()) == (2, TABLE.read_bytes())
    assert "never written over" in outcome.stderr


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    run("solve", TABLE, "--phase", 3, "--save", target := tmp_path / "saved.toml")
    old = target.read_text()
    monkeypatch.setattr("os.fsync", full_disk)
    outcome = run("solve", TABLE, "--save", target)
    assert (outcome.exit_code, target.read_text(), list(tmp_path.iterdir())) == (2, old, [target])
    assert "No space left" in outcome.stderr


@pytest.mark.parametrize("title", [*EXAMPLES, ROOT / "examples" / "own_title.toml"], ids=str)
def test_a_new_file_solves_as_it_stands(tmp_path, title):
    assert run("new", title, "-o", tmp_path / "new.toml").exit_code == 0
    assert run_json("solve", tmp_path / "new.toml")["total"] == 0
    assert run("new", title, "-o", tmp_path / "new.toml").exit_code == 2


def test_titles_and_version():
    assert [title["name"] for title in run_json("titles")["titles"]] == list(bestrun.title_names())
    assert f"[{len(bestrun.title_names())} titles]" in (ROOT / "README.md").read_text("utf-8")
    assert "CLG" in run("titles", "venezuela").stdout
    assert run("--version").stdout == f"bestrun {bestrun.__version__}\n"


def test_solve_within_an_export(tmp_path):
    runs = run_json("review", GAME)["runs"]
    assert any(each["played"] < each["best"] for each in runs)
    assert run_json("solve", GAME)["total"] == runs[-1]["best"]
    assert (
        run_json("solve", GAME, "--action", runs[3]["action"], "--save", tmp_path / "p.toml")["total"]
        == runs[3]["best"]
    )
    assert bestrun.Position.load(tmp_path / "p.toml") == bestrun.position_at(GAME, runs[3]["action"])
    other = next(each["company"] for each in runs[:3] if each["company"] != runs[3]["company"])
    assert f": {other} with" in run("solve", GAME, "--action", runs[3]["action"], "--company", other).stdout
    assert "no action has the id 99999" in run("solve", GAME, "--action", 99999).stderr
    assert "no company is due to run" in run("solve", GAME, "--action", 1).stderr


def test_an_id_that_two_actions_have_is_refused():
    export = json.loads(GAME.read_text("utf-8"))
    repeated = export["actions"][-2]["id"]
    export["actions"][-1]["id"] = repeated
    with pytest.raises(bestrun.BadInput, match=f"2 actions have the id {repeated}"):
        bestrun.position_at(export, repeated)
