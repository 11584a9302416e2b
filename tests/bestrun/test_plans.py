"""Whole turns, against trying every one, and carried out in games."""

import random
from itertools import permutations

import pytest

import bestrun
from bestrun.actions import LayTile, Pass, PlaceToken
from bestrun.advice import advising, purchases
from bestrun.advice.drawbacks import drawbacks
from bestrun.advice.planning import Planner
from routes.clock import Clock
from tests.support import bots
from tests.support.cli import run, run_json
from tests.support.every_turn import best_of_every_turn, carried_out, every_turn, left_out, next_turn
from tests.support.examples import EXAMPLES
from tests.support.logs import export_of


def after_buying(position, train):
    return purchases.after_buying(position, bestrun.Move("train", train=train))


def small_board(title, seed, **more):
    """A company at home, with a few random turns behind it."""
    rng, rules = random.Random(seed), bestrun.title(title)
    company = rng.choice([id for id, each in rules.companies.items() if each.home and each.kind == "major"])
    charter, phase = rules.company_facts(company), list(rules.phases)[1]
    keys = {
        "title": title,
        "phase": phase,
        "company": company,
        "trains": list(rules.trains)[1:3],
        "spare_tokens": 1,
    }
    position = bestrun.Position.from_dict(keys).place_token(charter.home, city=charter.city or 0)
    for _ in range(3):
        if lays := bestrun.legal_lays(position):
            position = position.lay(rng.choice(lays))
    return bestrun.Snapshot.load(position.to_dict() | {"cash": rng.choice([20, 60, 500])} | more)


def check_plans(snapshot):
    advice = bestrun.best_turns(snapshot)
    best = advice.now.total + max([0, *(plan.gain for plan in advice.plans)])
    assert (advice.cut_short, best) == (False, best_of_every_turn(snapshot))
    for plan in advice.plans:
        after = carried_out(snapshot, plan.moves).position()
        assert (
            bestrun.solve(after).total
            == bestrun.solve(advice.after(plan)).total
            == advice.now.total + plan.gain
        )
    return advice


@pytest.mark.parametrize("title", ["1830", "1846", "1882", "18TN", "18Neb", "1849", "18ESP", "1822"])
@pytest.mark.parametrize("seed", range(2))
def test_the_best_plan_is_that_of_brute_force(title, seed):
    check_plans(small_board(title, seed))


def start(title, phase, company, trains, tokens, tiles=(), **more):
    keys = {"title": title, "phase": phase, "company": company, "trains": trains, "tokens": tokens}
    usual = {"tiles": list(tiles), "spare_tokens": 0, "cash": 500, "unbought": []}
    return bestrun.Snapshot.load(keys | usual | more)


def test_a_local_train_gains_by_a_home_tile_that_leads_nowhere():
    assert check_plans(start("1822NRS", "1", "5", "L", "J15 5", cash=50)).plans[0].gain == 20


def test_a_token_may_go_on_a_town_that_the_turn_reaches():
    plan = check_plans(start("18FL", "2", "LN", "2", "B5 LN", spare_tokens=1)).plans[0]
    assert plan.moves[-1].marker == "hotel"


def test_a_token_may_go_in_a_city_that_the_turn_makes():
    plan = check_plans(small_board("18Neb", 3, cash=200, unbought=[])).plans[0]
    assert (plan.moves[-1].kind, plan.moves[-1].hex) == ("token", "K7")


def test_a_private_may_lay_only_after_the_company():
    plan = check_plans(small_board("1850", 2, privates=["GBC"], cash=100, spare_tokens=0, unbought=[])).plans[
        0
    ]
    assert [move.private for move in plan.moves] == [None, "GBC"]


def test_a_right_may_be_bought_once_the_turn_reaches_its_hex():
    plan = check_plans(start("1850", "3", "UP", "2", "I4 UP", ["I4 57 2", "H3 9 2"])).plans[0]
    assert plan.moves[-1].flag == "edge_token"


def test_lays_that_count_as_one_leave_the_turn_another():
    tiles = ["D2 57 1"]
    snapshot = start("1822Africa", "2", "WAR", "2", "A7 WAR", tiles, privates=["P12"], cash=60)
    plan = check_plans(snapshot).plans[0]
    assert [move.private for move in plan.moves].count("P12") > 2


