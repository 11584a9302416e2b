"""Solves a task by rounds, splitting it whenever its lists of routes would outgrow memory."""

from contextlib import suppress

import numpy as np

from routes.clock import Clock
from routes.compile.tables import Tables
from routes.compile.task import Task
from routes.search.listing import Listing, Walker
from routes.search.rounds import Group, Rounds
from routes.search.session import OutOfWork, Session

# A route can be as long as the graph is large. Spelling it out and refereeing it, in Python, can take this
# many times as long as the compiled code took to build the graph.
WINDING_UP = 12


def search(task: Task, clock: Clock, workers: int, work: float) -> None:
    """Prove the task's best run, or get as far as `work` steps allow."""
    clock.check()
    keep_back = clock.keeping_back(WINDING_UP)
    session = Session(Tables(task), clock, workers, work)
    keep_back()
    pending = [[Group(squad, runners) for squad, runners in enumerate(task.lineup.squads)]]
    with suppress(OutOfWork):
        while pending:
            groups = pending.pop()
            if not Rounds(session, groups).run():
                pending += _split(session, groups)
        task.limit(task.score)


def _split(session: Session, groups: list[Group]) -> list[list[Group]]:
    """Take a piece that two trains' best routes want: either the first does without it, or all others do."""
    tables = session.tables
    if tables.task.least_tie:  # the best routes need not then make the best run, even if they share no track
        raise OutOfWork
    singles = [group._replace(runners=(runner,)) for group in groups for runner in group.runners]
    no_prices = np.zeros(tables.graph.pieces, np.int64)
    listings = [Listing(Walker(tables, single.squad, single.closed), no_prices, 1) for single in singles]
    session.run(listings)
    owners: dict[int, int] = {}
    for number, listing in enumerate(listings):
        for piece in sorted(tables.pieces_of(listing.arcs(0))):
            if (owner := owners.setdefault(piece, number)) != number:
                barred = [single._replace(closed=single.closed | {piece}) for single in singles]
                return [
                    _regrouped([*singles[:owner], barred[owner], *singles[owner + 1 :]]),
                    _regrouped([*barred[:owner], singles[owner], *barred[owner + 1 :]]),
                ]
    routes = {single.runners[0]: listing.arcs(0) for single, listing in zip(singles, listings, strict=True)}
    tables.offer(
        sum(listing.top for listing in listings), {runner: arcs for runner, arcs in routes.items() if arcs}
    )
    return []


def _regrouped(singles: list[Group]) -> list[Group]:
    alike: dict[tuple[int, frozenset[int]], tuple[int, ...]] = {}
    for squad, runners, closed in singles:
        alike[squad, closed] = alike.get((squad, closed), ()) + runners
    return [Group(squad, runners, closed) for (squad, closed), runners in alike.items()]
