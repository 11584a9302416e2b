"""Solves a task by search, splitting it whenever its lists of routes would outgrow memory."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from routes.clock import Clock
from routes.compile.task import Runner, Task
from routes.search.arrays import FINE
from routes.search.listing import Listing
from routes.search.rounds import Rounds
from routes.search.workshop import OutOfWork, Workshop


def search(tasks: Iterable[Task], clock: Clock, workers: int, work: float) -> None:
    """Prove each task's best run, or get as far as `work` steps for each allow. All are on one graph."""
    shop = None
    for task in tasks:
        shop = shop or Workshop(task.tariff, clock, workers)
        shop.allowed = shop.spent + work
        with suppress(OutOfWork):
            if not Rounds(shop, task).run():
                _solve_in_parts(shop, task)


def _solve_in_parts(shop: Workshop, task: Task) -> None:
    pending = _split(shop, task, task.runners)
    while pending:
        part = replace(task, runners=pending.pop(), trails=None, most_alone={})
        try:
            proven = Rounds(shop, part).run()
        finally:
            if part.trails is not None:
                task.offer(part.score, part.trails)
        if not proven:
            pending += _split(shop, task, part.runners)
    task.limit(task.score)


def _split(shop: Workshop, task: Task, runners: list[Runner]) -> list[list[Runner]]:
    """Take a piece that two trains' best routes want: either the first does without it, or all others do."""
    listings = [Listing(shop.walker(runner), None, 1) for runner in runners]
    shop.run(listings)
    trails = {number: best[1] for number, it in enumerate(listings) if (best := it.best()) and best[1]}
    owners: dict[int, int] = {}
    for number, trail in trails.items():
        for piece in sorted(shop.pieces(trail)):
            if (owner := owners.setdefault(piece, number)) != number:
                barred = [runner._replace(closed=runner.closed | {piece}) for runner in runners]
                return [
                    [*runners[:owner], barred[owner], *runners[owner + 1 :]],
                    [*barred[:owner], runners[owner], *barred[owner + 1 :]],
                ]
    task.offer(sum(int(listings[number].score[0]) for number in trails) // FINE, trails)
    return []
