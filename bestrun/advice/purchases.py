"""This module makes the position in which a company next runs, once it has bought a train."""

from itertools import combinations

from routes import solver
from routes.clock import Clock
from titles.model.move import Move
from titles.model.position import Position
from titles.model.state import GameState
from titles.rules import moves, trains
from titles.rules.offers import train_moves
from titles.rules.succession import succession_of
from titles.timeline import position_in


def after_buying(position: Position, move: Move, clock: Clock = solver.NO_LIMIT) -> Position:
    """Return the position after a purchase."""
    state = moves.after(position.state, move)
    if position.company not in state.companies:  # the new phase has closed it
        return position.with_trains([]).with_phase(state.phase)
    return within_limit(state, position.company, clock)


def within_limit(state: GameState, id: str, clock: Clock = solver.NO_LIMIT) -> Position:
    """Return the company's position for its next run. If it must discard, it keeps those that earn most."""
    state = state.copy()
    company = state.companies[id]
    trains.end_rest(company)
    choices = []
    for discards in combinations(trains.counted(state, company), max(-trains.room(state, company), 0)):
        kept = list(company.trains)
        for card in discards:
            kept.remove(card)
        choice = state.copy()
        choice.companies[company.id].trains = tuple(kept)
        choices.append(position_in(choice, id))
    if len(choices) == 1:
        return choices[0]
    return max(choices, key=lambda choice: solver.best_total(choice.problem(), clock=clock))


def for_next_run(position: Position) -> Position:
    """Return the position with the trains that the company will have at the run after this turn's."""
    state = position.state
    company = state.companies[position.company]
    if not state.turn.has_run:
        trains.finish_run(state, company)
    trains.end_rest(company)
    return Position.of(state)


def supposing(position: Position, train: str) -> Position:
    """Return the position of a company with no train as if it ran this one, which it lacks as it builds."""
    state = position.with_trains([train]).state
    state.turn = state.turn._replace(is_trainless=True)
    return Position.of(state)


def first_train(position: Position) -> str | None:
    """Return the cheapest train on sale that the company may run, on the track at its home."""
    areas = succession_of(position.title, position.phase).areas
    hexes = {position.company_facts.home, *[home.hex for home in position.board.homes(position.company)]}
    gauges = {areas[hex].gauge for hex in hexes if hex}

    def rank(offer: Move) -> tuple[bool, int]:
        problem = position.with_trains([offer.train or ""]).problem()
        (train,) = problem.trains
        is_wrong_gauge = train.gauge != "any" and None not in gauges and train.gauge not in gauges
        return is_wrong_gauge or bool(problem.idling_rule(train)), offer.cost

    offers = train_moves(position.state)
    return min(offers, key=rank).train if offers else None
