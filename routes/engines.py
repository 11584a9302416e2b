"""Each of these functions loads an engine when it is first needed, and returns it."""

from collections.abc import Callable
from functools import cache

from routes.clock import Clock
from routes.compile.task import Task


@cache
def quick() -> Callable[[Task, bool], None]:
    from routes.search import quick, start

    start.prepare(quick.try_first_pass)
    return quick.try_first_pass


@cache
def rounds() -> Callable[[Task, Clock, int, float], None]:
    from routes.search import engine, start

    start.prepare(engine.call_every_kernel)
    return engine.search


@cache
def cpsat() -> Callable[[Task, Clock, int], None]:
    from routes.compile.tables import Tables
    from routes.cpsat import engine
    from routes.search import start

    start.prepare(Tables)
    return engine.solve_task
