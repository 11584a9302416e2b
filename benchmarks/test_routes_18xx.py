"""routes-18xx on its own boards, beside bestrun on the same ones. Both are on one core, in wall time."""

import json
from itertools import chain

import pytest

import bestrun
from benchmarks.measure import show, time_each
from tests.support.corpus import CORPUS, cases, needs_corpus

FOLDER = CORPUS / "routes-18xx"


def their_input(case):
    """The arguments of its solve call, with its files already read."""
    from routes18xx import boardstate, railroads
    from routes18xx.game import Game

    title, published = case["position"]["title"], case["published"]
    listed = json.loads((FOLDER / "route-regressions.json").read_text())["tests"][title]
    (files,) = [entry for entry in listed if entry["name"] == published["case"]]
    data = FOLDER / "data" / title
    game = Game.load(title)
    board = boardstate.load_from_csv(game, data / files["board-state"])
    companies = railroads.load_from_csv(game, board, data / files["railroads"])
    game.capture_phase(companies)
    if privates := game.get_game_submodule("private_companies"):
        owned = files.get("private-companies")
        privates.load_from_csv(game, board, companies, owned and data / owned)
    board.validate()
    return game, board, companies, companies[published["company"]]


@needs_corpus
def test_against_routes_18xx(benchmark, figures):
    finder = pytest.importorskip("routes18xx.find_best_routes")
    listed = [case for case in cases("published") if case["published"]["by"] == "18xx-routes"]
    listed = [case for case in listed if "case" in case["published"]]
    positions = [bestrun.Position.from_dict(case["position"]) for case in listed]
    inputs = (their_input(case) for case in listed)  # made one at a time: it keeps its map in a global

    def work(item):
        return (
            bestrun.solve(item).total
            if isinstance(item, bestrun.Position)
            else finder.find_best_routes(*item).value
        )

    timing = time_each(benchmark, work, chain(positions, inputs), 2 * len(listed))
    assert timing.results == [case["best"]["total"] for case in listed] * 2
    ours, theirs = sum(timing.seconds[: len(listed)]), sum(timing.seconds[len(listed) :])
    figures.at_least(f"routes-18xx's {len(listed)} boards, against its {show(theirs)}", 300, theirs / ours)
