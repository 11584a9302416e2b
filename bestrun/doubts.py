"""Tells which of a position's doubts bear on an answer, by working the answer out both ways."""

import shlex
from collections.abc import Callable, Iterator

from routes import solver
from routes.clock import Clock
from routes.model.run import IllegalRun, Route, Run
from routes.options import Options
from routes.referee import runs as referee
from titles.model.position import Doubt, Position


def sentences(position: Position, difference: Callable[[Position], str | None]) -> tuple[str, ...]:
    """`difference` says, as a clause, how the answer would differ in another position, if it would."""
    return tuple(_sentences(position, difference))


def _sentences(position: Position, difference: Callable[[Position], str | None]) -> Iterator[str]:
    told = set()
    for doubt in position.doubts:
        if doubt.position is None:
            yield doubt.supposition
        elif (effect := difference(doubt.position)) and not (doubt.is_joint and effect in told):
            told.add(effect)
            yield _sentence(doubt, effect)


def _sentence(doubt: Doubt, effect: str) -> str:
    return (
        f"The export does not show whether {doubt.supposition}. If so, "
        f"{effect}. To settle it, look on the site at "
        f"{doubt.evidence}; if it is so, solve with --assume {shlex.quote(doubt.key)}."
    )


def about_a_solve(position: Position, run: Run, options: Options, clock: Clock) -> tuple[str, ...]:
    """`run` is the best of all its runs. The other positions share what is left on the `clock`."""
    money, by_total = position.title.money, options.objective == "total"

    def difference(other: Position) -> str | None:
        limit = None if options.time_limit is None else max(clock.left, 0)
        found = solver.solve(other.problem(), options._replace(time_limit=limit))
        ours = run.total if by_total else run.revenue
        if not found.optimal:
            return "the best run may be another"
        if found.bound != ours:
            return f"the best {options.objective} is {money(found.bound)}, not {money(ours)}"
        return None if price_in(other, position, run) == run.total else "the same is earned by other routes"

    return sentences(position, difference)


def about_a_run(position: Position, run: Run) -> tuple[str, ...]:
    money = position.title.money

    def difference(other: Position) -> str | None:
        total = price_in(other, position, run)
        if total == run.total:
            return None
        return (
            "this run is not legal"
            if total is None
            else f"this run earns {money(total)}, not {money(run.total)}"
        )

    return sentences(position, difference)


def price_in(other: Position, position: Position, run: Run) -> int | None:
    """What the position's run would earn in the other, or None if it could not be run there."""
    ids, other_ids = position.train_ids, other.train_ids
    if ids and other_ids is not None and not {ids[route.train] for route in run.routes} <= set(other_ids):
        return None
    numbers = (
        [other_ids.index(id) if id in other_ids else -1 for id in ids]
        if ids and other_ids
        else range(len(other.trains))
    )
    try:
        routes = [Route(numbers[route.train], route.stops, route.legs) for route in run.routes]
        return referee.price_run(other.problem(), routes).total
    except IllegalRun:
        return None
