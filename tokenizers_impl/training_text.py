"""The text that a trainer is given: weighted documents, and their counts of pieces."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tokenizers_impl.arrays import Ints, Ragged
from tokenizers_impl.documents import Documents, PieceCounts
from tokenizers_impl.pretokenizers import Splitter
from tokenizers_impl.resemblance import closest_languages

Parallel = Mapping[str, Sequence[str]]
"""The same sentences by language. A missing translation is empty."""


class Part(NamedTuple):
    documents: Documents
    weight: int = 1
    """How many times it counts."""
    rows: Ints | None = None
    """Which of the documents, if not all."""

    @property
    def chunk_ids(self) -> Ragged:
        every = self.documents.chunk_ids
        return every if self.rows is None else every.take(self.rows)


@dataclass(frozen=True)
class TrainingText:
    parts: Sequence[Part]
    splitter: Splitter
    parallel: Parallel = field(default_factory=dict)
    """Tells the languages apart, and what each costs. It is not trained on."""

    @cached_property
    def counts(self) -> PieceCounts:
        parts = [
            each.documents.piece_counts(self.splitter, each.weight, each.rows)
            for each in self.parts
        ]
        return parts[0] if len(parts) == 1 else PieceCounts.total(parts)

    @cached_property
    def stripped(self) -> PieceCounts:
        """The counts without white space."""
        return self.counts.stripped()

    def by_language(self) -> dict[str, "TrainingText"]:
        """Each document goes to the language of `parallel` that it is most like."""
        samples = {name: texts for name, texts in sorted(self.parallel.items()) if any(texts)}
        parts: dict[str, list[Part]] = {name: [] for name in samples}
        for part in self.parts if samples else ():
            rows = np.arange(len(part.documents)) if part.rows is None else part.rows
            found = closest_languages(part.documents, list(samples.values()))[rows]
            for number, name in enumerate(samples):
                if len(own := rows[found == number]):
                    parts[name].append(part._replace(rows=own))
        return {name: replace(self, parts=own) for name, own in parts.items() if own}

    def reweighted(self, exponent: float) -> "TrainingText":
        """A language's share becomes that of its bytes to this power, by whole repeats."""
        texts = list(self.by_language().values()) if exponent < 1 else []
        sizes = [max(text.byte_count, 1) for text in texts]
        parts = [
            part._replace(weight=part.weight * round((max(sizes) / size) ** (1 - exponent)))
            for text, size in zip(texts, sizes, strict=True)
            for part in text.parts
        ]
        return replace(self, parts=parts) if parts else self

    @property
    def byte_count(self) -> int:
        return int(self.counts.pieces.utf8.lengths @ self.counts.counts)
