"""A wrapper lets Python call a built entry point, through Python's stable ABI and nothing of numba's.

It takes a tuple of the arguments. If the kernel raises, it returns numba's pickle of the exception, as bytes.
"""

from importlib import import_module
from typing import Any

ir: Any = import_module("llvmlite.ir")
cgutils: Any = import_module("numba.core.cgutils")
types: Any = import_module("numba.core.types")

POINTER = cgutils.voidptr_t
INT = ir.IntType(32)
LONG = ir.IntType(64)
DOUBLE = ir.DoubleType()
VOID = ir.VoidType()

# This is a Py_buffer, with the numbers of the fields that are read.
BUFFER = ir.LiteralStructType(
    [POINTER, POINTER, LONG, LONG, INT, INT, POINTER, LONG.as_pointer(), POINTER, POINTER, POINTER]
)
DATA = 0
ITEM_SIZE = 3
DIMENSIONS = 5
SHAPE = 7
PYBUF_ND = 8  # asks for a contiguous buffer with its shape


class Wrapper:
    def __init__(self, name: str, compiled: Any) -> None:
        self.context = compiled.target_context.subtarget(enable_nrt=True)
        self.module = self.context.create_module(name)
        function = ir.Function(self.module, ir.FunctionType(POINTER, [POINTER]), name)
        self.builder = ir.IRBuilder(function.append_basic_block())
        with self.context.push_code_library(compiled.library):
            self._write(compiled, *function.args)

    def _write(self, compiled: Any, values: Any) -> None:
        builder = self.builder
        signature = compiled.signature
        arguments = self._unbox_each(signature.args, values)
        thread = self._call("PyEval_SaveThread", POINTER)
        status, result = self.context.call_internal_no_propagate(
            builder, compiled.fndesc, signature, arguments
        )
        self._call("PyEval_RestoreThread", VOID, thread)
        with builder.if_then(status.is_error):
            pickled, size, *_ = cgutils.unpack_tuple(builder, builder.load(status.excinfoptr))
            builder.ret(self._call("PyBytes_FromStringAndSize", POINTER, pickled, builder.zext(size, LONG)))
        boxed = self._box(signature.return_type, result)
        self.context.nrt.decref(builder, signature.return_type, result)
        builder.ret(boxed)

    def _call(self, name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.module, kind, name), arguments)

    def _checked(self, name: str, result: Any, *arguments: Any) -> Any:
        """Call Python, and leave the wrapper if that raised."""
        value = self._call(name, result, *arguments)
        with self.builder.if_then(cgutils.is_not_null(self.builder, self._call("PyErr_Occurred", POINTER))):
            self.builder.ret(POINTER(None))
        return value

    def _unbox_each(self, kinds: Any, values: Any) -> list[Any]:
        return [
            self._unbox(kind, self._checked("PyTuple_GetItem", POINTER, values, LONG(index)))
            for index, kind in enumerate(kinds)
        ]

    def _unbox(self, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            return self.context.make_tuple(self.builder, kind, self._unbox_each(kind, value))
        if isinstance(kind, types.Array):
            return self._unbox_array(kind, value)
        if isinstance(kind, types.Float):
            return self._checked("PyFloat_AsDouble", DOUBLE, value)
        return self.context.cast(
            self.builder, self._checked("PyLong_AsLongLong", LONG, value), types.int64, kind
        )

    def _unbox_array(self, kind: Any, value: Any) -> Any:
        """Borrow a buffer's memory, which the caller's tuple keeps alive."""
        builder = self.builder
        view = cgutils.alloca_once(builder, BUFFER)
        self._checked("PyObject_GetBuffer", INT, value, view, INT(PYBUF_ND))
        fields = cgutils.unpack_tuple(builder, builder.load(view))
        size = LONG(self.context.get_abi_sizeof(self.context.get_data_type(kind.dtype)))
        wrong_size = builder.icmp_signed("!=", fields[ITEM_SIZE], size)
        with builder.if_then(
            builder.or_(wrong_size, builder.icmp_signed("!=", fields[DIMENSIONS], INT(kind.ndim)))
        ):
            self._call("PyBuffer_Release", VOID, view)
            self._call("PyErr_BadArgument", INT)
            builder.ret(POINTER(None))
        shape = [builder.load(builder.gep(fields[SHAPE], [LONG(axis)])) for axis in range(kind.ndim)]
        self._call("PyBuffer_Release", VOID, view)
        strides = [size]
        for length in reversed(shape[1:]):
            strides.insert(0, builder.mul(strides[0], length))
        array = self.context.make_array(kind)(self.context, builder)
        data = builder.bitcast(fields[DATA], array.data.type)
        self.context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )
        return array._getvalue()

    def _box(self, kind: Any, value: Any) -> Any:
        builder = self.builder
        if isinstance(kind, types.BaseTuple):
            return self._tuple(list(map(self._box, kind, cgutils.unpack_tuple(builder, value))))
        if isinstance(kind, types.Array):
            array = self.context.make_array(kind)(self.context, builder, value)
            size = builder.mul(array.nitems, array.itemsize)
            copy = self._checked(
                "PyByteArray_FromStringAndSize", POINTER, builder.bitcast(array.data, POINTER), size
            )
            if kind.ndim == 1:
                return copy
            return self._tuple(
                [copy, *[self._box(types.int64, each) for each in cgutils.unpack_tuple(builder, array.shape)]]
            )
        if isinstance(kind, types.Float):
            return self._checked("PyFloat_FromDouble", POINTER, value)
        if kind == types.none:
            return self._tuple([])
        return self._checked(
            "PyLong_FromLongLong", POINTER, self.context.cast(builder, value, kind, types.int64)
        )

    def _tuple(self, items: list[Any]) -> Any:
        boxed = self._checked("PyTuple_New", POINTER, LONG(len(items)))
        for index, item in enumerate(items):
            self._call("PyTuple_SetItem", INT, boxed, LONG(index), item)
        return boxed
