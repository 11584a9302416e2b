"""A layout says which trains run in which chains. These functions list layouts, and find a chain's routes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from hexgrid.support.jit.language import Ints2D
from routes.clock import Clock
from routes.model.joined_rules import Terminus
from routes.referee.chains import every_fusing, keeps_short_trains
from routes.referee.linking import Split, splits

FEW_TRAINS = 3  # so short a chain is quick to find, and is worth having even if time has just run out

Spans = Mapping[int, Ints2D]  # by train, and then by two termini: a route between them, or -1
Ends = dict[int, tuple[int, int]]  # by train: the termini of its route


def layouts(trains: Sequence[int], running: Collection[int], short: Collection[int]) -> Iterator[Split]:
    """Yield each legal way to put trains in chains, with the `running` ones among them, the fullest first."""
    pairs = set(combinations(trains, 2))
    for size in range(len(trains), -1, -1):
        for chosen in combinations(trains, size):
            if all(train in chosen for train in running):
                yield from (each for each in splits(chosen, pairs) if keeps_short_trains(each, short))


class Chaining:
    def __init__(self, termini: Sequence[Terminus], short: Collection[int], clock: Clock) -> None:
        self.termini = termini
        self.short = short
        self.clock = clock
        stops = np.array([terminus.place.code for terminus in termini])
        self.same_stop = stops[:, None] == stops

    def outer_ends(self, trains: Sequence[int], spans: Spans) -> NDArray[np.bool_]:
        """Return whether the trains can run end to end between each two termini, the lower first."""
        onward = {train: self.same_stop @ (spans[train] >= 0) for train in trains}
        reached: dict[tuple[int, ...], NDArray[np.bool_]] = {(train,): spans[train] >= 0 for train in trains}
        for size in range(2, len(trains) + 1):
            for chosen in combinations(trains, size):
                self.clock.check()
                reached[chosen] = np.zeros_like(self.same_stop)
                for at, last in enumerate(chosen):
                    reached[chosen] |= reached[chosen[:at] + chosen[at + 1 :]] @ onward[last]
        return np.triu(reached[tuple(trains)])

    def realised(self, layout: Split, outer: Sequence[tuple[int, int]], spans: Spans) -> Ends | None:
        """Return routes that fuse into just these chains with these outer ends, if there are any."""
        places = [terminus.place for terminus in self.termini]
        wanted = {
            (frozenset(trains), frozenset([places[end] for end in ends]))
            for trains, ends in zip(layout, outer, strict=True)
        }
        for ends in self._together(layout, outer, spans):
            stops = {train: (places[first], places[last]) for train, (first, last) in ends.items()}
            for fusing, _ in every_fusing(stops, self.short):
                if wanted == {(frozenset(c.trains), frozenset([end for _, end in c.ends])) for c in fusing}:
                    return ends
        return None

    def _together(self, layout: Split, outer: Sequence[tuple[int, int]], spans: Spans) -> Iterator[Ends]:
        if not layout:
            yield {}
            return
        for trains in permutations(layout[0]):
            for ends in self._end_to_end(trains, *outer[0], spans):
                yield from (ends | rest for rest in self._together(layout[1:], outer[1:], spans))

    def _end_to_end(self, trains: Sequence[int], first: int, last: int, spans: Spans) -> Iterator[Ends]:
        """Yield each way for the trains, in this order, to run from one terminus to the other."""
        train, *others = trains
        if not others:
            if spans[train][first, last] >= 0:
                yield {train: (first, last)}
            return
        if len(trains) > FEW_TRAINS:
            self.clock.check()
        for joint in np.flatnonzero(spans[train][first] >= 0).tolist():
            for onward in np.flatnonzero(self.same_stop[joint]).tolist():
                for rest in self._end_to_end(others, onward, last, spans):
                    yield {train: (first, joint)} | rest
