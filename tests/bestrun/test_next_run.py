"""Who is answered for, the forecast, and a review by player, in a made-up 1830 game worked out by hand."""

import json

import pytest

import bestrun
from tests.support.cli import run, run_json
from tests.support.corpus import ROOT
from tests.titles.test_books import STOCK_ROUND, by

FIRST_ROUND = [
    by("B&O", "lay_tile", hex="J14", tile="57-0", rotation=0),
    by("B&O", "pass"),
    by("B&O", "buy_train", train="2-0", price=80),
    by("B&O", "pass"),
    by("PRR", "pass"),
    by("PRR", "buy_train", train="2-1", price=80),
    by("PRR", "pass"),
]
SECOND_STOCK_ROUND = [by("a", "pass"), by("b", "pass")]
BEFORE_THE_RUN = [*STOCK_ROUND, *FIRST_ROUND, *SECOND_STOCK_ROUND, by("B&O", "pass"), by("B&O", "pass")]


def export(*actions):
    return {
        "title": "1830",
        "players": [{"id": id, "name": id.upper()} for id in "ab"],
        "actions": [*actions],
    }


@pytest.mark.parametrize(
    ("actions", "company", "first_line"),
    [
        (STOCK_ROUND, "B&O", "B&O operates first after SR 1, as prices stand."),
        (STOCK_ROUND + FIRST_ROUND[:1], "B&O", "B&O is in its turn in OR 1.1, and has yet to run."),
        (STOCK_ROUND + FIRST_ROUND[:3], "PRR", "B&O has run. PRR is next in the operating order."),
        (STOCK_ROUND + FIRST_ROUND[:4], "PRR", "PRR is next in the operating order."),
        (
            STOCK_ROUND + FIRST_ROUND[:6],
            "B&O",
            "PRR has run. B&O operates first after SR 2, as prices stand.",
        ),
    ],
)
def test_the_answer_is_for_the_next_company_to_run_with_its_home_down(actions, company, first_line):
    text = json.dumps(export(*actions))
    assert run("solve", "-", stdin=text).stdout.splitlines()[0] == first_line
    assert run_json("solve", "-", stdin=text)["company"] == company
    assert len(bestrun.position_at(export(*actions)).board.homes(company)) == 1


def test_an_action_may_name_the_start_of_a_turn_but_not_its_end():
    game = export(*STOCK_ROUND, *FIRST_ROUND)
    assert bestrun.position_at(game, 15).company == "PRR"
    with pytest.raises(bestrun.BadInput, match="no company is due to run at action 14"):
        bestrun.position_at(game, 14)


def test_after_its_run_a_whole_games_company_gives_way_to_the_next():
    game = json.loads((ROOT / "examples" / "generated_18ESP.json").read_text("utf-8"))
    runs = [run for run in bestrun.review(game).runs if run.round == "OR 3.1"]
    cut = [action for action in game["actions"] if action["id"] <= runs[0].action]
    order = bestrun.Snapshot.load(game, runs[0].action).state.order
    following = order[order.index(runs[0].company) + 1]
    assert bestrun.position_at(game | {"actions": cut, "result": {}, "status": "active"}).company == following


def test_a_forecast_has_every_company_in_order():
    found = run_json("forecast", "-", stdin=json.dumps(export(*BEFORE_THE_RUN)))
    keys = ("company", "president", "cash", "price", "total", "dividend", "total_after_rust")
    assert found["to_move"] == "B&O"
    assert [[row[key] for key in keys] for row in found["companies"]] == [
        ["B&O", "b", 840, 90, 50, 5, 50],
        ["PRR", "a", 820, 82, 0, 0, 0],
    ]


def test_a_forecast_rusts_what_the_next_train_rusts():
    typed = {"title": "1830", "phase": 3, "company": "B&O", "trains": [2, 3], "on_sale": [4]}
    typed |= {"tiles": ["J14 57 0", "I17 9 1"], "tokens": ["I15 B&O"]}
    (row,) = bestrun.forecast(bestrun.Snapshot.load(typed)).companies
    # Baltimore is 30, Washington 20, the Deep South 30 and Atlantic City 10. A 4-train rusts the 2.
    assert (row.total, row.total_after_rust) == ((30 + 20 + 30) + (30 + 10), 30 + 20 + 30)


def test_a_followed_game_is_reviewed_by_player():
    review = bestrun.review(export(*BEFORE_THE_RUN, by("B&O", "run_routes", routes=[])))
    assert (review.short_by_player, review.lost_as_shareholder) == ({"b": 50, "a": 0}, {"b": 30, "a": 0})
    assert "President" in str(review)
    assert '<option value="p0">B</option>' in review.to_html()


def test_nobody_is_to_move_once_the_game_is_over():
    snapshot = bestrun.Snapshot.load(export(*STOCK_ROUND, *FIRST_ROUND, by("a", "end_game")))
    assert (snapshot.to_move, snapshot.round) == (None, "OR 1.1")
