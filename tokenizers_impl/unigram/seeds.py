"""The candidate tokens that training starts from."""

from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import CODE_POINT_BITS, Array, Ids, Ints, Ragged, tally
from tokenizers_impl.distinct import distinct
from tokenizers_impl.progress import Progress

LONGEST_TOKEN = 16
_MIN_COUNT = 2


class Substrings(NamedTuple):
    """Each is `characters[start : start + length]`, and occurs `count` times."""

    starts: Ints
    lengths: Ints
    counts: Ints


def frequent_substrings(
    pieces: Ragged, weights: Ints, limit: int, progress: Progress
) -> Substrings:
    """Repeated substrings of two or more characters, those that cover the most text first.

    One that always continues with the same character is left out: the longer one does its job.
    """
    characters = pieces.values
    weight_at = pieces.spread(weights.astype(float))
    is_inside = np.ones(len(characters) + 1, np.bool_)  # Of a piece, and not at its start.
    is_inside[pieces.offsets] = False
    # `kinds` numbers the substrings of the current length that begin at `positions`.
    positions: Array = np.arange(len(characters), dtype=np.int32)
    kinds: Array = characters
    levels: list[Substrings] = []
    for length in range(2, LONGEST_TOKEN + 1):
        progress((length - 2) / (LONGEST_TOKEN - 1))
        fits = is_inside[positions + length - 1]
        positions = positions[fits]
        keys = kinds[fits].astype(np.int64) << CODE_POINT_BITS | characters[positions + length - 1]
        found, kinds = _numbered(keys)
        counts = tally(kinds, weight_at[positions])
        if levels:
            prefixes, prefix_counts = found >> CODE_POINT_BITS, levels[-1].counts
            prefix_counts[prefixes[prefix_counts[prefixes] == counts]] = 0
        frequent = counts >= _MIN_COUNT
        stays = frequent[kinds]
        positions, kinds = positions[stays], np.cumsum(frequent, dtype=np.int32)[kinds[stays]] - 1
        starts = np.empty(np.count_nonzero(frequent), np.int64)
        starts[kinds] = positions
        levels.append(Substrings(starts, np.full(len(starts), length), counts[frequent]))

    starts, lengths, counts = (np.concatenate(column) for column in zip(*levels, strict=True))
    best = np.argsort(-counts * lengths, kind="stable")[: min(limit, np.count_nonzero(counts))]
    return Substrings(starts[best], lengths[best], counts[best])


def _numbered(keys: Ints) -> tuple[Ints, Ids]:
    """As `np.unique` with its inverse, but sorts only the distinct keys."""
    rows, numbers = distinct(Ragged(keys, np.arange(len(keys) + 1)))
    order = np.argsort(found := rows.values.view(np.int64))
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return found[order], ranks[numbers]
