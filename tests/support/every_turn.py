"""Every turn that a company could take, by trying each move of `Snapshot.moves` after each other."""

from dataclasses import replace

import bestrun
from bestrun.advice.prospects import Prospects
from bestrun.advice.turns import is_cube
from hexgrid.shape import shape_of
from titles.model.state import START_OF_TURN
from titles.rules.offers import legal_moves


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


def left_out(position, minds_rivals=False):
    """Return the legal lays and tokens that the planner has no option for."""
    title = position.title
    prospects = Prospects(position, 1, minds_rivals)
    known = set()
    for option in prospects.options:
        known.update((hex, tile.name, shape_of(tile, turn).look) for hex, tile, turn in option.lays)
        if option.move:
            known.add((option.move.kind, option.move.hex))

    def key(move):
        if move.kind == "token":
            return move.kind, move.hex
        return move.hex, move.tile, shape_of(title.tile(move.tile), move.rotation).look

    moves = [move for move in legal_moves(position) if move.kind in ("tile", "token")]
    return [move for move in moves if not is_cube(title, move) and key(move) not in known]
