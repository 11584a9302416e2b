"""This module makes the position in which a company next runs, once it has bought a train."""

from itertools import combinations

from routes import solver
from routes.clock import Clock
from titles.model.move import Move
from titles.model.position import Position
from titles.rules import moves, trains


def after_buying(position: Position, move: Move, clock: Clock = solver.NO_LIMIT) -> Position:
    """Return the position after a purchase. A company over the new limit keeps the trains that earn most."""
    state = moves.after(position.state, move)
    if position.company not in state.companies:  # the new phase has closed it
        return position.with_trains([]).with_phase(state.phase)
    company = state.companies[position.company]
    trains.end_rest(company)
    choices = []
    for discards in combinations(trains.counted(state, company), max(-trains.room(state, company), 0)):
        kept = list(company.trains)
        for card in discards:
            kept.remove(card)
        choice = state.copy()
        choice.companies[company.id].trains = tuple(kept)
        choices.append(Position.of(choice))
    if len(choices) == 1:
        return choices[0]
    return max(choices, key=lambda choice: solver.best_total(choice.problem(), clock=clock))
