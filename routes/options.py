"""These options say how a solve is to go about its work."""

from typing import Literal, NamedTuple

from routes.model.problem import Aim

Engine = Literal["auto", "search", "cpsat"]
ENGINES: tuple[Engine, ...] = ("auto", "search", "cpsat")


class Options(NamedTuple):
    objective: Aim = "total"
    engine: Engine = "auto"
    time_limit: float | None = None
    workers: int = 1
