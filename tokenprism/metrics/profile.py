"""What a text holds, whatever the tokenizer: its words, characters and bytes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
import regex
from icu4py.breakers import WordBreaker
from icu4py.locale import Locale

from tokenizers_impl import Documents
from tokenizers_impl.arrays import Bools, Ints, Ragged, lengths_of, running_totals, tally
from tokenizers_impl.characters import CharacterTable
from tokenizers_impl.distinct import distinct
from tokenizers_impl.normalizer import Normalizer
from tokenizers_impl.progress import Progress, silent, stage
from tokenizers_impl.strings import Strings, code_points, utf8, utf8_sizes
from tokenizers_impl.whitespace import IS_WHITESPACE

WORDLIKE = regex.compile(r"[\p{L}\p{N}]")
_IS_WORDLIKE = CharacterTable(lambda character: bool(WORDLIKE.match(character)))
_ROOT_LOCALE = Locale("")
_PARAGRAPH_END = "\u2029"
_BATCH_CHARACTERS = 200_000


@dataclass(frozen=True)
class Profile:
    """Figures are kept for each distinct chunk; `per_document` adds them up."""

    documents: Documents
    chunks: Documents
    """The documents' distinct chunks, as texts of their own."""
    words: Strings
    """The distinct words."""
    word_ids: Ragged
    """Each chunk's words. The next three arrays parallel its values."""
    word_starts: Ints
    word_ends: Ints
    """Byte offsets into all the chunks, end to end."""
    follows_space: Bools
    chunk_offsets: Ints
    chunk_characters: Ints
    is_visible: Bools
    """For each byte, whether it begins a character that is not white space."""

    @classmethod
    def of(cls, documents: Documents, nfc: bool = True, progress: Progress = silent) -> "Profile":
        chunks, _ = Normalizer(nfc).each(documents.chunks)
        data, characters = chunks.utf8, code_points(chunks)
        byte_offsets = running_totals(utf8_sizes(characters.values))
        bounds = _segment_bounds(chunks, characters, stage(progress, 0, 0.9))
        is_wordlike = _IS_WORDLIKE(characters.values)
        kept = np.flatnonzero(np.diff(running_totals(is_wordlike)[bounds]))
        segments = Ragged(data.values, byte_offsets[bounds])
        words, word_ids = distinct(segments.take(kept))

        starts, ends = segments.offsets[kept], segments.offsets[kept + 1]
        word_rows = Ragged(word_ids, np.searchsorted(starts, data.offsets))
        is_visible = np.zeros(len(data.values), np.bool_)
        is_visible[byte_offsets[:-1]] = ~IS_WHITESPACE.take(characters.values, mode="clip")
        return cls(
            documents,
            documents.distinct() if chunks is documents.chunks else Documents(chunks),
            Strings(words),
            word_rows,
            starts,
            ends,
            (data.values[starts - 1] == ord(" ")) & (starts > word_rows.spread(data.offsets[:-1])),
            data.offsets,
            characters.lengths,
            is_visible,
        )

    @cached_property
    def counts(self) -> pd.DataFrame:
        """For each document: words, characters, visible and bytes."""
        per_chunk = {
            "words": self.word_ids.lengths,
            "characters": self.chunk_characters,
            "visible": self.per_chunk(np.flatnonzero(self.is_visible)),
            "bytes": np.diff(self.chunk_offsets),
        }
        return pd.DataFrame({name: self.per_document(sums) for name, sums in per_chunk.items()})

    def frequencies(self, words: Sequence[str]) -> Ints:
        """How often each of these occurs."""
        numbers = distinct(Ragged.stack([self.words.utf8, utf8(words)]))[1][len(self.words) :]
        return np.append(self.word_counts(), 0).take(numbers, mode="clip")

    def per_document(self, per_chunk: Ints) -> Ints:
        return self.documents.chunk_ids.sum_of(per_chunk)

    def total(self, per_chunk: Ints) -> int:
        return int(per_chunk @ self.documents.chunk_counts)

    def per_chunk(self, offsets: Ints) -> Ints:
        """How many of these ascending byte offsets fall in each chunk."""
        return np.diff(np.searchsorted(offsets, self.chunk_offsets))

    def word_counts(self, among: Bools | bool = True) -> Ints:
        """Running occurrences of each distinct word. `among` parallels `word_starts`."""
        weights = self.word_ids.spread(self.documents.chunk_counts) * among
        return tally(self.word_ids.values, weights, len(self.words))

    @cached_property
    def word_total(self) -> int:
        return self.total(self.word_ids.lengths)

    @cached_property
    def character_total(self) -> int:
        return self.total(self.chunk_characters)


def _segment_bounds(chunks: Strings, characters: Ragged, progress: Progress) -> Ints:
    """Where ICU's segments begin, in characters of all the chunks end to end; and the end."""
    # A breaker is slow to make and quick to run, so many chunks share one, each a paragraph.
    parted = np.insert(characters.values, characters.offsets[1:], ord(_PARAGRAPH_END))
    text, ends = parted.tobytes().decode("utf-32"), characters.offsets + np.arange(len(chunks) + 1)
    cuts = np.unique(
        ends[np.searchsorted(ends, [*range(0, len(text), _BATCH_CHARACTERS), len(text)])]
    )
    lengths = [np.zeros(0, np.int64)]
    for start, end in pairwise(cuts.tolist()):
        progress(start / len(text))
        lengths.append(lengths_of(WordBreaker(text[start:end], _ROOT_LOCALE)))
    bounds = running_totals(np.concatenate(lengths))
    bounds -= np.searchsorted(ends[1:], bounds, "right")
    return bounds[np.diff(bounds, prepend=-1) > 0]
