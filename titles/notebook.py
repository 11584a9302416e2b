"""This package cannot draw, so the one that can says here how a position shows itself in a notebook."""

from collections.abc import Callable
from typing import Any

draw_position: Callable[[Any], str] | None = None
