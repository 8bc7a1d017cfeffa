"""How sure a figure is: a seeded bootstrap, with the same draws for every tokenizer."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from tokenizers_impl.arrays import Array, Floats, Ints
from tokenprism.corpus.duplicates import count_distinct_keys
from tokenprism.metrics.evaluation import Evaluation, ratio

MIN_DOCUMENTS_TO_RANK = 20
RESAMPLES = 1_000
BLOCKS = 1_000
"""Documents are drawn in at most so many random blocks, which keeps a large corpus quick."""

_SEED = 0
_DRAWN_AT_ONCE = 2_000_000
_NUMERATORS = {"fertility": "tokens", "oov_rate": "unknown_words"}


def redrawn_sums(values: Array) -> Floats:
    """For each resample of the rows, with replacement, the sum of each column."""
    random, rows, sums = np.random.default_rng(_SEED), len(values), []
    for done in range(0, RESAMPLES, at_once := max(_DRAWN_AT_ONCE // rows, 1)):
        count = min(at_once, RESAMPLES - done)
        drawn = random.integers(rows, size=(count, rows)) + rows * np.arange(count)[:, None]
        times = np.bincount(drawn.ravel(), minlength=count * rows).reshape(count, rows)
        sums.append(times.astype(float) @ values.astype(float))
    return np.concatenate(sums)


def middle_95(draws: Floats) -> Floats:
    """Low and high for each column, over the draws in which it has a figure."""
    if np.isnan(draws).any():
        return pd.DataFrame(draws).quantile([0.025, 0.975]).to_numpy()
    return np.quantile(draws, [0.025, 0.975], axis=0)


def assign_blocks(duplicate_keys: Ints) -> Ints:
    """Return each document's block. Near-duplicates are no new evidence, so they share one."""
    return np.unique((duplicate_keys >> 32) % BLOCKS, return_inverse=True)[1]


def paired_intervals(evaluations: Mapping[str, Evaluation], duplicate_keys: Ints) -> pd.DataFrame:
    """95% intervals, and the tokenizers whose difference from each has 0 in its interval.

    Ties are None with fewer than `MIN_DOCUMENTS_TO_RANK` distinct documents.
    """
    blocks = assign_blocks(duplicate_keys)
    is_rankable = count_distinct_keys(duplicate_keys) >= MIN_DOCUMENTS_TO_RANK
    names, counts = list(evaluations), [each.counts for each in evaluations.values()]
    columns = [counts[0]["words"], *(each[n] for n in _NUMERATORS.values() for each in counts)]
    sums = redrawn_sums(np.column_stack([np.bincount(blocks, column) for column in columns]))
    table = pd.DataFrame({"tokenizer": names})
    ratios = np.hsplit(ratio(sums[:, 1:], sums[:, :1]), len(_NUMERATORS))
    for metric, draws in zip(_NUMERATORS, ratios, strict=True):
        low, high = middle_95(draws) if blocks.max() else np.full((2, len(names)), np.nan)
        gaps = [middle_95(draws - draws[:, [own]]) for own in range(len(names))]
        table[f"{metric}_low"], table[f"{metric}_high"] = low, high
        ties = [
            tuple(
                other
                for other, least, most in zip(names, *gap, strict=True)
                if other != name and least <= 0 <= most
            )
            for name, gap in zip(names, gaps, strict=True)
        ]
        table[f"{metric}_level"] = ties if is_rankable else None
    return table
