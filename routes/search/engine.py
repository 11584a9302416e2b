"""The search solves a task by rounds, and splits it whenever its lists of routes would outgrow memory."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from routes.clock import Clock
from routes.compile.tables import Tables, pieces_of
from routes.compile.task import Task
from routes.search.listing import Listing, Walker
from routes.search.rounds import Rounds
from routes.search.scheduler import OutOfWork, Scheduler

# A route can be as long as the graph is large. Spelling it out and refereeing it, in Python, can take this
# many times as long as the compiled code took to build the graph.
WINDING_UP = 12


def search(task: Task, clock: Clock, workers: int, work: float) -> None:
    """Prove the task's best run, or get as far as `work` steps allow."""
    clock.check()
    keep_back = clock.keeping_back(WINDING_UP)
    tables = Tables(task)
    keep_back()
    scheduler = Scheduler(clock, workers, work)
    pending = [[Walker(tables, group, runners) for group, runners in enumerate(task.lineup.groups)]]
    with suppress(OutOfWork):
        while pending:
            walkers = pending.pop()
            if not Rounds(tables, scheduler, walkers).run():
                pending += _split(tables, scheduler, walkers)
        task.limit(task.score)


def _split(tables: Tables, scheduler: Scheduler, walkers: list[Walker]) -> list[list[Walker]]:
    """Take a piece that two trains' best routes want: either the first does without it, or all others do."""
    if tables.task.min_tie:  # the best routes need not then make the best run, even if they share no track
        raise OutOfWork
    singles = [replace(walker, runners=(runner,)) for walker in walkers for runner in walker.runners]
    listings = [Listing(single, tables.no_prices, 1) for single in singles]
    scheduler.run(listings)
    owners: dict[int, int] = {}
    for number, listing in enumerate(listings):
        for piece in sorted(pieces_of(tables.graph, listing.arcs(0))):
            if (owner := owners.setdefault(piece, number)) != number:
                barred = [replace(single, closed=single.closed | {piece}) for single in singles]
                return [
                    _regrouped(tables, [*singles[:owner], barred[owner], *singles[owner + 1 :]]),
                    _regrouped(tables, [*barred[:owner], singles[owner], *barred[owner + 1 :]]),
                ]
    routes = {listing.walker.runners[0]: listing.arcs(0) for listing in listings}
    tables.offer(sum(listing.top for listing in listings), routes)
    return []


def _regrouped(tables: Tables, singles: list[Walker]) -> list[Walker]:
    alike: dict[tuple[int, frozenset[int]], tuple[int, ...]] = defaultdict(tuple)
    for single in singles:
        alike[single.group, single.closed] += single.runners
    return [Walker(tables, group, runners, closed) for (group, closed), runners in alike.items()]
