"""A caller's slips get a clear error, and never a wrong figure without a word."""

import json

import numpy as np
import pytest

import bestrun
from bestrun import BadInput, Board, Game, Position, RouteBonus, StopBonus, Stops, Train
from bestrun.actions import Bid
from tests.support.cli import run, run_json
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES

EXPORT = ROOT / "examples" / "generated_1877.json"
OWN_POSITION, OWN_TITLE = ROOT / "examples" / "own_position.toml", ROOT / "examples" / "own_title.toml"
TABLE = Position.load(ROOT / "examples" / "at_the_table.toml")
HEXES = {"A1": "city=revenue:20;path=a:0,b:_0", "A3": "offboard=revenue:yellow_30|green_50;path=a:3,b:_0"}
BOARD = Board.from_hexes("flat", HEXES).place_token("A1", "X")


def with_rule(rule):
    return Position.from_board(BOARD, "X", [Train("2", 2, rules=[rule])])


def doubled_1830(folder, name):
    text = (ROOT / "titles/data/1830.toml").read_text(encoding="utf-8").replace('"1830"', f'"{name}"', 1)
    (path := folder / "house.toml").write_text(f'{text}\n[[rules]]\nrule = "multiply"\namount = 2', "utf-8")
    return path


def test_a_title_that_is_given_is_used_or_refused_but_never_ignored(tmp_path):
    assert run_json("solve", EXAMPLES["1830"], "--title", doubled_1830(tmp_path, "1830"))["total"] == 880
    assert (
        "title given is '1830x'"
        in run("solve", EXAMPLES["1830"], "--title", doubled_1830(tmp_path, "1830x")).stderr
    )
    assert "title given is '18Valley'" in run("solve", EXPORT, "--title", OWN_TITLE).stderr


def test_a_saved_position_keeps_a_title_of_ones_own(tmp_path):
    Position.load(EXAMPLES["1830"], bestrun.load_title(doubled_1830(tmp_path, "1830"))).save(
        tmp_path / "a.toml"
    )
    assert bestrun.solve(Position.load(tmp_path / "a.toml")).total == 880


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("green_50", "gren_50", "hexes: C5: unknown colour or train's column 'gren'; the nearest is 'green'"),
        (
            "stops = 3,",
            'stops = 3, column = "Diesel",',
            "trains: 3: unknown column 'Diesel'; the nearest is 'diesel'",
        ),
        ("[hexes]", '[[rules]]\nrule = "multiply"\namount = 0\n[hexes]', r"rules\[1\]: amount: .* 1 or more"),
    ],
    ids=["colour", "column", "multiplier"],
)
def test_a_title_file_that_would_pay_the_wrong_figure(tmp_path, old, new, complaint):
    (path := tmp_path / "t.toml").write_text(OWN_TITLE.read_text(encoding="utf-8").replace(old, new), "utf-8")
    with pytest.raises(BadInput, match=complaint):
        bestrun.load_title(path)


SLIPS = {
    "rule 'x': unknown hex 'a1'; the nearest is 'A1'": lambda: with_rule(StopBonus("x", Stops(["a1"]), 10)),
    "unknown hex 'Z9'": lambda: with_rule(RouteBonus("x", Stops(), extras={"Z9": 10})),
    "write Stops": lambda: with_rule(StopBonus("x", ["A1"], 10)),
    "as a list, oldest first": lambda: Position.from_board(BOARD, "X", [], colors={"yellow", "green"}),
    "expected a Title, not str": lambda: Position.from_dict(TABLE.to_dict(), "1877"),
    "expected a Position, not Board; see": lambda: bestrun.draw(BOARD),
    "expected a Board, not Position": lambda: bestrun.reach(TABLE, "CLG"),
    "from 0 to 5, not '3'": lambda: BOARD.lay("A1", "city", "3"),
    "names, not their number": lambda: Game("1877", 3),
    "pick one with at": lambda: (game := Game("1877", ["A", "B"])).apply(game.legal_actions()[0]),
    "the nearest run, action 224": lambda: bestrun.position_at(EXPORT, "225"),
    "give a file to write": lambda: TABLE.save("-"),
}


@pytest.mark.parametrize("complaint", SLIPS)
def test_a_slip_is_named(complaint):
    with pytest.raises((ValueError, TypeError), match=complaint):
        SLIPS[complaint]()


def test_a_run_in_the_place_of_a_position():
    assert "looks like a run" in run("solve", "-", stdin=json.dumps(bestrun.solve(TABLE).to_dict())).stderr


def test_a_marker_of_nobodys_gets_a_warning():
    data = Position.load(EXAMPLES["1846"]).to_dict() | {"markers": ["D6 MPC"]}
    assert bestrun.warnings(Position.from_dict(data)) == [
        "the MPC marker on D6 names no company, so it pays none"
    ]


def test_numpy_integers_are_whole_numbers():
    two, ten = np.int64(2), np.int32(10)
    position = Position.from_board(BOARD, "X", [Train("2", two, rules=[StopBonus("x", Stops(), ten)])])
    assert json.loads(json.dumps(bestrun.solve(position).to_dict()))["total"] == 90
    game = Game(bestrun.title("1877"), ["A", "B"], seed=two, options=None)
    game.apply(Bid("CLG", ten * ten))
    assert json.loads(json.dumps(game.to_export()))["actions"][0]["price"] == 100
    assert json.dumps(TABLE.lay("F3", "5", two).place_token("F3", city=two - 2).to_dict())


def test_a_neutral_token_and_another_phase():
    assert TABLE.place_token("E2", "neutral").board == TABLE.board.place_token("E2", None)
    assert run_json("solve", OWN_POSITION, "--phase", "2")["total"] == 100


def test_a_review_that_ran_out_of_time_says_so():
    review = bestrun.review(EXPORT, time_limit=0)
    assert "at least 0 of 18 runs fell short. Time ran out on 18" in str(review)
    assert all(each.played == each.best.total <= each.best.bound for each in review.runs)
