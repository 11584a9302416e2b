"""This module gathers the table's warnings: a position's slips, and pieces beyond what the game has."""

from collections.abc import Iterator

from bestrun.slips.impossible import impossibilities
from bestrun.slips.slip import Slip
from bestrun.slips.warning import slips
from bestrun.table.step import Step
from routes.clock import Clock
from titles.model.position import Position
from titles.rules import editing, trains


def alarms(step: Step, position: Position, clock: Clock) -> list[Slip]:
    if step.is_as_played:
        return []
    found = [*_excesses(position), *slips(position, clock)]
    return [slip for slip in found if slip.words not in step.dismissed]


def plain_alarms(position: Position) -> list[Slip]:
    """Return those that take no solving to find."""
    return [*_excesses(position), *impossibilities(position)]


def _excesses(position: Position) -> Iterator[Slip]:
    state = position.source
    board = state.board
    for id, company in state.companies.items():
        if trains.room(state, company) < 0:
            yield Slip(f"{id} is over its limit of {trains.limit(state, id)} trains in phase {state.phase}")
    for id in dict.fromkeys(token.company for token in board.tokens if token.company):
        if excess := editing.excess_tokens(state, id):
            hexes = [token.hex for token in state.tokens_of(id)]
            for hex in hexes:
                yield Slip(f"{id} has tokens on {', '.join(hexes)}, which is {excess} more than it owns", hex)
    for hex, city, _, _ in board.slots:
        if editing.is_overfull(state, board.city(hex, city)):
            yield Slip(f"{board.describe(hex)} has more tokens than slots", hex)
    for hex, marker, _ in position.markers:
        if hex not in editing.marker_hexes(state.title, marker):
            yield Slip(f"{board.describe(hex)} cannot take the {marker} marker", hex)
