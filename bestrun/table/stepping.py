"""This module works out the step that a change leads to, and what to tell of it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from bestrun.table import changes
from bestrun.table.alarms import plain_alarms
from bestrun.table.step import Step
from titles.model.move import Move
from titles.model.position import Position
from titles.model.state import GameState
from titles.rules import drawing, editing, moves


def next_step(step: Step, position: Position, change: changes.StepChange) -> tuple[Step, str]:
    """Return the step after a change to the company's position, and any news of what else it did."""
    company = position.company
    step = step._replace(state=position.source, company=company)
    match change:
        case changes.Assume(key):
            return step.assuming(key), ""
        case changes.Dismiss():
            return _dismissing(step, change), ""
    if step.is_as_played:  # whatever looks odd in a game as it was played is really so
        step = step._replace(dismissed=tuple(alarm.words for alarm in plain_alarms(position)))
    step = step._replace(is_edited=True)
    match change:
        case changes.Draw(hexes):
            return _drawn(step, [position.title.hex(hex) for hex in hexes])
        case changes.CarryOut():
            return step._replace(state=after_plan(position, change.moves)), ""
        case changes.Lay(hex) | changes.Lift(hex):
            step = step._replace(drawn={each: ways for each, ways in step.drawn.items() if each != hex})
    state = _edited(step, change)
    is_removal = isinstance(change, changes.SetTrain | changes.Switch) and not change.there
    is_option = isinstance(change, changes.Switch) and change.kind == "options"
    if is_removal and not is_option:
        return step._replace(state=state), ""
    return step._replace(state=state), _losses(step.state, state)


def after_plan(position: Position, plan: Sequence[dict[str, Any]]) -> GameState:
    """Return the game once the company has made and paid for these moves, in its turn."""
    state = position.source
    if state.to_move != position.company:
        state = editing.edited(state, lambda each: editing.begin_turn(each, position.company))
    for move in plan:
        state = moves.after(state, Move.from_dict(move))
    return state


def _edited(step: Step, edit: changes.Edit) -> GameState:
    def make(state: GameState) -> None:
        edit.make(state, step.company)
        if state.to_move and state.to_move not in state.companies:  # a new phase has closed it
            state.to_move = None
            editing.begin_turn(state, next(iter(state.companies), step.company))

    return editing.edited(step.state, make)


def _dismissing(step: Step, change: changes.Dismiss) -> Step:
    state = step.state.plain_copy()
    if change.hex:
        state.checked |= {state.title.hex(change.hex)}
    return step._replace(state=state, dismissed=(*step.dismissed, change.words))


def _drawn(step: Step, line: list[str]) -> tuple[Step, str]:
    asked: dict[str, list[drawing.Way]] = {}
    for hex, way in drawing.ways_along(step.state.board, line):
        asked.setdefault(hex, []).append(way)
    missed = []
    for hex, ways in asked.items():
        placed = step.state.board.tiles[hex]
        if hex in step.drawn:
            ways += map(frozenset, step.drawn[hex])
        elif placed is not step.state.board.map.printed[hex]:
            ways += drawing.ways_of(placed)
        if not drawing.has_ways(placed, ways):
            new = drawing.plainest(step.position(step.company), hex, ways)
            if new is None:
                missed.append(hex)
                continue
            step = step._replace(state=_edited(step, changes.Lay(hex, new.tile.name, new.rotation)))
        step = step._replace(drawn=step.drawn | {hex: sorted(map(sorted, set(ways)))})
    if missed:
        return step, f"No tile has that track on {', '.join(missed)}."
    return step, ""


def _losses(before: GameState, after: GameState) -> str:
    """Say what companies have lost that no other has gained, as when trains rust."""
    kept = {private for company in after.companies.values() for private in company.privates}
    sentences = []
    for id, company in before.companies.items():
        if id not in after.companies:
            sentences.append(f"{id} has closed.")
            continue
        trains = Counter(card.name for card in company.trains)
        trains.subtract(card.name for card in after.companies[id].trains)
        lost = [f"a {name}-train" for name in trains.elements()]
        lost += [private for private in company.privates if private not in kept]
        if lost:
            sentences.append(f"{id} has lost {', '.join(lost)}.")
    return " ".join(sentences)
