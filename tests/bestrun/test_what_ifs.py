"""`best_total`, `totals_after` and `solve(start=)` on real boards. The oracle has them on drawn ones."""

import functools
import random
from contextlib import suppress

import pytest

import bestrun
from bestrun import Move, TileLay
from routes import solver
from tests.support.examples import EXAMPLES, stated_total
from titles.rules.moves import may_set_off_more

POSITION = bestrun.Position.load(EXAMPLES["1877"])


@pytest.mark.parametrize("name", EXAMPLES)
def test_best_total(name):
    assert bestrun.best_total(bestrun.Position.load(EXAMPLES[name])) == stated_total(EXAMPLES[name])


@pytest.mark.parametrize("name", ["1877", "1817WO", "18ESP"])
def test_totals_after_lays_are_those_of_laying_and_solving(name):
    position = bestrun.Position.load(EXAMPLES[name])
    lays = list(bestrun.legal_lays(position))
    pairs = [
        (first, second) for first, second in zip(lays, reversed(lays), strict=True) if first.hex != second.hex
    ]
    expected = [position.lay(lay) for lay in lays] + [position.lay(one).lay(other) for one, other in pairs]
    assert pairs
    assert bestrun.totals_after(position, [*lays, *pairs]) == [bestrun.solve(each).total for each in expected]


def test_totals_after_advised_moves():
    advice = bestrun.advise(POSITION)
    before = {"train": advice.next_total or advice.now.total}
    assert bestrun.totals_after(POSITION, advice.moves) == [
        before.get(move.kind, advice.now.total) + move.gain for move in advice.moves
    ]
    longer = bestrun.solve(POSITION.with_trains("3 3 4")).total  # its 2+ is obsolete
    assert bestrun.totals_after(POSITION, [Move("train", 0, 0, train="4"), []]) == [longer, advice.now.total]


def test_track_that_ends_in_the_open_needs_no_search(monkeypatch):
    hexes = {
        "A1": "city=revenue:10;path=a:0,b:_0",
        "A3": "path=a:0,b:3",
        "A5": "city=revenue:20;path=a:3,b:_0",
    }
    board = bestrun.Board.from_hexes("flat", hexes | {"B4": ""}).place_token("A1", "US")
    position = bestrun.Position.from_board(board, "US", [bestrun.Train("2", 2)])
    searches, search = [], solver.best_total
    monkeypatch.setattr(
        solver, "best_total", lambda *given, **named: searches.append(1) or search(*given, **named)
    )
    assert bestrun.totals_after(position, [TileLay("A3", "path=a:0,b:3;path=a:3,b:5", 0)]) == [30]
    assert len(searches) == 1
    assert bestrun.totals_after(position, [TileLay("A3", "path=a:3,b:5", 0)]) == [0]


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("F3 57 1", "expected a TileLay"),
        (("F3", "57", 1), "expected a TileLay"),
        (TileLay("Z99", "5", 1), "unknown hex"),
        (Move("token", 0, 0), "needs a hex"),
        (Move("tokn", 0, 0), "the nearest is 'token'"),
    ],
)
def test_a_bad_option_is_named_by_its_place(option, complaint):
    with pytest.raises(bestrun.BadInput, match=rf"options\[1\]: .*{complaint}"):
        bestrun.totals_after(POSITION, [[], option])


def test_a_start_must_be_legal_and_meet_the_terms():
    best = bestrun.solve(POSITION)
    route = best.routes[0].to_dict()
    with pytest.raises(bestrun.IllegalRun, match="two routes"):
        bestrun.solve(POSITION, start=[route, route])
    with pytest.raises(bestrun.BadInput, match="start: it does not keep the fixed routes"):
        bestrun.solve(POSITION, start=[], fixed=[route])
    with pytest.raises(bestrun.BadInput, match="start: it does not reach"):
        bestrun.solve(POSITION, start=[], reaching="city")
    kept = bestrun.solve(POSITION, start=best, fixed=[route], reaching="city")
    assert (kept.routes, kept.optimal) == (best.routes, True)


def test_equal_maps_do_not_share_their_tables():
    """Each numbers the names of values as it first meets them."""
    hexes = {"A1": "city=revenue:10;path=a:0,b:_0", "A3": ""}
    for first in ("green_1|brown_2", "brown_1|green_2"):
        board = bestrun.Board.from_hexes("flat", hexes).place_token("A1", "US")
        board.lay("A3", f"town=revenue:{first};path=a:3,b:_0")  # which numbers the names in this order
        board = board.lay("A3", "town=revenue:green_30|brown_70;path=a:3,b:_0")
        position = bestrun.Position.from_board(
            board, "US", [bestrun.Train("2", 2)], colors=["yellow", "green"]
        )
        assert bestrun.best_total(position) == 40


@pytest.mark.parametrize("name", ["1830", "1846", "1849", "1867", "18ESP", "18Ireland"])
def test_a_trial_agrees_with_laying_and_solving_even_where_track_is_lost(name):
    position = bestrun.Position.load(EXAMPLES[name])
    board = position.board
    rng = random.Random(0)
    trial = bestrun.prepare(position)
    hexes = sorted({hex for route in bestrun.solve(position).routes for hex, _ in route.track})
    plain = [name for name, supply in position.title.tiles.items() if len(supply.tile.stops) < 2]
    tried = 0
    while tried < 60:
        first = rng.choice(hexes)
        pair = [first, rng.choice(list(board.map.links(first).values()))]
        lays = [TileLay(hex, rng.choice(plain), rng.randrange(6)) for hex in pair[: rng.choice([1, 2])]]
        with suppress(bestrun.BadInput):  # the tile does not fit there
            after = functools.reduce(bestrun.Position.lay, lays, position)
            tried += 1
            if not any(may_set_off_more(position.title, lay.as_move()) for lay in lays):
                assert trial.total_after(*lays) == bestrun.solve(after).total
    assert trial.total_after() == stated_total(EXAMPLES[name])


def test_first_track_on_a_home_gives_a_local_train_its_route():
    board = bestrun.Board.from_hexes("flat", {"A1": "city=revenue:20", "A3": ""}).place_token("A1", "US")
    position = bestrun.Position.from_board(board, "US", [bestrun.Train("L", 1, local=True)])
    assert bestrun.totals_after(position, [[], TileLay("A1", "city=revenue:20;path=a:0,b:_0", 0)]) == [0, 20]
