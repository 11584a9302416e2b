"""Every turn that a company could take, by trying each move of `Snapshot.moves` after each other."""

from dataclasses import replace

import bestrun
from hexgrid.shape import shape_of
from titles.model.state import START_OF_TURN


def every_turn(snapshot, seen=None):
    """Yield each snapshot that moves other than trains lead to, once, and this one too."""
    seen = set() if seen is None else seen
    state = snapshot.state
    company = state.companies[state.to_move]
    looks = frozenset((hex, tile.name, shape_of(tile, turn).look) for hex, tile, turn in state.board.lays)
    turn = state.turn._replace(laid=frozenset(state.turn.laid))
    pieces = (state.board.tokens, state.board.closed, frozenset(state.markers), state.cubes)
    key = (looks, pieces, turn, frozenset(company.privates), company.flags, company.books)
    if key not in seen:
        seen.add(key)
        yield snapshot
        for move in snapshot.moves():
            if move.kind != "train":
                yield from every_turn(snapshot.after(move), seen)


def best_of_every_turn(snapshot, worth=bestrun.best_total):
    return max(worth(each.position()) for each in every_turn(snapshot))


def next_turn(snapshot):
    state = replace(snapshot.state.copy(), turn=START_OF_TURN)
    company = state.companies[state.to_move]
    company.books = company.books._replace(cash=None)
    return bestrun.Snapshot(state)


def carried_out(snapshot, moves):
    """Return the snapshot after the moves, each of which must be open at its point, and at that cost."""
    for move in moves:
        assert move in snapshot.moves()
        snapshot = snapshot.after(move)
    return snapshot
