"""Each rule that joins routes, against an oracle that tries every run, on small seeded boards."""

import random
from math import prod

import pytest
from hypothesis import settings

import bestrun
from bestrun import Stops, Train
from hexgrid.coordinates import across, locate
from routes.compile import task
from routes.joined import picking
from tests.support import naive, naive_joined

INLAND = ["B2", "B4", "B6", "C3", "C5", "D2", "D4", "D6"]
NORTH, SOUTH, WEST, EAST = ["C1"], ["C7"], ["A3", "A5"], ["E3", "E5"]
POINTS = {locate(hex, "flat"): hex for hex in INLAND + NORTH + SOUTH + WEST + EAST}
BOARDS = settings().max_examples // 10  # for each word, and so more under a longer profile
MOST_RUNS = 1_200  # a board with more takes the oracle too long
LARGE = Stops(kinds=["city", "offboard"])

HOME = bestrun.Home("home", Stops(["C3"], tokened=True))
MEETING = bestrun.Meeting()
PASS = bestrun.Improvement("pass", passes=True)
ONCE = bestrun.PaidOnce()
COVERED = bestrun.CoveredHexes("local", 10, ["L"], subsidy=True)
CHAINS = bestrun.Chains("freight", ["F", "S"], 20, ["S"], Stops(EAST), 30)
RIDER = bestrun.Rider("Pullman", ["P"], LARGE)
COMPASS = [
    bestrun.GroupBonus("north-south", Stops(NORTH), Stops([*SOUTH, "D6"]), 40),
    bestrun.GroupBonus("east-west", Stops(EAST), Stops([*WEST, "B2"]), 50),
]
HALTS = bestrun.Subsidy("halts", Stops(kinds=["town"]))
PLAIN = [{"name": "T", "stops": 2}, {"name": "T", "stops": 3}, {"name": "T", "stops": 2, "small_stops": 1}]
EXPRESS = {"name": "E", "stops": 3, "small_stops": 2, "pays": 2, "rules": [bestrun.PaysOnly("large", LARGE)]}
LOCAL = {
    "name": "L",
    "stops": 2,
    "small_stops": 2,
    "rules": [bestrun.Forbid("inland", Stops(kinds=["offboard"]))],
}
SKIPPING = {"name": "L", "stops": 3, "small_stops": 1, "pays": 1, "small_pays": 1, "must_pay": ["offboard"]}
FREIGHT = [
    {"name": "S", "hexes": 1},
    {"name": "S", "hexes": 2},
    *[{"name": "F", "hexes": n} for n in (1, 2, 3)],
]

# By word: the rules, the trains to draw from, and whether they share track.
WORDS = {
    "home": ([HOME], PLAIN, False),
    "meeting": ([MEETING], PLAIN, False),
    "one pass": ([PASS], PLAIN, False),
    "all of 1860": ([HOME, MEETING, PASS], [*PLAIN, PLAIN[1] | {"rules": [HALTS]}], False),
    "shared track": ([MEETING], PLAIN, True),
    "group bonus": (COMPASS, PLAIN, False),
    "rider": ([RIDER], [*PLAIN, {"name": "P", "stops": 1}], False),
    "paid once": ([ONCE], [*PLAIN, EXPRESS, SKIPPING], True),
    "paid once and a rider": ([ONCE, RIDER], [*PLAIN, {"name": "P", "stops": 1}], True),
    "covered hexes": ([ONCE, COVERED], [LOCAL, EXPRESS, SKIPPING], True),
    "chains": ([ONCE, CHAINS], FREIGHT, True),
    "all of 1862": ([HOME, MEETING, ONCE, COVERED, CHAINS], [*FREIGHT, LOCAL, LOCAL, EXPRESS], True),
}


def tile(draw, hex, edges):
    if hex not in INLAND:
        group = f",groups:{hex[0]}" if hex[0] in "AE" else ""
        stops = [f"offboard=revenue:{draw.choice([30, 50, 70])}{group}"]
    else:
        kinds = (
            ["city"] if hex == "C3" else draw.choice([["city"]] * 5 + [["town"], [], [], ["city", "town"]])
        )
        stops = [f"{kind}=revenue:{draw.choice([0, 10, 20, 30, 60])}" for kind in kinds]
    if not stops and draw.random() < 0.5:
        return ";".join(["junction", *[f"path=a:{edge},b:_0" for edge in edges]])
    if not stops:
        return ";".join(f"path=a:{a},b:{b}" for a in edges for b in edges if a < b and draw.random() < 0.7)
    paths = [f"path=a:{edge},b:_{draw.randrange(len(stops))}" for edge in edges]
    return ";".join(stops + paths + ["path=a:_0,b:_1"] * (len(stops) > 1))


