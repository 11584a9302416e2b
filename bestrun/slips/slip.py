"""One thing that is worth a second look."""

from typing import NamedTuple


class Slip(NamedTuple):
    words: str
    hex: str | None = None
    is_faint: bool = False
    """Real boards are full of its like, and mending it is not known to change the run."""
    change: int = 0
    """What mending it would add to the best total, where that is known."""
