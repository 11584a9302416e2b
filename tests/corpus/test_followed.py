"""Real games of the followed titles, against what the site made of them."""

import json

import pytest

import bestrun
from bestrun.doubts import price_in
from tests.support.corpus import needs_corpus
from tests.support.followed import (
    FOLDERS,
    PLAYED_FOLDERS,
    boards_before,
    cut_before,
    followed_runs,
    games,
    site_runs,
)

pytestmark = [needs_corpus, pytest.mark.parametrize("folder", FOLDERS + PLAYED_FOLDERS or [None])]

NEUTRAL = {"1860": ("neutral", ":flipped")}
"""These words mark a token that never blocks. In other titles a flipped token is an unstarted company's."""


@pytest.fixture
def step(request):
    return 1 if request.config.getoption("--whole-corpus") else 25


def is_given(total, result):
    """A doubt excuses only a total that it names."""
    named = f"is {result.position.title.money(total)}, not"
    return result.total == total or (not result.optimal and any(named in doubt for doubt in result.doubts))


def test_each_run_has_the_sites_figures_or_a_doubt(folder):
    count = differing = 0
    for game in games(folder):
        review = bestrun.review(game)
        assert review.error is None
        for run, site in zip(review.runs, site_runs(game), strict=True):
            assert (run.action, run.company, run.proven) == (site["action"], site["company"], True)
            assert run.best.optimal or run.doubts
            assert run.best.total >= (run.played or 0)
            ours = {"played": run.played, "best": run.best.total}
            missed = [site[key]["total"] for key in ours if key in site and site[key]["total"] != ours[key]]
            if "best" in site:
                assert is_given(site["best"]["total"], run.best), (game.name, run.action)
            if "played" in site and site["played"]["total"] != run.played:
                others = [doubt.if_so for doubt in run.best.position.doubts if doubt.if_so]
                totals = [price_in(other, run.best.position, run.run) for other in others]
                assert (site["played"]["total"] in totals, bool(run.doubts)) == (True, True)
            count += 1
            differing += bool(missed)
    assert differing <= 0.02 * count


def test_the_board_is_the_sites_or_in_doubt(folder):
    for game in games(folder):
        export = json.loads(game.read_text("utf-8"))
        stated = {record.get("id") for record in export["actions"] if record["type"] == "run_routes"}
        runs = [run for run in followed_runs(game) if run.action in stated]  # the others come amid an action
        for run, site in zip(runs, boards_before(game, [run.action for run in runs]), strict=True):
            ours = pieces(run.position)
            others = [pieces(doubt.if_so) for doubt in run.position.doubts if doubt.if_so]
            in_doubt = set().union(*(ours ^ other for other in others))
            theirs = pieces_of(site, run.position.title)
            assert ours ^ theirs <= in_doubt | beside_a_city(run.position), (game.name, run.action)


def test_each_run_is_in_the_sites_round(folder):
    for game in games(folder):
        runs = followed_runs(game)
        for run, site in zip(runs, boards_before(game, [run.action for run in runs]), strict=True):
            if site["round"].startswith("OR"):  # an automatic run may follow another round's last action
                assert run.round == site["round"], (game.name, run.action)


def pieces(position):
    board, charter = position.board, position.title.company_facts
    tiles = {(lay.hex, f"{lay.tile.name} {lay.rotation}") for lay in board.lays}
    tokens = {
        (hex, city, owner and owner.upper())
        for hex, city, owner in board.tokens
        if owner is None or charter(owner).kind != "filler"
    }
    return {position.phase} | tiles | tokens


def beside_a_city(position):
    """The tokens that may fill no slot, which the site's lists of slots leave out."""
    outside = {(each.hex, each.city) for each in position.board.slots if each.outside}
    destinations = {(charter.destination, id) for id, charter in position.title.companies.items()}
    return {
        tuple(token)
        for token in position.board.tokens
        if token[:2] in outside and (token.hex, token.company) in destinations
    }


def pieces_of(site, title):
    neutral = NEUTRAL.get(title.name, ("neutral",))
    tiles = {(key[5:], value) for key, value in site.items() if key[:5] == "tile " and "printed" not in value}
    tokens = {
        (key[7:], number, None if any(word in token for word in neutral) else token.partition(":")[0].upper())
        for key, cities in site.items()
        if key.startswith("tokens ")
        for number, city in enumerate(cities)
        for token in filter(None, city or ())
        if not token.endswith(":blocking")  # a filler, which `pieces` leaves out too
    }
    return {site["phase"]} | tiles | tokens


def test_a_saved_position_solves_to_the_same_total(folder, step, tmp_path):
    for run in (run for game in games(folder) for run in followed_runs(game)[::-step]):
        run.position.save(tmp_path / "saved.toml")
        saved = bestrun.Position.load(tmp_path / "saved.toml")
        ours, theirs = bestrun.solve(saved), bestrun.solve(run.position)
        assert (ours.total, ours.bound, ours.doubts) == (theirs.total, theirs.bound, theirs.doubts)


def test_a_game_cut_off_before_a_run_gives_its_best_or_a_doubt(folder, step):
    for game in games(folder):
        for run, site in list(zip(followed_runs(game), site_runs(game), strict=True))[::-step]:
            result = bestrun.solve(bestrun.position_at(cut_before(game, run.action), None, site["company"]))
            best = site["best"]["total"] if "best" in site else bestrun.solve(run.position).total
            assert is_given(best, result), (game.name, run.action)
