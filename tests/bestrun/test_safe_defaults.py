"""Under default settings nothing is lost, and no total is called proven that might be wrong."""

import json
import shutil

import pytest

import bestrun
from bestrun import BadInput, Position
from bestrun.batch import requests
from tests.support.cli import run, run_json
from tests.support.corpus import ROOT
from tests.support.logs import export_of

EXAMPLES = ROOT / "examples"
EXPORT, TYPED = EXAMPLES / "made_up_1830.json", EXAMPLES / "at_the_table.toml"
WRITERS = {
    "page": ("out.html", "review", EXPORT, "--html"),
    "toml": ("out.toml", "solve", TYPED, "--save"),
    "json": ("out.json", "solve", TYPED, "--save"),
    "svg": ("out.svg", "draw", TYPED, "-o"),
    "png": ("out.png", "draw", TYPED, "--crop", "-o"),
    "tiles": ("out.svg", "tiles", "1877", "5", "-o"),
    "plan": ("out.svg", "advise", EXAMPLES / "1877.toml", "--plans", 1, "--draw"),
}
writers = pytest.mark.parametrize("writer", WRITERS.values(), ids=WRITERS)


@writers
@pytest.mark.parametrize(
    "content",
    [EXPORT.read_bytes(), TYPED.read_bytes(), b"<svg/>", b"<!doctype html><p>Notes", b"\x89PNG\r\n"],
    ids=["export", "typed position", "drawing", "page", "photo"],
)
def test_no_command_replaces_a_file_that_it_did_not_make(tmp_path, writer, content):
    name, *command = writer
    (file := tmp_path / name).write_bytes(content)
    outcome = run(*command, file)
    assert (outcome.exit_code, "left as it is" in outcome.stderr, file.read_bytes()) == (2, True, content)


@writers
def test_a_command_replaces_its_own_output_unless_that_is_read_only(tmp_path, writer):
    name, *command = writer
    assert [run(*command, tmp_path / name).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / name).chmod(0o444)
    assert "read-only" in run(*command, tmp_path / name).stderr


def test_a_saved_position_that_has_gained_a_comment_is_kept(tmp_path):
    run("solve", TYPED, "--save", file := tmp_path / "saved.toml")
    file.write_text("# Tuesday's game\n" + file.read_text())
    assert run("solve", TYPED, "--save", file).exit_code == 2


@pytest.mark.parametrize(
    "tiles",
    ['tiles = [\n  "E2 5 4", # by the door\n]', '[tiles] # by the door\nE2 = "5 4"'],
    ids=["list", "table"],
)
def test_saving_over_a_typed_file_keeps_its_comments(tmp_path, tiles):
    head = '# Tues\ntitle = 1877\nPhase = 2 # early\ncompany = "CLG" # Ana\ntrains = 2\ntokens = "F1.0 CLG"'
    (file := tmp_path / "typed.toml").write_text(f"{head}\n{tiles}\n")
    changed = Position.load(file).with_phase("3").lay("F3", "5", 2)
    changed.save(file)
    assert Position.load(file) == changed
    assert all(words in file.read_text() for words in ("# Tues", "# early", '"CLG" # Ana', "# by the door"))


def test_the_library_saves_only_over_a_file_of_the_same_kind(tmp_path):
    export, typed = shutil.copy(EXPORT, tmp_path), shutil.copy(TYPED, tmp_path)
    position, game = Position.load(TYPED), bestrun.Game("1877", ["A", "B", "C"])
    with pytest.raises(BadInput, match="not a position"):
        position.save(export)
    with pytest.raises(BadInput, match="not a game"):
        game.save(typed)
    position.with_phase("3").save(typed)
    game.save(export)
    assert (Position.load(typed).phase, bestrun.Game.load(export)) == ("3", game)


# Doubts


def without(name, key):
    data = Position.load(EXAMPLES / name).to_dict()
    del data[key]
    return data


@pytest.mark.parametrize("title", ["1822", "1822MRS", "1822MX", "1822NRS", "1870"])
def test_a_token_on_the_destination_with_no_flag_is_a_doubt(title):
    data = without(f"{title}.toml", "flags")
    so, not_so = (
        bestrun.solve(Position.from_dict(data | {"flags": flags})) for flags in (["destination"], [])
    )
    position = Position.from_dict(data)
    result = bestrun.solve(position)
    assert (so.optimal, not_so.optimal, so.total > not_so.total) == (True, True, True)
    assert (result.total, result.bound, result.optimal) == (not_so.total, so.total, False)
    assert (f"{so.total}, not " in str(result), "Proven" in str(result)) == (True, False)
    assert bestrun.best_total(position.assuming("destination")) == so.total
    assert bestrun.best_total(position.assuming("not-destination")) == not_so.total


