"""The trains, private railways, gauges and provinces of 1858 and 1858 Switzerland, on inputs of our own."""

import tomllib
from pathlib import Path

import pytest

import bestrun
from tests.support import naive
from tests.support.logs import export_of
from titles.rules import moves, tokens, trains

EXAMPLES = Path(__file__).parents[2] / "examples"
LISBON = {"title": "1858", "company": "RP", "tiles": ["B13 4 1"], "tokens": ["A14 RP"]}


def example(title, **keys):
    data = tomllib.loads((EXAMPLES / f"{title}.toml").read_text("utf-8"))
    return bestrun.Position.from_dict(data | keys)


def at_lisbon(**keys):
    return bestrun.Position.from_dict(LISBON | {"phase": "2", "trains": ["2H"]} | keys)


def lays(position):
    offered = bestrun.Snapshot(position.state).moves()
    return {(move.hex, move.tile, move.rotation): move.cost for move in offered if move.kind == "tile"}


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize(
    ("train", "phase", "total"),
    [("2H", "2", 80), ("2H", "4", 40), ("5E", "5", 70), ("5D", "7", 140), ("2M", "3", 0)],
)
def test_each_kind_of_train_from_the_port_of_lisbon(train, phase, total, engine):
    assert bestrun.solve(at_lisbon(trains=[train], phase=phase), engine=engine).total == total


def test_a_wounded_train_is_not_rounded_to_tens():
    assert bestrun.solve(at_lisbon(phase="4", tiles=[])).total == (40 + 30) // 2


def test_the_engines_find_the_naive_best():
    position = example("1858Switzerland", trains="6H 3M")
    best = naive.best(position.problem())
    for engine in ("search", "cpsat"):
        result = bestrun.solve(position, engine=engine)
        assert ((result.revenue, result.subsidy), result.optimal) == (best, True)


def test_a_private_railways_income_is_apart_and_in_the_dividend():
    result = bestrun.solve(at_lisbon(privates=["L&C"], shares=5))
    assert (result.total, result.to_dict()["income"]) == (80, {"private railways": 18})
    assert "Dividend per share: Pt19 with 5 shares." in str(result)
    assert bestrun.solve(at_lisbon(privates=["L&C"], trains=[], phase="3")).income == {"private railways": 27}


def test_a_5d_doubles_the_bonus_from_west_to_east():
    assert bestrun.solve(example("1858Switzerland", trains=["5D"])).total == 2 * (300 + 80)


def test_a_mountain_railway_pays_only_with_a_route_and_is_in_the_action():
    position = example("1858Switzerland", flags=["mountain_30"])
    result = bestrun.solve(position)
    assert (result.income, result.to_action()["extra_revenue"]) == ({"mountain railway": 30}, 30)
    assert bestrun.solve(position.with_trains([])).income == {}


def test_a_company_builds_one_mountain_railway_at_the_tiles_price():
    data = {"title": "1858Switzerland", "phase": "3", "company": "AB", "trains": []}
    data |= {"tiles": ["E8 202 5", "F9 58 0"], "tokens": ["E8 AB"]}
    position = bestrun.Position.from_dict(data)
    assert [lays(position)["F11", tile, 3] for tile in ("X28", "X29", "X30")] == [60, 90, 120]
    after = bestrun.Snapshot(position.state).after(bestrun.Move.lay("F11", "X28", 3))
    assert after.position().flags == {"mountain_20"}
    assert ("F11", "X29", 3) not in lays(bestrun.Position.from_dict(data | {"flags": ["mountain_20"]}))


def test_a_private_railway_builds_along_its_line_and_keeps_it():
    assert ("B13", "4", 1) in lays(at_lisbon(tiles=[], unbought=[]))
    assert not [lay for lay in lays(at_lisbon(tiles=[], unbought=["L&C"])) if lay[0] == "B13"]
    own = lays(at_lisbon(company="L&C", trains=[], tiles=[], tokens=[]))
    assert own["B13", "4", 1] == 0  # the river costs it nothing
    assert ("B13", "4", 0) not in own


def test_metre_track_comes_with_green_and_halves_the_second_lays_fee():
    assert {tile for _, tile, _ in lays(at_lisbon(tiles=[], tokens=["G8 RP"]))} == {"5", "6", "57"}
    position = at_lisbon(phase="3", tiles=[], tokens=["G8 RP"])
    narrow = next(lay for lay in lays(position) if lay[1] == "75")
    later = bestrun.Snapshot(position.state).after(bestrun.Move.lay(*narrow)).position()
    second = lays(bestrun.Position.from_dict(later.to_dict()))
    assert min(second.values()) == 10
    assert {tile for _, tile, _ in second}.isdisjoint({"4", "9"})  # broad track does not go on from metre


@pytest.mark.parametrize(("hex", "price"), [("A14", 20), ("B9", 40), ("H11", 80), ("O8", 160)])
def test_a_token_costs_40_for_each_border(hex, price):
    assert tokens.token_price(at_lisbon().state, "RP", 20, hex) == price


def test_an_unknown_province_is_refused():
    with pytest.raises(bestrun.BadInput, match="Atlantis"):
        bestrun.load_title(
            {"name": "X", "extends": "1858", "tokens": {"provinces": {"A": {"borders": ["Atlantis"]}}}}
        )


@pytest.mark.parametrize(
    ("title", "players", "type", "last"),
    [("1858", 4, "7E", 5), ("1858", 2, "7E", 3), ("1858Switzerland", 3, "6E", 4)],
)
def test_the_6h_rusts_by_a_count_of_grey_trains(title, players, type, last):
    state = example(title, trains=["6H"], players=players).state
    state.depot = tuple(card for card in trains.full_depot(state.title, players) if card.type in (type, "5D"))
    for train in ["5D-0", *[f"{type}-{copy}" for copy in range(last - 1)]]:
        assert state.companies[state.to_move].trains
        moves.export_train(state, train)
    assert not state.companies[state.to_move].trains


def started(script):
    """L&C builds for two rounds, and is then exchanged for the presidency of RP."""
    opening = "player bid L&C; player bid V&J; V&J pass; L&C lay B13 4 1; L&C pass; V&J pass; L&C pass"
    export = export_of("1858", f"{opening}; *L&C shares RP 1; RP token A14; {script}")
    for record in export["actions"]:
        record |= {"bid": {"price": 100}, "buy_shares": {"shares": ["RP_0"]}}.get(record["type"], {})
    return export


def test_a_private_railway_starts_a_company_and_closes_with_its_dividend():
    sheet = bestrun.Snapshot.load(started("player pass")).companies["RP"]
    assert (sheet.cash, sheet.price, sheet.privates) == (90, 90, ("L&C",))
    sheet = bestrun.Snapshot.load(started("V&J pass; RP pass; RP pay payout")).companies["RP"]
    assert (sheet.cash, sheet.privates) == (90 + 90 + 18 - 2 * 3, ())


def test_the_run_that_is_solved_is_never_a_private_railways():
    export = started("player pass")
    assert (bestrun.Snapshot.load(export).to_move, bestrun.position_at(export).company) == ("V&J", "RP")


def test_a_turn_with_no_train_lowers_the_price():
    assert (
        bestrun.Snapshot.load(started("V&J pass; RP pass; RP pay payout; RP pass")).companies["RP"].price
        == 80
    )
