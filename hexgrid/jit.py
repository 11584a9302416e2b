"""How the kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, codegen, compiler, compiler_machinery, ir, typed_passes, types
from numba.core.runtime import nrt
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Records = NDArray[Any]

_njit: Any = numba.njit
_caching: Any = caching
_codegen: Any = codegen
_compiler: Any = compiler
_passes: Any = compiler_machinery
_runtime: Any = nrt.rtsys
_OPTIONS = {"no_cfunc_wrapper": True, "no_rewrites": True, "error_model": "numpy"}

# Kernels call each other from file to file, and numba would notice an edit only in a kernel's own.
_KERNEL_SOURCES = (
    *("hexgrid/jit.py", "hexgrid/table.py", "hexgrid/placed.py", "hexgrid/graph/*.py"),
    *("routes/compile/primitives.py", "routes/compile/scores.py", "routes/compile/fares/*.py"),
    "routes/search/kernels/*.py",
)


@cache
def _sources_digest() -> str:
    root = Path(__file__).parents[1]
    files = sorted(file for pattern in _KERNEL_SOURCES for file in root.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


class _MachineCodeOnly(_caching.CompileResultCacheImpl):  # type: ignore[misc]
    """What is stored of an entry point. Only Python calls one, and it touches no Python object.

    numba would add bitcode for other kernels to link with, and the globals of each library function that it
    calls. Parsing the one and importing the other is an eighth of a command's time.
    """

    def reduce(self, compiled: Any) -> tuple[object, ...]:
        (name, kind, (machine_code, _)), *description, _ = compiled._reduce()
        wrapper = compiled.fndesc.llvm_cpython_wrapper_name  # the one symbol that numba looks up
        symbols = _codegen.ll.parse_assembly(f'@"{wrapper}" = global i8 0')
        return (name, kind, (machine_code, symbols.as_bitcode())), *description, ()


class _Cache(_caching.FunctionCache):  # type: ignore[misc]
    """A cache that is damaged, or cannot be written, costs only a compile."""

    _impl_class = _MachineCodeOnly

    def _index_key(self, signature: object, codegen: object) -> object:
        return super()._index_key(signature, codegen), _sources_digest()

    def load_overload(self, signature: object, context: object) -> object:
        # numba's own method first imports all that it would need to compile, a quarter of a command's time.
        _runtime.initialize(context)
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


class _Compact(_codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code whose loops go round only a few times. Unrolling or vectorising them costs more than it saves."""

    def _optimize_functions(self, module: Any) -> None:
        """They are optimised once all are merged."""
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            function.add_function_attribute("optsize")
        super()._optimize_final_module()


class _Unbuilt(_Compact):
    """Code that is only ever merged into an entry point, and is optimised and assembled there.

    numba would do both again at every level of call, which is a third of the time to compile.
    """

    def _optimize_final_module(self) -> None:
        """Left to the entry point."""

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> object:
        """With no machine code, there is nowhere to note the function's Python globals."""
        return SimpleNamespace(set_env=lambda name, environment: None)


@_passes.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(_passes.FunctionPass):  # type: ignore[misc]
    """No kernel indexes an array from its end, so no access need test for a negative index."""

    _name = "bestrun_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for use, signature in list(state.calltypes.items()):
            if isinstance(use, ir.SetItem) or getattr(use, "op", "") == "getitem":
                array, index, *value = signature.args
                if isinstance(array, types.Array):
                    del state.calltypes[use]
                    state.calltypes[use] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(each) for each in cast(Any, index)])
    return types.uintp if isinstance(index, types.Integer) else index


class _KernelCompiler(_compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.add_pass_after(_UnsignedIndices, typed_passes.InlineOverloads)
        pipeline.finalize()
        return [pipeline]


class _CompactCompiler(_KernelCompiler):
    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        self.state.library = _Compact(self.state.targetctx.codegen(), "kernel")
        self.state.library.enable_object_caching()


class _MergingCompiler(_KernelCompiler):
    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        self.state.library = _Unbuilt(self.state.targetctx.codegen(), "helper")


def _inner(function: F, **options: bool) -> F:
    return cast(
        F, _njit(function, no_cpython_wrapper=True, pipeline_class=_MergingCompiler, **_OPTIONS, **options)
    )


def _cached(function: F, compiler: type, **options: bool) -> F:
    dispatcher = _njit(function, nogil=True, pipeline_class=compiler, **_OPTIONS, **options)
    with suppress(RuntimeError):  # no folder can be written
        dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)


def kernel(function: F) -> F:
    """An entry point that allocates nothing, and so runs without counting references."""
    return _cached(function, _CompactCompiler, _nrt=False)


def wide_kernel(function: F) -> F:
    """A kernel with long loops, which gain by being vectorised."""
    return _cached(function, _KernelCompiler, _nrt=False)


def builder(function: F) -> F:
    """An entry point that allocates arrays."""
    return _cached(function, _CompactCompiler, _nrt=True)


def helper(function: F) -> F:
    """Called only from compiled code, and merged into it. It counts no references, so returns no array."""
    return _inner(function, forceinline=True, _nrt=False)


def inner_builder(function: F) -> F:
    """Called only from builders. It may allocate and return arrays."""
    return _inner(function, _nrt=True)


def merged(entry_point: F) -> F:
    """An entry point for another to call, so that it need not be built on its own as well."""
    dispatcher: Any = entry_point
    return _inner(cast(F, dispatcher.py_func), _nrt=dispatcher.targetoptions["_nrt"])


def record(*fields: str, width: int = 0) -> np.dtype[Any]:
    """A row of int64 fields, read by attribute whether compiled or not, and padded to `width` of them."""
    padding = [f"_{number}" for number in range(len(fields), width)]
    return np.dtype((np.record, [(name, np.int64) for name in (*fields, *padding)]))
