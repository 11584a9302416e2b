"""Input as people type it gives the clean file's answer, or a message that names the cause."""

import json
import tomllib

import jsonschema
import pytest

import bestrun
from tests.support.cli import run, run_json
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES

CLEAN = {
    "title": "1877",
    "phase": "2",
    "company": "CLG",
    "trains": ["2", "2+"],
    "tiles": [{"hex": "E2", "tile": "5", "rotation": 4}],
    "tokens": [{"hex": "F1", "city": 0, "company": "CLG"}],
}


@pytest.mark.parametrize(
    "change",
    [
        {"title": "1877: Venezuela"},
        {"title": 1877, "phase": 2.0, "trains": [2, " 2 + "]},
        {"title": " venezuela ", "company": "clg", "trains": "2, 2+"},
        {"tiles": [{" HEX": "e2 ", "Tile": 5, "rotation": " 4"}]},
        {"tiles": ["e2  5/4"], "tokens": ["f1.0 clg"]},
        {"tiles": {"E2": "5 4"}, "tokens": {"F1": {"0": "CLG"}}},
        {"tiles": "E2:5:4", "tokens": {"F1.0": ["CLG"]}, "last round": "no", "markers": None, "format": "1"},
    ],
    ids=str,
)
def test_other_spellings_are_the_same_position(change):
    assert bestrun.Position.from_dict(CLEAN | change) == bestrun.Position.from_dict(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("kind", ["toml", "json"])
def test_encodings_line_ends_and_standard_input(tmp_path, encoding, kind):
    text = EXAMPLES["18ESP"].read_text(encoding="utf-8").replace('"18ESP"', '"18España"')
    text = text if kind == "toml" else json.dumps(tomllib.loads(text), indent=1, ensure_ascii=False)
    (path := tmp_path / "position.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert bestrun.Position.load(path) == bestrun.Position.load(EXAMPLES["18ESP"])
    assert run_json("solve", "-", stdin=path.read_bytes())["total"] == 840


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"title": "1878"}, "title: unknown title '1878'; the nearest is '18"),
        ({"company": "CGL"}, "company: unknown company 'CGL'; the nearest is 'CLG'"),
        ({"trains": ["2", "33"]}, "trains[1]: unknown train '33'; the nearest is '3'"),
        ({"tiles": ["E22 5 4"]}, "tiles[0]: hex: unknown hex 'E22'; the nearest is 'E2'"),
        ({"tiles": ["E2 55 4"]}, "tiles[0]: tile: unknown tile '55'; the nearest is '5'"),
        ({"tiles": ["E2 5"]}, "hex, tile and rotation"),
        ({"tiles": ["E2 5 6"]}, "from 0 to 5, not 6"),
        ({"tiles": ["E2 5 3"]}, "runs off the map to the north; rotations that fit: 0, 1, 4, 5"),
        ({"tiles": ["B3 9 1"]}, "B3 runs"),
        ({"tiles": ["E2 5 4", "E2 5 0"]}, "E2 is given a second tile"),
        ({"tiles": ["J1 9 1"]}, "takes no tile"),
        ({"tokens": ["G2 CLG"]}, "G2 has no city; the nearest is"),
        ({"tokens": ["F1 CLG"]}, "F1 has 2 cities; say which: 0 (track to E2), 1 (track to G2)"),
        ({"tokens": ["F1.2 CLG"]}, "it has cities 0 to 1"),
        ({"tokens": ["E2 CLG", "E2 BPC"]}, "too many tokens in city 0 of E2: BPC, CLG, with room for 1"),
        ({"tokns": []}, "unknown key 'tokns'; the nearest is 'tokens'"),
        ({"Phase": "3"}, "key 'phase' is given twice"),
        ({"phase": None}, "key 'phase' is missing"),
        ({"tender": True}, "1877 has no tenders"),
        ({"closed": ["E2"]}, "unknown mountain pass"),
        ({"format": 3}, "in format 3, and this bestrun reads up to format 2"),
        ({"trains": ["2"] * 25}, "over the limit of 24 trains"),
        ({"company": "\x1b[2J"}, r"unknown company '\x1b[2J'"),
    ],
)
def test_a_mistake_names_the_file_the_place_and_the_cause(tmp_path, change, complaint):
    (path := tmp_path / "p.json").write_text(json.dumps(CLEAN | change))
    outcome = run("solve", path)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert outcome.stderr.startswith(f"bestrun: {path}: ")
    assert complaint in outcome.stderr


