"""Readies the kernels before the first solve, so that compiling them is never taken for solving."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from numba.core import event

from hexgrid.board import Board
from hexgrid.graph import TrackGraph
from routes.clock import Clock
from routes.compile.fares import Tariff
from routes.compile.task import Runner
from routes.model.train import Train
from routes.search.listing import Listing
from routes.search.packer import Packer, Squad
from routes.search.pool import Pool
from routes.search.workshop import Workshop

NOTICE = "bestrun: compiling the search. This happens once and takes a few seconds."
_lock = threading.Lock()


@cache
def prepare() -> None:
    """Call each kernel once, on a board of two cities. That compiles it, or loads it from the cache."""
    hexes = {"A1": "city=revenue:10;path=a:0,b:_0", "A3": "city=revenue:10;path=a:3,b:_0"}
    graph = TrackGraph(Board.from_hexes("flat", hexes).place_token("A1", "X"), "X")
    train = Train("2", 2)
    tariff = Tariff(graph, (), [[train]], "total", 0)
    runner = Runner(tariff.fares(train), frozenset())
    walker = Workshop(tariff, Clock(None), 1).walker(runner)
    listing = Listing(walker, None, 2)
    with _lock, _announcing():
        listing.advance(100)
        walker.forecaster.outlook(walker.layout.no_price, None, 0)
        Packer([Squad([0], listing)], 0, 1, 1).advance(100)
        pool = Pool([1], 1, 1, walker.clock)
        pool.add(0, listing)
        pool.quote(walker.layout.no_price, 0)


class _Announcer(event.Listener):
    said = False

    def on_start(self, _: object) -> None:
        if not self.said and sys.stderr and sys.stderr.isatty():
            print(NOTICE, file=sys.stderr, flush=True)
        self.said = True

    def on_end(self, _: object) -> None:
        """Nothing to add."""


@contextmanager
def _announcing() -> Iterator[None]:
    with event.install_listener("numba:compile", _Announcer()):
        yield
