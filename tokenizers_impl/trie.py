"""A vocabulary as a tree of code points, for finding the tokens that start at a position."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import CODE_POINT_BITS, Array, Ids, Ints, Ragged
from tokenizers_impl.intmap import KEY, MISSING, VALUE, map_of, slot_of
from tokenizers_impl.jit import kernel, subkernel

_ROOTS = 2


class Trie(NamedTuple):
    edges: Ints
    token_at: Ids
    """For each node, the index of the token that ends there, or `MISSING`."""

    @classmethod
    def of(cls, tokens: Ragged, roots: Sequence[int] | None = None) -> "Trie":
        """Each row of code points hangs from root 0, or from the one (0 or 1) in `roots`."""
        starts = np.zeros(len(tokens), np.int64) if roots is None else np.array(roots, np.int64)
        edges, token_at = np.zeros((0, 2), np.int64), np.zeros(0, np.int32)
        done, nodes, longest = 0, _ROOTS, int(tokens.lengths.max(initial=0))
        while done < len(tokens) or not len(edges):  # Tokens share most nodes, so it starts small.
            keys, values = edges[edges[:, KEY] != MISSING].T.copy()
            edges = map_of(keys, values, room=max(len(tokens) * 3 // 2, nodes // 2) + longest + 1)
            more = 2 * len(edges) // 3 + _ROOTS - len(token_at)
            token_at = np.pad(token_at, (0, more), constant_values=MISSING)
            done, nodes = _insert(
                edges, token_at, tokens.values, tokens.offsets, starts, done, nodes
            )
        return cls(edges, token_at)


@subkernel
def child(edges: Ints, node: int, character: int) -> int:
    """The node that `character` leads to, or `MISSING`."""
    return int(edges[slot_of(edges, node << CODE_POINT_BITS | character), VALUE])


@kernel
def _insert(
    edges: Ints, token_at: Ids, characters: Array, offsets: Ints, roots: Ints, done: int, nodes: int
) -> tuple[int, int]:
    """From the token `done` on, while there is room. Returns both counts anew."""
    for token in range(done, len(roots)):
        if nodes + offsets[token + 1] - offsets[token] > len(token_at):
            return token, nodes
        node = roots[token]
        for position in range(offsets[token], offsets[token + 1]):
            key = node << CODE_POINT_BITS | characters[position]
            slot = slot_of(edges, key)
            if edges[slot, KEY] == MISSING:
                edges[slot, KEY], edges[slot, VALUE] = key, nodes
                nodes += 1
            node = edges[slot, VALUE]
        token_at[node] = token
    return len(roots), nodes