def board(draw):
    edges = {hex: [] for hex in POINTS.values()}
    for point, hex in POINTS.items():
        for edge in range(3):
            other = POINTS.get(across(point, edge, "flat"))
            if other and (hex in INLAND or other in INLAND) and draw.random() < 0.55:
                edges[hex].append(edge)
                edges[other].append(edge + 3)
    codes = {hex: tile(draw, hex, own) for hex, own in edges.items()}
    drawn = bestrun.Board.from_hexes("flat", codes).place_token("C3", "US")
    for hex, code in codes.items():
        if "city" in code and hex != "C3" and (owner := draw.choice(["US", "US", "THEM", "THEM", None])):
            drawn = drawn.place_token(hex, owner)
    return drawn


def positions(word, count):
    """Yield positions that the oracle can solve quickly, each with a source of further draws."""
    rules, kinds, shares_track = WORDS[word]
    draw = random.Random(word)
    while count:
        owned = [draw.choice(kinds) for _ in range(draw.choice([2, 2, 3, 3, 1]))]
        trains = [Train(**kind, track_class=str(n) * shares_track) for n, kind in enumerate(owned)]
        position = bestrun.Position.from_board(board(draw), "US", trains, rules=rules)
        if 1 < prod(naive.count_routes(position.problem(), train) + 1 for train in trains) < MOST_RUNS:
            count -= 1
            yield position, draw


def assert_best(position, every, objective="total", **keywords):
    result = bestrun.solve(position, objective=objective, **keywords)
    assert (result.revenue, result.subsidy) == max(every, key=naive.RANKS[objective])
    assert (result.optimal, result.gap) == (True, 0)
    checked = bestrun.check(position, result.to_dict())
    assert (checked.total, checked.mispriced) == (result.total, ())
    return result


def compare(word, count):
    """Compare on that many boards, and on more until the word has changed the best run on a quarter."""
    changed = 0
    for number, (position, draw) in enumerate(positions(word, 20 * count)):
        if number >= count and changed >= count / 4:
            return
        problem = position.problem()
        every = naive_joined.outcomes(problem)
        best = assert_best(position, every)
        assert bestrun.best_total(position) == best.total
        rushed = bestrun.solve(position, time_limit=0)
        assert rushed.total <= best.total <= rushed.bound
        ask = draw.choice(["cpsat", "fixed", "fixed", "reaching", "choices"])
        if ask == "cpsat":
            assert_best(position, every, draw.choice(["total", "revenue"]), engine="cpsat")
        elif ask == "choices":
            frontier = {a for a in every if not any(b != a and b[0] >= a[0] and b[1] >= a[1] for b in every)}
            assert {(each.revenue, each.subsidy) for each in bestrun.choices(position)} == frontier
        elif ask == "reaching" and (reaching := naive_joined.outcomes(problem, reaching="town")):
            assert_best(position, reaching, reaching="town")
        elif ask == "fixed":
            compare_fixed(position, draw.choice([best, loose_best(position)]).routes, draw)
        changed += best.total != loose_best(position).total
    pytest.fail(f"{word} hardly matters on these boards")


def loose_best(position):
    """The best run of the same trains, with no rules for the whole run."""
    return bestrun.solve(bestrun.Position.from_board(position.board, "US", position.problem().trains))


def compare_fixed(position, routes, draw):
    for route in draw.sample(routes, min(len(routes), 1)):
        fixed = [{key: route.to_dict()[key] for key in ("train", "stops", "legs")}]
        if every := naive_joined.outcomes(position.problem(), [route]):
            assert_best(position, every, fixed=fixed)
        else:
            with pytest.raises(bestrun.IllegalRun):
                bestrun.solve(position, fixed=fixed)


@pytest.mark.parametrize("word", WORDS)
def test_the_engines_find_the_naive_best(word):
    compare(word, BOARDS)


@pytest.mark.parametrize("word", ["paid once", "all of 1862"])
def test_prices_cut_nothing_off(word, monkeypatch):
    """Small boards never need them, so bring them in from the first step."""
    monkeypatch.setattr(picking, "FIRST_WORK", 1)
    monkeypatch.setattr(picking, "FIRST_WORK_PER_OPTION", 0)
    for position, _ in positions(word, BOARDS):
        assert_best(position, naive_joined.outcomes(position.problem()))


@pytest.mark.parametrize("word", ["covered hexes", "chains", "one pass"])
def test_a_graph_that_keeps_its_junctions_serves_as_well(word, monkeypatch):
    monkeypatch.setattr(task, "MAX_LEGS", 0)
    for position, _ in positions(word, BOARDS // 2):
        assert_best(position, naive_joined.outcomes(position.problem()))
