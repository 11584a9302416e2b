"""1860's halts, leases, late changes, track and bankruptcy, on inputs of our own."""

import pytest

import bestrun
from tests.support.logs import Log

HEXES = ["F2", "F4", "F6", "F8", "F10", "F12"]
WITH_A_HALT = "city:30 halt:0 town:10 city:20"
WITH_TOWNS = "city:30 town:20 town:10 town:10 town:10 city:40"


def on_a_line(stops, trains, tokens=("F2 C&N",), **keys):
    """The stops lie in a line southwards from Cowes, which is C&N's home."""
    codes = [f"{stop.replace(':', '=revenue:')};path=a:0,b:_0;path=a:3,b:_0" for stop in stops.split()]
    hexes = {hex: {"color": "gray", "code": code} for hex, code in zip(HEXES, codes, strict=False)}
    title = bestrun.load_title({"name": "1860", "extends": "1860", "hexes": hexes})
    data = {"phase": "2", "company": "C&N", "trains": trains.split(), "tokens": list(tokens)}
    return bestrun.Position.from_dict(data | keys, title)


@pytest.mark.parametrize(
    ("stops", "train", "keys", "choices"),
    [
        (WITH_A_HALT, "2+1", {}, [(60, 0), (50, 10)]),
        (WITH_A_HALT, "3+2", {}, [(60, 10)]),
        (WITH_A_HALT, "3+2", {"flags": ["southern"]}, [(60, 0)]),
        (WITH_A_HALT, "3+2", {"flags": ["nationalisation"]}, [(60, 0), (40, 10)]),
        (WITH_A_HALT, "3+2", {"flags": ["nationalisation", "nationalised"]}, [(0, 0)]),
        (WITH_A_HALT, "2+1", {"options": ["no_skip_towns"]}, [(60, 0), (40, 10)]),
        (WITH_A_HALT, "4+2", {"flags": ["insolvent"]}, [(120, 0)]),
        (WITH_A_HALT, "4+2", {"flags": ["insolvent", "southern"]}, [(100, 0)]),
        (
            WITH_A_HALT,
            "2+1",
            {"flags": ["insolvent"], "options": ["original_insolvency"]},
            [(30, 0), (25, 10)],
        ),
        (WITH_A_HALT, "2+1", {"flags": ["insolvent"], "options": ["original_game"]}, [(30, 0), (20, 10)]),
        (WITH_TOWNS, "3+2", {}, [(110, 0)]),
        (WITH_TOWNS, "3+2", {"flags": ["insolvent"]}, [(100, 0)]),
        (WITH_TOWNS, "3+2", {"flags": ["nationalisation"]}, [(90, 0)]),
        (WITH_TOWNS, "3+2", {"options": ["no_skip_towns"]}, [(80, 0)]),
        ("city:30 halt:0", "2+1", {}, [(0, 0)]),
    ],
)
def test_what_a_train_can_earn(stops, train, keys, choices):
    found = bestrun.choices(on_a_line(stops, train, **keys))
    assert [(run.revenue, run.subsidy) for run in found] == choices


def test_the_site_is_told_how_many_halts_are_paid():
    position = on_a_line(WITH_A_HALT, "2+1")
    actions = [run.to_actions()[-1] for run in bestrun.choices(position)]
    routes = [action["routes"][0] for action in actions]
    assert [(route["halts"], route["subsidy"], route["revenue"]) for route in routes] == [
        (0, 0, 60),
        (1, 10, 50),
    ]
    del routes[1]["subsidy"], routes[1]["revenue"]  # as in older records
    assert bestrun.check(position, actions[1]).subsidy == 10


def test_the_routes_meet_one_visits_home_and_one_passes_a_full_city():
    def total(trains, *tokens):
        return bestrun.best_total(on_a_line("city:10 city:20 city:10 city:50 city:60", trains, tokens))

    assert total("2+1", "F2 C&N", "F8 C&N") == 30
    assert total("2+1 2+1", "F2 C&N", "F8 C&N") == 30
    assert total("2+1 3+2", "F2 C&N", "F8 C&N") == 30 + 80
    assert total("5+3", "F2 C&N", "F4 IOW", "F6 FYN") == 40
    assert total("5+3", "F2 C&N", "F4 IOW", "F6 neutral") == 150


