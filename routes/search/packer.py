"""Combines the trains' shortlists into the best run that they hold."""

from typing import NamedTuple

import numpy as np

from routes.compile.task import Trail
from routes.search.listing import Listing
from routes.search.pack import LEVEL, STATE, Packing, pack


class Squad(NamedTuple):
    """Interchangeable runners, by number, and the shortlist that they share."""

    runners: list[int]
    listing: Listing


class Packer:
    """Looks for runs that score `target` or more. `all_track` is the sum of the prices."""

    def __init__(self, squads: list[Squad], all_track: int, target: int, step: int) -> None:
        self.squads, self.step, self.done = squads, step, False
        counts = [int(np.count_nonzero(squad.listing.filled)) for squad in squads]
        rest = sum(len(squad.runners) * int(squad.listing.net[0]) for squad in squads)
        levels, first = [], 0
        for (runners, listing), count in zip(squads, counts, strict=True):
            rest -= len(runners) * int(listing.net[0])
            twins = reversed(range(len(runners)))
            levels += [(first, first + count, each, rest, first - 1, 0, 0, all_track, 0) for each in twins]
            first += count
        lists = [(squad.listing, count) for squad, count in zip(squads, counts, strict=True)]
        layout = squads[0].listing.walker.layout
        pieces = np.concatenate([listing.pieces(slice(count)) for listing, count in lists])
        self.packing = Packing(
            np.concatenate([listing.net[:count] for listing, count in lists]),
            np.concatenate([listing.score[:count] for listing, count in lists]),
            pieces,
            np.array(levels, dtype=LEVEL),
            np.zeros((first // 64 + 1, layout.pieces), np.int64),
            np.empty(layout.pieces, np.int64),
            np.array([(0, target, step, 0, 0, 0)], dtype=STATE),
        )

    def advance(self, work: int) -> int:
        spent = pack(self.packing, work)
        self.done = bool(self.packing.state.item()[-1])
        return spent

    def best(self) -> tuple[int, dict[int, Trail]] | None:
        """The score and routes of the best run found, if any."""
        _, target, _, _, found, _ = self.packing.state.item()
        if not found:
            return None
        places = iter((self.packing.levels["best_pick"] - self.packing.levels["first"]).tolist())
        trails = {n: squad.listing.trail(next(places)) for squad in self.squads for n in squad.runners}
        return target - self.step, {runner: trail for runner, trail in trails.items() if trail}
