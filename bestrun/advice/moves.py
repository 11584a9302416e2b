"""These are the groups of moves that can be advised."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from titles.model.move import Move, TileLay


class Plan(NamedTuple):
    """A plan is the moves of one turn before its run, in a legal order. Each move's gain is left at 0."""

    moves: tuple[Move, ...]
    gain: int
    later: tuple[Move, ...] = ()
    """A plan for two turns has these moves in the second, and its gain is that of the second's run."""
    rivals: Mapping[str, int] | None = None
    """This has the gain of each other company whose best run changes, if that was worked out."""

    @property
    def cost(self) -> int:
        """This is what the company pays, whether or not it borrows to do so."""
        return cost_of(move for move in (*self.moves, *self.later) if move.kind != "loan")

    @property
    def net_gain(self) -> int:
        """This is the gain less the rivals'."""
        return self.gain - sum((self.rivals or {}).values())

    def to_dict(self) -> dict[str, Any]:
        data = {"moves": [_gainless(move) for move in self.moves], "gain": self.gain, "cost": self.cost}
        if self.later:
            data["later"] = [_gainless(move) for move in self.later]
        if self.rivals is not None:
            data["rivals"] = dict(self.rivals)
        return data


class Threat(NamedTuple):
    """A threat is a rival's move, with what the advised company's best run would lose by it."""

    company: str
    move: Move
    loss: int

    def to_dict(self) -> dict[str, Any]:
        return {"company": self.company, "move": _gainless(self.move), "loss": self.loss}


def _gainless(move: Move) -> dict[str, Any]:
    return {key: value for key, value in move.to_dict().items() if key != "gain"}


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
