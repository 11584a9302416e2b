"""1848's gauge changes, K cities, Ghan and Bank of England, on inputs of our own."""

import random
import tomllib
from pathlib import Path

import pytest

import bestrun
from tests.support import naive
from tests.support.logs import export_of, untrue
from titles.model.title_reader import read_title
from titles.rules import moves

# Three cities in a row, with a town between the first two and a gauge change on each side of the town.
LINE = """
name = "Line"
layout = "pointy"
phases.2.colors = ["yellow"]
trains = { 2 = { stops = 2 }, "2+" = { stops = 2, small_stops = 2 }, 4 = { stops = 4 }, H = { hexes = 3 } }
[hexes]
A1 = "city=revenue:20;path=a:4,b:_0;border=edge:4,type:gauge_change"
A3 = "town=revenue:10,visit_cost:0;path=a:1,b:_0;path=a:4,b:_0;border=edge:4,type:gauge_change"
A5 = "city=revenue:30;path=a:1,b:_0;path=a:4,b:_0"
A7 = "city=revenue:5;path=a:1,b:_0"
"""


def on_the_line(train, token):
    data = {"title": "Line", "phase": "2", "company": "X", "trains": [train], "tokens": [f"{token} X"]}
    return bestrun.Position.from_dict(data, title=read_title(tomllib.loads(LINE)))


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize(
    ("train", "token", "total"), [("2", "A1", 30), ("2", "A5", 40), ("2+", "A1", 60), ("4", "A1", 60)]
)
def test_a_gauge_change_takes_a_place_and_is_no_end(train, token, total, engine):
    assert bestrun.solve(on_the_line(train, token), engine=engine).total == total


def test_a_hex_train_is_refused_where_gauges_change():
    with pytest.raises(bestrun.BadInput, match="cannot be solved exactly"):
        bestrun.solve(on_the_line("H", "A1"))


@pytest.mark.parametrize("seed", range(8))
def test_the_engines_find_the_naive_best(seed):
    draw = random.Random(seed)
    data = tomllib.loads((Path(__file__).parents[2] / "examples/1848.toml").read_text("utf-8"))
    data["trains"] = draw.sample(["2", "2+", "3", "3+", "4", "4+", "5+"], 2)
    data["company"] = draw.choice(["CAR", "FT", "SAR", "WA", "VR"])
    position = bestrun.Position.from_dict(data)
    for engine in ("search", "cpsat"):
        result = bestrun.solve(position, engine=engine)
        assert ((result.revenue, result.subsidy), result.optimal) == (naive.best(position.problem()), True)


def position_with(train, company, tiles, tokens):
    data = {"title": "1848", "phase": "5", "company": company, "trains": [train]}
    return bestrun.Position.from_dict(data | {"tiles": tiles, "tokens": tokens})


@pytest.mark.parametrize(("train", "total"), [("4", 60), ("4+", 130), ("5", 130)])
def test_sydney_to_brisbane_earns_the_k_bonus_across_one_change(train, total):
    tiles = ["F17 57 0", "E18 57 0", "D19 9 0", "C20 6 0", "B19 57 2"]
    assert bestrun.solve(position_with(train, "NSW", tiles, ["F17 NSW"])).total == total


def test_the_ghan_earns_only_alice_springs_and_its_own_city():
    tiles = ["B5 9 0", "C4 9 0", "D3 56 3", "E4 57 2"]
    assert bestrun.solve(position_with("2E", "CAR", tiles, ["E4 CAR"])).total == 40 + 20


def floated(*companies):
    """Returns the records of a stock round in which each company floats at 70."""
    actions = []
    for id in companies:
        actions += export_of("1848", f"player par {id} 70,4,5; player shares {id} 4")["actions"]
        actions[-1]["shares"] = [f"{id}_{number}" for number in range(1, 5)]
    return actions


def state_after(companies, script):
    export = export_of("1848", script)
    for action in export["actions"]:
        if "price" in action:
            action["price"] = int(action["price"])
    actions = [*floated(*companies), *export["actions"]]
    export["actions"] = [action | {"id": number} for number, action in enumerate(actions, 1)]
    return bestrun.position_at(export, None, companies[-1]).source


def test_a_loan_moves_the_company_two_left_and_the_bank_one_right():
    state = state_after(["VR"], "VR buy 3-0 price=200; VR take_loan")
    assert (state.companies["VR"].books[:2], state.companies["BOE"].books[:2]) == ((600, 40), (1900, 80))


def test_forced_loans_may_give_a_company_to_the_bank_and_undo_its_purchase():
    state = state_after(["VR", "QR"], "VR buy 2-0 price=900")
    assert "VR" not in state.companies
    assert [token.hex for token in state.tokens_of("BOE")] == ["H11"]
    assert (state.companies["BOE"].books.loans, state.depot[0].id) == (2, "2-0")


def test_the_commonwealth_has_two_homes_once_they_are_joined():
    script = """
    VR lay H11 57 1; ? VR no token G6 COM
    VR destination_connection; COM pass; ? COM token G6 COM, token F17 COM"""
    assert untrue("1848", script) == []


@pytest.mark.parametrize(("spaces", "holder", "owned"), [(6, "BOE", []), (7, "VR", ["5"])])
def test_a_move_that_forces_two_loans_sinks_a_company_six_spaces_from_the_end(spaces, holder, owned):
    data = {"title": "1848", "phase": "5", "company": "VR", "trains": [], "tokens": ["H11 VR"]}
    state = bestrun.Position.from_dict(
        data | {"cash": 350, "loans": 0, "spaces_to_close": spaces}
    ).state.copy()
    state.turn = state.turn._replace(has_run=True)
    after = moves.after(state, bestrun.Move.buy_train("5", cost=500))
    assert [token.company for token in after.board.tokens] == [holder]
    assert [card.name for each in after.companies.values() for card in each.trains] == owned
