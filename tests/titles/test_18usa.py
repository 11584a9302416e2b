"""18USA's routes, lays and books, against figures worked out by hand and the naive oracle."""

import pytest

import bestrun
from bestrun import Move, Snapshot
from tests.support import naive
from tests.support.lines import on_lines
from tests.titles.test_1850_and_18fl import offered, typed
from tests.titles.test_books_1870_1856_18mex import books, by, trade, train

BLOCKED = [("E13", "UP"), ("E15", "NP")]
RUNS = {
    "a blocked city ends a route": ("E11=20* E13=30 E15=50", "2", {"tokens": BLOCKED[:1]}, 50),
    "the Switcher passes it": (
        "E11=20* E13=30 E15=50",
        "2",
        {"tokens": BLOCKED[:1], "privates": ["P19"]},
        70,
    ),
    "but not two": ("E11=20* E13=30 E15=40 E17=90", "4", {"tokens": BLOCKED, "privates": ["P19"]}, 60),
    "it skips the poorest stop": ("E11=20* E13=10 E15=50", "2", {"privates": ["P19"]}, 70),
    "never the only token": ("E11=40 E13=10* E15=50", "2", {"privates": ["P19"]}, 60),
    "the Extender": ("E11=20* E13=10 E15=50", "2", {"privates": ["P30"]}, 80),
    "all three on one train": ("20* 10 30 40", "2 P", {"privates": ["P19", "P30"]}, 150),
    "two routes to Mexico": ("H6=10* I5=30 / H8=10* I9=40 / H12=10* I11=50", "2 2 2", {}, 110),
    "Helena and Fargo": ("B8=10* B14=10", "2", {"privates": ["P17"]}, 50),
    "Seattle to Chicago": ("B2=10 B8=10* B14=10 D20=10", "4", {"privates": ["P17"]}, 100),
    "a red area's marker": ("B26=10* A27=0", "2", {"markers": ["A27 30/50/60/80"]}, 60),
}


@pytest.mark.parametrize("engine", ["search", "cpsat"])
@pytest.mark.parametrize(("lines", "trains", "keys", "total"), RUNS.values(), ids=RUNS)
def test_a_run(lines, trains, keys, total, engine):
    position = on_lines("18USA", lines, "3", trains, **keys)
    result = bestrun.solve(position, engine=engine)
    assert (result.total, result.optimal) == (total, True)
    assert naive.best(position.problem()) == (total, 0)


COAL_LINE = {"tiles": ["E17 57 1", "E19 9coal 1", "E21 9 1", "E23 57 1"], "tokens": ["E17 UP"]}


def test_a_resource_pays_and_is_no_stop_on_the_site():
    position = bestrun.Position.from_dict(
        {"title": "18USA", "phase": "2", "company": "UP", "trains": ["2"], **COAL_LINE}
    )
    action = bestrun.solve(position).to_action()
    (route,) = action["routes"]
    assert (sorted(route["hexes"]), len(route["connections"])) == (["E17", "E23"], 1)
    assert bestrun.check(position, action).total == 50


def lays(snapshot, hex):
    return {(move.tile, move.cost) for move in offered(snapshot, "tile") if move.hex == hex}


def test_a_resource_tile_uses_a_private_and_pays_no_terrain():
    board = {"tiles": ["E23 57 1"], "tokens": ["E23 UP"]}
    assert lays(typed("18USA", "UP", **board), "E25") == {("7", 15), ("8", 15), ("9", 15)}
    snapshot = typed("18USA", "UP", privates=["P1"], **board)
    assert ("9coal", 0) in lays(snapshot, "E25")
    assert not snapshot.after(Move.lay("E25", "9coal", 1)).state.companies["UP"].privates


def test_colours_are_skipped_from_phase_5():
    snapshot = typed("18USA", "UP", "5", tiles=["E11 57 1", "E13 9 1"], tokens=["E11 UP"])
    assert lays(snapshot, "E13") >= {("82", 0), ("544", 10)}
    assert {tile for tile, _ in lays(snapshot, "E15")} == {"14", "15", "619"}


def after(*actions):
    players = [{"id": id, "name": id} for id in "abc"]
    return Snapshot.load(
        {"title": "18USA", "players": players, "settings": {"seed": 1}, "actions": list(actions)}
    )


def found(player, company, bid, city):
    return [by(player, "bid", corporation=company, price=bid), by(company, "place_token", city=city, slot=0)]


OPENING = [*found("a", "UP", 241, "E15-0-0"), *found("a", "NP", 200, "E17-0-0"), by("b", "pass")]
UP_TURN = [by("UP", "pass"), train("UP", "2-0", 100), by("UP", "pass"), by("UP", "pass")]
NP_TURN = [by("NP", "pass"), train("NP", "2-1", 100), by("NP", "pass"), by("NP", "pass")]


def test_a_loan_moves_the_price_twice_and_bears_interest():
    assert books(after(*OPENING), "UP") == (240, 120)
    snapshot = after(*OPENING, by("UP", "take_loan"), *UP_TURN)
    assert (books(snapshot, "UP"), snapshot.to_move) == ((235, 105), "NP")


def test_the_books_name_the_buyer():
    sale = [by("UP", "pass"), by("NP", "pass"), by("a", "bid", corporation="NP", price=190), by("UP", "pass")]
    snapshot = after(*OPENING, *UP_TURN, *NP_TURN, *sale)
    assert (list(snapshot.companies), snapshot.state.doubts) == (["UP"], ())
    assert (books(snapshot, "UP"), len(snapshot.state.tokens_of("UP"))) == ((50, 115), 2)


def test_a_company_with_no_train_is_wound_up_unsold():
    snapshot = after(*OPENING, *UP_TURN, *[by("NP", "pass")] * 3, by("UP", "pass"))
    assert (list(snapshot.companies), snapshot.state.tokens_of("NP")) == (["UP"], [])


def test_a_merger_adds_the_prices_and_sells_shares():
    merger = [by("UP", "merge", corporation="NP"), trade("b", "buy_shares", "UP", 1), by("UP", "pass")]
    assert books(after(*OPENING, *UP_TURN, *NP_TURN, *merger), "UP") == (140 + 100 + 210, 210)
