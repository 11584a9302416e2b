"""Made-up games and boards of 1822PNW, against figures worked out by hand."""

import pickle

import pytest

import bestrun
from bestrun import Move
from tests.titles.test_books1822 import after, bid, books, by, holders, passes, run

# With this seed the box holds minors 6, 4, 16 and 17, and then come 18, 21 and the regionals C and B.
AUCTION = [bid("a", "M16", 100), bid("a", "M17", 100), bid("a", "P20", 0), *passes("b", "a")]


def first_turn(minor, lay, revenue):
    return [
        by(minor, "buy_train", train="L-0", price=60),
        *lay,
        run(minor, "L-3", revenue),
    ]


def pnw(*actions):
    return after(*actions, title="1822PNW")


TRACK = [by("16", "lay_tile", hex="N5", tile="6-0", rotation=4)]
LINK = [by("17", "lay_tile", hex="N7", tile="8-0", rotation=5)]
UPGRADE = by("17", "buy_train", train="L-4", price=80, variant="2", exchange="L-4")
TO_MERGER = [*AUCTION, *first_turn("16", TRACK, 20), *passes("16"), *first_turn("17", LINK, 80), UPGRADE]


@pytest.mark.parametrize(("choice", "astoria", "spare"), [("replace", ["SPS"], 1), ("exchange", [], 2)])
def test_two_minors_merge_into_a_major(choice, astoria, spare):
    choices = [by("16", "choose", choice=each) for each in ("55", "5", choice)]
    snapshot = pnw(*TO_MERGER, by("16", "merge", corporation="17"), *choices)
    assert (list(snapshot.companies), holders(snapshot, "O8"), holders(snapshot, "N5")) == (
        ["SPS"],
        ["SPS"],
        astoria,
    )
    assert books(snapshot, "SPS") == (50 + 5 * 55 - 4 * 55, 55, "a")
    assert (snapshot.position().train_names, snapshot.companies["SPS"].spare_tokens) == (("2", "L"), spare)


def test_a_pass_in_the_merger_round_is_no_turn():
    snapshot = pnw(*TO_MERGER, *passes("16", "17"))
    assert (snapshot.to_move, books(snapshot, "16"), snapshot.state.lapses) == ("16", (50, 55, "a"), ())


def test_a_regional_gets_its_token_and_never_operates():
    unsold = passes("a", "b") * 3
    snapshot = pnw(*unsold, bid("a", "MC", 100), bid("a", "M17", 100), *passes("b", "a"))
    assert (holders(snapshot, "O10"), snapshot.state.order) == (["C"], ("17",))


def test_backroom_negotiations_move_a_majors_home():
    opening = by("16", "buy_train", train="L-0", price=60)
    snapshot = pnw(
        *AUCTION, opening, by("16", "acquire_company", company="P20"), by("16", "choose", choice="1")
    )
    assert (snapshot.title.companies["CPR"].home, "1" in snapshot.state.removed) == ("N5", True)
    assert bestrun.title("1822PNW").companies["CPR"].home == "A8"


def typed(tiles, tokens, **keys):
    position = {"title": "1822PNW", "phase": "3", "company": "SWW", "trains": "2"}
    return bestrun.Position.from_dict({**position, "tiles": tiles, "tokens": tokens, **keys})


def lays(position, hex):
    moves = bestrun.Snapshot(position.state).moves()
    return {(move.tile, move.cost) for move in moves if move.kind == "tile" and move.hex == hex}


@pytest.mark.parametrize(("tiles", "offered"), [([], ("X20", 20)), (["O8 X24 0"], ("X21", 40))])
def test_seattle_skips_portlands_color(tiles, offered):
    assert lays(typed(tiles, ["H11 SWW"]), "H11") == {offered}


def test_cubes_take_40_each_off_a_hex():
    for cubes, offered in [(3, {("207", 30), ("622", 30), ("BC", 0)}), (4, {("207", 0), ("622", 0)})]:
        assert lays(typed([], ["O10 SWW"], cubes=["O10"] * cubes), "O10") >= offered
    assert ("BC", 0) not in lays(typed([], ["O10 SWW"], cubes=["O10"] * 4), "O10")


def test_a_forest_is_never_upgraded():
    assert ("9", 10) in lays(typed([], ["F9 SWW"]), "F7")
    assert lays(typed(["F7 9 1"], ["F9 SWW"]), "F7") == set()


@pytest.mark.parametrize(("privates", "total"), [([], 40), (["P16"], 50)])
def test_portage_costs_all_but_its_owner(privates, total):
    position = typed(["F9 14 0", "F11 PNW1 1", "F13 57 1"], ["F9 SWW"], privates=privates)
    assert bestrun.solve(position).total == total


def test_the_coal_mine_comes_with_a_token():
    snapshot = bestrun.Snapshot(typed(["H19 57 1"], ["H19 SWW"], privates=["P19"]).state)
    mine = Move.lay("H17", "PNW4", 1, private="P19")
    assert mine in snapshot.moves()
    assert holders(snapshot.after(mine), "H17") == ["SWW"]


def test_the_boom_town_may_run_off_the_map():
    snapshot = bestrun.Snapshot(typed(["P7 8 1"], ["O8 SWW"], privates=["P18"]).state)
    assert bestrun.solve(snapshot.after(Move.lay("P7", "PNW3", 0, private="P18")).position()).total == 50
    assert Move.lay("P7", "PNW3", 0, private="P18") in snapshot.moves()


def test_a_home_and_a_destination_that_were_moved_survive_pickling():
    """A process pool is sent its positions in this way."""
    keys = {"title": "1822PNW", "phase": "3", "company": "CPR", "trains": "2", "tokens": "A8 CPR"}
    position = bestrun.Position.from_dict(keys | {"markers": ["L19 destination CPR", "H11 home CPR"]})
    facts = pickle.loads(pickle.dumps(position)).company_facts
    assert (facts.home, facts.destination) == ("H11", "L19")
