"""The operating turns of real games, each as it began and as its run was made."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from tests.support.followed import FOLDERS, games
from tests.support.traces import GAMES
from titles.exports.loading import load_export
from titles.model.position import Position
from titles.timeline import open_stream, position_in

REAL_GAMES = [*GAMES, *[game for folder in FOLDERS for game in games(folder)]]


class PlayedTurn(NamedTuple):
    action: int
    start: Position
    run: Position


def each_turn(game, since=0):
    """Yield the turns in which a company ran, and was known to be the one to move as they began.

    `since` is the share of the game's actions that is passed over.
    """
    export = load_export(game).export
    stream = open_stream(export)
    start = None
    is_watching = not since
    for number, record in enumerate(export.actions):
        if is_watching:
            start = _start_of_turn(stream.state(), record["id"], start)
        for run in stream.play(record):
            if start and run.position.company == start.start.company and start.start.trains:
                yield start._replace(run=replace(run.position, doubts=()))
            start = None
            is_watching = number >= since * len(export.actions)


def _start_of_turn(state, action, start):
    is_due = state.to_move and state.round.startswith("OR") and not state.turn.has_run
    if not is_due or (state.waiting_in and not state.waiting_in.startswith("OR")):
        return None
    if start and (start.start.company, start.start.source.round) == (state.to_move, state.round):
        return start
    return PlayedTurn(action, position_in(state, state.to_move), None)


@cache
def played_turns(game):
    return list(each_turn(game))
