"""A board and a position read a company's id in the same way."""

import numpy as np
import pytest

import bestrun
from tests.support.sketch import sketch

EMPTY = sketch({"A1": "10", "A3": "20", "A5": "40"}, "A1-A3 A3-A5")
TRAINS = [bestrun.Train("3", 3)]


@pytest.mark.parametrize(
    ("placed", "running"), [(1, 1), (1, "1"), ("1", 1.0), (np.int64(1), 1), ("VR ", "VR "), (" VR", "VR")]
)
def test_an_id_is_the_same_however_it_is_given(placed, running):
    board = EMPTY.place_token("A1", placed)
    assert bestrun.solve(bestrun.Position.from_board(board, running, TRAINS)).total == 70
    assert board == bestrun.Board(EMPTY.map, tokens=[("A1", 0, running)])
    assert len(bestrun.reach(board, running).stops) == len(bestrun.to_networkx(board, running)) == 3
    assert board.without_tokens([("A1", 0, running)]) == EMPTY


@pytest.mark.parametrize("neutral", [None, "neutral", " Neutral"])
def test_a_neutral_token_never_blocks_and_never_runs(neutral):
    position = bestrun.Position.from_board(EMPTY.place_token("A1", "VR"), "VR", TRAINS)
    board = position.board.place_token("A3", neutral)
    assert board == position.place_token("A3", "neutral").board
    assert bestrun.solve(position.with_board(board)).total == 70
    with pytest.raises(bestrun.BadInput, match="names no company"):
        bestrun.Position.from_board(board, neutral, TRAINS)


@pytest.mark.parametrize("slip", ["", " ", True, 1.5, ["VR"], 10**30])
def test_what_is_no_id_is_refused(slip):
    with pytest.raises(bestrun.BadInput, match="a company needs a name"):
        EMPTY.place_token("A1", slip)
    with pytest.raises(bestrun.BadInput, match="a company needs a name"):
        bestrun.Position.from_board(EMPTY, slip, TRAINS)
