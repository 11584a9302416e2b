"""A parcel carries something that is slow to build, such as a map, to another process."""

import hashlib
import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

T = TypeVar("T")

Recipe = tuple[Callable[..., Any], tuple[object, ...]]
"""This is a function and its arguments, as `__reduce__` returns them."""

KEPT = 64  # parcels, in each process


@dataclass(frozen=True)
class Parcel:
    digest: bytes
    content: bytes = field(compare=False, repr=False)


def pack(**arguments: object) -> Parcel:
    content = pickle.dumps(arguments, pickle.HIGHEST_PROTOCOL)
    return Parcel(hashlib.sha256(content).digest(), content)


@lru_cache(maxsize=KEPT)
def build_once(kind: Callable[..., T], parcel: Parcel, *more: tuple[str, object]) -> T:
    """Build from the packed arguments and those others. A parcel that comes again gives the same object."""
    return kind(**pickle.loads(parcel.content), **dict(more))
