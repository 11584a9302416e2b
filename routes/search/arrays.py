"""Lays the track graph and a train's fares out as the arrays that the walk kernel reads."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from hexgrid.graph import TrackGraph
from routes.fares import Fares
from routes.search.jit import Ints
from routes.search.walk import TRAIN, Outlook, Rules, Track
from routes.train import BARRED_GAUGES

# Scores are multiplied by this inside the search, so that whole-number prices are fine enough.
FINE = 16

_NO_VIEWS = (*np.zeros((2, 0, 0), np.int64), *np.zeros((2, 0, 0, 1), np.int64))


def ints(values: Sequence[int] | Sequence[Sequence[int]] | NDArray[np.bool_]) -> Ints:
    return np.array(values, dtype=np.int64)


class Layout:
    """The arrays of one graph. `crossed` are the hexes that pay some train for crossing them."""

    def __init__(self, graph: TrackGraph, crossed: set[str]) -> None:
        self.graph = graph
        self.nodes, self.pieces = len(graph.nodes), len(graph.pieces)
        self.words = self.pieces // 64 + 1
        self.crossed: dict[str, int] = {}
        _, end, piece, gauges, terminal, _ = zip(*graph.links, strict=True)
        columns = (
            *ints(self._node_columns()),
            *ints((end, piece, gauges, terminal)),
            *self._crossings(crossed),
        )
        self.track = Track._make(columns)
        self.no_price = np.zeros(self.pieces, np.int64)
        self.no_outlook = Outlook(self.track.cost, *_NO_VIEWS)

    def rules(self, fares: Fares) -> Rules:
        train, places = fares.train, self.graph.places
        sure, optional, large, must_pay, sides = ([0] * self.nodes for _ in range(5))
        paid = optional if fares.skips else sure
        for place, node in places.items():
            paid[node] = fares.paid[node] * FINE
            large[node] = place.kind not in train.small
            must_pay[node] = place.kind in train.must_pay
        for node, score in fares.visited.items():
            sure[node] += score * FINE
        extras, side_count = self._mark_sides(fares, sides)
        bounties = [fares.crossed.get(hex, 0) * FINE for hex in self.crossed]
        prizes = [prize.amount * FINE for prize in fares.prizes]
        pays = train.pays or 0
        figures = (
            *(train.stops, train.length, pays, pays + train.small_pays, fares.skips),
            *(BARRED_GAUGES[train.gauge], self.graph.homes),
            *((1 << side_count) - (1 << len(extras)), side_count),
            sum(prizes) + sum(map(max, extras)),
        )
        clubs = self._clubs(fares)
        table = ints([sure, optional, large, must_pay, sides, *clubs, *extras])
        by_worth = ints(sorted(places.values(), key=paid.__getitem__, reverse=True))
        layers = table[5 : 5 + len(clubs)], table[5 + len(clubs) :]
        return Rules._make(
            (np.array([figures], TRAIN), *table[:5], *layers, ints(prizes), ints(bounties), by_worth)
        )

    def _node_columns(self) -> list[list[int]]:
        graph = self.graph
        first, last, is_stop, blocked, cost = ([0] * self.nodes for _ in range(5))
        for node, span in graph.spans.items():
            first[node], last[node] = span
        for place, node in graph.places.items():
            is_stop[node], cost[node] = 1, place.stop.visit_cost
            blocked[node] = node in graph.blocked
        return [first, last, is_stop, blocked, cost]

    def _crossings(self, paying: set[str]) -> tuple[Ints, Ints]:
        if not paying:
            return np.zeros(len(self.graph.links) + 1, np.int64), ints(())
        numbers = self.crossed
        by_link = [
            [numbers.setdefault(step.hex, len(numbers)) for step in link.steps if step.hex in paying]
            for link in self.graph.links
        ]
        return ints([0, *accumulate(map(len, by_link))]), ints([hex for hexes in by_link for hex in hexes])

    def _mark_sides(self, fares: Fares, sides: list[int]) -> tuple[list[list[int]], int]:
        """Set each node's side bits. Returns the extras of the prize sides, and the number of sides."""
        members: list[Iterable[int]] = []
        extras = []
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
        return extras, len(members)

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
