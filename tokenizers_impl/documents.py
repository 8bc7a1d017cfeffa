"""Documents held as distinct chunks and pieces, so that no later step repeats work."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np

from tokenizers_impl.arrays import Ints, Ragged, tally
from tokenizers_impl.cache import Cache
from tokenizers_impl.chunks import find_chunks
from tokenizers_impl.distinct import distinct
from tokenizers_impl.errors import InputError
from tokenizers_impl.pretokenizers import Splitter
from tokenizers_impl.progress import Progress, silent
from tokenizers_impl.shapes import cut
from tokenizers_impl.strings import Strings
from tokenizers_impl.validation import validate_texts
from tokenizers_impl.whitespace import without_whitespace

SPLITS_KEPT = 2


class PieceCounts(NamedTuple):
    pieces: Strings
    """Distinct, and none empty."""
    counts: Ints

    @classmethod
    def total(cls, parts: Sequence["PieceCounts"]) -> "PieceCounts":
        """Their pieces may repeat, and may be empty."""
        rows, numbers = distinct(Ragged.stack([part.pieces.utf8 for part in parts]))
        counts = tally(numbers, np.concatenate([part.counts for part in parts]))
        kept = np.flatnonzero(rows.lengths)
        return cls(Strings(rows.take(kept)), counts[kept])

    def stripped(self) -> "PieceCounts":
        return self.total([PieceCounts(without_whitespace(self.pieces), self.counts)])

    def most_frequent(self, limit: int) -> list[tuple[str, int]]:
        """A tie goes by code point."""
        floor = np.partition(self.counts, -limit)[-limit] if limit < len(self.counts) else 0
        rows = np.flatnonzero(self.counts >= floor)
        ranked = sorted(zip((-self.counts[rows]).tolist(), self.pieces.take(rows), strict=True))
        return [(piece, -count) for count, piece in ranked[:limit]]


@dataclass(frozen=True)
class Split:
    """Distinct chunks, normalised and cut into distinct pieces."""

    pieces: Strings
    piece_ids: Ragged
    """A row of piece numbers for each distinct chunk."""
    moved_chunks: list[int]
    """The chunks in which normalisation may have moved byte offsets."""

    def occurrences(self, chunk_counts: Ints) -> Ints:
        """Of each piece."""
        return self.piece_ids.weighted_counts(chunk_counts, len(self.pieces))


class Documents(Sequence[str]):
    """A list of texts that remembers how it splits.

    Every function that takes texts takes a plain list too. Wrap the list in this class to share
    the splitting between several tokenizers.
    """

    def __init__(
        self, texts: Iterable[str], progress: Progress = silent, *, in_order: bool = True
    ) -> None:
        """Without `in_order`, only counts are kept, until something asks for `chunk_ids`."""
        self.texts: Sequence[str] = validate_texts(texts)
        try:
            chunks = find_chunks(self.texts, in_order, progress)
        except UnicodeEncodeError as error:
            half = error.object[error.start]
            raise InputError(f"The text holds {half!a}, which is half of a character.") from None
        self.chunks, self.chunk_counts, self._ids, self._terminal_count = chunks
        self._splits = Cache(SPLITS_KEPT)

    @property
    def chunk_ids(self) -> Ragged:
        """Each document's chunk numbers."""
        if self._ids is None:
            self._ids = find_chunks(self.texts, True, silent).ids
        assert self._ids is not None
        return self._ids

    @classmethod
    def of(cls, texts: Iterable[str], progress: Progress = silent) -> "Documents":
        return texts if isinstance(texts, cls) else cls(texts, progress)

    @property
    def distinct_bytes(self) -> int:
        """The size of the distinct chunks, which most work is in proportion to."""
        return len(self.chunks.utf8.values)

    def distinct(self) -> "Documents":
        """The distinct chunks as texts of their own, which share these documents' splits."""
        view, count = copy.copy(self), len(self.chunks)
        view.texts, view.chunk_counts = self.chunks, np.ones(count, np.int64)
        view._ids = Ragged(np.arange(count, dtype=np.int32), np.arange(count + 1))
        return view

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        return self.texts[index]

    def split(self, splitter: Splitter, progress: Progress = silent) -> Split:
        def compute() -> Split:
            normalised, moved = splitter.normalizer.each(self.chunks)
            return Split(*cut(normalised, splitter.pattern, progress, self._terminal_count), moved)

        return self._splits.get(splitter, compute)

    def piece_counts(
        self, splitter: Splitter, weight: int = 1, rows: Ints | None = None
    ) -> PieceCounts:
        """Of all the documents or of these `rows`, each counted `weight` times."""
        split = self.split(splitter)
        if rows is None:
            return PieceCounts(split.pieces, weight * split.occurrences(self.chunk_counts))
        chunk_counts = np.bincount(self.chunk_ids.take(rows).values, minlength=len(self.chunks))
        counts = split.occurrences(chunk_counts)
        return PieceCounts(split.pieces.take(np.flatnonzero(counts)), weight * counts[counts > 0])