def test_another_company_with_a_token_on_its_destination_is_in_doubt_too():
    position = Position.from_dict(without("1822.toml", "flags"))
    board, title = position.board, position.title
    there = [
        id
        for hex, _, id in board.tokens
        if id != position.company and title.company_facts(id).destination == hex
    ]
    assert [doubt.if_so.flags for doubt in position.with_company(there[0]).doubts] == [{"destination"}]


@pytest.fixture
def passes_unsaid():
    """A board whose best run goes through a pass that holds no token, and its total if open and if closed."""
    data = Position.load(ROOT / "benchmarks/boards/18ESP-4+5-5-6+5C.toml").with_trains(["6+5C"]).to_dict()
    del data["closed"]
    shut = bestrun.title("18ESP").passes - {token["hex"] for token in data["tokens"]}
    sides = [Position.from_dict(data | {"closed": closed}) for closed in ([], sorted(shut))]
    if_open, if_closed = map(bestrun.best_total, sides)
    assert if_open > if_closed
    return data, if_open, if_closed


def test_passes_that_are_not_said_to_be_open_or_closed_are_a_doubt(passes_unsaid):
    data, if_open, if_closed = passes_unsaid
    result = run_json("solve", "-", stdin=json.dumps(data))
    assert (result["total"], result["bound"], result["optimal"]) == (if_open, if_open, False)
    assert f"₧{if_closed}, not ₧{if_open}" in result["doubts"][0]
    settled = run_json("solve", "-", "--assume", "closed-passes", stdin=json.dumps(data))
    assert (settled["total"], settled["optimal"]) == (if_closed, True)


def test_saving_never_settles_a_doubt(passes_unsaid, tmp_path):
    data, file = passes_unsaid[0], tmp_path / "saved.toml"
    assert run("solve", "-", "--save", file, stdin=json.dumps(data)).exit_code == 2
    Position.from_dict(data).save(file)
    assert not bestrun.solve(Position.load(file)).optimal
    run("solve", "-", "--save", file, "--assume", "not-closed-passes", stdin=json.dumps(data))
    assert ("closed = []" in file.read_text("utf-8"), Position.load(file).doubts) == (True, ())


def test_no_number_or_action_is_given_while_a_doubt_could_change_it():
    position = Position.from_dict(without("1870.toml", "flags"))
    result = bestrun.solve(position)
    lay = bestrun.legal_lays(position)[0]
    for ask in (
        result.to_action,
        result.to_actions,
        lambda: bestrun.best_total(position),
        lambda: bestrun.totals_after(position, [lay]),
    ):
        with pytest.raises(BadInput, match="destination"):
            ask()
    assert not any(choice.optimal for choice in bestrun.choices(position))
    assert not bestrun.advise(position).proven
    assert not bestrun.solve(position, fixed=result.routes).optimal


def test_answering_one_doubt_leaves_the_others_open():
    script = "player par UP; player par CBQ; player par MP; player par CNW; UP pass; CBQ pass; MP bankrupt"
    position = bestrun.position_at(export_of("18Neb", script), company="UP")
    first, second, *_ = (doubt.key for doubt in position.doubts)
    for answer in (first, f"not-{first}"):
        left = [doubt.key for doubt in position.assuming(answer).doubts]
        assert (second in left, first in left) == (True, False)
    assert position.assuming(f"{first},{second}") == position.assuming(second).assuming(first)


# Slips


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (["--lay", "E2:81:0"], "tile 81 on E2 Acarigua does not belong there"),
        (["--trains", "4"], "a 4-train comes only with phase 4"),
        (["--phase", "4"], "a 2-train has rusted by phase 4"),
    ],
)
def test_a_position_is_checked_for_slips_after_its_changes(change, warning):
    assert (run("solve", TYPED).stderr, warning in run("solve", TYPED, *change).stderr) == ("", True)


