"""What the author of a bot or of another engine meets: one move, a board of one's own, and the types."""

import inspect
import pickle
import random
import re
import subprocess
import sys
import tomllib
import typing

import pytest

import bestrun
from bestrun import Board, Game, Move, MoveLike, Position, TileLay, Train
from bestrun.actions import LayTile, PlaceToken, Priced
from tests.support import bots
from tests.support.corpus import ROOT
from tests.support.scenes import company, scene, start
from titles.play.family1817 import operating

BOT = ROOT / "examples" / "greedy_bot.py"
LINE = Board.from_hexes(
    "flat", {"A1": "city=revenue:10;path=a:0,b:_0", "A3": "city", "A5": "city=revenue:40;path=a:3,b:_0"}
).place_token("A1", "US")


def total(board):
    return bestrun.best_total(Position.from_board(board, "US", [Train("3", 3)]))


def test_a_board_of_ones_own():
    laid = LINE.lay("A3", 57)
    assert laid == LINE.lay("A3", "57") == LINE.lay("A3", "#57")
    assert (total(laid), total(laid.lift("A3"))) == (70, 0)
    assert (total(laid.close_pass("A3")), total(laid.close_pass("A3").open_pass("A3"))) == (30, 70)
    full = laid.place_token("A3", "THEM")
    wider = full.add_slot("A3")
    assert (total(full), total(wider), total(wider.place_token("A3", "OTHERS"))) == (30, 70, 30)
    assert total(wider.place_token("A3", "OTHERS").add_slot("A3").lay("A3", 57, 3)) == 70
    assert pickle.loads(pickle.dumps(wider.close_pass("A5"))) == wider.close_pass("A5")
    with pytest.raises(bestrun.BadInput, match="unknown standard tile '5777'"):
        LINE.lay("A3", "5777")


def test_an_added_slot_is_saved():
    position = Position.load(ROOT / "examples" / "at_the_table.toml")
    wider = position.with_board(position.board.add_slot("E2"))
    again = Position.from_dict(wider.to_dict())
    assert (
        len(again.place_token("E2", "SMB").place_token("E2").board.tokens) == len(position.board.tokens) + 2
    )


def test_a_title_given_as_data():
    file = ROOT / "examples" / "own_title.toml"
    assert bestrun.load_title(tomllib.loads(file.read_text("utf-8"))) == bestrun.load_title(file)


def test_gauge_costs_as_a_title_file_has_them():
    assert Train("6H", hexes=6, gauge_costs={"narrow": 2}) == Train("6H", hexes=6, gauge_costs=(1, 2))
    with pytest.raises(bestrun.BadInput, match="unknown gauge"):
        Train("6H", hexes=6, gauge_costs={"narow": 2})


def test_reach_builds_only_what_is_read(monkeypatch):
    monkeypatch.delattr("hexgrid.reach.stretch_from")
    assert bestrun.reach(LINE.lay("A3", 57), "US").stops == {("A1", 0), ("A3", 0), ("A5", 0)}


def test_a_game_shows_its_market_order_and_loans():
    game = scene("1817", "3")
    company(game, "H", "A", 50, loans=2)
    company(game, "J", "B", 100)
    assert game.operating_order == ("J", "H")
    assert [space for space in game.market if space.companies] == [(50, ("H",)), (100, ("J",))]
    assert (game.loans_left, game.board) == (68, game.position("H").board)


def test_every_form_of_a_lay_is_taken_everywhere():
    game = next(each for each in turns("1877") if any(move.cost for move in lays_of(each)))
    move = next(move for move in lays_of(game) if move.cost)
    position = game.position()
    forms = [
        move,
        TileLay(move.hex, move.tile, move.rotation, move.cost),
        LayTile(move.hex, move.tile, move.rotation),
    ]
    laid = position.lay(move.hex, move.tile, move.rotation)
    for form in [*forms, Move.from_dict(move.to_dict())]:
        line = game.copy()
        line.apply(form)
        after = game.snapshot().after(form)
        assert line.board == after.board == position.lay(form).board == laid.board
        assert after.companies[position.company].cash == game.companies[position.company].cash - move.cost
        assert bestrun.totals_after(position, [form]) == [bestrun.solve(laid).total]
        assert bestrun.legal_lays(position, [form]) == bestrun.legal_lays(position, [forms[1][:3]])
    with pytest.raises(bestrun.BadInput, match="expected a tile move"):
        position.lay(PlaceToken("F1"))


def lays_of(game):
    return [move for move in game.snapshot().moves() if move.kind == "tile"]


