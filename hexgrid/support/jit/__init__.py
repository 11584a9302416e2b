"""Kernels are written with these decorators and types."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from hexgrid.support.jit import compilers
from hexgrid.support.jit.cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Records = NDArray[Any]

_numba: Any = numba
_OPTIONS = {"no_cfunc_wrapper": True, "no_rewrites": True, "error_model": "numpy"}
_IS_OFF = _numba.config.DISABLE_JIT  # then kernels run as plain Python

empty: Callable[[Any, Any], Records] = np.empty if _IS_OFF else cast(Any, intrinsic)(compilers.allocation)


def _inner(function: F, **options: bool) -> F:
    if _IS_OFF:
        return function
    dispatcher = _numba.njit(
        function, no_cpython_wrapper=True, pipeline_class=compilers.MergingCompiler, **_OPTIONS, **options
    )
    compilers.forget_literals(dispatcher)
    return cast(F, dispatcher)


def _cached(function: F, compiler: type, **options: bool) -> F:
    dispatcher = _numba.njit(function, nogil=True, pipeline_class=compiler, **_OPTIONS, **options)
    with suppress(RuntimeError):  # no folder can be written
        dispatcher._cache = KernelCache(function)
    return cast(F, dispatcher)


def kernel(function: F) -> F:
    """Compile an entry point that allocates nothing, and so runs without counting references."""
    return _cached(function, compilers.CompactCompiler, _nrt=False)


def wide_kernel(function: F) -> F:
    """Compile a kernel with long loops, which gain by being vectorised."""
    return _cached(function, compilers.WideCompiler, _nrt=False)


def builder(function: F) -> F:
    """Compile an entry point that allocates arrays."""
    return _cached(function, compilers.CompactCompiler, _nrt=True)


def helper(function: F) -> F:
    """Merge a function into the compiled code that calls it. It counts no references, so returns no array."""
    return _inner(function, forceinline=True, _nrt=False)


def inner_builder(function: F) -> F:
    """Compile a function that only builders call. It may allocate and return arrays."""
    return _inner(function, _nrt=True)


def merged(entry_point: F) -> F:
    """Let another entry point call this one, so that it need not be built on its own as well."""
    if _IS_OFF:
        return entry_point
    dispatcher: Any = entry_point
    return _inner(cast(F, dispatcher.py_func), _nrt=dispatcher.targetoptions["_nrt"])


def record(*fields: str, width: int = 0) -> np.dtype[Any]:
    """Return a row type of int64 fields, read by attribute whether compiled or not, and padded to `width`."""
    padding = [f"_{number}" for number in range(len(fields), width)]
    return np.dtype((np.record, [(name, np.int64) for name in (*fields, *padding)]))
