"""What can be advised."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from titles.model.position import TileLay


class Move(NamedTuple):
    """A "tile" has `hex`, `tile` and `rotation`; a "token" `hex` and `city`; a "train" `train`."""

    kind: str
    gain: int
    """In the proven best run's total."""
    cost: int
    hex: str | None = None
    tile: str | None = None
    rotation: int | None = None
    city: int | None = None
    train: str | None = None

    @property
    def deed(self) -> Hashable:
        """What is done, whatever it costs at that point of a turn."""
        return self[3:]

    def to_dict(self) -> dict[str, Any]:
        given = {key: value for key, value in self._asdict().items() if value is not None}
        return given | {key: given.pop(key) for key in ("gain", "cost")}


class Plan(NamedTuple):
    """The lays and the token of one turn, in a legal order. Each move's gain is left at 0."""

    moves: tuple[Move, ...]
    gain: int

    @property
    def cost(self) -> int:
        return cost_of(self.moves)

    def to_dict(self) -> dict[str, Any]:
        moves = [
            {key: value for key, value in move.to_dict().items() if key != "gain"} for move in self.moves
        ]
        return {"moves": moves, "gain": self.gain, "cost": self.cost}


def cost_of(moves: Iterable[Move]) -> int:
    return sum([move.cost for move in moves])


def tile_move(lay: TileLay) -> Move:
    return Move("tile", 0, lay.cost, lay.hex, lay.tile, lay.rotation)


class Pair(NamedTuple):
    """Two lays of one turn, in order."""

    lays: tuple[TileLay, TileLay]
    gain: int

    @property
    def cost(self) -> int:
        return sum(lay.cost for lay in self.lays)

    def to_dict(self) -> dict[str, Any]:
        return {"lays": [lay._asdict() for lay in self.lays], "gain": self.gain, "cost": self.cost}
