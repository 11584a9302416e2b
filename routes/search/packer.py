"""The packer combines the trains' shortlists into the best run that they hold."""

import numpy as np

from hexgrid.support.jit.language import Ints
from routes.compile.tables import Tables
from routes.search.kernels.pack import GROUP, new_packing, pack_on
from routes.search.kernels.shortlist import ENTRY
from routes.search.listing import Listing


class Packer:
    """This job looks for better runs than the task has, and offers it each. No list may be empty."""

    def __init__(self, tables: Tables, listings: list[Listing], prices: Ints) -> None:
        self.tables = tables
        self.listings = sorted(listings, key=lambda listing: -listing.top)
        self.done = False
        counts = np.array([len(listing.routes) for listing in self.listings])
        groups = np.empty(len(listings), GROUP)
        groups["last"] = counts.cumsum()
        groups["first"] = groups["last"] - counts
        groups["count"] = [len(listing.walker.runners) for listing in self.listings]
        routes = np.concatenate([listing.routes for listing in self.listings], dtype=ENTRY)
        routes["slot"] += groups["first"].repeat(counts)
        track = np.concatenate([each.shortlist.track[: len(each.routes)] for each in self.listings])
        min_tie = tables.task.min_tie
        self.packing = new_packing(routes, track, prices, groups, tables.target, tables.step, min_tie)

    def advance(self, work: int) -> int:
        spent = pack_on(self.packing, work)
        self.done = bool(self.packing.state[0]["done"])
        score = int(self.packing.state[0]["target"]) - self.tables.step
        if self.packing.state[0]["found"] and score > self.tables.task.score:
            levels = self.packing.levels
            picks = iter((levels["best_pick"] - self.packing.groups["first"][levels["group"]]).tolist())
            by_level = [(runner, listing) for listing in self.listings for runner in listing.walker.runners]
            self.tables.offer(score, {runner: listing.arcs(next(picks)) for runner, listing in by_level})
        return spent
