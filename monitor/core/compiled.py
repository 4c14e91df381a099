"""Numba, set up once for the loops that are sequential by nature.

Numba's cache notices changes to a function's own file only. After changing a constant that
compiled code imports, delete the `__pycache__` folders.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile on first use, and keep the result on disk for the next start."""
    try:
        return cast(_Function, numba.njit(function, cache=True, error_model="numpy"))
    except RuntimeError:  # No writable cache folder: starting slowly beats not starting.
        return cast(_Function, numba.njit(function, error_model="numpy"))


def _prefetch(_typing: Any, array: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        fields = context.make_array(signature.args[0])(context, builder, arguments[0])
        offset = builder.mul(arguments[1], builder.extract_value(fields.strides, 0))
        address = builder.gep(builder.bitcast(fields.data, cgutils.voidptr_t), [offset])
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, word(0), word(3), word(1)])  # read, keep, data

    return numba.void(array, numba.intp), generate


# In compiled code: start loading `array[row]`, so that cache misses overlap.
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)


def _read_word(_typing: Any, data: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        fields = context.make_array(signature.args[0])(context, builder, arguments[0])
        address = builder.gep(fields.data, [arguments[1]])
        return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return numba.uint64(data, numba.intp), generate


# In compiled code: the 8 bytes at `data[position]` as one number. The caller checks the bounds.
read_word: Callable[[Any, int], np.uint64] = intrinsic(_read_word)
