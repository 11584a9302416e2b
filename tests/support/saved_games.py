"""Games that seeded bots played and release 1 saved, and what they must give. The files are never edited."""

import json

import bestrun
from tests.support.corpus import ROOT

GAMES = ROOT / "tests" / "titles" / "saved_games"


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


EXPECTED = read(GAMES / "expected.json")


def fields(thing, names):
    """Return the attributes or keys named, so that further ones do no harm."""
    return tuple(thing[name] if isinstance(thing, dict) else getattr(thing, name) for name in names.split())


def game_with_a_short_run():
    """Play 1877 up to a run of SMB's for Bot 1 that could earn 210, and make it with one train."""
    game = bestrun.Game.load(GAMES / "1877.json", before=113)
    first = bestrun.solve(game.position()).routes[0]
    game.apply(bestrun.actions.RunTrains([first.to_dict()]))
    return game, first.revenue
