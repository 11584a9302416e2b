"""1880's ferries, bonuses, permits, investors and interrupting stock rounds, on inputs of our own."""

import tomllib
from pathlib import Path

import pytest

import bestrun
from tests.support import naive
from tests.support.logs import export_of
from titles.rules import tokens

SHANGHAI = {"title": "1880", "phase": "A1", "company": "HKR", "trains": ["2"], "tokens": ["K15 HKR"]}


def at_shanghai(**keys):
    return bestrun.Position.from_dict(SHANGHAI | {"tiles": ["K15 8877 0", "H14 6 5"]} | keys)


def tiles_on(position, hex):
    return {move.tile for move in bestrun.Snapshot(position.state).moves() if move.tile and move.hex == hex}


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize(("flags", "total"), [([], 40), (["ferries"], 50)])
def test_a_ferry_costs_10_without_p2(flags, total, engine):
    assert bestrun.solve(at_shanghai(flags=flags), engine=engine).total == total


@pytest.mark.parametrize(
    ("train", "phase", "flags", "total"),
    [
        ("2", "A1", [], 50),
        ("2+2", "A2", [], 100),
        ("2+2", "A2", ["taiwan"], 120),
        ("4", "C1", ["taiwan"], 90),
    ],
)
def test_taiwan_is_a_town_and_pays_more_with_p3(train, phase, flags, total):
    keys = {"tiles": ["L14 6 3", "K15 8877 0", "M15 8852 2"], "tokens": ["L14 HKR"]}
    assert bestrun.solve(at_shanghai(trains=[train], phase=phase, flags=flags, **keys)).total == total


def test_the_engines_find_the_naive_best():
    data = tomllib.loads((Path(__file__).parents[2] / "examples/1880.toml").read_text("utf-8"))
    position = bestrun.Position.from_dict(data | {"trains": ["2+2", "2R"], "flags": ["taiwan"]})
    best = naive.best(position.problem())
    for engine in ("search", "cpsat"):
        result = bestrun.solve(position, engine=engine)
        assert ((result.revenue, result.subsidy), result.optimal) == (best, True)


def test_the_share_price_bonus_is_apart_and_in_the_dividend():
    position = at_shanghai(flags=["bonus_10"])
    result = bestrun.solve(position)
    assert (result.total, result.to_dict()["income"]) == (40, {"share-price bonus": 100})
    assert "Dividend per share: ¥14 with 10 shares." in str(result)
    assert bestrun.forecast(bestrun.Snapshot(position.state)).companies[0].dividend == 14
    assert bestrun.solve(position.with_trains([])).income == {}


def test_the_bonus_is_not_known_once_prices_are_not():
    state = at_shanghai().state
    state.lapses = ("At action 9, share prices are not known from there.",)
    result = bestrun.solve(bestrun.Position.of(state))
    assert result.income == {"share-price bonus": None}
    assert "is not known" in str(result)


def test_a_hex_with_a_town_and_a_city_takes_either_given_a_permit():
    assert tiles_on(at_shanghai(flags=["no_permit_B"]), "L14") == {"5", "6", "57", "8850", "8851", "8852"}
    assert tiles_on(at_shanghai(flags=["no_permit_A"]), "L14") == set()


@pytest.mark.parametrize(("phase", "price"), [("C3", 40), ("D1", 80)])
def test_tokens_double_with_the_first_8(phase, price):
    assert tokens.token_price(at_shanghai(phase=phase, trains=[]).state, "HKR", 40, "H14") == price


def followed(script):
    opening = "player bid P2; player bid 6; player par HKR 100,1,3 slot=0; player choose 30; player choose AB"
    export = export_of(
        "1880", f"{opening}; player par CKR 80,5,3 slot=0; player choose ABC; {script}", players=3
    )
    export["actions"][0]["price"] = 25
    export["actions"][1]["minor"] = export["actions"][1].pop("corporation")
    for record in export["actions"]:
        record |= {"price": 100} if record["type"] == "buy_train" else {}
    return bestrun.Snapshot.load(export)


def test_an_investor_leases_the_banks_train_and_a_company_has_half_its_capital():
    snapshot = followed("player pass")
    assert (snapshot.to_move, snapshot.position().train_names) == ("6", ("2",))
    assert snapshot.companies["HKR"].cash == 500
    assert snapshot.position("HKR").flags == {"ferries", "no_permit_C", "no_permit_D"}


def test_a_round_with_no_purchase_removes_the_type_and_brings_a_stock_round():
    first = "6 pass; 6 pass; HKR pass; HKR buy 2-0; HKR pass; CKR pass; CKR buy 2-1; CKR pass"
    second = "6 pass; 6 pass; HKR pass; HKR pass; CKR pass"
    assert followed(f"{first}; {second}").state.depot[0].id == "2-2"
    state = followed(f"{first}; {second}; CKR pass").state
    assert (state.depot[0].id, state.waiting_in, state.to_move) == ("2+2-0", "SR 2", "CKR")
    assert followed(f"{first}; {second}; CKR pass; player pass; CKR pass").to_move == "6"
