"""These functions check that track runs where a run's legs say, and that none of it is used twice."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from hexgrid.board import Board
from hexgrid.placed import Hop, Junction, Place
from hexgrid.support import limits
from hexgrid.tile import gauges_meet
from routes.model.problem import Problem
from routes.model.run import IllegalRun, Route
from routes.model.train import BARRED_GAUGES

AMBIGUITY = limits.Limit("ways to read the legs of a run", 100_000)


class Trace(NamedTuple):
    """This is one way to run a leg. `uses` numbers the sides it crosses, from both hexes, and its paths."""

    hops: list[Hop]
    uses: set[int]


class Leg(NamedTuple):
    route: int  # its index among the routes
    traces: list[Trace]


def trace_legs(
    problem: Problem, routes: Sequence[Route], places: dict[int, list[Place]], names: list[str]
) -> list[Leg]:
    """Return every way to run each leg of each route, or raise `IllegalRun` if one has none."""
    legs = []
    for number, route in enumerate(routes):
        tracer = _Tracer(problem.board, route, problem.trains[route.train].gauge)
        for leg, (start, end) in enumerate(pairwise(places[route.train])):
            traces = tracer.trace(leg, start, end)
            if not traces:
                raise IllegalRun(f"{names[number]}: {tracer.complaint}")
            legs.append(Leg(number, traces))
    return legs


def read_legs(legs: list[Leg], names: list[str], taken: Collection[int] = ()) -> list[list[Hop]]:
    """Return each route's hops, with no track used twice and none that is `taken`, or raise `IllegalRun`."""
    chosen: dict[int, Trace] = {}
    for rivals in _overlapping_sets(legs):
        chosen |= zip(rivals, _combine([legs[leg] for leg in rivals], names, taken), strict=True)
    routes: list[list[Hop]] = [[] for _ in names]
    for number, leg in enumerate(legs):
        routes[leg.route] += chosen[number].hops
    return routes


def _overlapping_sets(legs: list[Leg]) -> list[list[int]]:
    """Group the legs in sets that cannot touch each other, so that their choices add and do not multiply."""
    sets: list[tuple[list[int], set[int]]] = []
    for number, leg in enumerate(legs):
        members = [number]
        track = set[int]().union(*[trace.uses for trace in leg.traces])
        for other in [other for other in sets if not track.isdisjoint(other[1])]:
            sets.remove(other)
            members += other[0]
            track |= other[1]
        sets.append((sorted(members), track))
    return [members for members, _ in sets]


def _combine(legs: list[Leg], names: list[str], taken: Collection[int]) -> list[Trace]:
    """Backtrack over one trace per leg."""
    chosen: list[Trace] = []
    used: set[int] = set()
    untried = [iter(legs[0].traces)]
    clash = ""
    tries = 0
    while untried:
        trace = next(untried[-1], None)
        if trace is None:
            untried.pop()
            if chosen:
                used -= chosen.pop().uses
            tries += 1
            AMBIGUITY.check(tries)
        elif not used.isdisjoint(trace.uses):
            clash = clash or _describe_clash(legs, chosen, trace, names)
        elif trace.uses.isdisjoint(taken):
            chosen.append(trace)
            if len(chosen) == len(legs):
                return chosen
            used |= trace.uses
            untried.append(iter(legs[len(chosen)].traces))
    raise IllegalRun(clash or "another route has taken its track")


def _describe_clash(legs: list[Leg], chosen: list[Trace], trace: Trace, names: list[str]) -> str:
    leg, other = next((leg, other) for leg, other in enumerate(chosen) if other.uses & trace.uses)
    hop = next(hop for hop in trace.hops if {hop.side, hop.number} & other.uses)
    where = f"between {hop.hex} and {hop.next_hex}" if hop.next_hex else f"in {hop.hex}"
    first = names[legs[leg].route]
    second = names[legs[len(chosen)].route]
    who = f"{first} twice uses" if first == second else f"{first} and {second} both use"
    return f"{who} the track {where}; track may be used only once"


