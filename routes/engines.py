"""The engines, each loaded when it is first needed."""

from collections.abc import Callable
from functools import cache

from routes.clock import Clock
from routes.compile.task import Task


@cache
def quick() -> Callable[[Task, bool], None]:
    from routes.search.quick import try_to_settle
    from routes.search.start import prepare_settling

    prepare_settling()
    return try_to_settle


@cache
def rounds() -> Callable[[Task, Clock, int, float], None]:
    from routes.search.engine import search
    from routes.search.start import prepare_rounds

    prepare_rounds()
    return search


@cache
def cpsat() -> Callable[[Task, Clock, int], None]:
    from routes.cpsat.engine import solve_task
    from routes.search.start import prepare_tables

    prepare_tables()
    return solve_task
