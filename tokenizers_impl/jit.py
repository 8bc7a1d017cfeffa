"""The one place that says how kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

wide = cast(Callable[[Any], int], np.int64)
"""In a kernel, a 64-bit integer. Narrower ones and literals would each compile a callee anew."""

unsigned = cast(Callable[[Any], int], np.uint64)
"""In a kernel, an index that is not checked for being negative."""

_cacheable: list[Any] = []


def kernel(function: Function) -> Function:
    """Compile an array-only function that runs without the GIL."""
    compile_with: Any = numba.njit
    compiled = compile_with(function, nogil=True, no_cfunc_wrapper=True)
    with suppress(RuntimeError):  # If no folder is writable, it compiles once per process.
        compiled.enable_caching()
        _cacheable.append(compiled)
    return cast(Function, compiled)


def subkernel(function: Function) -> Function:
    """For one that only kernels call, and that makes no array.

    It needs no way in from Python, which halves compile time, and no reference counts.
    """
    register: Any = register_jitable
    return cast(Function, register(_nrt=False)(function))


def share_cached() -> float:
    """Of the kernels that can be kept on disk, how many are."""
    found = [
        any(Path(each.stats.cache_path).glob(f"*.{each.__name__}-*.nbi")) for each in _cacheable
    ]
    return sum(found) / len(found) if found else 1.0