def test_a_tile_that_overhangs_the_map_is_planned_for():
    snapshot = start("1822PNW", "3", "CPR", "2", "A8 CPR", ["A10 9 1"], privates=["P18"], cash=0)
    plan = bestrun.best_turns(snapshot, 1).plans[0]
    assert bestrun.best_total(carried_out(snapshot, plan.moves).position()) >= plan.gain > 0
    assert "PNW3" in [move.tile for move in plan.moves]


@pytest.mark.parametrize(
    ("title", "company", "home", "more", "untried"),
    [
        ("1882", "CPR", "I5", {"privates": ["NWR"]}, "the power of NWR"),
        ("1882", "CPR", "I5", {"unbought": ["NWR"]}, "the power of NWR"),
        ("18JP-T", "TC", "A77", {}, "the further lay that a town brings"),
        ("18FL", "LN", "B5", {"shares": 5}, "converting to 10 shares"),
        ("1822PNW", "CPR", "A8", {"privates": ["P7", "P12"], "cash": 0}, "two privates on one lay"),
    ],
)
def test_a_move_that_no_plan_tries_leaves_them_unproven(title, company, home, more, untried):
    advice = bestrun.best_turns(start(title, "3", company, "2", f"{home} {company}", **more), 1)
    assert (advice.proven, advice.to_dict()["untried"]) == (False, [untried])
    assert f"Not proven: no plan tries {untried}." in str(advice)


@pytest.mark.parametrize(
    ("private", "at_hand", "proven"), [("MAIL", ["MAIL"], True), ("MAIL", [], False), ("MPC", [], True)]
)
def test_plans_are_unproven_if_another_players_private_would_beat_them(private, at_hand, proven):
    """The mail contract pays for every stop, but the meat packers' cities are far from Detroit."""
    more = {"unbought": [private], "at_hand": at_hand}
    advice = bestrun.best_turns(start("1846", "I", "GT", "2", "B16 GT", ["B16 6 4"], **more), 1)
    assert (advice.proven, bool(advice.untried)) == (proven, not proven)


@pytest.mark.parametrize(
    ("tokens", "markers", "untried"),
    [
        (["F20 1"], [], ()),
        (["F20 1", "E19 2"], [], ("a takeover",)),
        (["H14 1"], [], ("a claim to coal",)),
        (["H14 1"], ["H12 coal 2", "J14 coal 2"], ()),
    ],
)
def test_an_unplanned_move_is_named_only_if_track_could_come_to_it(tokens, markers, untried):
    snapshot = start("18NY", "2H", "1", "2H", tokens, ["E19 57 2"], markers=markers)
    assert bestrun.best_turns(snapshot, 1).untried == untried


def test_plans_stop_in_time_though_no_limit_is_given(monkeypatch):
    monkeypatch.setattr(advising, "PLANNING", 0)
    advice = bestrun.best_turns(bestrun.Position.load(EXAMPLES["18ESP"]))
    assert (advice.now.optimal, advice.cut_short, advice.proven) == (True, True, False)


def test_what_ends_a_bonus_or_brings_a_toll_is_a_drawback():
    assert drawbacks(bestrun.title("18TN")) == {"civil_war"}
    assert "LAS" in drawbacks(bestrun.title("18LosAngeles2"))
    assert not drawbacks(bestrun.title("1817"))


def test_track_may_be_a_colour_ahead_of_the_phase():
    snapshot = start("18USA", "2", "ATSF", "2", "D14 ATSF", ["D14 57 1", "D16 8 1"], privates=["P11"], cash=0)
    assert "green" in {snapshot.state.title.tile(move.tile).color for move in snapshot.moves() if move.tile}
    assert not left_out(snapshot.position())


@pytest.mark.parametrize("title", EXAMPLES)
def test_the_options_of_a_turn_hold_each_move_that_it_could_begin_with(title):
    position = bestrun.Position.load(EXAMPLES[title])
    assert not left_out(position, minds_rivals=True)
    out_of_reach = [("B7", "P1")] if title == "1822PNW" else []
    assert [(move.hex, move.tile) for move in left_out(position)] == out_of_reach


def test_a_port_that_is_left_out_of_the_options_gains_nothing():
    snapshot = bestrun.Snapshot.load(EXAMPLES["1822PNW"])
    (port,) = left_out(snapshot.position())
    laid = snapshot.after(port)
    others = [each for each in laid.moves() if each.kind != "train"]
    assert others
    assert [bestrun.best_total(laid.after(each).position()) for each in others] == [
        bestrun.best_total(snapshot.after(each).position()) for each in others
    ]


