"""What the engine notes down at each merge, for showing a training step by step."""

from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import Array, Ints, running_totals

RIVALS = 7

CONTENDER = np.dtype(
    [
        ("left", "i4"),
        ("right", "i4"),
        ("count", "i8"),  # 0 where there were fewer rivals.
        ("left_count", "i8"),
        ("right_count", "i8"),
        ("score", "f8"),
    ]
)


class MergeHistory(NamedTuple):
    """Each array has a row for each merge."""

    contests: Array
    """The winning pair and then its rivals, best first, as they stood before the merge."""
    saved: Ints
    """How many tokens shorter the merge made the corpus."""
    first_length: int
    languages: list[str] | None = None
    """Whose turn it was, in parity-aware training."""

    @property
    def lengths(self) -> Ints:
        """Of the corpus in tokens: at first, and after each merge."""
        return self.first_length - running_totals(self.saved)
