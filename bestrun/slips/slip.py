"""A slip is one thing that is worth a second look."""

from collections.abc import Iterable
from typing import NamedTuple

from hexgrid.placed import Lay


class Slip(NamedTuple):
    words: str
    hex: str | None = None
    is_faint: bool = False
    """Real boards are full of its like, and mending it is not known to change the run."""
    change: int = 0
    """This is what mending it would add to the best total, where that is known."""


def suggestion(lays: Iterable[Lay]) -> str:
    """Return the clause that offers these lays' rotations, or nothing if there are none."""
    rotations = " or ".join(str(lay.rotation) for lay in lays)
    return rotations and f"; did you mean {rotations}?"
