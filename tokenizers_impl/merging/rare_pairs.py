"""Cut runs of tokens where no merge will ever cross, which leaves the engine a fraction of them.

A pair that spans the place between two letters is no more frequent than the pair of those letters.
"""

import numpy as np

from tokenizers_impl.arrays import Bools, Floats, Ids, Ints, Ragged
from tokenizers_impl.intmap import mixed
from tokenizers_impl.jit import kernel, subkernel, wide

_MOST_SLOTS = 1 << 22
_MARGIN = 2


def without_rare_pairs(
    runs: Ragged, weights: Ints, arrivals: Floats, vocab_size: int
) -> tuple[Ragged, Ints, float]:
    """The stretches whose pairs all reach a floor, their weights, and that floor.

    The floor is a guess. The caller must check that no token came in with a count below it.
    """
    # By hash. Pairs that share a slot add up, so none is counted too low.
    counts = np.zeros(min(1 << (len(runs.values) // 4).bit_length(), _MOST_SLOTS), np.int64)
    _count(runs.values, runs.offsets, weights, counts)
    floor = np.floor(np.sort(np.append(counts, arrivals))[-vocab_size:][0] / _MARGIN)
    is_joined = np.zeros(len(runs.values) + 1, np.bool_)  # To the token before.
    _find_joins(runs.values, runs.offsets, counts >= floor, is_joined)
    starts = np.flatnonzero(~is_joined[:-1] & is_joined[1:])
    ends = np.flatnonzero(is_joined[:-1] & ~is_joined[1:]) + 1
    stretches = Ragged.from_lengths(runs.values[is_joined[:-1] | is_joined[1:]], ends - starts)
    return stretches, weights[np.searchsorted(runs.offsets, starts, "right") - 1], floor


@subkernel
def _slot(tokens: Ids, here: int, slots: int) -> int:
    return mixed(wide(tokens[here - 1]) << 32 | tokens[here]) & slots - 1


@kernel
def _count(tokens: Ids, offsets: Ints, weights: Ints, counts: Ints) -> None:
    for run in range(len(weights)):
        for here in range(offsets[run] + 1, offsets[run + 1]):
            counts[_slot(tokens, here, len(counts))] += weights[run]


@kernel
def _find_joins(tokens: Ids, offsets: Ints, is_frequent: Bools, is_joined: Bools) -> None:
    for run in range(len(offsets) - 1):
        for here in range(offsets[run] + 1, offsets[run + 1]):
            is_joined[here] = is_frequent[_slot(tokens, here, len(is_frequent))]
