"""This compiler departs from numba's own, to compile sooner and to run faster.

It leans on numba's internals, so `pyproject.toml` builds only with the versions that it is known to suit.
"""

from collections.abc import Callable
from graphlib import TopologicalSorter
from importlib import import_module
from types import SimpleNamespace
from typing import Any, cast

import numba.extending
from numba.core import codegen, compiler, compiler_machinery, ir, registry, typed_passes, types

_numba: Any = numba
_codegen: Any = codegen
_compiler: Any = compiler
_passes: Any = compiler_machinery
_types: Any = types


def target_machine() -> Any:
    return cast(Any, registry).cpu_target.target_context.codegen()._tm


def dispatcher(function: Any, signature: Any, allocates: bool, inline: bool) -> Any:
    """Return the function as numba calls it. It has no machine code of its own."""
    options = {
        "no_cfunc_wrapper": True,
        "no_cpython_wrapper": True,
        "no_rewrites": True,
        "error_model": "numpy",
    }
    compile = _numba.njit(signature, pipeline_class=_Compiler, _nrt=allocates, forceinline=inline, **options)
    compiled = compile(function)
    # numba would compile a helper once for a counter's first value, and again for any integer.
    template_for = compiled.get_call_template
    compiled.get_call_template = lambda kinds, named: template_for(tuple(map(_types.unliteral, kinds)), named)
    return compiled


def modules_of(libraries: list[Any]) -> list[Any]:
    """Return the code of these libraries and of all that they call, callers first, as a linker needs it."""
    callees = {}
    while libraries:
        library = libraries.pop()
        if library not in callees:
            callees[library] = library._linking_libraries
            libraries += library._linking_libraries
    order = reversed(list(TopologicalSorter(callees).static_order()))
    return [library._get_module_for_linking().clone() for library in order]


class _Unbuilt(_codegen.JITCodeLibrary):  # type: ignore[misc]
    """This code is optimised and assembled only once all is merged. numba would do both at every call."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> object:
        """Stand in for the place to note the function's Python globals, which only machine code has."""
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


class _Compiler(_compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        self.state.library = _Unbuilt(self.state.targetctx.codegen(), "kernel")

    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.add_pass_after(_UnsignedIndices, typed_passes.InlineOverloads)
        pipeline.finalize()
        return [pipeline]


@_numba.extending.intrinsic  # type: ignore[untyped-decorator]
def empty(_: object, shape: Any, kind: Any) -> tuple[Any, Callable[..., object]]:
    """Write `np.empty` in place. numba builds its own apart for each type, which takes seconds."""
    arrays: Any = import_module("numba.np.arrayobj")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> object:
        parsed = arrays._parse_empty_args(context, builder, signature, arguments)
        return arrays._empty_nd_impl(context, builder, *parsed)._getvalue()

    array = _types.Array(kind.dtype, len(shape) if isinstance(shape, types.BaseTuple) else 1, "C")
    return array(shape, kind), generate
