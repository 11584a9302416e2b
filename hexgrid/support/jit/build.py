"""This program compiles every entry point, and writes them as one object file to standard output."""

import sys
from functools import cache
from importlib import import_module
from typing import Any

from hexgrid.support.jit import compilers, product
from hexgrid.support.jit.dispatchers import linked, signature_of
from hexgrid.support.jit.language import ENTRY_POINTS, Compiled, EntryPoint
from hexgrid.support.jit.wrappers import Wrapper

llvm: Any = import_module("llvmlite.binding")

# These stand in for numba's runtime. An array's header has its count of references first, and its data's
# address at byte 24.
ALLOCATOR = """
declare ptr @malloc(i64)
declare void @free(ptr)

define noalias ptr @NRT_MemInfo_alloc_aligned(i64 %size, i32 %alignment) noinline {
    %total = add i64 %size, 48
    %header = call ptr @malloc(i64 %total)
    %failed = icmp eq ptr %header, null
    br i1 %failed, label %done, label %fill
fill:
    store i64 1, ptr %header
    %data = getelementptr i8, ptr %header, i64 48
    %field = getelementptr i8, ptr %header, i64 24
    store ptr %data, ptr %field
    br label %done
done:
    ret ptr %header
}

define void @NRT_MemInfo_call_dtor(ptr %header) {
    call void @free(ptr %header)
    ret void
}
"""


def build() -> bytes:
    for file in product.files(*product.KERNELS):
        import_module(".".join(file.relative_to(product.ROOT).with_suffix("").parts))
    module = _optimised(vectorised=False)
    module.link_in(_optimised(vectorised=True))
    if lacking := [each.name for each in module.functions if each.is_declaration and _is_numbas(each.name)]:
        raise product.BuildFailed(f"a kernel needs more of numba's runtime: {', '.join(lacking)}")
    code: bytes = compilers.target_machine().emit_object(module)
    return code


def _is_numbas(name: str) -> bool:
    return name.startswith(("numba_", "NRT_", "nrt_", "_ZN"))


@cache
def _dispatcher_of(compiled: Compiled) -> Any:
    function = linked(compiled, _dispatcher_of, empty=compilers.empty)
    inline = not (compiled.allocates or isinstance(compiled, EntryPoint))
    return compilers.dispatcher(function, signature_of(compiled), compiled.allocates, inline)


def _optimised(vectorised: bool) -> Any:
    """Return those entry points as one module. Most loops go round too seldom to gain by unrolling."""
    entry_points = {each.name: each for each in ENTRY_POINTS if each.vectorised == vectorised}
    results = {
        name: result
        for name, each in entry_points.items()
        for result in _dispatcher_of(each).overloads.values()
    }
    module = llvm.parse_assembly(ALLOCATOR)
    for name, result in results.items():
        module.link_in(llvm.parse_assembly(str(Wrapper(name, result).module)))
    for part in compilers.modules_of([result.library for result in results.values()]):
        module.link_in(part)
    for symbol in [*module.functions, *module.global_variables]:
        if not symbol.is_declaration and symbol.name not in entry_points:
            symbol.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = vectorised
    builder = llvm.create_pass_builder(compilers.target_machine(), tuning)
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()
    passes.run(module, builder)
    return module


if __name__ == "__main__":
    sys.stdout.buffer.write(build())
