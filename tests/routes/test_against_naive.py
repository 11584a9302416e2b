"""Both engines against an oracle that tries everything, on seeded random boards."""

import random
from dataclasses import replace
from functools import cache

import pytest

import bestrun
from routes.search import listing, rounds
from tests.support import naive
from tests.support.random_boards import random_position

SEEDS = range(160)


@cache
def expected(seed, objective):
    return naive.best(random_position(seed).problem(), objective)


def assert_best(seed, objective, engine):
    position = random_position(seed)
    result = bestrun.solve(position, engine=engine, objective=objective)
    assert (result.revenue, result.subsidy) == expected(seed, objective)
    assert result.optimal
    assert result.gap == 0
    assert bestrun.check(position, result.to_dict()).total >= result.total


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize("seed", SEEDS)
def test_engine_finds_the_naive_best(seed, engine):
    assert_best(seed, "revenue" if seed % 3 == 0 else "total", engine)


@pytest.mark.parametrize("seed", SEEDS)
def test_outlooks_and_prices_cut_nothing_off(seed, monkeypatch):
    """Small boards never need them, so bring them in from the first step."""
    monkeypatch.setattr(listing, "STAGES", ((1, 0), (5, 15)))
    monkeypatch.setattr(rounds, "FIRST_SIZE", 1)
    monkeypatch.setattr(rounds, "CHEAP", 0)
    assert_best(seed, "revenue" if seed % 3 == 0 else "total", "search")


@pytest.mark.parametrize("seed", SEEDS[:60])
def test_search_is_exact_with_no_room_for_lists(seed, monkeypatch):
    monkeypatch.setattr(rounds, "MOST_CELLS", 1)
    assert_best(seed, "revenue" if seed % 3 == 0 else "total", "search")


def test_the_random_boards_are_not_trivial():
    results = [bestrun.solve(random_position(seed)) for seed in SEEDS]
    assert sum(len(result.routes) > 1 for result in results) > 40
    assert sum(result.subsidy > 0 for result in results) > 10
    assert sum(not call.paid for result in results for route in result.routes for call in route.calls) > 5


@pytest.mark.parametrize("seed", SEEDS[:40])
def test_order_of_trains_hexes_and_tokens_changes_nothing(seed):
    position, rng = random_position(seed), random.Random(seed)
    hexes = list(position.board.map.hexes.values())
    shuffled = bestrun.Board.from_hexes(
        "flat", {hex.id: hex.printed for hex in rng.sample(hexes, len(hexes))}
    )
    tokens = position.board.tokens
    board = replace(shuffled, tokens=tuple(rng.sample(tokens, len(tokens))))
    trains = rng.sample(position.trains, len(position.trains))
    other = replace(position, title=replace(position.title, map=board.map), board=board, trains=tuple(trains))
    assert bestrun.solve(other).total == bestrun.solve(position).total


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize("seed", SEEDS[:60])
def test_fixing_a_route_of_the_best_run_loses_nothing(seed, engine):
    position = random_position(seed)
    best = bestrun.solve(position)
    kept = bestrun.solve(position, fixed=best.routes[:1], engine=engine)
    assert (kept.total, kept.optimal) == (best.total, True)
    assert all(route.stops in [it.stops for it in kept.routes] for route in best.routes[:1])
