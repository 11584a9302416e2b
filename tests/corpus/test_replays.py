"""Every reference game replays through the site's states, and saves as the site's own records."""

import json
import re

import bestrun
from bestrun.actions import Priced
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.traces import GAMES, GENERATED, load, recorded_states, state_of, without_hints
from titles.exports.log import read_export
from titles.play.core.actions import EndGame
from titles.play.core.steps import after, automatic
from titles.play.replay import Replay

pytestmark = needs_corpus

# Who clicked and when; figures that repeat others; and the loan, any of which will do.
NOT_COMPARED = {
    "id",
    "created_at",
    "user",
    "original_id",
    "auto_actions",
    "tokener",
    "extra_revenue",
    "subsidy",
    "loan",
}


def pytest_generate_tests(metafunc):
    if "path" in metafunc.fixturenames:
        paths = [*GAMES, *GENERATED][:: 1 if metafunc.config.getoption("--whole-corpus") else 9]
        metafunc.parametrize(
            "path", paths or [None], ids=lambda path: path and f"{path.parent.name}/{path.stem}"
        )


def without_tokens(state):
    companies = {key: sheet for key, sheet in state.items() if key.startswith("company")}
    return state | {key: sheet | {"tokens": None} for key, sheet in companies.items()}


def test_the_state_matches_after_every_action(path):
    export, states = read_export(load(path)), recorded_states(path)
    replay = Replay(export)
    assert state_of(replay.state) == without_hints(states[0])
    for record in export.actions:
        list(replay.play(record))
        ours, theirs = state_of(replay.state), without_hints(states[record["id"]])
        if "remove_token" in states[record["id"]].get("next_actions", ()):  # the site has yet to move them
            ours, theirs = without_tokens(ours), without_tokens(theirs)
        assert ours == theirs, record["id"]
    game = bestrun.Game.replayed(replay)
    assert (game.finished, game.scores) == (True, load(path)["result"])


def comparable(record, title):
    """Without the free choices: a tile's copy, the slot of a new token, and which rusted train is named."""
    kept = {key: value for key, value in record.items() if key not in NOT_COMPARED}
    if kept["type"] == "end_game":  # anyone may
        return "end_game"
    if "tile" in kept:
        kept["tile"] = kept["tile"].rpartition("-")[0]
    if "city" in kept and (tile := kept["city"].split("-")[0]) in title.tiles:
        kept["city"] = f"{tile}-{kept['city'].split('-')[-1]}"
    if kept["type"] == "place_token":
        del kept["slot"]
    if kept.get("variant") in title.trains and not title.trains[kept["variant"]].version_of:
        del kept["variant"]
    if "additional_train" in kept:
        kept["additional_train"] = kept["additional_train"].rpartition("-")[0]
    if "shares" in kept:
        kept["shares"] = sorted(kept["shares"])
    if "description" in kept:  # the corpus has taken the names out of real games
        kept["description"] = re.sub(r"Player \d", "a player", kept["description"])
    return kept


def test_it_saves_as_the_sites_own_records_and_loads_again(path):
    game = bestrun.Game.load(path)
    saved = json.loads(json.dumps(game.to_export()))
    live = [
        each
        for record in read_export(load(path)).actions
        for each in (record, *record.get("auto_actions", ()))
    ]
    moves = [record for record in live if not record["type"].startswith(("program_", "log", "message"))]
    assert [comparable(record, game.title) for record in saved["actions"]] == [
        comparable(record, game.title) for record in moves
    ]
    again = bestrun.Game.load(saved)
    assert (again, again.scores) == (game, load(path)["result"])


def is_listed(action, game):
    bare = getattr(action, "version", None) and action.kind == "buy_train"
    wanted = [action, type(action)(action.company, action.train, action.price)] if bare else [action]
    for option in game.legal_actions():
        if isinstance(option, Priced) and getattr(action, "price", None) in option.prices:
            option = option.at(action.price)
        if option in wanted:
            return True
    return False


def test_each_decision_was_listed_and_a_pass_only_where_the_site_took_one(path):
    export, states = read_export(load(path)), recorded_states(path)
    replay, site = Replay(export), states[0]
    game = bestrun.Game.replayed(replay)
    for record in export.actions:
        game.state = replay.state
        if not game.finished and path in GENERATED:
            assert (bestrun.actions.Pass() in game.legal_actions()) == ("pass" in site["next_actions"]), (
                record["id"]
            )
        for played in replay.play(record):
            game.state, action = played.before, played.action
            if not (action.recorded_only or isinstance(action, EndGame) or action == automatic(game.state)):
                assert is_listed(action, game), played.id
        site = states[record["id"]]


def test_apply_adds_all_that_is_no_decision(path):
    """What `apply` takes by itself after each decision is what the site recorded there."""
    history = bestrun.Game.load(path).history
    state = Replay(read_export(load(path))).state
    for action in history:
        assert automatic(state) in (None, action) or isinstance(action, EndGame) or is_aside(state, action)
        assert automatic(state) is not None or action.kind != "reach_destination"
        state = after(state, action, replaying=True)


def is_aside(state, action):
    """The site lets a company borrow or shop while it waits for a mere pass."""
    return not state.steps[-1].handles(action) or action.kind == "choose_train"


def test_release_1_saves_open_to_their_cash_and_runs():
    expected = load(CORPUS / "release-1" / "expected.json")
    assert len(expected) == 30
    for name, figures in expected.items():
        review = bestrun.review(CORPUS / "release-1" / f"{name}.json")
        cash = {player: sheet.cash for player, sheet in review.game.players.items()}
        runs = [[run.action, run.played] for run in review.runs]
        assert (review.error, cash, runs) == (None, figures["cash"], figures["played"]), name
