"""Combines the trains' shortlists into the best run that they hold."""

from typing import NamedTuple

import numpy as np

from hexgrid.support.jit import Ints
from routes.search.kernels.pack import SQUAD, new_packing, pack_on
from routes.search.kernels.shortlist import ENTRY
from routes.search.listing import Listing


class Squad(NamedTuple):
    """Interchangeable runners, by number, and the shortlist that they share."""

    runners: tuple[int, ...]
    listing: Listing


class Packer:
    """Looks for runs that score `target` or more. No list may be empty."""

    def __init__(self, squads: list[Squad], prices: Ints, target: int, step: int, least_tie: int = 0) -> None:
        self.squads, self.step, self.done = squads, step, False
        counts = np.array([len(squad.listing.routes) for squad in squads])
        self._ranges = ranges = np.empty(len(squads), SQUAD)
        ranges["last"] = counts.cumsum()
        ranges["first"] = ranges["last"] - counts
        ranges["count"] = [len(squad.runners) for squad in squads]
        routes = np.concatenate([squad.listing.routes for squad in squads], dtype=ENTRY)
        routes["slot"] += ranges["first"].repeat(counts)
        track = np.concatenate(
            [squad.listing.shortlist.track[: len(squad.listing.routes)] for squad in squads]
        )
        self.packing = new_packing(routes, track, prices, ranges, target, step, least_tie)

    def advance(self, work: int) -> int:
        spent = pack_on(self.packing, work)
        self.done = bool(self.packing.state["done"][0])
        return spent

    def best(self) -> tuple[int, dict[int, list[int]]] | None:
        """The score and routes of the best run found, if any."""
        state, levels = self.packing.state[0], self.packing.levels
        if not state["found"]:
            return None
        places = iter((levels["best_pick"] - self._ranges["first"][levels["squad"]]).tolist())
        routes = {
            runner: squad.listing.arcs(next(places)) for squad in self.squads for runner in squad.runners
        }
        return int(state["target"]) - self.step, {runner: arcs for runner, arcs in routes.items() if arcs}
