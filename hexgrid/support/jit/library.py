"""The library is the built kernels, loaded into this process."""

import ctypes
import mmap
import os
import struct
import threading
import warnings
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, cast

from hexgrid.support.jit import product

PROTOTYPE = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)
_lock = threading.Lock()


def built(name: str) -> Callable[..., Any] | None:
    """Return the entry point of that dotted name, or None if there is no build.

    It takes any buffer for an array, and returns an array as a bytearray, in a tuple with its shape if it
    has several dimensions.
    """
    with _lock:
        address_of = _loaded()
    if address_of is None:
        return None
    function = PROTOTYPE(address_of(name))

    def call(*arguments: object) -> Any:
        result = function(arguments)
        if type(result) is bytes:
            import pickle

            error, details, _ = pickle.loads(result)
            raise error(*details)
        return result

    return call


def entry_point(module: str, name: str) -> Callable[..., Any]:
    """Return an entry point as `built` does, and import its module, with numpy, only if there is no build."""
    return built(f"{module}.{name}") or getattr(import_module(module), name).loaded


def compiled_here(entry_point: object) -> Callable[..., Any]:
    return cast(Callable[..., Any], import_module(f"{__package__}.dispatchers").just_in_time(entry_point))


@cache
def _loaded() -> Callable[[str], int] | None:
    if product.is_set("NUMBA_DISABLE_JIT"):
        return None
    try:
        address_of = load(product.machine_code())
    except (product.BuildFailed, OSError) as error:
        warnings.warn(f"bestrun must compile its search in each process, and slowly: {error}", stacklevel=1)
        return None
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(address_of))  # a daemon thread may be in the code at exit
    return address_of


def load(code: bytes) -> Callable[[str], int]:
    """Load an object file, and return a function that gives the address of each name in it.

    llvmlite can do so on any platform, but would double a command's memory.
    """
    if product.PLATFORM == "linux-x86_64":
        return ElfImage(code).address_of
    return load_with_llvm(code)


def load_with_llvm(code: bytes) -> Callable[[str], int]:
    llvm: Any = import_module("llvmlite.binding")
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return cast(Callable[[str], int], engine.get_function_address)


class ElfImage:
    """This is an x86-64 object file in memory, ready to run.

    In the large code model every reference is a whole address, so the file is mapped as it lies.
    """

    PROGBITS = 1  # this and the next two are kinds of section
    SYMTAB = 2
    RELA = 4
    ABSOLUTE = 1  # R_X86_64_64

    def __init__(self, code: bytes) -> None:
        self._process = ctypes.CDLL(None, use_errno=True)
        self._memory = mmap.mmap(-1, len(code), mmap.MAP_PRIVATE)
        self._memory.write(code)
        self._base = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        start, count = struct.unpack_from("<Q12xH", code, 40)
        sections = list(struct.iter_unpack("<4xI16xQQII16x", code[start : start + 64 * count]))
        self._kinds = [kind for kind, *_ in sections]
        self._offsets = [offset for _, offset, *_ in sections]
        _, offset, size, names, _ = sections[self._kinds.index(self.SYMTAB)]
        self._symbols = self._read_symbols(code[offset : offset + size], self._offsets[names])
        for kind, offset, size, _, target in sections:
            if kind == self.RELA and self._kinds[target] == self.PROGBITS:
                self._relocate(code[offset : offset + size], self._offsets[target])
        if self._process.mprotect(ctypes.c_void_p(self._base), len(code), mmap.PROT_READ | mmap.PROT_EXEC):
            raise OSError(os.strerror(ctypes.get_errno()))

    def address_of(self, name: str) -> int:
        return dict(self._symbols)[name]

    def _read_symbols(self, table: bytes, names: int) -> list[tuple[str, int]]:
        symbols = []
        for start, section, value in struct.iter_unpack("<I2xHQ8x", table):
            name = self._memory[names + start : self._memory.find(b"\0", names + start)].decode()
            address = 0
            if name and not section:
                address = ctypes.c_size_t.from_buffer(self._process[name]).value
            elif section < len(self._kinds) and self._kinds[section] == self.PROGBITS:
                address = self._base + self._offsets[section] + value
            symbols.append((name, address))
        return symbols

    def _relocate(self, table: bytes, section: int) -> None:
        for offset, kind, symbol, addend in struct.iter_unpack("<QIIq", table):
            name, address = self._symbols[symbol]
            if kind != self.ABSOLUTE or not address:
                raise OSError(f"the reference to {name!r}, of kind {kind}, cannot be filled in")
            struct.pack_into("<Q", self._memory, section + offset, address + addend)
