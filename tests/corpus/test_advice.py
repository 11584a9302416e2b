"""Choices, legal lays and fair reviews, over the whole corpus."""

import pytest

import bestrun
from tests.support.corpus import cases, needs_corpus
from tests.support.followed import FOLDERS, games, lines
from tests.support.traces import GAMES
from titles.exports.loading import load_export
from titles.rules.offers import train_moves
from titles.timeline import open_stream

pytestmark = needs_corpus


def test_choices():
    positions = {case["id"]: case["position"] for case in cases("real/18ESP")}
    for case in cases("choices"):
        found = bestrun.choices(bestrun.Position.from_dict(positions[case["id"]]))
        assert {(each.revenue, each.subsidy, frozenset(each.goals)) for each in found} == {
            (revenue, subsidy, frozenset(goals)) for revenue, subsidy, goals in case["choices"]
        }, case["id"]


def test_the_lays_that_the_site_offers(request):
    """docs/limits.md lists what is left out. A builder cube is no tile, but the site lists it."""
    step = 1 if request.config.getoption("--whole-corpus") else 10
    agreed = []
    for game in (game for folder in FOLDERS for game in games(folder)):
        export = load_export(game)
        for moment in lines(game, "lays")[::step]:
            position = bestrun.position_at(export, moment["action"], moment["company"])
            ours = {lay[:3] for lay in bestrun.legal_lays(position)}
            site = {tuple(lay[:3]) for lay in moment["lays"] if lay[1] != "BC"}
            agreed.append(ours <= site and {lay[:2] for lay in ours} == {lay[:2] for lay in site})
    assert sum(agreed) >= 0.95 * len(agreed) > 0


def test_a_run_that_earned_a_goal_is_not_short():
    reviews = [bestrun.review(game) for game in GAMES if game.parent.name == "18ESP"]
    traded = [run for review in reviews for run in review.runs if run.shortfall > run.short]
    assert {238, 393, 498} <= {run.action for run in traded if not run.short}


@pytest.mark.parametrize("folder", FOLDERS)
def test_no_company_that_bought_a_train_is_told_that_it_cannot(folder):
    """Unless the phase is in doubt, and with it the limit."""
    for game in games(folder):
        export = load_export(game).export
        stream = open_stream(export, None)
        for record in export.actions:
            state = stream._state.plain_copy()
            state.to_move = record.get("entity")
            is_purchase = record["type"] == "buy_train" and not record.get("exchange")
            if is_purchase and state.to_move in state.companies and not stream._questions(None):
                buyer = state.companies[state.to_move]
                buyer.books = buyer.books._replace(cash=None)  # another company's train may cost less
                state.turn = state.turn._replace(bought=())
                assert train_moves(state), (game.stem, record["id"])
            list(stream.play(record))
