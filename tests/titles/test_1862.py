"""1862's permits, warranties, London, added towns, mergers and receivers, on inputs of our own."""

import pytest

import bestrun
from bestrun import Move, Snapshot
from tests.support.logs import export_of, untrue

GAME = {"players": 3, "seed": 46925}
"""This leaves out E&H, ESR, I&B and N&S, and gives ECR a freight permit, EUR express and FDR local."""
TO_LONDON = {"tiles": ["D11 57 0", "D13 57 0"], "tokens": ["D11 SVR", "D13 SVR"]}


def data(trains, phase="A", company="SVR", **more):
    return {"title": "1862", "phase": phase, "company": company, "trains": trains} | TO_LONDON | more


def position(*arguments, **more):
    return bestrun.Position.from_dict(data(*arguments, **more))


def snapshot(*arguments, **more):
    return Snapshot(position(*arguments, **more).state)


def total(*arguments, **more):
    result = bestrun.solve(position(*arguments, **more), time_limit=20)
    assert result.optimal
    return result.total


def offered(state, kind):
    return [move for move in state.moves() if move.kind == kind]


# Runs

LINKED = [*TO_LONDON["tokens"], "B15 SVR"]


@pytest.mark.parametrize(("phase", "london"), [("B", 100), ("C", 150), ("D", 150), ("E", 200)])
def test_london_pays_by_the_phase_and_only_with_a_link(phase, london):
    assert (total(["3E"], phase), total(["3E"], phase, tokens=LINKED)) == (40, 40 + london)


def test_the_west_is_open_on_a_hex_that_it_shares_with_london():
    assert total(["2E"], company="N&E", tiles=["B13 57 0", "B11 8850 1"], tokens=["B13 N&E"]) == 20 + 70


def test_two_freight_trains_earn_the_ends_of_their_chain_and_the_hex_between():
    assert total(["1F", "1F"], tokens=LINKED) == 20 + 100 + 20


def test_local_trains_earn_each_stop_and_hex_once():
    line = {"tiles": ["G8 57 0", "G10 8852 0", "G12 57 0"], "tokens": ["G8 WVR"], "company": "WVR"}
    result = bestrun.solve(position(["2L", "2L"], **line))
    assert (result.revenue, result.subsidy) == (20 + 20 + 20, 30)


@pytest.mark.parametrize(("permits", "earned"), [([], 40), (["express"], 40), (["freight", "local"], 0)])
def test_a_train_needs_its_permit_unless_none_is_given(permits, earned):
    assert total(["2E"], flags=permits) == earned


# Trains


def test_a_warranty_keeps_a_train_until_its_last_turn():
    before = snapshot(["1F***", "2E**", "2L*"], "B", depot="C-0 C-1")
    company = before.after(Move.buy_train("3F")).state.companies["SVR"]
    assert [(card.name, card.warranties, card.obsolete) for card in company.trains] == [
        ("1F", 2, True),
        ("2E", 1, True),
        ("3F", 0, False),
    ]


def test_warranties_are_saved(tmp_path):
    position(["1F**", "3F"], "C").save(tmp_path / "saved.toml")
    cards = bestrun.Position.load(tmp_path / "saved.toml").owner.trains
    assert [(card.warranties, card.obsolete) for card in cards] == [(2, True), (0, False)]


@pytest.mark.parametrize(
    ("trains", "phase", "depot", "for_sale"),
    [
        (["3F", "3F", "3F", "3E"], "C", "C-3", {"3L", "3E"}),
        (["6F", "6F", "4E"], "E", "E-2", {"4/5L", "4/5E"}),
        (["6F", "7F", "5E"], "G", "H-0", set()),
    ],
)
def test_the_limit_is_for_each_permit_until_phase_g(trains, phase, depot, for_sale):
    assert {move.train for move in offered(snapshot(trains, phase, depot=depot), "train")} == for_sale


def test_nobody_discards():
    (row,) = bestrun.forecast(snapshot(["6F", "7F", "5E", "5L"], "F", depot="G-0")).companies
    assert len(row.run_after_rust.position.trains) == 4


# Track and tokens


def test_a_link_takes_track_to_london_and_a_turn_with_no_lay():
    def links(state):
        return {move.hex for move in offered(state, "token")}

    start = snapshot(["2E"])
    assert links(start) == {"B15", "D15"}
    assert links(start.after(Move.lay("D9", "621", 0))) == {"D9"}
    assert not links(snapshot(["2E"], tokens=LINKED))
    assert not links(snapshot(["2E"], tiles=["D11 57 0"], tokens=["D11 SVR"]))


def test_a_first_n_tile_is_the_only_lay_of_its_turn():
    start = snapshot([], company="EUR", tiles=[], tokens=["E12 EUR"])
    assert not offered(start.after(Move.lay("E12", "790", 2)), "tile")


def test_a_town_is_added_to_plain_track_anywhere():
    start = snapshot([], "B", tiles=["D11 57 0", "D13 57 0", "F9 18_1b 3"])
    lays = [(move.tile, move.rotation) for move in offered(start, "tile") if move.hex == "F9"]
    assert lays == [("18_2", 3)]


# Following


def chartered(id, price="100,0,26"):
    buying = f"player buy_shares shares={id}_1; player buy_shares shares={id}_2"
    return f"player bid {id} price=0; player par {id} {price}; {buying};"


