"""`moves()` has what real players did, at the site's cost, and nothing that the site or `Game` refuses."""

from collections import Counter
from functools import cache
from itertools import pairwise

import pytest

from bestrun import Game, Snapshot
from tests.support import offers
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.followed import FOLDERS, PLAYED_FOLDERS, games, lines
from tests.support.traces import GAMES, GENERATED
from titles.exports.entries import entries_in
from titles.exports.loading import load_export
from titles.exports.stream import title_of
from titles.follow.follower import FollowedGame
from titles.play import sheets
from titles.play.core import actions
from titles.play.core.actions import ReachDestination
from titles.play.core.steps import automatic
from titles.play.espana.building import PlacingHome
from titles.play.espana.operating import TakingOver
from titles.play.espana.privates import TakingTrain
from titles.play.family1817.operating import PuttingBack
from titles.play.replay import Replay

pytestmark = needs_corpus
made_in_followed = cache(offers.made_in_followed)


def sample(request, paths, step):
    return paths if request.config.getoption("--whole-corpus") else paths[::step]


def followed_games(request):
    return sample(request, [game for folder in FOLDERS for game in games(folder)], 5)


def test_nearly_every_real_move_is_offered_at_the_sites_cost(request):
    made = [(game, each) for game in followed_games(request) for each in made_in_followed(game)]
    made += [(game, each) for game in sample(request, GAMES, 5) for each in offers.made_in_played(game)]
    faults = [(game.parent.name, game.stem, each.action) for game, each in made if offers.fault(each)]
    print(f"{len(faults)} of {len(made)} are missed:", Counter(fault[0] for fault in faults))
    assert len(faults) <= 0.005 * len(made), faults


def test_no_lay_is_offered_that_the_site_does_not_list(request):
    for game in followed_games(request):
        assert list(offers.lays_beyond_the_sites(game, made_in_followed(game))) == [], game


def replayed(path):
    """Yield each action with the whole states on either side of it."""
    export = load_export(path).export
    replay = Replay(export)
    for record in export.actions:
        for id, action, before in replay.play(record):
            yield id, action, before, replay


def test_a_whole_game_takes_every_move_that_is_offered(request):
    kinds = Counter()
    for path in sample(request, GAMES, 5) + sample(request, GENERATED[::8], 5):
        game = None
        for id, _, state, replay in replayed(path):
            step = state.steps[-1]
            is_waiting = step.interrupts or isinstance(
                step, PlacingHome | PuttingBack | TakingOver | TakingTrain
            )
            if not state.to_move or getattr(step, "company", None) != state.to_move or is_waiting:
                continue
            if getattr(step, "last_sale", 0):  # the president has more shares to sell for a train
                continue
            if isinstance(automatic(state), ReachDestination):  # a `Game` takes that before it asks anyone
                continue
            game = game or Game.replayed(replay)
            game.state = state
            legal = {action for action in game.legal_actions() if isinstance(action, actions.LayTile)}
            for move in game.snapshot().moves():
                if move.kind != "train" or hasattr(step, "do_buy_train"):  # trains wait for the run
                    kinds[move.kind] += 1
                    if move.kind == "tile":
                        assert offers.as_action(move, state) in legal, (path, id, move)
                    else:
                        trial = game.copy()
                        if move.kind == "token" and not hasattr(step, "do_place_token"):
                            trial.apply(actions.Pass())  # which ends the lays
                        trial.apply(offers.as_action(move, state))
    print(kinds)
    assert kinds.keys() >= {"tile", "token", "train", "loan", "pass", "private", "improvement", "marker"}


def test_a_move_meets_18esps_destination_as_the_replay_does(request):
    met = 0
    for path in sample(request, [each for each in GAMES + GENERATED if each.parent.name == "18ESP"], 6):
        steps = [(action, before, replay.state) for _, action, before, replay in replayed(path)]
        for (action, before, after), (following, _, last) in pairwise(steps):
            move = offers.played_move(action, before, after)
            if not move or move.kind != "tile" or after.to_move != before.to_move:
                continue
            if isinstance(after.steps[-1], PlacingHome):  # the lay has lifted a token
                continue
            id = before.to_move
            snapshot = Snapshot(sheets.shared_state(before))
            ours = snapshot.after(move).state.companies[id]
            is_met = ours.goals_met != snapshot.state.companies[id].goals_met
            assert is_met == isinstance(following, actions.ReachDestination), (path, move)
            if is_met:
                met += 1
                theirs = last.companies[id]
                assert (ours.books.cash, ours.spare_tokens) == (theirs.cash, theirs.spare_tokens)
    assert met


