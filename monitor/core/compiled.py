"""Numba, set up once for the loops that are sequential by nature.

Numba's cache notices changes to a function's own file only. An install replaces all files, and in
a checkout `make` empties the cache whenever any source file has changed.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function, *, nogil: bool = False) -> _Function:
    """Compile on first use, and keep the result on disk for the next start."""
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, "nogil": nogil}
    try:
        return cast(_Function, numba.njit(function, cache=True, **options))
    except RuntimeError:  # No writable cache folder: starting slowly beats not starting.
        return cast(_Function, numba.njit(function, **options))


def compiled_for_threads(function: _Function) -> _Function:
    """As `compiled`, and other threads go on while it runs."""
    return compiled(function, nogil=True)


def inner(function: _Function) -> _Function:
    """For what only compiled code calls. It is cached with its callers, and compiles faster."""
    return cast(_Function, register_jitable(error_model="numpy", no_cfunc_wrapper=True)(function))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    """Of `array[index]`, where those are the first two arguments."""
    fields = context.make_array(signature.args[0])(context, builder, arguments[0])
    offset = builder.mul(arguments[1], builder.extract_value(fields.strides, 0))
    address = builder.gep(builder.bitcast(fields.data, cgutils.voidptr_t), [offset])
    return builder.bitcast(address, kind.as_pointer())


def _prefetch(_typing: Any, array: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, ir.IntType(8))
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, word(0), word(3), word(1)])  # read, keep, data

    return numba.void(array, numba.intp), generate


def _read_word(_typing: Any, data: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, ir.IntType(64))
        return builder.load(address, align=1)

    return numba.uint64(data, numba.intp), generate


def _matching(_typing: Any, table: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, lane = ir.VectorType(ir.IntType(16), 32), ir.IntType(32)
        cells = builder.load(_address(context, builder, signature, arguments, vector), align=2)
        one = builder.insert_element(vector(None), arguments[2], lane(0))
        repeated = builder.shuffle_vector(one, one, ir.VectorType(lane, 32)(None))
        equal = builder.bitcast(builder.icmp_unsigned("==", cells, repeated), ir.IntType(32))
        return builder.zext(equal, ir.IntType(64))

    return numba.int64(table, numba.intp, numba.uint16), generate


# These are for compiled code, and the caller checks the bounds.
# Start loading `array[row]`, so that cache misses overlap.
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
# The 8 bytes at `data[position]` as one number.
read_word: Callable[[Any, int], np.uint64] = intrinsic(_read_word)
# A bit for each of the 32 16-bit cells of `table[row]` that equals the value.
matching: Callable[[Any, int, np.uint16], int] = intrinsic(_matching)
