"""What an engine is asked, and what it answers."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hexgrid.graph import TrackGraph
from hexgrid.placed import Place
from routes.compile.fares import Fares, Tariff
from routes.model.run import Route

Trail = tuple[list[int], list[int]]
"""A route as two arms of links that leave the same stop. The second may be empty."""


class Runner(NamedTuple):
    """A train that is to be given a route. Equal runners are interchangeable."""

    fares: Fares
    closed: frozenset[int]
    """The pieces of track that it may not use."""
    compulsory: bool = False
    """Whether it must run, even for nothing."""


@dataclass
class Task:
    """Find routes for the runners that share no track and together score more than `score`.

    An engine records its progress here as it goes, so nothing is lost when time runs out, and the next
    engine takes over where it left off.
    """

    tariff: Tariff
    runners: list[Runner]
    score: int = -1
    """The score to beat: that of `trails`, or of some run found elsewhere."""
    trails: dict[int, Trail] | None = None
    """The best routes found here, by runner."""
    bound: int | None = None
    """No run scores more than this, unless it is below `score`."""
    most_alone: dict[Runner, int] = field(default_factory=dict)
    """What single runners are proven to score at most."""

    @property
    def graph(self) -> TrackGraph:
        return self.tariff.graph

    @property
    def step(self) -> int:
        return self.tariff.step

    @property
    def target(self) -> int:
        """The lowest score that would be an improvement."""
        return self.score - self.score % self.tariff.step + self.tariff.step

    @property
    def proven(self) -> bool:
        return self.bound is not None and self.bound < self.target

    def offer(self, score: int, trails: dict[int, Trail]) -> None:
        if score > self.score and all(
            n in trails for n, runner in enumerate(self.runners) if runner.compulsory
        ):
            self.score, self.trails = score, trails

    def limit(self, bound: int) -> None:
        bound -= bound % self.step
        self.bound = bound if self.bound is None else min(self.bound, bound)


def to_route(graph: TrackGraph, train: int, trail: Trail) -> Route:
    """The trail as the referee reads it."""
    stops, legs = _spell(graph, trail[0])
    if trail[1]:
        more_stops, more_legs = _spell(graph, trail[1])
        stops, legs = stops[::-1] + more_stops[1:], [leg[::-1] for leg in reversed(legs)] + more_legs
    paths = frozenset([hop.number for arm in trail for link in arm for hop in graph.links[link].hops])
    return Route(train, tuple(stops), tuple(legs), paths=paths)


def _spell(graph: TrackGraph, arm: list[int]) -> tuple[list[tuple[str, int]], list[tuple[str, ...]]]:
    start = graph.nodes[graph.links[arm[0]].start]
    assert isinstance(start, Place)
    stops, legs, hexes = [start.key], [], [start.hex]
    for link in arm:
        for hop in graph.links[link].hops:
            if hop.next_hex:
                hexes.append(hop.next_hex)
            elif isinstance(hop.node, Place):
                stops.append(hop.node.key)
                legs.append(tuple(hexes))
                hexes = [hop.hex]
    return stops, legs
