"""Which of a few languages a document is most like, by naive Bayes over byte trigrams."""

from collections.abc import Sequence

import numpy as np

from tokenizers_impl.arrays import Ints, Ragged, tally
from tokenizers_impl.documents import Documents
from tokenizers_impl.strings import utf8

_BUCKET_BITS = 18
_SMOOTHING = 0.05
_STEPS_PER_NAT = 100  # Whole numbers add up alike in any order.
_HEAD_START = 15 * _STEPS_PER_NAT
"""For the commonest language, since a short document can resemble any by chance."""
_DECISIVE_MARGIN = 80 * _STEPS_PER_NAT
"""A language is present only if one of its documents beats the commonest language by this much."""


def closest_languages(documents: Documents, samples: Sequence[Sequence[str]]) -> Ints:
    """For each document, the number of the sample that explains it best."""
    trigrams = _trigrams(documents.chunks)

    def fit(sample: Sequence[str]) -> Ints:
        known = Documents(sample)
        rows = _trigrams(known.chunks)
        counts = tally(rows.values, rows.spread(known.chunk_counts), 1 << _BUCKET_BITS) + _SMOOTHING
        scores = np.round(_STEPS_PER_NAT * np.log(counts / counts.sum()))
        return documents.chunk_ids.sum_of(trigrams.sum_of(scores))

    best, closest = fit(samples[0]), np.zeros(len(documents), np.int64)
    for number, sample in enumerate(samples[1:], 1):
        scores = fit(sample)
        closest[scores > best] = number
        best = np.maximum(best, scores)
    commonest = int(np.bincount(closest, documents.chunk_ids.lengths, 1).argmax())
    margins = best - fit(samples[commonest])
    is_present = np.isin(closest, closest[margins > _DECISIVE_MARGIN])
    closest[(margins <= _HEAD_START) | ~is_present] = commonest
    return closest


def _trigrams(chunks: Sequence[str]) -> Ragged:
    """Each byte that can be part of a letter, with the two before it in its chunk, hashed."""
    data = utf8(chunks)
    keys = data.values.astype(np.uint32)
    for _ in range(2):
        before = np.roll(keys, 1)
        before[data.offsets[:-1]] = 0
        keys = before << 8 | data.values
    hashed = (keys * np.uint32(0x9E3779B1)) >> (32 - _BUCKET_BITS)
    is_letter = (data.values >= 0x80) | ((data.values | 0x20) - np.uint8(ord("a")) < 26)
    return Ragged(hashed.astype(np.int32), data.offsets).keeping(is_letter)
