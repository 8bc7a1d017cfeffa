"""The tokens that set a document or a group apart."""

import numpy as np
import pandas as pd

from tokenizers_impl import Tokenizer
from tokenizers_impl.arrays import Array, Floats, Ints, Ragged
from tokenizers_impl.jit import kernel
from tokenprism.wording import visible


@kernel
def _rows_holding(ids: Array, offsets: Ints, vocab_size: int) -> Ints:
    counts, last_seen = np.zeros(vocab_size, np.int64), np.full(vocab_size, -1)
    for row in range(len(offsets) - 1):
        for position in range(offsets[row], offsets[row + 1]):
            counts[ids[position]] += last_seen[ids[position]] != row
            last_seen[ids[position]] = row
    return counts


def idf(documents: Ragged, vocab_size: int) -> Floats:
    """ln((1 + N) / (1 + df)) + 1: a token that every document has gets 1, the least there is."""
    holding = _rows_holding(documents.values, documents.offsets, vocab_size)
    weights: Floats = np.log((1 + len(documents)) / (1 + holding)) + 1
    return weights


def by_group(documents: Ragged, groups: Array, count: int) -> Ragged:
    """Each of so many groups as one document."""
    rows = Ragged.from_lengths(
        np.argsort(groups, kind="stable"), np.bincount(groups, minlength=count)
    )
    return documents.joined(rows)


def distinctive(tokenizer: Tokenizer, ids: Array, weights: Floats, limit: int = 50) -> pd.DataFrame:
    """By (1 + ln count) · idf. Tokens that every document has set none apart, so they come last."""
    tokens, counts = np.unique(ids[ids != tokenizer.unknown_id], return_counts=True)
    table = pd.DataFrame({"id": tokens, "count": counts, "idf": weights[tokens]})
    table["tf_idf"] = (1 + np.log(counts)) * weights[tokens]
    top = table.iloc[np.lexsort((-table["tf_idf"], table["idf"] == 1))[:limit]].copy()
    top.insert(0, "token", [visible(tokenizer.vocabulary[token]) for token in top["id"]])
    return top
