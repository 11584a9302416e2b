"""Plans, against the turns that were really played and against brute force on real boards."""

import statistics
import time
from collections import Counter
from itertools import islice
from types import SimpleNamespace

import pytest

import bestrun
from routes import clock, solver
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.every_turn import carried_out, every_turn
from tests.support.played_turns import REAL_GAMES, each_turn, played_turns

pytestmark = needs_corpus
SECONDS = 0.4
SMALL = 150  # turns, up to which all are tried
ESP = "games/18ESP/18ESP_game_end_second_eight.json"


def pytest_generate_tests(metafunc):
    if "game" in metafunc.fixturenames:
        is_whole = metafunc.config.getoption("--whole-corpus")
        cases = [(game, 1) for game in REAL_GAMES] if is_whole else [(game, 15) for game in REAL_GAMES[2::8]]
        ids = [f"{game.parent.name}/{game.stem}" for game, _ in cases]
        metafunc.parametrize(("game", "step"), cases, ids=ids)


def total_of(position):
    return solver.best_total(position.problem())


def test_no_played_turn_beats_a_proven_plan(game, step, monkeypatch, record_property):
    """Only a turn that gained could. A plan that is cut short claims nothing, so the limit can be short."""
    monkeypatch.setattr(clock, "time", SimpleNamespace(perf_counter=time.process_time))  # whatever the load
    counts = Counter()
    beaten = []
    for turn in played_turns(game)[::step]:
        played = total_of(turn.run.with_trains(turn.start.trains))
        counts["turns"] += 1
        if played > total_of(turn.start):
            advice = bestrun.best_turns(turn.start, 1, time_limit=SECONDS)
            best = advice.now.total + sum(plan.gain for plan in advice.plans)
            counts.update(gaining=1, proven=advice.proven)
            if advice.proven and played > best:
                beaten.append((turn.action, played, best))
            for plan in advice.plans:
                after = carried_out(bestrun.Snapshot(advice.now.position.state), plan.moves).position()
                assert total_of(after) == best, turn.action
    record_property("counts", dict(counts))
    assert not beaten


def test_plans_are_those_of_brute_force_where_the_turns_are_few(game, step):
    for turn in played_turns(game)[:: 5 * step]:
        turns = list(islice(every_turn(bestrun.Snapshot(turn.start.state)), SMALL + 1))
        if len(turns) <= SMALL:
            advice = bestrun.best_turns(turn.start, 1)
            best = max(total_of(each.position()) for each in turns)
            assert advice.now.total + sum(plan.gain for plan in advice.plans) == best, turn.action


def test_the_median_report_has_no_caveat():
    starts = [turn.start for game in REAL_GAMES[2::8] for turn in played_turns(game)[5:30:12]]
    reports = [bestrun.advise(start, plans=1, time_limit=5) for start in starts]
    assert statistics.median(len(report.notes + report.untried) for report in reports) == 0


def advice_at(file, action):
    return bestrun.advise(bestrun.position_at(CORPUS / file, action), plans=1)


@pytest.mark.parametrize(
    ("file", "action", "move"),
    [
        ("followed/1846/1846_game_end_reason_all_closed.json", 345, {"train": "6", "gain": 270}),
        ("followed/1846/1846_game_end_reason_all_closed.json", 345, {"train": "7/8", "gain": 320}),
        (ESP, 97, {"tile": "L93", "rotation": 5, "hex": "C5", "gain": 70}),
        ("followed/1822/33845.json", 659, {"kind": "token", "hex": "G22", "cost": 100, "gain": 50}),
        ("followed/1867/21268.json", 574, {"kind": "token", "hex": "J12", "cost": 200}),
        ("followed/1867/21268.json", 574, {"kind": "token", "hex": "M9", "cost": 320}),
    ],
)
def test_a_real_move_has_the_sites_gain_and_cost(file, action, move):
    assert any(move.items() <= each.to_dict().items() for each in advice_at(file, action).moves)


def test_destinations_and_loans_in_real_games():
    assert advice_at("followed/1822/33845.json", 554).now.total == 80
    assert "meets GSSR's destination goal, for ₧100 and a token" in str(advice_at(ESP, 461))
    (plan,) = advice_at("games/1817WO/19926.json", 613).plans
    assert sorted(move.kind for move in plan.moves) == ["loan", "tile", "tile"]
    assert (plan.gain, plan.cost) == (80, 30)


def test_an_upgrade_may_be_reached_by_the_turns_other_lay():
    """The player laid D25 and then upgraded D23, on a board that is too hard for one bound."""
    turns = each_turn(CORPUS / "games/1817/15528.json", since=0.8)
    start = next(turn.start for turn in turns if turn.action == 1449)
    (plan,) = bestrun.best_turns(start, 1).plans
    assert (plan.gain, [move.hex for move in plan.moves]) == (50, ["D25", "D23"])


def test_a_bound_may_have_more_narrow_track_than_input_may():
    advice = advice_at("followed/18Ireland/larger_bank_optional_rule.json", 245)
    assert (advice.cut_short, advice.now.total + advice.plans[0].gain) == (False, 50)


def test_capital_that_is_due_as_a_turn_opens_is_in_the_snapshot():
    snapshot = bestrun.Snapshot.load(CORPUS / "games/18ESP/18ESP_destination_token_release.json", 769)
    assert snapshot.companies["TBF"].cash == 100 + 3 * 100  # its third goal pays three times its par


def test_a_private_offers_no_second_token_in_one_city():
    snapshot = bestrun.Snapshot.load(CORPUS / "more/1822CA/loan_payments_preserve_bank.json", 1347)
    assert ("N16", 1) not in [(move.hex, move.city) for move in snapshot.moves() if move.kind == "token"]
    assert bestrun.best_turns(snapshot, 1).untried


@pytest.mark.parametrize(
    ("file", "action"),
    [
        ("followed/1870/40469.json", 433),
        ("followed/18462pVariant/hs_pzdxtics_1601680033.json", 13),
        ("followed/1861/167259.json", 583),
    ],
)
def test_what_comes_before_the_turn_leaves_plans_unproven(file, action):
    snapshot = bestrun.Snapshot.load(CORPUS / file, action)
    assert bestrun.best_turns(snapshot, 1).untried