@pytest.mark.parametrize(
    ("raw", "complaint"),
    [
        (b"", "the file is empty"),
        (b'{"title": "1877",\n "phase" 2}', "line 2, column 10: not valid JSON"),
        (b'{"title": "1877", "title": "1830"}', "key 'title' is given twice"),
        (b'title = "1877"\ntitle = "1830"', "a key is given twice (at"),
        (b'title = "1877"\nphase: 2\n', "(at line 2, column 6): 'phase: 2'"),
        (b'{"title": "1877" // ours\n}', "at '// ours'"),
        (b'{"cash": NaN}', "not a finite number"),
        (b'{"cash": ' + b"9" * 5000 + b"}", "too many digits"),
        (b"[" * 33 + b"1" + b"]" * 33, "32 levels of nesting"),
        (b"[" * 100_000, "32 levels of nesting"),
        (b"a" + b".a" * 100_000 + b" = 1", "32 levels of nesting"),
        (b" " * 20_000_001, "limit of 20,000,000 bytes"),
        (b"\x81\xff\x90\x8d\x01", "not a text file"),
        (b"[1, 2]", "expected a table"),
    ],
    ids=range(14),
)
def test_a_file_that_cannot_be_read(raw, complaint):
    outcome = run("solve", "-", stdin=raw)
    assert outcome.exit_code == 2
    assert complaint in outcome.stderr


def test_no_break_spaces_in_pasted_toml():
    text = EXAMPLES["18ESP"].read_text(encoding="utf-8").replace(" ", "\N{NO-BREAK SPACE}")
    assert run_json("solve", "-", stdin=text)["total"] == 840


def test_a_deep_key_is_refused_before_parsing_whatever_its_spaces(monkeypatch):
    monkeypatch.setattr(tomllib, "loads", lambda _: pytest.fail("the parser would take quadratic time"))
    assert (
        "32 levels of nesting" in run("solve", "-", stdin="a" + ".\N{NO-BREAK SPACE}a" * 40 + " = 1").stderr
    )


def test_a_missing_file(tmp_path):
    assert "cannot be read: No such file" in run("solve", tmp_path / "none.json").stderr


def test_all_mistakes_are_reported_at_once():
    wrong = {
        "phase": "9",
        "trains": ["X", "Y"],
        "tiles": ["E2 5 3", "Z9 5 0"],
        "tokens": ["G2 CLG"],
        "colour": 1,
    }
    with pytest.raises(bestrun.BadInput) as refusal:
        bestrun.Position.from_dict(CLEAN | wrong)
    assert len(refusal.value.mistakes) == 7


def test_a_title_file_reports_its_mistakes_at_once(tmp_path):
    text = (ROOT / "examples" / "own_title.toml").read_text(encoding="utf-8")
    text = text.replace("stops = 2,", "stop = 2,").replace("path=a:_0,b:2", "ferry=a:0")
    (path := tmp_path / "t.toml").write_text(text, encoding="utf-8")
    with pytest.raises(
        bestrun.BadInput, match=r"(?s)t\.toml: trains: 2: unknown key 'stop'.*tiles: V1: .*'ferry'"
    ):
        bestrun.load_title(path)


@pytest.mark.parametrize(
    ("tiles", "warning"),
    [
        (["E2 5 0"], "tile 5 on E2 Acarigua joins no other track at rotation 0; did you mean 4?"),
        (["E2 5 4"], None),
    ],
)
def test_a_doubtful_rotation_gets_a_warning(tiles, warning):
    outcome = run("solve", "-", stdin=json.dumps(CLEAN | {"tiles": tiles, "phase": "2+"}))
    assert outcome.exit_code == 0
    assert outcome.stderr == (f"bestrun: standard input: warning: {warning}\n" if warning else "")


def test_limits_on_size_and_money():
    with pytest.raises(bestrun.BadInput, match="limit of 5,000 hexes"):
        bestrun.Board.from_hexes("flat", {f"A{2 * n + 1}": "" for n in range(5001)})
    line = {f"A{2 * n + 1}": "city=revenue:100000;path=a:0,b:_0;path=a:3,b:_0" for n in range(51)}
    board = bestrun.Board.from_hexes("flat", line).place_token("A1", "US")
    with pytest.raises(bestrun.BadInput, match="limit of 5,000,000 for all the money"):
        bestrun.solve(bestrun.Position.from_board(board, "US", [bestrun.Train("D")]))
    subsidised = bestrun.Train("48", 48, rules=[bestrun.Subsidy("grant", bestrun.Stops(list(line)[::2]))])
    for engine in ("search", "cpsat"):
        result = bestrun.solve(bestrun.Position.from_board(board, "US", [subsidised]), engine=engine)
        assert (result.revenue, result.subsidy, result.optimal) == (2_400_000, 2_400_000, True)


