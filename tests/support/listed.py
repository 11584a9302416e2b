import numpy as np

from routes.compile.lowering import Runner, keeping_all, lower
from routes.compile.scores import UNTIED
from routes.compile.tables import Tables
from routes.compile.task import Task
from routes.search.listing import Listing, Walker


def listed_routes(position):
    """How many routes the walk lists for the position's one train, given room for all."""
    problem = position.problem()
    lineup = lower(
        (Runner(problem.trains[0], compulsory=True),), problem.board.map, problem.colors, UNTIED["total"]
    )
    tables = Tables(Task(problem.board, problem.company, keeping_all(lineup)))
    for size in (1_000, 200_000):
        listing = Listing(Walker(tables, 0), np.zeros(tables.graph.pieces, np.int64), size)
        listing.advance(1 << 60)
        if len(listing.routes) < size:
            break
    return len(listing.routes)