def turns(title, actions=400):
    """Yield a game of random play whenever a company is to act in its own turn."""
    game = Game(title, list("ABCD"), seed=3)
    rng = random.Random(3)
    for _ in range(actions):
        if game.finished:
            return
        if game.actor.id == game.state.to_move:
            yield game
        game.apply(bots.choose(game, rng))


@pytest.mark.parametrize(
    ("title", "kinds"), [("1817", {"loan", "marker"}), ("18ESP", {"token", "private", "improvement"})]
)
def test_a_legal_action_and_its_move_do_the_same(title, kinds):
    seen = set()
    for game in turns(title):
        actions = [each.action if isinstance(each, Priced) else each for each in game.legal_actions()]
        for kind, action in {
            each.as_move().kind: each for each in actions if isinstance(each, MoveLike)
        }.items():
            by_action = game.copy()
            by_action.apply(action)
            by_move = game.copy()
            by_move.apply(Move.of(action))
            assert by_move == by_action or kind == "improvement"  # which has two sellers
            assert by_move.companies == by_action.companies
            seen.add(kind)
    assert seen >= {"tile", "train", *kinds}


def test_a_move_passes_the_steps_before_it_but_never_the_run():
    game = scene("1877", "2", tiles=["E2 5 4"])
    company(game, "CLG", "AAAT", 100, cash=200, trains=["2-0"], tokens=["F1.0"], spare_tokens=1)
    start(game, operating.begin)
    assert any(isinstance(action, LayTile) for action in game.legal_actions())
    moves = {move.kind: move for move in game.snapshot().moves()}
    before = game.key()
    with pytest.raises(bestrun.IllegalAction, match="out of place"):
        game.apply(moves["train"])
    with pytest.raises(bestrun.IllegalAction, match="unknown hex"):
        game.apply(Move.token("Z99"))
    assert game.key() == before
    expected = game.snapshot().after(moves["token"]).board
    game.apply(moves["token"])
    assert game.board == expected


SLIPS = """
import bestrun
position = bestrun.Position.load("x.toml")
bestrun.solve(position, reaching="harbor")
bestrun.solve(position, objective="profit")
bestrun.actions.Dividend("pay")
bestrun.actions.BuyShare("A", "bank")
bestrun.dividend("1817", 100, "pay")
bestrun.Move("tiel")
bestrun.prepare(position).total_after(bestrun.actions.Pass())
"""


def test_a_bot_passes_strict_mypy_and_slips_do_not(tmp_path):
    pytest.importorskip("mypy")
    (slips := tmp_path / "slips.py").write_text(SLIPS)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", BOT, slips]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert re.findall(r"(\w+)\.py:(\d+): error", report) == [("slips", str(line)) for line in range(4, 11)]


NAMESAKES = {
    "Board.city",
    "Position.goals",
    "Position.of",
    "Position.source",
    "Position.trains",
    "Tile.stops",
}
"""These are internal, though the docs use their last words for something else."""


def documented_hints():
    """Yield the types that public functions return, and those of the members that the docs name."""
    text = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("api.md", "games.md"))
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", text))))
    for name in set(bestrun.__all__) - {"to_networkx", "Title"}:  # few of a title's fields are public
        thing = getattr(bestrun, name)
        if inspect.isfunction(thing):
            yield name, typing.get_type_hints(thing)["return"]
        elif inspect.isclass(thing):
            hints = typing.get_type_hints(thing, localns={"array": list})
            for key, member in inspect.getmembers(thing):
                function = getattr(member, "fget", None) or getattr(member, "func", member)
                if key in named and (inspect.isfunction(function) or inspect.ismethod(function)):
                    hints[key] = typing.get_type_hints(function).get("return")
            yield from ((f"{name}.{key}", hint) for key, hint in hints.items() if key in named)


def classes_in(hint):
    yield from [hint] if inspect.isclass(hint) else []
    for argument in typing.get_args(hint):
        yield from classes_in(argument)


def test_every_type_that_the_docs_lead_to_is_exported():
    exported = [getattr(bestrun, name) for name in bestrun.__all__] + list(vars(bestrun.actions).values())
    missing = {
        (where, kind.__name__)
        for where, hint in documented_hints()
        if where not in NAMESAKES
        for kind in classes_in(hint)
        if kind.__module__.startswith(("bestrun", "hexgrid", "routes", "titles")) and kind not in exported
    }
    assert missing == set()


def test_a_hosts_folder_without_an_init_file_is_shadowed(tmp_path):
    (tmp_path / "routes").mkdir()
    (tmp_path / "routes" / "mine.py").touch()
    script = f"import sys; sys.path.append({str(ROOT)!r}); import bestrun; import routes.mine"
    outcome = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert "No module named 'routes.mine'" in outcome.stderr
