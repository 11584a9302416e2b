"""Fixed routes take this track. Where their hexes fit several, one is picked only if it matters."""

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
    legs: tuple[Leg, ...] = ()  # with the traces that are still allowed
    first_stops: tuple[Place, ...] = ()

    @classmethod
    def of(cls, problem: Problem, routes: Sequence[Route]) -> Self:
        """Trace routes of one class of train that are known to be legal."""
        places = referee.stops_of(problem, routes)
        legs = _decided(problem.board, trace_legs(problem, routes, places, [""] * len(routes)))
        return cls(tuple(places), legs, tuple(stops[0] for stops in places.values()))

    @property
    def closed(self) -> list[Hop]:
        """Return the hops whose track is used however the rest is decided."""
        closed = []
        for _, (first, *others) in self.legs:
            closed += [hop for hop in first.hops if all(hop.number in other.uses for other in others)]
        return closed

    def beside(self, taken: Collection[int]) -> dict[int, Course] | None:
        """Return the routes by train, clear of these paths and sides, if they can be."""
        try:
            routes = read_legs(list(self.legs), [""] * len(self.trains), taken)
        except IllegalRun:
            return None
        courses = [hops or stop for hops, stop in zip(routes, self.first_stops, strict=True)]
        return dict(zip(self.trains, courses, strict=True))

    def narrowed(self, board: Board, taken: Collection[int]) -> list[Self]:
        """Return each way to decide one leg, for choice one that wants some of this track."""
        undecided = [(number, leg) for number, leg in enumerate(self.legs) if len(leg.traces) > 1]
        at, leg = min(undecided, key=lambda each: all(way.uses.isdisjoint(taken) for way in each[1].traces))
        choices = [(*self.legs[:at], Leg(leg.route, [trace]), *self.legs[at + 1 :]) for trace in leg.traces]
        possible = [legs for legs in choices if self._replace(legs=legs).beside(()) is not None]
        return [self._replace(legs=_decided(board, legs)) for legs in possible]


def _decided(board: Board, legs: Sequence[Leg]) -> tuple[Leg, ...]:
    """Drop the traces that a decided leg rules out, and decide each leg whose traces are all alike."""
    used = set[int]().union(*[traces[0].uses for _, traces in legs if len(traces) == 1])
    decided = []
    for route, traces in legs:
        free = traces if len(traces) == 1 else [trace for trace in traces if used.isdisjoint(trace.uses)]
        if len(free) == 1 or len({_likeness(board, trace) for trace in free}) == 1:
            free = free[:1]
            used |= free[0].uses
        decided.append(Leg(route, free))
    return tuple(decided)


def _likeness(board: Board, trace: Trace) -> Hashable:
    """Parallel tracks with no fork, and of the same kind, can stand in for each other."""
    if stretch_from(board, trace.hops[0]).hops != trace.hops:
        return id(trace)
    return tuple((hop.gauge, hop.terminal) for hop in trace.hops)
