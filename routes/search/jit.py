"""How the kernels are compiled.

numba's cache notices edits only in a kernel's own file, so each kernel shares its file with its helpers,
constants and record types. Kernels allocate nothing, which lets them run without reference counting.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Records = NDArray[Any]

_njit: Any = numba.njit
_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True, "no_rewrites": True, "error_model": "numpy"}


def kernel(function: F) -> F:
    """An entry point: releases the GIL, and is cached on disk if any folder for that is writable."""
    try:
        return cast(F, _njit(function, cache=True, nogil=True, **_OPTIONS))
    except RuntimeError:
        return cast(F, _njit(function, nogil=True, **_OPTIONS))


def helper(function: F) -> F:
    """Called only from kernels, and merged into them."""
    return cast(F, _njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS))


def record(*fields: str) -> np.dtype[Any]:
    """A row of int64 fields, read by attribute whether compiled or not."""
    return np.dtype((np.record, [(name, np.int64) for name in fields]))
