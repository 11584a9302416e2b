"""`advise`, and the single rules."""

import pytest

import bestrun
from tests.support.stored import fields, position


def moves(advice, kind, names):
    return {fields(move, f"{names} gain cost") for move in advice.moves if move.kind == kind}


def lays(*arguments):
    return {fields(lay, "hex tile rotation cost") for lay in bestrun.legal_lays(*arguments)}


def test_tiles_and_tokens_are_ranked_by_gain():
    advice = bestrun.advise(position("by_hex.toml"))
    gains = [move.gain for move in advice.moves]
    assert isinstance(advice, bestrun.Advice)
    assert isinstance(advice.moves[0], bestrun.Move)
    assert (advice.now.total, advice.to_dict()["total"], advice.pair) == (90, 90, None)
    assert gains == sorted(gains, reverse=True) == [move["gain"] for move in advice.to_dict()["moves"]]
    assert {("G2", "7", 1, 70, 0), ("G4", "X5", 2, 60, 0)} <= moves(advice, "tile", "hex tile rotation")
    assert {("E2", 0, 20, 0), ("F1", 0, 20, 0)} <= moves(advice, "token", "hex city")


def test_a_train_that_rusts_nothing_is_advised():
    advice = bestrun.advise(position("by_hex.toml", trains=["2"]))
    assert ("3", 90 - advice.now.total, 250) in moves(advice, "train", "train")
    assert advice.now.total < 90


def test_no_token_is_advised_without_a_spare_one():
    advice = bestrun.advise(position("by_hex.toml", spare_tokens=0))
    assert "token" not in {move.kind for move in advice.moves}


def test_an_own_title_prices_tokens_and_trains():
    advice = bestrun.advise(position("line.toml"))
    assert ("A9", 0, 10, 40) in moves(advice, "token", "hex city")
    trains = moves(advice, "train", "train")
    assert ("2", 0, 80) in trains
    assert ("3", 180) in {(train, cost) for train, _, cost in trains}
    assert any("cash" in note for note in advice.notes)


def test_the_best_pair_of_lays():
    start = position("short.toml", trains=["3"])
    pair = bestrun.advise(start, pair=True).pair
    first, second = (fields(lay, "hex tile rotation") for lay in pair.lays)
    assert pair.gain == bestrun.solve(start.lay(*first).lay(*second)).total - 60 == 20
    assert pair.cost == sum(lay.cost for lay in pair.lays) == 20


def test_legal_lays():
    start = position("short.toml")
    assert lays(start) == {("F3", "5", 1, 0), ("F3", "5", 2, 0)}
    for first in (("F3", "5", 1), bestrun.TileLay("F3", "5", 1, 0)):
        assert ("E4", "7", 3, 20) in lays(start, [first])


@pytest.mark.parametrize(
    ("arguments", "split"),
    [
        (("1817", 130, "half", 5), (65, 65, 13)),
        (("1817", 130, "withhold", 5), (0, 130, 0)),
        (("1877", 130), (130, 0, 13)),
        (("18ESP", 100, "payout", 1), (50, 50, 50)),
    ],
)
def test_dividend(arguments, split):
    assert fields(bestrun.dividend(*arguments), "paid kept per_share") == split


@pytest.mark.parametrize(
    ("title", "price", "paid", "doubled", "spaces", "after"),
    [
        ("1817", 100, 0, False, -1, 90),
        ("1817", 100, 50, False, 0, 100),
        ("1817", 100, 200, False, 2, 120),
        ("18ESP", 90, 0, False, -2, 80),
        ("18ESP", 90, 100, False, 2, 100),
        ("18ESP", 90, 100, True, 4, 110),
    ],
)
def test_a_dividend_moves_the_price(title, price, paid, doubled, spaces, after):
    assert bestrun.dividend_move(title, price, paid, doubled=doubled) == spaces
    assert bestrun.price_after_dividend(title, price, paid, doubled=doubled) == after


def test_interest_rate():
    assert [bestrun.interest_rate("1817", loans) for loans in (0, 12)] == [5, 15]
