"""Release 1's position, run and title files give what they gave."""

import json

import pytest

import bestrun
from tests.release1.kit import EXPECTED, POSITIONS, RUNS, STORED, TITLES, fields, figures, position, read

LINES = map(json.loads, (STORED / "variations.jsonl").read_text(encoding="utf-8").splitlines())
VARIATIONS = {line["id"]: line["position"] for line in LINES}
COPIED = {
    "1846": ["full.json", "markers_1846.toml", "saved_full.toml"],
    "18ESP": ["tender.toml", "last_round.json", "first_run.toml", "closed.toml", "saved_game_18ESP.toml"],
}


@pytest.mark.parametrize("name", EXPECTED["positions"])
def test_a_position_gives_its_best_run(name):
    result, expected = bestrun.solve(position(name)), EXPECTED["positions"][name]
    assert figures(result) == figures(expected)
    assert result.optimal == (name != "saved_game_18ESP.toml")  # it does not say that its passes are open
    if "goals" in expected:
        assert sorted(result.goals) == expected["goals"]


@pytest.mark.parametrize("suffix", [".toml", ".json"])
@pytest.mark.parametrize("name", EXPECTED["positions"])
def test_a_position_survives_being_saved_again(name, suffix, tmp_path):
    position(name).save(tmp_path / f"again{suffix}")
    again = bestrun.Position.load(tmp_path / f"again{suffix}")
    assert figures(bestrun.solve(again)) == figures(EXPECTED["positions"][name])


@pytest.mark.parametrize("name", ["by_hex.toml", "saved_by_hex.toml"])
def test_keys_for_reports_and_advice_are_kept(name):
    data = position(name).to_dict()
    assert fields(data, "shares cash spare_tokens on_sale") == (5, 300, 1, ["3"])
    assert sorted(data["mines"]) == ["G4", "H5"]


@pytest.mark.parametrize("name", ["tender.toml", "saved_tender.json"])
def test_removed_companies_are_kept(name):
    assert sorted(position(name).to_dict()["removed"]) == ["FdC", "SFVA"]


@pytest.mark.parametrize("name", EXPECTED["runs"])
def test_a_run_is_still_legal_and_earns_the_same(name):
    expected, stored = EXPECTED["runs"][name], read(RUNS / name)
    run = bestrun.check(position(expected["position"]), stored)
    assert figures(run) == figures(expected)
    assert not run.mispriced
    assert bestrun.solve(run.position, fixed=stored).total >= run.total


@pytest.mark.parametrize("name", ["tender.json", "line_tender.json"])
def test_the_tender_is_named_in_a_run_or_goes_where_it_earns_most(name):
    expected, routes = EXPECTED["runs"][name], read(RUNS / name)["routes"]
    unnamed = [{key: value for key, value in route.items() if key != "tender"} for route in routes]
    for given in (routes, unnamed):
        run = bestrun.check(position(expected["position"]), given)
        assert figures(run) == figures(expected)
        assert [route.train for route in run.routes if route.tender] == [0]
        assert [route["train"] for route in run.to_dict()["routes"] if route.get("tender")] == [0]


@pytest.fixture(scope="module")
def line():
    return bestrun.load_title(TITLES / "18Line.toml")


@pytest.mark.parametrize("name", EXPECTED["variations"])
def test_each_key_and_rule_of_a_title_file_keeps_its_meaning(name, line):
    result = bestrun.solve(bestrun.Position.from_dict(VARIATIONS[name], line))
    assert figures(result) == figures(EXPECTED["variations"][name])


@pytest.mark.parametrize("name", ["18Line", "18Line: Down to the Sea", "The Line"])
def test_an_own_title_answers_to_its_names(name, line):
    named = bestrun.Position.from_dict(VARIATIONS["plain"] | {"title": name}, line)
    assert fields(named.title, "name full_name") == ("18Line", "18Line: Down to the Sea")
    assert named.to_dict()["title"] == "18Line"
    assert "£" in str(bestrun.solve(named))


def test_only_a_company_with_a_destination_has_goals(line):
    for company, goals in (("HR", ["offboard"]), ("CR", [])):
        data = VARIATIONS["plain"] | {"company": company, "tokens": [f"A3 {company}"]}
        assert list(bestrun.solve(bestrun.Position.from_dict(data, line)).goals) == goals


@pytest.mark.parametrize(("title", "name"), [(title, name) for title in COPIED for name in COPIED[title]])
def test_a_copy_of_a_built_in_title_serves_as_ones_own(title, name):
    own = bestrun.load_title(TITLES / f"{title}.toml")
    result = bestrun.solve(bestrun.Position.load(POSITIONS / name, own))
    assert figures(result) == figures(EXPECTED["positions"][name])


def test_a_far_later_format_is_refused(tmp_path):
    (tmp_path / "later.json").write_text(json.dumps(read(TITLES / "18Post.json") | {"format": 99}))
    with pytest.raises(bestrun.BadInput):
        bestrun.load_title(tmp_path / "later.json")
    with pytest.raises(bestrun.BadInput):
        position("short.toml", format=99)
