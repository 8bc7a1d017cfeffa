"""A named list of documents."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tokenizers_impl.arrays import Ints, lengths_of
from tokenprism.corpus.duplicates import compute_duplicate_keys, count_distinct_keys

_DIGESTED_AT_ONCE = 1_000


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    documents: list[str] = field(repr=False)
    groups: list[str] | None = field(default=None, repr=False)
    """One for each document, such as its language."""
    notes: tuple[str, ...] = ()
    """Where the text comes from, or how it was read."""
    set_aside: int = 0
    """If not zero, the last so many documents are the held-out ones."""
    taken_from: str | None = field(default=None, repr=False)
    """Names the rows of another corpus that this is, which is quicker to digest than the text."""

    @cached_property
    def digest(self) -> str:
        """Identifies the content, for caches."""
        if self.taken_from:
            return self.taken_from
        digest = hashlib.sha256(f"{len(self.documents)} {self.set_aside}".encode())
        for texts in (self.documents, self.groups or []):
            digest.update(lengths_of(texts).tobytes())
            for start in range(0, len(texts), _DIGESTED_AT_ONCE):
                digest.update(b"".join(map(str.encode, texts[start : start + _DIGESTED_AT_ONCE])))
        return digest.hexdigest()

    @cached_property
    def characters(self) -> int:
        return sum(map(len, self.documents))

    @cached_property
    def duplicate_keys(self) -> Ints:
        """For each document, the key that its near-duplicates share."""
        return compute_duplicate_keys(self.documents)

    @cached_property
    def distinct_count(self) -> int:
        """The number of documents, with near-duplicates counted once."""
        return count_distinct_keys(self.duplicate_keys)

    def __len__(self) -> int:
        return len(self.documents)

    def take(self, rows: Sequence[int] | Ints, documents: list[str] | None = None) -> "Corpus":
        """These rows, with `documents` in place of their text if that is given."""
        indices = np.asarray(rows, np.int64)
        groups = None if self.groups is None else _take_items(self.groups, indices)
        if documents is not None:
            return Corpus(self.name, documents, groups)
        origin = hashlib.sha256(self.digest.encode() + indices.tobytes()).hexdigest()
        subset = Corpus(self.name, _take_items(self.documents, indices), groups, taken_from=origin)
        if "duplicate_keys" in vars(self):
            vars(subset)["duplicate_keys"] = self.duplicate_keys[indices]
        return subset


def _take_items(items: list[str], indices: Ints) -> list[str]:
    # A memoryview yields Python integers one at a time, without a list of all of them.
    return [items[index] for index in indices.data]