def test_a_lay_brings_1822s_destination_token_only_if_the_site_places_it():
    game = CORPUS / "followed/1822/33845.json"
    entries = [
        (record["id"], each) for record in load_export(game).export.actions for each in entries_in(record)
    ]
    met = 0
    for made in made_in_followed(game):
        id = made.snapshot.to_move
        if made.move.kind == "tile" and "destination" not in made.snapshot.companies[id].flags:
            own = [each.type for action, each in entries if action >= made.action and each.entity == id]
            if "destination" in made.snapshot.after(made.move._replace(cost=0)).companies[id].flags:
                met += 1
                assert next(type for type in own if type in ("hex_token", "run_routes")) == "hex_token"
    assert met


def test_a_lay_meets_1870s_goal_only_for_a_company_that_the_site_then_connects():
    met = 0
    for game in games("1870"):
        entries = [
            (record["id"], each) for record in load_export(game).export.actions for each in entries_in(record)
        ]
        for made in made_in_followed(game):
            id = made.snapshot.to_move
            if made.move.kind != "tile" or made.snapshot.state.companies[id].goals_met:
                continue
            if made.snapshot.after(made.move._replace(cost=0)).state.companies[id].goals_met:
                met += 1
                named = [
                    each.record.get("corporations") or () for action, each in entries if action >= made.action
                ]
                assert any(id in each for each in named), (game.stem, made.action)
    assert met


def test_tokens_of_1822_and_1867_and_a_loan_of_1817():
    def tokens(game, action):
        moves = Snapshot.load(CORPUS / game, action).moves()
        return {move.hex: move.cost for move in moves if move.kind == "token"}

    assert tokens("followed/1822/33845.json", 659)["G22"] == 100
    assert tokens("followed/1867/21268.json", 574).items() >= {("J12", 200), ("M9", 320)}
    snapshot = Snapshot.load(CORPUS / "games/1817WO/19926.json", 613)
    loan = next(move for move in snapshot.moves() if move.kind == "loan")
    assert set(snapshot.after(loan).moves()) == set(
        Snapshot.load(CORPUS / "games/1817WO/19926.json", 614).moves()
    )


def test_a_played_title_offers_exactly_the_sites_lays():
    for game in (game for folder in PLAYED_FOLDERS for game in games(folder)):
        for moment in lines(game, "lays"):
            snapshot = Snapshot.load(game, moment["action"])
            for loan in [move for move in snapshot.moves() if move.kind == "loan"]:
                snapshot = snapshot.after(loan)  # the site lists what the company could borrow for
            moves = snapshot.moves()
            ours = {(*move[3:6], move.cost) for move in moves if move.kind == "tile" and not move.private}
            assert ours == set(map(tuple, moment["lays"])), (game.stem, moment["action"])


@pytest.mark.parametrize(
    ("game", "action"),
    [
        pytest.param("more/18NY/110841.json", 556, id="a token's distance leaves out a free hex"),
        pytest.param("followed/18Neb/18Neb_game_end_bank.json", 301, id="the 4D is on sale from phase 6"),
        pytest.param(
            "followed/18TN/18TN_game_end_stock_market.json", 237, id="track waits for a private on sale"
        ),
    ],
)
def test_a_rare_real_move_is_offered_at_the_sites_cost(game, action):
    faults = [offers.fault(each) for each in made_in_followed(CORPUS / game) if each.action == action]
    assert faults == [None]


def test_the_track_step_may_wait_for_a_paid_lay_while_the_treasury_is_unknown():
    export = load_export(CORPUS / "followed/1882/10526.json").export
    game = FollowedGame(title_of(export, None), export)
    state = game._state
    for record in export.actions:
        list(game.play(record))
        if state.turn.laid:  # 1882's second lay costs 20
            break
    assert state.steps.track(state.to_move) is True
    state.ledger.lose_cash(state.to_move, "the test hides it")
    assert state.steps.track(state.to_move) is None
