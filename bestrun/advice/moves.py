"""These are the groups of moves that can be advised."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from titles.model.move import Move, TileLay


class Plan(NamedTuple):
    """A plan is the lays and the token of one turn, in a legal order. Each move's gain is left at 0."""

    moves: tuple[Move, ...]
    gain: int

    @property
    def cost(self) -> int:
        return cost_of(self.moves)

    def to_dict(self) -> dict[str, Any]:
        moves = [move.to_dict() for move in self.moves]
        for move in moves:
            del move["gain"]
        return {"moves": moves, "gain": self.gain, "cost": self.cost}


def cost_of(moves: Iterable[Move | TileLay]) -> int:
    return sum([move.cost for move in moves])


class Pair(NamedTuple):
    """A pair is two lays of one turn, in order."""

    lays: tuple[TileLay, TileLay]
    gain: int

    @property
    def cost(self) -> int:
        return cost_of(self.lays)

    def to_dict(self) -> dict[str, Any]:
        return {"lays": [lay._asdict() for lay in self.lays], "gain": self.gain, "cost": self.cost}
