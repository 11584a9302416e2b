"""Each of these functions loads an engine when it is first needed, and returns it."""

from collections.abc import Callable
from functools import cache

from routes.clock import Clock
from routes.compile.task import Task


@cache
def quick() -> Callable[[Task, bool], None]:
    from routes.search import quick

    return quick.try_first_pass


@cache
def rounds() -> Callable[[Task, Clock, int, float], None]:
    from hexgrid.support.jit.language import load_entry_points
    from routes.search import engine

    load_entry_points()
    return engine.search


@cache
def cpsat() -> Callable[[Task, Clock, int], None]:
    from hexgrid.support.jit.language import load_entry_points
    from routes.cpsat import engine

    load_entry_points()
    return engine.solve_task
