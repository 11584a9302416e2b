"""A completion bound may cut off no route that reaches the floor, be it the best or not."""

import random
from itertools import pairwise

import numpy as np
import pytest

import bestrun
from hexgrid.coordinates import EDGES, across
from routes.compile import task
from routes.compile.lowering import Runner, keeping_all, lower
from routes.compile.scores import UNTIED
from routes.compile.tables import Tables
from routes.search import listing, quick
from tests.support.sketch import name_of, plain, sketch

POINTS = [(x, y) for x in range(1, 4) for y in range(1, 8) if (x + y) % 2 == 0]
STAGES = ((0, 3), (5, 15), (3, 1 << 62))


def tangle(seed):
    """Stops, mines and junctions, with track that may pass through empty hexes and so join a pair twice."""
    rng, sides, tracks = random.Random(seed), set(), []
    kinds = ["10*", "20*", "J", "J", "J", "30", "50", "60", "m10", "m30"][: 8 + seed % 3]
    nodes = dict(zip(rng.sample(POINTS, len(kinds)), kinds, strict=True))
    for _ in range(40):
        way = [rng.choice(list(nodes))]
        while len(way) == 1 or (way[-1] in POINTS and way[-1] not in nodes and len(way) < 4):
            way.append(across(way[-1], rng.choice(EDGES), "flat"))
        crossed = {frozenset(pair) for pair in pairwise(way)}
        if way[-1] in nodes and len(set(way)) == len(way) and sides.isdisjoint(crossed):
            sides |= crossed
            tracks.append("-".join(name_of(point, "flat") for point in way))
    board = sketch({name_of(point, "flat"): kind for point, kind in nodes.items()}, " ".join(tracks))
    return bestrun.Position.from_board(board, "US", [bestrun.Train("4", 4, small_stops=99, small=["mine"])])


def scores_listed(tables, floor):
    found = listing.Listing(listing.Walker(tables, 0), np.zeros(tables.graph.pieces, np.int64), 20_000, floor)
    found.advance(1 << 40)
    return found.routes["score"].tolist()


@pytest.mark.parametrize("max_legs", [0, task.MAX_LEGS], ids=["links", "whole legs"])
def test_a_walk_lists_the_same_routes_with_completion_bounds_as_without(monkeypatch, max_legs):
    monkeypatch.setattr(task, "MAX_LEGS", max_legs)
    monkeypatch.setattr(listing, "STAGES", STAGES)
    compared = 0
    for seed in range(60):
        problem = tangle(seed).problem()
        lineup = lower((Runner(problem.trains[0]),), problem.board.map, problem.colors, UNTIED["total"])
        tables = Tables(task.Task(problem.board, problem.company, lineup))
        with monkeypatch.context() as unbounded:
            unbounded.setattr(listing, "MAX_BOUND_CELLS", 0)
            every = scores_listed(tables, 1)
        for floor in set(every):
            assert scores_listed(tables, floor) == [score for score in every if score >= floor], seed
        compared += len(every)
    assert compared > 2000


def test_a_route_may_come_straight_back_to_a_junction_from_a_stop(monkeypatch):
    monkeypatch.setattr(task, "MAX_LEGS", 0)
    monkeypatch.setattr(quick, "ALLOWANCE", 0)
    position = plain({"C7": "10*", "C5": "J", "D4": "50", "C3": "60"}, "C3-C5 C5-D4 D4-D6-C5 C5-C7", 3)
    assert bestrun.solve(position, engine="search").total == 120


def test_a_detour_through_one_more_wye_is_not_listed():
    tracks = "A3-B4 B4-B6 B6-A7 B4-C5 C5-B6 C5-D4"
    problem = plain(
        {"A3": "10*", "B4": "J", "B6": "J", "C5": "J", "A7": "20", "D4": "40"}, tracks, 2
    ).problem()
    lineup = lower((Runner(problem.trains[0]),), problem.board.map, problem.colors, UNTIED["total"])
    needed, every = (
        scores_listed(Tables(task.Task(problem.board, problem.company, each)), 1)
        for each in (lineup, keeping_all(lineup))
    )
    assert (len(needed), len(every)) == (2, 4)
