"""Readies the kernels before they are needed, so that compiling them is never taken for solving.

Each kernel is called once, on a board of two cities. That compiles it, or loads it from the cache.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from numba.core import event

from hexgrid.board import Board
from routes.clock import Clock
from routes.compile.lowering import Runner, lower
from routes.compile.scores import UNTIED
from routes.compile.tables import Tables
from routes.compile.task import Task
from routes.model.train import Train
from routes.search.quick import try_to_settle

NOTICE = "bestrun: compiling the search. This happens once, and takes some seconds."
_lock = threading.Lock()


def _small_task() -> Task:
    hexes = {"A1": "city=revenue:10;path=a:0,b:_0", "A3": "city=revenue:10;path=a:3,b:_0"}
    board = Board.from_hexes("flat", hexes).place_token("A1", "X")
    return Task(board, "X", lower((Runner(Train("2", 2)),), board.map, (), UNTIED["total"]))


@cache
def prepare_settling() -> None:
    with _announcing():
        try_to_settle(_small_task())


@cache
def prepare_tables() -> None:
    with _announcing():
        Tables(_small_task())


@cache
def prepare_rounds() -> None:
    from routes.search.listing import Listing, Walker
    from routes.search.packer import Packer, Squad
    from routes.search.pool import Pool

    with _announcing():
        tables, no_prices = Tables(_small_task()), np.zeros(1, np.int64)
        listing, pool = Listing(Walker(tables, 0), no_prices, 2), Pool([1], 1, Clock(None))
        listing.advance(10_000)
        Packer([Squad((0,), listing)], no_prices, 1, 1).advance(100)
        pool.add(0, listing)
        pool.quote(no_prices, 0)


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
    with _lock, event.install_listener("numba:compile", _Announcer()):
        yield
