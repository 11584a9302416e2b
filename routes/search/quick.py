"""Gives a task to the one compiled call that settles most real positions."""

from hexgrid.graph.ground import arrays_of
from hexgrid.support.jit import Ints
from routes.compile import task as tasks
from routes.compile.scores import MONEY
from routes.compile.task import Task
from routes.search.kernels.settle import PROVEN, TOO_RICH, settle
from routes.search.kernels.shortlist import NOTHING

ALLOWANCE = 300_000  # steps: some milliseconds, since the clock is not looked at meanwhile
FIRST_SIZE, FIRST_SIZE_IF_LONG = 512, 256
LONG = 8  # stops, beyond which filling a longer first list costs more than it saves


def try_to_settle(task: Task, with_routes: bool = True) -> None:
    table, squads, reach, free_kinds = task.lineup
    size = 1 if len(squads) == len(squads[0]) == 1 else FIRST_SIZE_IF_LONG if reach > LONG else FIRST_SIZE
    cells, rows, marks = arrays_of(task.board, task.company, task.closed, task.shut)
    status, score, report = settle(
        cells,
        rows,
        marks,
        table,
        len(squads),
        reach,
        free_kinds,
        task.score,
        task.least_tie,
        size,
        tasks.MOST_LEGS,
        ALLOWANCE,
    )
    if status == TOO_RICH:
        MONEY.check(score)
    if with_routes:
        _read_report(task, score, report)
    task.score = int(score)
    if status == PROVEN:
        task.bound = task.score


def _read_report(task: Task, score: int, report: Ints) -> None:
    squads, numbers = task.lineup.squads, report.data  # a memoryview is quicker to slice than an array
    task.tops = {squad: top for squad, top in enumerate(numbers[: len(squads)]) if top != NOTHING}
    if score > task.score:
        task.routes, start = {}, len(squads)
        for squad in squads:
            for runner in squad:
                end = start + 1 + numbers[start]
                if end > start + 1:
                    task.routes[runner] = numbers[start + 1 : end].tolist()
                start = end
