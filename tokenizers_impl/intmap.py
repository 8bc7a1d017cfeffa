"""A hash map from non-negative integers to integers, as an array that kernels can share."""

import numpy as np

from tokenizers_impl.arrays import Ints
from tokenizers_impl.jit import kernel, subkernel

KEY, VALUE = 0, 1
MISSING = -1


def map_of(keys: Ints, values: Ints, room: int = 0) -> Ints:
    """With room for so many more keys."""
    table = np.full((1 << (3 * (len(keys) + room) // 2 + 1).bit_length(), 2), MISSING, np.int64)
    _fill(table, keys, values)
    return table


@subkernel
def mixed(key: int) -> int:
    return key * 0x2545F4914F6CDD1D >> 32


@subkernel
def slot_of(table: Ints, key: int) -> int:
    """The row that holds `key`, or the empty row where it belongs."""
    mask = len(table) - 1
    slot = mixed(key) & mask
    while table[slot, KEY] != key and table[slot, KEY] != MISSING:
        slot = (slot + 1) & mask
    return slot


@kernel
def _fill(table: Ints, keys: Ints, values: Ints) -> None:
    for row in range(len(keys)):
        slot = slot_of(table, keys[row])
        table[slot, KEY], table[slot, VALUE] = keys[row], values[row]
