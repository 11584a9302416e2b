"""How a position shows itself in a notebook. This package cannot draw, so the one that can says how."""

from collections.abc import Callable
from typing import Any

draw_position: Callable[[Any], str] | None = None