def test_a_plan_may_pass_a_full_city_that_it_upgrades():
    data = {
        "title": "1860",
        "phase": "3",
        "company": "IOW",
        "trains": ["3+2"],
        "tokens": ["I3 IOW", "J4 FYN"],
    }
    snapshot = bestrun.Snapshot.load(data | {"tiles": ["J4 6 0", "J6 746 0"]})
    (plan,) = bestrun.best_turns(snapshot, 1).plans
    assert ([move.tile for move in plan.moves], plan.gain) == (["758"], 30)


def lays(trains, **keys):
    data = {"title": "1860", "phase": "3", "company": "IOW", "trains": trains, "tokens": ["I3 IOW"]}
    tiles = ["J4 6 0", "J6 746 0", "J8 6 1"]
    moves = bestrun.Snapshot.load(data | {"tiles": tiles} | keys).moves()
    return {move.hex for move in moves if move.kind == "tile"}


def test_an_upgrade_needs_a_train_that_reaches_it():
    assert lays([]) == {"I9"}
    assert lays(["2+1"]) == {"I9", "I3", "J4"}
    assert lays(["2+1", "3+2"]) == {"I9", "I3", "J4", "J6"}
    assert lays(["3+2"], flags=["insolvent"]) == {"I9"}
    assert lays(["3+2"], flags=["southern"]) == set()


def test_a_plan_upgrades_only_once_the_company_has_a_train():
    data = {"title": "1860", "phase": "3", "company": "IOW", "trains": [], "tokens": ["I3 IOW"]}
    snapshot = bestrun.Snapshot.load(data | {"tiles": ["J4 6 0", "J6 746 0", "J8 6 1"]})
    assert not bestrun.best_turns(snapshot, 1).plans
    (plan,) = bestrun.best_turns(snapshot, 1, turns=2).plans
    assert (plan.moves, [move.tile for move in plan.later], plan.gain) == ((), ["758"], 30)


def test_a_city_is_the_turns_only_tile():
    assert lays([], tiles=["J4 57 2"], laid=["J4"]) == set()
    assert lays([], tiles=["J4 57 2", "K5 743 2"]) == {"L6"}
    assert lays([], tiles=["J4 57 2", "K5 743 2"], laid=["K5"]) == set()


def start(log, company, space):
    log.play(f"player par {company} {space}; player shares {company} 3")
    log.data["actions"][-1]["shares"] = [f"{company}_{number}" for number in (1, 2, 3)]


def test_a_bankrupt_companys_token_is_neutral_until_it_floats_again():
    log = Log("1860", players=2)
    start(log, "IOW", "40,0,7")
    log.play("IOW pass; IOW pass; player pass\n" * 3)
    log.play("IOW pass; player pass")
    bankrupt = bestrun.Snapshot.load(log.data)
    assert (bankrupt.state.board.tokens, bankrupt.companies["IOW"].price) == ((("I3", 0, None),), None)
    start(log, "IOW", "50,0,10")
    again = bestrun.Snapshot.load(log.data)
    assert (again.state.board.tokens, again.companies["IOW"].cash) == ((("I3", 0, "IOW"),), 400 + 500)
    assert again.state.lapses == ()


def test_a_company_with_a_route_and_no_train_leases_one_until_it_buys():
    log = Log("1860", players=2)
    start(log, "IOW", "20,0,3")
    log.play("IOW lay J4 57 2; player pass")
    snapshot = bestrun.Snapshot.load(log.data)
    position = snapshot.position()
    assert (position.train_ids, bestrun.best_total(position)) == (("2+1-0",), 40 + 2 * 20)
    bought = snapshot.after(next(move for move in snapshot.moves() if move.kind == "train"))
    assert bestrun.best_total(bought.position()) == 30 + 20