def followed(script):
    export = export_of("1862", script, **GAME)
    for action in export["actions"]:
        if isinstance(action.get("shares"), str):
            action["shares"] = action["shares"].split(",")
        action |= {key: int(action[key]) for key in ("price", "warranties") if key in action}
        if revenue := action.pop("revenue", None):
            action["routes"][0]["revenue"] = int(revenue)
    return Snapshot.load(export)


def test_the_seed_leaves_companies_out_and_deals_the_permits():
    script = "player par ECR 100,0,26; player par EUR 100,0,26; player par FDR 100,0,26;"
    script += "? ECR flag freight, no token C8 E&H; ? EUR flag express; ? FDR flag local, no flag express"
    assert not untrue("1862", script, **GAME)
    with pytest.raises(bestrun.BadInput, match="ESR is not in this game"):
        followed("player par ESR 100,0,26")


FIRST_TURNS = (
    chartered("ECR")
    + chartered("EUR", "90,0,24")
    + "ECR pass; ECR lay D13 6 4; ECR pass; ECR buy A-0 variant=1F* price=100 warranties=2;"
    + "ECR pass; ECR pass; EUR pass; EUR lay E12 790 1;"
)


def test_a_charter_brings_ten_shares_price_less_three_tokens_and_warranties_cost_extra():
    company = followed(FIRST_TURNS).companies["ECR"]
    assert (company.cash, company.price, company.spare_tokens) == (1000 - 180 - 100 - 100, 90, 2)


def test_a_merger_halves_the_shares_and_joins_all_else():
    state = followed(
        FIRST_TURNS + "EUR buy A-1 variant=2E* price=100; EUR pass; EUR merge ECR; EUR choose first"
    )
    merged = state.companies["EUR"]
    assert list(state.companies) == ["EUR"]
    assert (merged.cash, merged.price, merged.spare_tokens) == (620 + 620, 122, 4)  # 82 + 90 / 2 is 127
    assert state.position("EUR").flags == {"express", "freight"}
    assert (sorted(merged.trains), merged.president) == (["1F", "2E"], "0")


DUMPED = "player sell_shares shares=ECR_1,ECR_2,ECR_0 percent=50; player pass;"
BOUGHT = "EUR pass; EUR lay E12 790 1; EUR buy A-0 variant=2E* price=100; EUR pass; EUR pass"


def test_a_receiver_buys_a_train_that_it_may_run():
    state = followed(chartered("ECR") + chartered("EUR", "54,0,12") + DUMPED + "EUR pass")
    company = state.companies["ECR"]
    assert (company.president, company.trains, company.cash) == (None, ("1F",), 820 - 100)
    assert not state.state.tokens_of("ECR")


def test_a_charter_lapses_if_the_company_does_not_float():
    state = followed("player bid FDR price=0; player par FDR 100,0,26;" + chartered("ECR") + "ECR pass")
    assert list(state.companies) == ["ECR"]


def test_the_hudson_manoeuvre_makes_the_revenue_up_to_the_price():
    script = chartered("ECR") + "ECR pass; ECR lay D13 57 0; ECR pass; ECR buy A-0 variant=1F* price=100;"
    script += "ECR pass; ECR pass; player pass; ECR pass; ECR pass; ECR pass;"
    script += "ECR run A-0 revenue=65; ECR pay hudson"
    company = followed(script).companies["ECR"]
    assert (company.cash, company.price) == (720 - 30, 100)  # from 90, by a dividend of 95


def started(id, price, tokens):
    return chartered(id, price).partition(";")[2] + f"player choose {tokens};"


def test_a_company_short_of_a_train_sells_its_shares_or_refinances():
    needy = (
        started("ECR", "54,0,12", 6) + "ECR pass; ECR lay D13 6 4; ECR pass;"
    )  # it has 30, at a price of 50
    sold = followed(needy + "ECR pass").companies["ECR"]
    assert (sold.cash, sold.price) == (30 + 2 * 50, 44)
    refinanced = followed(needy + "ECR convert; player choose redeem; ECR choose sell").companies["ECR"]
    assert (refinanced.cash, refinanced.price, refinanced.president) == (30 + 540 + 25, 50, "0")
    assert followed(needy + "ECR convert").companies["ECR"].cash is None


def test_a_receiver_that_cannot_buy_a_train_is_bankrupt():
    state = followed(started("ECR", "54,0,12", 6) + chartered("EUR", "54,0,12") + DUMPED + BOUGHT)
    assert list(state.companies) == ["EUR"]


@pytest.mark.parametrize(
    ("train", "holders"), [("A-0 variant=2E*", ["SVR"]), ("B-0 variant=2F", ["ECR", "SVR"])]
)
def test_a_full_home_is_upgraded_if_it_can_be_and_else_loses_a_token(train, holders):
    script = chartered("ECR") + chartered("SVR", "90,0,24") + "ECR pass; ECR lay D13 57 0; ECR lay D11 57 0;"
    state = followed(script + f"ECR token D11; ECR buy {train} price=100; ECR pass; ECR pass")
    assert sorted(token.company for token in state.state.board.tokens if token.hex == "D11") == holders
    assert ({move.hex for move in offered(state, "tile")} == {"D11"}) == (len(holders) > 1)


def test_a_price_one_space_from_the_end_rises_to_it():
    script = started("ECR", "950,0,65", 2) + "ECR pass; ECR lay D13 57 0; ECR pass;"  # it falls to 850
    script += "ECR buy A-0 variant=1F* price=100; ECR pass; ECR pass; player pass;"
    script += "ECR pass; ECR pass; ECR run A-0 revenue=1700; ECR pay payout"
    assert followed(script).companies["ECR"].price == 1000