def test_a_plan_takes_the_loan_that_it_needs():
    keys = {
        "title": "1817",
        "phase": "3",
        "company": "A&S",
        "trains": "2",
        "tokens": "F13 A&S",
        "spare_tokens": 0,
    }
    books = {"tiles": ["F13 57 1"], "cash": 0, "loans": 0, "shares": 2, "price": 100}
    advice = check_plans(bestrun.Snapshot.load(keys | books))
    assert [move.kind for move in advice.plans[0].moves].count("loan") == 1
    assert "take a loan of $100, which costs $5 a round in interest" in str(advice)
    assert not bestrun.best_turns(bestrun.Snapshot.load(keys | books | {"loans": 2})).plans


def test_a_plan_buys_a_private_and_uses_it():
    keys = {
        "title": "1846",
        "phase": "I",
        "company": "IC",
        "trains": "2",
        "tokens": "K3 IC",
        "spare_tokens": 0,
    }
    snapshot = bestrun.Snapshot.load(keys | {"tiles": ["J4 9 0"], "cash": 10, "unbought": ["MPC", "MAIL"]})
    plan = check_plans(snapshot).plans[0]
    assert "private" in [move.kind for move in plan.moves]


def test_a_plan_that_needs_shares_issued_is_named_and_leaves_the_rest_unproven():
    keys = {
        "title": "1846",
        "phase": "I",
        "company": "NYC",
        "trains": "2",
        "tokens": "D20 NYC",
        "unbought": [],
    }
    poor = bestrun.best_turns(bestrun.Snapshot.load(keys | {"cash": 0}))
    rich = bestrun.best_turns(bestrun.Snapshot.load(keys | {"cash": 500}))
    assert (poor.plans, poor.proven, rich.proven) == ((), False, True)
    assert poor.with_more_cash.gain == rich.plans[0].gain > 0
    assert "If it issues shares" in str(poor)


def test_a_plan_is_shown_once_for_its_hexes_and_beats_its_parts():
    plans = bestrun.best_turns(bestrun.Position.load(EXAMPLES["1822MRS"]), 10).plans
    sites = [frozenset((move.kind, move.hex) for move in plan.moves) for plan in plans]
    assert len(set(sites)) == len(sites) > 3
    for (one, part), (other, whole) in permutations(zip(plans, sites, strict=True), 2):
        assert not part < whole or other.gain > one.gain


@pytest.mark.parametrize(("title", "seed"), [("1830", 0), ("1830", 1), ("1889", 0)])
def test_the_best_two_turns_are_those_of_brute_force(title, seed):
    snapshot = small_board(title, seed)
    advice = bestrun.best_turns(snapshot, turns=2)
    best = max(best_of_every_turn(next_turn(each)) for each in every_turn(snapshot))
    assert (advice.proven, advice.now.total + max([0, *(plan.gain for plan in advice.plans)])) == (True, best)
    for plan in advice.plans:
        after = carried_out(next_turn(carried_out(snapshot, plan.moves)), plan.later).position()
        assert (
            bestrun.best_total(after)
            == bestrun.best_total(advice.after(plan))
            == advice.now.total + plan.gain
        )


def test_a_search_that_is_cut_short_has_a_true_bound():
    position = bestrun.Position.load(EXAMPLES["1846-2p"])
    planner = Planner(position, bestrun.best_total(position), 1, Clock(None))
    bounds = []
    planner.search(lambda done, total: bounds.append(planner.bound))
    known = [bound for bound in bounds if bound is not None]
    assert known == sorted(known, reverse=True)
    assert known[0] > known[-1] == planner.plans[0].gain


def with_a_rival():
    """PRR runs through Lancaster to Baltimore, and B&O could take the last slot there."""
    keys = {"title": "1830", "phase": "3", "company": "B&O", "trains": "2", "cash": 500}
    board = {"tiles": ["H14 9 1", "H16 15 4", "I17 7 1"], "tokens": ["I15 B&O", "H12 PRR", "H16 C&O"]}
    return bestrun.Snapshot.load(keys | board | {"companies": {"PRR": {"trains": "3", "cash": 500}}})