def test_an_export_is_checked_for_slips_in_its_changes():
    assert "a 6-train comes only with phase 6" in run("solve", EXPORT, "--trains", "6").stderr


def test_a_slip_that_a_change_mends_gets_no_warning():
    typed = TYPED.read_text().replace("E2 5 4", "E2 5 1")
    assert "did you mean" in run("solve", "-", stdin=typed).stderr
    assert run("solve", "-", "--lay", "E2:5:4", stdin=typed).stderr == ""


# Batches

SMALL = Position.load(TYPED).to_dict()


def replies(*lines, flags=()):
    outcome = run("batch", *flags, stdin="".join(json.dumps(line) + "\n" for line in lines))
    return [json.loads(line) for line in outcome.stdout.splitlines()]


def test_each_line_of_a_batch_is_checked_for_slips():
    slipped = SMALL | {"tiles": ["E2 5 1"]}
    found = replies(SMALL, slipped, slipped | {"warnings": False}) + replies(slipped, flags=["--no-warnings"])
    assert ["warnings" in reply for reply in found] == [False, True, False, False]
    assert found[1]["warnings"] == bestrun.warnings(Position.from_dict(slipped))


def test_no_error_ends_a_batch(monkeypatch):
    unreachable = {"title": "1870", "phase": "2", "company": "MP", "trains": ["2"], "flags": "connection_run"}
    found = replies(SMALL, unreachable, SMALL | {"fixed": [{"train": 9, "stops": [], "legs": []}]}, SMALL)
    assert [reply.get("total") for reply in found] == [60, None, None, 60]
    assert "connection run" in found[1]["error"]
    monkeypatch.setattr(requests, "solve", lambda *_, **__: 1 // 0)
    assert [reply["error"][:17] for reply in replies(SMALL, SMALL)] == ["ZeroDivisionError"] * 2


def test_a_key_on_a_line_is_obeyed_or_refused():
    late = Position.load(EXAMPLES / "18ESP.toml")
    kept = bestrun.solve(late).to_dict()["routes"][:1]
    for keywords in ({"objective": "revenue"}, {"fixed": kept}, {"reaching": "harbour"}):
        (reply,) = replies({"position": late.to_dict(), "warnings": False, **keywords})
        assert reply == {"id": None} | bestrun.solve(late, **keywords).to_dict()
    hurried, misspelt = replies(late.to_dict() | {"time_limit": 0}, {"position": SMALL, "time_limt": 1})
    assert (hurried["optimal"], "the nearest is 'time_limit'" in misspelt["error"]) == (False, True)


# The site, text and formats


def test_the_sites_minors_are_sent_as_minors():
    def entity_type(title, company):
        data = {
            "title": title,
            "phase": next(iter(bestrun.title(title).phases)),
            "company": company,
            "trains": [],
        }
        return bestrun.solve(Position.from_dict(data)).to_action()["entity_type"]

    companies = [("18MEX", "A"), ("18MEX", "C"), ("1846", "MS"), ("18MEX", "NdM"), ("1822", "1")]
    assert [entity_type(*each) for each in companies] == ["minor"] * 3 + ["corporation"] * 2


def test_a_run_that_needs_a_choice_is_not_sent_without_it():
    result = bestrun.solve(Position.load(EXAMPLES / "1822.toml").with_trains(["3", "P+"]))
    assert [action["type"] for action in result.to_actions()] == ["choose", "run_routes"]
    with pytest.raises(BadInput, match="to_actions"):
        result.to_action()


OWN_TITLE = (EXAMPLES / "own_title.toml").read_text("utf-8")


@pytest.mark.parametrize("name", ["№1", "Ã©", "東", "£", "ß"])
def test_valid_utf8_is_read_as_utf8(tmp_path, name):
    (file := tmp_path / "title.toml").write_text(f'extends = "1877"\nname = "{name}"', "utf-8")
    assert bestrun.load_title(file).name == name


def test_a_title_whose_meaning_depends_on_its_format_must_state_it(tmp_path):
    unstated = OWN_TITLE.replace("format = 2", "")
    (file := tmp_path / "title.toml").write_text(unstated, "utf-8")
    assert bestrun.load_title(file).goals == {}
    file.write_text(unstated.replace("tokens = 3", 'tokens = 3, destination = "C5"'), "utf-8")
    with pytest.raises(BadInput, match="write `format = 2`"):
        bestrun.load_title(file)
