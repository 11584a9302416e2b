"""Every format that a release stored opens whole, and gives what it gave in that release.

The files in this folder were made with the releases, or typed for them, and are never edited. Each
`expected_COMMIT.json` holds what the release at that commit made of them.
"""

import json
import sqlite3
from contextlib import closing

import msgspec
import pytest

import bestrun
from bestrun.table.changes import Request
from bestrun.table.journal import Journal
from bestrun.table.session import Session
from bestrun.table.start import Start
from tests.support import saved_games
from tests.support.saved_games import GAMES
from tests.support.stored import (
    POSITIONS,
    RUNS,
    STORED,
    TITLES,
    contents,
    fields,
    figures,
    position,
    read,
    standing,
)
from titles.rules.tokens import spare_tokens

FIRST = read(STORED / "expected_6d8cf26.json")
SECOND = read(STORED / "expected_86d4794.json")
LINES = map(json.loads, (STORED / "variations.jsonl").read_text(encoding="utf-8").splitlines())
VARIATIONS = {line["id"]: line["position"] for line in LINES}
COPIED = {
    "1846": ["full.json", "markers_1846.toml", "saved_full.toml"],
    "18ESP": ["tender.toml", "last_round.json", "first_run.toml", "closed.toml", "saved_game_18ESP.toml"],
}


@pytest.mark.parametrize("name", FIRST["positions"])
def test_position_1(name, tmp_path):
    result = bestrun.solve(position(name))
    expected = FIRST["positions"][name]
    assert figures(result) == figures(expected)
    assert result.optimal == (name != "saved_game_18ESP.toml")  # it does not say that its passes are open
    if "goals" in expected:
        assert sorted(result.goals) == expected["goals"]
    for again in (tmp_path / "again.toml", tmp_path / "again.json"):
        result.position.save(again)
        assert figures(bestrun.solve(bestrun.Position.load(again))) == figures(expected)


@pytest.mark.parametrize("name", SECOND["positions"])
def test_position_1_saved_from_an_export_or_a_game(name, tmp_path):
    assert contents(position(name)) == SECOND["positions"][name]
    position(name).save(tmp_path / name)
    assert contents(bestrun.Position.load(tmp_path / name)) == SECOND["positions"][name]


@pytest.mark.parametrize("name", ["by_hex.toml", "saved_by_hex.toml"])
def test_position_1_keeps_its_keys_for_reports_and_advice(name):
    data = position(name).to_dict()
    assert fields(data, "shares cash spare_tokens on_sale") == (5, 300, 1, ["3"])
    assert sorted(data["mines"]) == ["G4", "H5"]


@pytest.mark.parametrize("name", ["tender.toml", "saved_tender.json"])
def test_position_1_keeps_its_removed_companies(name):
    assert sorted(position(name).to_dict()["removed"]) == ["FdC", "SFVA"]


@pytest.mark.parametrize("name", FIRST["runs"])
def test_a_run_is_still_legal_and_earns_the_same(name):
    expected, stored = FIRST["runs"][name], read(RUNS / name)
    run = bestrun.check(position(expected["position"]), stored)
    assert figures(run) == figures(expected)
    assert not run.mispriced
    assert bestrun.solve(run.position, fixed=stored).total >= run.total


@pytest.mark.parametrize("name", ["tender.json", "line_tender.json"])
def test_the_tender_is_named_in_a_run_or_goes_where_it_earns_most(name):
    expected, routes = FIRST["runs"][name], read(RUNS / name)["routes"]
    unnamed = [{key: value for key, value in route.items() if key != "tender"} for route in routes]
    for given in (routes, unnamed):
        run = bestrun.check(position(expected["position"]), given)
        assert figures(run) == figures(expected)
        assert [route.train for route in run.routes if route.tender] == [0]
        assert [route["train"] for route in run.to_dict()["routes"] if route.get("tender")] == [0]


@pytest.fixture(scope="module")
def line():
    return bestrun.load_title(TITLES / "18Line.toml")


@pytest.mark.parametrize("name", FIRST["variations"])
def test_title_1(name, line):
    result = bestrun.solve(bestrun.Position.from_dict(VARIATIONS[name], line))
    assert figures(result) == figures(FIRST["variations"][name])


@pytest.mark.parametrize("name", ["18Line", "18Line: Down to the Sea", "The Line"])
def test_title_1_answers_to_its_names(name, line):
    named = bestrun.Position.from_dict(VARIATIONS["plain"] | {"title": name}, line)
    assert fields(named.title, "name full_name") == ("18Line", "18Line: Down to the Sea")
    assert named.to_dict()["title"] == "18Line"
    assert "£" in str(bestrun.solve(named))


