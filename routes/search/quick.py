"""This module gives a task to the one compiled call that proves most real positions."""

from itertools import chain

from hexgrid.support.jit import library
from routes.compile import task as tasks
from routes.compile.gauge_changes import inputs_of, on_the_map
from routes.compile.scores import MONEY
from routes.compile.task import Task
from routes.search.kernels.outcomes import NOTHING, PROVEN, TOO_RICH

ALLOWANCE = 300_000  # steps: some milliseconds, since the clock is not looked at meanwhile
FIRST_SIZE = 512
LONG = 8  # stops, beyond which a first list of half that size saves more than it costs

first_pass = library.entry_point("routes.search.kernels.first_pass", "first_pass")


def try_first_pass(task: Task, with_routes: bool = True) -> None:
    table, groups, reach, free_kinds = task.lineup
    size = FIRST_SIZE
    if len(groups) == len(groups[0]) == 1:
        size = 1
    elif reach > LONG:
        size //= 2
    inputs = inputs_of(task)
    status, score, report = first_pass(
        *inputs,
        table,
        len(groups),
        reach,
        free_kinds,
        task.score,
        task.min_tie,
        size,
        tasks.MAX_LEGS,
        ALLOWANCE,
    )
    if status == TOO_RICH:
        MONEY.check(score)
    if with_routes:
        _read_report(task, score, report)
    task.score = int(score)
    if status == PROVEN:
        task.bound = task.score


def _read_report(task: Task, score: int, report: bytearray) -> None:
    numbers = memoryview(report).cast("B").cast("q")
    start = len(task.lineup.groups)
    task.tops = {group: top for group, top in enumerate(numbers[:start]) if top != NOTHING}
    if score > task.score:
        task.routes = {}
        for runner in chain(*task.lineup.groups):
            end = start + 1 + numbers[start]
            if end > start + 1:
                codes = numbers[start + 1 : end].tolist()
                if task.board.map.gauge_changes:
                    codes = on_the_map(task.board.map, codes)
                task.routes[runner] = codes
            start = end
