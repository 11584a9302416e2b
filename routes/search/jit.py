"""How the kernels are compiled.

numba's cache notices edits only in a kernel's own file, so each kernel shares its file with its helpers,
constants and record types. Kernels allocate nothing, which lets them run without reference counting.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Records = NDArray[Any]

_njit: Any = numba.njit
_FunctionCache: Any = FunctionCache
_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True, "no_rewrites": True, "error_model": "numpy"}


class _Cache(_FunctionCache):  # type: ignore[misc]
    """A cache that is damaged, or cannot be written, costs only a compile."""

    def load_overload(self, signature: object, context: object) -> object:
        # numba's own method first imports all that it would need to compile, a quarter of a command's time.
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception:
            with suppress(OSError):
                self.flush()  # or the index might name a file that holds an older kernel


def kernel(function: F) -> F:
    """An entry point: releases the GIL, and is cached on disk if any folder for that is writable."""
    dispatcher = _njit(function, nogil=True, **_OPTIONS)
    with suppress(RuntimeError):  # there is no such folder
        dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)


def helper(function: F) -> F:
    """Called only from kernels, and merged into them."""
    return cast(F, _njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS))


def record(*fields: str) -> np.dtype[Any]:
    """A row of int64 fields, read by attribute whether compiled or not."""
    return np.dtype((np.record, [(name, np.int64) for name in fields]))