def test_plans_ranked_against_rivals_find_a_blocking_token():
    snapshot = with_a_rival()

    def lead(position):
        return bestrun.best_total(position) - bestrun.best_total(
            bestrun.Snapshot(position.state).position("PRR")
        )

    plan = bestrun.best_turns(snapshot, rivals=True).plans[0]
    assert lead(snapshot.position()) + plan.net_gain == best_of_every_turn(snapshot, lead)
    assert plan.rivals["PRR"] < 0
    assert ("token", "H16") in [(move.kind, move.hex) for move in plan.moves]
    for plan in bestrun.advise(snapshot, plans=3).plans:
        assert lead(carried_out(snapshot, plan.moves).position()) == lead(snapshot.position()) + plan.net_gain


def test_a_threat_is_the_rivals_most_harmful_move():
    theirs = with_a_rival()
    ours = theirs.position("PRR")
    after = [theirs.after(move).position("PRR") for move in theirs.moves() if move.kind != "train"]
    advice = bestrun.advise(ours, threats=True)
    threat = next(each for each in advice.threats if each.company == "B&O")
    assert threat.loss == bestrun.best_total(ours) - min(map(bestrun.best_total, after)) > 0
    assert "place a token on H16 Lancaster" in str(advice)


def test_a_token_can_open_a_fork_for_the_next_lay():
    keys = {"title": "1846", "phase": "II", "company": "IC", "trains": "5 5", "tokens": "K3 IC", "cash": 200}
    tiles = ["H2 8 3", "I3 24 5", "I7 7 0", "J4 25 0", "J6 24 1"]
    position = bestrun.Position.from_dict(keys | {"tiles": tiles, "spare_tokens": 1})
    advice = bestrun.best_turns(position)
    plan = advice.plans[0]
    assert [(move.kind, move.hex) for move in plan.moves] == [("tile", "G3"), ("token", "G3"), ("tile", "H2")]
    assert advice.now.total + plan.gain == best_of_every_turn(bestrun.Snapshot(position.state)) == 140


@pytest.mark.parametrize("title", ["1877", "1817WO", "18ESP"])
def test_a_game_takes_each_plan_and_pays_its_gain(title):
    game, rng, carried_out = bestrun.Game(title, ["A", "B", "C"], 3), random.Random(3), 0
    while carried_out < 12:
        is_laying = any(isinstance(each, LayTile) and not each.private for each in game.legal_actions())
        if is_laying and game.position().trains:
            position = game.position()
            plans = bestrun.best_turns(position).plans
            for plan in [
                each for each in plans if all(move.kind in ("tile", "token") for move in each.moves)
            ]:
                after = carry_out(game.copy(), plan).position(position.company)
                assert bestrun.best_total(after) == bestrun.best_total(position) + plan.gain
                carried_out += 1
        game.apply(bots.choose(game, rng))


def carry_out(game, plan):
    for move in plan.moves:
        action = (
            LayTile(move.hex, move.tile, move.rotation, move.private)
            if move.tile
            else PlaceToken(move.hex, move.city)
        )
        if not move.tile and action not in game.legal_actions():
            game.apply(Pass())
        game.apply(action)
    return game


def test_an_export_knows_what_has_been_laid_this_turn():
    def colors(script):
        position = bestrun.position_at(
            export_of("1846", f"player par IC; IC buy 4-0; IC lay J4 9 0; {script}")
        )
        return {position.title.tile(lay.tile).color for lay in bestrun.legal_lays(position)}

    assert colors("") == {"yellow", "green"}
    assert colors("IC run; IC lay J4 24 0") == {"yellow"}
    assert colors("IC lay I3 9 1") == set()


def test_a_company_with_no_train_is_advised_for_the_one_on_sale():
    position = bestrun.Position.from_dict(
        {"title": "1830", "phase": 2, "company": "B&O", "trains": [], "tokens": "I15 B&O"}
    )
    advice = bestrun.advise(position, plans=1)
    assert "has no train" in str(advice)
    assert max(move.gain for move in advice.moves if move.kind == "tile") > 0


def test_tile_advice_for_a_followed_title():
    best = run_json("advise", EXAMPLES["1830"])["moves"]
    assert {"hex": "I15", "tile": "61", "gain": 40}.items() <= next(
        m for m in best if m["kind"] == "tile"
    ).items()