def test_title_1_gives_goals_to_a_company_with_a_destination(line):
    for company, goals in (("HR", ["offboard"]), ("CR", [])):
        data = VARIATIONS["plain"] | {"company": company, "tokens": [f"A3 {company}"]}
        assert list(bestrun.solve(bestrun.Position.from_dict(data, line)).goals) == goals


@pytest.mark.parametrize(("title", "name"), [(title, name) for title in COPIED for name in COPIED[title]])
def test_title_1_copied_from_a_built_in_title(title, name):
    own = bestrun.load_title(TITLES / f"{title}.toml")
    result = bestrun.solve(bestrun.Position.load(POSITIONS / name, own))
    assert figures(result) == figures(FIRST["positions"][name])


def test_title_2():
    title = bestrun.load_title(TITLES / "1830Coal.toml")
    expected = SECOND["title"]
    data = position("from_export_1830.toml").to_dict() | {"title": title.name}
    for case in expected["positions"]:
        flagged = bestrun.Position.from_dict(data | {"flags": case["flags"]}, title)
        assert bestrun.solve(flagged).total == case["total"]

    def lays(*earlier):
        return sorted(
            list(fields(lay, "hex tile rotation cost")) for lay in bestrun.legal_lays(flagged, earlier)
        )

    assert lays() == expected["lays"]
    assert lays(tuple(expected["lays"][-1][:3])) == expected["second_lays"]
    export = read(STORED / "exports" / "1830.json") | {"title": title.name}
    for action, company, total in expected["runs"]:
        followed = bestrun.position_at(export, action, title=title)
        assert (followed.company, bestrun.solve(followed).total) == (company, total)


@pytest.mark.parametrize("title", saved_games.EXPECTED["games"])
def test_saved_game_1(title, tmp_path):
    game = bestrun.Game.load(GAMES / f"{title}.json")
    assert standing(game).items() <= saved_games.EXPECTED["games"][title].items()
    with pytest.warns(UserWarning, match="rules of bestrun 1.0"):
        game.save(tmp_path / "again.json")
    again = bestrun.Game.load(tmp_path / "again.json")
    assert (again, standing(again), again.to_export()["bestrun"]["format"]) == (game, standing(game), 1)


@pytest.mark.parametrize("name", SECOND["games"])
def test_saved_game_2(name):
    game = bestrun.Game.load(GAMES / name)
    expected = SECOND["games"][name]
    assert standing(game) == expected["standing"]
    assert [[run.action, run.company, run.played] for run in bestrun.review(GAMES / name).runs] == expected[
        "runs"
    ]
    assert bestrun.Game.load(game.to_export()) == game


def assert_holds(position, expected):
    found = contents(position)
    if expected["spare_tokens"] is not None:  # the release wrote out a count that the title can also give
        found["spare_tokens"] = spare_tokens(position.title, position.board, position.owner)
    assert found == expected


def stored_journal(name, folder):
    with closing(sqlite3.connect(folder / "journal.sqlite")) as database:
        database.executescript((STORED / "journals" / f"{name}.sql").read_text(encoding="utf-8"))
    return closing(Journal(folder / "journal.sqlite"))


@pytest.mark.parametrize("name", SECOND["journals"])
def test_table_journal_1(name, tmp_path):
    """Resume it, redo what was undone, undo and redo every step, and then choose each company."""
    expected = SECOND["journals"][name]
    source = str(STORED / expected["start"]) if "/" in expected["start"] else expected["start"]
    with stored_journal(name, tmp_path) as journal:
        table = Session(Start(source, action=expected["action"]), journal)
        assert table.is_resumed
        assert_holds(table.position(table.now.step, None), expected["opens"])
        for change, shown in expected["steps"]:
            if change["do"] != "company":  # which is now each page's own choice
                table.apply(msgspec.convert({"change": change}, Request))
            assert_holds(table.position(table.now.step, change.get("company")), shown)


def test_table_journal_1_keeps_its_doubts(tmp_path):
    with stored_journal("doubts", tmp_path) as journal:
        table = Session(Start(str(STORED / "exports" / "1830_doubtful.json"), action=21), journal)
    position = table.position(table.now.step, None)
    (doubt,) = position.doubts
    assert "recorded run at action 21 is not legal" in doubt.question
    assert fields(bestrun.solve(position), "total optimal") == (120, False)


def test_a_far_later_format_is_refused(tmp_path):
    (tmp_path / "later.json").write_text(json.dumps(read(TITLES / "18Post.json") | {"format": 99}))
    with pytest.raises(bestrun.BadInput):
        bestrun.load_title(tmp_path / "later.json")
    with pytest.raises(bestrun.BadInput):
        position("short.toml", format=99)
