"""Long work runs in steps and reports after each. A callback may raise to stop the work."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from tokenizers_impl.arrays import lengths_of, running_totals

Progress = Callable[[float], None]
"""Takes the share of the work that is done, from 0 to 1."""


def silent(done: float) -> None:
    """Report to no one."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """A callback for the part of the work that lies between `start` and `end`."""
    return lambda done: progress(start + done * (end - start))


def in_batches(
    texts: Sequence[str], characters: int, progress: Progress
) -> Iterator[Sequence[str]]:
    """At least one batch of `texts`, each of about so many characters."""
    batch_of_text = running_totals(lengths_of(texts))[:-1] // characters
    firsts = np.flatnonzero(np.diff(batch_of_text)) + 1
    for start, end in pairwise([0, *firsts.tolist(), len(texts)]):
        progress(start / max(len(texts), 1))
        yield texts[start:end]
