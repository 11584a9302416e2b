"""May this train call at these stops?"""

from collections.abc import Callable, Hashable, Iterable
from typing import assert_never

from hexgrid.board import Board
from hexgrid.errors import BadInput
from hexgrid.placed import Place
from routes.model.problem import Problem
from routes.model.rules import (
    AtMostOne,
    CrossingBonus,
    Forbid,
    NeedsToken,
    OnePerHex,
    Require,
    RouteBonus,
    Rule,
    StopBonus,
    Subsidy,
)
from routes.model.run import IllegalRun, Route
from routes.model.train import Train


def find_places(board: Board, route: Route) -> list[Place]:
    """The route's stops, once its shape is known to be sound."""
    places = []
    for hex, index in route.stops:
        there = board.tiles[board.map.hex(hex).id].places
        if not 0 <= index < len(there):
            raise IllegalRun(
                f"{board.describe(hex)} has no stop {index}; it has {len(there)}, counted from 0"
            )
        places.append(there[index])
    if len(places) < 2:
        raise IllegalRun("a route needs at least two stops")
    if len(route.legs) != len(places) - 1:
        raise BadInput(f"{len(places)} stops take {len(places) - 1} legs, not {len(route.legs)}")
    for leg, start, end in zip(route.legs, places, places[1:], strict=False):
        if not leg or leg[0] != start.hex or leg[-1] != end.hex:
            raise IllegalRun(f"the leg from {start.hex} to {end.hex} must begin and end with those hexes")
    if len(set(places)) < len(places):
        again = next(place for place in places if places.count(place) > 1)
        raise IllegalRun(f"it visits {board.describe(again.hex)} twice; a stop is visited only once")
    return places


def check_stops(problem: Problem, train: Train, places: list[Place]) -> None:
    board = problem.board
    if grounding := problem.grounding(train):
        raise IllegalRun(f"it may not run: {grounding}")
    for place in places[1:-1]:
        if board.blocks(place, problem.company):
            why = "an off-board" if place.city is None else "closed" if place.hex in board.closed else "full"
            raise IllegalRun(
                f"it runs through {board.describe(place.hex)}, which is {why}, so blocks the way"
            )
    _check_length(train, places)
    _check_apart(
        board, [place for place in places if place.groups], lambda place: place.groups, "one stop of a group"
    )
    for rule in train.rules:
        _check_rule(problem, rule, places)


def _check_length(train: Train, places: list[Place]) -> None:
    length = sum([place.stop.visit_cost for place in places])
    if length > train.length:
        raise IllegalRun(f"too long: its stops count {length}, and the train makes at most {train.length}")
    large = sum([place.stop.visit_cost for place in places if place.kind not in train.small])
    if large > train.stops:
        raise IllegalRun(
            f"too long: its large stops count {large}, and the train makes at most {train.stops}"
        )


def _check_rule(problem: Problem, rule: Rule, places: list[Place]) -> None:
    match rule:
        case OnePerHex():
            counted = [place for place in places if place.hex not in rule.exempt]
            if len({place.hex for place in counted}) < len(counted):
                _check_apart(problem.board, counted, lambda place: (place.hex,), rule.name)
        case Forbid():
            _check_visits(problem, rule, places, most=0)
        case AtMostOne():
            _check_visits(problem, rule, places, most=1)
        case NeedsToken():
            pass  # it speaks of the train, not the route: see `Problem.grounding`
        case Require() | Subsidy() | StopBonus() | CrossingBonus() | RouteBonus():
            pass  # they depend on which stops are paid: see `takings`
        case _:
            assert_never(rule)


def _check_visits(problem: Problem, rule: Forbid | AtMostOne, places: list[Place], most: int) -> None:
    board = problem.board
    visited = rule.stops.among(places, board.homes(problem.company) if rule.stops.tokened else ())
    if len(visited) > most:
        names = " and ".join(board.describe(place.hex) for place in visited)
        raise IllegalRun(f"it stops at {names}, against the rule: {rule.name}")


def _check_apart(
    board: Board, places: list[Place], sets_of: Callable[[Place], Iterable[Hashable]], rule: str
) -> None:
    first: dict[Hashable, Place] = {}
    for place in places:
        for name in sets_of(place):
            if first.setdefault(name, place) is not place:
                both = f"{board.describe(first[name].hex)} and {board.describe(place.hex)}"
                raise IllegalRun(f"it stops at both {both}, against the rule: {rule} ({name})")
