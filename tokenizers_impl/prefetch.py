"""Let a kernel ask for memory before it needs it, so that its waits overlap."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

_FOR_WRITING, _KEEP_CLOSE, _DATA = 1, 3, 1


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    helpers: Any = cgutils

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), helpers.voidptr_t)
        values = [address, *map(helpers.int32_t, (_FOR_WRITING, _KEEP_CLOSE, _DATA))]
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in values])
        function = helpers.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, values)

    return numba.void(array, numba.int64), generate


prefetch = cast(Callable[[Any, int], None], cast(Any, intrinsic)(_prefetch))
"""Starts to load `array[index]`. An index past the end does no harm."""
