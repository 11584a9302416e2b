"""Every reference position: the best total, proven, and each recorded run at its recorded price."""

import json

import pytest

import bestrun
from tests.support.corpus import CORPUS, REAL, TITLES, cases, needs_corpus
from tests.support.listed import listed_routes

pytestmark = needs_corpus
EVERY = [*REAL, "varied", "hard", "published"]


def misses(listed, key="total", **options):
    found = []
    for case in listed:
        result = bestrun.solve(bestrun.Position.from_dict(case["position"]), **options)
        got = result.total if key == "total" else result.revenue
        if (got, result.bound, result.optimal) != (case["best"][key], case["best"][key], True):
            found.append((case["id"], got, case["best"][key]))
    return found


@pytest.mark.parametrize("name", EVERY)
def test_best_total_is_proven(name):
    assert misses(cases(name)) == []


@pytest.mark.parametrize("name", [*REAL, "varied", "published"])
def test_most_revenue_is_proven(name):
    recorded = [case for case in cases(name) if "most_revenue" in case["best"]]
    assert recorded
    assert misses(recorded, "most_revenue", objective="revenue") == []


@pytest.mark.parametrize("name", [*REAL, "varied"])
def test_search_alone(name):
    assert misses(cases(name), engine="search") == []


@pytest.mark.parametrize("name", [*REAL, "varied"])
def test_cpsat_alone(name, request):
    every = 1 if request.config.getoption("--whole-corpus") else 15
    assert misses(cases(name)[::every], engine="cpsat") == []


@pytest.mark.parametrize("name", EVERY)
def test_recorded_runs_are_priced_as_recorded(name):
    for case in cases(name):
        position = bestrun.Position.from_dict(case["position"])
        assert bestrun.check(position, case["best"]["routes"]).total == case["best"]["total"], case["id"]
        if "played" in case:
            run = bestrun.check(position, case["played"])
            total = sum(route["revenue"] + route.get("subsidy", 0) for route in case["played"])
            assert (run.total, run.mispriced) == (total, ()), case["id"]


def test_the_board_on_which_the_published_answer_is_too_low():
    (case,) = [case for case in cases("published") if case["id"] == "1867/published/bc_CNR"]
    assert (
        bestrun.solve(bestrun.Position.from_dict(case["position"])).total,
        case["published"]["total"],
    ) == (1150, 1130)


@pytest.mark.parametrize("title", ["1817", "1817NA", "1817WO", "1830", "1877", "1889", "18Chesapeake"])
def test_the_walk_finds_each_legal_route_once(title):
    """In these titles every stop pays, so the walk drops no route as no better than a part of itself."""
    for case in cases(f"real/{title}"):
        position = bestrun.Position.from_dict(case["position"])
        for name, count in case["best"]["legal_routes"].items():
            assert listed_routes(position.with_trains([name])) == count, case["id"]


@pytest.mark.parametrize("name", TITLES)
def test_geometry_matches_the_recorded_neighbours(name):
    recorded = json.loads((CORPUS / "titles" / f"{name}.json").read_text(encoding="utf-8"))["hexes"]
    ours = bestrun.title(name).map.neighbors
    assert {hex: {str(edge): to for edge, to in ours[hex].items()} for hex in ours} == {
        hex: facts["neighbors"] for hex, facts in recorded.items()
    }
