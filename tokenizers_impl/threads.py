"""Run a kernel on several stretches of rows at once. Kernels release the GIL."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from tokenizers_impl.arrays import Ints

Result = TypeVar("Result")

# Not the number of cores: sums of floats must come out alike on every machine.
_STRETCHES = 4
_WORTH_THREADS = 200_000


def by_stretch(work: Callable[[int, int], Result], offsets: Ints) -> list[Result]:
    """`work` takes a first row and an end. The stretches hold about equally many values."""
    rows = len(offsets) - 1
    if offsets[-1] < _WORTH_THREADS:
        return [work(0, rows)]
    cuts = np.searchsorted(offsets, offsets[-1] * np.arange(1, _STRETCHES) // _STRETCHES).tolist()
    with ThreadPoolExecutor(_STRETCHES) as pool:
        return list(pool.map(work, [0, *cuts], [*cuts, rows]))
