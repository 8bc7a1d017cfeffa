"""Which words a tokenizer cannot spell."""

import numpy as np
import pandas as pd

from tokenizers_impl.documents import PieceCounts
from tokenprism.metrics.evaluation import Evaluation


def unknown_words(evaluation: Evaluation, limit: int = 200) -> pd.DataFrame:
    """The most frequent ones first."""
    rows = np.flatnonzero(evaluation.unknown_counts)
    unknown = PieceCounts(evaluation.profile.words.take(rows), evaluation.unknown_counts[rows])
    return pd.DataFrame(unknown.most_frequent(limit), columns=["word", "count"])
