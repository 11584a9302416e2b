"""Companies and tiles go by the names that players use."""

import pytest

import bestrun
from tests.support.cli import run, run_json
from tests.support.examples import EXAMPLES


@pytest.mark.parametrize(
    ("typed", "id"),
    [
        ("BO", "B&O"),
        ("b&o", "B&O"),
        ("Pennsylvania", "PRR"),
        ("baltimore and ohio", "B&O"),
        ("New York Central", "NYC"),
        ("new haven", "NYNH"),
    ],
)
def test_a_company(typed, id):
    assert bestrun.Position.load(EXAMPLES["1830"]).with_company(typed).company == id


@pytest.mark.parametrize(
    ("typed", "words"), [("Ohio", ["B&O (Baltimore", "C&O (Chesapeake"]), ("&", ["unknown"])]
)
def test_an_ambiguous_name_lists_the_candidates(typed, words):
    outcome = run("solve", EXAMPLES["1830"], "--company", typed)
    assert (outcome.exit_code, all(each in outcome.stderr for each in words)) == (2, True)


def test_a_tile_with_its_hash():
    data = {"title": "1877", "phase": "2", "company": "CLG", "trains": "2", "tokens": "F1.0 CLG"}
    position = bestrun.Position.from_dict(data)
    assert bestrun.Position.from_dict(data | {"tiles": "E2 #5 4"}) == position.lay("E2", "#5", 4)
    typed = EXAMPLES["1877"].with_name("at_the_table.toml")
    assert run_json("solve", typed, "--lay", "F3:#5:2", "--trains", "3", "--phase", "3")["total"] == 80
