"""18EU's red-to-red bonus, Pullman and minors, on inputs of our own."""

import random
import tomllib

import pytest

import bestrun
from tests.support import naive
from tests.support.corpus import ROOT
from tests.support.logs import export_of, untrue

# Track from Rome by Venice, Trieste and Budapest to Bucharest.
SOUTH = ["H21 8 1", "H19 576 3", "I18 57 1", "J17 8 5", "K18 8 2", "L17 9 1", "M16 202 5"]


def position_of(phase, trains, tokens, **keys):
    data = {"title": "18EU", "phase": phase, "company": "FS", "trains": trains, "tiles": SOUTH}
    return bestrun.Position.from_dict(data | {"tokens": [f"{hex} FS" for hex in tokens]} | keys)


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize(
    ("phase", "train", "total"),
    [
        ("2", "5", 30 + 90 + 30),
        ("4", "5", 30 + 90 + 30 + 10),
        ("5", "5", 50 + 90 + 50 + 3 * 20),
        ("8", "5", 50 + 90 + 50 + 3 * 30),
        ("6", "4", 50 + 90),
    ],
)
def test_a_route_from_red_to_red_earns_for_its_tokens(phase, train, total, engine):
    assert bestrun.solve(position_of(phase, [train], ["H19", "I18", "M16"]), engine=engine).total == total


def test_a_pullman_earns_the_best_stop_again_and_is_written_as_a_route_of_one_stop():
    position = position_of("5", ["3", "P"], ["H19"])
    result = bestrun.solve(position)
    action = result.to_action()
    assert (result.total, action["routes"][1]["connections"]) == (50 + 40 + 20 + 50, [["local", "G22"]])
    assert action["routes"][1]["nodes"] == []
    assert bestrun.check(position, action).total == result.total


@pytest.mark.parametrize("seed", range(4))
def test_the_engines_find_the_naive_best(seed):
    draw = random.Random(seed)
    data = tomllib.loads((ROOT / "examples/18EU.toml").read_text("utf-8"))
    data["trains"] = [draw.choice(["3", "4"])]
    data["company"] = draw.choice(["BNR", "DR", "FS", "RPR"])
    position = bestrun.Position.from_dict(data)
    for engine in ("search", "cpsat"):
        assert (bestrun.solve(position, engine=engine).revenue, 0) == naive.best(position.problem())


def trains_offered(*owned):
    snapshot = bestrun.Snapshot(position_of("3", list(owned), ["H19"]).state)
    return {move.train for move in snapshot.moves() if move.kind == "train"}


def test_a_pullman_is_sold_only_to_a_company_with_another_train_and_no_pullman():
    assert ["P" in trains_offered(*owned) for owned in ([], ["2"], ["2", "P"])] == [False, True, False]


def test_no_token_goes_in_hamburg():
    position = position_of("3", ["2"], ["E6"], tiles=["E6 57 0", "E4 8 4", "F3 9 1"])
    assert bestrun.solve(position).total == 20 + 30
    assert not [move for move in bestrun.Snapshot(position.state).moves() if move.kind == "token"]


@pytest.mark.parametrize(
    ("options", "count"),
    [("", 5), ("second_extra_three_train", 6), ("extra_three_train second_extra_three_train", 7)],
)
def test_each_option_adds_a_train(options, count):
    depot = bestrun.Snapshot.load(export_of("18EU", "player pass", options=options)).state.depot
    assert sum(card.type == "3" for card in depot) == count


def test_a_pullman_that_is_left_alone_is_discarded():
    script = "1 buy 3-0; 2 buy P-0; ? 2 trains 2 P; 3 buy 4-0; ? 2 trains, no trains P, on sale P"
    assert untrue("18EU", script) == []


def snapshot_after(script):
    """Player 0 has minors 1, 5 and 8, and starts FS from the second. Shares are bought by their ids."""
    bids = "; ".join(f"player bid {minor} price=100" for minor in ("1", "5", "8"))
    rounds = "; ".join(f"{minor} pass" for minor in [*range(1, 16)] * 2)
    export = export_of("18EU", f"{bids}; {rounds}; player par FS 100,2,4; FS token H19; {script}")
    for action in export["actions"]:
        if "price" in action:
            action["price"] = int(action["price"])
        if "share" in action:
            action["shares"] = [action["share"]]
    return bestrun.Snapshot.load(export)


@pytest.mark.parametrize(("answer", "hexes"), [("FS token M16", {"H19", "M16"}), ("FS pass", {"H19"})])
def test_minors_are_exchanged_with_their_trains_and_perhaps_their_slots(answer, hexes):
    snapshot = snapshot_after(f"8 buy_shares share=FS_2; {answer}")
    assert {"5", "8"}.isdisjoint(snapshot.companies)
    assert {token.hex for token in snapshot.state.tokens_of("FS")} == hexes
    assert (snapshot.companies["FS"].trains, snapshot.companies["FS"].cash) == (("2", "2"), 2 * 100 - 100)


def test_a_minor_that_takes_a_share_from_the_pool_leaves_its_train_there():
    snapshot = snapshot_after("player sell_shares share=FS_1; 8 buy_shares share=FS_1")
    assert (snapshot.companies["FS"].trains, [card.id for card in snapshot.state.discards]) == (
        ("2",),
        ["2-7"],
    )


def test_a_bankrupts_minors_close_and_so_does_a_corporation_with_no_heir():
    shares = "; ".join(f"player buy_shares share=FS_{number}" for number in (2, 3))
    rounds = "; ".join(f"{minor} pass" for minor in range(1, 16) if minor != 5)
    snapshot = snapshot_after(f"{shares}; {rounds}; FS pass; FS bankrupt")
    assert set(map(str, range(1, 16))) - set(snapshot.companies) == {"1", "5", "8"}
    assert (snapshot.state.tokens_of("FS"), snapshot.state.lapses) == ([], ())
