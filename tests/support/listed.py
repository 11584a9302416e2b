from hexgrid.graph import TrackGraph
from routes.clock import Clock
from routes.compile.fares import Tariff
from routes.compile.task import Runner
from routes.search.listing import Listing
from routes.search.workshop import Workshop


def listed_routes(position):
    """How many routes the walk lists for the position's one train, given room for all."""
    problem = position.problem()
    graph = TrackGraph(problem.board, problem.company)
    if not graph.links:
        return 0
    tariff = Tariff(graph, problem.colors, [list(problem.trains)], "total", 0)
    fares = tariff.fares(problem.trains[0])
    shop = Workshop(tariff, Clock(None), 1)
    for size in (1_000, 200_000):
        listing = Listing(shop.walker(Runner(fares, frozenset(), compulsory=True)), None, size)
        shop.run([listing])
        if not listing.filled.all():
            break
    return int(listing.filled.sum())
