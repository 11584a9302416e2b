"""Kernels are written with these decorators and types.

An entry point is compiled for its annotations, so those of its arrays name the type of an item and, if
there is more than one, the number of dimensions. Arrays are contiguous. Python gets a copy of each one that
is returned.
"""

from collections.abc import Callable
from functools import cached_property
from operator import call
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

import numpy as np
from numpy import empty as empty
from numpy.typing import NDArray

from hexgrid.support.jit import library

F = TypeVar("F", bound=Callable[..., Any])

Ints = Annotated[NDArray[np.int64], np.int64]
Ints2D = Annotated[NDArray[np.int64], np.int64, 2]
Ints3D = Annotated[NDArray[np.int64], np.int64, 3]
Floats = Annotated[NDArray[np.float64], np.float64]
Records = NDArray[Any]


class Compiled:
    """This is a function that compiled code calls. One that does not allocate counts no references."""

    def __init__(self, function: Callable[..., Any], allocates: bool) -> None:
        self.function = function
        self.allocates = allocates


class EntryPoint(Compiled):
    """This is a compiled function that Python may call too. It runs without the GIL."""

    def __init__(self, function: Callable[..., Any], allocates: bool, vectorised: bool = False) -> None:
        super().__init__(function, allocates)
        self.vectorised = vectorised
        self.name = f"{function.__module__}.{function.__name__}"
        ENTRY_POINTS.append(self)

    def __call__(self, *arguments: object) -> Any:
        return self.loaded(*arguments)

    @cached_property
    def loaded(self) -> Callable[..., Any]:
        built = library.built(self.name)
        if built is None:
            return library.compiled_here(self)
        if not self.allocates:
            return built
        read = _reader(self.function.__annotations__["return"])
        return lambda *arguments: read(built(*arguments))


ENTRY_POINTS: list[EntryPoint] = []


def load_entry_points() -> None:
    """Load those that have been imported, so that no call has to wait."""
    for entry_point in ENTRY_POINTS:
        _ = entry_point.loaded


def _reader(annotation: Any) -> Callable[[Any], Any]:
    """Return a function that makes a value of this type out of what built code returns."""
    if get_origin(annotation) is Annotated:
        _, item, *dimensions = get_args(annotation)
        if dimensions:
            return lambda value: np.ndarray(value[1:], item, value[0])
        return lambda value: np.frombuffer(value, item)
    if get_origin(annotation) is tuple:
        fields = [_reader(field) for field in get_args(annotation)]
        return lambda value: tuple(map(call, fields, value))
    if issubclass(annotation, tuple):
        fields = [_reader(field) for field in annotation.__annotations__.values()]
        return lambda value: annotation(*map(call, fields, value))
    return cast(Callable[[Any], Any], annotation)


def kernel(function: F) -> F:
    """Compile an entry point that allocates nothing."""
    return cast(F, EntryPoint(function, allocates=False))


def wide_kernel(function: F) -> F:
    """Compile a kernel with long loops, which gain by being vectorised."""
    return cast(F, EntryPoint(function, allocates=False, vectorised=True))


def builder(function: F) -> F:
    """Compile an entry point that allocates arrays."""
    return cast(F, EntryPoint(function, allocates=True))


def helper(function: F) -> F:
    """Merge a function into the compiled code that calls it. It returns no array."""
    return cast(F, Compiled(function, allocates=False))


def inner_builder(function: F) -> F:
    """Compile a function that only builders call. It may allocate and return arrays."""
    return cast(F, Compiled(function, allocates=True))


def record(*fields: str, width: int = 0) -> np.dtype[Any]:
    """Return a row type of int64 fields, read by attribute whether compiled or not, and padded to `width`."""
    padding = [f"_{number}" for number in range(len(fields), width)]
    return np.dtype((np.record, [(name, np.int64) for name in (*fields, *padding)]))
