"""One tokenizer run over one text: the counts from which the metrics are ratios."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tokenizers_impl import Tokenizer
from tokenizers_impl.arrays import Ints
from tokenprism.metrics.losses import Losses, losses
from tokenprism.metrics.profile import Profile

MAX_CHARS_LOST = 0.10
"""Above this share, a low token count says nothing good, so rank and tax are withheld."""


@dataclass(frozen=True)
class Evaluation:
    vocab_size: int
    is_lossy: bool
    profile: Profile
    counts: pd.DataFrame
    """For each document: tokens, words, unknown_words, characters, visible, lost, bytes."""
    groups: list[str] | None
    unknown_counts: Ints
    """For each distinct word, how many of its occurrences are unknown."""
    frequencies: Ints
    """Of each id."""

    @classmethod
    def of(
        cls,
        tokenizer: Tokenizer,
        profile: Profile,
        groups: list[str] | None = None,
        sweep: dict[tuple[int, int], Losses] | None = None,
    ) -> "Evaluation":
        """The sizes of one sweep may share a `sweep`, which saves finding the same losses again."""
        tokens, frequencies = tokenizer.usage(profile.documents)
        counts = {
            "tokens": tokens,
            "lost": np.zeros_like(tokens),
            "unknown_words": np.zeros_like(tokens),
        }
        unknown_counts = np.zeros(len(profile.words), np.int64)
        if not tokenizer.has_spans or frequencies[tokenizer.unknown_id]:
            # With the same alphabet, a larger size knows all that a smaller one does.
            found = {} if sweep is None else sweep
            key = tokenizer.dropped_characters, int(frequencies[tokenizer.unknown_id or 0])
            lost, is_unknown = found[key] = found.get(key) or losses(tokenizer, profile)
            counts["lost"] = profile.per_document(lost)
            counts["unknown_words"] = profile.per_document(
                profile.per_chunk(profile.word_starts[is_unknown])
            )
            unknown_counts = profile.word_counts(is_unknown)
        return cls(
            tokenizer.vocab_size,
            bool(tokenizer.changes),
            profile,
            profile.counts.assign(**counts),
            groups,
            unknown_counts,
            frequencies,
        )


def ratio(numerator: Any, denominator: Any) -> Any:
    """Division of counts or arrays of counts, with NaN where there is nothing to divide by."""
    return numerator / np.where(denominator > 0, denominator, np.nan)
