import pickle

import networkx as nx
import pytest

import bestrun
from hexgrid.coordinates import locate
from tests.support.sketch import name_of, sketch


@pytest.mark.parametrize(
    ("name", "point"), [("A1", (0, 0)), ("P0", (15, -1)), ("AA3", (26, 2)), ("a2", (-1, 1))]
)
def test_hex_names(name, point):
    assert locate(name, "flat") == locate(name, "pointy")[::-1] == point
    assert name_of(point, "flat") == name


def test_a_hex_off_the_grid_is_refused():
    with pytest.raises(bestrun.BadInput, match="A2 is off the grid"):
        bestrun.Board.from_hexes("flat", {"A1": "", "A2": ""})


def test_laying_leaves_the_old_board_as_it_was():
    before = sketch({"A1": "20*", "A3": "20"}, "A1-A3")
    after = before.lay("A1", "city=revenue:30,slots:2;path=a:0,b:_0").place_token("A1", "THEM")
    assert (len(before.tokens), before.lays, len(after.tokens)) == (1, (), 2)
    assert pickle.loads(pickle.dumps(after)) == after != before


def test_tokens_follow_their_track_and_get_extra_slots():
    board = sketch({"C3": "20* [20]", "C1": "10", "C5": "10"}, "C3.0-C1 C3.1-C5")
    swapped = board.lay("C3", "city;city;path=a:0,b:_0;path=a:3,b:_1")
    assert swapped.tokens == (("C3", 0, "THEM"), ("C3", 1, "US"))
    merged = board.lay("C3", "city;path=a:0,b:_0;path=a:3,b:_0")
    assert (merged.slots, merged.holders(merged.city("C3", 0))) == ((("C3", 0, 2, 0),), ("THEM", "US"))
    with pytest.raises(bestrun.BadInput, match="no city for the tokens"):
        board.lay("C3", "path=a:0,b:3")


def test_reach_with_and_without_blocking():
    board = sketch({"A1": "20*", "A3": "[20]", "A7": "O30"}, "A1-A3 A3-A5-A7")
    assert bestrun.reach(board, "US").stops == {("A1", 0), ("A3", 0)}
    assert bestrun.reach(board, "US", blocking=False).hexes == {"A1", "A3", "A5", "A7"}
    assert bestrun.reach(board, "NOBODY").hexes == set()


def test_reach_does_not_turn_round_in_a_city_or_a_loop():
    fork = sketch({"C1": "20*", "D2": "40", "C5": "10"}, "C5-C3-C1 C5-C3-D2")
    assert bestrun.reach(fork, "US").hexes == {"C1", "C3", "C5"}
    balloon = sketch({"C1": "20*", "D2": "40", "C7": "t10"}, "C7-C5-C3-C1 C7-B6-C5-C3-D2")
    assert "D2" not in bestrun.reach(balloon, "US").hexes
    round_the_back = sketch({"C1": "20*", "D2": "40", "C5": "10"}, "C5-C3-C1 C5-C3-D2 C1-B2-B4-C5")
    assert "D2" in bestrun.reach(round_the_back, "US").hexes


def test_reach_includes_the_side_that_a_dead_end_points_at():
    board = bestrun.Board.from_hexes("flat", {"A1": "city;path=a:0,b:_0", "A3": "path=a:3,b:0", "A5": ""})
    assert bestrun.reach(board.place_token("A1", "US"), "US").sides == {("A3", 3), ("A5", 3)}


def test_the_networkx_view():
    board = sketch({"A1": "20*", "A3": "J", "A5": "[20]", "A7": "30"}, "A1-A3 A3-A5:dual A5-A7")
    graph = bestrun.to_networkx(board, "US")
    assert nx.shortest_path(graph, ("A1", 0), ("A5", 0)) == [("A1", 0), ("A3", "junction", 0), ("A5", 0)]
    assert graph.nodes["A5", 0]["blocked"]
    assert graph.edges[("A3", "junction", 0), ("A5", 0), 0]["gauges"] == {"dual"}
    assert ("A7", 0) not in graph
    assert nx.has_path(bestrun.to_networkx(board, "US", blocking=False), ("A1", 0), ("A7", 0))
