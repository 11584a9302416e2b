"""The stored games of format 1, which seeded bots played, and what they must give."""

import bestrun
from tests.support.stored import STORED, read

GAMES = STORED / "games"
EXPECTED = read(GAMES / "expected.json")


def game_with_a_short_run():
    """Play 1877 up to a run of SMB's for Bot 1 that could earn 210, and make it with one train."""
    game = bestrun.Game.load(GAMES / "1877.json", before=113)
    first = bestrun.solve(game.position()).routes[0]
    game.apply(bestrun.actions.RunTrains([first.to_dict()]))
    return game, first.revenue
