"""The corpus's real games of followed titles, and what the site made of them."""

import json
from functools import cache
from itertools import takewhile

import bestrun
from tests.support.corpus import CORPUS
from tests.support.renumbering import with_rising_ids
from titles.exports.loading import load_export
from titles.rules.income import income_of
from titles.timeline import open_stream


def _is_followed(folder):
    """Say whether the title is built in. One whose games have traces is played whole, and is left out."""
    if any(folder.glob("*.trace.*")):
        return False
    try:
        bestrun.title(json.loads((folder / "title.json").read_text("utf-8"))["site_title"])
    except bestrun.BadInput:
        return False
    return True


PATHS = {path.name: path for path in (*CORPUS.glob("more/*/"), *CORPUS.glob("followed/*/"))}
FOLDERS = sorted(name for name, path in PATHS.items() if path.parent.name != "more" or _is_followed(path))
PLAYED_FOLDERS = sorted(
    {path.parent.name for path in CORPUS.glob("more/*/*.runs.jsonl")}
    & {path.parent.name for path in CORPUS.glob("more/*/*.trace.*")}
)
"""These titles are played whole, and their real games have boards, runs and lays too."""
REPEATING_IDS = ("1880",)


def games(folder):
    found = sorted(PATHS[folder].glob("*.runs.jsonl"))
    assert found
    paths = [path.with_name(path.name.replace(".runs.jsonl", ".json")) for path in found]
    return list(map(with_rising_ids, paths)) if folder in REPEATING_IDS else paths


def lines(game, kind):
    path = game.with_suffix(f".{kind}.jsonl")
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


@cache
def followed_runs(game):
    export = load_export(game).export
    stream = open_stream(export)
    return [run for record in export.actions for run in stream.play(record)]


def site_runs(game):
    """The site's runs. Its totals have the income of 1858's private railways, which is apart in ours."""
    runs = lines(game, "runs")
    for run, site in zip(followed_runs(game), runs, strict=True):
        income = dict(income_of(run.position, has_route=True)).get("private railways", 0)
        for key in site.keys() & {"played", "best"}:
            site[key]["total"] -= income
    return runs


METROPOLISES = {
    "109372": {"tile H22": "X01 0", "tile D20": "X02 1", "tile I19": "X06 0"},
    "18USA_game_end_bankrupt": {"tile G3": "X05 3", "tile E11": "X04s 0", "tile D20": "X02 1"},
}
"""The board files leave out the tiles that 18USA's set-up draws. The logs' home tokens name these."""


def boards_before(game, actions):
    """The site's board as each of those actions is about to be taken."""
    changes, board = lines(game, "board")[::-1], dict(METROPOLISES.get(game.stem, {}))
    for action in actions:
        while changes and changes[-1]["action"] < action:
            board |= changes.pop()["changed"]
        yield {key: value for key, value in board.items() if value}


@cache
def _loaded(game):
    return load_export(game)


def cut_before(game, action):
    """The export as it would have been downloaded just before that action."""
    loaded = _loaded(game)
    earlier = list(takewhile(lambda record: record["id"] != action, loaded.export.actions))
    return loaded._replace(export=loaded.export._replace(actions=earlier, result={}))
