"""These helpers ready the kernels before they are needed, so that compiling is never taken for solving.

Each kernel is called once, on a board of two cities. That compiles it, or loads it from the cache.
"""

import sys
import threading
from collections.abc import Callable

from numba.core import event

from hexgrid.board import Board
from routes.compile.lowering import Runner, lower
from routes.compile.scores import UNTIED
from routes.compile.task import Task
from routes.model.train import Train

NOTICE = "bestrun: compiling the search. This happens once, and takes some seconds."
_lock = threading.Lock()


def prepare(call_kernels: Callable[[Task], object]) -> None:
    hexes = {"A1": "city=revenue:10;path=a:0,b:_0", "A3": "city=revenue:10;path=a:3,b:_0"}
    board = Board.from_hexes("flat", hexes).place_token("A1", "X")
    with _lock, event.install_listener("numba:compile", _Announcer()):
        call_kernels(Task(board, "X", lower((Runner(Train("2", 2)),), board.map, (), UNTIED["total"])))


class _Announcer(event.Listener):
    said = False

    def on_start(self, _: object) -> None:
        if not self.said and sys.stderr and sys.stderr.isatty():
            print(NOTICE, file=sys.stderr, flush=True)
        self.said = True

    def on_end(self, _: object) -> None:
        """Do nothing, though a listener must have this method."""
