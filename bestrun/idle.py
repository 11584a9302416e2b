"""Explains why a train has no route."""

from routes import solver
from routes.problem import Problem
from routes.rules import Require
from routes.run import Run
from routes.train import Train
from titles.position import Position

LOOK = 0.02  # seconds in which to find any route at all for one train


def idle_trains(position: Position, run: Run, proven: bool) -> dict[int, str]:
    problem, running = position.problem(), {route.train for route in run.routes}
    return {n: _reason(problem, train, proven) for n, train in enumerate(problem.trains) if n not in running}


def _reason(problem: Problem, train: Train, proven: bool) -> str:
    if grounding := problem.grounding(train):
        return grounding
    if not problem.board.homes(problem.company):
        return f"{problem.company} has no token on the map"
    if not proven:
        return "no route was found for it in the time allowed"
    alone = solver.solve(problem._replace(trains=(train,)), solver.Options(engine="search", time_limit=LOOK))
    if alone.bound > 0:
        return "the other trains use the track that it would need"
    demands = [rule.name for rule in train.rules if isinstance(rule, Require)]
    demands += [f"it runs only on {train.gauge} gauge"] if train.gauge != "any" else []
    return "it has no legal route that earns anything" + (f" ({'; '.join(demands)})" if demands else "")
