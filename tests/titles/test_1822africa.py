"""Made-up games and boards of 1822Africa, against figures worked out by hand."""

import bestrun
from bestrun import Move
from tests.titles.test_books1822 import after, bid, books, by, passes, run


def africa(*actions):
    return after(*actions, title="1822Africa")


# With this seed the stack begins C4 P4 C5, C3 C2 M8, C1 P1 P14.
NO_BIDS = passes("a", "b")
WITH_MINOR = [*NO_BIDS, bid("a", "M8", 100), *passes("a", "b", "a")]


def test_a_round_with_no_bid_clears_the_box_for_the_second_round():
    snapshot = africa(*WITH_MINOR)
    assert (snapshot.to_move, books(snapshot, "8"), snapshot.state.depot[0].id) == (
        "8",
        (100, 50, "a"),
        "L-0",
    )


def test_an_unsold_minor_leaves_with_a_train_from_any_place_in_the_box():
    state = africa(*NO_BIDS, *NO_BIDS).state
    assert (state.removed, state.depot[0].id) == ({"8"}, "L-1")


def test_a_minors_price_stops_at_95():
    turn = [by("8", "lay_tile", hex="E15", tile="3-0", rotation=3), run("8", "L-0", 30), *passes("8")]
    later = [by("8", "pass"), run("8", "L-0", 30), *passes("8")]
    snapshot = africa(*WITH_MINOR, *turn, *[*NO_BIDS, *NO_BIDS, *later] * 5)
    assert books(snapshot, "8") == (100 + 6 * 15, 95, "a")


def test_a_private_becomes_a_recycled_train():
    private = [by("8", "acquire_company", company="P6"), by("P6", "choose_ability", choice="L")]
    snapshot = africa(*WITH_MINOR, *private)
    assert (snapshot.position("8").train_names, snapshot.companies["8"].cash) == (("LR",), 50)


def typed(trains, tiles, tokens, **keys):
    position = {"title": "1822Africa", "phase": "5", "company": "SAR", "trains": trains}
    return bestrun.Position.from_dict({**position, "tiles": tiles, "tokens": tokens, **keys})


def test_the_site_is_told_which_train_is_the_express_and_that_none_takes_the_safari():
    result = bestrun.solve(typed("2P 5/E S", [], ["E11 SAR", "E13 SAR"]))
    assert (result.total, [route.runs_as for route in result.routes]) == (40 + 80, ["", "E"])
    assert [action.get("choice") for action in result.to_actions()] == ["0", "Skip", None]
    assert "5/E-train run as E" in str(result)


def test_a_game_reserve_pays_for_its_distance_from_the_other():
    snapshot = bestrun.Snapshot(typed("3", [], ["E11 SAR"], privates=["P10"], cash=0).state)
    assert snapshot.after(Move.lay("G5", "GR", 0, private="P10")).companies["SAR"].cash == 3 * 5


def test_a_private_adds_a_town_to_plain_track():
    snapshot = bestrun.Snapshot(typed("3", ["F10 9 1", "E11 15 3"], ["E11 SAR"], privates=["P5"]).state)
    assert {move.tile for move in snapshot.moves() if move.private and move.hex == "F10"} == {"141", "142"}
