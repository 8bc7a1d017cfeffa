"""Texts as JSON Lines files that the command line reads back unchanged."""

import json
from collections.abc import Iterable

from tokenprism.corpus.corpus import Corpus
from tokenprism.corpus.options import ReadOptions
from tokenprism.corpus.parallel import ParallelText

PARALLEL_READ_OPTIONS = ReadOptions(id_column="id", language_column="language")


def get_corpus_read_options(corpus: Corpus) -> ReadOptions:
    return ReadOptions(group_column="group" if corpus.groups else None, encoding="utf-8")


def serialize_corpus(corpus: Corpus) -> bytes:
    if not corpus.groups:
        return _serialize_records({"text": text} for text in corpus.documents)
    rows = zip(corpus.documents, corpus.groups, strict=True)
    return _serialize_records({"text": text, "group": group} for text, group in rows)


def serialize_parallel_text(text: ParallelText) -> bytes:
    """Return a long table, one language after another, which preserves their order."""
    return _serialize_records(
        {"id": index, "language": language, "text": sentence}
        for language, sentences in text.columns.items()
        for index, sentence in enumerate(sentences)
        if sentence
    )


def _serialize_records(records: Iterable[dict[str, object]]) -> bytes:
    encoder, data = json.JSONEncoder(ensure_ascii=False), bytearray()
    for record in records:
        data += f"{encoder.encode(record)}\n".encode()
    return bytes(data)
