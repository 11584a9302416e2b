"""Does track run where the legs say, and is none of it used twice?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hexgrid import limits
from hexgrid.board import Board
from hexgrid.placed import Junction, Place, Step
from hexgrid.tile import gauges_meet
from routes.problem import Problem
from routes.run import IllegalRun, Route
from routes.train import BARRED_GAUGES

AMBIGUITY = limits.Limit("ways to read the legs of a run", 100_000)


class Reading(NamedTuple):
    """The steps that each route takes, and the numbers of all the sides and paths that they use."""

    routes: list[list[Step]]
    used: frozenset[int]


@dataclass(slots=True)
class _Trace:
    """One way to run a leg. `uses` numbers the sides it crosses, from both hexes, and its paths."""

    steps: list[Step]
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
            routes: list[list[Step]] = [[] for _ in names]
            for (number, _), each in zip(choices, [*chosen, trace], strict=True):
                routes[number] += each.steps
            yield Reading(routes, frozenset(used | trace.uses))
    if not found:
        raise IllegalRun(clash)


def _describe_clash(
    choices: list[tuple[int, list[_Trace]]], chosen: list[_Trace], trace: _Trace, names: list[str]
) -> str:
    leg, other = next((leg, other) for leg, other in enumerate(chosen) if other.uses & trace.uses)
    step = next(step for step in trace.steps if {step.side, step.number} & other.uses)
    where = f"between {step.hex} and {step.next_hex}" if step.next_hex else f"in {step.hex}"
    first, second = names[choices[leg][0]], names[choices[len(chosen)][0]]
    who = f"{first} twice uses" if first == second else f"{first} and {second} both use"
    return f"{who} the track {where}; track may be used only once"


def _fits(step: Step, onward: str | None, end: Place) -> bool:
    """Whether the step keeps to the leg, whose next hex is `onward`."""
    if step.node is None:
        return onward is not None and step.next_hex == onward
    return onward is None or step.node is not end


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
        tries: list[tuple[int, list[Step], _Trace]] = [(0, start.exits, _Trace([], set()))]
        for at, ways, so_far in tries:
            onward = hexes[at + 1] if at + 1 < len(hexes) else None
            fitting = [
                step for step in ways if (not meant or step.number in meant) and _fits(step, onward, end)
            ]
            if not fitting:
                self._object(at, 0, self._no_way(hexes, at, end))
            for step in fitting:
                trace = so_far if len(fitting) == 1 else _Trace(so_far.steps[:], set(so_far.uses))
                if objection := self._objection(leg, step, trace, end):
                    self._object(at, 1, objection)
                    continue
                trace.steps.append(step)
                trace.uses.add(step.number)
                if step.node is end:
                    traces.append(trace)
                elif going := self._go(at, step, trace):
                    tries.append(going)
            if len(fitting) > 1:
                AMBIGUITY.check(len(tries))
        return traces

    def _go(self, at: int, step: Step, trace: _Trace) -> tuple[int, list[Step], _Trace] | None:
        if isinstance(step.node, Junction):
            return at, [way for way in step.node.exits if way.number != step.number], trace
        entry = self.board.tiles[step.next_hex].entries[step.crossing] if step.next_hex else None
        if entry is None:
            self._object(at, 1, f"the track from {step.hex} meets none in {step.next_hex or 'the next hex'}")
            return None
        trace.uses.update((step.side, entry.side))
        return at + 1, entry.steps, trace

    def _objection(self, leg: int, step: Step, trace: _Trace, end: Place) -> str | None:
        before = trace.steps[-1] if trace.steps else None
        if step.gauge & self.barred:
            return f"the track in {step.hex} is not {self.gauge} gauge, which this train needs"
        if before and before.node is None and not gauges_meet(before.gauge, step.gauge):
            return f"broad and narrow gauge do not join between {before.hex} and {step.hex}"
        if step.number in trace.uses or step.side in trace.uses:
            return f"it uses the track in {step.hex} twice; track may be used only once"
        if step.terminal:
            first, last = leg == 0 and not before, leg + 1 == len(self.route.legs) and step.node is end
            if not (first or last):
                return f"the track in {step.hex} is terminal, and may only begin or end a route"
        if step.node is None or step.node is end:
            return None
        if isinstance(step.node, Place):
            return f"it runs through the {step.node.kind} in {step.hex}, and no stop may be left out"
        if any(earlier.node is step.node for earlier in trace.steps):
            return f"one leg crosses the junction in {step.hex} twice"
        return None

    def _no_way(self, hexes: tuple[str, ...], at: int, end: Place) -> str:
        origin = f"from {hexes[at - 1]} through {hexes[at]}" if at else f"from the stop in {hexes[at]}"
        goal = hexes[at + 1] if at + 1 < len(hexes) else f"its stop {end.index}"
        return f"no track runs {origin} to {goal} (a train may not reverse at a hex side)"

    def _object(self, at: int, weight: int, complaint: str) -> None:
        if (at, weight) > self._furthest:
            self._furthest, self.complaint = (at, weight), complaint
