"""A snapshot is the same thing from every source, and `after` makes a move with all that it sets off."""

import json
import pickle
from pathlib import Path

import pytest

import bestrun
from bestrun import BadInput, Game, Move, Snapshot
from titles.exports.loading import load_export
from titles.follow.follower import FollowedGame

EXAMPLES = Path(__file__).parents[2] / "examples"
PLAYED = EXAMPLES / "generated_1877.json"
ONE_COMPANY = {
    "title": "1877",
    "phase": "2",
    "company": "CLG",
    "trains": ["2", "2"],
    "tiles": ["E2 5 4"],
    "tokens": ["F1.0 CLG"],
}
SOURCES = {
    "position file": lambda: Snapshot.load(EXAMPLES / "1849.toml"),
    "one company": lambda: Snapshot.load(ONE_COMPANY),
    "followed export": lambda: Snapshot.load(EXAMPLES / "made_up_1830.json"),
    "played export": lambda: Snapshot.load(PLAYED, action=224),
    "game": lambda: Game.load(PLAYED, before=224).snapshot(),
    "nobody to move": lambda: Snapshot.load(PLAYED),
    "new game": lambda: Game("18ESP", ["A", "B", "C"], seed=1).snapshot(),
}


@pytest.fixture(params=SOURCES)
def snapshot(request):
    return SOURCES[request.param]()


def test_a_position_file_gives_what_it_says_and_no_books():
    snapshot = Snapshot.load(ONE_COMPANY)
    own = snapshot.companies["CLG"]
    assert (snapshot.title.name, snapshot.phase, snapshot.to_move) == ("1877", "2", "CLG")
    assert (own.trains, own.cash, own.president) == (("2", "2"), None, None)


def test_an_export_and_its_game_give_the_same_snapshot_with_the_games_books():
    game = Game.load(PLAYED, before=224)
    snapshot = Snapshot.load(PLAYED, action=224)
    assert snapshot == game.snapshot()
    assert {id: (each.cash, each.price, each.president) for id, each in snapshot.companies.items()} == {
        id: (each.cash, each.price, each.president) for id, each in game.companies.items()
    }


@pytest.mark.parametrize("suffix", ["toml", "json"])
def test_it_is_saved_and_loaded_again_whole(snapshot, suffix, tmp_path):
    snapshot.save(tmp_path / f"saved.{suffix}")
    again = Snapshot.load(tmp_path / f"saved.{suffix}")
    assert (again, hash(again)) == (snapshot, hash(snapshot))
    assert (again.to_move, dict(again.companies)) == (snapshot.to_move, dict(snapshot.companies))
    assert (set(again.board.tokens), again.moves()) == (set(snapshot.board.tokens), snapshot.moves())


def test_it_is_pickled_whole(snapshot):
    companies = dict(snapshot.companies)
    again = pickle.loads(pickle.dumps(snapshot))
    assert (again, dict(again.companies), again.moves()) == (snapshot, companies, snapshot.moves())


def test_nothing_changes_it(snapshot):
    before = snapshot.to_dict()
    for move in {move.kind: move for move in snapshot.moves()}.values():
        assert snapshot.after(move) != snapshot
    with pytest.raises(AttributeError):
        snapshot.phase = "3"
    with pytest.raises(TypeError):
        snapshot.companies["X"] = None
    assert snapshot.to_dict() == before


def test_it_stays_as_it_was_while_its_game_goes_on():
    game = Game.load(PLAYED, before=224)
    snapshot = game.snapshot()
    game.apply(game.legal_actions()[0])
    assert game.snapshot() != snapshot == Snapshot.load(PLAYED, action=224)


def test_with_nobody_to_move_there_are_no_moves():
    snapshot = Snapshot.load(PLAYED)
    assert (snapshot.to_move, snapshot.moves()) == (None, [])
    with pytest.raises(BadInput, match="which company is to move"):
        snapshot.after(Move("train", train="4"))


