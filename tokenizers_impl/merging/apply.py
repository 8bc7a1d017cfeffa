"""Encode pieces with a list of merges."""

from typing import NamedTuple, Self

import numpy as np

from tokenizers_impl.arrays import Bools, Ids, Ints, Ragged
from tokenizers_impl.intmap import MISSING, VALUE, map_of, slot_of
from tokenizers_impl.jit import kernel, subkernel, unsigned, wide
from tokenizers_impl.threads import by_stretch

Merges = Ids
"""A row for each merge: its left id and its right."""
NO_MERGES: Merges = np.zeros((0, 2), np.int32)

_NEVER = 2**63 - 1


class MergeTable(NamedTuple):
    ids_by_pair: Ints

    @classmethod
    def of(cls, merges: Merges, first_merged: int, among: Bools | None = None) -> Self:
        steps = np.arange(len(merges)) if among is None else np.flatnonzero(among)
        left, right = merges[steps].astype(np.int64).T
        return cls(map_of(left << 32 | right, first_merged + steps))

    def apply(self, pieces: Ragged, vocab_size: int) -> tuple[Ragged, Ints]:
        """Each piece's ids after the merges below `vocab_size`, and the letters in each token."""
        ids, longest = pieces.values.copy(), int(pieces.lengths.max(initial=1))

        def merge(first: int, end: int) -> None:
            links, tree = np.empty((2, longest + 1), np.int64), np.empty(2 * longest, np.int64)
            _merge_in_place(
                self.ids_by_pair,
                ids,
                pieces.offsets[first : end + 1],
                vocab_size,
                links[0],
                links[1],
                tree,
            )

        by_stretch(merge, pieces.offsets)
        starts = np.flatnonzero(ids != MISSING)
        merged = Ragged(ids[starts], np.searchsorted(starts, pieces.offsets))
        return merged, np.diff(starts, append=len(ids))


@subkernel
def _entry(table: Ints, left: int, right: int, vocab_size: int, position: int) -> int:
    """The merged id and the position in one number, so that the lowest is the next merge."""
    token = table[slot_of(table, wide(left) << 32 | right), VALUE]
    return token << 32 | position if MISSING < token < vocab_size else _NEVER


@kernel
def _merge_in_place(
    table: Ints, ids: Ids, offsets: Ints, vocab_size: int, before: Ints, after: Ints, tree: Ints
) -> None:
    """Earliest merge first, then leftmost.

    The pairs are the leaves of a tree in which each node holds the lower of its two children. So
    the root is the next merge, and a huge piece takes close to linear time.
    """
    for piece in range(len(offsets) - 1):
        start, size = offsets[piece], offsets[piece + 1] - offsets[piece]
        if size < 2:
            continue
        for here in range(size - 1):
            before[here + 1], after[here] = here, here + 1
            tree[size + here] = _entry(
                table, ids[start + here], ids[start + here + 1], vocab_size, here
            )
        before[0], after[size - 1], tree[2 * size - 1] = MISSING, size, _NEVER
        for node in range(size - 1, 0, -1):
            tree[node] = min(tree[2 * node], tree[2 * node + 1])

        while tree[1] != _NEVER:
            token, here = tree[1] >> 32, tree[1] & 0xFFFFFFFF
            left, gone = before[here], after[here]
            right = after[here] = after[gone]
            ids[start + here], ids[start + gone], before[right] = token, MISSING, here
            _set(tree, size + gone, _NEVER)
            _set(
                tree,
                size + here,
                _entry(table, token, ids[start + right], vocab_size, here)
                if right < size
                else _NEVER,
            )
            if left != MISSING:
                _set(tree, size + left, _entry(table, ids[start + left], token, vocab_size, left))


@subkernel
def _set(tree: Ints, leaf: int, entry: int) -> None:
    """Set a leaf, and bring the nodes above it up to date."""
    node = unsigned(leaf)
    tree[node] = entry
    while node > 1:
        entry = min(entry, tree[node ^ unsigned(1)])
        node >>= unsigned(1)
        tree[node] = entry
