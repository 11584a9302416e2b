"""Positions, boards and titles as objects."""

import tomllib

import pytest

import bestrun
from bestrun import Board, Position, Train, solve
from tests.support.stored import fields, position, read

CITY = "city=revenue:20;path=a:0,b:_0;path=a:_0,b:3"


@pytest.fixture
def board():
    hexes = {
        "A1": "city=revenue:20;path=a:0,b:_0",
        "A3": "",
        "A5": "city",
        "A7": "offboard=revenue:yellow_30|green_50|gray_80;path=a:3,b:_0",
    }
    empty = Board.from_hexes("flat", hexes, names={"A1": "Pithead"})
    return empty.place_token("A1", "VR").lay("A3", "path=a:0,b:3").lay("A5", CITY, 3)


def total(board, **how):
    return solve(Position.from_board(board, "VR", [Train("3", 3)], **how)).total


def test_the_parts_of_a_position():
    start = position("short.toml")
    assert (start.title.name, start.phase, start.company) == ("1877", "2", "CLG")
    assert list(start.train_names) == ["2", "2"]
    assert [(hex, tile.name, rotation) for hex, tile, rotation in start.board.lays] == [("E2", "5", 4)]
    assert [(hex, city, company) for hex, city, company in start.board.tokens] == [("F1", 0, "CLG")]
    assert fields(start.to_dict(), "title phase company trains") == ("1877", "2", "CLG", ["2", "2"])


def test_each_change_gives_a_new_position():
    start = position("short.toml")
    longer = start.lay("F3", "5", 2).with_trains(["3"])
    assert solve(longer).total == 80
    assert solve(longer.place_token("E2", "BSC")).total == 60
    assert solve(longer.place_token("E2", "neutral")).total == 80
    assert solve(longer.with_trains(["2", "2"]).place_token("E2")).total == 100
    assert solve(start.with_company("BSC")).total == 0
    assert solve(longer.with_board(start.board)).total == 60
    assert ("F1", 1, "BSC") in [tuple(token) for token in start.place_token("F1", "BSC", 1).board.tokens]
    assert solve(position("line.toml").with_phase("3")).total == 137
    assert solve(start).total == 60


def test_save_writes_the_format_that_the_name_says(tmp_path):
    for name in ("p.toml", "p.json"):
        position("line.toml").save(tmp_path / name)
    for data in (read(tmp_path / "p.json"), tomllib.loads((tmp_path / "p.toml").read_text(encoding="utf-8"))):
        assert data["title"].endswith("18Line.toml")


def test_a_title_gives_tiles_and_trains(board):
    title = bestrun.title("1877: Venezuela")
    assert fields(title, "name full_name") == ("1877", "1877: Venezuela")
    assert isinstance(title.tile("9"), bestrun.Tile)
    rebuilt = board.lay("A3", title.tile("9"), 3)
    assert solve(Position.from_board(rebuilt, "VR", [title.train("2")])).total == 40


def test_a_board_with_no_title(board):
    assert (total(board), total(board, colors=["yellow"]), total(board, colors=["yellow", "green"])) == (
        120,
        70,
        90,
    )
    assert "Pithead" in str(solve(Position.from_board(board, "VR", [Train("2", 2)])))


def test_tokens_on_a_board(board):
    blocked = board.place_token("A5", "rival")
    rivals = [token for token in blocked.tokens if token[2] == "rival"]
    assert (total(blocked), total(blocked.without_tokens(rivals))) == (40, 120)
    assert total(board.place_token("A5", None)) == 120


def test_a_parsed_tile(board):
    tile = bestrun.parse_tile(CITY.replace("20", "30"), "G1", "green")
    upgraded = board.lay("A5", tile)
    assert total(upgraded) == 130
    assert ("A5", tile, 0) in [tuple(lay) for lay in upgraded.lays]


def test_reach(board):
    blocked = board.place_token("A5", "rival")
    near, far = bestrun.reach(blocked, "VR"), bestrun.reach(blocked, "VR", blocking=False)
    assert isinstance(near, bestrun.Reach)
    assert set(near.stops) == {("A1", 0), ("A5", 0)}
    assert (set(near.hexes), set(far.hexes)) == ({"A1", "A3", "A5"}, {"A1", "A3", "A5", "A7"})
    assert sorted(hex for hex, _ in near.paths) == ["A1", "A3", "A5"]
    assert {("A3", 3), ("A5", 3)} <= set(near.sides)
    assert ("A7", 3) in set(far.sides) - set(near.sides)


def test_the_track_as_a_graph(board):
    blocked = board.place_token("A5", "rival")
    graph = bestrun.to_networkx(blocked, "VR")
    assert graph.is_directed()
    assert graph.is_multigraph()
    assert set(graph.nodes) == {("A1", 0), ("A5", 0)}
    assert graph.has_edge(("A1", 0), ("A5", 0))
    assert ("A7", 0) in bestrun.to_networkx(blocked, "VR", blocking=False)
