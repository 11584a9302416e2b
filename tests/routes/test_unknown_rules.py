"""A kind of rule that a reader does not handle is an error, never a rule passed over."""

from dataclasses import dataclass

import pytest

import bestrun
from routes.compile.ceiling import ceiling
from routes.model.rules import hexes_named
from routes.options import Options
from routes.referee import runs as referee
from routes.solver import solve
from tests.support.sketch import plain
from titles.exports.route_reading import read_routes


@dataclass(frozen=True)
class Toll:
    name: str = "toll"


POSITION = plain({"A1": "20*", "A3": "30"}, "A1-A3", 2)
TOLLED = POSITION.problem()._replace(trains=(bestrun.Train("2", 2).with_rules([Toll()]),))
READERS = {
    "search": lambda: solve(TOLLED, Options(engine="search")),
    "cpsat": lambda: solve(TOLLED, Options(engine="cpsat")),
    "referee": lambda: referee.price_run(TOLLED, read_routes(POSITION, bestrun.solve(POSITION))),
    "ceiling": lambda: ceiling(TOLLED, list(TOLLED.trains)),
    "hexes": lambda: hexes_named(Toll()),
}


@pytest.mark.parametrize("reader", READERS)
def test_each_reader_refuses_it(reader):
    with pytest.raises(AssertionError, match="Toll"):
        READERS[reader]()


def test_a_train_refuses_it():
    with pytest.raises(bestrun.BadInput, match="is not a route rule"):
        bestrun.Train("2", 2, rules=[Toll()])
