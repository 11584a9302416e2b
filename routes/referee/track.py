"""Does track run where the legs say, and is none of it used twice?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hexgrid import limits
from hexgrid.board import Board
from hexgrid.placed import Hop, Junction, Place
from hexgrid.tile import gauges_meet
from routes.model.problem import Problem
from routes.model.run import IllegalRun, Route
from routes.model.train import BARRED_GAUGES

AMBIGUITY = limits.Limit("ways to read the legs of a run", 100_000)


class Reading(NamedTuple):
    """The hops that each route takes, and the numbers of all the sides and paths that they use."""

    routes: list[list[Hop]]
    used: frozenset[int]


@dataclass(slots=True)
class _Trace:
    """One way to run a leg. `uses` numbers the sides it crosses, from both hexes, and its paths."""

    hops: list[Hop]
    uses: set[int]


def read_track(
    problem: Problem, routes: Sequence[Route], places: list[list[Place]], names: list[str]
) -> Iterator[Reading]:
    """Yields each legal reading, or raises `IllegalRun` if there is none."""
    choices: list[tuple[int, list[_Trace]]] = []
    for number, (route, stops) in enumerate(zip(routes, places, strict=True)):
        tracer = _Tracer(problem.board, route, problem.trains[route.train].gauge)
        for leg in range(len(route.legs)):
            traces = tracer.trace(leg, stops[leg], stops[leg + 1])
            if not traces:
                raise IllegalRun(f"{names[number]}: {tracer.complaint}")
            choices.append((number, traces))
    return _combine(choices, names)


def _combine(choices: list[tuple[int, list[_Trace]]], names: list[str]) -> Iterator[Reading]:
    """Backtrack over one trace per leg."""
    chosen: list[_Trace] = []
    used: set[int] = set()
    untried = [iter(choices[0][1])] if choices else []
    clash, found, tries = "", not choices, 0
    if not choices:
        yield Reading([], frozenset())
    while untried:
        trace = next(untried[-1], None)
        if trace is None:
            untried.pop()
            used -= chosen.pop().uses if chosen else set()
            tries += 1
            AMBIGUITY.check(tries)
        elif not used.isdisjoint(trace.uses):
            clash = clash or _describe_clash(choices, chosen, trace, names)
        elif len(chosen) + 1 < len(choices):
            chosen.append(trace)
            used |= trace.uses
            untried.append(iter(choices[len(chosen)][1]))
        else:
            found = True
            routes: list[list[Hop]] = [[] for _ in names]
            for (number, _), each in zip(choices, [*chosen, trace], strict=True):
                routes[number] += each.hops
            yield Reading(routes, frozenset(used | trace.uses))
    if not found:
        raise IllegalRun(clash)


def _describe_clash(
    choices: list[tuple[int, list[_Trace]]], chosen: list[_Trace], trace: _Trace, names: list[str]
) -> str:
    leg, other = next((leg, other) for leg, other in enumerate(chosen) if other.uses & trace.uses)
    hop = next(hop for hop in trace.hops if {hop.side, hop.number} & other.uses)
    where = f"between {hop.hex} and {hop.next_hex}" if hop.next_hex else f"in {hop.hex}"
    first, second = names[choices[leg][0]], names[choices[len(chosen)][0]]
    who = f"{first} twice uses" if first == second else f"{first} and {second} both use"
    return f"{who} the track {where}; track may be used only once"


def _fits(hop: Hop, onward: str | None, end: Place) -> bool:
    """Whether the hop keeps to the leg, whose next hex is `onward`."""
    if hop.node is None:
        return onward is not None and hop.next_hex == onward
    return onward is None or hop.node is not end


class _Tracer:
    """Follows the legs of one route hex by hex, and keeps the complaint of the try that got furthest."""

    def __init__(self, board: Board, route: Route, gauge: str) -> None:
        self.board, self.route, self.gauge = board, route, gauge
        self.barred = BARRED_GAUGES[gauge]
        self.complaint, self._furthest = "", (-1, 0)

    def trace(self, leg: int, start: Place, end: Place) -> list[_Trace]:
        hexes, meant = self.route.legs[leg], self.route.paths
        self._furthest = (-1, 0)
        traces = []
        tries: list[tuple[int, list[Hop], _Trace]] = [(0, start.exits, _Trace([], set()))]
        for at, ways, so_far in tries:
            onward = hexes[at + 1] if at + 1 < len(hexes) else None
            fitting = [hop for hop in ways if (not meant or hop.number in meant) and _fits(hop, onward, end)]
            if not fitting:
                self._object(at, 0, self._no_way(hexes, at, end))
            for hop in fitting:
                trace = so_far if len(fitting) == 1 else _Trace(so_far.hops[:], set(so_far.uses))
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

    def _go(self, at: int, hop: Hop, trace: _Trace) -> tuple[int, list[Hop], _Trace] | None:
        if isinstance(hop.node, Junction):
            return at, [way for way in hop.node.exits if way.number != hop.number], trace
        inlet = self.board.tiles[hop.next_hex].inlets[hop.crossing] if hop.next_hex else None
        if inlet is None:
            self._object(at, 1, f"the track from {hop.hex} meets none in {hop.next_hex or 'the next hex'}")
            return None
        trace.uses.update((hop.side, inlet.side))
        return at + 1, inlet.hops, trace

    def _objection(self, leg: int, hop: Hop, trace: _Trace, end: Place) -> str | None:
        before = trace.hops[-1] if trace.hops else None
        if hop.gauge & self.barred:
            return f"the track in {hop.hex} is not {self.gauge} gauge, which this train needs"
        if before and before.node is None and not gauges_meet(before.gauge, hop.gauge):
            return f"broad and narrow gauge do not join between {before.hex} and {hop.hex}"
        if hop.number in trace.uses or hop.side in trace.uses:
            return f"it uses the track in {hop.hex} twice; track may be used only once"
        if hop.terminal:
            first, last = leg == 0 and not before, leg + 1 == len(self.route.legs) and hop.node is end
            if not (first or last):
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
            self._furthest, self.complaint = (at, weight), complaint
