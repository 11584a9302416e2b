"""A request is a position's data, with what is asked about it beside or among its keys."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from bestrun.result import Result
from bestrun.solving import solve
from hexgrid.support.errors import BadInput, at, unknown
from routes.model.run import IllegalRun
from routes.options import Options
from titles.formats import values
from titles.model.move import Move
from titles.model.position import Position
from titles.model.state_reader import read_state, unwrap
from titles.model.title import Title
from titles.snapshot import Snapshot

SOLVE_KEYS = ("time_limit", "objective", "engine", "fixed", "reaching", "workers", "start")


class Request:
    """`keys` are those that the question takes. `given` has the ones that the request gives."""

    def __init__(self, item: object, title: Title | None, keys: Collection[str] = SOLVE_KEYS) -> None:
        data = {key: value for key, value in values.mapping(item).items() if key != "id"}
        self.given: dict[str, Any] = {
            key: value for key in keys if (value := data.pop(key, None)) is not None
        }
        self._answers = [values.text(answer) for answer in values.items(data.pop("assume", None) or ())]
        self._moves = data.pop("after", None)
        if "position" in data:
            for key in data.keys() - {"position"}:
                raise unknown("key", key, ["id", "position", "ask", "assume", "after", "warnings", *keys])
        self._state = read_state(unwrap(data), title)

    @property
    def has_company(self) -> bool:
        return self._state.to_move is not None

    @cached_property
    def snapshot(self) -> Snapshot:
        snapshot = Snapshot(self._state)
        for answer in self._answers:
            snapshot = snapshot.assuming(answer)
        with at("after"):
            for move in read_moves(self._moves or ()):
                snapshot = snapshot.after(move)
        return snapshot

    @cached_property
    def position(self) -> Position:
        if self._moves:
            return self.snapshot.position()
        position = Position.of(self._state)
        for answer in self._answers:
            position = position.assuming(answer)
        return position

    def solve(self, options: Options) -> Result:
        keywords = {key: value for key, value in self.given.items() if key in SOLVE_KEYS}
        return solve(self.position, **options._asdict() | keywords)


def read_moves(data: object) -> list[Move]:
    """Read one move in its JSON form, or a list of them."""
    listed: Any = data if isinstance(data, list | tuple) else [data]
    return [Move.from_dict(move) for move in listed]


def as_bad_input(error: Exception) -> BadInput:
    if isinstance(error, BadInput):
        return error
    return BadInput(str(error) if isinstance(error, IllegalRun) else f"{type(error).__name__}: {error}")
