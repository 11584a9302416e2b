"""Whole turns, against trying every one, and carried out in games."""

import random

import pytest

import bestrun
from bestrun.actions import LayTile, Pass, PlaceToken
from bestrun.advice import purchases
from tests.support import bots
from tests.support.cli import run, run_json
from tests.support.examples import EXAMPLES
from tests.support.logs import export_of
from titles.rules.offers import token_moves
from titles.rules.track import TrackRules


def after_buying(position, train):
    return purchases.after_buying(position, bestrun.Move("train", train=train))


def every_total(rules, cash):
    """Of each turn that can be paid for, with the token at any point that the title allows."""
    position = rules.position
    yield bestrun.best_total(position)
    for lay in rules.lays():
        if lay.cost <= cash:
            yield from every_total(rules.after(*lay[:3]), cash - lay.cost)
    for token in token_moves(position):
        if token.cost <= cash:
            placed = bestrun.Snapshot(position.state).after(token).position()
            if rules.track.token_between_lays:
                yield from every_total(rules.with_position(placed), cash - token.cost)
            else:
                yield bestrun.best_total(placed)


def small_board(title, seed):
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
    return bestrun.Position.from_dict(position.to_dict() | {"cash": rng.choice([20, 60, 500])})


@pytest.mark.parametrize("title", ["1830", "1846", "1882", "18TN", "18Neb", "1849", "18ESP"])
@pytest.mark.parametrize("seed", range(3))
def test_the_best_plan_is_that_of_brute_force(title, seed):
    position = small_board(title, seed)
    advice = bestrun.best_turns(position)
    best = max(every_total(TrackRules(position), position.owner.books.cash))
    assert (advice.proven, advice.now.total + max([0, *(plan.gain for plan in advice.plans)])) == (True, best)
    for plan in advice.plans:
        assert bestrun.solve(advice.after(plan)).total == advice.now.total + plan.gain
        assert plan.cost <= position.owner.books.cash


def test_a_token_can_open_a_fork_for_the_next_lay():
    keys = {"title": "1846", "phase": "II", "company": "IC", "trains": "5 5", "tokens": "K3 IC", "cash": 200}
    tiles = ["H2 8 3", "I3 24 5", "I7 7 0", "J4 25 0", "J6 24 1"]
    position = bestrun.Position.from_dict(keys | {"tiles": tiles, "spare_tokens": 1})
    advice = bestrun.best_turns(position)
    plan = advice.plans[0]
    assert [(move.kind, move.hex) for move in plan.moves] == [("tile", "G3"), ("token", "G3"), ("tile", "H2")]
    assert advice.now.total + plan.gain == max(every_total(TrackRules(position), 200)) == 140


@pytest.mark.parametrize("title", ["1877", "1817WO", "18ESP"])
def test_a_game_takes_each_plan_and_pays_its_gain(title):
    game, rng, carried_out = bestrun.Game(title, ["A", "B", "C"], 3), random.Random(3), 0
    while carried_out < 12:
        is_laying = any(isinstance(each, LayTile) and not each.private for each in game.legal_actions())
        if is_laying and game.position().trains:
            position = game.position()
            for plan in bestrun.best_turns(position).plans:
                after = carry_out(game.copy(), plan).position(position.company)
                assert bestrun.best_total(after) == bestrun.best_total(position) + plan.gain
                carried_out += 1
        game.apply(bots.choose(game, rng))


def carry_out(game, plan):
    for move in plan.moves:
        action = LayTile(move.hex, move.tile, move.rotation) if move.tile else PlaceToken(move.hex, move.city)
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
