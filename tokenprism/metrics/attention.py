"""Scaled dot-product attention over a padded batch, with the padding mask and without."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tokenizers_impl.arrays import Floats
from tokenprism.metrics.batching import Batch
from tokenprism.wording import shortened


def masked_softmax(scores: ArrayLike, mask: ArrayLike) -> Floats:
    """Softmax over the last axis. A masked key gets exactly 0; a row with no other is all 0."""
    visible = np.where(np.asarray(mask, np.bool_), np.asarray(scores, np.float64), -np.inf)
    peak = visible.max(axis=-1, keepdims=True)
    weights = np.exp(visible - np.where(np.isneginf(peak), 0, peak))
    totals = weights.sum(axis=-1, keepdims=True)
    shares: Floats = weights / np.where(totals > 0, totals, 1)
    return shares


class Attention(NamedTuple):
    """Arrays are indexed by sequence, query and key. A causal mask applies to both weights."""

    batch: Batch
    scores: Floats
    unmasked: Floats
    masked: Floats

    @classmethod
    def of(cls, batch: Batch, vectors: Floats, causal: bool) -> "Attention":
        rows = vectors[batch.ids]
        scores = rows @ rows.transpose(0, 2, 1) / np.sqrt(vectors.shape[1])
        length = batch.ids.shape[1]
        order = np.tri(length, dtype=np.bool_) | (not causal)
        masked = masked_softmax(scores, order & batch.mask[:, None, :])
        return cls(batch, scores, masked_softmax(scores, order), masked)

    def leaks(self) -> pd.DataFrame:
        """For each sequence, the mean weight that its real tokens put on padding."""
        mask = self.batch.mask
        real_to_padding, tokens = mask[:, :, None] & ~mask[:, None, :], mask.sum(axis=1)
        return pd.DataFrame(
            {
                "sequence": np.arange(1, len(mask) + 1),
                "text": [" ‖ ".join(map(shortened, parts)) for parts in self.batch.texts],
                "tokens": tokens,
                "padding": (~mask).sum(axis=1),
                "truncated": self.batch.truncated,
                "leak_unmasked": (self.unmasked * real_to_padding).sum(axis=(1, 2))
                / np.maximum(tokens, 1),
                "leak_masked": (self.masked * real_to_padding).sum(axis=(1, 2))
                / np.maximum(tokens, 1),
            }
        )

    def cells(self, row: int, vocabulary: Sequence[str]) -> pd.DataFrame:
        """One sequence's scores and weights in long form."""
        tokens = [vocabulary[token] for token in self.batch.ids[row]]
        query, key = np.indices(self.scores[row].shape).reshape(2, -1)
        return pd.DataFrame(
            {
                "query": query,
                "query_token": [tokens[position] for position in query],
                "key": key,
                "key_token": [tokens[position] for position in key],
                "key_is_padding": ~self.batch.mask[row, key],
                "score": self.scores[row].ravel(),
                "weight_unmasked": self.unmasked[row].ravel(),
                "weight_masked": self.masked[row].ravel(),
            }
        )


def leakiest(leaks: pd.DataFrame) -> int:
    """The number of the sequence that best shows what the mask does."""
    return int(leaks["sequence"][np.lexsort((leaks["padding"], leaks["leak_unmasked"]))[-1]])