def _fits(hop: Hop, onward: str | None, end: Place) -> bool:
    """Return whether the hop keeps to the leg, whose next hex is `onward`."""
    if hop.node is None:
        return onward is not None and hop.next_hex == onward
    return onward is None or hop.node is not end


class _Tracer:
    """This follows one route's legs hex by hex, and keeps the complaint of the try that got furthest."""

    def __init__(self, board: Board, route: Route, gauge: str) -> None:
        self.board = board
        self.route = route
        self.gauge = gauge
        self.barred = BARRED_GAUGES[gauge]
        self.complaint = ""
        self._furthest = (-1, 0)

    def trace(self, leg: int, start: Place, end: Place) -> list[Trace]:
        hexes = self.route.legs[leg]
        meant = self.route.paths
        self._furthest = (-1, 0)
        traces = []
        tries: list[tuple[int, list[Hop], Trace]] = [(0, start.exits, Trace([], set()))]
        for at, ways, so_far in tries:
            onward = hexes[at + 1] if at + 1 < len(hexes) else None
            fitting = [hop for hop in ways if (not meant or hop.number in meant) and _fits(hop, onward, end)]
            if not fitting:
                self._object(at, 0, self._no_way(hexes, at, end))
            for hop in fitting:
                trace = so_far if len(fitting) == 1 else Trace(so_far.hops[:], set(so_far.uses))
                if objection := self._objection(leg, hop, trace, end):
                    self._object(at, 1, objection)
                    continue
                trace.hops.append(hop)
                trace.uses.add(hop.number)
                if hop.node is end:
                    traces.append(trace)
                elif going := self._go(at, hop, trace):
                    tries.append(going)
            if len(fitting) > 1:
                AMBIGUITY.check(len(tries))
        return traces

    def _go(self, at: int, hop: Hop, trace: Trace) -> tuple[int, list[Hop], Trace] | None:
        if isinstance(hop.node, Junction):
            return at, [way for way in hop.node.exits if way.number != hop.number], trace
        if not hop.next_hex or not (inlet := self.board.tiles[hop.next_hex].inlets[hop.crossing]):
            self._object(at, 1, f"the track from {hop.hex} meets none in {hop.next_hex or 'the next hex'}")
            return None
        trace.uses.update((hop.side, inlet.side))
        return at + 1, inlet.hops, trace

    def _objection(self, leg: int, hop: Hop, trace: Trace, end: Place) -> str | None:
        before = trace.hops[-1] if trace.hops else None
        if hop.gauge & self.barred:
            return f"the track in {hop.hex} is not {self.gauge} gauge, which this train needs"
        if before and before.node is None and not gauges_meet(before.gauge, hop.gauge):
            return f"broad and narrow gauge do not join between {before.hex} and {hop.hex}"
        if hop.number in trace.uses or hop.side in trace.uses:
            return f"it uses the track in {hop.hex} twice; track may be used only once"
        if hop.terminal:
            is_last = leg + 1 == len(self.route.legs) and hop.node is end
            if (leg or before) and not is_last:
                return f"the track in {hop.hex} is terminal, and may only begin or end a route"
        if hop.node is None or hop.node is end:
            return None
        if isinstance(hop.node, Place):
            return f"it runs through the {hop.node.kind} in {hop.hex}, and no stop may be left out"
        if any(earlier.node is hop.node for earlier in trace.hops):
            return f"one leg crosses the junction in {hop.hex} twice"
        return None

    def _no_way(self, hexes: tuple[str, ...], at: int, end: Place) -> str:
        origin = f"from {hexes[at - 1]} through {hexes[at]}" if at else f"from the stop in {hexes[at]}"
        goal = hexes[at + 1] if at + 1 < len(hexes) else f"its stop {end.index}"
        return f"no track runs {origin} to {goal} (a train may not reverse at a hex side)"

    def _object(self, at: int, weight: int, complaint: str) -> None:
        if (at, weight) > self._furthest:
            self._furthest = (at, weight)
            self.complaint = complaint
