"""The most bytes that a job takes. benchmarks/memory.py sets these beside measured peaks."""

import sys
from collections.abc import Sequence

from tokenizers_impl import Documents
from tokenizers_impl.progress import in_batches, silent
from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.holdout import MIN_DISTINCT
from tokenprism.corpus.table import Table

_BATCHES = 40 << 20
_PER_BYTE_READ = 7
_PER_CHARACTER_INDEXED = 3
_PER_DOCUMENT = 150
_PER_DOCUMENT_SPLIT = 100
_PER_DISTINCT_BYTE_PROFILED = 35
_PER_DISTINCT_BYTE_MEASURED = 70
_PER_DISTINCT_BYTE_TRAINED = 50
_PER_CHUNK_JOINED = 40
_PER_TOKENIZER_BYTE = 45
_PER_SENTENCE = 200
_SENTENCE_ENDS = ".!?\n。！？।"
_SAMPLE_MARGIN = 0.7
"""Distinct text shrinks more slowly than the sample does."""
_JOINING = ("superbpe", "boundless-bpe")


def to_read(file_size: int) -> int:
    """For the text itself. Readers reserve more for each row and cell."""
    return _PER_BYTE_READ * file_size


def estimate_alignment_bytes(tables: Sequence[Table]) -> int:
    """Estimate the memory for building parallel text from `tables`."""
    return _PER_DOCUMENT * sum(len(cells) for table in tables for cells in table.columns.values())


def to_load(file_size: int) -> int:
    """A tokenizer.json, which holds about as much afterwards."""
    return _PER_TOKENIZER_BYTE * file_size


def to_index(corpus: Corpus) -> int:
    return _BATCHES + _PER_CHARACTER_INDEXED * corpus.characters + _PER_DOCUMENT * len(corpus)


def estimate_split_bytes(corpus: Corpus) -> int:
    estimate = _PER_DOCUMENT_SPLIT * len(corpus)
    if corpus.distinct_count < MIN_DISTINCT:
        return estimate + estimate_sentence_bytes(corpus)
    return estimate


def estimate_sentence_bytes(corpus: Corpus) -> int:
    """Estimate the memory for splitting `corpus` into sentences, from its terminal punctuation."""
    boundary_count = sum(
        text.count(mark)
        for text in map("".join, in_batches(corpus.documents, 1 << 20, silent))
        for mark in _SENTENCE_ENDS
    )
    text_bytes = sum(map(sys.getsizeof, corpus.documents))
    return 2 * text_bytes + _PER_SENTENCE * (len(corpus) + boundary_count)


def to_profile(text: Documents) -> int:
    return _BATCHES + _PER_DISTINCT_BYTE_PROFILED * text.distinct_bytes


def to_measure(text: Documents) -> int:
    return _BATCHES + _PER_DISTINCT_BYTE_MEASURED * text.distinct_bytes + _PER_DOCUMENT * len(text)


def to_train(algorithm: str, text: Documents) -> int:
    joining = _PER_CHUNK_JOINED * len(text.chunk_ids.values) * (algorithm in _JOINING)
    return _BATCHES + _PER_DISTINCT_BYTE_TRAINED * text.distinct_bytes + joining


def compute_sample_fraction(needed_bytes: int, available_bytes: int) -> float:
    """Return the fraction of the text for which a job of `needed_bytes` fits `available_bytes`."""
    if available_bytes <= _BATCHES:
        return 0.0
    return _SAMPLE_MARGIN * (available_bytes - _BATCHES) / (needed_bytes - _BATCHES)
