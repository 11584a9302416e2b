"""The track that fixed routes take. Where their hexes fit several, that is settled only if it matters."""

from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple, Self

from hexgrid.board import Board
from hexgrid.placed import Hop, Place
from hexgrid.tracing.stretch import stretch_from
from routes.model.problem import Problem
from routes.model.run import IllegalRun, Route
from routes.referee import runs as referee
from routes.referee.hops import Course
from routes.referee.track import Leg, Trace, read_legs, trace_legs


class FixedTrack(NamedTuple):
    trains: tuple[int, ...] = ()
    legs: tuple[Leg, ...] = ()
    """With the traces that are still allowed."""
    first_stops: tuple[Place, ...] = ()

    @classmethod
    def of(cls, problem: Problem, routes: Sequence[Route]) -> Self:
        """For routes of one class of train that are known to be legal."""
        places = referee.stops_of(problem, routes)
        legs = _settled(problem.board, trace_legs(problem, routes, places, [""] * len(routes)))
        return cls(tuple(route.train for route in routes), legs, tuple(stops[0] for stops in places))

    @property
    def closed(self) -> list[Hop]:
        """The hops whose track is used however the rest is settled."""
        closed = []
        for _, (first, *others) in self.legs:
            closed += [hop for hop in first.hops if all(hop.number in other.uses for other in others)]
        return closed

    def beside(self, taken: Collection[int]) -> dict[int, Course] | None:
        """The routes by train, clear of these paths and sides, if they can be."""
        try:
            routes = read_legs(list(self.legs), [""] * len(self.trains), taken)
        except IllegalRun:
            return None
        return {
            train: hops or stop
            for train, hops, stop in zip(self.trains, routes, self.first_stops, strict=True)
        }

    def narrowed(self, board: Board, taken: Collection[int]) -> list[Self]:
        """Each way to settle one leg, for choice one that wants some of this track."""
        unsettled = [number for number, leg in enumerate(self.legs) if len(leg.traces) > 1]
        number = max(
            unsettled,
            key=lambda each: any(not trace.uses.isdisjoint(taken) for trace in self.legs[each].traces),
        )
        before, (route, traces), after = self.legs[:number], self.legs[number], self.legs[number + 1 :]
        ways = [self._replace(legs=(*before, Leg(route, [trace]), *after)) for trace in traces]
        return [way._replace(legs=_settled(board, way.legs)) for way in ways if way.beside(()) is not None]


def _settled(board: Board, legs: Sequence[Leg]) -> tuple[Leg, ...]:
    """Drop the traces that a settled leg rules out, and settle each leg whose traces are all alike."""
    used = set[int]().union(*[traces[0].uses for _, traces in legs if len(traces) == 1])
    settled = []
    for route, traces in legs:
        free = traces if len(traces) == 1 else [trace for trace in traces if used.isdisjoint(trace.uses)]
        if len(free) == 1 or len({_likeness(board, trace) for trace in free}) == 1:
            free = free[:1]
            used |= free[0].uses
        settled.append(Leg(route, free))
    return tuple(settled)


def _likeness(board: Board, trace: Trace) -> Hashable:
    """Parallel tracks with no fork, and of the same kind, can stand in for each other."""
    if stretch_from(board, trace.hops[0]).hops != trace.hops:
        return id(trace)
    return tuple((hop.gauge, hop.terminal) for hop in trace.hops)
