"""These functions check that a train may call at a route's stops."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import assert_never

from hexgrid.board import Board
from hexgrid.coordinates import opposite
from hexgrid.placed import Place
from hexgrid.support.errors import BadInput
from hexgrid.tile import BOTH_GAUGES, BROAD, DUAL, NARROW
from routes.model import rules
from routes.model.kinds import RulesByKind, by_kind
from routes.model.problem import Problem
from routes.model.rules import IfVisits, Rule
from routes.model.run import IllegalRun, Route
from routes.model.run_rules import FreeEdge
from routes.model.stops import among_any
from routes.model.train import Train
from routes.referee.hops import Journey

TOO_FEW = "a route needs at least two stops"
_HEX = attrgetter("hex")
_GROUPS = attrgetter("groups")
_VISIT_COST = attrgetter("stop.visit_cost")


def find_places(board: Board, route: Route) -> list[Place]:
    """Check that the route's shape is sound, and return its stops."""
    places = []
    for hex, index in route.stops:
        there = board.tiles[board.map.hex(hex).id].places
        if not 0 <= index < len(there):
            where = board.describe(hex)
            raise IllegalRun(f"{where} has no stop {index}; it has {len(there)}, counted from 0")
        places.append(there[index])
    if not places:
        raise IllegalRun(TOO_FEW)
    if len(route.legs) != len(places) - 1:
        raise BadInput(f"{len(places)} stops take {len(places) - 1} legs, not {len(route.legs)}")
    for leg, start, end in zip(route.legs, places, places[1:], strict=False):
        if not leg or leg[0] != start.hex or leg[-1] != end.hex:
            raise IllegalRun(f"the leg from {start.hex} to {end.hex} must begin and end with those hexes")
    if len(set(places)) < len(places):
        again = next(place for place in places if places.count(place) > 1)
        raise IllegalRun(f"it visits {board.describe(again.hex)} twice; a stop is visited only once")
    return places


def in_force(problem: Problem, stated: Sequence[Rule], places: list[Place]) -> tuple[Rule, ...]:
    """Return the rules that hold for a route with these stops."""
    found: list[Rule] = []
    for rule in stated:
        if isinstance(rule, IfVisits):
            visited = rule.stops.among(places, problem.homes)
            is_met = places[0] in visited and places[-1] in visited if rule.both_ends else bool(visited)
            found += in_force(problem, rule.then if is_met else rule.otherwise, places)
        else:
            found.append(rule)
    return tuple(found)


def keeps(problem: Problem, restrictions: Sequence[Rule], places: list[Place]) -> bool:
    try:
        for rule in by_kind(in_force(problem, restrictions, places)).restrictions:
            _check_restriction(problem, rule, places)
    except IllegalRun:
        return False
    return True


def check_stops(problem: Problem, train: Train, active: RulesByKind, journey: Journey) -> None:
    """Raise `IllegalRun` if the route breaks a rule. `active` are the train's rules that are in force."""
    board = problem.board
    places = journey.places
    if len(places) < 2 and not train.local:
        raise IllegalRun(TOO_FEW)
    if not places[0].exits:
        raise IllegalRun(f"its stop in {board.describe(places[0].hex)} has no track, which a route needs")
    if idling_rule := problem.idling_rule(train):
        raise IllegalRun(f"it may not run: {idling_rule}")
    blocked = blocked_on(problem, places)
    may_pass = train.skips or train.passes
    if blocked and may_pass and blocked[0].kind == "city" and blocked[0].hex not in board.closed:
        del blocked[0]
    if blocked:
        what = f"{board.describe(blocked[0].hex)}, which is {_why_blocked(board, blocked[0])}"
        raise IllegalRun(f"it runs through {what}, so blocks the way")
    _check_length(train, places)
    if board.map.gauge_changes:
        _check_gauge_changes(board, train, journey)
    if train.hexes is not None:
        _check_distance(train, train.hexes + len(free_edges(problem, journey)), journey)
    if len(grouped := list(filter(_GROUPS, places))) > 1:
        _check_apart(board, grouped, _GROUPS, "one stop of a group")
    _check_rules(problem, active, journey)


def _check_rules(problem: Problem, active: RulesByKind, journey: Journey) -> None:
    for rule in active.restrictions:
        _check_restriction(problem, rule, journey.places)
    for no_return in active.no_returns:
        _check_no_return(problem.board, [hex for leg in journey.legs for hex in leg], no_return)


def blocked_on(problem: Problem, places: list[Place]) -> list[Place]:
    """Return the blocked stops that a route runs through."""
    return [place for place in places[1:-1] if problem.board.blocks(place, problem.company)]


def _why_blocked(board: Board, place: Place) -> str:
    if place.city is None:
        return "an off-board"
    return "closed" if place.hex in board.closed else "full"