def test_the_moves_are_the_lays_beside_the_track_and_the_trains_on_sale():
    snapshot = Snapshot.load(ONE_COMPANY)
    moves = snapshot.moves()
    assert {(move.train, move.cost) for move in moves if move.kind == "train"} == {("2", 100), ("2+", 100)}
    assert [(move.hex, move.cost) for move in moves if move.kind == "token"] == [("E2", 0)]
    lays = [move for move in moves if move.kind == "tile"]
    assert {snapshot.title.tile(move.tile).color for move in lays} == {"yellow"}
    assert all(snapshot.after(move).board.tiles[move.hex].tile.name == move.tile for move in lays)


def test_a_file_with_one_company_stays_short():
    assert Snapshot.load(ONE_COMPANY).to_dict().keys() - {"format"} == ONE_COMPANY.keys()


def test_a_lay_that_changes_no_tile_uses_up_a_lay():
    snapshot = Snapshot.load(EXAMPLES / "1822MX.toml")
    after = snapshot.after(Move("tile", hex="N33", tile="BC", rotation=0))
    assert (after.board.lays, len(after.position().turn.laid)) == (snapshot.board.lays, 1)


def test_a_company_pays_the_bank_to_upgrade_its_own_train():
    own = {"company": "1", "trains": ["L"], "train_ids": ["L-3"], "cash": 100}
    snapshot = Snapshot.load({"title": "1822", "phase": "1", **own})
    after = snapshot.after(Move("train", cost=80, train="2", train_id="L-3"))
    assert (after.phase, after.companies["1"].trains, after.companies["1"].cash) == ("2", ("2",), 20)


def before_the_earthquake(**changes):
    position = bestrun.Position.load(EXAMPLES / "1849.toml").to_dict()
    return Snapshot.load(position | {"phase": "10H", "trains": ["8H"]} | changes)


def test_a_12h_sets_off_the_earthquake():
    snapshot = before_the_earthquake()
    assert any(token.hex == "B14" for token in snapshot.board.tokens)
    after = snapshot.after(Move("train", train="12H"))
    assert after.phase == "12H"
    assert after.board.tiles["B14"] == after.board.map.printed["B14"]
    assert set(after.board.tokens) == {token for token in snapshot.board.tokens if token.hex != "B14"}


def test_advice_counts_the_earthquake_against_a_12h():
    tokens = ["B14.0 ATA", "C5.0 ATA", "H12.0 ATA"]
    snapshot = before_the_earthquake(tokens=tokens)
    later = {"phase": "12H", "trains": ["8H", "12H"]}
    tiles = [tile for tile in snapshot.to_dict()["tiles"] if tile["hex"] != "B14"]
    spared = bestrun.best_total(before_the_earthquake(**later, tokens=tokens).position())
    ruined = bestrun.best_total(before_the_earthquake(**later, tokens=tokens[1:], tiles=tiles).position())
    gains = {move.train: move.gain for move in bestrun.advise(snapshot).moves}
    assert ruined < spared
    assert gains["12H"] == ruined - bestrun.best_total(snapshot.position())


def test_a_title_that_extends_a_played_one_adds_its_own_events_to_both_ways_of_reading_it(tmp_path):
    event = {"on": "set-up", "place_tokens": ["I4 neutral"]}
    data = {"format": 2, "name": "1877", "extends": "1877", "following": {"events": [event]}}
    (tmp_path / "house.json").write_text(json.dumps(data))
    title = bestrun.load_title(tmp_path / "house.json")
    followed = FollowedGame(title, load_export(PLAYED).export).state()
    played = Game(title, ["A", "B"], seed=followed.seed).state
    assert followed.board.tokens == played.board.tokens == (("I4", 0, None),)
    assert followed.mines == played.mines != frozenset()


def test_the_follower_has_the_board_of_a_played_game_at_each_run():
    export = load_export(PLAYED).export
    follower = FollowedGame(Snapshot.load(PLAYED).title, export)
    ours = [run.position for record in export.actions for run in follower.play(record)]
    theirs = [run.best.position for run in bestrun.review(PLAYED).runs]
    assert len(ours) > 10
    assert [(each.phase, set(each.board.tokens)) for each in ours] == [
        (each.phase, set(each.board.tokens)) for each in theirs
    ]
