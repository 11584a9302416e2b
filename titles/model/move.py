"""A move is what a company can do in its turn to change its run."""

from collections.abc import Hashable
from typing import Any, NamedTuple


class TileLay(NamedTuple):
    hex: str
    tile: str
    rotation: int
    cost: int = 0


class Move(NamedTuple):
    """This is a lay, a token or a train.

    A "tile" has `hex`, `tile` and `rotation`; a "token" has `hex` and `city`; a "train" has `train`.

    >>> import bestrun
    >>> bestrun.Snapshot.load("examples/at_the_table.toml").moves()[0].to_dict()
    {'kind': 'tile', 'hex': 'F3', 'tile': '5', 'rotation': 1, 'gain': 0, 'cost': 0}
    """

    kind: str
    gain: int = 0
    """Advice fills this in with what the move adds to the proven best total."""
    cost: int = 0
    hex: str | None = None
    tile: str | None = None
    rotation: int | None = None
    city: int | None = None
    train: str | None = None
    private: str | None = None
    """The move is made by this private's power."""
    train_id: str | None = None
    """This names the train, where it is not the bank's next of its type."""

    @classmethod
    def of(cls, lay: TileLay) -> "Move":
        return cls("tile", 0, lay.cost, lay.hex, lay.tile, lay.rotation)

    @property
    def deed(self) -> Hashable:
        """This is what is done, whatever it costs at that point of a turn."""
        return self[3:]

    def to_dict(self) -> dict[str, Any]:
        given = {key: value for key, value in self._asdict().items() if value is not None}
        return given | {key: given.pop(key) for key in ("gain", "cost")}
