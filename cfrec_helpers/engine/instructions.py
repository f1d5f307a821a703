"""Two moves that numba cannot make from plain loops, written in LLVM's instructions.

Each has its meaning in Python above it, which is what runs under NUMBA_DISABLE_JIT=1. After an edit here, delete
numba's cache in __pycache__.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numpy import ndarray

LANES = 8  # the numbers in a cache line


def _compiles(function: Callable[..., None]) -> Callable[[Callable[..., None]], None]:
    """Make numba call the decorated writer wherever a kernel calls `function`."""

    def register(write: Callable[..., None]) -> None:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            kinds = [context.make_array(kind) if hasattr(kind, "ndim") else None for kind in signature.args]
            write(builder, *(kind(context, builder, value) if kind else value for kind, value in zip(kinds, values)))
            return context.get_dummy_value()

        type_callable(function)(lambda context: lambda first, second, third: numba.none)
        lower_builtin(function, numba.types.VarArg(numba.types.Any))(lower)

    return register


def prefetch(array: ndarray, start: int, offset: int) -> None:
    """Ask the processor to bring array[start + offset] into its cache. It changes nothing, and may point anywhere."""


@_compiles(prefetch)
def _(builder: Any, array: Any, start: Any, offset: Any) -> None:
    place = builder.bitcast(builder.gep(builder.gep(array.data, [start]), [offset]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    how = map(cgutils.int32_t, (0, 3, 1))  # to read, soon, as data
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [place, *how])


def sum_rows(panel: ndarray, rows: ndarray, total: ndarray) -> None:
    """For rows of LANES numbers. Two registers take turns, so that no addition waits for the one before."""
    total[:] = panel[rows].sum(axis=0)


@_compiles(sum_rows)
def _(builder: Any, panel: Any, rows: Any, total: Any) -> None:
    vector, load = ir.VectorType(ir.DoubleType(), LANES), builder.load
    vectors = builder.bitcast(panel.data, vector.as_pointer())
    this, other = (cgutils.alloca_once_value(builder, vector(None)) for _ in range(2))
    with cgutils.for_range(builder, rows.nitems) as loop:
        row = builder.gep(vectors, [load(builder.gep(rows.data, [loop.index]))])
        added = builder.fadd(load(this), load(row, align=8))
        builder.store(load(other), this)
        builder.store(added, other)
    builder.store(builder.fadd(load(this), load(other)), builder.bitcast(total.data, vector.as_pointer()), align=8)
