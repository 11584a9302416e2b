"""What a title declares for itself: flags, goals, and tiles that are not the standard ones."""

import pytest

import bestrun
from tests.support.corpus import ROOT

VALLEY = (ROOT / "examples" / "own_title.toml").read_text(encoding="utf-8")
DECLARED = """
[flags]
boom = { phrase = "in a boom" }
buffet = { phrase = "a buffet car", of = "company" }

[goals]
sea = { name = "the sea", stops = { hexes = ["C5"] }, when = { companies = ["VR"] } }

[[rules]]
rule = "multiply"
amount = 2
when = { flags = { boom = true, buffet = false } }
"""
POSITION = {"phase": 3, "company": "VR", "trains": [3], "tiles": ["A3 8 3", "B4 57 2"], "tokens": ["A1 VR"]}


@pytest.fixture
def load(tmp_path):
    def load_text(text):
        (tmp_path / "title.toml").write_text(text, encoding="utf-8")
        return bestrun.load_title(tmp_path / "title.toml")

    return load_text


@pytest.mark.parametrize(("flags", "total"), [("", 120), ("boom", 210), ("boom buffet", 120)])
def test_rules_depend_on_declared_flags(load, tmp_path, flags, total):
    position = bestrun.Position.from_dict(POSITION | {"flags": flags}, load(VALLEY + DECLARED))
    position.save(tmp_path / "position.toml")
    assert bestrun.solve(bestrun.Position.load(tmp_path / "position.toml")).total == total


def test_a_companys_flags_and_goals_are_its_own(load):
    position = bestrun.Position.from_dict(POSITION | {"flags": "boom buffet"}, load(VALLEY + DECLARED))
    result = bestrun.solve(position)
    assert result.goals == ("sea",)
    assert "VR with trains 3 and a buffet car, in a boom" in str(result)
    assert "Goals that this run reaches: the sea." in str(result)
    assert (position.with_company("CR").flags, position.with_company("CR").goals) == ({"boom"}, {})


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("boom = true", "bom = true", "unknown flag 'bom'; the nearest is 'boom'"),
        ("flags = { boom = true, buffet = false }", "tender = true", "unknown flag 'tender'"),
        ("58 = 1", "5800 = 1", "tiles: 5800: unknown standard tile '5800'; the nearest is '58'"),
        ("58 = 1", '58 = { color = "green" }', "tiles: 58: key 'code' is missing"),
    ],
)
def test_a_name_that_is_not_declared(load, old, new, complaint):
    with pytest.raises(bestrun.BadInput, match=complaint):
        load((VALLEY + DECLARED).replace(old, new))


def test_a_title_may_redefine_a_standard_tile(load):
    own = load(VALLEY.replace("58 = 1", '58 = { color = "green", code = "path=a:0,b:3" }'))
    assert (own.tile("58").code, own.tile("57")) == ("path=a:0,b:3", bestrun.title("1830").tile("57"))


@pytest.mark.parametrize("when", ["{ last_round = true }", '{ "Last Round" = "yes", Flags = {} }'])
def test_a_flag_that_is_a_key_of_when_moves_under_flags(when, tmp_path):
    def loaded(condition):
        rule = f'{{ rule = "multiply", amount = 2, when = {condition} }}'
        file = tmp_path / "own.toml"
        file.write_text(f'format = 1\nname = "Own"\nextends = "1830"\nrules = [{rule}]\n')
        return bestrun.load_title(file)

    title = loaded(when)
    assert title == loaded("{ flags = { last_round = true } }")
    assert title.rules[-1].when.flags == {"last_round": True}
    assert {name: flag.of for name, flag in title.flags.items()} == {"last_round": "game"}