def test_a_train_starts_its_phase_and_rusts_others():
    keys = {"title": "1830", "company": "B&O", "tokens": ["I15 B&O"], "tiles": ["I17 7 1"]}
    position = bestrun.Position.from_dict(keys | {"phase": "3", "trains": "2 3", "on_sale": "4"})
    (buy,) = [move for move in bestrun.advise(position).moves if move.kind == "train"]
    after = bestrun.Position.from_dict(keys | {"phase": "4", "trains": "3 4"})
    assert buy.gain == bestrun.best_total(after) - bestrun.best_total(position)
    assert after_buying(position, "4") == after


def test_a_time_limit_gives_the_best_so_far_and_says_so(tmp_path):
    assert run_json("advise", EXAMPLES["18ESP"], "--plans", 2, "--time-limit", 0)["proven"] is False
    assert "ot proven" in run("advise", EXAMPLES["18ESP"], "--time-limit", 0).stdout
    assert run("advise", EXAMPLES["1830"], "--draw", tmp_path / "plan.svg").exit_code == 0
    assert "After this turn" in (tmp_path / "plan.svg").read_text("utf-8")


def trains_advised(title, phase, company, trains, on_sale):
    """By train, those that the company would then have."""
    keys = {"title": title, "phase": phase, "company": company, "trains": trains, "on_sale": on_sale}
    position = bestrun.Position.from_dict(keys)
    advised = [move.train for move in bestrun.advise(position).moves if move.train]
    return {train: after_buying(position, train).train_names for train in advised}


def test_obsolete_trains_have_gone_before_a_purchase():
    assert trains_advised("1846", "III", "NYC", "2 2 4", "5") == {"5": ("4", "5")}
    assert trains_advised("1846", "II", "NYC", "2", "5") == {"5": ("2", "5")}  # it has one run left


def test_a_purchase_that_lowers_the_limit_costs_the_poorest_train():
    position = bestrun.Position.load(EXAMPLES["1830"]).with_phase("4").with_trains("3 4")
    assert after_buying(position, "5").train_names == ("4", "5")


@pytest.mark.parametrize(
    ("title", "phase", "company", "trains", "may_buy"),
    [
        ("1846", "II", "MS", "2", False),
        ("18MEX", "3", "A", "2", False),
        ("1822MX", "5", "NDEM", "4", False),
        ("18MEX", "5", "NdM", "4 5", True),
        ("18MEX", "5", "MC", "4 5", False),
        ("1856", "6", "CGR", "5 6", True),
    ],
)
def test_who_may_buy_a_train(title, phase, company, trains, may_buy):
    assert bool(trains_advised(title, phase, company, trains, "6")) == may_buy


def test_no_tile_follows_the_token_unless_the_title_allows_it():
    def lays_after_a_token(title):
        return bestrun.legal_lays(
            bestrun.Position.from_dict(
                bestrun.Position.load(EXAMPLES[title]).to_dict() | {"token_placed": True}
            )
        )

    assert lays_after_a_token("1846")
    assert not lays_after_a_token("1830")


def test_a_train_gains_over_the_next_run_without_it():
    position = bestrun.Position.load(EXAMPLES["1846"]).with_phase("III").with_trains("2 2 4")
    advice = bestrun.advise(bestrun.Position.from_dict(position.to_dict() | {"on_sale": "5"}))
    without, with_it = (bestrun.best_total(position.with_trains(trains)) for trains in ("4", "4 5"))
    assert [move.gain for move in advice.moves if move.train] == [with_it - without]
    assert advice.next_total == without < advice.now.total


def test_a_northern_company_with_no_train_is_advised_for_narrow_gauge():
    keys = {
        "title": "18ESP",
        "phase": "2",
        "company": "SFVA",
        "trains": [],
        "tokens": [{"hex": "D6", "city": 0, "company": "SFVA"}],
    }
    assert bestrun.advise(bestrun.Position.from_dict(keys)).supposed.position.train_names == ("1+2",)


def test_a_lay_is_worded_by_the_neighbours_that_it_joins():
    keys = {"title": "1830", "phase": 2, "company": "B&O", "trains": "2", "tokens": "I15 B&O"}
    assert "lay tile 9 on I17, joining I15 and I19" in str(bestrun.advise(bestrun.Position.from_dict(keys)))


def test_a_company_that_has_run_is_advised_only_on_trains():
    data = bestrun.Position.load(EXAMPLES["1830"]).to_dict() | {"has_run": True}
    advice = bestrun.advise(bestrun.Position.from_dict(data), plans=3)
    assert not advice.plans
    assert not any(move.kind in ("tile", "token") for move in advice.moves)
    assert "too late" in str(advice)
