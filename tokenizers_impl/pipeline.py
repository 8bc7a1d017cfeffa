"""A trained tokenizer: normaliser, pre-tokenizer and model, run once per distinct piece."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from tokenizers_impl.arrays import Ints, Ragged
from tokenizers_impl.documents import Documents
from tokenizers_impl.model import CLS, FIRST_ID, PAD, SEP, UNK, Joined, Model, Segmentation
from tokenizers_impl.normalizer import origins
from tokenizers_impl.pretokenizers import Splitter
from tokenizers_impl.storage import write_atomically
from tokenizers_impl.strings import decoded, packed, utf8
from tokenizers_impl.tokenizer import (
    WHITESPACE_CHANGE,
    EncodedBatch,
    Encoding,
    Template,
    Usage,
    checked_ids,
)
from tokenizers_impl.tokenizer_json.writing import can_be_written, document_of
from tokenizers_impl.whitespace import visible_bytes, without_whitespace


@dataclass(frozen=True)
class TrainedTokenizer:
    splitter: Splitter
    model: Model

    special_ids = range(FIRST_ID)
    unknown_id = UNK
    template = Template(PAD, (CLS,), (SEP,), (SEP,))
    has_spans = True

    @property
    def vocabulary(self) -> list[str]:
        return self.model.vocabulary

    @property
    def spellings(self) -> list[bytes]:
        return list(map(self.spelling, range(self.vocab_size)))

    @property
    def vocab_size(self) -> int:
        return self.model.size

    @property
    def dropped_characters(self) -> int:
        return self.model.dropped_characters

    @property
    def changes(self) -> tuple[str, ...]:
        applies = {
            "case": self.splitter.normalizer.lowercase,
            WHITESPACE_CHANGE: self.model.drops_whitespace,
        }
        return tuple(change for change in applies if applies[change])

    @property
    def has_full_coverage(self) -> bool:
        return self.model.is_byte_level

    def spelling(self, token: int) -> bytes:
        return self.model.spelling(token) * (token != UNK)

    def normalize(self, text: str) -> str:
        return self.splitter.normalizer(text)

    def encode(self, text: str) -> Encoding:
        batch = self.encode_batch([text])
        ids = batch.ids.values.tolist()
        spans = list(zip(batch.starts.tolist(), batch.ends.tolist(), strict=True))
        return Encoding(
            ids, [self.vocabulary[token] for token in ids], spans, batch.unknown.tolist()
        )

    def encode_batch(self, texts: Iterable[str]) -> EncodedBatch:
        documents = Documents.of(texts)
        split = documents.split(self.splitter)
        by_chunk = _join(self._encode_pieces(split.pieces), split.pieces, split.piece_ids)
        for chunk in split.moved_chunks:
            starts, ends = origins(documents.chunks[chunk], self.normalize)
            tokens = slice(*by_chunk.ids.offsets[chunk : chunk + 2])
            by_chunk.starts[tokens] = starts[by_chunk.starts[tokens]]
            by_chunk.ends[tokens] = ends[by_chunk.ends[tokens] - 1]
        batch = _join(by_chunk, documents.chunks, documents.chunk_ids)
        if not self.model.joins_pieces:
            return batch
        ids, firsts, _ = self._across_pieces(documents)
        return EncodedBatch(
            ids, batch.starts[firsts[:-1]], batch.ends[firsts[1:] - 1], ids.values == UNK
        )

    def ids(self, texts: Iterable[str]) -> Ragged:
        documents = Documents.of(texts)
        if self.model.joins_pieces:
            return self._across_pieces(documents).ids
        split = documents.split(self.splitter)
        return self._segment(split.pieces).ids.joined(split.piece_ids).joined(documents.chunk_ids)

    def count(self, texts: Iterable[str]) -> Ints:
        return self.usage(texts).per_text

    def usage(self, texts: Iterable[str]) -> Usage:
        documents = Documents.of(texts)
        if self.model.joins_pieces:
            return Usage.of(self.ids(documents), self.vocab_size)
        split = documents.split(self.splitter)
        ids = self._segment(split.pieces).ids
        per_text = documents.chunk_ids.sum_of(split.piece_ids.sum_of(ids.lengths))
        occurrences = split.occurrences(documents.chunk_counts)
        return Usage(per_text, ids.weighted_counts(occurrences, self.vocab_size))

    def pieces(self, texts: Iterable[str]) -> list[list[str]]:
        documents = Documents.of(texts)
        if self.model.joins_pieces:
            ids, _, runs = self._across_pieces(documents)
            pieces = decoded(packed(self.spellings).joined(Ragged(ids.values, runs)))
            rows = Ragged(np.arange(len(pieces)), np.searchsorted(runs, ids.offsets))
        else:
            split = documents.split(self.splitter)
            pieces = list(self._kept(split.pieces))
            rows = split.piece_ids.joined(documents.chunk_ids)
        return [[pieces[number] for number in row if pieces[number]] for row in rows.tolist()]

    def decode(self, ids: Iterable[int]) -> str:
        return self.model.decode(checked_ids(ids, self.vocab_size))

    @property
    def can_be_saved(self) -> bool:
        return can_be_written(self.model)

    def to_json(self) -> str:
        """As Hugging Face's tokenizer.json."""
        return json.dumps(document_of(self.splitter, self.model), ensure_ascii=False) + "\n"

    def save(self, path: str | PathLike[str]) -> None:
        """Write a tokenizer.json to `path` atomically."""
        write_atomically(Path(path), self.to_json().encode())

    def _kept(self, pieces: Sequence[str]) -> Sequence[str]:
        return without_whitespace(pieces) if self.model.drops_whitespace else pieces

    def _segment(self, pieces: Sequence[str]) -> Segmentation:
        return self.model.segment(self._kept(pieces))

    def _across_pieces(self, documents: Documents) -> Joined:
        split = documents.split(self.splitter)
        return self.model.join(split.pieces, split.piece_ids.joined(documents.chunk_ids))

    def _encode_pieces(self, pieces: Sequence[str]) -> EncodedBatch:
        ids, sizes = self._segment(pieces)
        starts = ids.starts_of(sizes)
        if self.model.drops_whitespace:
            firsts, visible = utf8(pieces).offsets[:-1], np.flatnonzero(visible_bytes(pieces))
            indents = np.append(visible, 0)[np.searchsorted(visible, firsts)] - firsts
            starts += ids.spread(indents)
        return EncodedBatch(ids, starts, starts + sizes, ids.values == UNK)


def _join(encoded: EncodedBatch, parts: Sequence[str], wholes: Ragged) -> EncodedBatch:
    """From the tokens of distinct parts, those of the wholes that are rows of part numbers."""
    tokens = encoded.ids.locate(wholes.values)
    shifts = tokens.spread(wholes.starts_of(utf8(parts).lengths[wholes.values]))
    return EncodedBatch(
        Ragged(encoded.ids.values[tokens.values], tokens.offsets[wholes.offsets]),
        encoded.starts[tokens.values] + shifts,
        encoded.ends[tokens.values] + shifts,
        encoded.unknown[tokens.values],
    )
