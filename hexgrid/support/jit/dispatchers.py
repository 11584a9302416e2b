"""These functions hand kernels to numba, by its public API alone."""

import dis
from array import array
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Annotated, Any, get_args, get_origin

import numba
import numpy as np

from hexgrid.support.jit.language import Compiled, EntryPoint

_numba: Any = numba


def linked(compiled: Compiled, dispatcher_of: Callable[[Compiled], object], **replaced: object) -> Any:
    """Return a copy of the function, in which each compiled function that it names is a dispatcher."""
    function = compiled.function
    names: dict[str, Any] = function.__globals__ | replaced
    for step in dis.get_instructions(function):
        if step.opname == "LOAD_GLOBAL" and isinstance(names.get(step.argval), Compiled):
            names[step.argval] = dispatcher_of(names[step.argval])
    return FunctionType(function.__code__, names)


def signature_of(compiled: Compiled) -> Any:
    """Return an entry point's signature. Other functions take their types from their callers."""
    if not isinstance(compiled, EntryPoint):
        return None
    *arguments, result = map(_type_of, compiled.function.__annotations__.values())
    return result(*arguments)


def _type_of(annotation: Any) -> Any:
    if annotation is None:
        return _numba.none
    if get_origin(annotation) is Annotated:
        _, item, *dimensions = get_args(annotation)
        return _numba.types.Array(_numba.from_dtype(np.dtype(item)), max(dimensions, default=1), "C")
    if get_origin(annotation) is tuple:
        return _numba.types.Tuple([_type_of(field) for field in get_args(annotation)])
    if issubclass(annotation, tuple):
        fields = [_type_of(field) for field in annotation.__annotations__.values()]
        return _numba.types.BaseTuple.from_types(fields, annotation)
    return _numba.typeof(annotation())


def just_in_time(entry_point: EntryPoint) -> Callable[..., Any]:
    """Compile the entry point in this process. Under NUMBA_DISABLE_JIT it stays plain Python."""
    dispatcher = _dispatcher_of(entry_point)
    return lambda *arguments: dispatcher(*map(_as_numpy, arguments))


@cache
def _dispatcher_of(compiled: Compiled) -> Any:
    compile = _numba.njit(signature_of(compiled), nogil=True, error_model="numpy")
    return compile(linked(compiled, _dispatcher_of))


def _as_numpy(argument: object) -> object:
    if isinstance(argument, array | memoryview):
        return np.require(argument, np.int64, "W")
    return argument
