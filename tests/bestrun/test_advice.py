import pytest

import bestrun
from tests.support.cli import run, run_json
from tests.support.corpus import ROOT
from tests.support.examples import EXAMPLES

TABLE = ROOT / "examples" / "at_the_table.toml"


# What each purchase leaves a company with that has the example's first train, worked out from the rulebooks.
PURCHASES = {
    "1877": {"4": ("4", ["4"])},  # the 2+ has made its last run
    **{title: {"8": ("8", ["5", "8"])} for title in ("1817", "1817NA", "1817WO")},
    "18ESP": {"8": ("8", ["5", "8"]), "6+8": ("8", ["5", "6+8"])},
    "1846": {"6": ("IV", ["7/8", "6"]), "7/8": ("IV", ["7/8", "7/8"])},
    "1889": {"5": ("5", ["4", "5"]), "6": ("6", ["4", "6"])},
}


def applied(data, move):
    """The move made in the position's own file format, so that nothing of the advice's code is used."""
    if move["kind"] == "train":
        phase, trains = PURCHASES[data["title"]][move["train"]]
        return bestrun.Position.from_dict(data | {"phase": phase, "trains": trains})
    if move["kind"] == "token":
        token = {"hex": move["hex"], "city": move["city"], "company": data["company"]}
        return bestrun.Position.from_dict(data | {"tokens": [*data["tokens"], token]})
    return bestrun.Position.from_dict(data).lay(move["hex"], move["tile"], move["rotation"])


@pytest.mark.parametrize("title", ["1877", "1817", "1817NA", "1817WO", "18ESP", "1846", "1889"])
def test_each_advised_move_gains_what_it_says(title):
    position = bestrun.Position.load(EXAMPLES[title])
    position = bestrun.Position.from_dict(
        position.with_trains(position.trains[:1]).to_dict() | {"spare_tokens": 1}
    )
    advice = bestrun.advise(position).to_dict()
    moves = [move for move in advice["moves"] if move["kind"] in ("tile", "token", "train")]
    moves = [move for move in moves if "private" not in move]
    data = position.to_dict()
    before = {"train": advice.get("next_total", advice["total"])}
    assert [move["gain"] for move in moves] == [
        bestrun.solve(applied(data, move)).total - before.get(move["kind"], advice["total"]) for move in moves
    ]
    assert moves == sorted(moves, key=lambda move: (-move["gain"], move["cost"]))
    assert moves[0]["gain"] > 0
    assert any(move["kind"] == "tile" for move in moves)


def test_the_shapes_of_moves():
    advice = run_json("advise", TABLE, "--trains", "3")
    assert {"kind": "tile", "hex": "F3", "tile": "5", "rotation": 2, "gain": 20, "cost": 0} in advice["moves"]
    assert {"kind": "token", "hex": "E2", "city": 0, "gain": 0, "cost": 0} in advice["moves"]
    assert {"kind": "train", "train": "2+", "gain": 0, "cost": 100} in advice["moves"]


def test_a_caveat_appears_only_if_it_could_change_the_advice():
    def keys_named(trains):
        notes = bestrun.advise(bestrun.Position.load(TABLE).with_trains(trains), plans=3).notes
        return {key for key in ("spare_tokens", "cash", "on_sale", "mines") if f"`{key}`" in " ".join(notes)}

    assert keys_named("3") == {"mines"}
    assert "on_sale" in keys_named([])


def test_what_the_position_says_is_not_assumed():
    known = {"spare_tokens": 0, "cash": 5, "on_sale": ("3",), "mines": frozenset({"F3"})}
    advice = bestrun.advise(bestrun.Position.from_dict(bestrun.Position.load(TABLE).to_dict() | known))
    assert {(move.kind, move.tile or move.train) for move in advice.moves} == {("tile", "X5"), ("train", "3")}
    assert not any("does not give" in note for note in advice.notes)


def test_the_best_pair_is_the_best_of_all_pairs():
    position = bestrun.Position.load(TABLE).with_trains(["4"])
    totals = [
        bestrun.solve(position.lay(*first[:3]).lay(*second[:3])).total
        for first in bestrun.legal_lays(position)
        for second in bestrun.legal_lays(position, after=[first])
    ]
    pair = bestrun.advise(position, pair=True).pair
    assert (pair.gain, pair.cost) == (max(totals) - 60, 20) == (20, 20)
    assert "Best pair of lays: lay tile 5" in run("advise", TABLE, "--trains", "4", "--pair").stdout
