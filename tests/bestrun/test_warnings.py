"""Slips in a typed board are pointed out."""

import json
import time
import tomllib

import pytest

import bestrun
from routes import engines
from tests.support.cli import run
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES
from tests.support.logs import export_of

START = {"title": "1830", "phase": "2", "company": "B&O", "trains": "2", "tokens": ["I15 B&O"]}


def warnings(**changes):
    return bestrun.warnings(bestrun.Position.from_dict(START | changes))


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        ({"tiles": ["J14 9 0"]}, "tile 9 on J14 Washington does not belong there"),
        ({"tiles": ["J14 57 0", "H16 57 0", "H10 57 1", "H4 57 1", "F4 57 2"]}, "the game has only 4"),
        ({"tiles": ["J14 14 2"]}, "phase 2 has no green tiles"),
        ({"trains": "2 D"}, "a D-train comes only with phase D"),
        ({"tokens": []}, "B&O has no token on its home, I15 Baltimore"),
    ],
)
def test_what_cannot_be(changes, warning):
    assert warning in " ".join(warnings(**changes))


def test_a_board_that_can_be_gets_no_warning():
    assert warnings(tiles=["J14 57 0"]) == []


def test_a_tile_left_out_or_turned_is_pointed_out_until_it_is_checked():
    data = tomllib.loads(EXAMPLES["1830"].read_text("utf-8"))
    position = bestrun.Position.from_dict(data)
    used = {hex for route in bestrun.solve(position).routes for hex, _ in route.track}
    costly = 0
    for hex, tile, _ in (lay for lay in position.board.lays if lay.hex in used and not lay.tile.stops):
        slipped = data | {"tiles": [line for line in data["tiles"] if line.split()[0] != hex]}
        if bestrun.best_total(bestrun.Position.from_dict(slipped)) < 440:
            costly += 1
            assert f"stops at {hex}" in " ".join(bestrun.warnings(bestrun.Position.from_dict(slipped))), tile
            checked = bestrun.Position.from_dict(slipped | {"checked": hex})
            assert f"stops at {hex}" not in " ".join(bestrun.warnings(checked))
    assert costly


def test_a_wrong_rotation_is_named_with_the_right_one():
    (warning, *_) = warnings(tiles=["J14 57 2"])
    assert "J14 Washington misses the track from K13, I15 at rotation 2; did you mean 0?" in warning


def test_a_place_for_a_hex_and_neighbours_for_a_rotation():
    spelt = bestrun.Position.from_dict(START | {"tokens": ["Baltimore B&O"], "tiles": ["I17 9 to I15 I19"]})
    assert spelt == bestrun.Position.from_dict(START | {"tiles": ["I17 9 1"]})
    with pytest.raises(bestrun.BadInput, match="I15"):
        bestrun.Position.from_dict(START | {"tiles": ["I17 8 to I15 I19"]})


def test_printed_track_off_a_map_of_ones_own(tmp_path):
    text = (ROOT / "titles" / "data" / "18AL.toml").read_text("utf-8")
    (file := tmp_path / "own.toml").write_text(text.replace('letters = "rows"', ""), "utf-8")
    keys = {"phase": "2", "company": "ABC", "trains": []}
    (warning,) = bestrun.warnings(bestrun.Position.from_dict(keys, bestrun.load_title(file)))
    assert 'letters = "rows"' in warning


def test_a_picture_for_proofreading(tmp_path):
    for flags in ((), ("--labels",)):
        assert run("draw", EXAMPLES["1830"], *flags, "-o", tmp_path / f"{len(flags)}.svg").exit_code == 0
    hex, tile, rotation = bestrun.Position.load(EXAMPLES["1830"]).board.lays[0]
    counts = [
        (tmp_path / f"{n}.svg").read_text("utf-8").count(f"{hex} {tile.name} {rotation}") for n in (0, 1)
    ]
    assert counts[0] == 0 < counts[1]


def test_a_board_saved_from_an_export_gets_no_warning(tmp_path):
    export, saved = tmp_path / "game.json", tmp_path / "saved.toml"
    export.write_text(
        json.dumps(export_of("1830", "B&O lay I17 7 2; B&O buy 3-0; B&O lay J14 57 0")), "utf-8"
    )
    assert bestrun.warnings(bestrun.position_at(export, company="B&O"))
    run("solve", export, "--company", "B&O", "--save", saved)
    assert bestrun.warnings(bestrun.Position.load(saved)) == []


def test_places_of_several_words():
    keys = {"title": "1846", "phase": "I", "company": "GT", "trains": []}
    assert bestrun.Position.from_dict(keys | {"markers": ["Port Huron, SC GT"]}).markers == (
        ("B16", "SC", "GT"),
    )
    keys = {"title": "1830", "phase": 2, "company": "B&O", "trains": []}
    named, numbered = (["I17 9 to I15 Atlantic City"], ["I17 9 to I15 I19"])
    assert bestrun.Position.from_dict(keys | {"tiles": named}) == bestrun.Position.from_dict(
        keys | {"tiles": numbered}
    )


def test_compiling_takes_none_of_the_time_for_loose_ends(monkeypatch):
    position, load = bestrun.Position.load(EXAMPLES["1830"]), engines.quick
    expected, now = bestrun.warnings(position), time.perf_counter

    def load_slowly():
        monkeypatch.setattr(time, "perf_counter", lambda: now() + 3600)
        return load()

    monkeypatch.setattr(engines, "quick", load_slowly)
    assert bestrun.warnings(position) == expected
