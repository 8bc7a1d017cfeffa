"""About how many bytes a result holds."""

import sys
from collections.abc import Callable, Collection, Container
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tokenizers_impl import Documents
from tokenizers_impl.documents import SPLITS_KEPT
from tokenizers_impl.model import Model
from tokenprism import memory
from tokenprism.pretrained import Pretrained

_SAMPLED = 50
_TOKEN_BYTES = 64


def weigh(result: object, counted: Container[int] = ()) -> tuple[int, set[int]]:
    """Its bytes; and the ids, among `counted`, of the objects it holds that are left out."""
    seen, held = set[int](), set[int]()

    def size(value: Any) -> int:
        if id(value) in counted:
            held.add(id(value))
        if id(value) in seen or id(value) in held:
            return 0
        seen.add(id(value))
        return _own_size(value, size)

    return size(result), held


def _own_size(value: Any, size: Callable[[Any], int]) -> int:
    if isinstance(value, np.ndarray):
        return size(value.base) if isinstance(value.base, np.ndarray) else value.nbytes
    if isinstance(value, pd.DataFrame):
        return 2_000 + sum(500 + column.array.nbytes for _, column in value.items())
    if isinstance(value, pa.Table):
        return 2_000 + int(value.nbytes)
    if isinstance(value, Pretrained):
        return memory.to_load(len(value.data))
    if isinstance(value, Documents):
        # Its texts are its corpus's, and its splits come later.
        own = sum(map(size, (value.chunks, value.chunk_ids, value.chunk_counts)))
        return 8 * len(value) + own + SPLITS_KEPT * (value.distinct_bytes + 12 * len(value.chunks))
    if isinstance(value, Model):  # Its vocabulary's strings come later.
        return _TOKEN_BYTES * value.size * ("vocabulary" not in vars(value)) + size(vars(value))
    if isinstance(value, dict):
        return sys.getsizeof(value) + _items(value.keys(), size) + _items(value.values(), size)
    if isinstance(value, list | tuple | set):
        return sys.getsizeof(value) + _items(value, size)
    return sys.getsizeof(value) + (0 if callable(value) else size(getattr(value, "__dict__", None)))


def _items(items: Collection[Any], size: Callable[[Any], int]) -> int:
    step = len(items) // _SAMPLED + 1
    sample = items[::step] if isinstance(items, list) else islice(items, 0, None, step)
    return step * sum(map(size, sample))
