"""Token tax: the tokens that a language needs, over those the reference needs to say the same."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from tokenizers_impl.arrays import Array, Bools, Floats
from tokenprism.metrics.evaluation import MAX_CHARS_LOST, Evaluation, ratio
from tokenprism.metrics.intervals import middle_95, redrawn_sums


class Pairs(NamedTuple):
    """Sentences down, languages across. Each language counts its complete pairs only."""

    paired: Bools
    tokens: Array
    reference_tokens: Array
    chars_lost: Floats
    withheld: Bools

    @classmethod
    def of(cls, evaluation: Evaluation, languages: Sequence[str], reference: str) -> "Pairs":
        """`evaluation` is of `ParallelText.corpus`."""
        characters, tokens, lost, visible = (
            evaluation.counts[count].to_numpy().reshape(-1, len(languages))
            for count in ("characters", "tokens", "lost", "visible")
        )
        base = [languages.index(reference)]
        paired = (characters > 0) & (characters[:, base] > 0)
        chars_lost = ratio((lost * paired).sum(0), (visible * paired).sum(0))
        base_lost = ratio((lost[:, base] * paired).sum(0), (visible[:, base] * paired).sum(0))
        withheld = np.maximum(chars_lost, base_lost) > MAX_CHARS_LOST
        return cls(paired, tokens * paired, tokens[:, base] * paired, chars_lost, withheld)

    @property
    def tax(self) -> Floats:
        return np.where(
            self.withheld, np.nan, ratio(self.tokens.sum(0), self.reference_tokens.sum(0))
        )


def token_tax(evaluation: Evaluation, languages: Sequence[str], reference: str) -> pd.DataFrame:
    pairs = Pairs.of(evaluation, languages, reference)
    draws = redrawn_sums(np.hstack([pairs.tokens, pairs.reference_tokens]))
    has_interval = ~pairs.withheld & (pairs.paired.sum(0) > 1)
    low, high = np.where(has_interval, middle_95(ratio(*np.hsplit(draws, 2))), np.nan)
    return pd.DataFrame(
        {
            "language": languages,
            "pairs": pairs.paired.sum(0),
            "tokens": pairs.tokens.sum(0),
            "reference_tokens": pairs.reference_tokens.sum(0),
            "tax": pairs.tax,
            "tax_low": low,
            "tax_high": high,
            "chars_lost": pairs.chars_lost,
            "lossy": evaluation.is_lossy,
            "gini": gini(pairs.tax),
        }
    )


def gini(costs: Floats) -> float:
    """Half the mean gap between two languages, over the mean. It is NaN if any cost is."""
    return float(np.abs(costs[:, None] - costs).mean() / (2 * costs.mean()))
