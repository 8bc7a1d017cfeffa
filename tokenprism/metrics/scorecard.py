"""The headline figures, each a ratio of sums over the evaluated text."""

from typing import Any

import numpy as np
import pandas as pd

from tokenizers_impl.arrays import Ints
from tokenprism.metrics.evaluation import Evaluation, ratio

RENYI_ORDER = 2.5


def totals(evaluation: Evaluation) -> dict[str, Any]:
    sums = {name: column.sum() for name, column in evaluation.counts.items()}
    unknown, size = evaluation.unknown_counts, evaluation.vocab_size
    return _ratios(evaluation, len(evaluation.counts), sums) | {
        "oov_rate_distinct": ratio(np.count_nonzero(unknown), len(unknown)),
        "renyi": renyi_efficiency(evaluation.frequencies, size),
        "vocabulary_use": np.count_nonzero(evaluation.frequencies) / size,
    }


def overall(evaluation: Evaluation) -> pd.DataFrame:
    return pd.DataFrame([totals(evaluation)])


def exclude_documents_with(evaluation: Evaluation, text: str) -> pd.DataFrame:
    """Return the ratios over the documents that do not contain `text`, or all if every one does."""
    is_kept = np.array([text not in document for document in evaluation.profile.documents])
    counts = evaluation.counts[is_kept] if is_kept.any() else evaluation.counts
    return pd.DataFrame([_ratios(evaluation, len(counts), dict(counts.sum()))])


def by_group(evaluation: Evaluation) -> pd.DataFrame:
    grouped = evaluation.counts.groupby(pd.Series(evaluation.groups, name="group"))
    return pd.DataFrame(_ratios(evaluation, grouped.size(), grouped.sum())).reset_index()


def renyi_efficiency(frequencies: Ints, vocab_size: int) -> float:
    """log(Σ p^α) / (1 − α), over the log of the whole vocabulary's size (Zouhar et al. 2023)."""
    if not frequencies.any() or vocab_size < 2:
        return float("nan")
    shares = frequencies / frequencies.sum()
    return float(abs(np.log((shares**RENYI_ORDER).sum()) / (1 - RENYI_ORDER)) / np.log(vocab_size))


def _ratios(evaluation: Evaluation, documents: Any, sums: Any) -> dict[str, Any]:
    return {
        "vocab_size": evaluation.vocab_size,
        "documents": documents,
        "words": sums["words"],
        "tokens": sums["tokens"],
        "fertility": ratio(sums["tokens"], sums["words"]),
        "oov_rate": ratio(sums["unknown_words"], sums["words"]),
        "chars_lost": ratio(sums["lost"], sums["visible"]),
        "chars_per_token": ratio(sums["characters"], sums["tokens"]),
        "bytes_per_token": ratio(sums["bytes"], sums["tokens"]),
        "lossy": evaluation.is_lossy,
    }
