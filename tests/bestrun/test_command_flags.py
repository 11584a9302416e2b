"""Each command's flags, exit statuses and JSON keys."""

import json
import re
from xml.etree import ElementTree

import pytest

import bestrun
from tests.support.cli import run
from tests.support.saved_games import GAMES, game_with_a_short_run
from tests.support.stored import (
    PNG,
    POSITIONS,
    RUNS,
    STORED,
    TITLES,
    fields,
    figures,
    is_svg,
    read,
    route,
)

SHORT, LINE, EXPORT = POSITIONS / "short.toml", POSITIONS / "line.toml", GAMES / "1877.json"
LINE_TITLE = ["--title", TITLES / "18Line.toml"]
UNTITLED = json.dumps({"phase": "2", "company": "HR", "trains": ["2"], "tokens": ["A3 HR"]})
# Every flag that changes a position: CR then runs A1 to A9, for 50 + 20 + 10 + 30 + 7.
WHAT_IF = [
    *["-", *LINE_TITLE, "--company", "CR", "--phase", "3", "--trains", "1+2,3+1C"],
    *["--lay", "A7:9:0", "--lay", "A9:57:3", "--token", "A3", "--token", "A9.0:MR", "--save", "changed.json"],
]


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run the command in an empty folder, and check its exit status."""
    monkeypatch.chdir(tmp_path)

    def checked(*arguments, stdin=None, status=0):
        done = run(*arguments, stdin=stdin)
        assert done.exit_code == status, done.stderr
        return done

    return checked


@pytest.fixture
def answer(command):
    """Return what a command prints with --json."""
    return lambda *arguments, **how: json.loads(command(*arguments, "--json", **how).stdout)


def numbers_in(svg):
    return re.findall(r"\d+", " ".join(ElementTree.fromstring(svg).itertext()))


def saved_total(path):
    return bestrun.solve(bestrun.Position.load(path)).total


def test_solve_prints_a_report(command, tmp_path):
    done = command("solve", SHORT, "--lay", "F3:5:2", "--trains", "2,3", "--save", "next.toml")
    assert "80" in done.stdout
    assert saved_total(tmp_path / "next.toml") == 80


def test_solve_prints_json_and_warns_elsewhere(command):
    data = {"title": "1877", "phase": "2", "company": "CLG", "trains": ["2"], "tiles": ["E2 5 0"]}
    done = command("solve", "-", "--json", stdin=json.dumps(data | {"tokens": ["F1.0 CLG"]}))
    assert fields(json.loads(done.stdout), "total routes") == (0, [])
    assert "E2" in done.stderr


def test_solve_with_a_changed_position(answer, tmp_path):
    result = answer("solve", *WHAT_IF, "--engine", "search", "--objective", "total", stdin=UNTITLED)
    (only,) = result["routes"]
    assert fields(result, "total revenue subsidy optimal bound") == (117, 117, 0, True, 117)
    assert fields(only, "train revenue") == (1, 117)
    assert sorted(only["stops"]) == [["A1", 0], ["A3", 0], ["A5", 0], ["A9", 0]]
    assert sorted(map(sorted, only["legs"])) == [["A1", "A3"], ["A3", "A5"], ["A5", "A7", "A9"]]
    assert saved_total(tmp_path / "changed.json") == 117


def test_solve_with_conditions(answer):
    flags = [
        "--fixed",
        RUNS / "bare_list.json",
        "--reaching",
        "offboard",
        "--engine",
        "cpsat",
        "--workers",
        2,
    ]
    result = answer("solve", LINE, *flags, "--time-limit", 120)
    assert fields(result, "total optimal fixed reaching") == (90, True, [0], "offboard")


def test_solve_for_revenue(answer):
    result = answer("solve", POSITIONS / "closed.toml", "--objective", "revenue", "--engine", "auto")
    assert fields(result, "total revenue subsidy bound") == (70, 50, 20, 50)


def test_running_out_of_time_is_success(answer):
    result = answer("solve", LINE, "--time-limit", 0)
    assert result["total"] <= 127 <= result["bound"]


def test_another_company_takes_the_trains_but_not_the_privates(answer):
    assert answer("solve", POSITIONS / "full.json", "--company", "GT")["total"] == 110


def test_bad_input_exits_with_2(command):
    done = command("solve", SHORT, "--company", "CLX", status=2)
    assert not done.stdout
    assert "CLX" in done.stderr


def test_check_a_legal_run(answer, tmp_path):
    (tmp_path / "run.json").write_text(json.dumps([route(1, "A1 A3") | {"revenue": 999}]))
    verdict = answer("check", *WHAT_IF, "run.json", stdin=UNTITLED)
    assert fields(verdict, "legal total revenue subsidy best") == (True, 70, 70, 0, 117)


def test_check_a_stored_result_in_words(command):
    done = command("check", POSITIONS / "line_tender.toml", RUNS / "line_tender.json")
    assert "405" in done.stdout


def test_check_an_illegal_run(answer):
    verdict = answer("check", EXPORT, "-", "--action", 113, stdin=json.dumps([route(0, "A6 B5")]), status=1)
    assert verdict["legal"] is False
    assert verdict["reason"]


def test_draw(command, tmp_path):
    command("draw", *WHAT_IF, "-o", "best.svg", stdin=UNTITLED)
    command("draw", "changed.json", "--no-run", "-o", "bare.svg")
    command("draw", "changed.json", "--run", "-", "-o", "given.svg", stdin=json.dumps([route(1, "A1 A3")]))
    best, bare, given = ((tmp_path / f"{name}.svg").read_text("utf-8") for name in ("best", "bare", "given"))
    assert all(map(is_svg, (best, bare, given)))
    assert len({best, bare, given}) == 3
    assert ["117" in numbers_in(picture) for picture in (best, bare, given)] == [True, False, False]


def test_draw_a_png(command, tmp_path):
    pytest.importorskip("resvg_py")
    command("draw", EXPORT, "--action", 71, "--crop", "-o", "turn.png")
    assert (tmp_path / "turn.png").read_bytes().startswith(PNG)


def test_advise_in_json(answer):
    advice = answer("advise", POSITIONS / "by_hex.toml", "--pair")
    assert advice["total"] == 90
    assert advice["pair"]["gain"] >= 70
    for expected in (
        {"kind": "tile", "hex": "G2", "tile": "7", "rotation": 1, "gain": 70, "cost": 0},
        {"kind": "token", "hex": "E2", "city": 0, "gain": 20, "cost": 0},
        {"kind": "train", "train": "3", "gain": 0, "cost": 250},
    ):
        assert any(expected.items() <= move.items() for move in advice["moves"])


def test_advise_lists_all_moves_of_a_changed_position(command):
    done = command("advise", *WHAT_IF, "--all", stdin=UNTITLED)
    assert "117" in done.stdout


def test_review(answer, tmp_path):
    game, played = game_with_a_short_run()
    (tmp_path / "game.json").write_text(json.dumps(game.to_export()), encoding="utf-8")
    review = answer("review", "game.json", "--html", "review.html", "--time-limit", 120)
    assert review["scores"] == game.scores
    assert fields(review["runs"][-1], "company played best") == ("SMB", played, 210)
    assert "<svg" in (tmp_path / "review.html").read_text(encoding="utf-8")


def test_batch_answers_each_line_in_order(command):
    flags = [*LINE_TITLE, "--objective", "total", "--engine", "search", "--time-limit", 120]
    done = command("batch", STORED / "variations.jsonl", *flags)
    variations = read(STORED / "expected_6d8cf26.json")["variations"]
    answers = [(line["id"], figures(line)) for line in map(json.loads, done.stdout.splitlines())]
    assert answers == [(name, figures(expected)) for name, expected in variations.items()]


def test_batch_goes_on_after_a_bad_line(command):
    good = read(POSITIONS / "full.json")
    names_a_file = read(POSITIONS / "post.json") | {"title": str(TITLES / "18Post.json")}
    lines = [good, {"id": 2, "position": names_a_file}, {"id": 3, "position": good}]
    done = command("batch", "-", stdin="\n".join(map(json.dumps, lines)) + "\n\n", status=2)
    first, bad, last = map(json.loads, done.stdout.splitlines())
    assert fields(first, "total revenue subsidy optimal bound") == (140, 140, 0, True, 140)
    assert fields(bad, "id line") == (2, 2)
    assert bad["error"]
    assert (last["id"], last["total"], len(last["routes"])) == (3, 140, 1)


def test_tiles_draws_those_named(command, tmp_path):
    command("tiles", "1830", "yellow", "14", "-o", "tiles.svg")
    picture = (tmp_path / "tiles.svg").read_text(encoding="utf-8")
    assert is_svg(picture)
    assert [name in numbers_in(picture) for name in ("57", "14", "63")] == [True, True, False]


@pytest.mark.parametrize(
    ("kind", "file"), [("position", POSITIONS / "full.json"), ("title", TITLES / "18Post.json")]
)
def test_a_schema_accepts_a_stored_file(command, kind, file):
    validator = pytest.importorskip("jsonschema").Draft202012Validator(
        json.loads(command("schema", kind).stdout)
    )
    assert validator.is_valid(read(file))
    assert not validator.is_valid({})
