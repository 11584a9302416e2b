"""Lays the track graph and a train's fares out as the arrays that the kernels read."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from hexgrid.graph import TrackGraph
from routes.compile.fares import Fares
from routes.model.train import BARRED_GAUGES
from routes.search.jit import Ints
from routes.search.walk import FARE, LINK, NODE, TRAIN, Outlook, Rules, Track

# Scores are multiplied by this inside the search, so that whole-number prices are fine enough.
FINE = 16

# Most solves are so small that making an array is a cost, so the empty ones are shared.
NO_INTS, _NO_TABLE = np.zeros(0, np.int64), np.zeros((0, 0), np.int64)
_NO_VIEWS = (_NO_TABLE, _NO_TABLE, *np.zeros((2, 0, 0, 1), np.int64))


def ints(values: Sequence[int] | Sequence[Sequence[int]] | NDArray[np.bool_]) -> Ints:
    return np.array(values, dtype=np.int64)


class Layout:
    """The arrays of one graph. `crossed` are the hexes that pay some train for crossing them."""

    def __init__(self, graph: TrackGraph, crossed: set[str]) -> None:
        self.graph = graph
        self.nodes, self.pieces = len(graph.nodes), len(graph.pieces)
        self.words = self.pieces // 64 + 1
        self.crossed: dict[str, int] = {}
        links, crossings = self._links(crossed)
        self.track = Track(np.array(self._nodes(), NODE), np.array(links, LINK), crossings)
        self.no_price = np.zeros(self.pieces, np.int64)
        self.no_outlook = Outlook(np.zeros(self.nodes, np.int64), *_NO_VIEWS)

    def rules(self, fares: Fares) -> Rules:
        train, paid = fares.train, fares.paid
        sides, extras, side_count = self._sides(fares)
        prizes = [prize.amount * FINE for prize in fares.prizes]
        pays = train.pays or 0
        figures = (
            *(train.stops, train.length, pays, pays + train.small_pays, fares.skips),
            *(BARRED_GAUGES[train.gauge], self.graph.homes),
            *((1 << side_count) - (1 << len(extras)), side_count),
            sum(prizes) + sum(map(max, extras)),
        )
        return Rules(
            np.array([figures], TRAIN),
            np.array(self._fares(fares, sides), FARE),
            ints(self._clubs(fares)),
            ints(extras) if prizes else _NO_TABLE,
            ints(prizes) if prizes else NO_INTS,
            ints([fares.crossed.get(hex, 0) * FINE for hex in self.crossed]) if self.crossed else NO_INTS,
            ints(sorted(paid, key=paid.__getitem__, reverse=True)) if prizes or pays else NO_INTS,
        )

    def _nodes(self) -> list[tuple[int, ...]]:
        graph = self.graph
        spans, blocked = graph.spans, graph.blocked
        rows: list[tuple[int, ...]] = [(*spans.get(node, (0, 0)), 0, 0, 0) for node in range(self.nodes)]
        for place, node in graph.places.items():
            first, last = rows[node][:2]
            rows[node] = first, last, 1, node in blocked, place.stop.visit_cost
        return rows

    def _links(self, paying: set[str]) -> tuple[list[tuple[int, ...]], Ints]:
        """The rows of the links, and the crossings that they point into."""
        links = self.graph.links
        if not paying:
            return [(*link[1:5], 0, 0) for link in links], NO_INTS
        rows: list[tuple[int, ...]] = []
        numbers, crossings = self.crossed, list[int]()
        for _, end, piece, gauges, terminal, hops in links:
            first = len(crossings)
            for hop in hops:
                if hop.hex in paying:
                    crossings.append(numbers.setdefault(hop.hex, len(numbers)))
            rows.append((end, piece, gauges, terminal, first, len(crossings)))
        return rows, ints(crossings)

    def _fares(self, fares: Fares, sides: list[int]) -> list[tuple[int, ...]]:
        small, must_pay, skips = fares.train.small, fares.train.must_pay, fares.skips
        rows: list[tuple[int, ...]] = [(0, 0, 0, 0, 0)] * self.nodes
        for place, node in self.graph.places.items():
            paid, visited = fares.paid[node] * FINE, fares.visited.get(node, 0) * FINE
            sure, optional = (visited, paid) if skips else (visited + paid, 0)
            rows[node] = sure, optional, place.kind not in small, place.kind in must_pay, sides[node]
        return rows

    def _sides(self, fares: Fares) -> tuple[list[int], list[list[int]], int]:
        """Each node's side bits, the extras of the prize sides, and the number of sides."""
        members: list[Iterable[int]] = []
        sides, extras = [0] * self.nodes, []
        for prize in fares.prizes:
            # A prize with one side has it twice, and its extras once.
            for side in (*prize.sides, dict.fromkeys(prize.sides[0], 0))[:2]:
                members.append(side)
                extras.append([0] * self.nodes)
                for node, extra in side.items():
                    extras[-1][node] = extra * FINE
        members += range(self.graph.homes), *fares.required
        for number, nodes in enumerate(members):
            for node in nodes:
                sides[node] |= 1 << number
        return sides, extras, len(members)

    def _clubs(self, fares: Fares) -> list[list[int]]:
        layers = [list(range(self.nodes))]
        depth: dict[int, int] = {}
        for club, nodes in enumerate(fares.apart, self.nodes):
            for node in nodes:
                depth[node] = depth.get(node, 0) + 1
                if depth[node] == len(layers):
                    layers.append(layers[0][:])
                layers[depth[node]][node] = club
        return layers
