"""These are the questions that a line of `batch` can ask, each with the keys that it takes and its reply."""

from collections.abc import Callable
from typing import Any, NamedTuple

import bestrun
from bestrun.batch.requests import SOLVE_KEYS, Request, read_moves
from hexgrid.support.errors import BadInput, at
from routes.model.run import IllegalRun
from routes.options import Options
from titles.formats import values

Reply = dict[str, Any]


class Question(NamedTuple):
    reply: Callable[[Request, Options], Reply]
    keys: tuple[str, ...] = ()


def _solve(request: Request, options: Options) -> Reply:
    return request.solve(options).to_dict(calls=_flag(request, "calls"))


def _check(request: Request, options: Options) -> Reply:
    from bestrun.judging import judge, refusal

    position = request.position
    routes = _needed(request, "routes")
    try:
        with at("routes"):
            run = bestrun.check(position, routes)
    except IllegalRun as error:
        return refusal(position, routes, error)
    objective = request.given.get("objective", options.objective)
    reply = judge(run, objective, _time_limit(request, options)).to_dict()
    if _flag(request, "calls"):
        reply["routes"] = run.to_dict(calls=True)["routes"]
    return reply


def _moves(request: Request, options: Options) -> Reply:
    return {"moves": [move.to_dict() for move in request.snapshot.moves()]}


def _totals(request: Request, options: Options) -> Reply:
    what_ifs = []
    for number, moves in enumerate(values.items(_needed(request, "what_ifs"))):
        with at(f"what_ifs[{number}]"):
            what_ifs.append(read_moves(moves))
    trial = bestrun.prepare(request.position)
    totals = []
    for number, moves in enumerate(what_ifs):
        with at(f"what_ifs[{number}]"):
            totals.append(trial.total_after(*moves))
    return {"totals": totals}


def _advice(request: Request, options: Options) -> Reply:
    keywords = dict(request.given)
    keywords.update({key: _flag(request, key) for key in ("pair", "rivals", "threats")})
    keywords["time_limit"] = _time_limit(request, options)
    return bestrun.advise(request.position, **keywords).to_dict()


def _forecast(request: Request, options: Options) -> Reply:
    return bestrun.forecast(request.snapshot, time_limit=_time_limit(request, options)).to_dict()


def _position(request: Request, options: Options) -> Reply:
    return {"position": request.snapshot.to_dict()}


QUESTIONS = {
    "solve": Question(_solve, (*SOLVE_KEYS, "calls")),
    "check": Question(_check, ("routes", "objective", "time_limit", "calls")),
    "moves": Question(_moves),
    "totals": Question(_totals, ("what_ifs",)),
    "advise": Question(_advice, ("pair", "plans", "rivals", "turns", "threats", "time_limit")),
    "forecast": Question(_forecast, ("time_limit",)),
    "position": Question(_position),
}


def _needed(request: Request, key: str) -> Any:
    if key not in request.given:
        raise BadInput(f"key {key!r} is missing")
    return request.given[key]


def _flag(request: Request, key: str) -> bool:
    with at(key):
        return values.yes_or_no(request.given.get(key, False))


def _time_limit(request: Request, options: Options) -> Any:
    return request.given.get("time_limit", options.time_limit)
