"""A move is what a company can do in its turn to change its run."""

from collections.abc import Hashable, Mapping
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from hexgrid.support.errors import BadInput, quote, unknown
from titles.formats.position_file import MOVE_KINDS

MoveKind = Literal[
    "tile", "token", "destination", "pass", "marker", "private", "loan", "train", "improvement"
]
_NEEDS = {
    "tile": ("hex", "tile"),
    "token": ("hex",),
    "destination": ("hex",),
    "pass": ("hex",),
    "marker": ("hex", "marker"),
    "private": ("private",),
    "train": ("train",),
    "improvement": ("flag",),
}
_NUMBERS = ("gain", "cost", "rotation", "city")


@runtime_checkable
class MoveLike(Protocol):
    """This is a `Move`, a `TileLay`, or an action of a game that is a move, such as `LayTile`."""

    def as_move(self) -> "Move": ...


class TileLay(NamedTuple):
    hex: str
    tile: str
    rotation: int
    cost: int = 0

    def as_move(self) -> "Move":
        return Move("tile", 0, self.cost, self.hex, self.tile, self.rotation)


class Move(NamedTuple):
    """This is one thing that a company does in its turn. Each `kind` has a constructor that shows its fields.

    >>> import bestrun
    >>> move = bestrun.Snapshot.load("examples/at_the_table.toml").moves()[0]
    >>> move.to_dict()
    {'kind': 'tile', 'hex': 'F3', 'tile': '5', 'rotation': 1, 'gain': 0, 'cost': 0}
    >>> move == bestrun.Move.lay("F3", "5", 1) == bestrun.Move.from_dict(move.to_dict())
    True
    """

    kind: MoveKind
    gain: int = 0
    """Advice fills this in with what the move adds to the proven best total."""
    cost: int = 0
    """The company pays this. For a loan it is negative, since the company receives it."""
    hex: str | None = None
    tile: str | None = None
    rotation: int | None = None
    city: int | None = None
    train: str | None = None
    private: str | None = None
    """The move is made by this private's power or, if its kind is "private", buys it."""
    train_id: str | None = None
    """This names the train, where it is not the bank's next of its type."""
    trade_in: str | None = None
    """The company gives up a train of this name for the new one."""
    marker: str | None = None
    flag: str | None = None
    """An improvement gives the company this flag of the title."""

    @classmethod
    def lay(
        cls, hex: str, tile: str, rotation: int = 0, *, cost: int = 0, private: str | None = None
    ) -> "Move":
        return cls("tile", 0, cost, hex, tile, rotation, private=private)

    @classmethod
    def token(cls, hex: str, city: int | None = None, *, cost: int = 0, private: str | None = None) -> "Move":
        return cls("token", 0, cost, hex, city=city, private=private)

    @classmethod
    def destination_token(cls, hex: str) -> "Move":
        return cls("destination", hex=hex)

    @classmethod
    def open_pass(cls, hex: str, *, cost: int = 0, private: str | None = None) -> "Move":
        return cls("pass", 0, cost, hex, private=private)

    @classmethod
    def place_marker(cls, hex: str, marker: str, *, cost: int = 0, private: str | None = None) -> "Move":
        return cls("marker", 0, cost, hex, private=private, marker=marker)

    @classmethod
    def buy_private(cls, private: str, *, cost: int = 0) -> "Move":
        return cls("private", 0, cost, private=private)

    @classmethod
    def loan(cls, amount: int) -> "Move":
        return cls("loan", 0, -amount)

    @classmethod
    def buy_train(cls, train: str, *, cost: int = 0, trade_in: str | None = None) -> "Move":
        return cls("train", 0, cost, train=train, trade_in=trade_in)

    @classmethod
    def improve(cls, flag: str, *, cost: int = 0) -> "Move":
        return cls("improvement", 0, cost, flag=flag)

    @classmethod
    def of(cls, move: "MoveLike") -> "Move":
        """Return the move that a `TileLay`, or an action such as `LayTile`, stands for."""
        if not hasattr(move, "as_move"):
            raise TypeError(
                f"expected a Move, a TileLay or an action that is a move, not {type(move).__name__}"
            )
        return move.as_move()

    def as_move(self) -> "Move":
        return self

    @property
    def deed(self) -> Hashable:
        """This is what is done, whatever it costs at that point of a turn."""
        return (self.kind, *self[3:])

    def check(self) -> None:
        """Raise `BadInput` if the kind is unknown, or the move lacks a field that its kind needs."""
        if self.kind not in MOVE_KINDS:
            raise unknown("kind of move", self.kind, MOVE_KINDS)
        needs = _NEEDS.get(self.kind, ())
        if any(getattr(self, name) is None for name in needs):
            raise BadInput(f"a {self.kind} move needs a {' and a '.join(needs)}")

    def to_dict(self) -> dict[str, Any]:
        given = {key: value for key, value in self._asdict().items() if value is not None}
        return given | {key: given.pop(key) for key in ("gain", "cost")}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Move":
        """Read what `to_dict` wrote. `gain` and `cost` may be left out."""
        if not isinstance(data, Mapping) or "kind" not in data:
            raise BadInput(f"expected a move with a `kind`, but got {quote(data)}")
        for key, value in data.items():
            if key not in cls._fields:
                raise unknown("key of a move", key, cls._fields)
            if key in _NUMBERS and type(value) is not int:
                raise BadInput(f"a move's {key} is a whole number, but got {quote(value)}")
            if key not in _NUMBERS and not isinstance(value, str):
                raise BadInput(f"a move's {key} is text, but got {quote(value)}")
        move = cls(**data)
        move.check()
        return move
