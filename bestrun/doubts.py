"""This module tells which of a position's doubts bear on an answer, by working the answer out both ways."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from hexgrid.support.errors import BadInput, unknown
from routes import solver
from routes.model.problem import Objective
from routes.model.run import IllegalRun, PricedRoute, Route, Run
from routes.referee import runs as referee
from titles.formats import values
from titles.model.doubts import opposite
from titles.model.position import Position


def sentences(position: Position, difference: Callable[[Position], str | None]) -> tuple[str, ...]:
    """Word the doubts that matter. `difference` says in a clause how another position's answer differs."""
    told: dict[str, str | None] = {}
    difference = cache(difference)
    for doubt in position.doubts:
        if doubt.if_so is None:
            told[f"{doubt.question} {doubt.remedy}"] = None
        elif doubt.if_so != position and (effect := difference(doubt.if_so)):
            is_news = len(doubt.keys) == 1 or effect not in told.values()
            if is_news:
                told[f"{doubt.question} If so, {effect}. {doubt.remedy}"] = effect
    return tuple(told)


def sure_total(position: Position, total: int, objective: Objective = "total") -> int:
    """Return the position's best total as it is given, or raise `BadInput` if a doubt could change it."""
    money = position.title.money

    def difference(other: Position) -> str | None:
        rival = solver.best_total(other.problem(), objective)
        if rival == total:
            return None
        return f"the best {objective} is {money(rival)}, not {money(total)}"

    if position.doubts and (told := sentences(position, difference)):
        raise BadInput(*told)
    return total


def about_a_run(position: Position, run: Run) -> tuple[str, ...]:
    money = position.title.money

    def difference(other: Position) -> str | None:
        total = price_in(other, position, run)
        if total == run.total:
            return None
        if total is None:
            return "this run is not legal"
        return f"this run earns {money(total)}, not {money(run.total)}"

    return sentences(position, difference)


def routes_in(other: Position, position: Position, routes: Iterable[Route | PricedRoute]) -> list[Route]:
    """Return the position's routes as the other would run them. Raise `IllegalRun` if it lacks a train."""
    ours = position.train_ids or range(len(position.trains))
    theirs = list(other.train_ids or range(len(other.trains)))
    moved = []
    for route in routes:
        if ours[route.train] not in theirs:
            raise IllegalRun(f"{other.company} has no train {ours[route.train]}")
        moved.append(Route(theirs.index(ours[route.train]), route.stops, route.legs))
    return moved


def price_in(other: Position, position: Position, run: Run) -> int | None:
    """Return what the position's run would earn in the other, or None if it could not be run there."""
    try:
        return referee.price_run(other.problem(), routes_in(other, position, run.routes)).total
    except IllegalRun:
        return None


class Answers:
    """These are a user's answers for many positions, each of which has only some of the doubts."""

    def __init__(self, answers: Iterable[str]) -> None:
        self.answers = [answer for typed in values.items(answers) for answer in values.text(typed).split(",")]
        self._unused = dict.fromkeys(self.answers)
        self._open: dict[str, None] = {}

    def given_to(self, position: Position) -> Position:
        for key in (key for doubt in position.doubts for key in doubt.keys):
            self._open |= dict.fromkeys([key, opposite(key)])
        for answer in self.answers:
            with suppress(BadInput):
                position = position.assuming(answer)
                self._unused.pop(answer, None)
        return position

    def check_all_used(self) -> None:
        for answer in self._unused:
            raise unknown("doubt", answer, self._open)