def _too_long(what: str, count: int, allowed: str) -> IllegalRun:
    return IllegalRun(f"too long: {what} count {count}, and the train makes {allowed}")


def length_of(places: list[Place]) -> int:
    return sum(map(_VISIT_COST, places))


def _check_length(train: Train, places: list[Place]) -> None:
    if train.free_hexes:
        places = [place for place in places if place.hex not in train.free_hexes]
    length = length_of(places)
    if length <= train.stops and not train.large_ends:
        return
    if length > (most := train.stops + train.small_stops):
        raise _too_long("its stops", length, f"at most {most}")
    large = length_of([place for place in places if place.kind not in train.small])
    if train.large_ends:
        large += sum([end.kind in train.small for end in (places[0], places[-1])])
        if large > train.stops:
            raise _too_long("its large stops and its ends", large, f"at most {train.stops}")
    if large > train.stops:
        raise _too_long("its large stops", large, f"at most {train.stops}")


def _check_gauge_changes(board: Board, train: Train, journey: Journey) -> None:
    length = length_of(journey.places)
    for hop in journey.hops:
        if hop.node is None:
            length += board.map.changes_gauge(hop.hex, opposite(hop.crossing[0]))
    if length > train.length:
        raise _too_long("its stops and gauge changes", length, f"at most {train.length}")


def free_edges(problem: Problem, journey: Journey) -> list[FreeEdge]:
    """Return the rules by which the route counts an edge less."""
    stated = [rule for rule in problem.run_rules if isinstance(rule, FreeEdge)]
    return [rule for rule in stated if any(hop.hex == rule.hex for hop in journey.hops)]


def _check_distance(train: Train, most: int, journey: Journey) -> None:
    if (distance := distance_of(train, journey)) > most:
        raise _too_long("the hex edges that it crosses", distance, str(most))


def distance_of(train: Train, journey: Journey) -> int:
    broad, narrow = train.gauge_costs or (1, 1)
    costs = {DUAL: 1, BROAD: broad, NARROW: narrow, BOTH_GAUGES: 1}
    distance = edges = gauges = 0
    for hop in journey.hops:
        gauges |= hop.gauge
        if gauges == BOTH_GAUGES and train.gauge_costs:
            raise IllegalRun(f"it changes gauge in {hop.hex}, and may do so only at a stop")
        if hop.node is None:
            edges += 1
        elif isinstance(hop.node, Place):
            distance += edges * costs[gauges]
            edges = gauges = 0
    return distance


def _check_restriction(problem: Problem, rule: rules.Restriction, places: list[Place]) -> None:
    board = problem.board
    match rule:
        case rules.OnePerHex():
            if len(set(map(_HEX, places))) < len(places):
                counted = [place for place in places if place.hex not in rule.exempt]
                _check_apart(board, counted, lambda place: (place.hex,), rule.name)
        case rules.Forbid() | rules.AtMostOne():
            visited = rule.stops.among(places, problem.homes)
            if len(visited) > (0 if isinstance(rule, rules.Forbid) else 1):
                names = " and ".join(board.describe(place.hex) for place in visited)
                raise IllegalRun(f"it stops at {names}, against the rule: {rule.name}")
        case rules.Require():
            count = len(rule.stops.among(places, problem.homes))
            _insist(count, "none of its stops meets", rule)
            _insist(count >= rule.count, f"fewer than {rule.count} of its stops meet", rule)
        case rules.LeastStops():
            _insist(len(places) >= rule.count, f"it has fewer than {rule.count} stops, against", rule)
        case rules.EndsAt():
            for end in (places[0], places[-1]):
                allowed = among_any(rule.sets, [end], problem.homes)
                _insist(allowed, f"it ends at {board.describe(end.hex)}, against", rule)
        case rules.Consecutive():
            _check_no_return(board, [place.hex for place in places], rule)
        case _:
            assert_never(rule)


def _check_no_return(board: Board, hexes: list[str], rule: Rule) -> None:
    stays = [hex for hex, _ in groupby(hexes)]
    if len(set(stays)) < len(stays):
        again = board.describe(max(stays, key=stays.count))
        raise IllegalRun(f"it comes back to {again}, against the rule: {rule.name}")


def _insist(condition: object, complaint: str, rule: Rule) -> None:
    if not condition:
        raise IllegalRun(f"{complaint} the rule: {rule.name}")


def _check_apart(
    board: Board, places: list[Place], sets_of: Callable[[Place], Iterable[Hashable]], rule: str
) -> None:
    first: dict[Hashable, Place] = {}
    for place in places:
        for name in sets_of(place):
            if first.setdefault(name, place) is not place:
                both = f"{board.describe(first[name].hex)} and {board.describe(place.hex)}"
                raise IllegalRun(f"it stops at both {both}, against the rule: {rule} ({name})")
