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


@cache
def played_turns(game):
    """Return the turns in which a company ran, and was known to be the one to move as they began."""
    export = load_export(game).export
    stream = open_stream(export)
    turns = []
    start = None
    for record in export.actions:
        state = stream.state()
        is_due = state.to_move and state.round.startswith("OR") and not state.turn.has_run
        if not is_due or (state.waiting_in and not state.waiting_in.startswith("OR")):
            start = None
        elif start is None or (start.start.company, start.start.source.round) != (state.to_move, state.round):
            start = PlayedTurn(record["id"], position_in(state, state.to_move), None)
        for run in stream.play(record):
            if start and run.position.company == start.start.company and start.start.trains:
                turns.append(start._replace(run=replace(run.position, doubts=())))
            start = None
    return turns