def test_a_route_of_thousands_of_hexes():
    line = {f"A{2 * n + 1}": "town=revenue:1;path=a:0,b:_0;path=a:3,b:_0" for n in range(3000)}
    board = bestrun.Board.from_hexes("flat", line | {"A1": "city=revenue:1;path=a:0,b:_0"}).place_token(
        "A1", "US"
    )
    assert bestrun.solve(bestrun.Position.from_board(board, "US", [bestrun.Train("D")] * 2)).total == 3000


@pytest.mark.parametrize("kind", ["position", "title"])
def test_the_published_schema_is_current_and_fits_our_files(kind):
    schema = json.loads(run("schema", kind).stdout)
    assert schema == json.loads((ROOT / "docs" / f"{kind}.schema.json").read_text(encoding="utf-8"))
    validator = jsonschema.Draft202012Validator(schema)
    validator.check_schema(schema)
    titles = [*(ROOT / "titles" / "data").glob("*.toml"), ROOT / "examples" / "own_title.toml"]
    for path in titles if kind == "title" else EXAMPLES.values():
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        validator.validate(data)
        assert not validator.is_valid(data | {"misspelt": 1})
        assert kind == "title" or validator.is_valid(bestrun.Position.from_dict(data).to_dict())


def test_the_schema_lets_the_short_forms_in():
    validator = jsonschema.Draft202012Validator(json.loads(run("schema", "position").stdout))
    short = {"title": 1877, "phase": 2, "trains": "2 2+", "tiles": {"E2": "5 4"}, "tokens": ["F1.0 CLG"]}
    assert validator.is_valid(CLEAN | short)
    assert not validator.is_valid(CLEAN | {"tiles": [{"hex": "E2", "tile": "5", "rotation": 6}]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["José María", "ÉÀ", "Þórður", "£€™", "“Ærø”"])
def test_names_are_never_garbled(tmp_path, encoding, name):
    game = {"title": "1877", "players": [{"name": name}, {"name": "B"}], "actions": []}
    (path := tmp_path / "game.json").write_bytes(json.dumps(game, ensure_ascii=False).encode(encoding))
    assert list(bestrun.Game.load(path).players) == [name, "B"]


LAY, TOKEN = CLEAN["tiles"][0], CLEAN["tokens"][0]


@pytest.mark.parametrize(
    ("key", "entries"),
    [
        *(("tiles", [LAY | each]) for each in ({}, {"to": ["F1"]}, {"rotation": None}, {"rotation": True})),
        *(("tiles", [LAY | each]) for each in ({"hex": "Z9"}, {"hex": "e2"}, {"tile": "0"}, {"rotation": 6})),
        ("tiles", [LAY, LAY]),
        ("tiles", [LAY | {"hex": "F1", "tile": "9", "rotation": 0}]),
        *(("tokens", [TOKEN | each]) for each in ({}, {"neutral": True}, {"company": None}, {"company": ""})),
        *(("tokens", [TOKEN | each]) for each in ({"city": 7}, {"city": None}, {"hex": "Z9"})),
        ("tokens", [TOKEN | {"company": None, "neutral": True}]),
        ("tokens", [TOKEN, TOKEN]),
        *(("markers", [{"hex": hex, "marker": marker}]) for hex, marker in (("Z9", "mine"), ("E2", "moat"))),
        *(("trains", trains) for trains in (["2", "9"], ["2:first"], [2], [["2"]], [])),
    ],
    ids=str,
)
def test_a_list_taken_whole_means_what_it_does_entry_by_entry(key, entries):
    """Only a list is taken whole, and a tuple never is."""

    def outcome(listed):
        try:
            return bestrun.Position.from_dict(CLEAN | {key: listed})
        except bestrun.BadInput as error:
            return str(error)

    assert outcome(entries) == outcome(tuple(entries)) == outcome(entries)


def test_half_of_a_surrogate_pair_as_a_key_is_an_unknown_key():
    position = {"title": "1830", "phase": 2, "company": "PRR", "trains": [2], "tiles": [{"\ud800": 1}]}
    with pytest.raises(bestrun.BadInput, match="unknown key"):
        bestrun.Position.from_dict(position)
