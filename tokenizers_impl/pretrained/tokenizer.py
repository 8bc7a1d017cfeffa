"""A tokenizer.json, given whole documents as they came."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np
import tokenizers

from tokenizers_impl.arrays import Ints, Ragged, lengths_of
from tokenizers_impl.errors import InputError
from tokenizers_impl.normalizer import CLUSTER, origins
from tokenizers_impl.pretrained.alignment import Alignment, align
from tokenizers_impl.pretrained.round_trip import find_changes, has_all_utf8_bytes
from tokenizers_impl.pretrained.spelling import Notation
from tokenizers_impl.pretrained.stages import Stages
from tokenizers_impl.progress import in_batches, silent
from tokenizers_impl.tokenizer import EncodedBatch, Encoding, Template, Usage, checked_ids
from tokenizers_impl.validation import validate_texts

_BATCH_CHARACTERS = 2_000_000
_PAD_NAMES = ("[PAD]", "<pad>", "<|pad|>")


class PretrainedTokenizer:
    dropped_characters = 0
    has_spans = False

    def __init__(self, text: str, document: dict[str, Any], name: str) -> None:
        """`document` is `text`, parsed. `name` is for messages."""
        self._name = name
        with self._failing_as("is not a usable tokenizer.json"):
            if document["model"].get("dropout"):  # It would make every count random.
                text = json.dumps(document | {"model": document["model"] | {"dropout": None}})
            source = tokenizers.Tokenizer.from_str(text)
            pad = source.padding and source.padding.pad_id
            source.padding = source.truncation = None
            self._compiled = source.compile()
            self._notation = Notation.of(document)
            self._stages = Stages(source, self._notation)
            self.unknown_id = self._unknown_id(document["model"])
            added = self._compiled.added_tokens
            self.special_ids = [number for number, token in added.items() if token.special]
            self.template = self._template(pad)

    @cached_property
    def changes(self) -> tuple[str, ...]:
        return find_changes(self)

    @cached_property
    def has_full_coverage(self) -> bool:
        return has_all_utf8_bytes(self.spellings)

    @cached_property
    def vocab_size(self) -> int:
        return sum(map(bool, self._stored))

    @cached_property
    def vocabulary(self) -> list[str]:
        added = self._compiled.added_tokens
        return [
            added[token].content if token in added else self._notation.readable(text)
            for token, text in enumerate(self._stored)
        ]

    @cached_property
    def spellings(self) -> list[bytes]:
        spellings = list(map(self._notation.spelling, self._stored))
        for token, added in self._compiled.added_tokens.items():
            spellings[token] = added.content.encode()
        if self.unknown_id is not None:
            spellings[self.unknown_id] = b""
        return spellings

    def spelling(self, token: int) -> bytes:
        return self.spellings[token]

    def normalize(self, text: str) -> str:
        with self._failing_as("failed on this text"):
            return self._stages.normalize(text)

    def pieces(self, texts: Iterable[str]) -> list[list[str]]:
        texts = validate_texts(texts)
        with self._failing_as("failed on this text"):
            return self._stages.pieces(texts)

    def encode(self, text: str) -> Encoding:
        ids = self.ids([text]).values.tolist()
        spans, exact = next(self._alignments([text], [ids]))
        unknown = [token == self.unknown_id for token in ids]
        return Encoding(ids, [self.vocabulary[token] for token in ids], spans, unknown, exact)

    def encode_batch(self, texts: Iterable[str]) -> EncodedBatch:
        texts = validate_texts(texts)
        ids = self.ids(texts)
        found = self._alignments(texts, ids.tolist())
        spans = np.array([span for each in found for span in each.spans], np.int64).reshape(-1, 2)
        return EncodedBatch(ids, spans[:, 0], spans[:, 1], ids.values == self.unknown_id)

    def ids(self, texts: Iterable[str]) -> Ragged:
        return Ragged.stack(list(map(_flat, self._encodings(texts))))

    def count(self, texts: Iterable[str]) -> Ints:
        return np.concatenate([lengths_of(batch) for batch in self._encodings(texts)])

    def usage(self, texts: Iterable[str]) -> Usage:
        per_text, per_id = [], np.zeros(len(self._stored), np.int64)
        for ids in map(_flat, self._encodings(texts)):
            per_text.append(ids.lengths)
            per_id += Usage.of(ids, len(per_id)).per_id
        return Usage(np.concatenate(per_text), per_id)

    def decode(self, ids: Iterable[int]) -> str:
        tokens = checked_ids(ids, len(self._stored))
        with self._failing_as("cannot decode these ids"):
            return self._compiled.decode(tokens, skip_special_tokens=False)

    @cached_property
    def _stored(self) -> list[str]:
        """Each id's token as the file has it. A file may leave ids out."""
        ids = range(max(self._compiled.get_vocab().values()) + 1)
        return [text or "" for text in map(self._compiled.id_to_token, ids)]

    def _encodings(self, texts: Iterable[str]) -> Iterator[list[tokenizers.Encoding]]:
        for batch in in_batches(validate_texts(texts), _BATCH_CHARACTERS, silent):
            with self._failing_as("failed on this text"):
                encodings = self._compiled.encode_batch(
                    batch, add_special_tokens=False, encode_special_tokens=True
                )
            yield encodings

    def _alignments(self, texts: Sequence[str], ids: Iterable[list[int]]) -> Iterator[Alignment]:
        @cache
        def normalized(cluster: str) -> str:
            # Without the spaces that a normaliser puts before a text or around a character.
            return " " if cluster.isspace() else self.normalize(cluster).strip(" ")

        for text, row in zip(texts, ids, strict=True):
            spellings = [self.spellings[token] or None for token in row]
            found = align(text.encode(), spellings)
            if not found.exact and (changed := "".join(map(normalized, CLUSTER.findall(text)))):
                starts, ends = origins(text, normalized)
                starts = np.append(starts, ends[-1])
                spans = [
                    (int(starts[start]), int(ends[end - 1] if end > start else starts[start]))
                    for start, end in align(changed.encode(), spellings).spans
                ]
                found = Alignment(spans, False)
            yield found

    def _unknown_id(self, model: dict[str, object]) -> int | None:
        token, number = model.get("unk_token"), model.get("unk_id")
        if isinstance(token, str):
            return self._compiled.token_to_id(token)
        return number if isinstance(number, int) else None

    def _template(self, pad: int | None) -> Template:
        """Read off an encoded pair. With no padding token, the first special one pads."""
        if pad is None:
            named = (n for n in self.special_ids if self._compiled.id_to_token(n) in _PAD_NAMES)
            pad = next(named, min(self.special_ids, default=0))
        single, pair = self._compiled.encode("").ids, self._compiled.encode(("", "")).ids
        filled = self._compiled.encode("a").ids
        before = next((at for at, token in enumerate(single) if token != filled[at]), len(single))
        between = pair[before : len(pair) - len(single) + before]
        return Template(pad, tuple(single[:before]), tuple(between), tuple(single[before:]))

    @contextmanager
    def _failing_as(self, problem: str) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            # A panic in the library is not an Exception, and its class cannot be imported.
            if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
                raise
            raise InputError(f"{self._name} {problem}: {str(error)[:200]}") from None


def _flat(encodings: list[tokenizers.Encoding]) -> Ragged:
    ids = np.fromiter(chain.from_iterable(each.ids for each in encodings), np.int32)
    return Ragged.from_lengths(ids, lengths_of(encodings))
