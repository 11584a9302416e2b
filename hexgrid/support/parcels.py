"""A parcel carries something that is slow to build, such as a map, to another process."""

import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

T = TypeVar("T")

Recipe = tuple[Callable[..., Any], tuple[object, ...]]
"""This is a function and its arguments, as `__reduce__` returns them."""


def pack(**arguments: object) -> bytes:
    return pickle.dumps(arguments, pickle.HIGHEST_PROTOCOL)


@lru_cache(maxsize=64)
def build_once(kind: Callable[..., T], parcel: bytes, *more: tuple[str, object]) -> T:
    """Build from the packed arguments and those others. A parcel that comes again gives the same object."""
    return kind(**pickle.loads(parcel), **dict(more))
