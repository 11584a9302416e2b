"""This cache keeps compiled kernels from one process to the next."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching, codegen
from numba.core.runtime import nrt

_caching: Any = caching
_codegen: Any = codegen
_runtime: Any = nrt.rtsys

# Kernels call each other from file to file, and numba would notice an edit only in a kernel's own.
_KERNEL_SOURCES = (
    *("hexgrid/support/jit/*.py", "hexgrid/table.py", "hexgrid/placed.py", "hexgrid/graph/*.py"),
    *("routes/compile/primitives.py", "routes/compile/scores.py", "routes/compile/fares/*.py"),
    "routes/search/kernels/*.py",
)


@cache
def _sources_digest() -> str:
    root = Path(__file__).parents[3]
    files = sorted(file for pattern in _KERNEL_SOURCES for file in root.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


class _MachineCodeOnly(_caching.CompileResultCacheImpl):  # type: ignore[misc]
    """This is what is stored of an entry point. Only Python calls one, and it touches no Python object.

    numba would add bitcode for other kernels to link with, and the globals of each library function that it
    calls. Parsing the one and importing the other is an eighth of a command's time.
    """

    def reduce(self, compiled: Any) -> tuple[object, ...]:
        (name, kind, (machine_code, _)), *description, _ = compiled._reduce()
        wrapper = compiled.fndesc.llvm_cpython_wrapper_name  # the one symbol that numba looks up
        symbols = _codegen.ll.parse_assembly(f'@"{wrapper}" = global i8 0')
        return (name, kind, (machine_code, symbols.as_bitcode())), *description, ()


class KernelCache(_caching.FunctionCache):  # type: ignore[misc]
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
