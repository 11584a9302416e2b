"""These compilers depart from numba's own, to compile sooner or to run faster.

This leans on numba's internals, so `pyproject.toml` allows only the versions that it is known to suit.
"""

from collections.abc import Callable
from importlib import import_module
from types import SimpleNamespace
from typing import Any, cast

from numba.core import codegen, compiler, compiler_machinery, ir, typed_passes, types

_codegen: Any = codegen
_compiler: Any = compiler
_passes: Any = compiler_machinery
_types: Any = types


class _Built(_codegen.JITCodeLibrary):  # type: ignore[misc]
    """This is an entry point's code, with that of all its helpers."""

    def add_linking_library(self, library: Any) -> None:
        if library not in self._linking_libraries:
            super().add_linking_library(library)
            if isinstance(library, _Unbuilt):
                for callee in library._linking_libraries:
                    self.add_linking_library(callee)

    def _optimize_functions(self, module: Any) -> None:
        """Skip this step, since the functions are optimised once all are merged."""
        module.data_layout = self._codegen._data_layout


class _Compact(_Built):
    """This code's loops go round only a few times, so unrolling or vectorising them does not pay."""

    def _optimize_final_module(self) -> None:
        tuning = _codegen.ll.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
        builder = _codegen.ll.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


class _Unbuilt(_Built):
    """This code is only ever merged into an entry point, and is optimised and assembled there.

    numba would do both again at every level of call, which is a third of the time to compile.
    """

    def finalize(self) -> None:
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


class WideCompiler(_compiler.Compiler):  # type: ignore[misc]
    library: type = _Built

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        self.state.library = self.library(self.state.targetctx.codegen(), "kernel")
        self.state.library.enable_object_caching()

    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.add_pass_after(_UnsignedIndices, typed_passes.InlineOverloads)
        pipeline.finalize()
        return [pipeline]


class CompactCompiler(WideCompiler):
    library = _Compact


class MergingCompiler(WideCompiler):
    library = _Unbuilt


def forget_literals(dispatcher: Any) -> None:
    """numba would compile a helper once for a counter's first value, and again for any integer."""
    template_for = dispatcher.get_call_template

    def template_for_any_value(kinds: Any, named: Any) -> Any:
        return template_for(tuple(map(_types.unliteral, kinds)), named)

    dispatcher.get_call_template = template_for_any_value


def allocation(_: object, shape: Any, kind: Any) -> tuple[Any, Callable[..., object]]:
    """Write `np.empty` in place. numba builds its own apart for each type, which takes seconds."""
    arrays: Any = import_module("numba.np.arrayobj")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> object:
        parsed = arrays._parse_empty_args(context, builder, signature, arguments)
        return arrays._empty_nd_impl(context, builder, *parsed)._getvalue()

    array = _types.Array(kind.dtype, len(shape) if isinstance(shape, types.BaseTuple) else 1, "C")
    return array(shape, kind), generate
